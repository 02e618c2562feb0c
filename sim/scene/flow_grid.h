/* Finding the regular grid on which a flow's samples lie. */
#ifndef PT_FLOW_GRID_H
#define PT_FLOW_GRID_H

#include "kernels/physics/flow.h"
#include "sim/base/arena.h"

typedef struct pt_flow_sample {
    double position[3];
    pt_vec3 velocity;
    size_t line;
} pt_flow_sample;

typedef struct pt_flow_samples {
    const char *path;
    size_t count, capacity;
    pt_flow_sample *at;
} pt_flow_samples;

/* From one sample or more, whose order does not matter. The points lie in the arena. */
bool pt_find_flow_grid(const pt_flow_samples *samples, pt_arena *arena, pt_flow_grid *grid, pt_error *error);

/* Where `grid->at[index]` is. The ends of each axis are exact. */
void pt_place_flow_point(const pt_flow_grid *grid, size_t index, double position[3]);

#endif
