/* The pass before each step: the force of each wall on each particle near it. Few particles are, so the step
 * would do this work with most of its lanes idle. It only adds up what is left here in the slots. */
#ifndef PT_WALL_FORCES_H
#define PT_WALL_FORCES_H

#include "kernels/passes/sheet_search.h"

typedef struct pt_wall_args {
    pt_force_args forces;
    const pt_wall_candidate *candidates;
    const uint32_t *triangles; /* NULL without meshes */

    bool only_locates; /* for an observation, which must advance no history */
} pt_wall_args;

PT_SHARED void pt_evaluate_slots(const pt_force_args *forces, pt_wall_candidate candidate) {
    const pt_wall_list list = forces->now.walls;
    const pt_particle_state state = pt_load_state(forces->now.states, candidate.particle);
    double centre[3];
    pt_centre(&forces->space, state.place, forces->now.identity[candidate.particle], centre);
    for (uint32_t k = candidate.first_slot; pt_reach_used_slot(list, &k, candidate.end_slot); k++) {
        pt_wall_slot *slot = &list.slots[k];
        pt_wrench wrench = pt_no_wrench();
        pt_contact contact;
        if (pt_find_wall_contact(forces, state, centre, slot, &contact)) {
            wrench = pt_contact_wrench(forces->features, contact.law, contact.kinematics, forces->elapsed,
                                       &contact.history);
        } else {
            contact.history = pt_no_history();
            contact.kinematics.overlap = 0.0F;
        }
        slot->history = contact.history;
        slot->overlap = contact.kinematics.overlap;
        slot->wrench = wrench;
    }
}

/* With meshes, each lane of a candidate's team calls this. */
PT_SHARED void pt_wall_forces(const pt_wall_args *args, bool meshes, uint32_t index, uint32_t lane) {
    const pt_force_args *forces = &args->forces;
    const pt_wall_candidate candidate = args->candidates[index];
    if (forces->age >= forces->control->stop_age ||
        pt_is_removed(forces->now.states.place[candidate.particle]))
        return;
    const pt_wall *wall = &forces->walls.at[candidate.wall];
    if (meshes && candidate.first_triangle < candidate.end_triangle)
        pt_locate_contacts(forces, true, candidate, args->triangles, lane);
    else if (lane == 0 && pt_is_sheet(wall->shape) && !pt_has_triangles(wall->shape))
        pt_locate_contacts(forces, false, candidate, NULL, 0);
    if (lane == 0 && !args->only_locates)
        pt_evaluate_slots(forces, candidate);
}

#endif
