/* pt_add_fluid_force for a vector of particles in a row. */
#ifndef PT_CPU_FLUID_LANES_H
#define PT_CPU_FLUID_LANES_H

#include "kernels/cpu/state_lanes.h"
#include "kernels/passes/forces.h"

PT_SHARED void pt_look_up_flow(const pt_force_args *args, uint32_t first, const pt_lanes *place,
                               pt_lanes *velocities) {
    const pt_flow flow = args->fluid->flow;
    const pt_space space = args->space;
    pt_lanes identities;
    pt_lanes cells; /* `within` and `weight` */
    pt_words lowest;
    pt_load_lanes(&identities, args->now.identity + first);
    PT_EACH_LANE
    for (uint32_t k = 0; k < PT_LANES; k++) {
        const pt_identity identity = {{(int32_t)identities.word[0].at[k], (int32_t)identities.word[1].at[k],
                                       (int32_t)identities.word[2].at[k]},
                                      0};
        const pt_flow_cell cell = pt_find_flow_cell(&flow, &space, pt_place_in(place, k), identity);
        lowest.at[k] = cell.first;
        pt_set_vector(&cells, k, cell.within, pt_float_bits(cell.weight));
    }
    pt_lanes corners[PT_FLOW_CORNERS];
    for (int corner = 0; corner < PT_FLOW_CORNERS; corner++)
        pt_gather(&corners[corner], flow.at + pt_corner_offset(&flow, corner), sizeof *flow.at, lowest.at,
                  PT_NONE);
    PT_EACH_LANE
    for (uint32_t k = 0; k < PT_LANES; k++) {
        pt_vec3 at[PT_FLOW_CORNERS];
        PT_FOR_UNROLLED (corner, PT_FLOW_CORNERS)
            at[corner] = pt_vector_in(&corners[corner], k);
        const pt_flow_cell cell = {0, pt_vector_in(&cells, k), pt_float_in(&cells, 3, k)};
        pt_set_vector(velocities, k, pt_trilinear(at, cell), 0);
    }
}

PT_SELDOM void pt_add_drag_to_lanes(const pt_force_args *args, uint32_t first, const pt_lanes *place,
                                    const pt_lanes *motion, pt_lanes *restrict force) {
    const pt_fluid fluid = *args->fluid;
    const pt_vec3 gravity = args->gravity;
    pt_lanes flow;
    if (fluid.flow.at != NULL)
        pt_look_up_flow(args, first, place, &flow);
    for (uint32_t k = 0; fluid.flow.at == NULL && k < PT_LANES; k++)
        pt_set_vector(&flow, k, fluid.velocity, 0);
    PT_EACH_LANE
    for (uint32_t k = 0; k < PT_LANES; k++) {
        const pt_vec3 added = pt_fluid_force(&fluid, pt_vector_in(&flow, k), pt_vector_in(motion, k),
                                             pt_float_in(place, 3, k), gravity);
        pt_set_vector(force, k, pt_add(pt_vector_in(force, k), added), 0);
    }
}

PT_SHARED void pt_add_fluid_forces(const pt_force_args *args, uint32_t first, const pt_lanes *place,
                                   const pt_lanes *motion, pt_lanes *force) {
    if (args->fluid != NULL)
        pt_add_drag_to_lanes(args, first, place, motion, force);
}

#endif
