/* Walls, sinks and probes, as the engine takes them. */
#include "kernels/engine/drivers.h"
#include "sim/scene/bodies.h"
#include "sim/scene/shapes.h"

/* NULL unless the wall turns only as a body, or as a part of one. */
static const pt_body_def *body_turning(const pt_scene *scene, const pt_wall_def *wall) {
    const bool turns_itself =
        wall->body == NULL && pt_first_turn(wall->own_moves.at, wall->own_moves.count) != NULL;
    return wall->leader != PT_NONE && !turns_itself ? scene->walls[wall->leader].body : NULL;
}

const double *pt_pivot_of(const pt_scene *scene, uint32_t index) {
    const pt_wall_def *wall = &scene->walls[index];
    const pt_body_def *body = body_turning(scene, wall);
    const pt_move *turn = pt_first_turn(wall->moves, wall->move_count);
    return body != NULL ? body->found.pivot : turn != NULL ? turn->point : scene->model.walls[index].point;
}

static void resolve_torque_point(pt_scene *scene, uint32_t index) {
    const pt_wall_def *given = &scene->walls[index];
    pt_wall *wall = &scene->model.walls[index];
    wall->torque_point = given->has_torque_about                                  ? PT_FIXED_POINT
                         : body_turning(scene, given) != NULL                     ? PT_AT_PIVOT
                         : pt_first_turn(given->moves, given->move_count) != NULL ? PT_CARRIED_POINT
                                                                                  : PT_FIXED_POINT;
    memcpy(wall->torque_about,
           wall->torque_point == PT_FIXED_POINT ? given->torque_about : pt_pivot_of(scene, index),
           sizeof wall->torque_about);
}

static void resolve_wall(pt_scene *scene, uint32_t index, bool is_ball) {
    const pt_wall_def *given = &scene->walls[index];
    pt_model *model = &scene->model;
    pt_wall *wall = &model->walls[index];
    *wall = (pt_wall){.shape = given->shape,
                      .material = given->material,
                      .is_stored = pt_is_all_from(given->node, scene->snapshot),
                      .pose = PT_STILL,
                      .driver = PT_NO_DRIVER,
                      .map = given->map.cell > 0 ? given->map.number + 1 : 0,
                      .temperature = (float)given->temperature,
                      .from = given->from,
                      .until = given->until};
    for (int axis = 0; axis < 3; axis++) /* there is one ball, not one in each tile */
        if (scene->periodic[axis] && !pt_is_unbounded(given->shape))
            wall->repeat[axis] = is_ball ? pt_domain_length(scene, axis) : pt_tile_length(scene, axis);
    given->traits->resolve(given, wall);
    if (!pt_is_still(given)) {
        wall->pose = model->track_count++;
        model->tracks[wall->pose] =
            (pt_track){.wall = index, .move_count = given->move_count, .moves = given->moves};
    }
    scene->info.triangles += wall->mesh.triangle_count;
}

static bool resolve_walls(pt_scene *scene, pt_error *error) {
    pt_model *model = &scene->model;
    const char **names = pt_arena_take(&scene->arena, scene->wall_count, sizeof *names);
    pt_pose *poses = pt_arena_take(&scene->arena, scene->wall_count, sizeof *poses);
    model->walls = pt_arena_take(&scene->arena, scene->wall_count, sizeof(pt_wall));
    model->tracks = pt_arena_take(&scene->arena, scene->wall_count, sizeof(pt_track));
    if (names == NULL || poses == NULL || model->walls == NULL || model->tracks == NULL)
        return PT_NO_MEMORY(error);
    scene->info.wall_names = names;
    scene->info.wall_count = model->wall_count = scene->wall_count;
    scene->info.triangles = model->track_count = 0;
    const uint32_t ball = pt_ball_of(scene);
    for (uint32_t k = 0; k < scene->wall_count; k++) {
        names[k] = scene->walls[k].name;
        resolve_wall(scene, k, k == ball);
    }
    if (!pt_resolve_drivers(scene, error))
        return false;
    for (uint32_t k = 0; k < scene->wall_count; k++)
        resolve_torque_point(scene, k);
    scene->first_walls = pt_walls_at(model, scene->state.step, poses);
    pt_depart_walls(model, scene->state.step, scene->drives, poses);
    return true;
}

static bool resolve_flow(pt_scene *scene) {
    pt_model *model = &scene->model;
    pt_scene_info *info = &scene->info;
    const char **names = pt_arena_take(
        &scene->arena, scene->emitter_count + scene->sink_count + scene->probe_count, sizeof *names);
    model->sinks = pt_arena_take(&scene->arena, scene->sink_count, sizeof(pt_sink));
    bool *by_mass = pt_arena_take(&scene->arena, scene->emitter_count, sizeof *by_mass);
    if (names == NULL || by_mass == NULL || model->sinks == NULL)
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
        model->sinks[k] =
            (pt_sink){pt_repeated(scene, sink->region), sink->from, sink->until, sink->is_logged};
    }
    info->probe_count = scene->probe_count;
    info->probe_names = names;
    for (uint32_t k = 0; k < scene->probe_count; k++)
        *names++ = scene->probes[k].name;
    return true;
}

bool pt_resolve_equipment(pt_scene *scene, pt_error *error) {
    return pt_assemble_walls(scene, error) && resolve_walls(scene, error) &&
           (resolve_flow(scene) || PT_NO_MEMORY(error));
}

uint32_t pt_wall_behind(const pt_scene *scene, const double centre[3]) {
    for (uint32_t k = 0; k < scene->wall_count; k++)
        if (pt_present_faces(&scene->first_walls, k, centre, 1e-150) != 0)
            return k;
    return PT_NONE;
}
