/* The contact laws, which docs/physics.md states. They know nothing of lists, walls or threads. */
#ifndef PT_CONTACT_H
#define PT_CONTACT_H

#include "kernels/physics/vec3.h"

typedef enum pt_contact_model { PT_HERTZ, PT_LINEAR } pt_contact_model;

/* The coefficients of one pair of materials. */
typedef struct pt_law {
    alignas(16) float normal_stiffness; /* Hertz: 4/3 E* in Pa. Linear: N/m */
    float tangential_stiffness;         /* Hertz: 8 G* in Pa. Linear: N/m */
    float damping_ratio;                /* c_n over sqrt(m* k_n), from the restitution */
    float damping_rate;                 /* linear only: c_n over m*, in 1/s */
    float tangential_damping;           /* Hertz: c_t over c_n. Linear: c_t over m*, in 1/s */
    float friction;
    float least_normal_force; /* 0 when clamped, otherwise minus infinity */
} pt_law;

/* One contact, as one of its two bodies sees it. */
typedef struct pt_touch {
    pt_vec3 normal;   /* unit, towards this body */
    pt_vec3 velocity; /* of this centre, relative to the other body */
    pt_vec3 rim_spin; /* radius times spin, summed over both bodies */
    float overlap;
    float own_radius;
    float radius; /* R* */
    float mass;   /* m* */
    bool is_wall;
} pt_touch;

typedef struct pt_wrench {
    pt_vec3 force, torque;
} pt_wrench;

PT_SHARED pt_wrench pt_no_wrench(void) {
    pt_wrench none = {pt_zero(), pt_zero()};
    return none;
}

PT_SHARED pt_wrench pt_add_wrench(pt_wrench a, pt_wrench b) {
    pt_wrench sum = {pt_add(a.force, b.force), pt_add(a.torque, b.torque)};
    return sum;
}

PT_SHARED pt_vec3 pt_no_longer_than(pt_vec3 v, float limit) {
    const float squared = pt_dot(v, v);
    return squared > limit * limit ? pt_scale(v, limit / sqrtf(squared)) : v;
}

/* The spring and the total are capped apart. Storing the capped total less the dashpot, as the linear law
 * does, would leave a spring that opposes the dashpot and, as k_t grows, pushes along the slip. */
PT_SHARED pt_vec3 pt_mindlin_friction(pt_vec3 *shear, pt_vec3 normal, pt_vec3 slip, float elapsed,
                                      float stiffness, float damping, float limit) {
    const pt_vec3 flat = pt_in_plane(*shear, normal);
    const float flat_squared = pt_dot(flat, flat);
    const float restore = flat_squared > 0.0F ? sqrtf(pt_dot(*shear, *shear) / flat_squared) : 0.0F;
    *shear = pt_scale_add(slip, elapsed, pt_scale(flat, restore));

    pt_vec3 force = pt_scale(*shear, -stiffness);
    const float squared = pt_dot(force, force);
    if (squared > limit * limit) {
        const float kept = limit / sqrtf(squared);
        *shear = pt_scale(*shear, kept);
        force = pt_scale(force, kept);
    }
    return damping > 0.0F ? pt_no_longer_than(pt_scale_add(slip, -damping, force), limit) : force;
}

PT_SHARED pt_vec3 pt_linear_friction(pt_vec3 *shear, pt_vec3 normal, pt_vec3 slip, float elapsed,
                                     float stiffness, float damping, float limit) {
    *shear = pt_in_plane(pt_scale_add(slip, elapsed, *shear), normal);
    pt_vec3 force = pt_scale_add(slip, -damping, pt_scale(*shear, -stiffness));
    const float squared = pt_dot(force, force);
    if (squared > limit * limit) {
        force = pt_scale(force, limit / sqrtf(squared));
        if (elapsed > 0.0F)
            *shear = pt_scale(pt_scale_add(slip, damping, force), -1.0F / stiffness);
    }
    return force;
}

/* The force and torque on this body. Advances `shear`, the tangential history, by `elapsed` seconds. */
PT_SHARED pt_wrench pt_contact(pt_contact_model model, pt_law law, pt_touch touch, float elapsed,
                               pt_vec3 *shear) {
    const bool hertz = model == PT_HERTZ;
    const float growth = hertz ? sqrtf(touch.radius * touch.overlap) : 1.0F;
    const float stiffness = law.normal_stiffness * growth;
    const float damping = law.damping_ratio > 0.0F ? law.damping_ratio * sqrtf(touch.mass * stiffness)
                                                   : law.damping_rate * touch.mass;

    const float parting = pt_dot(touch.velocity, touch.normal);
    const float unclamped = fmaf(stiffness, touch.overlap, -damping * parting);
    const float push = unclamped < law.least_normal_force ? law.least_normal_force : unclamped;

    const pt_vec3 slip =
        pt_sub(pt_scale_add(touch.normal, -parting, touch.velocity), pt_cross(touch.rim_spin, touch.normal));
    const float limit = law.friction * fabsf(push);
    const pt_vec3 friction =
        hertz ? pt_mindlin_friction(shear, touch.normal, slip, elapsed, law.tangential_stiffness * growth,
                                    law.tangential_damping * damping, limit)
              : pt_linear_friction(shear, touch.normal, slip, elapsed, law.tangential_stiffness,
                                   law.tangential_damping * touch.mass, limit);

    const float lever =
        hertz && !touch.is_wall ? fmaf(-0.5F, touch.overlap, touch.own_radius) : touch.own_radius;
    pt_wrench wrench = {pt_scale_add(touch.normal, push, friction),
                        pt_scale(pt_cross(touch.normal, friction), -lever)};
    return wrench;
}

#endif
