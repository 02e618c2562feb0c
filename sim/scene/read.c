/* The top level of a scene: its domain, settings and lists. */
#include "sim/scene/bodies.h"
#include "sim/scene/bonds.h"
#include "sim/scene/clumps.h"
#include "sim/scene/fluid.h"
#include "sim/scene/laws.h"
#include "sim/scene/results.h"

#define MOST_ENTRIES 4096U

#define AT(member) .offset = offsetof(pt_scene, member)
static const pt_key corners[] = {
    {"min", PT_KEY_VECTOR, AT(domain_min)}, {"max", PT_KEY_MAX, AT(domain_max)}, {0}};

static bool read_domain(pt_scene *scene, pt_error *error) {
    const pt_node *domain = pt_child(scene->root, "domain");
    const pt_node *periodic = pt_child(domain, "periodic");
    if (!pt_check_keys(domain, "min max", "periodic", error) ||
        !pt_read_keys(domain, corners, scene, error) || !pt_check_list(periodic, error))
        return false;
    for (const pt_node *item = pt_first(periodic); item != NULL; item = item->next) {
        unsigned axis = 0;
        if (!pt_read_choice(item, "x y z", &axis, error))
            return false;
        scene->periodic[axis] = true;
    }

    const pt_node *replicate = pt_child(scene->root, "replicate");
    if (!pt_read_numbers(replicate, 3, (pt_range){1, 1e6, .is_whole = true}, scene->replicate, error))
        return false;
    for (int axis = 0; axis < 3; axis++)
        if (scene->replicate[axis] > 1 && !scene->periodic[axis])
            return PT_REFUSE(error, replicate, "only a periodic axis can be tiled, and %c is not one",
                             "xyz"[axis]);
    return true;
}

static bool read_contact(pt_scene *scene, pt_error *error) {
    const pt_node *contact = pt_child(scene->root, "contact");
#define MODEL_WORD(value, name) " " #name
    return contact == NULL || (pt_check_keys(contact, "", "model clamp", error) &&
                               pt_read_choice(pt_child(contact, "model"), PT_CONTACT_MODELS(MODEL_WORD),
                                              &scene->model.features.model, error) &&
                               pt_read_flag(pt_child(contact, "clamp"), &scene->clamp, error));
}

static bool check_lists(const pt_scene *scene, pt_error *error) {
    static const char *const keys[] = {"pairs", "walls",       "particles",  "emitters",
                                       "sinks", "probes",      "fields",     "results",
                                       "bonds", "group_loads", "group_names"};
    for (size_t k = 0; k < PT_COUNT_OF(keys); k++) {
        const pt_node *list = pt_child(scene->root, keys[k]);
        const unsigned most = strcmp(keys[k], "group_names") == 0 ? PT_MOST_GROUP_NAMES : MOST_ENTRIES;
        if (!pt_check_list(list, error))
            return false;
        if (pt_length_of(list) > most)
            return PT_REFUSE(error, list, "has more than %u entries", most);
    }
    return true;
}

static size_t length_of(const pt_scene *scene, const char *key) {
    return pt_length_of(pt_child(scene->root, key));
}

static bool allocate_lists(pt_scene *scene, pt_error *error) {
    pt_arena *arena = &scene->arena;
    const size_t sources = length_of(scene, "particles") + length_of(scene, "emitters");
    const size_t named = sources + length_of(scene, "walls") + length_of(scene, "sinks") +
                         length_of(scene, "probes") + length_of(scene, "fields") + length_of(scene, "bonds");
    const void *lists[] = {
        scene->materials = pt_arena_take(arena, PT_MAX_MATERIALS, sizeof(pt_material)),
        scene->pairs = pt_arena_take(arena, length_of(scene, "pairs"), sizeof(pt_pair)),
        scene->walls = pt_arena_take(arena, length_of(scene, "walls"), sizeof(pt_wall_def)),
        scene->groups = pt_arena_take(arena, length_of(scene, "particles"), sizeof(pt_group)),
        scene->emitters = pt_arena_take(arena, length_of(scene, "emitters"), sizeof(pt_emitter)),
        scene->ledger.feeds = pt_arena_take(arena, length_of(scene, "emitters"), sizeof(pt_feed)),
        scene->sinks = pt_arena_take(arena, length_of(scene, "sinks"), sizeof(pt_zone)),
        scene->probes = pt_arena_take(arena, length_of(scene, "probes"), sizeof(pt_zone)),
        scene->fields = pt_arena_take(arena, length_of(scene, "fields"), sizeof(pt_zone)),
        scene->results = pt_arena_take(arena, length_of(scene, "results"), sizeof(pt_result_def)),
        scene->bonds = pt_arena_take(arena, length_of(scene, "bonds"), sizeof(pt_bond_def)),
        scene->names = pt_arena_take(arena, named, sizeof(const pt_node *)),
        scene->group_names = pt_arena_take(arena, length_of(scene, "group_names") + sources, sizeof(char *))};
    for (size_t k = 0; k < PT_COUNT_OF(lists); k++)
        if (lists[k] == NULL)
            return PT_NO_MEMORY(error);
    return true;
}

static bool read_list(pt_scene *scene, const char *key, pt_entry_reader *read, uint32_t *count,
                      pt_error *error) {
    for (const pt_node *entry = pt_first(pt_child(scene->root, key)); entry != NULL;
         entry = entry->next, ++*count)
        if (!read(scene, entry, error))
            return false;
    return true;
}

static bool read_materials(pt_scene *scene, pt_error *error) {
    const pt_node *materials = pt_child(scene->root, "materials");
    if (materials != NULL && materials->kind != PT_NODE_MAP)
        return PT_REFUSE(error, materials, "expected names with coefficients, as in 'sand: {density: 2500}'");
    if (pt_length_of(materials) > PT_MAX_MATERIALS)
        return PT_REFUSE(error, materials, "has more than %d entries", PT_MAX_MATERIALS);
    const bool done = read_list(scene, "materials", pt_read_material, &scene->material_count, error) &&
                      read_list(scene, "pairs", pt_read_pair, &scene->pair_count, error);
    if (done)
        pt_warn_of_idle_keys(scene);
    const pt_model_traits *model = pt_model_of(scene);
    scene->model.features.flags |= pt_added_laws_in(scene);
    scene->model.features.loading = model->loading;
    return done && (model->choose_loading == NULL || model->choose_loading(scene, error));
}

/* A bond conducts no heat, and a broken one has no room for a plastic overlap. */
static bool check_laws_with_bonds(const pt_scene *scene, pt_error *error) {
    const bool is_plastic = scene->model.features.model == PT_PLASTIC;
    return scene->bond_count == 0 || !(is_plastic || pt_has_heat(scene)) ||
           PT_REFUSE(error, pt_child(scene->root, "bonds"), "do not work with %s; remove one of them",
                     is_plastic ? "the plastic contact model"
                                : "heat, which 'conductivity' or 'heat_capacity' turns on");
}

bool pt_read_scene(pt_scene *scene, const pt_node *root, pt_error *error) {
    scene->root = root;
    scene->gravity[2] = -9.81;
    scene->seed = 1;
    scene->replicate[0] = scene->replicate[1] = scene->replicate[2] = 1;
    pt_warn_of_decimal_commas(scene, root);
    const pt_node *dt = pt_child(root, "dt");
    return pt_check_keys(root, "domain", PT_OPTIONAL_SCENE_KEYS, error) && check_lists(scene, error) &&
           read_domain(scene, error) && pt_read_vector(root, "gravity", scene->gravity, error) &&
           pt_read_number_or(dt, "auto", (pt_range){.low = 1e-20, .high = 1e6}, &scene->dt, error) &&
           pt_read_number(pt_child(root, "seed"), (pt_range){0, 0x1p53 - 1, .is_whole = true}, &scene->seed,
                          error) &&
           read_contact(scene, error) && allocate_lists(scene, error) && read_materials(scene, error) &&
           read_list(scene, "walls", pt_read_wall, &scene->wall_count, error) &&
           pt_assemble_walls(scene, error) &&
           read_list(scene, "bonds", pt_read_bond, &scene->bond_count, error) &&
           check_laws_with_bonds(scene, error) && pt_read_fluid(scene, error) &&
           pt_read_shapes(scene, error) && pt_resolve_clumps(scene, error) &&
           read_list(scene, "group_names", pt_read_group_name, &scene->given_group_names, error) &&
           read_list(scene, "particles", pt_read_group, &scene->group_count, error) &&
           read_list(scene, "emitters", pt_read_emitter, &scene->emitter_count, error) &&
           pt_read_group_loads(scene, error) && pt_resolve_bonds(scene, error) &&
           read_list(scene, "sinks", pt_read_sink, &scene->sink_count, error) &&
           read_list(scene, "probes", pt_read_probe, &scene->probe_count, error) &&
           read_list(scene, "fields", pt_read_field, &scene->field_count, error) &&
           read_list(scene, "results", pt_read_result, &scene->result_count, error) &&
           pt_read_view(scene, error);
}
