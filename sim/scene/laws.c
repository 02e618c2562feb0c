/* The law of each pair of materials that can meet. */
#include "sim/scene/laws.h"

#define MODEL_ROW(value, name) {#name, &pt_##name##_traits},
static const struct {
    const char *name;
    const pt_model_traits *traits;
} models[] = {PT_CONTACT_MODELS(MODEL_ROW)};

#define ADDED_ROW(flag, name, keys) {flag, keys, &pt_##name##_traits},
static const struct {
    uint32_t flag, keys;
    const pt_law_traits *traits;
} added_laws[] = {PT_ADDED_LAWS(ADDED_ROW)};

#define DIRECT_ROW(value, key, models, range, fallback, mixing, needs) {value, needs, offsetof(pt_law, key)},
static const struct direct_row {
    pt_coefficient coefficient, needs;
    size_t offset;
} direct_rows[] = {PT_COEFFICIENT_TABLE(PT_NOTHING, DIRECT_ROW, PT_NOTHING)};

const char *pt_model_name(pt_contact_model model) {
    return models[model].name;
}

const pt_model_traits *pt_model_of(const pt_scene *scene) {
    return models[scene->model.features.model].traits;
}

uint32_t pt_added_laws_in(const pt_scene *scene) {
    uint32_t flags = 0;
    for (size_t k = 0; k < PT_COUNT_OF(added_laws); k++)
        for (pt_coefficient key = 0; key < PT_COEFFICIENTS; key++)
            flags |= scene->gives[key] && (added_laws[k].keys & PT_IN(key)) != 0 ? added_laws[k].flag : 0;
    return flags;
}

const pt_law_traits *pt_law_of(const pt_scene *scene, size_t index) {
    const pt_law_traits *law = &pt_model_of(scene)->law;
    for (size_t k = 0; k < PT_COUNT_OF(added_laws) && index > 0; k++) {
        law = added_laws[k].traits;
        index -= pt_uses(scene->model.features, added_laws[k].flag);
    }
    return index == 0 ? law : NULL;
}

bool pt_can_meet(const pt_scene *scene, uint32_t mobile, uint32_t other) {
    const pt_usage *used = &scene->materials[other].used;
    return pt_has_mobile(&scene->materials[mobile].used) &&
           (pt_has_mobile(used) || used->frozen > 0 || used->by_wall);
}

pt_step_limits pt_limits_of_pair(const pt_scene *scene, uint32_t mobile, uint32_t other) {
    const pt_law law = scene->model.laws[mobile * scene->material_count + other];
    pt_step_limits limits = {.dt = INFINITY};
    for (size_t k = 0; pt_law_of(scene, k) != NULL; k++)
        pt_law_of(scene, k)->limit_step(scene, &scene->materials[mobile], &scene->materials[other], law,
                                        &limits);
    const double gain = scene->materials[mobile].used.face_braking;
    if (gain > 1 && limits.dashpot > 0) {
        pt_limit_step(&limits, 2 / (gain * limits.dashpot), "set by the damping of a clump's flat face");
        limits.dashpot *= fmax(1, gain / 2);
    }
    return limits;
}

double pt_dt_limit(const pt_scene *scene) {
    double limit = INFINITY;
    for (uint32_t mobile = 0; mobile < scene->material_count; mobile++)
        for (uint32_t other = 0; other < scene->material_count; other++)
            if (pt_can_meet(scene, mobile, other))
                limit = fmin(limit, pt_limits_of_pair(scene, mobile, other).dt);
    return limit;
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

/* Fills in the DIRECT coefficients. One whose `needs` is itself is mixed only if the scene gives it. */
static bool mix_direct(const pt_mixing *mix, pt_law *law) {
    const pt_scene *scene = mix->scene;
    double mixed[PT_COEFFICIENTS] = {0};
    for (const struct direct_row *row = direct_rows; row < direct_rows + PT_COUNT_OF(direct_rows); row++) {
        const pt_coefficient k = row->coefficient;
        const bool is_needed =
            row->needs == PT_ALWAYS || (row->needs == k ? scene->gives[k] : mixed[row->needs] > 0);
        if (is_needed && (pt_coefficient_table[k].models & PT_IN(scene->model.features.model)) != 0 &&
            !pt_mix(mix, k, &mixed[k]))
            return false;
        *(float *)((char *)law + row->offset) = (float)mixed[k];
    }
    return true;
}

static bool resolve_pair(pt_scene *scene, uint32_t a, uint32_t b, double radius, pt_pair_info *info,
                         pt_error *error) {
    pt_mixing mix = {scene,
                     {&scene->materials[a], &scene->materials[b]},
                     .largest_radius = radius,
                     .info = info,
                     .error = error};
    for (pt_coefficient k = 0; k < PT_COEFFICIENTS; k++)
        mix.pair.value[k] = NAN;
    for (uint32_t k = 0; k < scene->pair_count; k++)
        if (scene->pairs[k].between[0] == a && scene->pairs[k].between[1] == b)
            mix.pair = scene->pairs[k].given;
    *info = (pt_pair_info){.between = {mix.side[0]->name, mix.side[1]->name}};
    pt_law law = {.least_normal_force = scene->clamp ? 0.0F : -INFINITY};
    const pt_law_traits *traits = NULL;
    for (size_t k = 0; (traits = pt_law_of(scene, k)) != NULL; k++)
        if ((traits->mix != NULL && !traits->mix(&mix, &law)) || (k == 0 && !mix_direct(&mix, &law)))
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
    scene->model.heat_capacities = pt_arena_take(&scene->arena, count, sizeof(double));
    if (pairs == NULL || scene->model.laws == NULL || scene->model.densities == NULL ||
        scene->model.heat_capacities == NULL)
        return PT_NO_MEMORY(error);
    memcpy(scene->model.gravity, scene->gravity, sizeof scene->gravity);
    scene->model.pull_off_distance = 0;
    scene->model.reach = (pt_reach){0};
    scene->model.material_count = scene->material_count;
    memcpy(scene->info.gravity, scene->gravity, sizeof scene->gravity);
    scene->info.pairs = pairs;
    scene->info.pair_count = 0;
    /* An emitted radius may round to just above its emitter's, which must not change a restarted run. */
    if (pt_mobile_sizes(scene).largest > (1 + 1e-6) * scene->largest_ever)
        scene->largest_ever = pt_mobile_sizes(scene).largest;
    double radius = 2 * scene->largest_ever; /* the largest R* */
    for (uint32_t k = 0; k < scene->wall_count; k++)
        radius = fmax(radius, pt_largest_contact_radius(&scene->walls[k], scene->largest_ever));
    for (uint32_t a = 0; a < count; a++) {
        scene->model.densities[a] = scene->materials[a].given.value[PT_DENSITY];
        scene->model.heat_capacities[a] = fmax(scene->materials[a].given.value[PT_HEAT_CAPACITY], 0);
        for (uint32_t b = a; b < count; b++)
            if ((pt_can_meet(scene, a, b) || pt_can_meet(scene, b, a)) &&
                !resolve_pair(scene, a, b, radius, &pairs[scene->info.pair_count++], error))
                return false;
    }
    return true;
}
