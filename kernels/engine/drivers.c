#include "kernels/engine/drivers.h"

static pt_carriage lagging_carriage(const pt_model *model, const pt_move *moves, uint32_t count,
                                    const double point[3], uint64_t step, double lag) {
    const double time = pt_model_time(model, step);
    const double event_time = pt_event_time(model, step);
    const pt_carriage earlier = pt_carriage_at(moves, count, point, time - lag, event_time - lag);
    pt_carriage now = pt_carriage_at(moves, count, point, time, event_time);
    memcpy(now.velocity, earlier.velocity, sizeof now.velocity);
    memcpy(now.spin, earlier.spin, sizeof now.spin);
    return now;
}

/* Returns how many moves there are up to the last servo. */
static uint32_t list_servos(const pt_track *track, const pt_wall *wall, double time,
                            pt_drive_command *command) {
    uint32_t end = 0;
    for (uint32_t k = 0; k < track->move_count; k++) {
        const pt_move *move = &track->moves[k];
        end = move->kind == PT_SERVO ? k + 1 : end;
        if (move->kind != PT_SERVO || command->servo_count == PT_MOST_SERVOS ||
            !pt_is_during(time, fmax(move->from, wall->from), fmin(move->until, wall->until)))
            continue;
        pt_servo *servo = &command->servos[command->servo_count++];
        double force[3];
        pt_timed_at(&move->rate, time, force);
        pt_normalise(move->vector, servo->direction);
        servo->force = force[0];
        servo->approach_speed = fmax(move->max_speed, move->approach_speed);
        servo->follow_speed = fmax(move->max_speed, move->follow_speed);
    }
    return end > 0 ? end : track->move_count;
}

pt_drive_command pt_command_at(const pt_model *model, const pt_driver *driver, uint64_t step, bool lags) {
    const pt_wall *wall = &model->walls[driver->wall];
    const pt_track *track = &model->tracks[wall->pose];
    const double time = pt_event_time(model, step);
    pt_drive_command command = {.lag = lags ? pt_lag_at(model, step) : 0};
    command.carriage =
        lagging_carriage(model, track->moves, track->move_count, driver->pivot, step, command.lag);
    const uint32_t first = list_servos(track, wall, time, &command);
    const pt_carriage later = lagging_carriage(model, track->moves + first, track->move_count - first,
                                               driver->pivot, step, command.lag);
    memcpy(command.stroke_turn, later.turn, sizeof later.turn);
    memcpy(command.stroke_spin, later.spin, sizeof later.spin);
    if (driver->has_body) {
        pt_timed_at(track->force, time, command.applied.force);
        pt_timed_at(track->torque, time, command.applied.torque);
        pt_scale_add3(model->gravity, driver->body.mass, command.applied.force, command.applied.force);
    }
    return command;
}

pt_stance pt_stance_of(const pt_model *model, const pt_driver *driver, const pt_drive_state *state,
                       uint64_t step) {
    const pt_drive_command command = pt_command_at(model, driver, step, true);
    pt_stance stance = {.carriage = pt_stroked(&command, &state->stroke)};
    stance.attitude = pt_attitude_of(&driver->body, &state->body, &stance.carriage);
    pt_body_coordinates(&state->body, &stance.attitude, &stance.carriage, stance.coordinates);
    pt_pivot_velocity(&state->body, &stance.attitude, stance.velocity);
    return stance;
}

void pt_take_drive_states(const pt_model *model, const pt_state *state, pt_drive_state *states) {
    for (uint32_t k = 0; k < model->driver_count; k++)
        states[k] = model->first_drive_states[k];
    for (const pt_drive_state *kept = state->drives; kept < state->drives + state->drive_count; kept++) {
        const uint32_t k = kept->wall < model->wall_count ? model->walls[kept->wall].driver : PT_NO_DRIVER;
        if (k != PT_NO_DRIVER && model->drivers[k].wall == kept->wall)
            states[k] = *kept;
    }
}

void pt_drive_numbers(const pt_drive_state *state, double numbers[PT_DRIVE_NUMBERS]) {
    memcpy(numbers, (const char *)state + offsetof(pt_drive_state, departure),
           PT_DRIVE_NUMBERS * sizeof *numbers);
}

pt_drive_state pt_without_signed_zeros(pt_drive_state state) {
    double numbers[PT_DRIVE_NUMBERS];
    pt_drive_numbers(&state, numbers);
    for (size_t k = 0; k < PT_DRIVE_NUMBERS; k++)
        numbers[k] += 0.0;
    memcpy((char *)&state + offsetof(pt_drive_state, departure), numbers, sizeof numbers);
    return state;
}

bool pt_is_same_drive(const pt_drive_state *a, const pt_drive_state *b) {
    double numbers[2][PT_DRIVE_NUMBERS];
    pt_drive_numbers(a, numbers[0]);
    pt_drive_numbers(b, numbers[1]);
    bool is_same = true;
    for (size_t k = 0; k < PT_DRIVE_NUMBERS; k++)
        is_same &= numbers[0][k] == numbers[1][k];
    return is_same;
}

void pt_depart_walls(const pt_model *model, uint64_t step, const pt_drive_state *states, pt_pose *poses) {
    for (uint32_t index = 0; index < model->driver_count; index++) {
        const pt_driver *driver = &model->drivers[index];
        const pt_drive_command command = pt_command_at(model, driver, step, true);
        for (uint32_t k = 0; k < driver->part_count; k++) {
            const pt_wall *wall = &model->walls[model->driven_walls[driver->first_part + k]];
            pt_depart_pose(driver, &states[index], &command, wall, &poses[wall->pose]);
            if (driver->has_body)
                poses[wall->pose].mobility =
                    pt_mobility_of(&driver->body, &states[index].body, &command.carriage);
        }
    }
}
