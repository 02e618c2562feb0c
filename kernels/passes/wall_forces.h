/* The pass before each step: the force of each wall on each particle near it. Few particles are, so the step
 * would do this work with most of its lanes idle. It only adds up what is left here in the slots. */
#ifndef PT_WALL_FORCES_H
#define PT_WALL_FORCES_H

#include "kernels/passes/wall_search.h"
#include "kernels/passes/wall_sums.h"

typedef struct pt_wall_args {
    pt_force_args forces;
    const pt_wall_candidate *candidates;
    const uint32_t *triangles; /* NULL without meshes */
    bool only_locates;         /* for an observation, which must advance no history and no sum */
    pt_wall_sums sums;
} pt_wall_args;

/* For slot k of a candidate. */
PT_SHARED void pt_evaluate_slot(const pt_wall_args *args, bool maps, uint32_t candidate,
                                pt_particle_state state, const double centre[3], uint32_t k) {
    const pt_force_args *forces = &args->forces;
    const pt_wall_sums *sums = &args->sums;
    pt_wall_slot *slot = &forces->now.walls.slots[k];
    pt_contact contact;
    const bool touches = pt_find_wall_contact(forces, state, centre, slot, &contact);
    const pt_map *map = maps && touches ? pt_map_of(&sums->maps, &forces->walls, slot) : NULL;
    if (map != NULL)
        sums->maps.rubbing[k] = pt_rubbing_of(forces, contact);
    const pt_wrench wrench = touches ? pt_wrench_of(forces, &contact) : pt_no_wrench();
    slot->wrench = wrench;
    slot->history = touches ? pt_canonical_history(contact.law, contact.history) : pt_no_history();
    if (pt_is_idle(wrench))
        return;
    pt_sum_load(&sums->loads, candidate, slot,
                pt_load_on_wall(forces, sums->next_poses, slot, centre, state.place.radius, wrench), 1.0F);
    if (map != NULL)
        pt_map_contact(forces, &sums->maps, map, args->candidates[candidate].particle, k, 1.0F, 1.0F);
}

/* With meshes, each lane of a candidate's team calls this. */
PT_SHARED void pt_wall_forces(const pt_wall_args *args, bool meshes, bool maps, uint32_t index,
                              uint32_t lane) {
    const pt_force_args *forces = &args->forces;
    const pt_wall_candidate candidate = args->candidates[index];
    const pt_particle_state state = pt_load_state(forces->now.states, candidate.particle);
    if (forces->age >= forces->control->stop_age || pt_is_removed(state.place))
        return;
    const pt_wall_list list = forces->now.walls;
    const bool is_only_wall = candidate.first_slot == list.start[candidate.particle] &&
                              candidate.end_slot == list.start[candidate.particle + 1];
    double centre[3];
    pt_centre(&forces->space, state.place, forces->now.identity[candidate.particle], centre);
    const pt_wall_approach approach = pt_approach_of(forces, candidate.wall, state, centre);
    const pt_wall_shape shape = approach.wall->shape;
    if (meshes && candidate.first_triangle < candidate.end_triangle)
        pt_locate_on_sheet(forces, &approach, true, is_only_wall, candidate, args->triangles, lane);
    else if (lane == 0 && pt_is_sheet(shape) && !pt_has_triangles(shape))
        pt_locate_on_sheet(forces, &approach, false, is_only_wall, candidate, NULL, 0);
    for (uint32_t k = candidate.first_slot; lane == 0 && pt_reach_used_slot(list, &k, candidate.end_slot);
         k++) {
        pt_wall_slot *slot = &list.slots[k];
        if (!pt_is_sheet(shape))
            slot->geometry = pt_locate_face(&approach, slot->face % PT_FACES_PER_WALL);
        if (!is_only_wall)
            pt_show_to_other_walls(forces->features.model, &approach, slot);
        if (!args->only_locates)
            pt_evaluate_slot(args, maps, index, state, centre, k);
    }
}

#endif
