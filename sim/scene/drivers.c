/* The drivers of a scene's walls, as the engine takes them, and their first states. */
#include "kernels/engine/drivers.h"
#include "sim/scene/bodies.h"

static pt_body body_of(const pt_body_def *given) {
    const pt_body_info *found = &given->found;
    pt_body body = {.mass = found->mass,
                    .free = given->free,
                    .has_two_angles = pt_count_bits(given->free & PT_ANGLE_BITS) == 2};
    pt_sub3(found->center, found->pivot, body.arm);
    for (int k = 0; k < 9; k++)
        body.gyration.row[k / 3][k % 3] = found->inertia[k / 3][k % 3] / found->mass;
    for (int k = 0; k < PT_COORDINATES; k++) {
        body.spring[k] = given->spring[k];
        body.damping[k] = given->damping[k];
        body.limits[k] = (pt_interval){given->limits[k].low * pt_coordinate_unit(k),
                                       given->limits[k].high * pt_coordinate_unit(k)};
        body.is_restrained |= body.spring[k] > 0 || body.damping[k] > 0;
        body.has_rotation_vector |= k >= PT_FIRST_ANGLE && pt_has_several_angles(body.free) &&
                                    (body.spring[k] > 0 || isfinite(body.limits[k].low));
    }
    return body;
}

/* What a body starts with unless it is told: a hammer turns with its rotor. With no parent, it is at rest. */
static pt_carriage carriage_of_parent(const pt_wall_def *wall, const double pivot[3], double time) {
    const uint32_t own = wall->own_moves.count;
    const pt_carriage moved = pt_carriage_at(wall->moves, own, pivot, time, time);
    return pt_carriage_at(wall->moves + own, wall->move_count - own, moved.point, time, time);
}

pt_drive_state pt_first_drive_state(const pt_scene *scene, const pt_driver *driver, double time) {
    const pt_wall_def *wall = &scene->walls[driver->wall];
    const pt_body_def *given = wall->body;
    const pt_drive_command command = {
        .carriage = pt_carriage_at(wall->moves, wall->move_count, driver->pivot, time, time)};
    pt_drive_state state = {.wall = driver->wall};
    if (given != NULL) {
        pt_body_state *body = &state.body;
        const double origin[3] = {0, 0, 0};
        pt_scale_add3(given->start + PT_FIRST_ANGLE, pt_coordinate_unit(PT_FIRST_ANGLE), origin,
                      body->angles);
        memcpy(body->turn, pt_turn_by(origin, body->angles).turn, sizeof body->turn);
        if (driver->body.has_rotation_vector)
            pt_rotation_vector(body->turn, body->angles);
        const pt_attitude now = pt_attitude_of(&driver->body, body, &command.carriage);
        for (int axis = 0; axis < 3; axis++)
            body->centre[axis] = command.carriage.point[axis] + given->start[axis] + now.arm[axis];
        const pt_carriage parent = carriage_of_parent(wall, driver->pivot, fmax(time, wall->from));
        pt_launch_body(&driver->body, &command.carriage,
                       isnan(given->velocity[0]) ? parent.velocity : given->velocity,
                       isnan(given->spin[0]) ? parent.spin : given->spin, body);
    }
    state.departure = pt_departure_of(driver, &state, &command);
    return state;
}

/* A free coordinate follows the motion only through a spring, a damper or a limit. */
static bool is_loose(const pt_body_def *body, int k) {
    return pt_has_bit(body->free, k) && body->spring[k] == 0 && body->damping[k] == 0 &&
           isinf(body->limits[k].low);
}

static bool check_motion(pt_scene *scene, const pt_wall_def *wall, pt_error *error) {
    const pt_node *motion = pt_child(wall->node, "motion");
    bool is_all_loose = true;
    for (int k = 0; k < PT_COORDINATES; k++)
        is_all_loose &= is_loose(wall->body, k);
    for (const pt_move *move = wall->own_moves.at; move < wall->own_moves.at + wall->own_moves.count;
         move++) {
        for (int axis = 0; axis < 3; axis++)
            if (move->kind == PT_SERVO && move->vector[axis] != 0 && pt_has_bit(wall->body->free, axis))
                return PT_REFUSE(
                    error, motion,
                    "a servo cannot move a body along %c, which is free; leave it out of 'free', "
                    "or push the body with its 'force'",
                    "xyz"[axis]);
        if (is_all_loose && move->kind != PT_CONVEY && move->kind != PT_REST &&
            !pt_is_all_from(motion, scene->snapshot))
            return PT_REFUSE(error, motion,
                             "would not move the body, whose coordinates are all free; list in its 'free' "
                             "only those that the particles are to move");
    }
    return true;
}

static bool resolve_body(pt_scene *scene, pt_driver *driver, pt_error *error) {
    pt_model *model = &scene->model;
    const pt_wall_def *wall = &scene->walls[driver->wall];
    if (!check_motion(scene, wall, error) || !pt_weigh_body(scene, driver, error))
        return false;
    driver->body = body_of(wall->body);
    memcpy(driver->pivot, wall->body->found.pivot, sizeof driver->pivot);
    pt_track *track = &model->tracks[model->walls[driver->wall].pose];
    track->force = &wall->body->force;
    track->torque = &wall->body->torque;
    return true;
}

static void list_parts(pt_scene *scene, uint32_t index, uint32_t *listed) {
    pt_model *model = &scene->model;
    pt_driver *driver = &model->drivers[index];
    const pt_wall_def *leader = &scene->walls[driver->wall];
    driver->is_gauged = driver->is_steered;
    for (uint32_t k = 0; k < leader->own_moves.count; k++)
        driver->is_gauged |= leader->own_moves.at[k].kind == PT_SERVO;
    driver->first_part = *listed;
    for (uint32_t k = 0; k < scene->wall_count; k++) {
        if (scene->walls[k].leader != driver->wall)
            continue;
        model->driven_walls[driver->first_part + driver->part_count++] = k;
        model->walls[k].driver = index;
        model->walls[k].is_gauged = driver->is_gauged;
    }
    *listed += driver->part_count;
}

bool pt_resolve_drivers(pt_scene *scene, pt_error *error) {
    pt_model *model = &scene->model;
    size_t count = 0;
    for (uint32_t k = 0; k < scene->wall_count; k++)
        count += scene->walls[k].leader == k;
    pt_body_info *bodies = pt_arena_take(&scene->arena, count, sizeof *bodies);
    model->drivers = pt_arena_take(&scene->arena, count, sizeof *model->drivers);
    model->driven_walls = pt_arena_take(&scene->arena, scene->wall_count, sizeof *model->driven_walls);
    model->first_drive_states = pt_arena_take(&scene->arena, count, sizeof(pt_drive_state));
    scene->drives = pt_arena_take(&scene->arena, count, sizeof(pt_drive_state));
    if (bodies == NULL || model->drivers == NULL || model->driven_walls == NULL ||
        model->first_drive_states == NULL || scene->drives == NULL)
        return PT_NO_MEMORY(error);
    model->tile_count = pt_tile_count(scene);
    scene->info.bodies = bodies;
    scene->info.body_count = model->driver_count = 0;
    const uint32_t ball = pt_ball_of(scene);
    for (uint32_t k = 0, listed = 0; k < scene->wall_count; k++) {
        const pt_wall_def *wall = &scene->walls[k];
        if (wall->leader != k)
            continue;
        const uint32_t index = model->driver_count++;
        pt_driver *driver = &model->drivers[index];
        *driver = (pt_driver){.wall = k, .has_body = wall->body != NULL, .is_steered = k == ball};
        list_parts(scene, index, &listed);
        if (wall->body != NULL) {
            if (!resolve_body(scene, driver, error))
                return false;
            bodies[scene->info.body_count++] = wall->body->found;
        }
        model->first_drive_states[index] =
            pt_first_drive_state(scene, driver, pt_time_at(scene, scene->state.step));
    }
    pt_take_drive_states(model, &scene->state, scene->drives);
    return true;
}
