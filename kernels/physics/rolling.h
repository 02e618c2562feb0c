/* Rolling resistance: a spring, dashpot and slider on the relative rotation. */
#ifndef PT_PHYSICS_ROLLING_H
#define PT_PHYSICS_ROLLING_H

#include "kernels/physics/springs.h"

PT_SHARED pt_vec3 pt_rolling_torque(pt_law law, pt_kinematics kinematics, float elapsed, pt_model_force model,
                                    pt_history *history) {
    const pt_vec3 rate = pt_scale(pt_cross(kinematics.spin, kinematics.normal), kinematics.radius);
    const float limit = law.rolling_friction * model.load;
    pt_vec3 stretch = pt_scale_add(rate, elapsed, pt_turned(history->roll, kinematics.normal));
    /* Two tests that GCC cannot merge, since it makes no vector code where more than four paths meet. */
    pt_vec3 force = pt_zero();
    if (law.rolling_stiffness > 0.0F)
        force = pt_linear_slider(&stretch, rate, elapsed, law.rolling_stiffness, law.rolling_damping, limit);
    if ((int32_t)pt_float_bits(law.rolling_stiffness) <= 0)
        force = pt_growing_slider(&stretch, rate, model.tangential_stiffness, law.rolling_damping, limit);
    history->roll = law.rolling_friction > 0.0F ? stretch : pt_zero();
    return pt_scale(pt_cross(kinematics.normal, force), kinematics.radius);
}

#endif
