/* The CPU's clump pass, with a clump in each lane. A vector that holds a frozen or unsound one goes to scalar
 * code, and so does a member that a wall or the lists must hear of. */
#ifndef PT_CPU_CLUMPS_H
#define PT_CPU_CLUMPS_H

#include "kernels/cpu/fluid_lanes.h"
#include "kernels/cpu/prefetch.h"
#include "kernels/passes/clumps.h"

PT_SELDOM void pt_move_any_clump(const pt_step_args *args, uint32_t i) {
    const pt_force_args *forces = &args->forces;
    pt_clump clump = pt_load_clump(&forces->now, i);
    if (!pt_move_centre(args, i, &clump, pt_shape_of_clump(forces, i),
                        pt_sum_members(forces, args->added, i, &clump)))
        return;
    bool is_past_limit = false;
    for (const uint32_t *j = pt_members_of(&forces->now, i); j < pt_members_of(&forces->now, i + 1); j++)
        is_past_limit |= pt_place_member(args, *j, clump.centre, clump.orientation);
    pt_check_clump_exits(args, i, clump.centre, is_past_limit);
}

typedef struct pt_clump_lanes {
    uint32_t first, most_members;
    pt_lanes state[3], orientation, momentum, remainder, force, torque;
} pt_clump_lanes;

/* The n-th member of each clump. One that has fewer repeats its last. */
typedef struct pt_rank_lanes {
    pt_words sphere, is_new;
    pt_lanes left, arm; /* the second half of what the step left, and the start of its row */
} pt_rank_lanes;

PT_SHARED void pt_gather_rank(const pt_step_args *args, const pt_table_column *arms, uint32_t first,
                              uint32_t n, pt_rank_lanes *rank) {
    const pt_arrays *now = &args->forces.now;
    const uint32_t *start = now->clumps.start + (first - now->spheres);
    pt_words at;
    PT_EACH_LANE
    for (size_t k = 0; k < PT_LANES; k++) {
        at.at[k] = pt_least(start[k] + n, start[k + 1] - 1);
        rank->is_new.at[k] = 0U - (start[k] + n < start[k + 1]);
    }
    for (uint32_t k = 0; k < PT_LANES; k++)
        rank->sphere.at[k] = now->clumps.members[at.at[k]];
    pt_gather(&rank->left, (const char *)args->added + PT_RECORD_BYTES, sizeof *args->added, rank->sphere.at,
              PT_NONE);
    PT_EACH_LANE
    for (uint32_t k = 0; k < PT_LANES; k++)
        at.at[k] = rank->left.word[2].at[k] >> PT_MEMBER_SHIFT;
    pt_look_up(&rank->arm, arms, sizeof(pt_member), &at);
}

PT_SHARED void pt_load_clumps(const pt_force_args *forces, uint32_t first, pt_clump_lanes *clumps) {
    const pt_arrays *now = &forces->now;
    clumps->first = first;
    clumps->most_members = 0;
    pt_load_lanes(&clumps->state[0], now->states.place + first);
    pt_load_lanes(&clumps->state[1], now->states.motion + first);
    pt_load_lanes(&clumps->state[2], now->states.rotation + first);
    pt_load_lanes(&clumps->orientation, (const pt_orientation *)now->fields.at[PT_ORIENTATION] + first);
    const pt_vec3 *momenta = (const pt_vec3 *)now->fields.at[PT_MOMENTUM] + first;
    const uint32_t *remainders = pt_remainder_of(now, first);
    const uint32_t *start = now->clumps.start + (first - now->spheres);
    PT_EACH_LANE
    for (size_t k = 0; k < PT_LANES; k++) {
        pt_set_vector(&clumps->momentum, (uint32_t)k, momenta[k], 0);
        clumps->remainder.word[0].at[k] = remainders[2 * k];
        clumps->remainder.word[1].at[k] = remainders[2 * k + 1];
    }
    for (size_t k = 0; k < PT_LANES; k++)
        clumps->most_members =
            start[k + 1] - start[k] > clumps->most_members ? start[k + 1] - start[k] : clumps->most_members;
    clumps->force = clumps->torque = (pt_lanes){0};
    for (uint32_t k = 0; pt_has_given_loads(forces) && k < PT_LANES; k++) {
        const pt_wrench given = pt_given_wrench(forces, first + k);
        pt_set_vector(&clumps->force, k, given.force, 0);
        pt_set_vector(&clumps->torque, k, given.torque, 0);
    }
}

/* Sets the vector only in a lane whose `mask` is all ones. */
PT_SHARED void pt_blend_vector(pt_lanes *lanes, uint32_t k, pt_vec3 value, uint32_t mask) {
    const uint32_t bits[3] = {pt_float_bits(value.x), pt_float_bits(value.y), pt_float_bits(value.z)};
    PT_UNROLLED
    for (int axis = 0; axis < 3; axis++)
        lanes->word[axis].at[k] = (bits[axis] & mask) | (lanes->word[axis].at[k] & ~mask);
}

PT_SHARED void pt_add_rank(const pt_step_args *args, pt_clump_lanes *clumps, const pt_rank_lanes *rank) {
    pt_lanes force;
    pt_gather(&force, args->added, sizeof *args->added, rank->sphere.at, PT_NONE);
    PT_EACH_LANE
    for (uint32_t k = 0; k < PT_LANES; k++) {
        const pt_member member = {.arm = pt_vector_in(&rank->arm, k)};
        const pt_wrench left = {
            pt_vector_in(&force, k),
            {pt_float_in(&force, 3, k), pt_float_in(&rank->left, 0, k), pt_float_in(&rank->left, 1, k)}};
        const pt_wrench added = pt_wrench_on_clump(&member, left, pt_orientation_in(&clumps->orientation, k),
                                                   pt_float_in(clumps->state, 3, k));
        pt_blend_vector(&clumps->force, k, pt_add(pt_vector_in(&clumps->force, k), added.force),
                        rank->is_new.at[k]);
        pt_blend_vector(&clumps->torque, k, pt_add(pt_vector_in(&clumps->torque, k), added.torque),
                        rank->is_new.at[k]);
    }
}

/* Returns whether all are mobile and sound. */
PT_SHARED bool pt_move_centres(const pt_step_args *args, pt_clump_lanes *clumps) {
    const uint32_t *shapes = (const uint32_t *)args->forces.now.fields.at[PT_SHAPE] + clumps->first;
    pt_lanes inverse[2];
    for (size_t k = 0; k < 2; k++)
        pt_gather(&inverse[k], (const char *)args->forces.clumps.shapes + k * PT_RECORD_BYTES,
                  sizeof(pt_clump_shape), shapes, PT_NONE);
    pt_lanes *state = clumps->state;
    pt_words is_unusual;
    PT_EACH_LANE
    for (uint32_t k = 0; k < PT_LANES; k++) {
        const pt_clump_shape shape = {.inverse_inertia = pt_symmetric_in(inverse, k)};
        pt_clump clump = {pt_state_in(&state[0], &state[1], &state[2], k),
                          pt_orientation_in(&clumps->orientation, k),
                          {clumps->remainder.word[0].at[k], clumps->remainder.word[1].at[k]},
                          pt_vector_in(&clumps->momentum, k)};
        const pt_wrench total = {pt_vector_in(&clumps->force, k), pt_vector_in(&clumps->torque, k)};
        const bool is_sound = pt_advance_clump(args, &clump, &shape, total);
        is_unusual.at[k] = 0U - !(is_sound & pt_is_mobile(clump.centre.motion));
        pt_set_state(&state[0], &state[1], &state[2], k, clump.centre);
        const pt_orientation turn = clump.orientation;
        pt_set_vector(&clumps->orientation, k, pt_vec(turn.w, turn.v.x, turn.v.y), pt_float_bits(turn.v.z));
        pt_set_vector(&clumps->momentum, k, clump.momentum, 0);
        clumps->remainder.word[0].at[k] = clump.remainder[0];
        clumps->remainder.word[1].at[k] = clump.remainder[1];
    }
    return pt_lane_bits(&is_unusual) == 0;
}

PT_SHARED void pt_store_clumps(const pt_step_args *args, const pt_clump_lanes *clumps) {
    const pt_arrays *now = &args->forces.now;
    const uint32_t first = clumps->first;
    pt_store_lanes(&clumps->state[0], args->next.place + first);
    pt_store_lanes(&clumps->state[1], args->next.motion + first);
    pt_store_lanes(&clumps->state[2], args->next.rotation + first);
    pt_store_lanes(&clumps->orientation, (pt_orientation *)now->fields.at[PT_ORIENTATION] + first);
    pt_vec3 *momenta = (pt_vec3 *)now->fields.at[PT_MOMENTUM] + first;
    uint32_t *remainders = pt_remainder_of(now, first);
    for (size_t k = 0; k < PT_LANES; k++)
        momenta[k] = pt_vector_in(&clumps->momentum, (uint32_t)k);
    for (size_t k = 0; k < PT_LANES; k++) {
        remainders[2 * k] = clumps->remainder.word[0].at[k];
        remainders[2 * k + 1] = clumps->remainder.word[1].at[k];
    }
}

PT_SELDOM bool pt_place_any_member(const pt_step_args *args, uint32_t i, uint32_t j) {
    return pt_place_member(args, j, pt_load_state(args->next, i),
                           pt_orientation_of(&args->forces.now.fields, i));
}

/* Returns a bit for each that has passed its displacement limit. */
PT_SHARED uint32_t pt_place_rank(const pt_step_args *args, const pt_clump_lanes *clumps,
                                 const pt_rank_lanes *rank) {
    pt_words reference;
    for (uint32_t k = 0; k < PT_LANES; k++)
        reference.at[k] = args->reference[rank->sphere.at[k]];
    const pt_lanes *centres = clumps->state;
    pt_lanes placed[3];
    pt_words is_unusual;
    PT_EACH_LANE
    for (uint32_t k = 0; k < PT_LANES; k++) {
        const pt_member member = {.arm = pt_vector_in(&rank->arm, k)};
        const pt_vec3 arm =
            pt_arm_of(&member, pt_orientation_in(&clumps->orientation, k), pt_float_in(centres, 3, k));
        const pt_particle_state state =
            pt_member_state(pt_state_in(&centres[0], &centres[1], &centres[2], k), arm,
                            pt_float_in(&rank->arm, 3, k), args->units_per_metre, args->dt);
        const float moved_squared = pt_displacement_squared(args, state);
        const bool is_usual =
            pt_is_sound(state, moved_squared) & ((rank->left.word[2].at[k] & PT_TAG_FAST) == 0) &
            !pt_is_close_call(args, state.place.radius, pt_float_in(&rank->left, 3, k), moved_squared) &
            !pt_exceeds_limit(&args->limit[PT_USUAL], state.place, reference.at[k], moved_squared);
        is_unusual.at[k] = is_usual ? 0 : rank->is_new.at[k];
        pt_set_state(&placed[0], &placed[1], &placed[2], k, state);
    }
    pt_place places[PT_LANES];
    pt_store_lanes(placed, places);
    for (uint32_t k = 0; k < PT_LANES; k++)
        args->next.place[rank->sphere.at[k]] = places[k];
    uint32_t past_limit = 0;
    for (uint32_t left = pt_lane_bits(&is_unusual); left != 0; left &= left - 1) {
        const uint32_t k = pt_lowest_bit(left);
        past_limit |= (uint32_t)pt_place_any_member(args, clumps->first + k, rank->sphere.at[k]) << k;
    }
    return past_limit;
}

#define PT_RANKS_KEPT 8U /* from the sum to the placing; later ones are gathered again */

/* Changes nothing if it returns false. */
PT_SHARED bool pt_move_clump_lanes(const pt_step_args *args, const pt_table_column *arms, uint32_t first) {
    pt_clump_lanes clumps;
    pt_rank_lanes ranks[PT_RANKS_KEPT + 1];
    pt_load_clumps(&args->forces, first, &clumps);
    const uint32_t most_members = clumps.most_members;
    for (uint32_t n = 0; n < most_members; n++) {
        pt_gather_rank(args, arms, first, n, &ranks[pt_least(n, PT_RANKS_KEPT)]);
        pt_add_rank(args, &clumps, &ranks[pt_least(n, PT_RANKS_KEPT)]);
    }
    pt_add_fluid_forces(&args->forces, first, &clumps.state[0], &clumps.state[1], &clumps.force);
    if (!pt_move_centres(args, &clumps))
        return false;
    pt_store_clumps(args, &clumps);
    uint32_t past_limit = 0;
    for (uint32_t n = 0; n < most_members; n++) {
        if (n >= PT_RANKS_KEPT)
            pt_gather_rank(args, arms, first, n, &ranks[PT_RANKS_KEPT]);
        past_limit |= pt_place_rank(args, &clumps, &ranks[pt_least(n, PT_RANKS_KEPT)]);
    }
    for (uint32_t k = 0; k < PT_LANES; k++)
        pt_check_clump_exits(args, first + k,
                             pt_state_in(&clumps.state[0], &clumps.state[1], &clumps.state[2], k),
                             pt_has_bit(past_limit, (int)k));
    return true;
}

/* A vector of clumps, what the step has left for them, and where their members go. */
PT_SHARED void pt_prefetch_clumps(const pt_step_args *args, uint32_t first) {
    const pt_arrays *now = &args->forces.now;
    const size_t bytes = PT_LANES * sizeof(pt_place);
    pt_prefetch_bytes(now->states.place + first, bytes);
    pt_prefetch_bytes(args->next.place + first, bytes);
    pt_prefetch_bytes(args->next.motion + first, bytes);
    pt_prefetch_bytes(args->next.rotation + first, bytes);
    pt_prefetch_bytes(now->states.motion + first, bytes);
    pt_prefetch_bytes(now->states.rotation + first, bytes);
    pt_prefetch_bytes((const pt_orientation *)now->fields.at[PT_ORIENTATION] + first, bytes);
    for (const uint32_t *j = pt_members_of(now, first); j < pt_members_of(now, first + PT_LANES); j++) {
        __builtin_prefetch(&args->added[*j]);
        __builtin_prefetch(&args->next.place[*j]);
        __builtin_prefetch(&args->reference[*j]);
    }
}

PT_SHARED void run_move_clumps(const pt_step_args *args, uint32_t begin, uint32_t end) {
    const uint32_t spheres = args->forces.now.spheres;
    pt_table_column arms;
    pt_open_column(&arms, args->forces.clumps.members, sizeof(pt_member), args->forces.member_count);
    for (uint32_t first = begin; first < end; first += PT_LANES) {
        if (first + 3 * PT_LANES <= end)
            pt_prefetch_clumps(args, spheres + first + 2 * PT_LANES);
        if (end - first < PT_LANES || !pt_move_clump_lanes(args, &arms, spheres + first))
            for (uint32_t k = first; k < pt_least(first + PT_LANES, end); k++)
                pt_move_any_clump(args, spheres + k);
    }
}

#endif
