/* The pass after each step, in a scene with maps and with clumps or bonds. The wall pass takes a contact's
 * impulse to slow its sphere alone. But all of a clump's contacts slow it together, and bonds carry a sphere
 * on. So this corrects the impact energy, by how much the sphere has really slowed. */
#ifndef PT_PASSES_IMPACTS_H
#define PT_PASSES_IMPACTS_H

#include "kernels/passes/step.h"

#define PT_MOST_MASSES_BEHIND 1e6F /* of a bonded sphere, in its own */

typedef struct pt_impact_args {
    pt_step_args step;
    const pt_wall_candidate *candidates;
} pt_impact_args;

/* What the step has added to the velocity of sphere i's centre. */
PT_SHARED pt_vec3 pt_velocity_gained(const pt_step_args *args, uint32_t i) {
    const pt_force_args *forces = &args->forces;
    const uint32_t whole = pt_whole_of(&forces->now, i);
    const pt_particle_state before = pt_load_state(forces->now.states, whole);
    const pt_particle_state after = pt_load_state(args->next, whole);
    return pt_cross_add(pt_sub(after.rotation.spin, before.rotation.spin),
                        pt_arm_at(forces, forces->features, i),
                        pt_sub(after.motion.velocity, before.motion.velocity));
}

PT_SHARED void pt_correct_impacts(const pt_impact_args *given, uint32_t index) {
    const pt_step_args *args = &given->step;
    const pt_force_args *forces = &args->forces;
    const pt_wall_candidate candidate = given->candidates[index];
    const pt_wall *wall = &forces->walls.at[candidate.wall];
    const pt_map *map = pt_map_of(args->sums.maps, &forces->walls, wall);
    if (map == NULL || forces->age >= forces->control->stop_age || forces->control->fault != PT_NEVER)
        return;
    const uint32_t i = candidate.particle;
    const pt_particle_state own = pt_load_state(forces->now.states, i);
    const bool is_member = pt_is_member(own.rotation.tag);
    if (pt_is_removed(own.place) ||
        !(is_member || ((own.rotation.tag & PT_TAG_LOADED) != 0 && args->added[i].is_held)))
        return;
    const pt_near_walls near = pt_walls_near(forces, i, own);
    for (uint32_t k = candidate.first_slot; pt_reach_used_slot(near.list, &k, candidate.end_slot); k++) {
        if (pt_is_idle(near.list.slots[k].wrench))
            continue;
        const pt_map_entry entry = args->sums.added_entries[k];
        const float pressing = -pt_dot(pt_scale(entry.impulse, pt_wall_share(&near, k)), entry.normal);
        if (!(pressing > 0.0F && entry.approach_speed > 0.0F))
            continue;
        const pt_vec3 normal = pt_to_world_axes(pt_pose_of(forces->walls.poses, wall), entry.normal);
        const float yielded = fmaxf(pt_dot(pt_velocity_gained(args, i), normal) / pressing,
                                    entry.inverse_mass / (is_member ? 1.0F : PT_MOST_MASSES_BEHIND));
        const double change = (double)pt_impact_energy(entry.approach_speed, pressing, yielded) -
                              (double)pt_impact_energy(entry.approach_speed, pressing, entry.inverse_mass);
        pt_add_to_sums(forces, &map->sums, (size_t)entry.cell * PT_MAP_SUMS + PT_SUM_OF_IMPACT_ENERGY,
                       &change, 1, 1.0);
    }
}

#endif
