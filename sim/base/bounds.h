/* Boxes along the axes. */
#ifndef PT_BOUNDS_H
#define PT_BOUNDS_H

#include "sim/particles.h"

#include <math.h>

#define PT_NO_BOUNDS ((pt_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline void pt_include(pt_bounds *bounds, const double centre[3], double margin) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->min[axis] = fmin(bounds->min[axis], centre[axis] - margin);
        bounds->max[axis] = fmax(bounds->max[axis], centre[axis] + margin);
    }
}

static inline double pt_longest_side(const double min[3], const double max[3]) {
    return fmax(max[0] - min[0], fmax(max[1] - min[1], max[2] - min[2]));
}

#endif
