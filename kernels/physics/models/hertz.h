/* Hertz-Mindlin: both stiffnesses grow with the contact radius, which cohesion widens. */
#ifndef PT_PHYSICS_MODELS_HERTZ_H
#define PT_PHYSICS_MODELS_HERTZ_H

#include "kernels/physics/cohesion.h"
#include "kernels/physics/springs.h"

PT_SHARED pt_model_force pt_hertz_force(pt_features features, pt_law law, pt_kinematics at, float elapsed,
                                        pt_history *history) {
    const bool sticky = pt_uses(features, PT_COHESION) && law.adhesion > 0.0F;
    pt_jkr_contact jkr = {0.0F, 0.0F, 0.0F, 1.0F};
    if (pt_uses(features, PT_COHESION))
        jkr = pt_jkr_contact_of(law.adhesion, at.radius, at.overlap);
    const float per_radius = pt_inverse_root(at.radius * at.overlap); /* of a dry contact */
    pt_model_force force;
    force.contact_radius = sticky ? jkr.radius : at.radius * at.overlap * per_radius;
    const float stiffness = law.normal_stiffness * force.contact_radius;
    const float damping = pt_normal_damping(law, at, stiffness, PT_HERTZ_DASHPOT_LAG, elapsed);
    const float dashpot = -damping * at.normal_speed;

    force.normal = pt_clamp_pull(law, sticky ? fmaf(law.normal_stiffness, jkr.push, dashpot)
                                             : fmaf(stiffness, at.overlap, dashpot));
    force.load = fabsf(sticky ? law.normal_stiffness * fmaf(2.0F, jkr.pull_off, jkr.push) : force.normal);
    force.lever = at.is_wall ? at.own_radius : fmaf(-0.5F, at.overlap, at.own_radius);
    force.tangential_stiffness = law.tangential_stiffness * force.contact_radius;
    force.tangential_damping = law.tangential_damping * damping;
    const float change = pt_area_change(at, sticky ? 1.0F / jkr.depth : at.radius * per_radius * per_radius,
                                        stiffness, elapsed);
    force.area_ratio = 1.0F + change;
    force.stiffness_ratio = pt_radius_ratio(change);

    pt_add_mindlin_friction(law, at, elapsed, &history->shear, &force);
    if (sticky)
        pt_mark_formed(history);
    return force;
}

#endif
