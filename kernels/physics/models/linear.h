/* The linear spring and dashpot, along the normal and across it. */
#ifndef PT_PHYSICS_MODELS_LINEAR_H
#define PT_PHYSICS_MODELS_LINEAR_H

#include "kernels/physics/springs.h"

PT_SHARED pt_model_force pt_linear_force(pt_features features, pt_law law, pt_kinematics at, float elapsed,
                                         pt_history *history) {
    (void)features;
    const float mass = 1.0F / at.inverse_mass;
    const float damping = law.damping_ratio > 0.0F ? pt_normal_damping(law, at, law.normal_stiffness,
                                                                       PT_LINEAR_DASHPOT_LAG, elapsed)
                                                   : law.damping_rate * mass;
    pt_model_force force;
    force.normal = pt_clamp_pull(law, fmaf(law.normal_stiffness, at.overlap, -damping * at.normal_speed));
    force.load = fabsf(force.normal);
    force.lever = at.own_radius;
    force.contact_radius = sqrtf(at.radius * at.overlap);
    force.tangential_stiffness = law.tangential_stiffness;
    force.tangential_damping = law.tangential_damping * mass;
    force.area_ratio = 1.0F + pt_area_change(at, 1.0F / at.overlap, law.normal_stiffness, elapsed);
    force.stiffness_ratio = 1.0F;

    const pt_vec3 stretched =
        pt_in_plane(pt_scale_add(at.slip, elapsed, pt_turned_with_wall(history->shear, at)), at.normal);
    history->shear = stretched;
    force.tangential = pt_linear_slider(&history->shear, at.slip, elapsed, force.tangential_stiffness,
                                        force.tangential_damping, law.friction * force.load);
    force.slid = pt_sub(stretched, history->shear);
    if (law.tangential_damping > 0.0F) /* the slider then also resets the spring against the dashpot */
        force.slid = pt_no_longer_than(force.slid, pt_length(at.slip) * elapsed);
    return force;
}

#endif
