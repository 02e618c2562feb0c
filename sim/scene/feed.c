/* How much an emitter owes, when it delivers, and whether it can. */
#include "sim/scene/posed_shapes.h"

#include <strings.h>

#define LONGEST_PERIOD 500.0
#define LATEST_STEP 0x1p62
#define HANDFUL 8 /* so few particles make no stream, and soon find room one after another */

double pt_mean_mass(const pt_scene *scene, uint32_t material, const pt_sizes *sizes) {
    return pt_sphere_mass(pt_density_of(scene, material), 1) * pt_mean_cube(sizes);
}

bool pt_check_amount(pt_scene *scene, uint32_t material, const pt_sizes *sizes, double count,
                     const pt_node *key, pt_error *error) {
    const double least = pt_has_classes(sizes) ? pt_least_count(sizes) * (1 - PT_ROUNDING) : 0;
    if (count > 0 && count <= 0.5 && least <= 1)
        pt_warn(scene, key, "comes to %.2g of one particle, which rounds to none", count);
    if (count == 0 || count >= least || least <= 1)
        return true;
    const bool by_count = strcasecmp(key->key, "count") == 0 || key->kind == PT_NODE_LIST;
    const pt_short_text mass = pt_print(", or %.3g kg", 1.005 * least * pt_mean_mass(scene, material, sizes));
    return PT_REFUSE(
        error, key,
        "gives too few particles for each size class to get its mass; that needs a count of at least "
        "%.0f%s%s",
        ceil(least), by_count ? "" : mass.text, pt_tile_count(scene) > 1 ? " in each tile" : "");
}

static double unit_of_rate(const pt_scene *scene, const pt_emitter *emitter) {
    return emitter->by_mass ? pt_mean_mass(scene, emitter->material, &emitter->sizes) : 1;
}

static double mean_rate(const pt_emitter *emitter, double from, double until) {
    double rate[3];
    pt_timed_mean(&emitter->rate, from, until, rate);
    return rate[0];
}

double pt_feed_end(const pt_emitter *emitter) {
    const pt_timed *rate = &emitter->rate;
    const pt_timed_row *last = rate->row_count > 0 ? &rate->rows[rate->row_count - 1] : NULL;
    return last != NULL && last->value[0] == 0 ? fmin(fmax(last->time, emitter->from), emitter->until)
                                               : emitter->until;
}

double pt_emitter_total(const pt_scene *scene, const pt_emitter *emitter) {
    const double end = pt_feed_end(emitter);
    const double rate = isinf(end) ? emitter->rate.value[0] : mean_rate(emitter, emitter->from, end);
    const double by_time = rate > 0 ? rate / unit_of_rate(scene, emitter) * (end - emitter->from) : 0;
    return fmin(by_time, fmin(emitter->count,
                              emitter->mass / pt_mean_mass(scene, emitter->material, &emitter->sizes)));
}

bool pt_check_emitted_amounts(pt_scene *scene, pt_error *error) {
    for (const pt_emitter *emitter = scene->emitters; emitter < scene->emitters + scene->emitter_count;
         emitter++) {
        const double total = pt_emitter_total(scene, emitter);
        const double by_mass = emitter->mass / pt_mean_mass(scene, emitter->material, &emitter->sizes);
        const char *limit = total == emitter->count                  ? "count"
                            : total == by_mass                       ? "mass"
                            : pt_feed_end(emitter) == emitter->until ? "until"
                            : emitter->by_mass                       ? "mass_rate"
                                                                     : "count_rate";
        const bool is_under_way = pt_is_all_from(emitter->node, scene->snapshot) ||
                                  scene->ledger.feeds[emitter - scene->emitters].given.count > 0;
        if (!is_under_way && !pt_check_amount(scene, emitter->material, &emitter->sizes, total,
                                              pt_child(emitter->node, limit), error))
            return false;
    }
    return true;
}

double pt_amount_due(const pt_scene *scene, const pt_emitter *emitter, const pt_feed *feed, double time) {
    const double start = fmax(emitter->from, feed->origin_time);
    const double seconds = fmax(0, fmin(time, emitter->until) - start);
    return feed->origin_amount + mean_rate(emitter, start, start + seconds) * pt_tile_count(scene) * seconds;
}

/* The steps in which a new particle moves by its radius, so that a stream has no gaps. */
static uint64_t period_of(const pt_scene *scene, const pt_emitter *emitter) {
    const double radius = (emitter->sizes.smallest + emitter->sizes.largest) / 2;
    const double speed = sqrt(pt_dot3(emitter->launch.velocity, emitter->launch.velocity));
    const double gravity = sqrt(pt_dot3(scene->gravity, scene->gravity));
    const double mean_speed = (speed + sqrt(speed * speed + 2 * gravity * radius)) / 2;
    return (uint64_t)fmax(1, radius / fmax(mean_speed * scene->model.dt, radius / LONGEST_PERIOD));
}

static uint64_t last_step_by(const pt_model *model, double time) {
    const double steps = (time - model->clock.origin_time) / model->dt + 1e-6;
    return model->clock.origin_step + (uint64_t)fmin(fmax(steps, 0), LATEST_STEP);
}

uint64_t pt_next_batch(const pt_scene *scene, const pt_emitter *emitter, uint64_t step) {
    const uint64_t period = period_of(scene, emitter);
    const uint64_t first = last_step_by(&scene->model, emitter->from);
    const uint64_t ended = last_step_by(&scene->model, emitter->until);
    /* A burst that ends within the clock's first step comes after that step. */
    const bool is_brief = ended == scene->model.clock.origin_step &&
                          emitter->until > scene->model.clock.origin_time + 1e-6 * scene->model.dt;
    const uint64_t last = is_brief ? ended + 1 : ended;
    const uint64_t next = ((step > first ? step : first) / period + 1) * period;
    return step >= last ? PT_NEVER : next < last ? next : last;
}

/* The most volume a second that can leave the region's bounds, falling or carried by a wall. */
static double greatest_outflow(const pt_scene *scene, const pt_emitter *emitter, const pt_extent *extent) {
    double sides[3];
    double outflow = 0;
    pt_sub3(extent->max, extent->min, sides);
    for (int axis = 0; axis < 3; axis++) {
        const double given =
            fabs(emitter->launch.velocity[axis]) + emitter->launch.random_velocity + scene->wall_speed;
        const double speed = sqrt(given * given + 2 * fabs(scene->gravity[axis]) * sides[axis]);
        outflow += extent->wraps[axis] ? 0 : speed * sides[(axis + 1) % 3] * sides[(axis + 2) % 3];
    }
    return outflow;
}

static bool check_region(const pt_scene *scene, const pt_emitter *emitter, const pt_extent *extent,
                         pt_error *error) {
    const pt_node *region = pt_child(emitter->node, "region");
    if (emitter->shape != PT_SPHERE)
        return pt_check_shape_fits(scene, emitter->shape, emitter->sizes.largest, &emitter->orientation,
                                   extent, region, error);
    const double diameter = 2 * emitter->sizes.largest;
    for (int axis = 0; axis < 3; axis++) {
        const double side = fmax(0, extent->max[axis] - extent->min[axis]);
        if (side < diameter * (1 - 1e-7))
            return PT_REFUSE(
                error, region,
                "has %g m along %c inside the domain, too little for a particle of %g m; make it larger",
                side, "xyz"[axis], diameter);
    }
    return true;
}

static bool check_emitter(pt_scene *scene, const pt_emitter *emitter, pt_error *error) {
    const pt_extent extent = pt_extent_of(scene, &emitter->region);
    if (!check_region(scene, emitter, &extent, error))
        return false;
    if (extent.clipped)
        pt_warn(scene, pt_child(emitter->node, "region"),
                "reaches outside the domain; only the part inside is used");
    const double particle = pt_sphere_mass(1, 1) * pt_mean_cube(&emitter->sizes);
    const double held = fmax(HANDFUL, PT_DENSEST_POUR * pt_region_volume(scene, &emitter->region) / particle);
    const double most = PT_DENSEST_POUR * greatest_outflow(scene, emitter, &extent) / particle;
    const double wanted = emitter->rate.value[0] / unit_of_rate(scene, emitter);
    const double total = pt_emitter_total(scene, emitter);
    if (wanted <= most || total * (1 - most / wanted) <= held)
        return true;
    return PT_REFUSE(
        error, pt_child(emitter->node, emitter->by_mass ? "mass_rate" : "count_rate"),
        "can never be met: at most %.2g %s a second can leave the region, and a third of that is "
        "practical%s; lower the rate, or give a larger region or a higher 'velocity'",
        emitter->rate.value[0] * most / wanted, emitter->by_mass ? "kg" : "particles",
        emitter->shape != PT_SPHERE ? " for round shapes, and less for long or flat ones" : "");
}

bool pt_check_emitters(pt_scene *scene, pt_error *error) {
    for (uint32_t k = 0; k < scene->emitter_count; k++)
        if (scene->emitters[k].until > scene->first_walls.time &&
            !check_emitter(scene, &scene->emitters[k], error))
            return false;
    return true;
}

double pt_launch_speed(const pt_launch *launch) {
    return sqrt(pt_dot3(launch->velocity, launch->velocity)) + 4 * launch->random_velocity;
}
