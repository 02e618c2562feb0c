/* A rigid body with some of its six coordinates free. The others follow a carriage, which its wall's motion
 * moves. It slides along the world's axes, and turns about the carriage's. docs/physics.md has the scheme. */
#ifndef PT_BODY_H
#define PT_BODY_H

#include "kernels/physics/placement.h"
#include "kernels/physics/pose.h"

#define PT_COORDINATES 6 /* x, y and z of the pivot, and then the three angles; all from the carriage */
#define PT_FIRST_ANGLE 3
#define PT_ANGLE_BITS 070U

typedef struct pt_body {
    double mass;
    double gyration[3][3];    /* the inertia about the centre, over the mass */
    double arm[3];            /* from the pivot to the centre; like the inertia, before any turn */
    uint32_t free;            /* a bit for each coordinate */
    bool has_rotation_vector; /* its angles are that, and not those that it has turned through */
    double spring[PT_COORDINATES], damping[PT_COORDINATES];
    pt_interval limits[PT_COORDINATES];
} pt_body;

/* Velocities are half a step behind, as those of particles are. */
typedef struct pt_body_state {
    double centre[3], velocity[3];
    double turn[4], angles[3];   /* from the carriage, in its axes */
    double spin[3], momentum[3]; /* the second is the angular one about the centre, over the mass */
} pt_body_state;

typedef struct pt_body_load {
    double force[3], torque[3]; /* at the centre */
} pt_body_load;

/* A body as it is turned at one time. */
typedef struct pt_attitude {
    double turn[4], arm[3];
} pt_attitude;

PT_SHARED bool pt_has_bit(uint32_t bits, int bit) {
    return (bits >> bit & 1U) != 0;
}

PT_SHARED pt_attitude pt_attitude_of(const pt_body *body, const pt_body_state *state,
                                     const pt_carriage *carriage) {
    pt_attitude now;
    pt_join_turns(carriage->turn, state->turn, now.turn);
    pt_turn_vector(now.turn, body->arm, now.arm);
    return now;
}

PT_SHARED void pt_body_coordinates(const pt_body_state *state, const pt_attitude *now,
                                   const pt_carriage *carriage, double coordinates[PT_COORDINATES]) {
    for (int axis = 0; axis < 3; axis++) {
        coordinates[axis] = state->centre[axis] - now->arm[axis] - carriage->point[axis];
        coordinates[PT_FIRST_ANGLE + axis] = state->angles[axis];
    }
}

PT_SHARED void pt_body_rates(const pt_body_state *state, const pt_attitude *now, const pt_carriage *carriage,
                             double rates[PT_COORDINATES]) {
    pt_cross3(now->arm, state->spin, rates);
    for (int axis = 0; axis < 3; axis++)
        rates[axis] += state->velocity[axis] - carriage->velocity[axis];
    pt_sub3(state->spin, carriage->spin, rates + PT_FIRST_ANGLE);
    pt_turn_back(carriage->turn, rates + PT_FIRST_ANGLE, rates + PT_FIRST_ANGLE);
}

/* Over the mass, about the centre. */
PT_SHARED void pt_angular_momentum(const pt_body *body, const double turn[4], const double spin[3],
                                   double momentum[3]) {
    double own[3];
    pt_turn_back(turn, spin, own);
    for (int axis = 0; axis < 3; axis++)
        momentum[axis] = pt_dot3(body->gyration[axis], own);
    pt_turn_vector(turn, momentum, momentum);
}

/* The moment of the part of a velocity that lies along the axes that are not free. */
PT_SHARED void pt_add_held_moment(uint32_t free, const double arm[3], const double velocity[3],
                                  double sum[3]) {
    const double held[3] = {pt_has_bit(free, 0) ? 0 : velocity[0], pt_has_bit(free, 1) ? 0 : velocity[1],
                            pt_has_bit(free, 2) ? 0 : velocity[2]};
    double moment[3];
    pt_cross3(arm, held, moment);
    pt_scale_add3(moment, 1, sum, sum);
}

/* The angular impulse, over the mass, that gives a spin at the attitude `then`. Where the pivot is held, that
 * includes the impulse on it, which acts across `arm`. */
PT_SHARED void pt_impulse_for(const pt_body *body, uint32_t free, const double arm[3],
                              const pt_attitude *then, const double spin[3], double impulse[3]) {
    double velocity[3];
    pt_angular_momentum(body, then->turn, spin, impulse);
    pt_cross3(spin, then->arm, velocity);
    pt_add_held_moment(free, arm, velocity, impulse);
}

/* From an angular impulse about each of the axes to the rate about each. It is 0 for those that are held. */
PT_SHARED void pt_turning_response(const pt_body *body, uint32_t free, const double arm[3],
                                   const pt_attitude *then, double axes[3][3], double response[3][3]) {
    double columns[3][3];
    PT_FOR_UNROLLED (k, 3) {
        double impulse[3];
        pt_impulse_for(body, free, arm, then, axes[k], impulse);
        PT_FOR_UNROLLED (row, 3)
            columns[k][row] = pt_has_bit(free, PT_FIRST_ANGLE + k) && pt_has_bit(free, PT_FIRST_ANGLE + row)
                                  ? pt_dot3(axes[row], impulse)
                              : k == row ? 1.0
                                         : 0.0;
    }
    PT_FOR_UNROLLED (row, 3)
        pt_cross3(columns[(row + 1) % 3], columns[(row + 2) % 3], response[row]);
    const double per_determinant = 1 / pt_dot3(response[0], columns[0]);
    PT_FOR_UNROLLED (row, 3)
        PT_FOR_UNROLLED (k, 3)
            response[row][k] *= pt_has_bit(free, PT_FIRST_ANGLE + row) ? per_determinant : 0;
}

/* Adds the springs and dampers, which act at the pivot. */
PT_SHARED void pt_add_restraints(const pt_body *body, const pt_body_state *state, const pt_attitude *now,
                                 const pt_carriage *carriage, pt_body_load *load) {
    double coordinates[PT_COORDINATES];
    double pull[PT_COORDINATES];
    double moment[3];
    pt_body_coordinates(state, now, carriage, coordinates);
    pt_body_rates(state, now, carriage, pull);
    PT_FOR_UNROLLED (k, PT_COORDINATES)
        pull[k] = -(body->spring[k] * coordinates[k] + body->damping[k] * pull[k]);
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
    double velocity[3], momentum[3]; /* as they would be with nothing held */
} pt_body_course;

/* Sets the velocities that fit the course `lead` seconds on, when the carriage has those of `then`. The
 * attitude of that time depends on the spin, so this takes two rounds. */
PT_SHARED void pt_follow_course(const pt_body *body, const pt_attitude *now, const pt_carriage *then,
                                double lead, pt_body_course *course, pt_body_state *state) {
    const uint32_t free = course->free;
    double axes[3][3];
    double wanted[3];
    double left[3];
    pt_turned_axes(then->turn, axes);
    double held_spin[3] = {then->spin[0], then->spin[1], then->spin[2]};
    PT_FOR_UNROLLED (k, 3) {
        pt_scale_add3(axes[k], pt_has_bit(free, PT_FIRST_ANGLE + k) ? 0 : course->rates[PT_FIRST_ANGLE + k],
                      held_spin, held_spin);
        left[k] = course->velocity[k] - then->velocity[k] - course->rates[k];
        wanted[k] = course->momentum[k];
    }
    pt_add_held_moment(free, now->arm, left, wanted);
    pt_attitude middle;
    for (int round = 0; round < 2; round++) {
        double response[3][3];
        pt_spin_on(now->turn, state->spin, lead, middle.turn);
        pt_turn_vector(middle.turn, body->arm, middle.arm);
        pt_turning_response(body, free, now->arm, &middle, axes, response);
        pt_impulse_for(body, free, now->arm, &middle, held_spin, left);
        pt_sub3(wanted, left, left);
        const double about[3] = {pt_dot3(axes[0], left), pt_dot3(axes[1], left), pt_dot3(axes[2], left)};
        memcpy(state->spin, held_spin, sizeof held_spin);
        PT_FOR_UNROLLED (k, 3) {
            const double rate = pt_dot3(response[k], about);
            pt_scale_add3(axes[k], rate, state->spin, state->spin);
            if (pt_has_bit(free, PT_FIRST_ANGLE + k))
                course->rates[PT_FIRST_ANGLE + k] = rate;
        }
    }
    double swing[3];
    pt_cross3(state->spin, middle.arm, swing);
    pt_angular_momentum(body, middle.turn, state->spin, state->momentum);
    PT_FOR_UNROLLED (k, 3) {
        const double carried = then->velocity[k] + swing[k];
        state->velocity[k] = pt_has_bit(free, k) ? course->velocity[k] : carried + course->rates[k];
        course->rates[k] = pt_has_bit(free, k) ? course->velocity[k] - carried : course->rates[k];
    }
}

/* Holds each coordinate that would pass a limit in this step, so that it ends there. False if none would. */
PT_SHARED bool pt_meet_limits(const pt_body *body, const double coordinates[PT_COORDINATES], double dt,
                              pt_body_course *course) {
    const uint32_t was_free = course->free;
    PT_FOR_UNROLLED (k, PT_COORDINATES) {
        const double end = coordinates[k] + course->rates[k] * dt;
        if (pt_has_bit(was_free, k) && (end < body->limits[k].low || end > body->limits[k].high)) {
            course->free &= ~(1U << k);
            course->ends[k] = end < body->limits[k].low ? body->limits[k].low : body->limits[k].high;
            course->rates[k] = (course->ends[k] - coordinates[k]) / dt;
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
    pt_body_course course = {body->free, {0}, {0}, {0}, {0}};
    pt_body_coordinates(state, &now, carriage, coordinates);
    pt_add_restraints(body, state, &now, carriage, &load);
    pt_scale_add3(load.force, per_mass, state->velocity, course.velocity);
    pt_scale_add3(load.torque, per_mass, state->momentum, course.momentum);
    do
        pt_follow_course(body, &now, then, times.lead, &course, state);
    while (pt_meet_limits(body, coordinates, times.dt, &course));
    return course;
}

/* Along a free axis the centre moves, and not the pivot, which keeps the angular momentum exactly. */
PT_SHARED void pt_drift_body(const pt_body *body, pt_body_state *state, const pt_body_course *course,
                             const pt_carriage *next, double dt) {
    pt_spin_on(state->turn, course->rates + PT_FIRST_ANGLE, dt, state->turn);
    pt_scale_add3(course->rates + PT_FIRST_ANGLE, dt, state->angles, state->angles);
    if (body->has_rotation_vector)
        pt_rotation_vector(state->turn, state->angles);
    const pt_attitude then = pt_attitude_of(body, state, next);
    PT_FOR_UNROLLED (k, 3)
        state->centre[k] = pt_has_bit(course->free, k) ? state->centre[k] + state->velocity[k] * dt
                                                       : next->point[k] + course->ends[k] + then.arm[k];
}

/* `point` is that of the pose which it is for. */
PT_SHARED pt_mobility pt_mobility_of(const pt_body *body, const pt_body_state *state,
                                     const pt_carriage *carriage, const double point[3]) {
    const pt_attitude now = pt_attitude_of(body, state, carriage);
    const double per_mass = 1 / body->mass;
    double axes[3][3];
    double response[3][3];
    double sliding[3];
    double pivot[3];
    pt_mobility mobility;
    pt_turned_axes(carriage->turn, axes);
    pt_turning_response(body, body->free, now.arm, &now, axes, response);
    PT_FOR_UNROLLED (row, 3) {
        double turning[3] = {0, 0, 0};
        PT_FOR_UNROLLED (k, 3) {
            const double along =
                axes[0][row] * response[0][k] + axes[1][row] * response[1][k] + axes[2][row] * response[2][k];
            pt_scale_add3(axes[k], along * per_mass, turning, turning);
        }
        mobility.turning[row] = pt_narrow(turning);
        sliding[row] = pt_has_bit(body->free, row) ? per_mass : 0;
        pivot[row] = state->centre[row] - now.arm[row] - point[row];
    }
    mobility.sliding = pt_narrow(sliding);
    mobility.pivot = pt_narrow(pivot);
    mobility.centre = pt_narrow(now.arm);
    return mobility;
}

#endif
