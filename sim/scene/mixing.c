/* The coefficients' table, and the rules by which two materials give a pair its values. */
#include "sim/base/numbers.h"
#include "sim/scene/laws.h"

#include <strings.h>

#define DEEPEST_PULL_IN_RADII 0.25

#define INPUT_ROW(value, key, models, range, fallback, mixing) {#key, models, mixing, range, fallback},
#define DIRECT_ROW(value, key, models, range, fallback, mixing, needs)                                       \
    {#key, models, mixing, range, fallback},
const pt_coefficient_row pt_coefficient_table[PT_COEFFICIENTS] = {
    PT_COEFFICIENT_TABLE(INPUT_ROW, DIRECT_ROW, PT_NOTHING)};

pt_coefficient pt_coefficient_named(const char *key) {
    pt_coefficient found = 0;
    while (found < PT_COEFFICIENTS && strcasecmp(pt_coefficient_table[found].key, key) != 0)
        found++;
    return found;
}

double pt_report_mixed(const pt_mixing *mix, const char *key, double value) {
    pt_pair_info *info = mix->info;
    if (info->count < PT_COUNT_OF(info->keys)) {
        info->keys[info->count] = key;
        info->values[info->count++] = value;
    }
    return value;
}

bool pt_side_has(const pt_mixing *mix, int side, pt_coefficient coefficient) {
    const pt_coefficients *given = &mix->side[side]->given;
    const pt_coefficient_row *row = &pt_coefficient_table[coefficient];
    return pt_has(given, coefficient) ||
           PT_REFUSE(mix->error, given->node, "'%s' is missing, and contacts with %s need it%s", row->key,
                     mix->side[!side]->name,
                     row->mixing != PT_UNMIXED ? "; give it here or under 'pairs'" : "");
}

bool pt_mix(const pt_mixing *mix, pt_coefficient coefficient, double *value) {
    const pt_coefficient_row *row = &pt_coefficient_table[coefficient];
    const double a = mix->side[0]->given.value[coefficient];
    const double b = mix->side[1]->given.value[coefficient];
    if (pt_has(&mix->pair, coefficient)) {
        *value = mix->pair.value[coefficient];
    } else if (pt_is_optional(row) && isnan(a + b)) {
        const double given = !isnan(a) ? a : !isnan(b) ? b : row->fallback;
        if (isnan(given))
            return true;
        *value = given;
    } else if (pt_side_has(mix, 0, coefficient) && pt_side_has(mix, 1, coefficient)) {
        *value = a == b ? a : row->mixing == PT_AVERAGE_OF_GIVEN ? (a + b) / 2 : sqrt(a * b);
        const char *lacking = mix->side[a > 0]->name;
        if (row->mixing == PT_MEAN_WITH_WARNING && *value == 0 && a != b &&
            pt_child(mix->side[a > 0]->given.node, row->key) == NULL)
            pt_warn(mix->scene, pt_child(mix->side[b > 0]->given.node, row->key),
                    "vanishes against %s, which has none, as a pair takes the geometric mean; give %s one, "
                    "or give the pair its own under 'pairs'",
                    lacking, lacking);
    } else {
        return false;
    }
    if (isfinite(*value))
        pt_report_mixed(mix, row->key, *value);
    return true;
}

bool pt_mix_float(const pt_mixing *mix, pt_coefficient coefficient, float *value) {
    double exact = 0;
    const bool done = pt_mix(mix, coefficient, &exact);
    *value = (float)exact;
    return done;
}

bool pt_damp_by_restitution(const pt_mixing *mix, double scale, pt_law *law) {
    double restitution = 1;
    if (!pt_mix(mix, PT_RESTITUTION, &restitution))
        return false;
    const double decay = fabs(pt_log(restitution));
    law->damping_ratio = (float)(scale * decay / sqrt(PT_PI * PT_PI + decay * decay));
    return true;
}

const pt_node *pt_node_giving(const pt_mixing *mix, pt_coefficient coefficient) {
    const pt_coefficients *const holders[] = {&mix->pair, &mix->side[0]->given, &mix->side[1]->given};
    for (size_t k = 0; k < PT_COUNT_OF(holders); k++)
        if (pt_has(holders[k], coefficient))
            return pt_child(holders[k]->node, pt_coefficient_table[coefficient].key);
    return NULL;
}

bool pt_mix_compliances(const pt_mixing *mix, pt_coefficient modulus, double *normal, double *shear) {
    *normal = *shear = 0;
    for (int side = 0; side < 2; side++) {
        const pt_coefficients *given = &mix->side[side]->given;
        const pt_coefficient own = pt_has(given, modulus) ? modulus : PT_YOUNG;
        const double young = given->value[own];
        const double poisson = given->value[PT_POISSON];
        if (isinf(young))
            continue;
        if (!pt_side_has(mix, side, own) || !pt_side_has(mix, side, PT_POISSON))
            return false;
        *normal += (1 - poisson * poisson) / young;
        *shear += 2 * (2 - poisson) * (1 + poisson) / young;
    }
    return true;
}

bool pt_check_pull(const pt_mixing *mix, const pt_law *law, pt_coefficient cause, double force,
                   double force_per_radius) {
    for (int side = 0; side < 2; side++) {
        const pt_material *material = mix->side[side];
        const double radius = material->used.smallest;
        const double pull = force + force_per_radius * radius;
        const double most = pt_elastic_force(mix->scene->model.features.loading, *law, (float)radius,
                                             (float)(DEEPEST_PULL_IN_RADII * radius));
        if (pt_has_mobile(&material->used) && pull > most)
            return PT_REFUSE(mix->error, pt_node_giving(mix, cause),
                             "against %s this pulls with %.3g N, which would flatten grains of %s at radius "
                             "%g m; they bear %.3g N, so lower it or raise '%s'",
                             mix->side[!side]->name, pull, material->name, radius, most,
                             pt_stiffness_key(mix->scene));
    }
    return true;
}
