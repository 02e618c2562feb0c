/* Elasto-plastic adhesion. It loads as Hertz's model does, or with a given stiffness and exponent. */
#include "sim/scene/laws.h"

#define AUTOMATIC_FRACTION 0.2
#define USUAL_OVERLAP_IN_RADII 0.02 /* at which a contact that stiffens has about the Rayleigh time */

static double exponent_of(const pt_scene *scene) {
    return scene->model.features.loading == PT_LINEAR_LOADING ? 1 : 1.5;
}

static bool check_form(const pt_scene *scene, const pt_coefficients *given, pt_error *error) {
    const bool by_young = scene->model.features.loading == PT_HERTZ_LOADING;
    if (!by_young && isfinite(given->value[PT_YOUNG]))
        return PT_REFUSE(error, pt_child(given->node, "young"),
                         "the plastic model takes either 'young' or 'stiffness', alike for all materials, "
                         "and this scene gives 'stiffness'");
    if (by_young && pt_has(given, PT_TANGENTIAL_STIFFNESS))
        return PT_REFUSE(error, pt_child(given->node, "tangential_stiffness"),
                         "goes with 'stiffness'; with 'young' it follows from that and 'poisson'");
    double energy = 0;
    if (pt_read_number(pt_child(given->node, "surface_energy"), PT_ANY_VALUE, &energy, error) && energy > 0)
        return PT_REFUSE(
            error, pt_child(given->node, "surface_energy"),
            "does not work with the plastic model, whose adhesion is 'adhesive_stiffness' and 'pull_off'");
    const double exponent = given->value[PT_EXPONENT];
    return isnan(exponent) || exponent == exponent_of(scene) ||
           PT_REFUSE(error, pt_child(given->node, "exponent"), "%s",
                     by_young ? "is always 1.5 with 'young'; for 1, give 'stiffness' in its place"
                              : "must be 1 or 1.5, and the same for all materials");
}

static bool choose_loading(pt_scene *scene, pt_error *error) {
    const uint32_t count = scene->material_count + scene->pair_count;
    bool is_curved = false;
    for (uint32_t k = 0; k < count; k++)
        is_curved |= pt_coefficients_at(scene, k)->value[PT_EXPONENT] == 1.5;
    if (scene->gives[PT_STIFFNESS])
        scene->model.features.loading = is_curved ? PT_POWER_LOADING : PT_LINEAR_LOADING;
    for (uint32_t k = 0; k < count; k++)
        if (!check_form(scene, pt_coefficients_at(scene, k), error))
            return false;
    return true;
}

static bool derive_loading(const pt_mixing *mix, pt_law *law) {
    if (mix->scene->model.features.loading == PT_HERTZ_LOADING)
        return pt_hertz_traits.law.mix(mix, law);
    const double exponent = pt_report_mixed(mix, "exponent", exponent_of(mix->scene));
    return pt_mix_float(mix, PT_STIFFNESS, &law->normal_stiffness) &&
           pt_mix_float(mix, PT_TANGENTIAL_STIFFNESS, &law->tangential_stiffness) &&
           pt_damp_by_restitution(mix, exponent == 1 ? 2 : sqrt(5.0), law) &&
           pt_mix_float(mix, PT_TANGENTIAL_DAMPING, &law->tangential_damping);
}

static bool derive(const pt_mixing *mix, pt_law *law) {
    double plasticity = 0;
    if (!derive_loading(mix, law) || !pt_mix(mix, PT_PLASTICITY, &plasticity))
        return false;
    law->unloading_ratio = (float)(1 / (1 - plasticity));
    return pt_mix_float(mix, PT_ADHESIVE_STIFFNESS, &law->adhesive_stiffness) &&
           pt_mix_float(mix, PT_PULL_OFF, &law->pull_off) &&
           pt_check_pull(mix, law, PT_PULL_OFF, law->pull_off, 0);
}

static void limit_step(const pt_scene *scene, const pt_material *mobile, const pt_material *partner,
                       pt_law law, pt_step_limits *limits) {
    const pt_loading loading = scene->model.features.loading;
    const float radius = (float)mobile->used.smallest;
    const float overlap = (float)USUAL_OVERLAP_IN_RADII * radius;
    const double inverse_mass = pt_greatest_inverse_mass(mobile, partner);
    const double stiffening =
        pt_stiffening(loading, pt_has_mobile(&partner->used) ? radius / 2 : radius, overlap);
    const double unloading = (double)law.normal_stiffness * law.unloading_ratio * stiffening;
    const double adhesive =
        law.adhesive_stiffness * (loading == PT_LINEAR_LOADING ? 1 : sqrt((double)overlap));
    const double normal = sqrt(inverse_mass * exponent_of(scene) * fmax(unloading, adhesive));
    const double tangential = sqrt(3.5 * inverse_mass * law.tangential_stiffness * stiffening);
    pt_limit_step(limits, 1 / normal,
                  unloading >= adhesive ? "set by the unloading stiffness" : "set by the adhesive stiffness");
    pt_limit_step(limits, 2 / tangential, "set by the tangential stiffness");
    /* A linear contact is as stiff when it is shallow, and so gets twice the steps. */
    limits->spring = fmax(normal, tangential / 2) * (loading == PT_LINEAR_LOADING ? 2 : 1);
    limits->dashpot = fmax(0.5, law.tangential_damping) * law.damping_ratio * limits->spring /
                      sqrt((double)law.unloading_ratio);
}

const pt_model_traits pt_plastic_traits = {
    {derive, limit_step}, PT_HERTZ_LOADING, choose_loading, AUTOMATIC_FRACTION};
