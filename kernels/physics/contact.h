/* The force of one contact: its model, and the laws that add to it. docs/physics.md has the formulas. */
#ifndef PT_CONTACT_H
#define PT_CONTACT_H

#include "kernels/physics/capillary.h"
#include "kernels/physics/cohesion.h"
#include "kernels/physics/conduction.h"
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

/* Whether the solids themselves meet. */
PT_SHARED bool pt_solids_meet(pt_features features, pt_law law, pt_kinematics at, pt_history history) {
    return pt_uses(features, PT_COHESION) ? pt_has_neck(law, at, history) : at.overlap > 0.0F;
}

PT_SHARED bool pt_is_in_contact(pt_features features, pt_law law, pt_kinematics at, pt_history history) {
    return pt_solids_meet(features, law, at, history) ||
           (pt_uses(features, PT_WET) && pt_has_bridge(law, at.smaller_radius, at.overlap, history));
}

typedef struct pt_response {
    pt_wrench wrench; /* on this body */
    pt_model_force model;
    float conductance;
} pt_response;

PT_SHARED pt_response pt_response_of_solids(pt_features features, pt_law law, pt_kinematics at, float elapsed,
                                            pt_history *history) {
    const pt_model_force force = pt_force_of_model(features, law, at, elapsed, history);
    pt_wrench wrench = {pt_scale_add(at.normal, force.normal, force.tangential),
                        pt_scale(pt_cross(at.normal, force.tangential), -force.lever)};
    if (pt_uses(features, PT_ROLLING))
        wrench.torque =
            pt_scale_add(at.normal, pt_twisting_torque(law, at, elapsed, force, history),
                         pt_add(wrench.torque, pt_rolling_torque(law, at, elapsed, force, history)));
    const pt_response response = {wrench, force, pt_conductance(law, force)};
    return response;
}

/* Advances the history by `elapsed` seconds. Unless a law acts across gaps, the bodies must overlap. */
PT_SHARED pt_response pt_contact_response(pt_features features, pt_law law, pt_kinematics at, float elapsed,
                                          pt_history *history) {
    const bool is_apart = pt_acts_across_gaps(features) && !pt_solids_meet(features, law, at, *history);
    const bool is_bridged =
        pt_uses(features, PT_WET) && pt_has_bridge(law, at.smaller_radius, at.overlap, *history);
    const float bridge = pt_uses(features, PT_WET) ? pt_bridge_force(law, at) : 0.0F;
    if (pt_uses(features, PT_WET) &&
        is_apart) /* vector code goes through the model anyway, and denormals would slow it */
        at.overlap = 0x1p-10F * at.radius;
    pt_response response = pt_response_of_solids(features, law, at, elapsed, history);
    if (is_apart) {
        *history = pt_no_history();
        memset(&response, 0, sizeof response);
    }
    if (is_bridged) {
        response.wrench.force = pt_scale_add(at.normal, bridge, response.wrench.force);
        pt_mark_formed(history);
    }
    return response;
}

/* With the same bits from any compiler: its only negative zero is the mark of pt_mark_formed. */
PT_SHARED pt_history pt_canonical_history(pt_law law, pt_history history) {
    const bool has_formed = (law.adhesion > 0.0F || pt_is_wet(law)) && pt_has_formed(history);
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
