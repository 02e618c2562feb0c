/* The entries of `particles`, as given. */
#include "sim/scene/paths.h"

#define COMMON_KEYS                                                                                          \
    "material shape orientation velocity spin random_velocity frozen force torque temperature "
#define USUAL_JITTER 0.1

static bool read_jitter(const pt_node *node, pt_group *group, pt_error *error) {
    const bool applies = group->lattice && !group->frozen;
    group->jitter = applies ? USUAL_JITTER : 0;
    return pt_read_number(node, (pt_range){.low = 0, .high = 1}, &group->jitter, error) &&
           (applies || group->jitter == 0 ||
            PT_REFUSE(error, node, "is only for 'pattern: lattice', in a group that is not frozen"));
}

static bool read_fill(pt_scene *scene, const pt_node *entry, pt_group *group, pt_error *error) {
    const pt_node *amount = NULL;
    unsigned is_mass = 0;
    unsigned is_lattice = 0;
    if (!pt_check_keys(entry, "name fill", COMMON_KEYS "radius diameter count mass pattern jitter inside",
                       error) ||
        !pt_read_sizes_of(scene, entry, group->shape, &group->sizes, error) ||
        !pt_read_region(pt_child(entry, "fill"), &group->region, error) ||
        !pt_read_inside(scene, entry, &group->inside, error) ||
        !pt_read_choice(pt_child(entry, "pattern"), "random lattice", &is_lattice, error) ||
        !pt_one_key_of(entry, "count mass", &is_mass, &amount, error))
        return false;
    group->lattice = is_lattice == 1;
    group->count = group->mass = NAN;
    if (!read_jitter(pt_child(entry, "jitter"), group, error))
        return false;
    return is_mass ? pt_read_number(amount, (pt_range){.low = 0, .high = 1e24}, &group->mass, error)
                   : pt_read_number(amount, (pt_range){0, PT_MAX_PARTICLES, .is_whole = true}, &group->count,
                                    error);
}

static bool read_positions(pt_scene *scene, const pt_node *list, pt_group *group, pt_error *error) {
    if (!pt_check_keys(list->parent, "name positions", COMMON_KEYS "radius diameter", error) ||
        !pt_read_sizes_of(scene, list->parent, group->shape, &group->sizes, error) ||
        !pt_check_list(list, error))
        return false;
    group->positions = pt_arena_take(&scene->arena, list->count, sizeof *group->positions);
    bool done = group->positions != NULL || PT_NO_MEMORY(error);
    for (const pt_node *item = list->first; done && item != NULL; item = item->next)
        done = pt_read_numbers(item, 3, PT_ANY_VALUE, group->positions[group->position_count++], error);
    return done;
}

static bool read_file(pt_scene *scene, const pt_node *file, pt_group *group, pt_error *error) {
    const pt_node *types = pt_child(file->parent, "frozen_types");
    if (!pt_check_keys(file->parent, "name file", COMMON_KEYS "frozen_types", error) ||
        !pt_check_list(types, error))
        return false;
    if (file->kind != PT_NODE_TEXT)
        return PT_REFUSE(error, file,
                         "expected the path of a particle CSV, or of a LAMMPS data file or dump");
    group->path = pt_path_of(scene, file);
    group->frozen_type_count = pt_length_of(types);
    group->frozen_types = pt_arena_take(&scene->arena, group->frozen_type_count, sizeof(double));
    if (group->path == NULL || group->frozen_types == NULL)
        return PT_NO_MEMORY(error);
    return group->frozen_type_count == 0 ||
           pt_read_numbers(types, types->count, (pt_range){1, PT_MAX_ID, .is_whole = true},
                           group->frozen_types, error);
}

static bool read_motion(const pt_node *entry, pt_group *group, pt_error *error) {
    const pt_launch *launch = &group->launch;
    if (!pt_read_keys(entry, pt_launch_keys, &group->launch, error) ||
        !pt_read_flag(pt_child(entry, "frozen"), &group->frozen, error))
        return false;
    bool moves = launch->random_velocity != 0;
    for (int axis = 0; axis < 3; axis++)
        moves = moves || launch->velocity[axis] != 0 || launch->spin[axis] != 0;
    return !(group->frozen && moves) ||
           PT_REFUSE(error, pt_child(entry, "frozen"),
                     "frozen particles never move, so they take no velocity or spin");
}

bool pt_read_group(pt_scene *scene, const pt_node *entry, pt_error *error) {
    pt_group *group = &scene->groups[scene->group_count];
    const pt_node *source = NULL;
    group->node = entry;
    if (!pt_check_keys(entry, "name",
                       COMMON_KEYS
                       "fill positions file radius diameter count mass pattern jitter inside frozen_types",
                       error) ||
        !pt_read_entry_name(scene, entry, &group->name, error) ||
        !pt_one_key_of(entry, "fill positions file", &group->source, &source, error) ||
        !pt_read_shape_of(scene, entry, &group->shape, &group->orientation, error) ||
        !read_motion(entry, group, error) || !pt_read_temperature(scene, entry, &group->temperature, error))
        return false;
    group->number = pt_number_group(scene, group->name);
    if (group->source == PT_FROM_FILE && pt_child(entry, "material") == NULL && scene->material_count != 1)
        group->material = PT_NONE;
    else if (!pt_read_material_of(scene, entry, &group->material, error) ||
             !pt_check_particle_material(scene, group->material, error))
        return false;
    return group->source == PT_FROM_FILL        ? read_fill(scene, entry, group, error)
           : group->source == PT_FROM_POSITIONS ? read_positions(scene, source, group, error)
                                                : read_file(scene, source, group, error);
}

/* A snapshot lists no groups, so it names them here. */
bool pt_read_group_name(pt_scene *scene, const pt_node *entry, pt_error *error) {
    return pt_check_name(entry, entry->text, error) &&
           (pt_number_group(scene, entry->text) == scene->given_group_names ||
            PT_REFUSE(error, entry, "'%s' is given twice", entry->text));
}
