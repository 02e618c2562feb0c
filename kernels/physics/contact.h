/* The force of one contact: its model, and the laws that add to it. docs/physics.md has the formulas. */
#ifndef PT_CONTACT_H
#define PT_CONTACT_H

#include "kernels/physics/cohesion.h"
#include "kernels/physics/models.h" /* the build lists the headers of models/ in this */
#include "kernels/physics/rolling.h"

PT_SHARED pt_model_force pt_force_of_model(pt_features features, pt_law law, pt_kinematics kinematics,
                                           float elapsed, pt_history *history) {
#define PT_MODEL_CASE(value, name)                                                                           \
    case value:                                                                                              \
        return pt_##name##_force(features, law, kinematics, elapsed, history);
    switch (features.model) {
        PT_CONTACT_MODELS(PT_MODEL_CASE)
    default:
        __builtin_unreachable();
    }
}

/* A dry contact's elastic force over its overlap, in units of the law's `normal_stiffness`. */
PT_SHARED float pt_stiffening(pt_contact_model model, float radius, float overlap) {
#define PT_STIFFENING_IF(value, name) model == (value) ? pt_##name##_stiffening(radius, overlap):
    return PT_CONTACT_MODELS(PT_STIFFENING_IF) 0.0F;
}

typedef struct pt_response {
    pt_wrench wrench; /* on this body */
    pt_model_force model;
} pt_response;

/* Advances the history by `elapsed` seconds. Without cohesion the bodies must overlap; with it, those that
 * are not in contact get no wrench. */
PT_SHARED pt_response pt_contact_response(pt_features features, pt_law law, pt_kinematics kinematics,
                                          float elapsed, pt_history *history) {
    const bool is_apart = pt_uses(features, PT_COHESION) && !pt_is_in_contact(law, kinematics, *history);
    const pt_model_force force = pt_force_of_model(features, law, kinematics, elapsed, history);
    pt_wrench wrench = {pt_scale_add(kinematics.normal, force.normal, force.tangential),
                        pt_scale(pt_cross(kinematics.normal, force.tangential), -force.lever)};
    if (pt_uses(features, PT_ROLLING))
        wrench.torque =
            pt_scale_add(kinematics.normal, pt_twisting_torque(law, kinematics, elapsed, force, history),
                         pt_add(wrench.torque, pt_rolling_torque(law, kinematics, elapsed, force, history)));
    if (is_apart) {
        *history = pt_no_history();
        wrench = pt_no_wrench();
    }
    const pt_response response = {wrench, force};
    return response;
}

PT_SHARED pt_wrench pt_contact_wrench(pt_features features, pt_law law, pt_kinematics kinematics,
                                      float elapsed, pt_history *history) {
    return pt_contact_response(features, law, kinematics, elapsed, history).wrench;
}

/* With the same bits from any compiler: its only negative zero is the mark of cohesion. */
PT_SHARED pt_history pt_canonical_history(pt_law law, pt_history history) {
    const bool has_formed = law.adhesion > 0.0F && !pt_is_blank(history.shear);
    float values[sizeof history / sizeof(float)];
    memcpy(values, &history, sizeof values);
    for (size_t k = 0; k < sizeof values / sizeof *values; k++)
        values[k] = pt_unsigned_zero(values[k]);
    memcpy(&history, values, sizeof values);
    if (has_formed)
        pt_mark_formed(&history);
    return history;
}

#endif
