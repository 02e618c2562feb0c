/* On which side of a closed wall a point is, and whether a new particle may be there. */
#include "sim/scene/shapes.h"

bool pt_find_solid_of(pt_arena *arena, pt_wall_def *wall) {
    if (wall->closed_parts == NULL)
        wall->closed_parts = wall->mesh.lent_parts;
    return !pt_has_triangles(wall->shape) || wall->closed_parts != NULL ||
           pt_find_solid(arena, &wall->mesh.indexed, pt_longest_side(wall->min, wall->max),
                         &wall->closed_parts);
}

pt_side pt_side_of_wall(const pt_wall_def *given, const pt_wall *wall, const pt_pose *pose,
                        const double point[3]) {
    if (given->closed_parts == NULL && given->sealed_tube == NULL)
        return pt_is_closed(wall->shape) && !pt_is_outside(wall, pose, point) ? PT_IN_ONE_PART : PT_OUTSIDE;
    double offset[3];
    pt_wall_offset(wall, pose, point, offset);
    if (given->sealed_tube != NULL)
        return pt_is_in_tube(given->sealed_tube, wall, offset) ? PT_IN_ONE_PART : PT_OUTSIDE;
    return pt_side_of_solid(given->closed_parts, offset);
}

unsigned pt_barred_sides(const pt_wall_def *wall, uint32_t group) {
    return (wall->solid == PT_SOLID ? PT_IN_MATERIAL : 0) |
           (wall->barred != NULL && group != PT_NONE ? wall->barred[group] & PT_ALL_SIDES : 0);
}

uint32_t pt_wall_barring(const pt_scene *scene, const pt_walls *walls, const pt_extent *extent,
                         const double centre[3], double radius) {
    for (uint32_t k = 0; k < walls->count; k++) {
        const pt_wall *wall = &walls->at[k];
        const pt_pose *pose = pt_pose_of(walls->poses, wall);
        const unsigned barred = pt_barred_sides(&scene->walls[k], extent->group);
        if ((k == extent->inside || pt_is_during(walls->time, wall->from, wall->until)) &&
            (pt_faces_within(wall, pose, centre, radius) != 0 ||
             (barred != 0 && (barred & pt_side_of_wall(&scene->walls[k], wall, pose, centre)) != 0)))
            return k;
    }
    return PT_NONE;
}

pt_extent pt_extent_to_fill(const pt_scene *scene, const pt_region *region, uint32_t group,
                            const char *inside, double time) {
    pt_extent extent = pt_extent_of(scene, region);
    extent.group = group;
    extent.inside = inside != NULL ? pt_find_wall(scene, inside) : PT_NONE;
    if (extent.inside == PT_NONE || pt_is_joined(scene->walls[extent.inside].sealed_tube))
        return extent;
    const pt_pose pose = pt_wall_pose(scene, extent.inside, time, time);
    const pt_bounds bounds = pt_wall_bounds(scene, extent.inside, &pose);
    bool is_cut = false;
    for (int axis = 0; axis < 3; axis++) {
        if (scene->periodic[axis])
            continue;
        extent.min[axis] = fmax(extent.min[axis], bounds.min[axis]);
        extent.max[axis] = fmin(extent.max[axis], bounds.max[axis]);
        is_cut |= extent.min[axis] > bounds.min[axis] && extent.min[axis] == scene->domain_min[axis];
        is_cut |= extent.max[axis] < bounds.max[axis] && extent.max[axis] == scene->domain_max[axis];
    }
    extent.clipped &= is_cut;
    return extent;
}

uint32_t pt_solid_around(const pt_scene *scene, const double centre[3], bool only_new) {
    const pt_walls *walls = &scene->first_walls;
    for (uint32_t k = 0; k < scene->wall_count; k++) {
        const pt_wall *wall = &walls->at[k];
        if (scene->walls[k].solid == PT_SOLID && !(only_new && wall->is_stored) &&
            pt_is_during(walls->time, wall->from, wall->until) &&
            (pt_side_of_wall(&scene->walls[k], wall, pt_pose_of(walls->poses, wall), centre) &
             PT_IN_MATERIAL) != 0)
            return k;
    }
    return PT_NONE;
}
