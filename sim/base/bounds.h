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

#endif
