/* The part of the domain that is worth looking at. */
#ifndef PT_STAGE_H
#define PT_STAGE_H

#include "sim/scene/scene.h"

#define PT_NO_BOUNDS ((pt_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline void pt_include(pt_bounds *bounds, const double centre[3], double margin) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->min[axis] = fmin(bounds->min[axis], centre[axis] - margin);
        bounds->max[axis] = fmax(bounds->max[axis], centre[axis] + margin);
    }
}

typedef struct pt_stage {
    pt_bounds bounds;
    bool is_vessel; /* round or meshed walls are around or under all the grains, like a drum or a hopper */
} pt_stage;

/* `particles` are the bounds of those at the first step. */
pt_stage pt_stage_of(const pt_scene *scene, pt_bounds particles);

#endif
