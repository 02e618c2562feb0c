/* A servo: a wall's speed for the next step, chosen so that the particles push back with a set force.
 * docs/physics.md has the formula. */
#ifndef PT_SERVO_H
#define PT_SERVO_H

#include "kernels/physics/contact.h"

#define PT_MOST_SERVOS 3       /* at one time, and at right angles */
#define PT_SERVO_MEMORY 2000.0 /* steps */
#define PT_MOST_SERVO_BIAS 0.25
#define PT_MOST_SERVO_RELIEF 0.5 /* by which the bias falls, while the error keeps its sign */

typedef struct pt_servo {
    double direction[3], force;
    double approach_speed, follow_speed; /* at most, before it has met its force and after */
} pt_servo;

typedef struct pt_servo_memory {
    double bias;     /* the integral of the relative error, which removes that of the mean */
    double anchor;   /* the bias when the error last changed its sign; 0 until it has */
    double patience; /* the steps at full speed after which the wall is only travelling */
} pt_servo_memory;

/* What one contact adds to the stiffness and the damping that its wall meets, in any direction. */
typedef struct pt_resistance {
    float stiffness, damping;
} pt_resistance;

PT_SHARED pt_resistance pt_resistance_of(pt_contact_model model, pt_law law, pt_kinematics at,
                                         pt_model_force force) {
    const float secant = law.normal_stiffness * pt_stiffening(model, at.radius, fmaxf(at.overlap, 0.0F));
    const float stiffness = fmaf(1.5F, secant, force.tangential_stiffness);
    const pt_resistance found = {stiffness,
                                 fmaf(law.damping_ratio, pt_impedance(stiffness, at.inverse_mass),
                                      law.damping_rate / at.inverse_mass + force.tangential_damping)};
    return found;
}

PT_SHARED void pt_learn_from_error(pt_servo_memory *memory, double relative_error, bool is_at_full_speed) {
    const bool has_crossed = relative_error * (memory->bias - memory->anchor) < 0;
    const double anchor = has_crossed ? fmax(memory->bias, -1.0) : memory->anchor;
    const double bias = memory->bias + relative_error * (1 / PT_SERVO_MEMORY);
    memory->patience = is_at_full_speed && !has_crossed ? fmax(0.0, memory->patience - 1) : PT_SERVO_MEMORY;
    memory->anchor = memory->patience > 0 ? anchor : 0;
    memory->bias =
        memory->patience > 0 ? fmin(fmax(bias, anchor - PT_MOST_SERVO_RELIEF), PT_MOST_SERVO_BIAS) : 0;
}

/* `reaction` is the particles' force against the direction. It includes the dashpots' share, at the last
 * `speed`. The new speed would close half of the error if the particles stood still. */
PT_SHARED double pt_servo_speed(const pt_servo *servo, pt_servo_memory *memory, double speed, double reaction,
                                double stiffness, double damping, double dt) {
    const double error = servo->force - reaction;
    const double push = error + memory->bias * servo->force + damping * speed;
    const double resistance = damping + 2 * stiffness * dt;
    const double top_speed = error < 0 || memory->anchor != 0 ? servo->follow_speed : servo->approach_speed;
    const bool is_at_full_speed = fabs(push) >= resistance * top_speed;
    pt_learn_from_error(memory, servo->force > 0 ? error / servo->force : 0, is_at_full_speed);
    if (is_at_full_speed)
        return push > 0 ? top_speed : push < 0 ? -top_speed : 0;
    return push / resistance;
}

#endif
