/* A steady flow, given at the points of a regular grid. */
#ifndef PT_PHYSICS_FLOW_H
#define PT_PHYSICS_FLOW_H

#include "kernels/physics/space.h"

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

/* A grid, as steps look it up. */
typedef struct pt_flow {
    double first[3], per_spacing[3], last[3]; /* the third is the number of the last point */
    double tile[3], per_tile[3];              /* the length of a tile; 0 unless the axis has several */
    uint32_t stride[3];                       /* between neighbouring points; 0 if there is only one */
    uint32_t last_cell[3];
    const pt_flow_point *at;
} pt_flow;

#define PT_FLOW_CORNERS 8

typedef struct pt_flow_cell {
    uint32_t first; /* its lowest corner */
    pt_vec3 within; /* from 0 to 1 along each axis */
    float weight;   /* 0 outside the grid, where the fluid is still, and otherwise 1 */
} pt_flow_cell;

PT_SHARED pt_flow_cell pt_find_flow_cell(const pt_flow *flow, const pt_space *space, pt_place place,
                                         pt_identity identity) {
    double centre[3];
    float within[3];
    uint32_t first = 0;
    uint32_t outside = 0;
    pt_centre(space, place, identity, centre);
    PT_FOR_UNROLLED (axis, 3) {
        const double tiles = (double)(int32_t)((centre[axis] - space->origin[axis]) * flow->per_tile[axis]);
        const double at =
            (centre[axis] - tiles * flow->tile[axis] - flow->first[axis]) * flow->per_spacing[axis];
        const double from_first = at > 0.0 ? at : 0.0;
        const double nearest = from_first < flow->last[axis] ? from_first : flow->last[axis];
        const uint32_t below = pt_least((uint32_t)(int32_t)nearest, flow->last_cell[axis]);
        within[axis] = (float)(nearest - (double)(int32_t)below);
        first += below * flow->stride[axis];
        outside |= (uint32_t)(nearest != at);
    }
    const pt_flow_cell cell = {first, pt_vec(within[0], within[1], within[2]), (float)(int32_t)(1 - outside)};
    return cell;
}

/* From a cell's lowest corner. */
PT_SHARED uint32_t pt_corner_offset(const pt_flow *flow, int corner) {
    return (corner & 1 ? flow->stride[0] : 0) + (corner & 2 ? flow->stride[1] : 0) +
           (corner & 4 ? flow->stride[2] : 0);
}

PT_SHARED pt_vec3 pt_between(pt_vec3 a, pt_vec3 b, float share) {
    return pt_scale_add(pt_sub(b, a), share, a);
}

PT_SHARED pt_vec3 pt_trilinear(const pt_vec3 at[PT_FLOW_CORNERS], pt_flow_cell cell) {
    const pt_vec3 within = cell.within;
    const pt_vec3 low =
        pt_between(pt_between(at[0], at[1], within.x), pt_between(at[2], at[3], within.x), within.y);
    const pt_vec3 high =
        pt_between(pt_between(at[4], at[5], within.x), pt_between(at[6], at[7], within.x), within.y);
    return pt_scale(pt_between(low, high, within.z), cell.weight);
}

PT_SHARED pt_vec3 pt_flow_at(const pt_flow *flow, pt_flow_cell cell) {
    pt_vec3 corners[PT_FLOW_CORNERS];
    PT_FOR_UNROLLED (k, PT_FLOW_CORNERS)
        corners[k] = flow->at[cell.first + pt_corner_offset(flow, k)].velocity;
    return pt_trilinear(corners, cell);
}

#endif
