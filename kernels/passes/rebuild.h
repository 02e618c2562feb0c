/* The passes of a rebuild that list walls, and the totals that the host reads back. */
#ifndef PT_REBUILD_H
#define PT_REBUILD_H

#include "kernels/passes/neighbour_lists.h"
#include "kernels/passes/sorting.h"

PT_SHARED pt_listed_particle pt_particle_to_list(const pt_rebuild_args *args, uint32_t i) {
    const pt_place place = args->fresh.states.place[i];
    const pt_identity identity = args->fresh.identity[i];
    const uint32_t was = args->old_index[i];
    const uint32_t speed_class = pt_speed_class_of(args->fresh.states.rotation[i]);
    const pt_vec3 lead = pt_lead_of(args, args->fresh.states.motion[i], speed_class);
    const double margin =
        (double)(args->search.skin[speed_class] + sqrtf(pt_dot(lead, lead))) + args->listing.displacement;
    pt_listed_particle particle = {i,
                                   identity.id,
                                   {0.0, 0.0, 0.0},
                                   (double)place.radius,
                                   (double)place.radius + margin,
                                   args->old.walls,
                                   0,
                                   0};
    pt_centre(&args->search.space, place, identity, particle.centre);
    if (was < args->listed_before) {
        particle.old_first = args->old.walls.start[was];
        particle.old_end = args->old.walls.start[was + 1];
    }
    return particle;
}

PT_SHARED void pt_find_walls(const pt_rebuild_args *args, uint32_t i) {
    const pt_listed_particle particle = pt_particle_to_list(args, i);
    const uint32_t slots =
        pt_is_mobile(args->fresh.states.motion[i]) ? pt_find_wall_candidates(&args->listing, &particle) : 0;
    args->fresh.walls.start[i] = slots;
    if (slots > 0)
        args->fresh.states.rotation[i].tag |= PT_TAG_NEAR_WALL;
}

PT_SHARED void pt_report_totals(const pt_rebuild_args *args, uint32_t once) {
    (void)once;
    const uint32_t count = args->fresh.count;
    args->report->pairs = args->fresh.pairs.start[count];
    if (args->listing.walls.count > 0)
        args->report->faces = args->fresh.walls.start[count];
}

PT_SHARED void pt_list_walls(const pt_rebuild_args *args, uint32_t candidate) {
    const pt_listed_particle particle =
        pt_particle_to_list(args, args->listing.candidates[candidate].particle);
    pt_open_candidate(&args->listing, &particle, args->fresh.walls, &args->listing.candidates[candidate]);
}

#endif
