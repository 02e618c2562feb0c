/* The contact laws, which docs/physics.md states. They know nothing of lists, walls or threads. */
#ifndef PT_CONTACT_H
#define PT_CONTACT_H

#include "kernels/physics/cohesion.h"

typedef enum pt_contact_model { PT_HERTZ, PT_LINEAR } pt_contact_model;

/* What a scene uses. The step is compiled once for each value, so unused features cost nothing. */
typedef struct pt_features {
    pt_contact_model model;
    bool many_laws; /* between grains */
    bool equipment; /* walls or sinks */
    bool rolling;
    bool cohesion; /* Hertz only, and with many_laws */
} pt_features;

/* The coefficients of one pair of materials. */
typedef struct pt_law {
    alignas(16) float normal_stiffness; /* Hertz: 4/3 E* in Pa. Linear: N/m */
    float tangential_stiffness;         /* Hertz: 8 G* in Pa. Linear: N/m */
    float damping_ratio;                /* c_n over sqrt(m* k_n), from the restitution */
    float damping_rate;                 /* linear only: c_n over m*, in 1/s */
    float tangential_damping;           /* Hertz: c_t over c_n. Linear: c_t over m*, in 1/s */
    float friction;
    float least_normal_force; /* 0 when clamped, otherwise minus infinity */
    float adhesion;           /* pi gamma / E*, in m */
    float rolling_friction;
    float rolling_stiffness; /* N/m; 0 for the contact's tangential stiffness */
    float rolling_damping;   /* N s/m */
} pt_law;

/* What a contact remembers. A cohesive one that has formed never has a blank shear. */
typedef struct pt_history {
    pt_vec3 shear, roll;
} pt_history;

PT_SHARED pt_history pt_no_history(void) {
    pt_history none = {pt_zero(), pt_zero()};
    return none;
}

PT_SHARED bool pt_has_history(pt_history history) {
    return !pt_is_blank(history.shear) || !pt_is_blank(history.roll);
}

/* One contact, as one of its two bodies sees it. */
typedef struct pt_kinematics {
    pt_vec3 normal;   /* unit, towards this body */
    pt_vec3 velocity; /* of this centre, relative to the other body */
    pt_vec3 rim_spin; /* radius times spin, summed over both bodies */
    pt_vec3 spin;     /* relative to the other body */
    float overlap;
    float own_radius;
    float radius; /* R* */
    float mass;   /* m* */
    bool is_wall;
} pt_kinematics;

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

/* Into the contact plane, at its full length. */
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

PT_SHARED pt_vec3 pt_rolling_torque(pt_law law, pt_kinematics kinematics, float elapsed,
                                    float tangential_stiffness, float load, pt_vec3 *roll) {
    const pt_vec3 rate = pt_scale(pt_cross(kinematics.spin, kinematics.normal), kinematics.radius);
    const float limit = law.rolling_friction * load;
    pt_vec3 stretch = pt_scale_add(rate, elapsed, pt_turned(*roll, kinematics.normal));
    /* Two tests that GCC cannot merge, since it makes no vector code where more than four paths meet. */
    pt_vec3 force = pt_zero();
    if (law.rolling_stiffness > 0.0F)
        force = pt_linear_slider(&stretch, rate, elapsed, law.rolling_stiffness, law.rolling_damping, limit);
    if ((int32_t)pt_float_bits(law.rolling_stiffness) <= 0)
        force = pt_growing_slider(&stretch, rate, tangential_stiffness, law.rolling_damping, limit);
    *roll = law.rolling_friction > 0.0F ? stretch : pt_zero();
    return pt_scale(pt_cross(kinematics.normal, force), kinematics.radius);
}

/* Whether there is a contact: the bodies overlap, or a neck that has formed still joins them. */
PT_SHARED bool pt_is_in_contact(pt_law law, pt_kinematics kinematics, pt_vec3 shear) {
    return (kinematics.overlap > 0.0F) |
           (!pt_is_blank(shear) & pt_jkr_holds(law.adhesion, kinematics.radius, kinematics.overlap));
}

/* The force and torque on this body. Advances the histories by `elapsed` seconds. Without cohesion the bodies
 * must overlap; with it, those that pt_is_in_contact does not join get nothing. */
PT_SHARED pt_wrench pt_contact_wrench(pt_features features, pt_law law, pt_kinematics kinematics,
                                      float elapsed, pt_history *history) {
    const bool hertz = features.model == PT_HERTZ;
    const bool is_apart = features.cohesion && !pt_is_in_contact(law, kinematics, history->shear);
    const bool sticky = features.cohesion && law.adhesion > 0.0F;
    const pt_jkr_contact neck = pt_jkr_contact_of(law.adhesion, kinematics.radius, kinematics.overlap);
    const float growth = sticky ? neck.radius : hertz ? sqrtf(kinematics.radius * kinematics.overlap) : 1.0F;
    const float stiffness = law.normal_stiffness * growth;
    const float damping = law.damping_ratio > 0.0F ? law.damping_ratio * sqrtf(kinematics.mass * stiffness)
                                                   : law.damping_rate * kinematics.mass;

    const float parting = pt_dot(kinematics.velocity, kinematics.normal);
    const float unclamped = sticky ? fmaf(law.normal_stiffness, neck.push, -damping * parting)
                                   : fmaf(stiffness, kinematics.overlap, -damping * parting);
    const float push = unclamped < law.least_normal_force ? law.least_normal_force : unclamped;
    const float load = fabsf(sticky ? law.normal_stiffness * fmaf(2.0F, neck.pull_off, neck.push) : push);

    const pt_vec3 slip = pt_sub(pt_scale_add(kinematics.normal, -parting, kinematics.velocity),
                                pt_cross(kinematics.rim_spin, kinematics.normal));
    const float tangential_stiffness = law.tangential_stiffness * growth;
    history->shear = hertz ? pt_scale_add(slip, elapsed, pt_turned(history->shear, kinematics.normal))
                           : pt_in_plane(pt_scale_add(slip, elapsed, history->shear), kinematics.normal);
    const pt_vec3 friction =
        hertz ? pt_growing_slider(&history->shear, slip, tangential_stiffness,
                                  law.tangential_damping * damping, law.friction * load)
              : pt_linear_slider(&history->shear, slip, elapsed, tangential_stiffness,
                                 law.tangential_damping * kinematics.mass, law.friction * load);

    const float lever = hertz && !kinematics.is_wall ? fmaf(-0.5F, kinematics.overlap, kinematics.own_radius)
                                                     : kinematics.own_radius;
    pt_wrench wrench = {pt_scale_add(kinematics.normal, push, friction),
                        pt_scale(pt_cross(kinematics.normal, friction), -lever)};
    if (features.rolling)
        wrench.torque = pt_add(wrench.torque, pt_rolling_torque(law, kinematics, elapsed,
                                                                tangential_stiffness, load, &history->roll));
    if (sticky && pt_is_blank(history->shear))
        history->shear.x = -0.0F;
    if (is_apart) {
        *history = pt_no_history();
        wrench = pt_no_wrench();
    }
    return wrench;
}

#endif
