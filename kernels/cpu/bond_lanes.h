/* The CPU's bond pass, a vector of ends at a time. Those that are broken or break now go to scalar code. */
#ifndef PT_CPU_BOND_LANES_H
#define PT_CPU_BOND_LANES_H

#include "kernels/cpu/member_lanes.h"
#include "kernels/passes/bonds.h"

typedef struct pt_sphere_lanes {
    pt_lanes state[3];
    pt_member_lanes member;
} pt_sphere_lanes;

PT_SHARED void pt_gather_spheres(const pt_force_args *args, const pt_member_table *members,
                                 const pt_words *spheres, pt_sphere_lanes *lanes) {
    const pt_arrays *now = &args->now;
    pt_gather(&lanes->state[0], now->states.place, sizeof(pt_place), spheres->at, PT_NONE);
    pt_gather(&lanes->state[2], now->states.rotation, sizeof(pt_rotation), spheres->at, PT_NONE);
    if (pt_uses(args->features, PT_CLUMPS)) {
        pt_follow_links(args, members, spheres, lanes->state, &lanes->member);
        return;
    }
    pt_gather(&lanes->state[1], now->states.motion, sizeof(pt_motion), spheres->at, PT_NONE);
    pt_gather(&lanes->member.orientation, now->fields.at[PT_ORIENTATION], sizeof(pt_orientation), spheres->at,
              PT_NONE);
}

PT_SHARED pt_bonded_sphere pt_bonded_in(const pt_sphere_lanes *lanes, uint32_t k) {
    return (pt_bonded_sphere){pt_state_in(&lanes->state[0], &lanes->state[1], &lanes->state[2], k),
                              pt_orientation_in(&lanes->member.orientation, k)};
}

/* Ends that wait for their loads. */
typedef struct pt_end_queue {
    uint32_t count;
    pt_words end, owner, law, is_first, spheres[2];
    pt_member_table members;
} pt_end_queue;

/* Returns a bit for each that needs pt_advance_end instead. */
PT_SHARED uint32_t pt_evaluate_beams(const pt_force_args *args, const pt_end_queue *queue,
                                     pt_lanes wrench[2]) {
    const char *beams = (const char *)&args->now.bonds.ends->beam;
    pt_sphere_lanes spheres[2];
    pt_lanes beam[2];
    pt_lanes law[2];
    for (size_t k = 0; k < 2; k++) {
        pt_gather_spheres(args, &queue->members, &queue->spheres[k], &spheres[k]);
        pt_gather(&beam[k], beams + k * offsetof(pt_beam, turn), sizeof(pt_bond_end), queue->end.at, PT_NONE);
        pt_gather(&law[k], (const char *)args->bond_laws + k * PT_RECORD_BYTES, sizeof(pt_bond_law),
                  queue->law.at, PT_NONE);
    }
    const double unit[3] = {args->space.unit[0], args->space.unit[1], args->space.unit[2]};
    const float elapsed = args->elapsed;
    pt_words deferred;
    PT_EACH_LANE
    for (uint32_t k = 0; k < PT_LANES; k++) {
        const pt_bond_law own_law = {pt_float_in(law, 0, k),     pt_float_in(law, 1, k),
                                     pt_float_in(law, 2, k),     pt_float_in(law, 3, k),
                                     pt_float_in(law + 1, 0, k), pt_float_in(law + 1, 1, k)};
        const pt_beam own_beam = {
            {(int32_t)beam->word[0].at[k], (int32_t)beam->word[1].at[k], (int32_t)beam->word[2].at[k]},
            {pt_float_in(beam + 1, 0, k), pt_float_in(beam + 1, 1, k), pt_float_in(beam + 1, 2, k),
             pt_float_in(beam + 1, 3, k)}};
        const pt_bonded_sphere first = pt_bonded_in(&spheres[0], k);
        const pt_bonded_sphere second = pt_bonded_in(&spheres[1], k);
        const pt_bond_response response =
            pt_bond_response_of(own_law, own_beam, first, second, queue->is_first.at[k] != 0, unit, elapsed);
        deferred.at[k] =
            0U - (response.breaks | pt_is_removed(first.state.place) | pt_is_removed(second.state.place));
        pt_set_vector(&wrench[0], k, response.wrench.force, 0);
        pt_set_vector(&wrench[1], k, response.wrench.torque, 0);
    }
    return pt_lane_bits(&deferred);
}

PT_SELDOM pt_added_load pt_advance_any_end(const pt_step_args *args, uint32_t i, uint32_t k) {
    return pt_advance_end(args, args->forces.features, i, k);
}

PT_SHARED void pt_add_queued_ends(const pt_step_args *args, pt_end_queue *queue) {
    pt_lanes wrench[2];
    const uint32_t deferred = pt_evaluate_beams(&args->forces, queue, wrench);
    for (uint32_t k = 0; k < queue->count; k++) {
        const uint32_t i = queue->owner.at[k];
        pt_added_load load = {{pt_vector_in(&wrench[0], k), pt_vector_in(&wrench[1], k)}, .is_held = true};
        if (pt_has_bit(deferred, (int)k) || args->forces.now.bonds.ends[queue->end.at[k]].state != PT_INTACT)
            load = pt_advance_any_end(args, i, queue->end.at[k]);
        args->added[i].wrench = pt_add_wrench(args->added[i].wrench, load.wrench);
        args->added[i].is_held |= load.is_held;
    }
    queue->count = 0;
}

PT_SHARED void run_sum_bonds(const pt_step_args *args, uint32_t begin, uint32_t end) {
    const pt_arrays *now = &args->forces.now;
    pt_end_queue queue = {0};
    if (pt_uses(args->forces.features, PT_CLUMPS))
        pt_open_members(&queue.members, &args->forces);
    for (uint32_t i = begin; i < end; i++) {
        if ((now->states.rotation[i].tag & PT_TAG_LOADED) == 0)
            continue;
        args->added[i] = (pt_added_load){.wrench = pt_own_given_wrench(&args->forces, i)};
        for (uint32_t k = now->bonds.start[i]; k < now->bonds.start[i + 1]; k++) {
            const pt_bond_end *given = &now->bonds.ends[k];
            const uint32_t lane = queue.count++;
            queue.end.at[lane] = k;
            queue.owner.at[lane] = queue.spheres[!given->is_first].at[lane] = i;
            queue.spheres[given->is_first].at[lane] = given->partner;
            queue.law.at[lane] = given->law;
            queue.is_first.at[lane] = given->is_first;
            if (queue.count == PT_LANES)
                pt_add_queued_ends(args, &queue);
        }
    }
    for (uint32_t lane = queue.count; lane < PT_LANES; lane++) /* another thread may be writing the first */
        queue.end.at[lane] = queue.end.at[0];
    if (queue.count > 0)
        pt_add_queued_ends(args, &queue);
}

#endif
