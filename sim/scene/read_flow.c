/* The entries of `emitters` and `sinks`, as given, and what probes and fields share with sinks. */
#include "sim/scene/names.h"
#include "sim/scene/time_tables.h"
#include "sim/scene/zones.h"

/* Its velocity, the first of the keys, may be a table. */
static bool read_launch(pt_scene *scene, pt_emitter *emitter, pt_error *error) {
    const bool done = pt_read_timed(&scene->arena, pt_child(emitter->node, "velocity"), 3, PT_ANY_VALUE,
                                    &emitter->velocity, error);
    memcpy(emitter->launch.velocity, emitter->velocity.value, sizeof emitter->launch.velocity);
    return done && pt_read_keys(emitter->node, pt_launch_keys + 1, &emitter->launch, error);
}

bool pt_read_emitter(pt_scene *scene, const pt_node *entry, pt_error *error) {
    pt_emitter *emitter = &scene->emitters[scene->emitter_count];
    const pt_node *rate = NULL;
    unsigned by_mass = 0;
    *emitter = (pt_emitter){.node = entry, .count = INFINITY, .mass = INFINITY};
    if (!pt_check_keys(entry, "name region",
                       "material shape orientation radius diameter mass_rate count_rate count mass velocity "
                       "spin random_velocity from until inside temperature",
                       error) ||
        !pt_one_key_of(entry, "count_rate mass_rate", &by_mass, &rate, error) ||
        !pt_read_entry_name(scene, entry, &emitter->name, error))
        return false;
    emitter->by_mass = by_mass == 1;
    emitter->group = pt_number_group(scene, emitter->name);
    return pt_read_material_of(scene, entry, &emitter->material, error) &&
           pt_check_particle_material(scene, emitter->material, error) &&
           pt_read_shape_of(scene, entry, &emitter->shape, &emitter->orientation, error) &&
           pt_read_sizes_of(scene, entry, emitter->shape, &emitter->sizes, error) &&
           pt_read_region(pt_child(entry, "region"), &emitter->region, error) &&
           pt_read_inside(scene, entry, &emitter->inside, error) && read_launch(scene, emitter, error) &&
           pt_read_timed(&scene->arena, rate, 1, PT_NOT_NEGATIVE, &emitter->rate, error) &&
           pt_read_number(pt_child(entry, "count"), (pt_range){0, PT_MAX_ID, .is_whole = true},
                          &emitter->count, error) &&
           pt_read_number(pt_child(entry, "mass"), PT_NOT_NEGATIVE, &emitter->mass, error) &&
           pt_read_temperature(scene, entry, &emitter->temperature, error) &&
           pt_read_times(entry, &emitter->from, &emitter->until, error);
}

/* A sink that only touches the domain still takes the particles that leave it there. */
static bool is_out_of_reach(const pt_scene *scene, const pt_region *region, bool is_sink) {
    const pt_extent extent = pt_extent_of(scene, region);
    bool is_out = false;
    for (int axis = 0; axis < 3; axis++)
        is_out |= !scene->periodic[axis] &&
                  (is_sink ? extent.min[axis] > extent.max[axis] : extent.min[axis] >= extent.max[axis]);
    return is_out;
}

static bool read_group_of(const pt_scene *scene, const pt_node *entry, uint32_t *group, pt_error *error) {
    return pt_read_name_among(pt_names_of_groups(scene), "group or emitter", pt_child(entry, "group"), group,
                              error);
}

bool pt_read_zone(pt_scene *scene, const pt_node *entry, bool is_sink, pt_zone *zone, pt_error *error) {
    *zone = (pt_zone){.node = entry, .material = PT_ANY_MATERIAL, .group = PT_ANY_GROUP};
    const pt_node *region = pt_child(entry, "region");
    zone->has_region = region != NULL;
    if (!pt_read_entry_name(scene, entry, &zone->name, error) ||
        !pt_read_times(entry, &zone->from, &zone->until, error) ||
        (pt_child(entry, "material") != NULL && !pt_read_material_of(scene, entry, &zone->material, error)) ||
        !read_group_of(scene, entry, &zone->group, error) ||
        (zone->has_region && !pt_read_region(region, &zone->region, error)))
        return false;
    if (zone->has_region && is_out_of_reach(scene, &zone->region, is_sink))
        pt_warn(scene, region, "lies outside the domain, so no particle can enter it");
    return true;
}

bool pt_read_cell_size(const pt_node *node, double cell[3], pt_error *error) {
    if (node->kind == PT_NODE_LIST)
        return pt_read_numbers(node, 3, PT_LENGTHS, cell, error);
    if (!pt_read_number(node, PT_LENGTHS, &cell[0], error))
        return false;
    cell[1] = cell[2] = cell[0];
    return true;
}

bool pt_read_sink(pt_scene *scene, const pt_node *entry, pt_error *error) {
    pt_zone *sink = &scene->sinks[scene->sink_count];
    return pt_check_keys(entry, "name region", "from until log", error) &&
           pt_read_zone(scene, entry, true, sink, error) &&
           pt_read_flag(pt_child(entry, "log"), &sink->is_logged, error);
}
