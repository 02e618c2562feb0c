/* A body's leapfrog step, with its springs, dampers and limits. docs/physics.md has the scheme. */
#ifndef PT_BODY_STEP_H
#define PT_BODY_STEP_H

#include "kernels/physics/body.h"

#define PT_MOST_RELEASES 6 /* from limits in a step, lest they go round in a circle */
/* Radians in a step, below which the last spin foretells the attitude well enough. */
#define PT_SMALL_TURN 1e-3

/* Adds the springs and dampers, which act at the pivot. */
PT_SHARED void pt_add_restraints(const pt_body *body, const pt_body_state *state, const pt_attitude *now,
                                 const pt_carriage *carriage, pt_body_load *load) {
    double coordinates[PT_COORDINATES];
    double pull[PT_COORDINATES];
    double moment[3];
    pt_body_coordinates(state, now, carriage, coordinates);
    pt_body_rates(state, now, carriage, pull);
    PT_FOR_UNROLLED (k, PT_COORDINATES)
        coordinates[k] *= body->spring[k];
    if (body->has_rotation_vector)
        pt_torque_of_loads(state->turn, state->angles, coordinates + PT_FIRST_ANGLE);
    PT_FOR_UNROLLED (k, PT_COORDINATES)
        pull[k] = -(coordinates[k] + body->damping[k] * pull[k]);
    pt_turn_vector(carriage->turn, pull + PT_FIRST_ANGLE, pull + PT_FIRST_ANGLE);
    pt_cross3(pull, now->arm, moment);
    for (int axis = 0; axis < 3; axis++) {
        load->force[axis] += pull[axis];
        load->torque[axis] += pull[PT_FIRST_ANGLE + axis] + moment[axis];
    }
}

/* How a body goes on from one step. */
typedef struct pt_body_course {
    uint32_t free;                   /* without those that have met a limit */
    double rates[PT_COORDINATES];    /* given for the others */
    double ends[PT_COORDINATES];     /* likewise: where they will be */
    double pushes[PT_COORDINATES];   /* that hold them, over the mass */
    double velocity[3], momentum[3]; /* as they would be with nothing held */
    double turning[3];               /* from the carriage, in its axes */
} pt_body_course;

/* Finds the rates of the free angles, and what holds the others to theirs. Leaves all rates in `turning` too.
 */
PT_SHARED void pt_solve_turning(const pt_matrix *gyration, const double impulse[3], pt_body_course *course) {
    const uint32_t free = course->free >> PT_FIRST_ANGLE;
    const pt_matrix response = pt_inverse_of_part(gyration, free);
    double *rates = course->rates + PT_FIRST_ANGLE;
    double left[3];
    PT_FOR_UNROLLED (k, 3)
        rates[k] = pt_has_bit(free, k) ? 0 : rates[k];
    PT_FOR_UNROLLED (k, 3)
        left[k] = impulse[k] - pt_dot3(gyration->row[k], rates);
    PT_FOR_UNROLLED (k, 3)
        rates[k] += pt_dot3(response.row[k], left);
    PT_FOR_UNROLLED (k, 3)
        course->pushes[PT_FIRST_ANGLE + k] = pt_dot3(gyration->row[k], rates) - impulse[k];
    pt_copy3(rates, course->turning);
}

/* Sets the velocities that fit the course, at a time when the body is as in `joint`, and the carriage is
 * `then`. `arm` is the body's at the step. */
PT_SHARED void pt_follow_course(const pt_body *body, const pt_joint *joint, const double arm[3],
                                const pt_carriage *then, pt_body_course *course, pt_body_state *state) {
    const pt_matrix *axes = &joint->axes;
    const uint32_t free = course->free;
    double taken[3]; /* by the pivot, of the velocity */
    double impulse[3];
    double spin[3];
    PT_FOR_UNROLLED (k, 3)
        taken[k] = pt_has_bit(free, k) ? 0 : course->velocity[k] - then->velocity[k] - course->rates[k];
    pt_cross3(arm, taken, impulse);
    pt_scale_add3(impulse, 1, course->momentum, impulse);
    pt_apply_transposed(axes, impulse, impulse);
    pt_apply_transposed(axes, then->spin, spin);

    double own_arm[3];
    pt_apply_transposed(axes, arm, own_arm);
    pt_matrix gyration = pt_held_gyration(joint, own_arm, free);
    PT_FOR_UNROLLED (k, 3)
        impulse[k] -= pt_dot3(gyration.row[k], spin);
    if (body->has_rotation_vector) {
        pt_foreshorten(joint, impulse);
        gyration = pt_foreshortened_tensor(joint, gyration);
    }
    pt_solve_turning(&gyration, impulse, course);
    if (body->has_rotation_vector)
        pt_foreshorten(joint, course->turning);
    pt_scale_add3(course->turning, 1, spin, spin);

    double swing[3];
    pt_cross3(spin, joint->arm, swing);
    pt_apply(axes, swing, swing);
    pt_apply(axes, spin, state->spin);
    pt_apply(&joint->gyration, spin, spin);
    pt_apply(axes, spin, state->momentum);
    PT_FOR_UNROLLED (k, 3) {
        const double carried = then->velocity[k] + swing[k];
        state->velocity[k] = pt_has_bit(free, k) ? course->velocity[k] : carried + course->rates[k];
        course->rates[k] = pt_has_bit(free, k) ? course->velocity[k] - carried : course->rates[k];
        course->pushes[k] = state->velocity[k] - course->velocity[k];
    }
}

/* Frees the first coordinate that its limit would have to pull. False if there is none. */
PT_SHARED bool pt_leave_limit(const pt_body *body, pt_body_course *course) {
    uint32_t pulled = 0;
    PT_FOR_UNROLLED (k, PT_COORDINATES) {
        const bool is_pulled =
            course->ends[k] != (course->pushes[k] > 0 ? body->limits[k].low : body->limits[k].high);
        pulled |= is_pulled && course->pushes[k] != 0 ? 1U << k : 0U;
    }
    pulled &= body->free & ~course->free;
    course->free |= pulled & (0U - pulled);
    return pulled != 0;
}

/* Holds each coordinate that would pass a limit in this step, so that it ends there. False if none would. */
PT_SHARED bool pt_meet_limits(const pt_body *body, const double coordinates[PT_COORDINATES], double dt,
                              pt_body_course *course) {
    const uint32_t was_free = course->free;
    const double per_step = 1 / dt;
    PT_FOR_UNROLLED (k, PT_COORDINATES) {
        const double end = coordinates[k] + course->rates[k] * dt;
        if (pt_has_bit(was_free, k) && (end < body->limits[k].low || end > body->limits[k].high)) {
            course->free &= ~(1U << k);
            course->ends[k] = end < body->limits[k].low ? body->limits[k].low : body->limits[k].high;
            course->rates[k] = (course->ends[k] - coordinates[k]) * per_step;
        }
    }
    return course->free != was_free;
}

/* The times of a kick, in seconds. */
typedef struct pt_kick_times {
    double kick; /* for which the load acts */
    double lead; /* of the new velocities over the position */
    double dt;
} pt_kick_times;

/* `then` is the carriage at the time of the new velocities. */
PT_SHARED pt_body_course pt_kick_body(const pt_body *body, pt_body_state *state, const pt_carriage *carriage,
                                      const pt_carriage *then, pt_body_load load, pt_kick_times times) {
    const pt_attitude now = pt_attitude_of(body, state, carriage);
    const double per_mass = times.kick / body->mass;
    double coordinates[PT_COORDINATES];
    pt_body_course course = {body->free, {0}, {0}, {0}, {0}, {0}, {0}};
    pt_body_coordinates(state, &now, carriage, coordinates);
    if (body->is_restrained)
        pt_add_restraints(body, state, &now, carriage, &load);
    pt_scale_add3(load.force, per_mass, state->velocity, course.velocity);
    pt_scale_add3(load.torque, per_mass, state->momentum, course.momentum);
    /* The attitude at the time of the new velocities depends on them. */
    double *turning = course.turning;
    pt_sub3(state->spin, then->spin, turning);
    pt_turn_back(then->turn, turning, turning);
    const bool is_fast =
        4 * times.lead * times.lead * pt_dot3(turning, turning) > PT_SMALL_TURN * PT_SMALL_TURN;
    for (int rounds = is_fast ? 2 : 1; rounds > 0; rounds--) {
        double turn[4];
        pt_spin_on(state->turn, turning, times.lead, turn);
        const pt_joint joint = pt_joint_of(body, state, then, turn);
        int releases = PT_MOST_RELEASES;
        do
            pt_follow_course(body, &joint, now.arm, then, &course, state);
        while (pt_meet_limits(body, coordinates, times.dt, &course) ||
               (releases-- > 0 && pt_leave_limit(body, &course)));
        if (pt_has_turning_joint(body))
            pt_turn_vector(joint.turn, turning, turning);
    }
    return course;
}

/* Along a free axis the centre moves, and not the pivot, which keeps the angular momentum exactly. */
PT_SHARED void pt_drift_body(const pt_body *body, pt_body_state *state, const pt_body_course *course,
                             const pt_carriage *next, double dt) {
    pt_spin_on(state->turn, course->turning, dt, state->turn);
    PT_FOR_UNROLLED (k, 3)
        state->turn[1 + k] = pt_has_bit(body->free, PT_FIRST_ANGLE + k) ? state->turn[1 + k] : 0;
    pt_scale_add3(course->rates + PT_FIRST_ANGLE, dt, state->angles, state->angles);
    if (body->has_rotation_vector)
        pt_rotation_vector(state->turn, state->angles);
    const pt_attitude then = pt_attitude_of(body, state, next);
    PT_FOR_UNROLLED (k, 3)
        state->centre[k] = pt_has_bit(course->free, k) ? state->centre[k] + state->velocity[k] * dt
                                                       : next->point[k] + course->ends[k] + then.arm[k];
}

#endif
