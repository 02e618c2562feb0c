/* Materials and pairs, as given. */
#include "sim/scene/laws.h"
#include "sim/scene/names.h"

double pt_scene_coefficient(const pt_scene *scene, const char *material, const char *key) {
    const uint32_t index = pt_find_material(scene, material);
    const pt_coefficient coefficient = pt_coefficient_named(key);
    if (index == PT_NONE || coefficient == PT_COEFFICIENTS)
        return NAN;
    const pt_coefficient_row *row = &pt_coefficient_table[coefficient];
    const pt_coefficients *given = &scene->materials[index].given;
    const bool has_default =
        (row->models & PT_IN(scene->model.features.model)) != 0 && isfinite(row->fallback);
    return !pt_has(given, coefficient) && has_default ? row->fallback : given->value[coefficient];
}

bool pt_scene_has_grains_of(const pt_scene *scene, size_t material) {
    const pt_usage *used = &scene->materials[material].used;
    return pt_has_mobile(used) || used->frozen > 0;
}

static bool check_keys(const pt_node *map, bool is_pair, pt_error *error) {
    char keys[32 * PT_COEFFICIENTS] = "";
    for (int k = 0; k < PT_COEFFICIENTS; k++)
        if (!is_pair || pt_coefficient_table[k].mixing != PT_UNMIXED)
            pt_append(keys, sizeof keys, " %s", pt_coefficient_table[k].key);
    return pt_check_keys(map, is_pair ? "between" : "", keys, error);
}

static bool read_coefficients(pt_scene *scene, const pt_node *map, bool is_pair, pt_coefficients *given,
                              pt_error *error) {
    const pt_contact_model model = scene->model.features.model;
    if (!check_keys(map, is_pair, error))
        return false;

    given->node = map;
    for (pt_coefficient k = 0; k < PT_COEFFICIENTS; k++) {
        const pt_coefficient_row *row = &pt_coefficient_table[k];
        const pt_node *node = pt_child(map, row->key);
        const bool is_optional = pt_is_optional(row);
        given->value[k] = node != NULL ? INFINITY : is_pair || is_optional ? NAN : row->fallback;
        if (!pt_read_number_or(node, pt_word_for_infinite(k), row->range, &given->value[k], error))
            return false;
        if (is_optional && !is_pair && isinf(given->value[k])) /* `auto` leaves it to the other material */
            given->value[k] = NAN;
        const bool is_used = (row->models & PT_IN(model)) != 0;
        if (node != NULL && !is_used && given->value[k] != row->fallback) /* a snapshot spells defaults out */
            pt_warn(scene, node, "the %s contact model does not use this", pt_model_name(model));
        given->value[k] = is_used ? given->value[k] : NAN;
        scene->gives[k] |= given->value[k] > 0;
    }
    if (pt_has(given, PT_RESTITUTION) && pt_has(given, PT_DAMPING_RATE))
        return PT_REFUSE(error, map, "give either 'restitution' or 'damping_rate', not both");

    if (!pt_has(given, PT_TANGENTIAL_STIFFNESS))
        given->value[PT_TANGENTIAL_STIFFNESS] = pt_default_tangential_stiffness(given->value[PT_STIFFNESS]);
    static const pt_coefficient pulls[] = {PT_SURFACE_ENERGY, PT_ADHESIVE_STIFFNESS, PT_PULL_OFF};
    for (size_t k = 0; scene->clamp && k < PT_COUNT_OF(pulls); k++)
        if (given->value[pulls[k]] > 0)
            return PT_REFUSE(error, pt_child(map, pt_coefficient_table[pulls[k]].key),
                             "cohesion is a pull, which 'clamp: true' forbids; remove one of them");
    return true;
}

static pt_names names_of_materials(const pt_scene *scene) {
    return PT_NAMES_OF(pt_material, scene->materials, scene->material_count);
}

uint32_t pt_find_material(const pt_scene *scene, const char *name) {
    return pt_find_name(names_of_materials(scene), name);
}

static bool read_material_name(const pt_scene *scene, const pt_node *node, uint32_t *material,
                               pt_error *error) {
    return pt_read_name_among(names_of_materials(scene), "material", node, material, error);
}

bool pt_read_material_of(const pt_scene *scene, const pt_node *entry, uint32_t *material, pt_error *error) {
    const pt_node *node = pt_child(entry, "material");
    if (node != NULL)
        return read_material_name(scene, node, material, error);
    *material = 0;
    return scene->material_count == 1 || PT_REFUSE(error, entry, "'material' is missing");
}

bool pt_check_particle_material(const pt_scene *scene, uint32_t material, pt_error *error) {
    const pt_coefficients *given = &scene->materials[material].given;
    if (isinf(given->value[PT_YOUNG]))
        return PT_REFUSE(error, pt_child(given->node, "young"),
                         "only walls can be rigid, but particles are made of this");
    return pt_has(given, PT_DENSITY) ||
           PT_REFUSE(error, given->node, "'density' is missing, and particles need it");
}

bool pt_read_material(pt_scene *scene, const pt_node *node, pt_error *error) {
    const uint32_t twin = pt_find_material(scene, node->key);
    if (twin != PT_NONE)
        return PT_REFUSE(error, node, "given twice; the first is %s",
                         pt_format_place(scene->materials[twin].given.node).text);
    pt_material *material = &scene->materials[scene->material_count];
    material->name = node->key;
    return pt_check_name(node, node->key, error) &&
           read_coefficients(scene, node, false, &material->given, error);
}

bool pt_read_pair(pt_scene *scene, const pt_node *node, pt_error *error) {
    pt_pair *pair = &scene->pairs[scene->pair_count];
    if (!read_coefficients(scene, node, true, &pair->given, error))
        return false;
    const pt_node *between = pt_child(node, "between");
    uint32_t a = 0;
    uint32_t b = 0;
    if (between->kind != PT_NODE_LIST || between->count != 2)
        return PT_REFUSE(error, between, "expected two materials, as in [sand, steel]");
    if (!read_material_name(scene, between->first, &a, error) ||
        !read_material_name(scene, between->last, &b, error))
        return false;
    pair->between[0] = a < b ? a : b;
    pair->between[1] = a < b ? b : a;
    for (const pt_pair *earlier = scene->pairs; earlier < pair; earlier++)
        if (memcmp(earlier->between, pair->between, sizeof pair->between) == 0)
            return PT_REFUSE(error, between, "this pair is already %s",
                             pt_format_place(earlier->given.node).text);
    return true;
}
