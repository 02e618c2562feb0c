/* Driven walls, matched with those of a snapshot so that an override never makes one jump. */
#include "kernels/engine/drivers.h"
#include "sim/scene/bodies.h"
#include "sim/snapshot/restart.h"

/* NULL unless the wall has a driver of its own. */
static const pt_driver *driver_of(const pt_scene *scene, uint32_t wall) {
    return scene->walls[wall].leader == wall ? &scene->model.drivers[scene->model.walls[wall].driver] : NULL;
}

/* Of a point that the stored body carries, from where the motion alone would put it. */
static void find_shift(const pt_drive_state *state, const double point[3], double shift[3]) {
    const pt_placement back = pt_undone(state->departure);
    pt_place_point(&back, point, shift);
    pt_sub3(point, shift, shift);
}

/* Where the stored body's pivot now is. */
static void find_pivot(const pt_scene *scene, const pt_wall_def *was, const pt_drive_state *state,
                       double pivot[3]) {
    const pt_wall_def *wall = &scene->walls[state->wall];
    const pt_placement placement =
        pt_placed_after(state->departure,
                        pt_placement_of(wall->moves, wall->move_count, pt_time_at(scene, scene->state.step)));
    pt_copy3(state->body.centre, pivot);
    if (!isnan(was->body->pivot[0]))
        pt_place_point(&placement, was->body->pivot, pivot);
}

/* The stored body's x, y and z. Its servos' stroke is turned by its later moves, and then by its parents'. */
static void find_coordinates(const pt_scene *scene, const pt_wall_def *was, const pt_drive_state *state,
                             double coordinates[3]) {
    const pt_wall_def *wall = &scene->walls[state->wall];
    const double now = pt_time_at(scene, scene->state.step);
    uint32_t first = was->own_moves.count;
    while (first > 0 && was->own_moves.at[first - 1].kind != PT_SERVO)
        first--;
    const pt_placement later = pt_placed_after(
        pt_placement_of(wall->moves + wall->own_moves.count, wall->move_count - wall->own_moves.count, now),
        pt_placement_of(was->own_moves.at + first, was->own_moves.count - first, now));
    double pivot[3];
    double stroke[3];
    find_pivot(scene, was, state, pivot);
    find_shift(state, pivot, coordinates);
    pt_turn_vector(later.turn, state->stroke.shift, stroke);
    pt_sub3(coordinates, stroke, coordinates);
}

/* Whether the stored state still means the same. A body must have the same coordinates. */
static bool goes_on(const pt_scene *scene, const pt_wall_def *was, const pt_drive_state *state) {
    const pt_driver *driver = driver_of(scene, (uint32_t)state->wall);
    if (driver == NULL || driver->has_body != (was->body != NULL) || driver->body.free != was->free ||
        (!driver->is_gauged && !pt_equal3(state->stroke.shift, (const double[3]){0})))
        return false;
    const pt_drive_command command = pt_command_at(&scene->model, driver, scene->state.step, true);
    const pt_placement now = pt_departure_of(driver, state, &command);
    const pt_placement change = pt_placed_after(pt_undone(state->departure), now);
    double moved[3];
    pt_place_point(&change, command.carriage.point, moved);
    pt_sub3(moved, command.carriage.point, moved);
    if (driver->has_body) {
        const pt_stance stance = pt_stance_of(&scene->model, driver, state, scene->state.step);
        double coordinates[3];
        find_coordinates(scene, was, state, coordinates);
        for (int axis = 0; axis < 3; axis++)
            moved[axis] = fabs(moved[axis]) + fabs(stance.coordinates[axis] - coordinates[axis]);
    }
    const double size = pt_longest_side(scene->domain_min, scene->domain_max) +
                        1e-5 * sqrt(pt_dot3(command.carriage.point, command.carriage.point));
    return sqrt(pt_dot3(moved, moved)) / size + sqrt(pt_dot3(change.turn + 1, change.turn + 1)) < PT_ROUNDING;
}

static const pt_node *limits_of(const pt_wall_def *wall, int coordinate) {
    return pt_child(pt_child(pt_child(wall->node, "body"), "limits"), pt_coordinate_names[coordinate]);
}

/* Coordinates that stay free keep their values, so that springs and limits stay where they were. */
static void keep_coordinates(pt_scene *scene, const pt_wall_def *was, const pt_drive_state *state) {
    const pt_wall_def *wall = &scene->walls[state->wall];
    pt_body_def *body = wall->body;
    if (was->body != NULL)
        find_coordinates(scene, was, state, body->start);
    memcpy(body->start + PT_FIRST_ANGLE, state->body.angles, sizeof state->body.angles);
    if (pt_has_several_angles(was->free) || pt_has_several_angles(body->free))
        pt_rotation_vector(state->body.turn, body->start + PT_FIRST_ANGLE);
    for (int k = 0; k < PT_COORDINATES; k++) {
        body->start[k] = pt_has_bit(was->free & body->free, k) ? body->start[k] / pt_coordinate_unit(k) : 0;
        if (pt_is_all_from(limits_of(wall, k), scene->snapshot))
            body->start[k] = fmin(fmax(body->start[k], body->limits[k].low), body->limits[k].high);
    }
}

/* What of a departure is left when a body starts at those coordinates. */
static pt_placement left_over(const pt_scene *scene, const pt_drive_state *state, double now) {
    const pt_wall_def *wall = &scene->walls[state->wall];
    if (wall->body == NULL)
        return state->departure;
    const pt_drive_state first = pt_first_drive_state(scene, driver_of(scene, (uint32_t)state->wall), now);
    const pt_placement shift = {{1, 0, 0, 0},
                                {wall->body->start[0], wall->body->start[1], wall->body->start[2]}};
    const pt_placement turn = pt_placed_after(pt_undone(shift), first.departure);
    return pt_placed_after(pt_undone(shift), pt_placed_after(state->departure, pt_undone(turn)));
}

/* A resting move takes that over. It comes last if it must carry the axis of a turn along, and otherwise
 * first, so that it turns no direction that an override gives. */
static void hold(pt_scene *scene, const pt_wall_def *was, const pt_drive_state *state) {
    pt_wall_def *wall = &scene->walls[state->wall];
    pt_moves *own = &wall->own_moves;
    const double now = pt_time_at(scene, scene->state.step);
    if (wall->body != NULL)
        keep_coordinates(scene, was, state);
    const uint32_t place = pt_first_turn(was->own_moves.at, was->own_moves.count) != NULL ? own->count : 0;
    const pt_placement later = pt_placement_of(wall->moves + place, wall->move_count - place, now);
    pt_hold_wall(own, place,
                 pt_placed_after(pt_undone(later), pt_placed_after(left_over(scene, state, now), later)),
                 now);
}

static bool has_same_inertia(const pt_body_def *a, const pt_body_def *b) {
    const bool is_same_mass = a->mass == b->mass || (isnan(a->mass) && isnan(b->mass));
    return (isnan(a->inertia[0]) && isnan(b->inertia[0])) ||
           (is_same_mass && pt_equal3(a->inertia, b->inertia) && pt_equal3(a->inertia + 3, b->inertia + 3));
}

static bool is_kept(const pt_scene *scene, const pt_node *node) {
    return node == NULL || pt_is_all_from(node, scene->snapshot);
}

/* It keeps its velocities, unless an override gives it others. */
static bool resume_body(const pt_scene *scene, const pt_driver *driver, const pt_body_def *was,
                        const pt_body_state *stored, bool is_anew, pt_drive_state *state, pt_error *error) {
    const pt_wall_def *wall = &scene->walls[driver->wall];
    const pt_body_def *body = wall->body;
    if (driver->body.has_rotation_vector)
        pt_rotation_vector(state->body.turn, state->body.angles);
    const pt_stance stance = pt_stance_of(&scene->model, driver, state, scene->state.step);
    const double *coordinates = stance.coordinates;
    const pt_node *node = pt_child(wall->node, "body");
    const bool keeps_velocity = is_kept(scene, pt_child(node, "velocity"));
    const bool keeps_spin = is_kept(scene, pt_child(node, "spin"));
    double velocity[3];
    pt_pivot_velocity(stored, &stance.attitude, velocity);
    if (is_anew || !keeps_velocity || !keeps_spin || !has_same_inertia(body, was))
        pt_launch_body(&driver->body, &stance.carriage, keeps_velocity ? velocity : body->velocity,
                       keeps_spin ? stored->spin : body->spin, &state->body);
    for (int k = 0; k < PT_COORDINATES; k++) {
        const pt_node *limits = limits_of(wall, k);
        const double beyond =
            fmax(driver->body.limits[k].low - coordinates[k], coordinates[k] - driver->body.limits[k].high);
        if (beyond > PT_ROUNDING && !pt_is_all_from(limits, scene->snapshot))
            return PT_REFUSE(error, limits, "must include %.9g, where the body is in the snapshot",
                             coordinates[k] / pt_coordinate_unit(k));
    }
    return true;
}

static bool check_parents(const pt_scene *scene, const pt_scene *stored, pt_error *error) {
    for (const pt_wall_def *was = stored->walls; was < stored->walls + stored->wall_count; was++) {
        const uint32_t heir = pt_heir_of(scene, was);
        const uint32_t parent =
            was->parent != PT_NONE ? pt_find_wall(scene, stored->walls[was->parent].name) : PT_NONE;
        if (heir != PT_NONE && scene->state.step > 0 &&
            (scene->walls[heir].parent != parent || (parent == PT_NONE && was->parent != PT_NONE)))
            return PT_REFUSE(error, scene->walls[heir].node,
                             "its 'with' " CONTRADICTS
                             "since the wall would jump; give the new wall another name");
    }
    return true;
}

bool pt_match_drives(pt_scene *scene, const pt_scene *stored, pt_error *error) {
    pt_state *state = &scene->state;
    const size_t count = state->drive_count;
    const pt_wall_def **before = pt_arena_take(&scene->arena, count, sizeof(const pt_wall_def *));
    bool *is_held = pt_arena_take(&scene->arena, count, sizeof *is_held);
    if (before == NULL || is_held == NULL)
        return PT_NO_MEMORY(error);
    state->drive_count = 0;
    if (!check_parents(scene, stored, error) || !pt_resolve_equipment(scene, error))
        return false;
    for (size_t k = 0; k < count; k++) {
        pt_drive_state *drive = &state->drives[k];
        before[k] = &stored->walls[drive->wall];
        drive->wall = pt_heir_of(scene, before[k]);
        is_held[k] = drive->wall != PT_NONE && !goes_on(scene, before[k], drive);
        if (is_held[k])
            hold(scene, before[k], drive);
    }
    if (count > 0 && !pt_resolve_equipment(scene, error))
        return false;
    for (size_t k = 0; k < count; k++) {
        const pt_drive_state was = state->drives[k];
        const pt_driver *driver = was.wall != PT_NONE ? driver_of(scene, (uint32_t)was.wall) : NULL;
        if (driver == NULL)
            continue;
        pt_drive_state *drive = &state->drives[state->drive_count++];
        *drive = is_held[k] ? scene->drives[driver - scene->model.drivers] : was;
        if (driver->has_body && before[k]->body != NULL &&
            !resume_body(scene, driver, before[k]->body, &was.body, is_held[k], drive, error))
            return false;
    }
    return count == 0 || pt_resolve_equipment(scene, error);
}
