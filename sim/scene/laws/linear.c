/* The linear spring-dashpot model. */
#include "sim/scene/laws.h"

#define AUTOMATIC_FRACTION 0.1 /* 31 steps a contact */

static bool derive(const pt_mixing *mix, pt_law *law) {
    const bool by_rate =
        pt_has(&mix->pair, PT_DAMPING_RATE) ||
        (!pt_has(&mix->pair, PT_RESTITUTION) &&
         (pt_has(&mix->side[0]->given, PT_DAMPING_RATE) || pt_has(&mix->side[1]->given, PT_DAMPING_RATE)));
    /* One side's rate stands for both, unless the other asks for a restitution. */
    for (int side = 0; side < 2; side++)
        if (by_rate && !pt_has(&mix->pair, PT_DAMPING_RATE) &&
            pt_has(&mix->side[side]->given, PT_RESTITUTION))
            return pt_side_has(mix, side, PT_DAMPING_RATE);
    return pt_mix_float(mix, PT_STIFFNESS, &law->normal_stiffness) &&
           pt_mix_float(mix, PT_TANGENTIAL_STIFFNESS, &law->tangential_stiffness) &&
           (by_rate ? pt_mix_float(mix, PT_DAMPING_RATE, &law->damping_rate)
                    : pt_damp_by_restitution(mix, 2, law)) &&
           pt_mix_float(mix, PT_TANGENTIAL_DAMPING_RATE, &law->tangential_damping);
}

static void limit_step(const pt_scene *scene, const pt_material *mobile, const pt_material *partner,
                       pt_law law, pt_step_limits *limits) {
    (void)scene;
    const double inverse_mass = pt_greatest_inverse_mass(mobile, partner);
    const double normal = sqrt(inverse_mass * law.normal_stiffness);
    /* Spin makes a contact 3.5 times as easy to move along the surface as across it. */
    const double tangential = sqrt(3.5 * inverse_mass * law.tangential_stiffness);
    const double given_dashpot =
        mobile->used.face_contacts * fmax(law.damping_rate, 3.5 * law.tangential_damping);
    pt_limit_step(limits, 1 / normal, "sqrt(m*/k)");
    /* Past these, a contact makes energy. */
    pt_limit_step(limits, 2 / tangential, "set by the tangential stiffness");
    pt_limit_step(limits, given_dashpot > 0 ? 2 / given_dashpot : INFINITY, "set by the damping rate");
    limits->spring = fmax(normal, tangential);
    /* The caller allows for a face, which the given dashpot has in it already. */
    limits->dashpot = fmax(given_dashpot / fmax(1, mobile->used.face_braking), law.damping_ratio * normal);
}

const pt_model_traits pt_linear_traits = {{derive, limit_step}, PT_LINEAR_LOADING, NULL, AUTOMATIC_FRACTION};
