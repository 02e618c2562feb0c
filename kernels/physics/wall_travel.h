/* How far a wall goes between two poses. */
#ifndef PT_WALL_TRAVEL_H
#define PT_WALL_TRAVEL_H

#include "kernels/physics/space.h"
#include "kernels/physics/wall.h"

/* A corner of a wall's bounds or, if it has none, of the domain. */
PT_SHARED void pt_wall_corner(const pt_space *space, const pt_wall *wall, const pt_pose *pose, int corner,
                              double at[3]) {
    int64_t of_domain[3];
    double own[3];
    for (int axis = 0; axis < 3; axis++) {
        const bool upper = (corner >> axis & 1) != 0;
        of_domain[axis] = upper ? space->highest[axis] : space->lowest[axis];
        own[axis] = upper ? wall->half_size[axis] : -wall->half_size[axis];
    }
    if (pt_is_unbounded(wall->shape))
        pt_to_metres(space, of_domain, at);
    else
        pt_to_world(pose, own, at);
}

/* For an unbounded wall. */
PT_SHARED double pt_height_above(const pt_wall *wall, const pt_pose *pose, const double point[3]) {
    double offset[3];
    pt_wall_offset(wall, pose, point, offset);
    return pt_dot3(offset, wall->axis);
}

PT_SHARED double pt_corner_travel_squared(const pt_space *space, const pt_wall *wall, const pt_pose *from,
                                          const pt_pose *to, int corner) {
    double before[3];
    double way[3] = {0, 0, 0};
    pt_wall_corner(space, wall, from, corner, before);
    if (pt_is_unbounded(wall->shape)) {
        way[0] = pt_height_above(wall, to, before) - pt_height_above(wall, from, before);
    } else {
        pt_wall_corner(space, wall, to, corner, way);
        pt_sub3(way, before, way);
    }
    return pt_dot3(way, way);
}

/* The most that the wall comes nearer to any point. */
PT_SHARED double pt_wall_travel(const pt_space *space, const pt_wall *wall, const pt_pose *from,
                                const pt_pose *to) {
    double squared = 0;
    for (int corner = 0; corner < 8; corner++)
        squared = fmax(squared, pt_corner_travel_squared(space, wall, from, to, corner));
    return sqrt(squared);
}

/* Whether it is wholly beyond a side of the domain, and going further. */
PT_SHARED bool pt_is_leaving(const pt_space *space, const pt_wall *wall, const pt_pose *pose,
                             const double velocity[3]) {
    uint32_t sides = 0x3FU; /* two bits an axis; an unbounded wall has only that of its normal */
    for (int corner = 0; corner < 8 && sides != 0; corner++) {
        double at[3];
        pt_wall_corner(space, wall, pose, corner, at);
        if (pt_is_unbounded(wall->shape)) {
            double own[3];
            pt_to_wall_axes(pose, velocity, own);
            sides &= pt_height_above(wall, pose, at) * pt_dot3(own, wall->axis) < 0 ? 1U : 0U;
            continue;
        }
        double low[3];
        double high[3];
        pt_to_metres(space, space->lowest, low);
        pt_to_metres(space, space->highest, high);
        uint32_t beyond = 0;
        for (int axis = 0; axis < 3; axis++)
            if (space->period[axis] == 0)
                beyond |= (at[axis] < low[axis] && velocity[axis] < 0    ? 1U
                           : at[axis] > high[axis] && velocity[axis] > 0 ? 2U
                                                                         : 0U)
                          << 2 * axis;
        sides &= beyond;
    }
    return sides != 0;
}

#endif
