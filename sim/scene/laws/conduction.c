/* Conduction through contacts. */
#include "sim/base/numbers.h"
#include "sim/scene/laws.h"

/* The sum of the radii of a grain's contacts, over its own: twelve, each pressed a tenth of a diameter. */
#define MOST_CONTACT_RADII 3.8

/* Walls and frozen particles that have no temperature need no conductivity. */
static bool conducts(const pt_material *material) {
    return pt_has_mobile(&material->used) || material->used.has_temperature;
}

/* Soft grains have wider contacts than the real ones that they stand for. */
static bool find_softening(const pt_mixing *mix, double *factor) {
    const pt_node *real = pt_node_giving(mix, PT_REAL_YOUNG);
    double soft = 0;
    double hard = 0;
    double unused = 0;
    if (real == NULL)
        return true;
    if (mix->scene->model.features.loading != PT_HERTZ_LOADING)
        return PT_REFUSE(mix->error, real,
                         "corrects for a softened 'young', which a model with 'stiffness' does not have; "
                         "remove it, and lower 'conductivity' to suit");
    if (!pt_mix_compliances(mix, PT_YOUNG, &soft, &unused) ||
        !pt_mix_compliances(mix, PT_REAL_YOUNG, &hard, &unused))
        return false;
    *factor = pt_report_mixed(mix, "contact_radius_factor", pt_cube_root(hard / soft));
    return true;
}

static bool derive(const pt_mixing *mix, pt_law *law) {
    double softening = 1;
    for (int side = 0; side < 2; side++) {
        const pt_material *material = mix->side[side];
        if ((conducts(material) && !pt_side_has(mix, side, PT_CONDUCTIVITY)) ||
            (pt_has_mobile(&material->used) && !pt_side_has(mix, side, PT_HEAT_CAPACITY)))
            return false;
    }
    const double a = mix->side[0]->given.value[PT_CONDUCTIVITY];
    const double b = mix->side[1]->given.value[PT_CONDUCTIVITY];
    if (!(a * b > 0))
        return true;
    const double mean = pt_report_mixed(mix, "conductivity", 2 * a * b / (a + b));
    const bool done = find_softening(mix, &softening);
    law->conductivity = (float)(2 * mean * softening);
    return done;
}

static void limit_step(const pt_scene *scene, const pt_material *mobile, const pt_material *partner,
                       pt_law law, pt_step_limits *limits) {
    (void)scene, (void)partner;
    const double capacity = pt_lightest_mass(mobile) * mobile->given.value[PT_HEAT_CAPACITY];
    const double rate = law.conductivity * MOST_CONTACT_RADII * mobile->used.smallest / capacity;
    pt_limit_relaxation(limits, rate, "set by the heat capacity");
}

const pt_law_traits pt_conduction_traits = {derive, limit_step};
