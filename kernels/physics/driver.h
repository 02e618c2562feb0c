/* A driver moves a wall and its parts in answer to the particles: as a body, by servos, or where it is
 * steered. Their poses are those of their motions, followed by the driver's departure from that. */
#ifndef PT_DRIVER_H
#define PT_DRIVER_H

#include "kernels/physics/body.h"
#include "kernels/physics/servo.h"
#include "kernels/physics/wall.h"

typedef struct pt_driver {
    uint32_t wall;
    uint32_t first_part, part_count; /* among the parts of all drivers; the wall itself is one */
    bool has_body, is_steered, is_gauged;
    double pivot[3]; /* that the carriage carries, as the scene gives it */
    pt_body body;
} pt_driver;

/* Of servos or steering, in a frame that the moves after the servos turn. */
typedef struct pt_stroke {
    double shift[3], velocity[3];
} pt_stroke;

typedef struct pt_drive_state {
    uint64_t wall;
    pt_placement departure; /* it follows from the rest, and is all that a picture needs */
    pt_stroke stroke;
    pt_servo_memory memory[PT_MOST_SERVOS];
    pt_body_state body;
} pt_drive_state;

/* All that the time alone decides, for one driver at one step. Its velocities are `lag` seconds old. */
typedef struct pt_drive_command {
    pt_carriage carriage;
    double lag;
    pt_body_load applied; /* with the weight */
    double stroke_turn[4], stroke_spin[3];
    uint32_t servo_count;
    pt_servo servos[PT_MOST_SERVOS];
} pt_drive_command;

/* The command's carriage, moved on by the stroke. */
PT_SHARED pt_carriage pt_stroked(const pt_drive_command *command, const pt_stroke *stroke) {
    pt_carriage carriage = command->carriage;
    double shift[3];
    double velocity[3];
    double sweep[3];
    pt_turn_vector(command->stroke_turn, stroke->shift, shift);
    pt_turn_vector(command->stroke_turn, stroke->velocity, velocity);
    pt_cross3(command->stroke_spin, shift, sweep);
    for (int axis = 0; axis < 3; axis++) {
        carriage.point[axis] += shift[axis];
        carriage.velocity[axis] += velocity[axis] + sweep[axis];
    }
    return carriage;
}

PT_SHARED pt_placement pt_departure_of(const pt_driver *driver, const pt_drive_state *state,
                                       const pt_drive_command *command) {
    pt_placement departure = {{1, 0, 0, 0}, {0, 0, 0}};
    if (!driver->has_body) {
        pt_turn_vector(command->stroke_turn, state->stroke.shift, departure.shift);
        return departure;
    }
    const pt_carriage *carriage = &command->carriage;
    double centre[3]; /* as the motion alone would leave it */
    departure.turn[0] = state->body.turn[0];
    pt_turn_vector(carriage->turn, state->body.turn + 1, departure.turn + 1);
    pt_turn_vector(carriage->turn, driver->body.arm, centre);
    pt_scale_add3(centre, 1, carriage->point, centre);
    pt_turn_vector(departure.turn, centre, centre);
    pt_sub3(state->body.centre, centre, departure.shift);
    return departure;
}

/* The velocity that a spin gave `lag` seconds ago to a point which is now at `point`. */
PT_SHARED void pt_swing_about(const double centre[3], const double spin[3], double lag, const double point[3],
                              double swing[3]) {
    double arm[3];
    pt_sub3(point, centre, arm);
    pt_cross3(spin, arm, swing);
    pt_scale_add3(swing, -lag, arm, arm);
    pt_cross3(spin, arm, swing);
}

/* Takes a point of one of the driver's walls from where its motion alone has it. Its turn is left alone. */
PT_SHARED void pt_depart(const pt_driver *driver, const pt_drive_state *state,
                         const pt_drive_command *command, pt_carriage *at) {
    const pt_carriage *carriage = &command->carriage;
    if (!driver->has_body) {
        const pt_carriage stroked = pt_stroked(command, &state->stroke);
        for (int axis = 0; axis < 3; axis++) {
            at->point[axis] += state->departure.shift[axis];
            at->velocity[axis] += stroked.velocity[axis] - carriage->velocity[axis];
        }
        return;
    }
    /* What a part's own motion adds to the carriage's turns with the body. */
    double swing[3];
    pt_swing_about(carriage->point, carriage->spin, command->lag, at->point, swing);
    for (int axis = 0; axis < 3; axis++) {
        at->velocity[axis] -= carriage->velocity[axis] + swing[axis];
        at->spin[axis] -= carriage->spin[axis];
    }
    const pt_matrix rotation = pt_matrix_of(state->departure.turn);
    pt_apply(&rotation, at->velocity, at->velocity);
    pt_apply(&rotation, at->spin, at->spin);

    const pt_body_state *body = &state->body;
    pt_place_point(&state->departure, at->point, at->point);
    pt_swing_about(body->centre, body->spin, command->lag, at->point, swing);
    for (int axis = 0; axis < 3; axis++) {
        at->velocity[axis] += body->velocity[axis] + swing[axis];
        at->spin[axis] += body->spin[axis];
    }
}

/* All but the velocities and what the torque is about. */
PT_SHARED void pt_place_pose(const pt_placement *placement, pt_pose *pose) {
    const pt_matrix rotation = pt_matrix_of(placement->turn);
    pt_place_point(placement, pose->point, pose->point);
    PT_FOR_UNROLLED (k, 3) {
        double axis[3] = {pose->rotation[0][k], pose->rotation[1][k], pose->rotation[2][k]};
        pt_apply(&rotation, axis, axis);
        PT_FOR_UNROLLED (row, 3)
            pose->rotation[row][k] = axis[row];
    }
    pose->belt = pt_turned(&rotation, pose->belt);
    pose->belt_axis = pt_turned(&rotation, pose->belt_axis);
}

/* From the pose of a wall's motion to its own, but for a body's mobility. */
PT_SHARED void pt_depart_pose(const pt_driver *driver, const pt_drive_state *state,
                              const pt_drive_command *command, const pt_wall *wall, pt_pose *pose) {
    pt_carriage at = {{1, 0, 0, 0},
                      {pose->point[0], pose->point[1], pose->point[2]},
                      {pose->velocity.x, pose->velocity.y, pose->velocity.z},
                      {pose->spin.x, pose->spin.y, pose->spin.z}};
    pt_depart(driver, state, command, &at);
    pt_place_pose(&state->departure, pose);
    pose->velocity = pt_narrow(at.velocity);
    pose->spin = pt_narrow(at.spin);
    pose->is_body = driver->has_body;
    if (wall->torque_point == PT_AT_PIVOT)
        pt_copy3(command->carriage.point, pose->torque_about);
    if (wall->torque_point != PT_FIXED_POINT)
        pt_place_point(&state->departure, pose->torque_about, pose->torque_about);
}

/* Adds the force and torque on one of its walls, which had this pose. */
PT_SHARED void pt_add_part_load(const pt_drive_state *state, const pt_pose *pose, const double on_part[6],
                                double share, pt_body_load *load) {
    double arm[3];
    double torque[3];
    pt_sub3(pose->torque_about, state->body.centre, arm);
    pt_cross3(arm, on_part, torque);
    pt_scale_add3(on_part + 3, 1, torque, torque);
    pt_scale_add3(on_part, share, load->force, load->force);
    pt_scale_add3(torque, share, load->torque, load->torque);
}

#endif
