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

/* Of an unbounded wall, in the world's axes. */
PT_SHARED void pt_posed_normal(const pt_wall *wall, const pt_pose *pose, double normal[3]) {
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = pt_dot3(pose->rotation[axis], wall->axis);
}

PT_SHARED double pt_height_above(const pt_wall *wall, const pt_pose *pose, const double point[3]) {
    double normal[3];
    double arm[3];
    pt_posed_normal(wall, pose, normal);
    pt_sub3(point, pose->point, arm);
    return pt_dot3(arm, normal);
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
    double low[3];
    double high[3];
    double normal[3];
    pt_to_metres(space, space->lowest, low);
    pt_to_metres(space, space->highest, high);
    pt_posed_normal(wall, pose, normal);
    const double rise = pt_dot3(normal, velocity);
    double ahead = 0; /* of an unbounded wall, the furthest that the domain lies */
    bool is_beyond = false;
    for (int axis = 0; axis < 3; axis++) {
        const double *row = pose->rotation[axis];
        const double extent = fabs(row[0]) * wall->half_size[0] + fabs(row[1]) * wall->half_size[1] +
                              fabs(row[2]) * wall->half_size[2];
        const double point = pose->point[axis];
        ahead += rise * normal[axis] * ((rise * normal[axis] > 0 ? high[axis] : low[axis]) - point);
        is_beyond |= (space->period[axis] == 0) & (((velocity[axis] < 0) & (point + extent < low[axis])) |
                                                   ((velocity[axis] > 0) & (point - extent > high[axis])));
    }
    return pt_is_unbounded(wall->shape) ? ahead < 0 : is_beyond;
}

#endif
