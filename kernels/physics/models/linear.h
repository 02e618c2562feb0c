/* The linear spring and dashpot, along the normal and across it. */
#ifndef PT_PHYSICS_MODELS_LINEAR_H
#define PT_PHYSICS_MODELS_LINEAR_H

#include "kernels/physics/springs.h"

PT_SHARED pt_model_force pt_linear_force(pt_features features, pt_law law, pt_kinematics at, float elapsed,
                                         pt_history *history) {
    (void)features;
    const float dashpot = -pt_normal_damping(law, at.mass, law.normal_stiffness) * pt_normal_speed(at);
    pt_model_force force;
    force.normal = pt_clamp_pull(law, fmaf(law.normal_stiffness, at.overlap, dashpot));
    force.load = fabsf(force.normal);
    force.lever = at.own_radius;
    force.tangential_stiffness = law.tangential_stiffness;

    const pt_vec3 slip = pt_slip_velocity(at);
    history->shear = pt_in_plane(pt_scale_add(slip, elapsed, history->shear), at.normal);
    force.tangential = pt_linear_slider(&history->shear, slip, elapsed, law.tangential_stiffness,
                                        law.tangential_damping * at.mass, law.friction * force.load);
    return force;
}

#endif
