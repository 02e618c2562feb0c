/* Resistance to rolling and to twisting. */
#include "sim/scene/laws.h"

static bool derive(const pt_mixing *mix, pt_law *law) {
    double twisting = NAN;
    if (isinf(law->rolling_damping))
        pt_report_mixed(mix, "rolling_damping_ratio", PT_AUTO_ROLLING_DAMPING);
    if (!pt_mix(mix, PT_TWISTING_FRICTION, &twisting))
        return false;
    if (isnan(twisting))
        twisting = pt_report_mixed(mix, "twisting_friction", law->rolling_friction > 0 ? law->friction : 0);
    law->twisting_friction = (float)twisting;

    /* Twisting on its own takes a dashpot that is given, but not the automatic one. */
    double damping = INFINITY;
    if (law->rolling_friction == 0 && twisting > 0 && !pt_mix(mix, PT_ROLLING_DAMPING, &damping))
        return false;
    law->rolling_damping = isfinite(damping) ? (float)damping : law->rolling_damping;
    return true;
}

/* At the default stiffness, which is 0 in the law, rolling is slower than sliding. Twisting always is. */
static void limit_step(const pt_scene *scene, const pt_material *mobile, const pt_material *partner,
                       pt_law law, pt_step_limits *limits) {
    (void)scene, (void)partner;
    const double mass = pt_lightest_mass(mobile);
    const double spring = sqrt(2.5 * law.rolling_stiffness / mass);
    const double dashpot =
        2.5 * pt_rolling_damping(law, (float)(1 / (PT_RIM_INERTIA * mass)), law.rolling_stiffness) / mass;
    pt_limit_step(limits, spring > 0 ? 2 / spring : INFINITY, "set by the rolling stiffness");
    pt_limit_step(limits, dashpot > 0 ? 2 / dashpot : INFINITY, "set by the rolling damping");
    limits->spring = fmax(limits->spring, spring);
    limits->dashpot = fmax(limits->dashpot, dashpot);
}

const pt_law_traits pt_rolling_traits = {derive, limit_step};
