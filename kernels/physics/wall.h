/* A wall: its shape in its own frame, and its pose at a step.
 *
 * A face is a part of a wall that keeps its own history. A plane has one. A box has six on the inside; from
 * outside it is convex, so it has one there and an edge counts once. A sphere has one on each side. Each
 * gives at most one contact. A sheet, which is a ring or a mesh, is one face that may give several: see
 * passes/locate.h. */
#ifndef PT_WALL_H
#define PT_WALL_H

#include "kernels/physics/mesh.h"
#include "kernels/physics/shapes.h"

#define PT_FACES_PER_WALL 8U
#define PT_OUTSIDE_FACE 6U
#define PT_STILL 0xFFFFFFFFU

typedef enum pt_wall_shape { PT_PLANE, PT_BOX, PT_SPHERE, PT_CONE, PT_MESH } pt_wall_shape;

typedef struct pt_wall {
    pt_wall_shape shape;
    uint32_t material;
    bool is_stored;      /* the first state comes from a run with this very wall */
    uint32_t pose;       /* its place among the poses of a step, or PT_STILL */
    pt_vec3 velocity;    /* of a still wall that the host moves between steps */
    double point[3];     /* on the plane, or the middle of any other shape */
    double normal[3];    /* plane: unit length */
    double half_size[3]; /* of the box around any other shape */
    double repeat[3];    /* the wall recurs at this pitch along a periodic axis; otherwise 0 */
    double torque_about[3];
    double from, until; /* s */
    pt_cone cone;
    pt_mesh mesh;
} pt_wall;

/* Where a moving wall is at one step, and how fast it goes. */
typedef struct pt_pose {
    double rotation[3][3]; /* from the wall's own axes to the world's */
    double point[3];
    double torque_about[3];
    double displacement;    /* the furthest that any part moves in the step that follows */
    pt_vec3 velocity, spin; /* of `point`, and about it */
    pt_vec3 belt;           /* its part along the surface adds to the surface's velocity */
} pt_pose;

/* All walls at one step. */
typedef struct pt_walls {
    const pt_wall *at;
    const pt_pose *poses;
    uint32_t count;
    double time;
} pt_walls;

PT_SHARED bool pt_is_sheet(const pt_wall *wall) {
    return wall->shape == PT_CONE || wall->shape == PT_MESH;
}

PT_SHARED bool pt_is_during(double time, double from, double until) {
    return time >= from && time < until;
}

/* NULL for a still wall. */
PT_SHARED const pt_pose *pt_pose_of(const pt_pose *poses, const pt_wall *wall) {
    return wall->pose == PT_STILL ? NULL : &poses[wall->pose];
}

/* From the nearest copy of the wall to a point, in the world's axes. */
PT_SHARED void pt_wall_arm(const pt_wall *wall, const pt_pose *pose, const double point[3], double arm[3]) {
    for (int axis = 0; axis < 3; axis++) {
        arm[axis] = point[axis] - (pose != NULL ? pose->point[axis] : wall->point[axis]);
        if (wall->repeat[axis] > 0.0)
            arm[axis] -= pt_whole_periods(arm[axis], wall->repeat[axis]);
    }
}

PT_SHARED void pt_to_wall_axes(const pt_pose *pose, const double world[3], double own[3]) {
    for (int axis = 0; axis < 3; axis++)
        own[axis] = pose == NULL ? world[axis]
                                 : pose->rotation[0][axis] * world[0] + pose->rotation[1][axis] * world[1] +
                                       pose->rotation[2][axis] * world[2];
}

PT_SHARED pt_vec3 pt_to_world_axes(const pt_pose *pose, pt_vec3 own) {
    return pose == NULL
               ? own
               : pt_vec(pt_dot(pt_narrow(pose->rotation[0]), own), pt_dot(pt_narrow(pose->rotation[1]), own),
                        pt_dot(pt_narrow(pose->rotation[2]), own));
}

/* The same arm in the wall's own axes. */
PT_SHARED void pt_wall_offset(const pt_wall *wall, const pt_pose *pose, const double point[3],
                              double offset[3]) {
    double arm[3];
    pt_wall_arm(wall, pose, point, arm);
    pt_to_wall_axes(pose, arm, offset);
}

/* A point within `reach` of halfway between copies of a wall has an image beside the other copy. An image has
 * one bit for each axis along which it is that one; image 0 is the point itself. */
PT_SHARED uint32_t pt_seams_near(const pt_wall *wall, const double arm[3], double reach) {
    uint32_t seams = 0;
    for (int axis = 0; axis < 3; axis++)
        seams |=
            wall->repeat[axis] > 0.0 && fabs(arm[axis]) > 0.5 * wall->repeat[axis] - reach ? 1U << axis : 0U;
    return seams;
}

/* 0 after the last. */
PT_SHARED uint32_t pt_next_image(uint32_t image, uint32_t seams) {
    return (image - seams) & seams;
}

PT_SHARED void pt_image_offset(const pt_wall *wall, const pt_pose *pose, const double arm[3], uint32_t image,
                               double offset[3]) {
    double shifted[3];
    for (int axis = 0; axis < 3; axis++)
        shifted[axis] = (image >> axis & 1U) == 0 ? arm[axis]
                        : arm[axis] > 0.0         ? arm[axis] - wall->repeat[axis]
                                                  : arm[axis] + wall->repeat[axis];
    pt_to_wall_axes(pose, shifted, offset);
}

/* Not for a sheet. */
PT_SHARED pt_gap pt_face_gap(const pt_wall *wall, uint32_t face, const double offset[3]) {
    pt_gap gap = {0.0, pt_zero(), 0.0F, 0};
    if (wall->shape == PT_PLANE) {
        gap.normal = pt_narrow(wall->normal);
        gap.distance = pt_dot3(offset, wall->normal);
    } else if (wall->shape == PT_SPHERE) {
        gap.distance = pt_sphere_distance(wall->half_size[0], face == PT_OUTSIDE_FACE, offset, &gap.normal);
        gap.curvature = (face == PT_OUTSIDE_FACE ? 1.0F : -1.0F) / (float)wall->half_size[0];
    } else if (face == PT_OUTSIDE_FACE) {
        gap.distance = pt_box_outside_distance(wall->half_size, offset, &gap.normal);
    } else {
        const uint32_t axis = face / 2;
        const float inward = face % 2 == 0 ? 1.0F : -1.0F;
        const double along = axis == 0 ? offset[0] : axis == 1 ? offset[1] : offset[2];
        gap.normal = pt_vec(axis == 0 ? inward : 0.0F, axis == 1 ? inward : 0.0F, axis == 2 ? inward : 0.0F);
        gap.distance = wall->half_size[axis] + (double)inward * along;
    }
    return gap;
}

/* R* for a particle on a face: smaller where the face bulges towards it, and larger in a hollow. */
PT_SHARED float pt_radius_against(const pt_wall *wall, float curvature, float radius) {
    if (curvature == 0.0F)
        return radius;
    if (wall->shape == PT_SPHERE)
        return radius / (1.0F + (curvature > 0.0F ? radius : -radius) / (float)wall->half_size[0]);
    const float ratio = radius * curvature; /* it has no bound in the tip of a wide cone */
    return radius / (1.0F + (ratio < -0.5F ? -0.5F : ratio));
}

/* Whether a centre meets a face anywhere along a displacement. Both are in the wall's own axes. */
PT_SHARED bool pt_crosses_face(const pt_wall *wall, uint32_t face, const double offset[3],
                               const double displacement[3]) {
    if (wall->shape == PT_MESH) {
        pt_mesh_walk walk = {0, 0, 0};
        uint32_t triangle;
        while (pt_next_triangle(&wall->mesh, &walk, offset, 1.001 * sqrt(pt_dot3(displacement, displacement)),
                                &triangle))
            if (pt_pierces_triangle(&wall->mesh.triangles[triangle], offset, displacement))
                return true;
        return false;
    }
    if (wall->shape == PT_CONE)
        return pt_crosses_cone(&wall->cone, offset, displacement);
    if (face == PT_OUTSIDE_FACE)
        return wall->shape == PT_SPHERE ? pt_enters_sphere(wall->half_size[0], offset, displacement)
                                        : pt_enters_box(wall->half_size, offset, displacement);
    const double end[3] = {offset[0] + displacement[0], offset[1] + displacement[1],
                           offset[2] + displacement[2]};
    return pt_face_gap(wall, face, end).distance <= 0.0;
}

PT_SHARED bool pt_is_near_sheet(const pt_wall *wall, const pt_pose *pose, const double arm[3], double reach) {
    const uint32_t seams = pt_seams_near(wall, arm, reach);
    uint32_t image = 0;
    do {
        double offset[3];
        pt_mesh_walk walk = {0, 0, 0};
        uint32_t triangle;
        pt_image_offset(wall, pose, arm, image, offset);
        if (wall->shape == PT_CONE ? pt_cone_gap(&wall->cone, offset, false).distance < reach
                                   : pt_next_triangle(&wall->mesh, &walk, offset, reach, &triangle))
            return true;
        image = pt_next_image(image, seams);
    } while (image != 0);
    return false;
}

/* One bit for each face nearer to a centre than `reach`. */
PT_SHARED uint32_t pt_faces_within(const pt_wall *wall, const pt_pose *pose, const double centre[3],
                                   double reach) {
    double arm[3];
    double offset[3];
    pt_wall_arm(wall, pose, centre, arm);
    if (pt_is_sheet(wall))
        return pt_is_near_sheet(wall, pose, arm, reach) ? 1U : 0U;
    pt_to_wall_axes(pose, arm, offset);
    if (wall->shape == PT_PLANE)
        return pt_face_gap(wall, 0, offset).distance < reach ? 1U : 0U;

    const double outside = pt_face_gap(wall, PT_OUTSIDE_FACE, offset).distance;
    if (outside > 0.0)
        return outside < reach ? 1U << PT_OUTSIDE_FACE : 0U;
    if (wall->shape == PT_SPHERE)
        return -outside < reach ? 1U : 0U;
    uint32_t faces = 0;
    for (uint32_t face = 0; face < PT_OUTSIDE_FACE; face++) {
        /* Along a periodic axis, a centre can pass from beside one face to beside its opposite. */
        const uint32_t with_opposite = 3U << (face & ~1U);
        if (pt_face_gap(wall, face, offset).distance < reach)
            faces |= wall->repeat[face / 2] > 0.0 ? with_opposite : 1U << face;
    }
    return faces;
}

/* Likewise for one of a step's walls, and none while that is absent. */
PT_SHARED uint32_t pt_present_faces(const pt_walls *walls, uint32_t index, const double centre[3],
                                    double reach) {
    const pt_wall *wall = &walls->at[index];
    return pt_is_during(walls->time, wall->from, wall->until)
               ? pt_faces_within(wall, pt_pose_of(walls->poses, wall), centre, reach)
               : 0U;
}

#endif
