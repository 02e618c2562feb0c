/* A rigid body with some of its six coordinates free. The others follow a carriage, which its wall's motion
 * moves. It slides along the world's axes, and turns about the carriage's. */
#ifndef PT_BODY_H
#define PT_BODY_H

#include "kernels/physics/matrix.h"
#include "kernels/physics/placement.h"
#include "kernels/physics/pose.h"

#define PT_COORDINATES 6 /* x, y and z of the pivot, and then the three angles; all from the carriage */
#define PT_FIRST_ANGLE 3
#define PT_ANGLE_BITS 070U

typedef struct pt_body {
    double mass;
    pt_matrix gyration;       /* the inertia about the centre, over the mass */
    double arm[3];            /* from the pivot to the centre; like the inertia, before any turn */
    uint32_t free;            /* a bit for each coordinate */
    bool is_restrained;       /* by a spring or damper */
    bool has_two_angles;      /* that are free */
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

PT_SHARED void pt_pivot_velocity(const pt_body_state *state, const pt_attitude *now, double velocity[3]) {
    pt_cross3(now->arm, state->spin, velocity);
    pt_scale_add3(state->velocity, 1, velocity, velocity);
}

PT_SHARED void pt_body_rates(const pt_body_state *state, const pt_attitude *now, const pt_carriage *carriage,
                             double rates[PT_COORDINATES]) {
    pt_pivot_velocity(state, now, rates);
    pt_sub3(rates, carriage->velocity, rates);
    pt_sub3(state->spin, carriage->spin, rates + PT_FIRST_ANGLE);
    pt_turn_back(carriage->turn, rates + PT_FIRST_ANGLE, rates + PT_FIRST_ANGLE);
}

/* The axes that a body's angles are free or held about, and the body as it is turned from those. They are the
 * carriage's, unless two angles are free or the angles are a rotation vector. Then they turn half as far as
 * the body, as in a constant-velocity joint, so that a spin about one changes only its own angle. */
typedef struct pt_joint {
    double turn[4]; /* from the carriage */
    pt_matrix axes, gyration;
    double arm[3];
} pt_joint;

PT_SHARED bool pt_has_turning_joint(const pt_body *body) {
    return body->has_two_angles || body->has_rotation_vector;
}

/* At a `turn` that is at most a step from the state's. */
PT_SHARED pt_joint pt_joint_of(const pt_body *body, const pt_body_state *state, const pt_carriage *carriage,
                               const double turn[4]) {
    pt_joint joint = {{1, 0, 0, 0}, {{{0}}}, {{{0}}}, {0}};
    double from_world[4] = {carriage->turn[0], carriage->turn[1], carriage->turn[2], carriage->turn[3]};
    double rest[4] = {turn[0], turn[1], turn[2], turn[3]};
    if (pt_has_turning_joint(body)) {
        pt_halve_turn(turn, state->turn, joint.turn);
        pt_join_turns(from_world, joint.turn, from_world);
        rest[0] = joint.turn[0];
        pt_copy3(joint.turn + 1, rest + 1);
    }
    const pt_matrix rotation = pt_matrix_of(rest);
    joint.axes = pt_matrix_of(from_world);
    joint.gyration = pt_rotated_tensor(&rotation, &body->gyration);
    pt_apply(&rotation, body->arm, joint.arm);
    return joint;
}

/* From the rates of a rotation vector to the spin about the joint's axes, and so from a torque to loads on
 * its parts. Across the vector, the factor is the sinc of half its angle; this series gives that to 2e-4. */
PT_SHARED void pt_foreshorten(const pt_joint *joint, double vector[3]) {
    const double *axis = joint->turn + 1;
    const double x = 2 * pt_dot3(axis, axis);
    const double series = 1.0 / 3 + x * (1.0 / 45 + x * (1.0 / 189 + x * 0.00253));
    const double along = 2 * series * pt_dot3(axis, vector);
    for (int k = 0; k < 3; k++)
        vector[k] = (1 - x * series) * vector[k] + along * axis[k];
}

PT_SHARED pt_matrix pt_foreshortened_tensor(const pt_joint *joint, pt_matrix tensor) {
    pt_matrix result;
    PT_FOR_UNROLLED (k, 3)
        pt_foreshorten(joint, tensor.row[k]);
    PT_FOR_UNROLLED (k, 3) {
        PT_FOR_UNROLLED (other, 3)
            result.row[k][other] = tensor.row[other][k];
        pt_foreshorten(joint, result.row[k]);
    }
    return result;
}

/* `velocity` is that of the pivot. Like `spin`, it counts only where the body is free. */
PT_SHARED void pt_launch_body(const pt_body *body, const pt_carriage *carriage, const double velocity[3],
                              const double spin[3], pt_body_state *state) {
    const pt_joint joint = pt_joint_of(body, state, carriage, state->turn);
    double own[3];
    double carried[3];
    double swing[3];
    pt_apply_transposed(&joint.axes, spin, own);
    pt_apply_transposed(&joint.axes, carriage->spin, carried);
    PT_FOR_UNROLLED (k, 3)
        own[k] = pt_has_bit(body->free, PT_FIRST_ANGLE + k) ? own[k] : carried[k];
    pt_cross3(own, joint.arm, swing);
    pt_apply(&joint.axes, swing, swing);
    pt_apply(&joint.axes, own, state->spin);
    pt_apply(&joint.gyration, own, own);
    pt_apply(&joint.axes, own, state->momentum);
    PT_FOR_UNROLLED (k, 3)
        state->velocity[k] = swing[k] + (pt_has_bit(body->free, k) ? velocity[k] : carriage->velocity[k]);
}

/* From a spin to the angular impulse that gives it, over the mass. Along each of the world's axes where the
 * pivot is held, the centre is swung round by an impulse on the pivot, which acts across `arm`. */
PT_SHARED pt_matrix pt_held_gyration(const pt_joint *joint, const double arm[3], uint32_t free) {
    pt_matrix gyration = joint->gyration;
    if (pt_dot3(arm, arm) == 0)
        return gyration;
    PT_FOR_UNROLLED (axis, 3) {
        double lever[3];
        double swing[3];
        pt_cross3(arm, joint->axes.row[axis], lever);
        pt_cross3(joint->arm, joint->axes.row[axis], swing);
        PT_FOR_UNROLLED (row, 3)
            pt_scale_add3(swing, pt_has_bit(free, axis) ? 0 : lever[row], gyration.row[row],
                          gyration.row[row]);
    }
    return gyration;
}

PT_SHARED pt_mobility pt_mobility_of(const pt_body *body, const pt_body_state *state,
                                     const pt_carriage *carriage) {
    const pt_joint joint = pt_joint_of(body, state, carriage, state->turn);
    const pt_matrix gyration = pt_held_gyration(&joint, joint.arm, body->free);
    const pt_matrix own = pt_inverse_of_part(&gyration, body->free >> PT_FIRST_ANGLE);
    const pt_matrix response = pt_rotated_tensor(&joint.axes, &own);
    const float per_mass = 1.0F / (float)body->mass;
    double arm[3];
    pt_mobility mobility;
    pt_apply(&joint.axes, joint.arm, arm);
    PT_FOR_UNROLLED (k, 3) {
        mobility.turning[k] = pt_scale(pt_narrow(response.row[k]), per_mass);
        mobility.pivot[k] = state->centre[k] - arm[k];
    }
    mobility.sliding =
        pt_vec(pt_has_bit(body->free, 0) ? per_mass : 0.0F, pt_has_bit(body->free, 1) ? per_mass : 0.0F,
               pt_has_bit(body->free, 2) ? per_mass : 0.0F);
    mobility.centre = pt_narrow(arm);
    return mobility;
}

#endif
