/* Elasto-plastic adhesion, after Luding and the Edinburgh model. With z the overlap to the power n, a contact
 * loads along k1 z, unloads and reloads along k2 (z - p), and pulls with at most kc z. */
#ifndef PT_PHYSICS_MODELS_PLASTIC_H
#define PT_PHYSICS_MODELS_PLASTIC_H

#include "kernels/physics/springs.h"

/* Moves p only where the contact yields, so that rounding cannot make it creep. */
PT_SHARED float pt_hysteretic_force(float loading, float unloading, float adhesive, float z, float *plastic) {
    const float elastic = unloading * (z - *plastic);
    const float pulling = elastic < -adhesive * z ? -adhesive * z : elastic;
    const float force = pulling > loading * z ? loading * z : pulling;
    const float yielded = z - force / unloading;
    *plastic = force == elastic ? *plastic : yielded;
    return force;
}

PT_SHARED pt_model_force pt_plastic_force(pt_features features, pt_law law, pt_kinematics at, float elapsed,
                                          pt_history *history) {
    const bool is_linear = features.loading == PT_LINEAR_LOADING;
    const float per_root = pt_inverse_root(at.overlap);
    const float root = at.overlap * per_root;
    const float radius_root = at.radius * pt_inverse_root(at.radius);
    const float by_overlap = is_linear ? 1.0F : root;
    const float by_radius = features.loading == PT_HERTZ_LOADING ? radius_root : 1.0F;
    const float loading = law.normal_stiffness * by_radius;
    const float z = at.overlap * by_overlap;
    const float spring = pt_hysteretic_force(loading, loading * law.unloading_ratio, law.adhesive_stiffness,
                                             z, &history->plastic);
    const float stiffness = loading * by_overlap;
    const float damping = pt_normal_damping(
        law, at, stiffness, is_linear ? PT_LINEAR_DASHPOT_LAG : PT_HERTZ_DASHPOT_LAG, elapsed);

    pt_model_force force;
    force.normal = pt_clamp_pull(law, fmaf(-damping, at.normal_speed, spring - law.pull_off));
    force.load = spring + law.adhesive_stiffness * z;
    force.lever = at.is_wall ? at.own_radius : fmaf(-0.5F, at.overlap, at.own_radius);
    force.contact_radius = radius_root * root;
    force.tangential_stiffness = law.tangential_stiffness * by_radius * by_overlap;
    force.tangential_damping = law.tangential_damping * damping;
    const float change = pt_area_change(at, per_root * per_root, stiffness * law.unloading_ratio, elapsed);
    force.area_ratio = 1.0F + change;
    force.stiffness_ratio = is_linear ? 1.0F : pt_radius_ratio(change);
    pt_add_mindlin_friction(law, at, elapsed, &history->shear, &force);
    return force;
}

#endif
