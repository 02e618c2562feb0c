/* The regions of fills, emitters, sinks and probes. */
#ifndef PT_REGION_H
#define PT_REGION_H

#include "kernels/physics/vec3.h"

typedef enum pt_region_shape { PT_REGION_BOX, PT_REGION_CYLINDER, PT_REGION_SPHERE } pt_region_shape;

typedef struct pt_region {
    pt_region_shape shape;
    double from[3], to[3]; /* a box's corners, a cylinder's ends, or a sphere's centre twice */
    double radius[2];      /* at each end */
    double repeat[3];      /* it recurs at this pitch along a periodic axis; otherwise 0 */
} pt_region;

/* With a margin, also true for every point that is within it of the region, across periodic faces too. */
PT_SHARED bool pt_region_holds(const pt_region *region, const double point[3], double margin) {
    double offset[3];
    double half[3];
    bool in_box = true;
    bool at_seam = false;
    for (int axis = 0; axis < 3; axis++) {
        const double repeat = region->repeat[axis];
        half[axis] = 0.5 * (region->to[axis] - region->from[axis]);
        offset[axis] = point[axis] - (region->from[axis] + half[axis]);
        offset[axis] -= repeat > 0.0 ? pt_whole_periods(offset[axis], repeat) : 0.0;
        in_box = in_box && fabs(offset[axis]) <= half[axis] + margin;
        at_seam = at_seam || (margin > 0.0 && repeat > 0.0 && fabs(offset[axis]) > 0.5 * repeat - margin);
    }
    if (region->shape == PT_REGION_BOX)
        return in_box;
    if (region->shape == PT_REGION_SPHERE)
        return sqrt(pt_dot3(offset, offset)) <= region->radius[0] + margin;
    const double half_length = sqrt(pt_dot3(half, half));
    const double along = pt_dot3(offset, half) / half_length;
    const double slope = 0.5 * (region->radius[1] - region->radius[0]) / half_length;
    const double widest = region->radius[0] + slope * (along + half_length) + margin * (1.0 + fabs(slope));
    return at_seam || (fabs(along) <= half_length + margin && widest >= 0.0 &&
                       pt_dot3(offset, offset) - along * along <= widest * widest);
}

typedef struct pt_sink {
    pt_region region;
    double from, until; /* s */
    bool is_logged;
} pt_sink;

#endif
