/* A half-space. */
#ifndef PT_SHAPES_PLANE_H
#define PT_SHAPES_PLANE_H

#include "kernels/physics/shapes.h"

typedef struct pt_plane_shape {
    double normal[3]; /* unit */
} pt_plane_shape;

PT_SHARED pt_gap pt_plane_gap(const pt_plane_shape *plane, uint32_t face, const double offset[3]) {
    (void)face;
    const pt_gap gap = {pt_dot3(offset, plane->normal), pt_narrow(plane->normal), 0.0F, 0, 0};
    return gap;
}

PT_SHARED pt_chart_point pt_plane_chart_point(const pt_plane_shape *plane, uint32_t face,
                                              const pt_contact_geometry *geometry, const double point[3]) {
    (void)plane, (void)face, (void)geometry;
    const pt_chart_point found = {0, pt_narrow(point)};
    return found;
}

#endif
