/* The springs, dashpots and Coulomb sliders that the laws are built from. */
#ifndef PT_PHYSICS_SPRINGS_H
#define PT_PHYSICS_SPRINGS_H

#include "kernels/physics/history.h"

/* The speed at which the two bodies move apart. */
PT_SHARED float pt_normal_speed(pt_kinematics kinematics) {
    return pt_dot(kinematics.velocity, kinematics.normal);
}

PT_SHARED pt_vec3 pt_slip_velocity(pt_kinematics kinematics) {
    return pt_sub(pt_in_plane(kinematics.velocity, kinematics.normal),
                  pt_cross(kinematics.rim_spin, kinematics.normal));
}

/* c_n, in N s/m. */
PT_SHARED float pt_normal_damping(pt_law law, float mass, float stiffness) {
    return law.damping_ratio > 0.0F ? law.damping_ratio * sqrtf(mass * stiffness) : law.damping_rate * mass;
}

PT_SHARED float pt_clamp_pull(pt_law law, float force) {
    return force < law.least_normal_force ? law.least_normal_force : force;
}

/* Rotates a spring into the contact plane, keeping its length. */
PT_SHARED pt_vec3 pt_turned(pt_vec3 history, pt_vec3 normal) {
    const pt_vec3 flat = pt_in_plane(history, normal);
    const float flat_squared = pt_dot(flat, flat);
    return pt_scale(flat, flat_squared > 0.0F ? sqrtf(pt_dot(history, history) / flat_squared) : 0.0F);
}

/* For a stiffness that grows with the overlap, the spring and the total are capped apart. Storing the capped
 * total less the dashpot would leave a spring that opposes the dashpot and then pushes along the slip. */
PT_SHARED pt_vec3 pt_growing_slider(pt_vec3 *stretch, pt_vec3 rate, float stiffness, float damping,
                                    float limit) {
    pt_vec3 force = pt_scale(*stretch, -stiffness);
    const float squared = pt_dot(force, force);
    if (squared > limit * limit) {
        const float kept = limit / sqrtf(squared);
        *stretch = pt_scale(*stretch, kept);
        force = pt_scale(force, kept);
    }
    return damping > 0.0F ? pt_no_longer_than(pt_scale_add(rate, -damping, force), limit) : force;
}

PT_SHARED pt_vec3 pt_linear_slider(pt_vec3 *stretch, pt_vec3 rate, float elapsed, float stiffness,
                                   float damping, float limit) {
    pt_vec3 force = pt_scale_add(rate, -damping, pt_scale(*stretch, -stiffness));
    const float squared = pt_dot(force, force);
    if (squared > limit * limit) {
        force = pt_scale(force, limit / sqrtf(squared));
        if (elapsed > 0.0F)
            *stretch = pt_scale(pt_scale_add(rate, damping, force), -1.0F / stiffness);
    }
    return force;
}

#endif
