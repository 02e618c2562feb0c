/* The entries of `emitters`, `sinks` and `probes`, as given. */
#include "sim/scene/scene.h"

static bool read_emitter(pt_scene *scene, const pt_node *entry, pt_emitter *emitter, pt_error *error) {
    const pt_node *rate = NULL;
    size_t by_mass = 0;
    *emitter = (pt_emitter){.node = entry, .count = INFINITY, .mass = INFINITY};
    if (!pt_check_keys(entry, "name region",
                       "material radius diameter mass_rate count_rate count mass velocity spin "
                       "random_velocity from until",
                       error) ||
        !pt_one_key_of(entry, "count_rate mass_rate", &by_mass, &rate, error))
        return false;
    emitter->by_mass = by_mass == 1;
    return pt_read_entry_name(scene, entry, &emitter->name, error) &&
           pt_read_material_of(scene, entry, &emitter->material, error) &&
           pt_check_particle_material(scene, emitter->material, error) &&
           pt_read_sizes(&scene->arena, entry, &emitter->sizes, error) &&
           pt_read_region(pt_child(entry, "region"), &emitter->region, error) &&
           pt_read_launch(entry, &emitter->launch, error) &&
           pt_read_number(rate, PT_NOT_NEGATIVE, &emitter->rate, error) &&
           pt_read_number(pt_child(entry, "count"), (pt_range){0, PT_MAX_ID, .is_whole = true},
                          &emitter->count, error) &&
           pt_read_number(pt_child(entry, "mass"), PT_NOT_NEGATIVE, &emitter->mass, error) &&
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

static bool read_zone(pt_scene *scene, const pt_node *entry, bool is_sink, pt_zone *zone, pt_error *error) {
    *zone = (pt_zone){.node = entry, .material = PT_ANY_MATERIAL};
    if (!pt_check_keys(entry, is_sink ? "name region" : "name", is_sink ? "from until" : "region material",
                       error))
        return false;
    const pt_node *region = pt_child(entry, "region");
    zone->has_region = region != NULL;
    if (!pt_read_entry_name(scene, entry, &zone->name, error) ||
        !pt_read_times(entry, &zone->from, &zone->until, error) ||
        (pt_child(entry, "material") != NULL && !pt_read_material_of(scene, entry, &zone->material, error)) ||
        (zone->has_region && !pt_read_region(region, &zone->region, error)))
        return false;
    if (zone->has_region && is_out_of_reach(scene, &zone->region, is_sink))
        pt_warn(scene, region, "lies outside the domain, so no particle can enter it");
    return true;
}

static bool read_zones(pt_scene *scene, bool are_sinks, pt_zone **zones, uint32_t *count, pt_error *error) {
    const pt_node *list = pt_child(scene->root, are_sinks ? "sinks" : "probes");
    *zones = pt_arena_take(&scene->arena, pt_length_of(list), sizeof **zones);
    if (*zones == NULL)
        return PT_NO_MEMORY(error);
    for (const pt_node *entry = pt_first(list); entry != NULL; entry = entry->next, ++*count)
        if (!read_zone(scene, entry, are_sinks, &(*zones)[*count], error))
            return false;
    return true;
}

bool pt_read_flow(pt_scene *scene, pt_error *error) {
    const pt_node *list = pt_child(scene->root, "emitters");
    scene->emitters = pt_arena_take(&scene->arena, pt_length_of(list), sizeof *scene->emitters);
    scene->ledger.feeds = pt_arena_take(&scene->arena, pt_length_of(list), sizeof(pt_feed));
    if (scene->emitters == NULL || scene->ledger.feeds == NULL)
        return PT_NO_MEMORY(error);
    for (const pt_node *entry = pt_first(list); entry != NULL; entry = entry->next, scene->emitter_count++)
        if (!read_emitter(scene, entry, &scene->emitters[scene->emitter_count], error))
            return false;
    return read_zones(scene, true, &scene->sinks, &scene->sink_count, error) &&
           read_zones(scene, false, &scene->probes, &scene->probe_count, error);
}
