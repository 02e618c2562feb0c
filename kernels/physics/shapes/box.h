/* A box. It has six faces inside, and from outside an edge or corner gives one contact. */
#ifndef PT_SHAPES_BOX_H
#define PT_SHAPES_BOX_H

#include "kernels/physics/shapes.h"

typedef struct pt_box_shape {
    double half_size[3];
    bool is_periodic[3];
} pt_box_shape;

PT_SHARED pt_gap pt_box_gap(const pt_box_shape *box, uint32_t face, const double offset[3]) {
    pt_gap gap = {0.0, pt_zero(), 0.0F, 0, 0};
    if (face != PT_OUTSIDE_FACE) {
        const uint32_t axis = face / 2;
        const float inward = face % 2 == 0 ? 1.0F : -1.0F;
        const double along = axis == 0 ? offset[0] : axis == 1 ? offset[1] : offset[2];
        gap.normal = pt_vec(axis == 0 ? inward : 0.0F, axis == 1 ? inward : 0.0F, axis == 2 ? inward : 0.0F);
        gap.distance = box->half_size[axis] + (double)inward * along;
        return gap;
    }
    double beyond[3];
    for (int axis = 0; axis < 3; axis++) {
        const double half = box->half_size[axis];
        beyond[axis] = offset[axis] > half    ? offset[axis] - half
                       : offset[axis] < -half ? offset[axis] + half
                                              : 0.0;
    }
    gap.distance = sqrt(pt_dot3(beyond, beyond));
    gap.normal = gap.distance > 0.0 ? pt_scale(pt_narrow(beyond), 1.0F / (float)gap.distance) : pt_zero();
    return gap;
}

PT_SHARED uint32_t pt_box_faces_within(const pt_box_shape *box, const double offset[3], double reach) {
    const double outside = pt_box_gap(box, PT_OUTSIDE_FACE, offset).distance;
    if (outside > 0.0)
        return outside < reach ? 1U << PT_OUTSIDE_FACE : 0U;
    uint32_t faces = 0;
    for (uint32_t face = 0; face < PT_OUTSIDE_FACE; face++) {
        /* Along a periodic axis, a centre can pass from beside one face to beside its opposite. */
        const uint32_t with_opposite = 3U << (face & ~1U);
        if (pt_box_gap(box, face, offset).distance < reach)
            faces |= box->is_periodic[face / 2] ? with_opposite : 1U << face;
    }
    return faces;
}

PT_SHARED bool pt_box_is_entered(const pt_box_shape *box, const double offset[3],
                                 const double displacement[3]) {
    double enters = 0.0;
    double leaves = 1.0;
    for (int axis = 0; axis < 3; axis++) {
        const double from = displacement[axis] < 0.0 ? -offset[axis] : offset[axis];
        const double length = fabs(displacement[axis]);
        const double half = box->half_size[axis];
        if (from > half || from + length < -half)
            return false;
        if (-half - from > enters * length)
            enters = (-half - from) / length;
        if (half - from < leaves * length)
            leaves = (half - from) / length;
    }
    return enters <= leaves;
}

PT_SHARED float pt_box_contact_radius(const pt_box_shape *box, float curvature, float radius) {
    (void)box, (void)curvature;
    return radius;
}

/* The parts are numbered as the faces inside. An edge or corner counts to the face that the contact most
 * faces. */
PT_SHARED pt_chart_point pt_box_chart_point(const pt_box_shape *box, uint32_t face,
                                            const pt_contact_geometry *geometry, const double point[3]) {
    (void)box;
    const pt_vec3 normal = geometry->normal;
    const float larger = fabsf(normal.x) > fabsf(normal.y) ? normal.x : normal.y;
    const uint32_t axis = fabsf(normal.z) >= fabsf(larger) ? 2U : fabsf(normal.x) > fabsf(normal.y) ? 0U : 1U;
    const uint32_t faced = 2U * axis + ((axis == 2U ? normal.z : larger) > 0.0F ? 1U : 0U);
    const pt_chart_point found = {face < PT_OUTSIDE_FACE ? face : faced, pt_narrow(point)};
    return found;
}

#endif
