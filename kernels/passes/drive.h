/* The pass after each step: the drivers take that step's loads, and pose their walls for the next. A team of
 * lanes notes the gains of a driver's sums, and then goes through the stages, waiting for all its lanes after
 * each. */
#ifndef PT_DRIVE_H
#define PT_DRIVE_H

#include "kernels/passes/wall_sums.h"
#include "kernels/physics/body_step.h"
#include "kernels/physics/wall_travel.h"

#define PT_DRIVE_STAGES 4
#define PT_CORNERS 8U
#define PT_MOST_DRIVEN_STRIPES 32U /* since each step reads them all */

/* For each wall, and then each driver's gauge. A step's load is what the sums over steps have gained. */
typedef struct pt_step_load {
    pt_exact_sum seen[PT_LOAD_PARTS], gained[PT_LOAD_PARTS];
    double value[PT_LOAD_PARTS];
} pt_step_load;

typedef struct pt_drive_args {
    pt_force_args forces;
    const pt_driver *drivers;
    const uint32_t *parts;
    const pt_drive_command *commands, *next_commands;
    const pt_drive_state *states;
    pt_drive_state *next_states;
    pt_pose *next_poses; /* those of driven walls come as their motions give them */
    const pt_pose *listed_poses;
    pt_load_stripes stripes;
    pt_step_load *loads;
    pt_steering steering;
    double kick, dt;
    double per_tile;             /* a driver answers the mean load of a tile */
    double listed_travel;        /* from `listed_poses`, for which the lists hold */
    double listed_displacement;  /* in a step, likewise */
    double longest_displacement; /* that is no fault */
} pt_drive_args;

typedef struct pt_drive_lane {
    uint32_t lane, lanes;
    bool rehearses; /* one of the last two stages, and writes nothing */
} pt_drive_lane;

/* A driver's sums are those of each part, its force and a body's torque, and then those of any gauge. */
typedef struct pt_sum_place {
    uint32_t row, part;
} pt_sum_place;

PT_SHARED uint32_t pt_sums_of_a_part(const pt_driver *driver) {
    return driver->has_body ? 6 : 3;
}

PT_SHARED uint32_t pt_driver_sum_count(const pt_driver *driver) {
    return driver->part_count * pt_sums_of_a_part(driver) + (driver->is_gauged ? PT_GAUGE_PARTS : 0);
}

PT_SHARED pt_sum_place pt_driver_sum(const pt_drive_args *args, uint32_t index, uint32_t k) {
    const pt_driver *driver = &args->drivers[index];
    const uint32_t each = pt_sums_of_a_part(driver);
    const pt_sum_place place = {k / each < driver->part_count ? args->parts[driver->first_part + k / each]
                                                              : pt_gauge_row(&args->forces.walls, index),
                                k % each};
    return place;
}

PT_SHARED const uint64_t *pt_bin_of(const pt_drive_args *args, pt_sum_place place, uint32_t stripe,
                                    uint32_t bin) {
    return &args->stripes.bins[pt_striped_bin(
        &args->stripes, stripe, place.row * PT_BINS_PER_WALL + (size_t)place.part * PT_SUM_BINS + bin)];
}

/* `total` is that of all stripes. */
PT_SHARED void pt_note_gain(const pt_drive_args *args, pt_sum_place place, uint32_t bin, uint64_t total) {
    pt_step_load *load = &args->loads[place.row];
    load->gained[place.part].bin[bin] = total - load->seen[place.part].bin[bin];
    load->seen[place.part].bin[bin] = total;
}

/* With one lane. */
PT_SHARED void pt_note_gains(const pt_drive_args *args, uint32_t index) {
    for (uint32_t k = 0; k < pt_driver_sum_count(&args->drivers[index]); k++) {
        const pt_sum_place place = pt_driver_sum(args, index, k);
        uint64_t totals[PT_SUM_BINS] = {0};
        for (uint32_t stripe = 0; stripe < args->stripes.count; stripe++)
            for (uint32_t bin = 0; bin < PT_SUM_BINS; bin++)
                totals[bin] += *pt_bin_of(args, place, stripe, bin);
        for (uint32_t bin = 0; bin < PT_SUM_BINS; bin++)
            pt_note_gain(args, place, bin, totals[bin]);
    }
}

PT_SHARED void pt_value_gains(const pt_drive_args *args, uint32_t index, uint32_t lane, uint32_t lanes) {
    for (uint32_t k = lane; k < pt_driver_sum_count(&args->drivers[index]); k += lanes) {
        const pt_sum_place place = pt_driver_sum(args, index, k);
        pt_step_load *load = &args->loads[place.row];
        load->value[place.part] = pt_sum_value(&load->gained[place.part]);
    }
}

PT_SHARED void pt_run_servos(const pt_drive_args *args, const pt_drive_command *command, const double gauge[],
                             const double force[3], pt_drive_state *state) {
    pt_stroke *stroke = &state->stroke;
    double load[3];
    double velocity[3] = {0, 0, 0};
    pt_turn_back(command->stroke_turn, force, load);
    PT_FOR_UNROLLED (k, PT_MOST_SERVOS) {
        const pt_servo *servo = &command->servos[k];
        if ((uint32_t)k >= command->servo_count) {
            const pt_servo_memory blank = {0, 0, 0, 0};
            state->memory[k] = blank;
            continue;
        }
        const double speed =
            pt_servo_speed(servo, &state->memory[k], pt_dot3(stroke->velocity, servo->direction),
                           -pt_dot3(load, servo->direction), args->per_tile * gauge[PT_GAUGED_STIFFNESS],
                           args->per_tile * gauge[PT_GAUGED_DAMPING], args->dt);
        pt_scale_add3(servo->direction, speed, velocity, velocity);
    }
    pt_copy3(velocity, stroke->velocity);
    pt_scale_add3(velocity, args->dt, stroke->shift, stroke->shift);
}

/* A body that is absent keeps its place on the carriage and, where it is free, the velocities that it will
 * appear with. */
PT_SELDOM pt_body_state pt_carried_body(const pt_body *body, pt_body_state state, pt_carriage carriage,
                                        pt_carriage next) {
    const pt_attitude now = pt_attitude_of(body, &state, &carriage);
    const pt_attitude then = pt_attitude_of(body, &state, &next);
    double coordinates[PT_COORDINATES];
    double velocity[3];
    pt_body_coordinates(&state, &now, &carriage, coordinates);
    pt_pivot_velocity(&state, &now, velocity);
    pt_launch_body(body, &next, velocity, state.spin, &state);
    for (int axis = 0; axis < 3; axis++)
        state.centre[axis] = next.point[axis] + coordinates[axis] + then.arm[axis];
    return state;
}

PT_SHARED void pt_step_body(const pt_drive_args *args, const pt_driver *driver, const pt_carriage *carriage,
                            const pt_carriage *next, pt_body_load load, pt_body_state *state) {
    const pt_wall *wall = &args->forces.walls.at[driver->wall];
    if (!pt_is_during(args->forces.walls.time, wall->from, wall->until)) {
        *state = pt_carried_body(&driver->body, *state, *carriage, *next);
        return;
    }
    const pt_kick_times times = {args->kick, 0.5 * args->dt, args->dt};
    pt_carriage midway = *next;
    pt_spin_on(next->turn, next->spin, -times.lead, midway.turn);
    const pt_body_course course = pt_kick_body(&driver->body, state, carriage, &midway, load, times);
    pt_drift_body(&driver->body, state, &course, next, args->dt);
}

PT_SHARED void pt_step_driver(const pt_drive_args *args, uint32_t index) {
    const pt_driver *driver = &args->drivers[index];
    const pt_drive_command *command = &args->commands[index];
    const pt_drive_command *next = &args->next_commands[index];
    const pt_walls *walls = &args->forces.walls;
    const double *gauge = args->loads[pt_gauge_row(walls, index)].value;
    pt_drive_state state = args->states[index];
    pt_body_load load = {{0, 0, 0}, {0, 0, 0}};
    for (uint32_t k = 0; k < driver->part_count; k++) {
        const uint32_t part = args->parts[driver->first_part + k];
        pt_add_part_load(&state, &walls->poses[walls->at[part].pose], args->loads[part].value, args->per_tile,
                         &load);
    }
    const pt_carriage carriage = driver->is_gauged ? pt_stroked(command, &state.stroke) : command->carriage;
    if (driver->is_steered) {
        const double force[3] = {load.force[0], load.force[1], load.force[2]};
        pt_stroke stroke = state.stroke;
        pt_steer(&args->forces.space, walls, driver->wall, &args->steering,
                 gauge[PT_GAUGED_JAMS] > 0 ? force : NULL, args->dt, &stroke);
        state.stroke = stroke;
    } else if (driver->is_gauged) {
        pt_run_servos(args, command, gauge, load.force, &state);
    }
    if (driver->has_body) {
        const pt_carriage next_carriage =
            driver->is_gauged ? pt_stroked(next, &state.stroke) : next->carriage;
        pt_scale_add3(command->applied.force, 1, load.force, load.force);
        pt_scale_add3(command->applied.torque, 1, load.torque, load.torque);
        pt_step_body(args, driver, &carriage, &next_carriage, load, &state.body);
    }
    state.departure = pt_departure_of(driver, &state, next);
    args->next_states[index] = state;
}

/* The wall pass knew only the old velocities. Half of this brings its power to that of their mean with the
 * new. */
PT_SHARED pt_load pt_power_lacking(const double on_part[6], const pt_pose *was, const pt_pose *pose) {
    double arm[3];
    pt_sub3(was->torque_about, was->point, arm);
    const pt_vec3 force = pt_narrow(on_part);
    const pt_vec3 torque = pt_add(pt_cross(pt_narrow(arm), force), pt_narrow(on_part + 3));
    pt_load load = {{0}};
    load.part[PT_LOAD_PARTS - 1] = pt_dot(force, pt_sub(was->velocity, pose->velocity)) +
                                   (pose->is_body ? pt_dot(torque, pt_sub(was->spin, pose->spin)) : 0.0F);
    return load;
}

/* Another lane writes the mobility meanwhile. A memcpy of the rest will not do: nvcc 13.0 stores past its
 * end. */
PT_SHARED void pt_store_departed(const pt_pose *pose, pt_pose *to) {
    PT_FOR_UNROLLED (row, 3)
        pt_copy3(pose->rotation[row], to->rotation[row]);
    pt_copy3(pose->point, to->point);
    pt_copy3(pose->torque_about, to->torque_about);
    to->velocity = pose->velocity;
    to->spin = pose->spin;
    to->belt = pose->belt;
    to->belt_axis = pose->belt_axis;
    to->is_body = pose->is_body;
}

PT_SHARED void pt_pose_parts(const pt_drive_args *args, uint32_t index, pt_drive_lane own) {
    const pt_driver *driver = &args->drivers[index];
    for (uint32_t k = own.lane; k < driver->part_count; k += own.lanes) {
        const uint32_t part = args->parts[driver->first_part + k];
        const pt_wall *wall = &args->forces.walls.at[part];
        pt_pose pose = args->next_poses[wall->pose];
        pt_depart_pose(driver, &args->next_states[index], &args->next_commands[index], wall, &pose);
        const pt_load power =
            pt_power_lacking(args->loads[part].value, &args->forces.walls.poses[wall->pose], &pose);
        if (own.rehearses)
            continue;
        pt_sum_load(&args->stripes, 0, part, power, 0.5F);
        pt_store_departed(&pose, &args->next_poses[wall->pose]);
    }
    /* On a GPU, the last lane works beside the first. */
    if (own.lane != own.lanes - 1 || !driver->has_body)
        return;
    const pt_mobility mobility =
        pt_mobility_of(&driver->body, &args->next_states[index].body, &args->next_commands[index].carriage);
    for (uint32_t k = 0; k < (own.rehearses ? 0 : driver->part_count); k++)
        args->next_poses[args->forces.walls.at[args->parts[driver->first_part + k]].pose].mobility = mobility;
}

PT_SHARED void pt_report_runaway(const pt_force_args *forces, pt_fault_kind kind, uint32_t wall) {
    pt_atomic_min(&forces->control->runaway, (uint64_t)kind << 32 | wall);
    pt_atomic_min(&forces->control->stop_age, forces->age + 1);
}

/* Ends the batch where a corner outruns the lists, as a particle would: in this step, or since they were
 * made. */
PT_SHARED void pt_watch_corner(const pt_drive_args *args, uint32_t part, int corner, bool in_step,
                               bool rehearses) {
    const pt_force_args *forces = &args->forces;
    const pt_wall *wall = &forces->walls.at[part];
    const pt_pose *from = (in_step ? forces->walls.poses : args->listed_poses) + wall->pose;
    const double squared =
        pt_corner_travel_squared(&forces->space, wall, from, &args->next_poses[wall->pose], corner);
    const double allowed =
        in_step ? fmin(args->listed_displacement, args->longest_displacement) : args->listed_travel;
    if ((squared <= allowed * allowed) | rehearses ||
        !pt_is_during(forces->walls.time, wall->from, wall->until))
        return;
    pt_atomic_min(&forces->control->stop_age, forces->age + 1);
    if (!in_step)
        return;
    pt_atomic_add(&forces->control->close_calls, 1);
    pt_atomic_max(&forces->control->driven_displacement, pt_float_bits(sqrtf((float)squared)));
    if (!(squared <= args->longest_displacement * args->longest_displacement))
        pt_report_runaway(forces, PT_FAULT_WALL_TOO_FAST, part);
}

PT_SHARED bool pt_has_left(const pt_drive_args *args, uint32_t index) {
    const pt_driver *driver = &args->drivers[index];
    const pt_walls *walls = &args->forces.walls;
    const pt_wall *own = &walls->at[driver->wall];
    double velocity[3];
    for (int axis = 0; axis < 3; axis++) {
        const bool is_unlimited = pt_has_bit(driver->body.free, axis) && isinf(driver->body.limits[axis].low);
        velocity[axis] = is_unlimited ? args->next_states[index].body.velocity[axis] : 0;
    }
    bool has_left = driver->has_body && pt_is_during(walls->time, own->from, own->until);
    for (uint32_t k = 0; has_left && k < driver->part_count; k++) {
        const pt_wall *wall = &walls->at[args->parts[driver->first_part + k]];
        has_left = pt_is_leaving(&args->forces.space, wall, &args->next_poses[wall->pose], velocity);
    }
    return has_left;
}

PT_SHARED void pt_watch_parts(const pt_drive_args *args, uint32_t index, pt_drive_lane own) {
    const pt_driver *driver = &args->drivers[index];
    for (uint32_t k = own.lane; k < 2 * PT_CORNERS * driver->part_count; k += own.lanes) {
        const uint32_t watch = k / PT_CORNERS; /* two for each part */
        pt_watch_corner(args, args->parts[driver->first_part + watch / 2], (int)(k % PT_CORNERS),
                        watch % 2 == 0, own.rehearses);
    }
    if (own.lane == own.lanes - 1 && pt_has_left(args, index) && !own.rehearses)
        pt_report_runaway(&args->forces, PT_FAULT_BODY_LEFT, driver->wall);
}

PT_SHARED void pt_drive(const pt_drive_args *args, uint32_t index, int stage, pt_drive_lane own) {
    if (stage == 0)
        pt_value_gains(args, index, own.lane, own.lanes);
    else if (stage == 1 && own.lane == 0)
        pt_step_driver(args, index);
    else if (stage == 2)
        pt_pose_parts(args, index, own);
    else if (stage == 3)
        pt_watch_parts(args, index, own);
}

#endif
