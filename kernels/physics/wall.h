/* Distances to walls. They are taken in double precision, because a wall may be far from the origin.
 *
 * A face is a part of a wall that gives at most one contact and keeps its own history. A plane has one. A box
 * has six on the inside; from outside it is convex, so it has one there and an edge counts once. A sphere has
 * one on each side. */
#ifndef PT_WALL_H
#define PT_WALL_H

#include "kernels/physics/vec3.h"

#define PT_FACES_PER_WALL 8U
#define PT_OUTSIDE_FACE 6U

typedef enum pt_wall_shape { PT_PLANE, PT_BOX, PT_SPHERE } pt_wall_shape;

typedef struct pt_wall {
    pt_wall_shape shape;
    uint32_t material;
    double point[3];     /* on the plane, or the middle of the box or sphere */
    double normal[3];    /* plane: unit length */
    double half_size[3]; /* box; for a sphere, its radius three times */
    double repeat[3];    /* the wall recurs at this pitch along a periodic axis; otherwise 0 */
    double torque_about[3];
    pt_vec3 velocity; /* during this step; the host moves the wall between steps */
} pt_wall;

/* A centre's offset from the nearest copy of the wall. */
PT_SHARED void pt_wall_offset(const pt_wall *wall, const double centre[3], double offset[3]) {
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] = centre[axis] - wall->point[axis];
        if (wall->repeat[axis] > 0.0)
            offset[axis] -= wall->repeat[axis] * rint(offset[axis] / wall->repeat[axis]);
    }
}

PT_SHARED double pt_box_outside_distance(const pt_wall *wall, const double offset[3], pt_vec3 *normal) {
    double beyond[3];
    for (int axis = 0; axis < 3; axis++) {
        const double half = wall->half_size[axis];
        beyond[axis] = offset[axis] > half    ? offset[axis] - half
                       : offset[axis] < -half ? offset[axis] + half
                                              : 0.0;
    }
    const double distance = sqrt(pt_dot3(beyond, beyond));
    *normal = distance > 0.0 ? pt_scale(pt_narrow(beyond), 1.0F / (float)distance) : pt_zero();
    return distance;
}

PT_SHARED double pt_sphere_distance(const pt_wall *wall, bool outside, const double offset[3],
                                    pt_vec3 *normal) {
    const double length = sqrt(pt_dot3(offset, offset));
    *normal =
        length > 0.0 ? pt_scale(pt_narrow(offset), (outside ? 1.0F : -1.0F) / (float)length) : pt_zero();
    return outside ? length - wall->half_size[0] : wall->half_size[0] - length;
}

/* R* for a particle on a face: smaller where the face bulges towards it, and larger in a hollow. */
PT_SHARED float pt_radius_against(const pt_wall *wall, uint32_t face, float radius) {
    if (wall->shape != PT_SPHERE)
        return radius;
    const float ratio = radius / (float)wall->half_size[0];
    return radius / (face == PT_OUTSIDE_FACE ? 1.0F + ratio : 1.0F - ratio);
}

/* The distance from a face to a centre, and the direction of it. Not above 0 once the centre has crossed. */
PT_SHARED double pt_face_distance(const pt_wall *wall, uint32_t face, const double offset[3],
                                  pt_vec3 *normal) {
    if (wall->shape == PT_PLANE) {
        *normal = pt_narrow(wall->normal);
        return pt_dot3(offset, wall->normal);
    }
    if (wall->shape == PT_SPHERE)
        return pt_sphere_distance(wall, face == PT_OUTSIDE_FACE, offset, normal);
    if (face == PT_OUTSIDE_FACE)
        return pt_box_outside_distance(wall, offset, normal);
    const uint32_t axis = face / 2;
    const float inward = face % 2 == 0 ? 1.0F : -1.0F;
    *normal = pt_vec(axis == 0 ? inward : 0.0F, axis == 1 ? inward : 0.0F, axis == 2 ? inward : 0.0F);
    const double along = axis == 0 ? offset[0] : axis == 1 ? offset[1] : offset[2];
    return wall->half_size[axis] + (double)inward * along;
}

PT_SHARED bool pt_enters_sphere(const pt_wall *wall, const double offset[3], const double stride[3]) {
    const double closing = -pt_dot3(offset, stride);
    const double length_squared = pt_dot3(stride, stride);
    const double share = closing <= 0.0 ? 0.0 : closing >= length_squared ? 1.0 : closing / length_squared;
    const double nearest[3] = {offset[0] + share * stride[0], offset[1] + share * stride[1],
                               offset[2] + share * stride[2]};
    return sqrt(pt_dot3(nearest, nearest)) <= wall->half_size[0];
}

/* Whether a centre meets a face anywhere along a stride: a box may be thinner than one. */
PT_SHARED bool pt_crosses_face(const pt_wall *wall, uint32_t face, const double offset[3],
                               const double stride[3]) {
    const double end[3] = {offset[0] + stride[0], offset[1] + stride[1], offset[2] + stride[2]};
    pt_vec3 normal;
    if (wall->shape == PT_PLANE || face != PT_OUTSIDE_FACE)
        return pt_face_distance(wall, face, end, &normal) <= 0.0;
    if (wall->shape == PT_SPHERE)
        return pt_enters_sphere(wall, offset, stride);
    double enters = 0.0;
    double leaves = 1.0;
    for (int axis = 0; axis < 3; axis++) {
        const double from = stride[axis] < 0.0 ? -offset[axis] : offset[axis];
        const double length = fabs(stride[axis]);
        const double half = wall->half_size[axis];
        if (from > half || from + length < -half)
            return false;
        if (-half - from > enters * length)
            enters = (-half - from) / length;
        if (half - from < leaves * length)
            leaves = (half - from) / length;
    }
    return enters <= leaves;
}

/* One bit for each face nearer to a centre than `reach`. */
PT_SHARED uint32_t pt_faces_within(const pt_wall *wall, const double centre[3], double reach) {
    double offset[3];
    pt_vec3 normal;
    pt_wall_offset(wall, centre, offset);
    if (wall->shape == PT_PLANE)
        return pt_face_distance(wall, 0, offset, &normal) < reach ? 1U : 0U;

    const double outside = pt_face_distance(wall, PT_OUTSIDE_FACE, offset, &normal);
    if (outside > 0.0)
        return outside < reach ? 1U << PT_OUTSIDE_FACE : 0U;
    if (wall->shape == PT_SPHERE)
        return -outside < reach ? 1U : 0U;
    uint32_t faces = 0;
    for (uint32_t face = 0; face < PT_OUTSIDE_FACE; face++) {
        /* Along a periodic axis, a centre can pass from beside one face to beside its opposite. */
        const uint32_t with_opposite = 3U << (face & ~1U);
        if (pt_face_distance(wall, face, offset, &normal) < reach)
            faces |= wall->repeat[face / 2] > 0.0 ? with_opposite : 1U << face;
    }
    return faces;
}

#endif
