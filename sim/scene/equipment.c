/* Walls, sinks and probes, as the engine takes them. */
#include "sim/scene/scene.h"

uint32_t pt_find_wall(const pt_scene *scene, const char *name) {
    for (uint32_t k = 0; k < scene->wall_count; k++)
        if (strcmp(scene->walls[k].name, name) == 0)
            return k;
    return PT_NONE;
}

uint32_t pt_ball_of(const pt_scene *scene) {
    const uint32_t wall = pt_find_wall(scene, PT_BALL_NAME);
    const pt_wall_def *ball = wall != PT_NONE ? &scene->walls[wall] : NULL;
    return ball != NULL && ball->shape == PT_SPHERE && ball->move_count == 0 && ball->from == 0 &&
                   isinf(ball->until)
               ? wall
               : PT_NONE;
}

static void normalise(const double vector[3], double unit[3]) {
    const double length = sqrt(pt_dot3(vector, vector));
    for (int axis = 0; axis < 3; axis++)
        unit[axis] = vector[axis] / length;
}

static void resolve_cone(const pt_wall_def *given, pt_wall *wall) {
    pt_cone *cone = &wall->cone;
    double along[3];
    pt_sub3(given->cylinder.to, given->cylinder.from, along);
    normalise(given->is_disk ? given->normal : along, cone->axis);
    cone->half_length = sqrt(pt_dot3(along, along)) / 2;
    cone->radius[0] = given->is_disk ? given->hole : given->cylinder.radius[0];
    cone->radius[1] = given->is_disk ? given->radius : given->cylinder.radius[1];
    const double aside[3] = {fabs(cone->axis[0]) < 0.5, fabs(cone->axis[0]) >= 0.5, 0};
    pt_cross3(cone->axis, aside, cone->across);
    normalise(cone->across, cone->across);
    for (int axis = 0; axis < 3; axis++) {
        const double share = cone->axis[axis];
        wall->point[axis] =
            given->is_disk ? given->point[axis] : given->cylinder.from[axis] + along[axis] / 2;
        wall->half_size[axis] = fabs(share) * cone->half_length +
                                sqrt(fmax(0, 1 - share * share)) * fmax(cone->radius[0], cone->radius[1]);
    }
}

static void resolve_shape(const pt_wall_def *given, pt_wall *wall) {
    const bool has_bounds = given->shape == PT_BOX || given->shape == PT_MESH;
    for (int axis = 0; axis < 3; axis++) {
        wall->point[axis] = has_bounds ? (given->min[axis] + given->max[axis]) / 2 : given->point[axis];
        wall->half_size[axis] = has_bounds ? (given->max[axis] - given->min[axis]) / 2 : given->radius;
        /* A box longer than the period has no ends: they go where no grain can reach them. */
        if (given->shape == PT_BOX && wall->repeat[axis] > 0 &&
            2 * wall->half_size[axis] > wall->repeat[axis] * (1 + PT_ROUNDING))
            wall->half_size[axis] = wall->repeat[axis];
    }
    if (given->shape == PT_PLANE)
        normalise(given->normal, wall->normal);
    if (given->shape == PT_CONE)
        resolve_cone(given, wall);
    wall->mesh = given->mesh.indexed;
}

static const double *pivot_of(const pt_wall_def *given) {
    for (uint32_t k = 0; k < given->move_count && !given->has_torque_about; k++)
        if (given->moves[k].kind == PT_ROTATE)
            return given->moves[k].point;
    return given->torque_about;
}

static void resolve_wall(pt_scene *scene, uint32_t index, bool is_ball) {
    const pt_wall_def *given = &scene->walls[index];
    pt_model *model = &scene->model;
    pt_wall *wall = &model->walls[index];
    *wall = (pt_wall){.shape = given->shape,
                      .material = given->material,
                      .is_stored = pt_is_all_from(given->node, scene->snapshot),
                      .pose = PT_STILL,
                      .from = given->from,
                      .until = given->until};
    memcpy(wall->torque_about, pivot_of(given), sizeof wall->torque_about);
    for (int axis = 0; axis < 3; axis++) /* there is one ball, not one in each tile */
        if (scene->periodic[axis] && given->shape != PT_PLANE)
            wall->repeat[axis] = is_ball ? pt_domain_length(scene, axis) : pt_tile_length(scene, axis);
    resolve_shape(given, wall);
    if (given->move_count > 0) {
        wall->pose = model->track_count++;
        model->tracks[wall->pose] =
            (pt_track){index, given->move_count, given->moves, !given->has_torque_about};
    }
    scene->info.triangles += wall->mesh.triangle_count;
}

static bool resolve_walls(pt_scene *scene) {
    pt_model *model = &scene->model;
    const char **names = pt_arena_take(&scene->arena, scene->wall_count, sizeof *names);
    pt_pose *poses = pt_arena_take(&scene->arena, scene->wall_count, sizeof *poses);
    model->walls = pt_arena_take(&scene->arena, scene->wall_count, sizeof(pt_wall));
    model->tracks = pt_arena_take(&scene->arena, scene->wall_count, sizeof(pt_track));
    if (names == NULL || poses == NULL || model->walls == NULL || model->tracks == NULL)
        return false;
    scene->info.wall_names = names;
    scene->info.wall_count = model->wall_count = scene->wall_count;
    scene->info.triangles = model->track_count = 0;
    const uint32_t ball = pt_ball_of(scene);
    for (uint32_t k = 0; k < scene->wall_count; k++) {
        names[k] = scene->walls[k].name;
        resolve_wall(scene, k, k == ball);
    }
    scene->first_walls = pt_walls_at(model, scene->state.step, poses);
    return true;
}

pt_region pt_repeated(const pt_scene *scene, pt_region region) {
    for (int axis = 0; axis < 3; axis++)
        region.repeat[axis] = scene->periodic[axis] ? pt_tile_length(scene, axis) : 0;
    return region;
}

/* A box, or a straight cylinder along an axis, counts only as far as the domain or the period reaches. */
double pt_region_volume(const pt_scene *scene, const pt_region *region) {
    const double *radius = region->radius;
    if (region->shape == PT_REGION_SPHERE)
        return pt_sphere_mass(1, radius[0]);
    double sides[3];
    double within[3];
    pt_sub3(region->to, region->from, sides);
    double length = sqrt(pt_dot3(sides, sides));
    for (int axis = 0; axis < 3; axis++) {
        const double low = fmax(fmin(region->from[axis], region->to[axis]), scene->domain_min[axis]);
        const double high = fmin(fmax(region->from[axis], region->to[axis]), scene->domain_max[axis]);
        within[axis] = scene->periodic[axis] ? fmin(fabs(sides[axis]), pt_tile_length(scene, axis))
                                             : fmax(0, high - low);
        if (sides[(axis + 1) % 3] == 0 && sides[(axis + 2) % 3] == 0 && radius[0] == radius[1])
            length = within[axis];
    }
    return region->shape == PT_REGION_BOX
               ? within[0] * within[1] * within[2]
               : PT_PI / 3 * length * (radius[0] * radius[0] + radius[0] * radius[1] + radius[1] * radius[1]);
}

static pt_probe resolve_probe(const pt_scene *scene, const pt_zone *given) {
    pt_probe probe = {
        .region = pt_repeated(scene, given->region), .material = given->material, .group = given->group};
    for (int axis = 0; axis < 3; axis++) {
        if (!given->has_region) { /* wider than the domain, so that rounding leaves out no centre */
            probe.region.from[axis] = scene->domain_min[axis] - pt_tile_length(scene, axis);
            probe.region.to[axis] = scene->domain_max[axis] + pt_tile_length(scene, axis);
        }
        const double middle = (probe.region.from[axis] + probe.region.to[axis]) / 2;
        const double repeat = probe.region.repeat[axis];
        const bool is_part =
            fabs(probe.region.to[axis] - probe.region.from[axis]) < repeat * (1 - PT_ROUNDING);
        probe.fold[axis] = is_part ? repeat : 0;
        probe.middle[axis] =
            is_part ? middle : fmin(fmax(middle, scene->domain_min[axis]), scene->domain_max[axis]);
    }
    return probe;
}

static bool resolve_flow(pt_scene *scene) {
    pt_model *model = &scene->model;
    pt_scene_info *info = &scene->info;
    const char **names = pt_arena_take(
        &scene->arena, scene->emitter_count + scene->sink_count + scene->probe_count, sizeof *names);
    model->sinks = pt_arena_take(&scene->arena, scene->sink_count, sizeof(pt_sink));
    model->probes = pt_arena_take(&scene->arena, scene->probe_count, sizeof(pt_probe));
    bool *by_mass = pt_arena_take(&scene->arena, scene->emitter_count, sizeof *by_mass);
    if (names == NULL || by_mass == NULL || model->sinks == NULL || model->probes == NULL)
        return false;
    info->emitter_count = scene->emitter_count;
    info->emitter_names = names;
    info->emitters_by_mass = by_mass;
    for (uint32_t k = 0; k < scene->emitter_count; k++) {
        *names++ = scene->emitters[k].name;
        by_mass[k] = scene->emitters[k].by_mass;
    }
    info->sink_count = model->sink_count = scene->sink_count;
    info->sink_names = names;
    for (uint32_t k = 0; k < scene->sink_count; k++) {
        const pt_zone *sink = &scene->sinks[k];
        *names++ = sink->name;
        model->sinks[k] = (pt_sink){pt_repeated(scene, sink->region), sink->from, sink->until};
    }
    info->probe_count = model->probe_count = scene->probe_count;
    info->probe_names = names;
    for (uint32_t k = 0; k < scene->probe_count; k++) {
        *names++ = scene->probes[k].name;
        model->probes[k] = resolve_probe(scene, &scene->probes[k]);
    }
    return true;
}

bool pt_resolve_equipment(pt_scene *scene, pt_error *error) {
    return (resolve_walls(scene) && resolve_flow(scene)) || PT_NO_MEMORY(error);
}

uint32_t pt_wall_behind(const pt_scene *scene, const double centre[3]) {
    for (uint32_t k = 0; k < scene->wall_count; k++)
        if (pt_present_faces(&scene->first_walls, k, centre, 1e-150) != 0)
            return k;
    return PT_NONE;
}
