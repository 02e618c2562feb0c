/* What a contact puts on its wall. */
#ifndef PT_WALL_LOADS_H
#define PT_WALL_LOADS_H

#include "kernels/passes/exact_sum.h"
#include "kernels/passes/forces.h"

#define PT_LOAD_PARTS 7

typedef struct pt_load {
    float part[PT_LOAD_PARTS]; /* the force and torque on the wall, and the power that it gives */
} pt_load;

/* A pose has the velocity of half a step earlier, so the mean with that of `next` is the force's own. */
PT_SHARED float pt_power_of(const pt_pose *pose, const pt_pose *next, bool drives, pt_vec3 arm,
                            pt_vec3 normal, pt_wrench wrench) {
    const pt_vec3 velocity =
        pt_add(pt_add(pose->velocity, next->velocity),
               pt_add(pt_belt_velocity(pose, drives, normal), pt_belt_velocity(next, drives, normal)));
    const pt_vec3 torque = pt_add(pt_cross(arm, wrench.force), wrench.torque);
    return 0.5F * (pt_dot(wrench.force, velocity) + pt_dot(torque, pt_add(pose->spin, next->spin)));
}

/* The wall takes the opposite of the particle's wrench, moved from the centre to its own pivot. Each copy of
 * a wall that is shorter than the period has a pivot of its own. */
PT_SHARED pt_load pt_load_on_wall(const pt_force_args *forces, bool drives, const pt_pose *next_poses,
                                  const pt_wall_slot *slot, const double centre[3], float radius,
                                  pt_wrench wrench) {
    const pt_wall *wall = &forces->walls.at[slot->face / PT_FACES_PER_WALL];
    const pt_pose *pose = pt_pose_of(forces->walls.poses, wall);
    const pt_vec3 normal = pt_to_world_axes(pose, slot->geometry.normal);
    const pt_vec3 reach = pt_scale(normal, slot->geometry.overlap - radius);
    const double to_point[3] = {reach.x, reach.y, reach.z};
    double from_middle[3];
    double arm[3];
    pt_sub3(centre, pose != NULL ? pose->point : wall->point, from_middle);
    pt_sub3(centre, pose != NULL ? pose->torque_about : wall->torque_about, arm);
    for (int axis = 0; axis < 3; axis++) {
        if (wall->repeat[axis] == 0.0)
            continue;
        const double periods = pt_whole_periods(from_middle[axis] + to_point[axis], wall->repeat[axis]);
        from_middle[axis] -= periods;
        arm[axis] -= 2.0 * wall->half_size[axis] < (1.0 - 1e-6) * wall->repeat[axis] ? periods : 0.0;
    }
    const pt_vec3 force = wrench.force;
    const pt_vec3 torque = pt_add(pt_cross(pt_narrow(arm), force), wrench.torque);
    const bool is_known = !drives || wall->driver == PT_NO_DRIVER; /* its next pose; see pt_power_lacking */
    const float power = pose != NULL ? pt_power_of(pose, is_known ? &next_poses[wall->pose] : pose, drives,
                                                   pt_narrow(from_middle), normal, wrench)
                                     : 0.0F;
    const pt_load load = {{-force.x, -force.y, -force.z, -torque.x, -torque.y, -torque.z, power}};
    return load;
}

#endif
