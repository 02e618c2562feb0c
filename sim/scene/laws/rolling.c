/* Rolling resistance. */
#include "sim/scene/laws.h"

/* At the default stiffness, which is 0 in the law, rolling is slower than sliding. */
static void limit_step(const pt_material *mobile, const pt_material *partner, pt_law law,
                       pt_step_limits *limits) {
    (void)partner;
    const double spring = sqrt(2.5 * law.rolling_stiffness / pt_lightest_mass(mobile));
    const double dashpot = 2.5 * law.rolling_damping / pt_lightest_mass(mobile);
    pt_limit_step(limits, spring > 0 ? 2 / spring : INFINITY, "set by the rolling stiffness");
    pt_limit_step(limits, dashpot > 0 ? 2 / dashpot : INFINITY, "set by the rolling damping");
    limits->spring = fmax(limits->spring, spring);
    limits->dashpot = fmax(limits->dashpot, dashpot);
}

const pt_law_traits pt_rolling_traits = {NULL, limit_step, NULL};
