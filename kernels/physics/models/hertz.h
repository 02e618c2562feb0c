/* Hertz-Mindlin: both stiffnesses grow with the contact radius, which cohesion widens. */
#ifndef PT_PHYSICS_MODELS_HERTZ_H
#define PT_PHYSICS_MODELS_HERTZ_H

#include "kernels/physics/cohesion.h"
#include "kernels/physics/springs.h"

PT_SHARED pt_model_force pt_hertz_force(pt_features features, pt_law law, pt_kinematics at, float elapsed,
                                        pt_history *history) {
    const bool sticky = pt_uses(features, PT_COHESION) && law.adhesion > 0.0F;
    const pt_jkr_contact jkr = pt_jkr_contact_of(law.adhesion, at.radius, at.overlap);
    const float contact_radius = sticky ? jkr.radius : sqrtf(at.radius * at.overlap);
    const float stiffness = law.normal_stiffness * contact_radius;
    const float damping = pt_normal_damping(law, at.mass, stiffness);
    const float dashpot = -damping * pt_normal_speed(at);

    pt_model_force force;
    force.normal = pt_clamp_pull(law, sticky ? fmaf(law.normal_stiffness, jkr.push, dashpot)
                                             : fmaf(stiffness, at.overlap, dashpot));
    force.load = fabsf(sticky ? law.normal_stiffness * fmaf(2.0F, jkr.pull_off, jkr.push) : force.normal);
    force.lever = at.is_wall ? at.own_radius : fmaf(-0.5F, at.overlap, at.own_radius);
    force.tangential_stiffness = law.tangential_stiffness * contact_radius;

    const pt_vec3 slip = pt_slip_velocity(at);
    history->shear = pt_scale_add(slip, elapsed, pt_turned(history->shear, at.normal));
    force.tangential = pt_growing_slider(&history->shear, slip, force.tangential_stiffness,
                                         law.tangential_damping * damping, law.friction * force.load);
    if (sticky)
        pt_mark_formed(history);
    return force;
}

#endif
