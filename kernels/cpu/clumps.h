/* The CPU's clump pass. */
#ifndef PT_CPU_CLUMPS_H
#define PT_CPU_CLUMPS_H

#include "kernels/passes/clumps.h"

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
