/* The pass after each step, in a scene with clumps. The step has left each member's wrench where its next
 * state belongs. This adds them up in the order of the members, moves the clump, and places them anew. */
#ifndef PT_PASSES_CLUMPS_H
#define PT_PASSES_CLUMPS_H

#include "kernels/passes/step.h"

PT_SHARED const pt_clump_shape *pt_shape_of_clump(const pt_force_args *forces, uint32_t i) {
    return &forces->clumps.shapes[pt_shape_at(&forces->now.fields, i)];
}

PT_SHARED pt_clump pt_load_clump(const pt_arrays *now, uint32_t i) {
    const pt_clump clump = {pt_load_state(now->states, i), pt_orientation_of(&now->fields, i),
                            ((const pt_vec3 *)now->fields.at[PT_MOMENTUM])[i]};
    return clump;
}

/* About the centre of mass. */
PT_SHARED pt_wrench pt_sum_members(const pt_force_args *forces, pt_particle_states left, uint32_t i,
                                   const pt_clump *clump, const pt_clump_shape *shape) {
    const uint32_t *members = pt_members_of(&forces->now, i);
    pt_wrench total = pt_group_wrench(forces, i);
    for (uint32_t k = 0; k < shape->count; k++) {
        const pt_vec3 force = left.motion[members[k]].velocity;
        const pt_vec3 arm = pt_arm_of(&forces->clumps.members[shape->first + k], clump->orientation,
                                      clump->centre.place.radius);
        const pt_wrench wrench = {force, pt_add(pt_cross(arm, force), left.rotation[members[k]].spin)};
        total = pt_add_wrench(total, wrench);
    }
    return total;
}

/* Returns whether any has passed its displacement limit. */
PT_SHARED bool pt_place_members(const pt_step_args *args, uint32_t i, const pt_clump *clump,
                                const pt_clump_shape *shape) {
    const pt_force_args *forces = &args->forces;
    const uint32_t *members = pt_members_of(&forces->now, i);
    bool is_past_limit = false;
    for (uint32_t k = 0; k < shape->count; k++) {
        const uint32_t j = members[k];
        const pt_member *member = &forces->clumps.members[shape->first + k];
        const float deepest = args->next.motion[j].inverse_mass;
        const uint32_t reference = args->reference[j];
        pt_particle_state state =
            pt_member_state(clump->centre, pt_arm_of(member, clump->orientation, clump->centre.place.radius),
                            member->radius, args->units_per_metre, args->dt);
        state.rotation.tag = args->next.rotation[j].tag;
        pt_store_state(args->next, j, state);
        pt_set_orientation(&forces->now, j, clump->orientation);
        const float moved_squared = pt_displacement_squared(args, state);
        if (!pt_is_sound(state, moved_squared))
            pt_report_unsound(forces, j, state);
        is_past_limit |= pt_watch_sphere(args, forces->features, state, reference, deepest, moved_squared);
    }
    return is_past_limit;
}

PT_SELDOM void pt_remove_clump_if_gone(const pt_step_args *args, uint32_t i, uint32_t member_count) {
    if (!pt_remove_if_gone(args, args->forces.features, i))
        return;
    pt_atomic_add(&args->forces.control->clumps_gone, 1);
    pt_atomic_add(&args->forces.control->members_gone, member_count);
    for (uint32_t k = 0; k < member_count; k++)
        pt_mark_removed(args->next, pt_members_of(&args->forces.now, i)[k]);
}

PT_SHARED void pt_move_clump(const pt_step_args *args, uint32_t index) {
    const pt_force_args *forces = &args->forces;
    const uint32_t i = forces->now.spheres + index;
    pt_clump clump = pt_load_clump(&forces->now, i);
    if (forces->age >= forces->control->stop_age)
        return;
    if (!pt_is_mobile(clump.centre.motion)) {
        pt_store_state(args->next, i, clump.centre);
        return;
    }
    const pt_clump_shape *shape = pt_shape_of_clump(forces, i);
    pt_kick_clump(&clump, pt_sum_members(forces, args->next, i, &clump, shape), forces->gravity, args->kick,
                  forces->dither);
    pt_turn_clump(&clump, shape, args->dt, forces->dither);
    if (!pt_is_sound(clump.centre, pt_displacement_squared(args, clump.centre))) {
        pt_report_unsound(forces, i, clump.centre);
        return;
    }
    pt_drift(&clump.centre, args->units_per_speed, forces->dither);
    pt_store_state(args->next, i, clump.centre);
    pt_set_orientation(&forces->now, i, clump.orientation);
    ((pt_vec3 *)forces->now.fields.at[PT_MOMENTUM])[i] = clump.momentum;
    if (pt_place_members(args, i, &clump, shape) || (clump.centre.rotation.tag & PT_TAG_NEAR_EXIT) != 0)
        pt_remove_clump_if_gone(args, i, shape->count);
}

#endif
