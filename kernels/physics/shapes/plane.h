/* A half-space. */
#ifndef PT_SHAPES_PLANE_H
#define PT_SHAPES_PLANE_H

#include "kernels/physics/shapes.h"

typedef struct pt_plane_shape {
    double normal[3]; /* unit */
} pt_plane_shape;

PT_SHARED pt_gap pt_plane_gap(const pt_plane_shape *plane, uint32_t face, const double offset[3]) {
    (void)face;
    const pt_gap gap = {pt_dot3(offset, plane->normal), pt_narrow(plane->normal), 0.0F, 0};
    return gap;
}

#endif
