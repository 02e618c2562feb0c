/* A servo: a wall's speed for the next step, chosen so that the particles push back with a set force.
 * docs/physics.md has the formula. */
#ifndef PT_SERVO_H
#define PT_SERVO_H

#include "kernels/physics/contact.h"

#define PT_MOST_SERVOS 3       /* at one time, and at right angles */
#define PT_SERVO_MEMORY 2000.0 /* steps */
#define PT_DRIFT_MEMORY 5.0    /* steps */
#define PT_MOST_SERVO_BIAS 0.25
#define PT_SERVO_FRICTION 1e-3 /* of the force, or a sample between two servos would coast for ever */

typedef struct pt_servo {
    double direction[3], force;
    double approach_speed, follow_speed; /* at most, before it has met its force and after */
} pt_servo;

typedef struct pt_servo_memory {
    double bias;     /* the integral of the relative error, which removes that of the mean */
    double drift;    /* the recent speed, which it takes no error to keep up */
    double has_met;  /* 1 once the bed has borne the force */
    double patience; /* the steps at full speed after which the wall is only travelling */
} pt_servo_memory;

/* What one contact adds to the stiffness and the damping that its wall meets, in any direction. */
typedef struct pt_resistance {
    float stiffness, damping;
} pt_resistance;

PT_SHARED pt_resistance pt_resistance_of(pt_loading loading, pt_law law, pt_kinematics at,
                                         pt_model_force force) {
    const float secant = law.normal_stiffness * pt_stiffening(loading, at.radius, fmaxf(at.overlap, 0.0F));
    const float stiffness = fmaf(1.5F * fmaxf(law.unloading_ratio, 1.0F), secant, force.tangential_stiffness);
    const float liquid = pt_is_wet(law) ? pt_bridge_damping(law, at) : 0.0F;
    const pt_resistance found = {
        stiffness, fmaf(law.damping_ratio, pt_impedance(stiffness, at.inverse_mass),
                        law.damping_rate / at.inverse_mass + force.tangential_damping + liquid)};
    return found;
}

PT_SHARED void pt_learn_from_step(pt_servo_memory *memory, double relative_error, double speed,
                                  bool is_at_full_speed) {
    const double bias = memory->bias + relative_error * (1 / PT_SERVO_MEMORY);
    const bool has_met = memory->has_met > 0 || relative_error < 0;
    memory->patience =
        is_at_full_speed && relative_error > 0 ? fmax(0.0, memory->patience - 1) : PT_SERVO_MEMORY;
    const bool is_in_touch = memory->patience > 0;
    memory->has_met = is_in_touch && has_met ? 1 : 0;
    memory->bias = memory->has_met > 0 ? fmin(fmax(bias, -PT_MOST_SERVO_BIAS), PT_MOST_SERVO_BIAS) : 0;
    memory->drift = is_in_touch ? memory->drift + (speed - memory->drift) * (1 / PT_DRIFT_MEMORY) : 0;
}

/* `reaction` is the particles' force against the direction. It includes the dashpots' share, at the last
 * `speed`. The new speed would close half of the error if the particles kept to the drift. */
PT_SHARED double pt_servo_speed(const pt_servo *servo, pt_servo_memory *memory, double speed, double reaction,
                                double stiffness, double damping, double dt) {
    const double lead = 2 * stiffness * dt * memory->drift;
    const double friction = PT_SERVO_FRICTION * servo->force;
    const double error = servo->force - reaction - fmin(fmax(lead, -friction), friction);
    const double push = error + memory->bias * servo->force + damping * speed + lead;
    const double resistance = damping + 2 * stiffness * dt;
    const double top_speed = error < 0 || memory->has_met > 0 ? servo->follow_speed : servo->approach_speed;
    const bool is_at_full_speed = fabs(push) >= resistance * top_speed;
    const double chosen = !is_at_full_speed ? push / resistance
                          : push > 0        ? top_speed
                          : push < 0        ? -top_speed
                                            : 0;
    pt_learn_from_step(memory, servo->force > 0 ? error / servo->force : 0, chosen, is_at_full_speed);
    return chosen;
}

#endif
