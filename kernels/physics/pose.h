/* Where a moving wall is at one step, and how its surface moves and gives way. */
#ifndef PT_POSE_H
#define PT_POSE_H

#include "kernels/physics/vec3.h"

/* Where a belt's normal is this near its axis, as on its edge, its speed fades to nothing. */
#define PT_LEAST_BELT_SINE 0.1F

/* How a body answers an impulse, in the world's axes. */
typedef struct pt_mobility {
    double pivot[3];
    pt_vec3 sliding;    /* 1 / mass along each free axis, and 0 along the others */
    pt_vec3 turning[3]; /* the inverse of its inertia about the free axes */
    pt_vec3 centre;     /* of mass, from the pivot */
} pt_mobility;

/* Its velocities are those of half a step earlier. */
typedef struct pt_pose {
    double rotation[3][3]; /* from the wall's own axes to the world's */
    double point[3];
    double torque_about[3];
    double displacement;    /* the furthest that any part moves in the step that follows, if that is known */
    pt_vec3 velocity, spin; /* of `point`, and about it */
    pt_vec3 belt;           /* its part along the surface adds to the surface's velocity */
    pt_vec3 belt_axis;      /* times the speed at which the surface runs round it */
    bool has_belt_axis, is_body;
    pt_mobility mobility; /* of a body */
} pt_pose;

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

/* From a wall's own frame. The two points may be the same array. */
PT_SHARED void pt_to_world(const pt_pose *pose, const double own[3], double world[3]) {
    const double given[3] = {own[0], own[1], own[2]};
    for (int axis = 0; axis < 3; axis++)
        world[axis] = pose->point[axis] + pt_dot3(pose->rotation[axis], given);
}

/* Of the surface over the wall, where it has this normal. Here and elsewhere, `drives` may be false if no
 * wall has a driver or a belt's axis. As a constant, that drops their code. */
PT_SHARED pt_vec3 pt_belt_velocity(const pt_pose *pose, bool drives, pt_vec3 normal) {
    const pt_vec3 velocity = pt_in_plane(pose->belt, normal);
    if (!drives || !pose->has_belt_axis)
        return velocity;
    const pt_vec3 along = pt_cross(pose->belt_axis, normal);
    const float sine = sqrtf(pt_dot(along, along) / pt_dot(pose->belt_axis, pose->belt_axis));
    return pt_scale_add(along, 1.0F / fmaxf(sine, PT_LEAST_BELT_SINE), velocity);
}

/* Of a body at a contact, in 1/kg and 1/(kg m^2). */
typedef struct pt_inverse_inertia {
    float pushed; /* along the normal */
    float rolled; /* about the contact, as a mean over the axes */
} pt_inverse_inertia;

/* `point` is the contact's, from the pose's. */
PT_SHARED pt_inverse_inertia pt_inverse_inertia_at(const pt_pose *pose, pt_vec3 point, pt_vec3 normal) {
    const pt_mobility *body = &pose->mobility;
    double pivot[3];
    pt_sub3(body->pivot, pose->point, pivot);
    const pt_vec3 sliding = body->sliding;
    const pt_vec3 free_part = pt_vec(sliding.x > 0.0F ? normal.x : 0.0F, sliding.y > 0.0F ? normal.y : 0.0F,
                                     sliding.z > 0.0F ? normal.z : 0.0F);
    const pt_vec3 arm = pt_sub(point, pt_narrow(pivot));
    const pt_vec3 torque = pt_sub(pt_cross(arm, normal), pt_cross(body->centre, free_part));
    const pt_vec3 spin = pt_vec(pt_dot(body->turning[0], torque), pt_dot(body->turning[1], torque),
                                pt_dot(body->turning[2], torque));
    const float inverse_mass = fmaxf(sliding.x, fmaxf(sliding.y, sliding.z));
    const float turning = (body->turning[0].x + body->turning[1].y + body->turning[2].z) * (1.0F / 3.0F);
    const pt_inverse_inertia inverse = {
        fmaf(inverse_mass, pt_dot(free_part, free_part), pt_dot(spin, torque)),
        inverse_mass > 0.0F
            ? turning * (inverse_mass / fmaf(turning, pt_chord_squared(arm, body->centre), inverse_mass))
            : 0.0F};
    return inverse;
}

#endif
