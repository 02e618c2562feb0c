/* Resistance to rolling and to twisting: each a spring, dashpot and slider on the relative rotation. */
#ifndef PT_PHYSICS_ROLLING_H
#define PT_PHYSICS_ROLLING_H

#include "kernels/physics/springs.h"

#define PT_AUTO_ROLLING_DAMPING 0.3 /* of critical */
#define PT_ROOT_OF_SEVENTH 0.37796447F

/* c_r for a spring of this stiffness. `auto` is infinite in the law. */
PT_SHARED float pt_rolling_damping(pt_law law, float inverse_mass, float stiffness) {
    return law.rolling_damping < INFINITY
               ? law.rolling_damping
               : (float)(2 * PT_AUTO_ROLLING_DAMPING) * pt_impedance(stiffness, inverse_mass);
}

PT_SHARED pt_vec3 pt_rolling_torque(pt_law law, pt_kinematics at, float elapsed, pt_model_force model,
                                    pt_history *history) {
    const pt_vec3 rate = pt_scale(pt_cross(at.spin, at.normal), at.radius);
    const float limit = law.rolling_friction * model.load;
    const float kept = law.rolling_stiffness > 0.0F ? 1.0F : model.stiffness_ratio;
    pt_vec3 stretch = pt_advanced(history->roll, kept, rate, at, elapsed);
    /* Two tests that GCC cannot merge, since it makes no vector code where more than four paths meet. */
    pt_vec3 force = pt_zero();
    if (law.rolling_stiffness > 0.0F)
        force =
            pt_linear_slider(&stretch, rate, elapsed, law.rolling_stiffness,
                             pt_rolling_damping(law, at.inverse_rolling_mass, law.rolling_stiffness), limit);
    if ((int32_t)pt_float_bits(law.rolling_stiffness) <= 0)
        force = pt_growing_slider(
            &stretch, rate, model.tangential_stiffness,
            pt_rolling_damping(law, at.inverse_rolling_mass, model.tangential_stiffness), limit);
    history->roll = law.rolling_friction > 0.0F ? stretch : pt_zero();
    return pt_scale(pt_cross(at.normal, force), at.radius);
}

/* Marshall's law, as a torque along the normal. Twisting has 2/7 of rolling's inertia, so its share of the
 * rolling dashpot gives it the same fraction of critical damping. */
PT_SHARED float pt_twisting_torque(pt_law law, pt_kinematics at, float elapsed, pt_model_force model,
                                   pt_history *history) {
    const float rate = pt_dot(at.spin, at.normal);
    const float gyration_squared = 0.5F * model.contact_radius * model.contact_radius;
    const float stiffness = model.tangential_stiffness * gyration_squared;
    const float damping = fmaf(pt_rolling_damping(law, at.inverse_rolling_mass, model.tangential_stiffness),
                               PT_ROOT_OF_SEVENTH * at.radius * model.contact_radius,
                               model.tangential_damping * gyration_squared);
    const float limit = 2.0F / 3.0F * law.twisting_friction * model.contact_radius * model.load;
    const float angle = fmaf(rate, elapsed, history->twist * (model.area_ratio * model.stiffness_ratio));
    history->twist = limit > 0.0F ? pt_within(angle, limit / stiffness) : 0.0F;
    return -pt_within(fmaf(stiffness, history->twist, damping * rate), limit);
}

#endif
