/* The pass after each step, in a scene with clumps. It adds up the wrenches that the step has left for the
 * members, in their order, moves the clump, and places them anew. */
#ifndef PT_PASSES_CLUMPS_H
#define PT_PASSES_CLUMPS_H

#include "kernels/passes/step.h"

PT_SHARED const pt_clump_shape *pt_shape_of_clump(const pt_force_args *forces, uint32_t i) {
    return &forces->clumps.shapes[pt_shape_at(&forces->now.fields, i)];
}

PT_SHARED uint32_t *pt_remainder_of(const pt_arrays *now, uint32_t i) {
    return (uint32_t *)now->fields.at[PT_REMAINDER] + (size_t)2 * i;
}

PT_SHARED pt_clump pt_load_clump(const pt_arrays *now, uint32_t i) {
    const uint32_t *remainder = pt_remainder_of(now, i);
    const pt_clump clump = {pt_load_state(now->states, i),
                            pt_orientation_of(&now->fields, i),
                            {remainder[0], remainder[1]},
                            ((const pt_vec3 *)now->fields.at[PT_MOMENTUM])[i]};
    return clump;
}

/* A member's, about the centre of mass. */
PT_SHARED pt_wrench pt_wrench_on_clump(const pt_member *member, pt_wrench own, pt_orientation orientation,
                                       float radius) {
    const pt_vec3 arm = pt_arm_of(member, orientation, radius);
    const pt_wrench wrench = {own.force, pt_add(pt_cross(arm, own.force), own.torque)};
    return wrench;
}

PT_SHARED pt_wrench pt_sum_members(const pt_force_args *forces, const pt_added_load *left, uint32_t i,
                                   const pt_clump *clump) {
    pt_wrench total = pt_given_wrench(forces, i);
    for (const uint32_t *j = pt_members_of(&forces->now, i); j < pt_members_of(&forces->now, i + 1); j++)
        total = pt_add_wrench(total,
                              pt_wrench_on_clump(pt_member_for(forces->clumps, left[*j].tag), left[*j].wrench,
                                                 clump->orientation, clump->centre.place.radius));
    return total;
}

/* Returns whether it is sound. It has no side effect, so it can be vectorised. */
PT_SHARED bool pt_advance_clump(const pt_step_args *args, pt_clump *clump, const pt_clump_shape *shape,
                                pt_wrench total) {
    pt_kick_clump(clump, total, args->forces.gravity, args->kick, args->forces.dither);
    pt_turn_clump(clump, shape, args->dt);
    const bool is_sound = pt_is_sound(clump->centre, pt_displacement_squared(args, clump->centre));
    pt_particle_state moved = clump->centre;
    if (!is_sound) /* its displacement might not fit an integer */
        moved.motion.velocity = pt_zero();
    pt_drift(&moved, args->units_per_speed, args->forces.dither);
    clump->centre.place = moved.place;
    return is_sound;
}

/* Returns whether its members must follow. */
PT_SHARED bool pt_move_centre(const pt_step_args *args, uint32_t i, pt_clump *clump,
                              const pt_clump_shape *shape, pt_wrench total) {
    const pt_force_args *forces = &args->forces;
    if (!pt_is_mobile(clump->centre.motion)) {
        pt_store_state(args->next, i, clump->centre);
        return false;
    }
    if (!pt_advance_clump(args, clump, shape, pt_add_fluid_force(forces, i, clump->centre, total))) {
        pt_report_unsound(forces, forces->now.identity[i].id, clump->centre);
        return false;
    }
    pt_store_state(args->next, i, clump->centre);
    pt_set_orientation(&forces->now, i, clump->orientation);
    ((pt_vec3 *)forces->now.fields.at[PT_MOMENTUM])[i] = clump->momentum;
    for (int k = 0; k < 2; k++)
        pt_remainder_of(&forces->now, i)[k] = clump->remainder[k];
    return true;
}

/* Returns whether it has passed its displacement limit. */
PT_SHARED bool pt_place_member(const pt_step_args *args, uint32_t j, pt_particle_state centre,
                               pt_orientation orientation) {
    const pt_force_args *forces = &args->forces;
    const float deepest = args->added[j].deepest;
    const uint32_t tag = args->added[j].tag;
    const uint32_t reference = args->reference[j];
    const pt_member *member = pt_member_for(forces->clumps, tag);
    pt_particle_state state = pt_member_state(centre, pt_arm_of(member, orientation, centre.place.radius),
                                              member->radius, args->units_per_metre, args->dt);
    state.rotation.tag = tag;
    args->next.place[j] = state.place;
    const float moved_squared = pt_displacement_squared(args, state);
    if (!pt_is_sound(state, moved_squared))
        pt_report_unsound(forces, pt_id_of(&forces->now, j), state);
    return pt_watch_sphere(args, forces->features, state, reference, deepest, moved_squared);
}

PT_SELDOM void pt_remove_clump_if_gone(const pt_step_args *args, uint32_t i) {
    const pt_arrays *now = &args->forces.now;
    if (!pt_remove_if_gone(args, args->forces.features, i))
        return;
    pt_atomic_add(&args->forces.control->clumps_gone, 1);
    pt_atomic_add(&args->forces.control->members_gone, pt_count_spheres(now, i));
    for (const uint32_t *j = pt_members_of(now, i); j < pt_members_of(now, i + 1); j++) {
        pt_mark_removed(args->next, *j);
        args->next.rotation[*j].tag |= PT_TAG_NEAR_EXIT;
    }
}

/* Once its members are placed. `may_be_past_limit` must be true if one of them is. */
PT_SHARED void pt_check_clump_exits(const pt_step_args *args, uint32_t i, pt_particle_state centre,
                                    bool may_be_past_limit) {
    if (may_be_past_limit || (centre.rotation.tag & PT_TAG_NEAR_EXIT) != 0)
        pt_remove_clump_if_gone(args, i);
}

#endif
