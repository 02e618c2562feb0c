/* What a picture of a scene shows, where the scene does not say: the target and the colour ranges. */
#include "sim/view/stage.h"

/* Few grains reach the expected speed, which is that of the fastest. */
#define SHOWN_SHARE_OF_SPEED 0.65
#define LOAD_DECADES 3

typedef struct census {
    pt_bounds bounds;
    double lowest, highest, fastest, fastest_spin, mean_radius, mean_mass;
} census;

static census take_census(const pt_scene *scene) {
    census found = {.bounds = PT_NO_BOUNDS, .lowest = INFINITY, .highest = -INFINITY};
    for (size_t i = 0; i < scene->state.particle_count; i++) {
        const pt_particle_record *particle = &scene->state.particles[i];
        double centre[3];
        pt_to_metres(&scene->model.space, particle->position, centre);
        pt_include(&found.bounds, centre, particle->radius);
        found.lowest = fmin(found.lowest, centre[2]);
        found.highest = fmax(found.highest, centre[2]);
        found.fastest = fmax(found.fastest, pt_length(particle->velocity));
        found.fastest_spin = fmax(found.fastest_spin, pt_length(particle->spin));
        found.mean_radius += particle->radius / (double)scene->state.particle_count;
    }
    found.mean_mass = scene->info.mass / fmax(1, (double)scene->state.particle_count);
    return found;
}

/* Emitters stand in for the grains of a scene that has none yet. */
static void expect_emitted(const pt_scene *scene, const pt_bounds *stage, census *found) {
    found->lowest = stage->min[2];
    found->highest = stage->max[2];
    for (const pt_emitter *emitter = scene->emitters; emitter < scene->emitters + scene->emitter_count;
         emitter++) {
        const double radius = sqrt(emitter->sizes.smallest * emitter->sizes.largest);
        found->mean_radius += radius / scene->emitter_count;
        found->mean_mass +=
            pt_sphere_mass(pt_density_of(scene, emitter->material), radius) / scene->emitter_count;
    }
}

/* In a vessel that stirs or tumbles them, grains fall freely only at the start, and then keep near its speed.
 */
static double usual_speed(const pt_scene *scene, const pt_stage *stage) {
    const double speed = SHOWN_SHARE_OF_SPEED * scene->info.expected_speed;
    if (!stage->is_vessel || scene->emitter_count > 0)
        return speed;
    double work = 0;
    for (int axis = 0; axis < 3; axis++)
        work += fabs(scene->gravity[axis]) * (stage->bounds.max[axis] - stage->bounds.min[axis]);
    const double falling = SHOWN_SHARE_OF_SPEED * sqrt(2 * work);
    return fmin(speed, scene->wall_speed > 0 ? fmax(1.5 * scene->wall_speed, falling / 3) : falling);
}

/* Up to a number that reads well on a colour bar. */
static double round_up(double value) {
    static const double steps[] = {1, 1.5, 2, 3, 4, 5, 6, 8, 10};
    if (!(value > 1e-30 && value < 1e30))
        return 1;
    const double decade = pow(10, floor(log10(value)));
    size_t k = 0;
    while (k + 1 < PT_COUNT_OF(steps) && steps[k] * decade < value * (1 - 1e-6))
        k++;
    return steps[k] * decade;
}

/* The larger of an impact at the expected speed and the weight of a column of grains, up to a power of ten.
 */
static double highest_load(const pt_scene *scene, const census *found) {
    const pt_scene_info *info = &scene->info;
    const double mass = found->mean_mass;
    const double diameter = 2 * found->mean_radius;
    const double weight = mass * sqrt(pt_dot3(scene->gravity, scene->gravity));
    const double impact =
        mass * info->expected_speed * info->expected_speed / (info->expected_overlap * diameter);
    const double load = fmax(0.3 * impact, 10 * weight * (1 + (found->highest - found->lowest) / diameter));
    return load > 1e-25 && load < 1e30 ? pow(10, ceil(log10(load))) : 1;
}

static void set_range(double range[2], double low, double high) {
    if (!isnan(range[0]))
        return;
    const double margin = (float)low < (float)high ? 0 : low != 0 ? fabs(low) / 2 : 1;
    range[0] = isfinite(low) ? low - margin : 0;
    range[1] = isfinite(low) ? high + margin : 1;
}

pt_view pt_scene_view(const pt_scene *scene) {
    census found = take_census(scene);
    const pt_stage stage = pt_stage_of(scene, found.bounds);
    if (scene->state.particle_count == 0 && scene->emitter_count > 0)
        expect_emitted(scene, &stage.bounds, &found);
    pt_view view = scene->view;
    view.stage = stage.bounds;
    for (int axis = 0; axis < 3; axis++) {
        const double middle = (view.stage.min[axis] + view.stage.max[axis]) / 2;
        view.target[axis] = isnan(view.target[axis]) ? middle : view.target[axis];
        view.clip_point[axis] = view.clipped ? view.clip_point[axis] : middle;
    }
    view.clip_normal[1] = view.clipped ? view.clip_normal[1] : -1;

    const double speed = fmax(found.fastest, usual_speed(scene, &stage));
    const double load = highest_load(scene, &found);
    set_range(view.range[PT_FIELD_SPEED], 0, round_up(speed));
    set_range(view.range[PT_FIELD_LAYER], found.lowest, found.highest);
    set_range(view.range[PT_FIELD_RADIUS], scene->info.min_radius, scene->info.max_radius);
    set_range(view.range[PT_FIELD_MATERIAL], 0, PT_MAX_MATERIALS - 1);
    set_range(view.range[PT_FIELD_SPIN], 0,
              round_up(fmax(found.fastest_spin, speed / found.mean_radius / 4)));
    set_range(view.range[PT_FIELD_LOAD], load / pow(10, LOAD_DECADES), load);
    return view;
}

bool pt_is_logarithmic(const pt_view *view) {
    return view->color == PT_FIELD_LOAD && view->range[PT_FIELD_LOAD][0] > 0;
}

bool pt_scene_has_grains_of(const pt_scene *scene, size_t material) {
    const pt_usage *used = &scene->materials[material].used;
    return pt_has_mobile(used) || used->frozen > 0;
}
