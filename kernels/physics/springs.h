/* The springs, dashpots and Coulomb sliders that the laws are built from. */
#ifndef PT_PHYSICS_SPRINGS_H
#define PT_PHYSICS_SPRINGS_H

#include "kernels/physics/history.h"

/* Fitted to head-on impacts at `dt: auto`. */
#define PT_HERTZ_DASHPOT_LAG 0.16F
#define PT_LINEAR_DASHPOT_LAG 0.25F

/* sqrt(k m), which is half of critical damping. */
PT_SHARED float pt_impedance(float stiffness, float inverse_mass) {
    return stiffness * pt_inverse_root(stiffness * inverse_mass);
}

/* c_n for the restitution, in N s/m. A dashpot sees the velocity of half a step ago, and so takes more than
 * the restitution asks. `lag` is the model's measure of that, for each unit of c_n dt / m*. */
PT_SHARED float pt_normal_damping(pt_law law, pt_kinematics at, float stiffness, float lag, float elapsed) {
    const float damping = law.damping_ratio * pt_impedance(stiffness, at.inverse_mass);
    return damping * fmaf(-lag * elapsed, damping * at.inverse_mass, 1.0F);
}

/* By what share a contact's area was larger a step ago, given its share for each metre of overlap. Only
 * growth counts, and it relaxes the springs. But the overlap's rounding makes a resting contact tremble, and
 * so shrinking as slow as that gives back what growth took, or heaps would creep. */
PT_SHARED float pt_area_change(pt_kinematics at, float per_overlap, float stiffness, float elapsed) {
    const float trembling = at.rounding * (pt_impedance(stiffness, at.inverse_mass) * at.inverse_mass);
    const float speed = at.normal_speed < trembling ? at.normal_speed : trembling;
    return pt_within(speed * elapsed * per_overlap, 1.0F);
}

/* sqrt(1 + change) to second order. For growth it errs low, and so makes no energy. */
PT_SHARED float pt_radius_ratio(float change) {
    return fmaf(fmaf(fmaf(0.375F, change, -0.125F), change, 0.5F), change, 1.0F);
}

PT_SHARED float pt_clamp_pull(pt_law law, float force) {
    return force < law.least_normal_force ? law.least_normal_force : force;
}

PT_SHARED pt_vec3 pt_turned_with_wall(pt_vec3 spring, pt_kinematics at) {
    return at.is_wall ? pt_scale_add(pt_cross(at.normal, spring), at.wall_turn, spring) : spring;
}

/* Keeps the share `kept` of a spring, stretches it at `rate`, and rotates it into the contact plane. A spring
 * that stiffens must shorten to keep its force, or it would gain energy. Projecting along the midway normal
 * is the rotation from the last step's plane, with no root to take. */
PT_SHARED pt_vec3 pt_advanced(pt_vec3 spring, float kept, pt_vec3 rate, pt_kinematics at, float elapsed) {
    const pt_vec3 stretched = pt_scale_add(rate, elapsed, pt_scale(pt_turned_with_wall(spring, at), kept));
    return pt_scale_add(at.midway, -pt_dot(stretched, at.normal), stretched);
}

/* For a stiffness that grows with the overlap, the spring and the total are capped apart. Storing the capped
 * total less the dashpot would leave a spring that opposes the dashpot and then pushes along the slip. */
PT_SHARED pt_vec3 pt_growing_slider(pt_vec3 *stretch, pt_vec3 rate, float stiffness, float damping,
                                    float limit) {
    pt_vec3 force = pt_scale(*stretch, -stiffness);
    const float squared = pt_dot(force, force);
    if (squared > limit * limit) {
        const float kept = limit * pt_inverse_root(squared);
        *stretch = pt_scale(*stretch, kept);
        force = pt_scale(force, kept);
    }
    return damping > 0.0F ? pt_no_longer_than(pt_scale_add(rate, -damping, force), limit) : force;
}

/* Sets the force's `tangential` and `slid`, from the rest of it. */
PT_SHARED void pt_add_mindlin_friction(pt_law law, pt_kinematics at, float elapsed, pt_vec3 *shear,
                                       pt_model_force *force) {
    const pt_vec3 stretched = pt_advanced(*shear, force->stiffness_ratio, at.slip, at, elapsed);
    *shear = stretched;
    force->tangential = pt_growing_slider(shear, at.slip, force->tangential_stiffness,
                                          force->tangential_damping, law.friction * force->load);
    force->slid = pt_sub(stretched, *shear);
}

PT_SHARED pt_vec3 pt_linear_slider(pt_vec3 *stretch, pt_vec3 rate, float elapsed, float stiffness,
                                   float damping, float limit) {
    pt_vec3 force = pt_scale_add(rate, -damping, pt_scale(*stretch, -stiffness));
    const float squared = pt_dot(force, force);
    if (squared > limit * limit) {
        force = pt_scale(force, limit * pt_inverse_root(squared));
        if (elapsed > 0.0F)
            *stretch = pt_scale(pt_scale_add(rate, damping, force), -1.0F / stiffness);
    }
    return force;
}

#endif
