/* After a step in which a centre came close to a wall: whether any has passed through. A wall that a centre
 * can reach in one step is listed, since no displacement is longer than a radius and lists allow for the
 * wall's own. */
#ifndef PT_GUARD_H
#define PT_GUARD_H

#include "kernels/passes/step.h"

PT_SHARED bool pt_has_crossed(const pt_step_args *args, uint32_t face, const double centre[3],
                              const double displacement[3]) {
    const pt_wall *wall = &args->forces.walls.at[face / PT_FACES_PER_WALL];
    const pt_pose *pose = pt_pose_of(args->forces.walls.poses, wall);
    const pt_pose *next = pt_pose_of(args->next_poses, wall);
    double shift[3] = {0.0, 0.0, 0.0};
    if (pose != NULL)
        pt_sub3(next->point, pose->point, shift);
    double arm[3];
    double relative[3];
    pt_wall_arm(wall, pose, centre, arm);
    pt_sub3(displacement, shift, relative);

    const uint32_t seams =
        pt_is_sheet(wall->shape) ? pt_seams_near(wall->repeat, arm, sqrt(pt_dot3(relative, relative))) : 0;
    for (uint32_t image = 0; image != PT_NO_IMAGE; image = pt_next_image(image, seams)) {
        double world[3];
        double from[3];
        double to[3];
        pt_image_offset(wall->repeat, NULL, arm, image, world);
        pt_to_wall_axes(pose, world, from);
        pt_scale_add3(relative, 1.0, world, world);
        pt_to_wall_axes(next, world, to);
        pt_sub3(to, from, to);
        if (pt_crosses_face(wall, face % PT_FACES_PER_WALL, from, to))
            return true;
    }
    return false;
}

PT_SHARED void pt_guard_particle(const pt_step_args *args, uint32_t i) {
    const pt_force_args *forces = &args->forces;
    const pt_wall_list list = forces->now.walls;
    const pt_place from = forces->now.states.place[i];
    if (pt_is_removed(from))
        return;
    double centre[3];
    double displacement[3];
    pt_centre(&forces->space, from, forces->now.identity[i], centre);
    for (int axis = 0; axis < 3; axis++)
        displacement[axis] =
            (double)(int32_t)(args->next.place[i].low[axis] - from.low[axis]) * forces->space.unit[axis];
    for (uint32_t slot = list.start[i]; slot < list.start[i + 1]; slot++) {
        const uint32_t face = list.slots[slot].face;
        const bool is_new = slot == list.start[i] || list.slots[slot - 1].face != face;
        if (is_new && pt_has_crossed(args, face, centre, displacement))
            pt_report_fault(forces, PT_FAULT_THROUGH_WALL, pt_id_of(&forces->now, i),
                            face / PT_FACES_PER_WALL);
    }
}

#endif
