/* What a picture of a scene shows, where the scene does not say: the target and the colour ranges. */
#include "sim/run/sim.h"
#include "sim/scene/bonds.h"
#include "sim/scene/colours.h"
#include "sim/scene/particle_shapes.h"
#include "sim/scene/posed_shapes.h"
#include "sim/view/stage.h"

/* Few particles reach the expected speed, which is that of the fastest. */
#define SHOWN_SHARE_OF_SPEED 0.65
#define LOAD_DECADES 3

typedef struct census {
    pt_bounds bounds;
    double lowest, highest, fastest, fastest_spin, mean_radius, mean_mass, oldest;
} census;

static census take_census(const pt_scene *scene) {
    census found = {.bounds = PT_NO_BOUNDS, .lowest = INFINITY, .highest = -INFINITY};
    for (size_t i = 0; i < scene->state.particle_count; i++) {
        const pt_particle_record *particle = &scene->state.particles[i];
        const pt_posed_shape posed = pt_pose_particle(scene, &scene->state, i);
        pt_include_posed(&found.bounds, &posed);
        found.lowest = fmin(found.lowest, posed.whole.centre[2]);
        found.highest = fmax(found.highest, posed.whole.centre[2]);
        found.fastest = fmax(found.fastest, pt_length(particle->velocity));
        found.fastest_spin = fmax(found.fastest_spin, pt_length(particle->spin));
        found.oldest = fmax(found.oldest, scene->info.time - pt_birth_time_at(&scene->state.fields, i));
        found.mean_radius += particle->radius / (double)scene->state.particle_count;
    }
    found.mean_mass = scene->info.mass / fmax(1, (double)scene->state.particle_count);
    return found;
}

/* Emitters stand in for the particles of a scene that has none yet. */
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

/* In a vessel that stirs or tumbles them, particles fall freely only at first, then keep near its speed. */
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

double pt_round_for_bar(double value) {
    static const double steps[] = {1, 1.5, 2, 3, 4, 5, 6, 8, 10};
    if (!(value > 1e-30 && value < 1e30))
        return 1;
    const double decade = pow(10, floor(log10(value)));
    size_t k = 0;
    while (k + 1 < PT_COUNT_OF(steps) && steps[k] * decade < value * (1 - 1e-6))
        k++;
    return steps[k] * decade;
}

/* The larger of an impact at the expected speed and the weight of a column, rounded up to a power of 10. */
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

/* Where particles pile up, the time for which the emitters run. Where they pass through or never stop coming,
 * the time that they take to cross the stage. */
static double longest_stay(const pt_scene *scene, const pt_bounds *stage, double speed) {
    double start = INFINITY;
    double end = 0;
    for (const pt_emitter *emitter = scene->emitters; emitter < scene->emitters + scene->emitter_count;
         emitter++) {
        const double each = emitter->by_mass ? pt_mean_mass(scene, emitter->material, &emitter->sizes) : 1;
        start = fmin(start, emitter->from);
        end = fmax(end, emitter->from + pt_emitter_total(scene, emitter) * each / emitter->rate.value[0]);
    }
    if (scene->sink_count == 0 && isfinite(end - start))
        return end - start;
    double diagonal[3];
    pt_scale_add3(stage->min, -1, stage->max, diagonal);
    const double mean_speed = speed / 2; /* of a fall from rest */
    return sqrt(pt_dot3(diagonal, diagonal)) /
           (scene->wall_speed > 0 ? fmin(mean_speed, scene->wall_speed) : mean_speed);
}

typedef struct interval {
    double low, high;
} interval;

/* With those of the particles that emitters are yet to give in `seconds`. */
static interval ids_of(const pt_scene *scene, double seconds) {
    interval ids = {scene->state.particle_count > 0 ? scene->state.particles[0].id : 1,
                    (double)scene->ledger.highest_id};
    for (uint32_t k = 0; k < scene->emitter_count; k++) {
        const pt_emitter *emitter = &scene->emitters[k];
        const double each = emitter->by_mass ? pt_mean_mass(scene, emitter->material, &emitter->sizes) : 1;
        const double total = pt_emitter_total(scene, emitter) * pt_tile_count(scene);
        const double to_come = isfinite(total)
                                   ? fmax(0, total - (double)scene->ledger.feeds[k].given.count)
                                   : pt_tile_count(scene) * seconds * emitter->rate.value[0] / each;
        ids.high += to_come * pt_particles_in(scene, emitter->shape);
    }
    return ids;
}

static interval positions_in(const pt_bounds *stage, int part) {
    if (part != PT_WHOLE)
        return (interval){stage->min[part], stage->max[part]};
    interval distance = {0, 0};
    for (int axis = 0; axis < 3; axis++) {
        distance.low = hypot(distance.low, fmax(0, fmax(stage->min[axis], -stage->max[axis])));
        distance.high = hypot(distance.high, fmax(-stage->min[axis], stage->max[axis]));
    }
    return distance;
}

static interval values_of(const pt_state *state, pt_particle_field field) {
    interval values = {INFINITY, -INFINITY};
    for (size_t i = 0; i < state->particle_count; i++) {
        values.low = fmin(values.low, pt_field_value(&state->fields, field, i));
        values.high = fmax(values.high, pt_field_value(&state->fields, field, i));
    }
    return values;
}

/* What has no temperature has 0, which must not stretch the range. */
static interval with_temperature(interval range, double kelvin) {
    return kelvin > 0 ? (interval){fmin(range.low, kelvin), fmax(range.high, kelvin)} : range;
}

/* Conduction never leads outside those that there are. */
static interval temperatures_in(const pt_scene *scene) {
    interval range = {INFINITY, -INFINITY};
    for (size_t i = 0; pt_has_heat(scene) && i < scene->state.particle_count; i++)
        range = with_temperature(range, pt_temperature_at(&scene->state.fields, i));
    for (uint32_t k = 0; k < scene->wall_count; k++)
        range = with_temperature(range, scene->walls[k].temperature);
    for (uint32_t k = 0; k < scene->emitter_count; k++)
        range = with_temperature(range, pt_starting_temperature(scene, scene->emitters[k].temperature));
    return range;
}

/* In whole decades, from the lightest particle to the heaviest piece that bonds can make. */
static interval fragment_masses(const pt_scene *scene) {
    double growth = 1; /* from the radius of a bonded shape's largest sphere to its own */
    for (uint32_t k = 0; k < scene->shape_count; k++)
        growth = scene->shapes[k].bonds != PT_NONE ? fmax(growth, 1 / scene->shapes[k].largest) : growth;
    interval masses = {INFINITY, 0};
    for (uint32_t k = 0; k < scene->material_count; k++) {
        const pt_usage *used = &scene->materials[k].used;
        if (!pt_has_mobile(used))
            continue;
        masses.low = fmin(masses.low, pt_sphere_mass(pt_density_of(scene, k), used->smallest));
        masses.high = fmax(masses.high, pt_sphere_mass(pt_density_of(scene, k), growth * used->largest));
    }
    for (uint32_t k = 0; k < scene->bond_count; k++)
        masses.high = scene->bonds[k].cements ? fmax(masses.high, scene->info.mass) : masses.high;
    return (interval){pow(10, floor(log10(masses.low))), pow(10, floor(log10(masses.high)) + 1)};
}

static interval vectors_up_to(double length, int part) {
    return (interval){part == PT_WHOLE ? 0 : -pt_round_for_bar(length), pt_round_for_bar(length)};
}

static interval expected_range(const pt_scene *scene, const pt_stage *stage, const census *found,
                               pt_shown shown) {
    const double speed = fmax(found->fastest, usual_speed(scene, stage));
    switch (shown.quantity) {
    case PT_SHOW_ID:
        return ids_of(scene, longest_stay(scene, &stage->bounds, speed));
    case PT_SHOW_POSITION:
        return positions_in(&stage->bounds, shown.part);
    case PT_SHOW_RADIUS:
        return (interval){scene->info.min_radius, scene->info.max_radius};
    case PT_SHOW_VELOCITY:
        return vectors_up_to(speed, shown.part);
    case PT_SHOW_SPIN:
        return vectors_up_to(fmax(found->fastest_spin, speed / found->mean_radius / 4), shown.part);
    case PT_SHOW_FIELD:
        return shown.field == PT_FRAGMENT_MASS ? fragment_masses(scene)
               : shown.field == PT_TEMPERATURE ? temperatures_in(scene)
                                               : values_of(&scene->state, shown.field);
    case PT_SHOW_AGE:
        return (interval){0,
                          pt_round_for_bar(fmax(found->oldest, longest_stay(scene, &stage->bounds, speed)))};
    case PT_SHOW_START_HEIGHT:
        return (interval){found->lowest, found->highest};
    case PT_SHOW_LOAD:
        return (interval){highest_load(scene, found) / pow(10, LOAD_DECADES), highest_load(scene, found)};
    case PT_SHOW_MATERIAL:
    case PT_SHOW_FROZEN:
        break;
    }
    return (interval){NAN, NAN};
}

static void set_range(double range[2], interval values) {
    const double margin = (float)values.low < (float)values.high ? 0
                          : values.low != 0                      ? fabs(values.low) / 2
                                                                 : 1;
    range[0] = isfinite(values.low) ? values.low - margin : 0;
    range[1] = isfinite(values.low) ? fmax(values.low, values.high) + margin : 1;
}

pt_view pt_scene_view(const pt_scene *scene) {
    census found = take_census(scene);
    const pt_stage stage = pt_stage_of(scene, found.bounds);
    if (scene->state.particle_count == 0 && scene->emitter_count > 0)
        expect_emitted(scene, &stage.bounds, &found);
    pt_view view = scene->view;
    view.stage = stage.bounds;
    view.has_maps = scene->info.map_count > 0; /* a replay has none */
    view.map = view.has_maps ? view.map : PT_MAP_QUANTITIES;
    for (int axis = 0; axis < 3; axis++) {
        const double middle = (view.stage.min[axis] + view.stage.max[axis]) / 2;
        view.target[axis] = isnan(view.target[axis]) ? middle : view.target[axis];
        view.clip_point[axis] = view.clipped ? view.clip_point[axis] : middle;
    }
    view.clip_normal[1] = view.clipped ? view.clip_normal[1] : -1;

    for (pt_field field = 0; pt_field_name(field) != NULL; field++) {
        const pt_colour_def colour = pt_colour_def_of(field);
        if (isnan(view.range[field][0]) && !colour.info.is_categorical)
            set_range(view.range[field], expected_range(scene, &stage, &found, colour.shown));
    }
    return view;
}

pt_view pt_sim_view(const pt_sim *sim) {
    pt_view view = pt_scene_view(sim->scene);
    if (sim->reloaded != NULL && sim->origin->state.particle_count > 0 &&
        isnan(sim->scene->view.range[PT_FIELD_LAYER][0])) {
        const census first = take_census(sim->origin);
        set_range(view.range[PT_FIELD_LAYER], (interval){first.lowest, first.highest});
    }
    return view;
}
