/* The CPU's bond pass and clump pass. */
#ifndef PT_CPU_TIES_H
#define PT_CPU_TIES_H

#include "kernels/passes/bonds.h"
#include "kernels/passes/clumps.h"

PT_SHARED void run_sum_bonds(const pt_step_args *args, uint32_t begin, uint32_t end) {
    const pt_arrays *now = &args->forces.now;
    for (uint32_t i = begin; i < end; i++) {
        if ((now->states.rotation[i].tag & PT_TAG_LOADED) == 0)
            continue;
        pt_added_load total = {.wrench = pt_own_group_wrench(&args->forces, i)};
        for (uint32_t k = now->bonds.start[i]; k < now->bonds.start[i + 1]; k++) {
            const pt_added_load load = pt_advance_end(args, args->forces.features, i, k);
            total.wrench = pt_add_wrench(total.wrench, load.wrench);
            total.is_held |= load.is_held;
        }
        args->added[i] = total;
    }
}

PT_SHARED void run_move_clumps(const pt_step_args *args, uint32_t begin, uint32_t end) {
    const pt_force_args *forces = &args->forces;
    for (uint32_t i = forces->now.spheres + begin; i < forces->now.spheres + end; i++) {
        pt_clump clump = pt_load_clump(&forces->now, i);
        if (!pt_move_centre(args, i, &clump, pt_shape_of_clump(forces, i),
                            pt_sum_members(forces, args->added, i, &clump)))
            continue;
        bool is_past_limit = false;
        for (const uint32_t *j = pt_members_of(&forces->now, i); j < pt_members_of(&forces->now, i + 1); j++)
            is_past_limit |= pt_place_member(args, *j, clump.centre, clump.orientation);
        pt_check_clump_exits(args, i, clump.centre, is_past_limit);
    }
}

#endif
