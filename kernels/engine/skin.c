/* The skin, and the grids and displacement limit that follow from it. None of them changes a result. */
#include "kernels/engine/internal.h"

/* In mean diameters. */
#define THINNEST 0.04
#define FIRST 0.15
#define THICKEST 0.5
#define THICKEST_FAST 2.0

#define STEP_COST_OF_SKIN 0.55 /* the share that a skin of one diameter adds to a step */
#define LISTS_AVERAGED 4U
#define FAST_ONE_IN 64U

static pt_displacement_limit plan_limit(const pt_space *space, double skin) {
    /* Short of half the skin, for the reference position's coarseness: under 1/124 of the length on each
     * axis. */
    const double length = 0.49 * skin;
    const double quanta_each_way = (1 << (PT_REFERENCE_BITS - 1)) - 2;
    pt_displacement_limit limit = {.length_squared = (float)(length * length)};
    double quantum[3];
    for (int axis = 0; axis < 3; axis++) {
        quantum[axis] = space->unit[axis];
        while (quantum[axis] * quanta_each_way < 2.05 * length &&
               limit.shift[axis] < 32 - PT_REFERENCE_BITS) {
            quantum[axis] *= 2;
            limit.shift[axis]++;
        }
    }
    limit.quantum = pt_narrow(quantum);
    return limit;
}

uint32_t pt_fast_capacity(uint32_t particles) {
    return particles / FAST_ONE_IN + 1;
}

static void lay_out_class(pt_engine *engine, uint32_t speed_class) {
    const pt_space *space = &engine->model->space;
    const double skin = engine->tuning.diameters[speed_class] * engine->tuning.mean_diameter;
    const double rounding =
        2e-5 * engine->grids[PT_USUAL].grid[0].largest_radius; /* covers single precision in distances */
    engine->skin[speed_class] = (float)(skin + rounding);
    engine->limit[speed_class] = plan_limit(space, skin);
    double lengths[3];
    for (int axis = 0; axis < 3; axis++)
        lengths[axis] = (double)(space->highest[axis] - space->lowest[axis] + 1) * space->unit[axis];
    pt_lay_out_grids(&engine->grids[speed_class], lengths, skin + 2 * rounding);
}

/* The fast grids take the first keys, from which a rebuild tells a particle's speed class. It also makes a
 * step start on the longest lists. */
static void lay_out_search(pt_engine *engine) {
    pt_grids *usual = &engine->grids[PT_USUAL];
    pt_grids *fast = &engine->grids[PT_FAST];
    *fast = *usual;
    fast->count = isinf(engine->tuning.fast_speed) ? 0 : usual->count;
    for (uint32_t level = 0; level < fast->count; level++)
        fast->grid[level].particles = 2 * pt_fast_capacity(usual->grid[level].particles);
    lay_out_class(engine, PT_FAST);
    lay_out_class(engine, PT_USUAL);
    for (uint32_t level = 0; level < usual->count; level++)
        usual->grid[level].first_key += fast->key_count;
    usual->key_count += fast->key_count;
}

pt_skin_tuning pt_start_skin(double diameters) {
    const double first = diameters < 0 ? FIRST : diameters;
    return (pt_skin_tuning){
        .is_automatic = diameters < 0, .diameters = {first, first}, .fast_speed = INFINITY};
}

void pt_plan_search(pt_engine *engine, pt_radii radii) {
    const int64_t *period = engine->model->space.period;
    const bool periodic[3] = {period[0] != 0, period[1] != 0, period[2] != 0};
    double sum = 0;
    engine->planned_count = 0;
    for (size_t i = 0; i < radii.count; i++) {
        const float radius = pt_radius_in(radii, i);
        sum += isnan(radius) ? 0 : 2.0 * radius;
        engine->planned_count += isnan(radius) ? 0 : 1;
    }
    engine->tuning.mean_diameter = sum / fmax(1.0, engine->planned_count);
    engine->grids[PT_USUAL] = pt_class_sizes(periodic, radii);
    lay_out_search(engine);
}

/* What a rebuild costs, in steps. It is more where a small scene leaves a GPU mostly waiting. */
static double rebuild_cost(const pt_engine *engine) {
    const double meshes = engine->report.walls.triangles > 0 ? 2 : 0;
    const bool has_gpu_alone = engine->device->is_gpu && !engine->device->is_shared;
    return meshes + (has_gpu_alone ? 4 + fmin(4e5 / fmax(engine->count, 1), 20) : 10);
}

/* A thicker skin slows every step, and saves rebuilds. The two costs balance when a list lasts this long. */
static double best_lifetime(const pt_engine *engine) {
    return rebuild_cost(engine) / (STEP_COST_OF_SKIN * engine->tuning.diameters[PT_USUAL]);
}

bool pt_skin_is_wasteful(const pt_engine *engine) {
    return engine->tuning.is_automatic && engine->tuning.diameters[PT_USUAL] > 1.25 * THINNEST &&
           engine->age > LISTS_AVERAGED * best_lifetime(engine);
}

static void tune_usual_skin(pt_engine *engine) {
    pt_skin_tuning *tuning = &engine->tuning;
    const double best = best_lifetime(engine);
    tuning->steps += engine->age;
    if (++tuning->lists < LISTS_AVERAGED && (double)tuning->steps < LISTS_AVERAGED * best)
        return;
    /* The lifetime grows with the skin and the best one shrinks, hence the square root. Where fast particles
     * force the rebuilds, the rest need less skin. */
    const double lifetime = fmax(1, (double)tuning->steps / tuning->lists);
    const double change = 2 * tuning->ended_by_fast > tuning->lists ? 0.8 : sqrt(best / lifetime);
    if (fabs(change - 1) > 0.1)
        tuning->diameters[PT_USUAL] = fmin(fmax(change * tuning->diameters[PT_USUAL], THINNEST), THICKEST);
    tuning->steps = tuning->lists = tuning->ended_by_fast = 0;
}

/* The speed that only one particle in FAST_ONE_IN exceeded at the last rebuild. */
static double speed_of_most(const pt_rebuild_report *report) {
    uint32_t sampled = 0;
    for (uint32_t bin = 0; bin < PT_SPEED_BINS; bin++)
        sampled += report->speeds[bin];
    uint32_t bin = PT_SPEED_BINS - 1;
    for (uint32_t above = report->speeds[bin]; bin > 0 && above <= sampled / FAST_ONE_IN;)
        above += report->speeds[--bin];
    return sqrt(ldexp(1, (int)bin + 1 - 127));
}

/* Fast particles are those that would make the lists stale long before the rest. They get a thicker skin. */
static void tune_fast_skin(pt_engine *engine) {
    pt_skin_tuning *tuning = &engine->tuning;
    const double usual = tuning->diameters[PT_USUAL];
    const double usual_way = (1 + PT_LEAD) * usual / 2 * tuning->mean_diameter;
    const double usual_speed = usual_way / (best_lifetime(engine) * engine->model->dt);
    const double fastest = sqrt((double)pt_bits_float((uint32_t)engine->report.fastest));
    tuning->fast_speed = fmax(2 * speed_of_most(&engine->report), usual_speed);
    tuning->diameters[PT_FAST] = fmin(usual * fmax(2, fastest / usual_speed), THICKEST_FAST);
}

void pt_tune_skin(pt_engine *engine) {
    if (!engine->tuning.is_automatic || engine->planned_count == 0)
        return;
    tune_usual_skin(engine);
    tune_fast_skin(engine);
    lay_out_search(engine);
}
