/* A steady flow, given at the points of a regular grid. */
#ifndef PT_PHYSICS_FLOW_H
#define PT_PHYSICS_FLOW_H

#include "kernels/physics/vec3.h"

typedef struct pt_flow_point {
    alignas(16) pt_vec3 velocity;
} pt_flow_point;

/* Along an axis with one point the flow does not vary, and the grid has no ends. */
typedef struct pt_flow_grid {
    double min[3], max[3]; /* the first and last points */
    uint32_t points[3];
    const pt_flow_point *at; /* x runs fastest, and z slowest; NULL for no grid */
} pt_flow_grid;

PT_SHARED size_t pt_flow_point_count(const pt_flow_grid *grid) {
    return (size_t)grid->points[0] * grid->points[1] * grid->points[2];
}

#endif
