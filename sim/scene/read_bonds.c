/* The entries of `bonds`, read and written back. */
#include "sim/scene/bonds.h"
#include "sim/scene/names.h"
#include "sim/scene/particle_shapes.h"

#define USUAL_GAP 0.01 /* so that neighbours which all but touch are bonded too */

#define STRESSES                                                                                             \
    { .low = 1e-6, .high = 1e18 }
static const struct number_key {
    const char *name;
    size_t offset;
    pt_range range;
    double fallback;
} numbers[] = {{"young", offsetof(pt_bond_def, young), STRESSES, NAN},
               {"poisson", offsetof(pt_bond_def, poisson), {-1, 0.5, .low_is_excluded = true}, 0.25},
               {"tensile_strength", offsetof(pt_bond_def, tensile_strength), STRESSES, INFINITY},
               {"shear_strength", offsetof(pt_bond_def, shear_strength), STRESSES, INFINITY},
               {"radius", offsetof(pt_bond_def, radius), {.low = 0.01, .high = 10}, 1},
               {"gap", offsetof(pt_bond_def, gap), {.low = 0, .high = 1}, USUAL_GAP},
               {"damping", offsetof(pt_bond_def, damping), {.low = 0, .high = 10}, 0.1}};

bool pt_read_bond(pt_scene *scene, const pt_node *entry, pt_error *error) {
    pt_bond_def *bond = &scene->bonds[scene->bond_count];
    bond->node = entry;
    if (scene->bond_count == PT_MAX_BOND_LAWS)
        return PT_REFUSE(error, entry->parent, "has more than %u entries", PT_MAX_BOND_LAWS);
    bool done =
        pt_check_keys(entry, "name young",
                      "poisson tensile_strength shear_strength radius gap damping between at", error) &&
        pt_read_entry_name(scene, entry, &bond->name, error) &&
        pt_read_number(pt_child(entry, "at"), PT_NOT_NEGATIVE, &bond->at, error);
    for (const struct number_key *key = numbers; done && key < numbers + PT_COUNT_OF(numbers); key++) {
        double *value = (double *)((char *)bond + key->offset);
        *value = key->fallback;
        done = pt_read_number(pt_child(entry, key->name), key->range, value, error);
    }
    return done;
}

uint32_t pt_find_bond(const pt_scene *scene, const char *name) {
    for (uint32_t k = 0; k < scene->bond_count; k++)
        if (strcmp(scene->bonds[k].name, name) == 0)
            return k;
    return PT_NONE;
}

bool pt_read_bond_name(const pt_scene *scene, const pt_node *node, uint32_t *bond, pt_error *error) {
    return pt_read_name_among(PT_NAMES_OF(pt_bond_def, scene->bonds, scene->bond_count), "'bonds' entry",
                              node, bond, error);
}

bool pt_holds_a_shape(const pt_scene *scene, uint32_t bond) {
    bool holds = false;
    for (uint32_t k = 0; k < scene->shape_count; k++)
        holds |= scene->shapes[k].bonds == bond;
    return holds;
}

bool pt_asks_to_cement(const pt_bond_def *bond) {
    return pt_child(bond->node, "between") != NULL || pt_child(bond->node, "at") != NULL;
}

static bool read_sides(pt_scene *scene, uint32_t index, pt_error *error) {
    pt_bond_def *bond = &scene->bonds[index];
    const pt_node *between = pt_child(bond->node, "between");
    bond->between[0] = bond->between[1] = (pt_kind){PT_ANY_MATERIAL, PT_ANY_GROUP};
    bond->cements = pt_asks_to_cement(bond) || !pt_holds_a_shape(scene, index);
    if (between == NULL)
        return true;
    if (between->kind != PT_NODE_LIST || between->count != 2)
        return PT_REFUSE(error, between, "expected two materials or groups, as in [ore, ore]");
    return pt_read_kind(scene, between->first, &bond->between[0], error) &&
           pt_read_kind(scene, between->last, &bond->between[1], error);
}

static pt_bond_law law_of(const pt_bond_def *bond) {
    return (pt_bond_law){(float)bond->young,
                         (float)(bond->young / (2 * (1 + bond->poisson))),
                         (float)bond->radius,
                         (float)bond->damping,
                         (float)bond->tensile_strength,
                         (float)bond->shear_strength};
}

bool pt_resolve_bonds(pt_scene *scene, pt_error *error) {
    const char **names = pt_arena_take(&scene->arena, scene->bond_count, sizeof *names);
    scene->model.bond_laws = pt_arena_take(&scene->arena, scene->bond_count, sizeof(pt_bond_law));
    if (names == NULL || scene->model.bond_laws == NULL)
        return PT_NO_MEMORY(error);
    scene->info.bond_count = scene->model.bond_law_count = scene->bond_count;
    scene->info.bond_names = names;
    for (uint32_t k = 0; k < scene->bond_count; k++) {
        names[k] = scene->bonds[k].name;
        scene->model.bond_laws[k] = law_of(&scene->bonds[k]);
        if (!read_sides(scene, k, error))
            return false;
    }
    return true;
}

void pt_write_bonds(const pt_scene *scene, FILE *stream) {
    fputs(scene->bond_count > 0 ? "bonds:\n" : "", stream);
    for (const pt_bond_def *bond = scene->bonds; bond < scene->bonds + scene->bond_count; bond++) {
        pt_put_text(stream, "  - {name: ", bond->name);
        for (const struct number_key *key = numbers; key < numbers + PT_COUNT_OF(numbers); key++) {
            const double value = *(const double *)((const char *)bond + key->offset);
            if (isfinite(value))
                pt_put_number(stream, pt_print(", %s: ", key->name).text, value);
        }
        if (pt_child(bond->node, "between") != NULL) {
            pt_put_text(stream, ", between: [", pt_kind_name(scene, bond->between[0]));
            pt_put_text(stream, ", ", pt_kind_name(scene, bond->between[1]));
            fputc(']', stream);
        }
        if (bond->cements)
            pt_put_number(stream, ", at: ", bond->at);
        fputs("}\n", stream);
    }
}
