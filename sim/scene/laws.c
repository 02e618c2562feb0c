/* From the coefficients of materials and pairs to the law of each pair that can meet. */
#include "sim/base/numbers.h"
#include "sim/scene/scene.h"

/* Past this, the contact of an unloaded grain on a wall is over half as wide as the grain. */
#define MOST_ADHESION_IN_RADII (1.0 / 72)

typedef struct mixing {
    const pt_material *side[2];
    pt_coefficients pair; /* all NaN if the scene gives none */
    pt_pair_info *info;
    pt_error *error;
} mixing;

bool pt_can_meet(const pt_scene *scene, uint32_t mobile, uint32_t other) {
    const pt_usage *used = &scene->materials[other].used;
    return pt_has_mobile(&scene->materials[mobile].used) &&
           (pt_has_mobile(used) || used->frozen > 0 || used->by_wall);
}

pt_usage pt_mobile_sizes(const pt_scene *scene) {
    pt_usage all = {.smallest = INFINITY};
    for (const pt_material *material = scene->materials; material < scene->materials + scene->material_count;
         material++) {
        all.smallest =
            pt_has_mobile(&material->used) ? fmin(all.smallest, material->used.smallest) : all.smallest;
        all.largest = fmax(all.largest, material->used.largest);
    }
    return all;
}

static double report(const mixing *mix, const char *key, double value) {
    mix->info->keys[mix->info->count] = key;
    mix->info->values[mix->info->count++] = value;
    return value;
}

static bool pair_has(const mixing *mix, pt_coefficient coefficient) {
    return pt_has(&mix->pair, coefficient);
}

static bool need(const mixing *mix, int side, pt_coefficient coefficient) {
    const pt_coefficients *given = &mix->side[side]->given;
    return pt_has(given, coefficient) ||
           PT_REFUSE(mix->error, given->node, "'%s' is missing, and contacts with %s need it%s",
                     pt_coefficient_key(coefficient), mix->side[!side]->name,
                     coefficient >= PT_STIFFNESS ? "; give it here or under 'pairs'" : "");
}

static bool mixed(const mixing *mix, pt_coefficient coefficient, double *value) {
    const double a = mix->side[0]->given.value[coefficient];
    const double b = mix->side[1]->given.value[coefficient];
    if (pair_has(mix, coefficient))
        *value = mix->pair.value[coefficient];
    else if (need(mix, 0, coefficient) && need(mix, 1, coefficient))
        *value = a == b ? a : sqrt(a * b);
    else
        return false;
    report(mix, pt_coefficient_key(coefficient), *value);
    return true;
}

static bool mixed_float(const mixing *mix, pt_coefficient coefficient, float *value) {
    double exact = 0;
    const bool done = mixed(mix, coefficient, &exact);
    *value = (float)exact;
    return done;
}

/* `scale` is what makes the model's rebound ratio equal the restitution. */
static bool damp_by_restitution(const mixing *mix, double scale, pt_law *law) {
    double restitution = 1;
    if (!mixed(mix, PT_RESTITUTION, &restitution))
        return false;
    const double decay = fabs(pt_log(restitution));
    law->damping_ratio = (float)(scale * decay / sqrt(PT_PI * PT_PI + decay * decay));
    return true;
}

static bool mix_hertz(const mixing *mix, pt_law *law) {
    double compliance = 0;
    double shear_compliance = 0;
    for (int side = 0; side < 2; side++) {
        const double young = mix->side[side]->given.value[PT_YOUNG];
        const double poisson = mix->side[side]->given.value[PT_POISSON];
        if (isinf(young))
            continue;
        if (!need(mix, side, PT_YOUNG) || !need(mix, side, PT_POISSON))
            return false;
        compliance += (1 - poisson * poisson) / young;
        shear_compliance += 2 * (2 - poisson) * (1 + poisson) / young;
    }
    law->normal_stiffness = (float)(4.0 / 3.0 * report(mix, "effective_young", 1 / compliance));
    law->tangential_stiffness = (float)(8 * report(mix, "effective_shear", 1 / shear_compliance));
    return damp_by_restitution(mix, sqrt(5.0), law) &&
           mixed_float(mix, PT_TANGENTIAL_DAMPING, &law->tangential_damping);
}

static bool mix_linear(const mixing *mix, pt_law *law) {
    const bool by_rate = pair_has(mix, PT_DAMPING_RATE) ||
                         (!pair_has(mix, PT_RESTITUTION) && (pt_has(&mix->side[0]->given, PT_DAMPING_RATE) ||
                                                             pt_has(&mix->side[1]->given, PT_DAMPING_RATE)));
    return mixed_float(mix, PT_STIFFNESS, &law->normal_stiffness) &&
           mixed_float(mix, PT_TANGENTIAL_STIFFNESS, &law->tangential_stiffness) &&
           (by_rate ? mixed_float(mix, PT_DAMPING_RATE, &law->damping_rate)
                    : damp_by_restitution(mix, 2, law)) &&
           mixed_float(mix, PT_TANGENTIAL_DAMPING_RATE, &law->tangential_damping);
}

/* For rolling friction and cohesion, which a scene often gives to the grains alone. */
static double mixed_with_warning(pt_scene *scene, const mixing *mix, pt_coefficient coefficient) {
    double value = 0;
    mixed(mix, coefficient, &value);
    for (int side = 0; side < 2 && value == 0 && !pair_has(mix, coefficient); side++)
        if (mix->side[side]->given.value[coefficient] > 0)
            pt_warn(scene, pt_child(mix->side[side]->given.node, pt_coefficient_key(coefficient)),
                    "vanishes against %s, which has none, as a pair takes the geometric mean; give %s one, "
                    "or give the "
                    "pair its own under 'pairs'",
                    mix->side[!side]->name, mix->side[!side]->name);
    return value;
}

/* Where only one side gives a stiffness, the other's default is no number to take a mean with. */
static void mix_rolling(pt_scene *scene, const mixing *mix, pt_law *law) {
    law->rolling_friction = (float)mixed_with_warning(scene, mix, PT_ROLLING_FRICTION);
    if (law->rolling_friction == 0)
        return;
    const double a = mix->side[0]->given.value[PT_ROLLING_STIFFNESS];
    const double b = mix->side[1]->given.value[PT_ROLLING_STIFFNESS];
    if (pair_has(mix, PT_ROLLING_STIFFNESS) || !isnan(a + b))
        mixed_float(mix, PT_ROLLING_STIFFNESS, &law->rolling_stiffness);
    else if (!isnan(fmax(a, b)))
        law->rolling_stiffness = (float)report(mix, pt_coefficient_key(PT_ROLLING_STIFFNESS), fmax(a, b));
    mixed_float(mix, PT_ROLLING_DAMPING, &law->rolling_damping);
}

static bool mix_cohesion(pt_scene *scene, const mixing *mix, pt_law *law) {
    const double energy = mixed_with_warning(scene, mix, PT_SURFACE_ENERGY);
    law->adhesion = (float)(PT_PI * energy / (0.75 * law->normal_stiffness));
    for (int side = 0; side < 2; side++) {
        const pt_material *material = mix->side[side];
        const double most = MOST_ADHESION_IN_RADII * material->used.smallest;
        const pt_node *holder = pair_has(mix, PT_SURFACE_ENERGY) ? mix->pair.node : material->given.node;
        if (pt_has_mobile(&material->used) && law->adhesion > most)
            return PT_REFUSE(mix->error, pt_child(holder, "surface_energy"),
                             "%g J/m2 against %s would flatten grains of %s at radius %g m; use %.2g or "
                             "less, or raise 'young'",
                             energy, mix->side[!side]->name, material->name, material->used.smallest,
                             0.95 * energy * most / law->adhesion);
    }
    return true;
}

/* No neck is longer than that of the largest grain, in the tightest hollow. */
static float longest_pull_off(const pt_scene *scene) {
    const double largest = pt_mobile_sizes(scene).largest;
    double radius = 2 * largest;
    double adhesion = 0;
    for (const pt_wall_def *wall = scene->walls; wall < scene->walls + scene->wall_count; wall++)
        if (wall->shape == PT_SPHERE && wall->radius > largest)
            radius = fmax(radius, largest / (1 - largest / wall->radius));
    for (uint32_t k = 0; k < scene->material_count * scene->material_count; k++)
        adhesion = fmax(adhesion, scene->model.laws[k].adhesion);
    return adhesion > 0 ? (float)(1.001 * pt_cube_root(0.1875 * adhesion * adhesion * radius)) : 0.0F;
}

static bool resolve_pair(pt_scene *scene, uint32_t a, uint32_t b, pt_pair_info *info, pt_error *error) {
    mixing mix = {{&scene->materials[a], &scene->materials[b]}, .info = info, .error = error};
    for (pt_coefficient k = 0; k < PT_COEFFICIENTS; k++)
        mix.pair.value[k] = NAN;
    for (uint32_t k = 0; k < scene->pair_count; k++)
        if (scene->pairs[k].between[0] == a && scene->pairs[k].between[1] == b)
            mix.pair = scene->pairs[k].given;
    *info = (pt_pair_info){.between = {mix.side[0]->name, mix.side[1]->name}};
    pt_law law = {.least_normal_force = scene->clamp ? 0.0F : -INFINITY};
    if (!(scene->contact_model == PT_HERTZ ? mix_hertz(&mix, &law) : mix_linear(&mix, &law)) ||
        !mixed_float(&mix, PT_FRICTION, &law.friction))
        return false;
    if (scene->model.rolling)
        mix_rolling(scene, &mix, &law);
    if (scene->model.cohesion && !mix_cohesion(scene, &mix, &law))
        return false;
    scene->model.laws[a * scene->material_count + b] = law;
    scene->model.laws[b * scene->material_count + a] = law;
    return true;
}

bool pt_resolve_laws(pt_scene *scene, pt_error *error) {
    const size_t count = scene->material_count;
    pt_pair_info *pairs = pt_arena_take(&scene->arena, count * (count + 1) / 2, sizeof *pairs);
    scene->model.laws = pt_arena_take(&scene->arena, count * count + 1, sizeof(pt_law));
    scene->model.densities = pt_arena_take(&scene->arena, count, sizeof(double));
    if (pairs == NULL || scene->model.laws == NULL || scene->model.densities == NULL)
        return PT_NO_MEMORY(error);
    memcpy(scene->model.gravity, scene->gravity, sizeof scene->gravity);
    scene->model.contact_model = scene->contact_model;
    scene->model.material_count = scene->material_count;
    memcpy(scene->info.gravity, scene->gravity, sizeof scene->gravity);
    scene->info.pairs = pairs;
    scene->info.pair_count = 0;
    for (uint32_t a = 0; a < count; a++) {
        scene->model.densities[a] = scene->materials[a].given.value[PT_DENSITY];
        for (uint32_t b = a; b < count; b++)
            if ((pt_can_meet(scene, a, b) || pt_can_meet(scene, b, a)) &&
                !resolve_pair(scene, a, b, &pairs[scene->info.pair_count++], error))
                return false;
    }
    scene->model.pull_off_distance = longest_pull_off(scene);
    return true;
}
