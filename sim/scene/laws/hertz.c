/* The Hertz-Mindlin model. */
#include "sim/scene/laws.h"

#define FRACTION_OF_RAYLEIGH_TIME 0.2

static bool derive(const pt_mixing *mix, pt_law *law) {
    double compliance = 0;
    double shear_compliance = 0;
    if (!pt_mix_compliances(mix, PT_YOUNG, &compliance, &shear_compliance))
        return false;
    law->normal_stiffness = (float)(4.0 / 3.0 * pt_report_mixed(mix, "effective_young", 1 / compliance));
    law->tangential_stiffness = (float)(8 * pt_report_mixed(mix, "effective_shear", 1 / shear_compliance));
    return pt_damp_by_restitution(mix, sqrt(5.0), law) &&
           pt_mix_float(mix, PT_TANGENTIAL_DAMPING, &law->tangential_damping);
}

static void limit_step(const pt_scene *scene, const pt_material *mobile, const pt_material *partner,
                       pt_law law, pt_step_limits *limits) {
    (void)scene, (void)partner;
    const double *value = mobile->given.value;
    const double shear_modulus = value[PT_YOUNG] / (2 * (1 + value[PT_POISSON]));
    const double rayleigh_time = PT_PI * mobile->used.smallest * sqrt(value[PT_DENSITY] / shear_modulus) /
                                 (0.1631 * value[PT_POISSON] + 0.8766);
    pt_limit_step(limits, rayleigh_time, "the Rayleigh time");
    limits->spring = 1 / rayleigh_time;
    limits->dashpot = fmax(0.5, law.tangential_damping) * law.damping_ratio / rayleigh_time;
}

const pt_model_traits pt_hertz_traits = {
    {derive, limit_step}, PT_HERTZ_LOADING, NULL, FRACTION_OF_RAYLEIGH_TIME};
