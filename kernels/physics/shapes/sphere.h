/* A sphere, with one face on each side. */
#ifndef PT_SHAPES_SPHERE_H
#define PT_SHAPES_SPHERE_H

#include "kernels/physics/shapes.h"

typedef struct pt_sphere_shape {
    double radius;
} pt_sphere_shape;

PT_SHARED pt_gap pt_sphere_gap(const pt_sphere_shape *sphere, uint32_t face, const double offset[3]) {
    const float side = face == PT_OUTSIDE_FACE ? 1.0F : -1.0F;
    const double length = sqrt(pt_dot3(offset, offset));
    const pt_gap gap = {face == PT_OUTSIDE_FACE ? length - sphere->radius : sphere->radius - length,
                        length > 0.0 ? pt_scale(pt_narrow(offset), side / (float)length) : pt_zero(),
                        side / (float)sphere->radius, 0, 0};
    return gap;
}

PT_SHARED uint32_t pt_sphere_faces_within(const pt_sphere_shape *sphere, const double offset[3],
                                          double reach) {
    const double outside = pt_sphere_gap(sphere, PT_OUTSIDE_FACE, offset).distance;
    return fabs(outside) < reach ? 1U << (outside > 0.0 ? PT_OUTSIDE_FACE : 0U) : 0U;
}

PT_SHARED bool pt_sphere_is_entered(const pt_sphere_shape *sphere, const double offset[3],
                                    const double displacement[3]) {
    double nearest[3];
    pt_scale_add3(displacement, pt_closest_share(offset, displacement), offset, nearest);
    return sqrt(pt_dot3(nearest, nearest)) <= sphere->radius;
}

PT_SHARED float pt_sphere_contact_radius(const pt_sphere_shape *sphere, float curvature, float radius) {
    return radius / (1.0F + (curvature > 0.0F ? radius : -radius) / (float)sphere->radius);
}

/* The share of the way from the lower pole to the upper, and the longitude. */
PT_SHARED pt_chart_point pt_sphere_chart_point(const pt_sphere_shape *sphere, uint32_t face,
                                               const pt_contact_geometry *geometry, const double point[3]) {
    (void)sphere, (void)face, (void)geometry;
    const pt_vec3 at = pt_narrow(point);
    const float from_pole = pt_angle_of(-at.z, sqrtf(at.x * at.x + at.y * at.y));
    const pt_chart_point found = {0, pt_vec(from_pole * (float)(1 / PT_PI), pt_angle_of(at.x, at.y), 0.0F)};
    return found;
}

#endif
