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

/* Fills in the slot's wrench and history, and leaves a copy in `found`. */
PT_SHARED void pt_evaluate_slot(const pt_force_args *forces, pt_particle_state state, pt_wall_slot *slot,
                                pt_wall_contact *found) {
    pt_contact contact;
    found->slot = *slot;
    found->slot.wrench = pt_no_wrench();
    found->slot.history = pt_no_history();
    if (pt_find_wall_contact(forces, state, found->centre, slot, &contact)) {
        const pt_response response = pt_contact_response(forces->features, contact.law, contact.kinematics,
                                                         forces->elapsed, &contact.history);
        found->slot.wrench = pt_scale_wrench(response.wrench, contact.share);
        found->slot.history = pt_canonical_history(contact.law, contact.history);
        found->rubbing.sliding_work = contact.share * response.sliding_work;
        found->rubbing.approach_speed = -contact.kinematics.normal_speed;
    }
    slot->wrench = found->slot.wrench;
    slot->history = found->slot.history;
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
    pt_wall_contact contact;
    contact.radius = state.place.radius;
    contact.inverse_mass = state.motion.inverse_mass;
    pt_centre(&forces->space, state.place, forces->now.identity[candidate.particle], contact.centre);
    const pt_wall_approach approach = pt_approach_of(forces, candidate.wall, state, contact.centre);
    memcpy(contact.arm, approach.arm, sizeof contact.arm);
    const pt_map *map = maps ? pt_map_of(&args->sums.maps, &forces->walls, approach.wall) : NULL;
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
        if (args->only_locates)
            continue;
        pt_evaluate_slot(forces, state, slot, &contact);
        if (pt_is_idle(contact.slot.wrench))
            continue;
        if (map != NULL && !is_only_wall)
            args->sums.maps.rubbing[k] = contact.rubbing;
        pt_sum_contact(forces, &args->sums, map, index, &contact, 1.0F, 1.0F);
    }
}

#endif
