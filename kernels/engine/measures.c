/* Maps and fields: their sums on the device, when a field is sampled, and the time that each covers. */
#include "kernels/engine/internal.h"

#include <stdlib.h>

#define SAMPLES_BEFORE_DOUBLING 16U

static pt_fixed_sums sums_of(const pt_engine *engine, uint32_t k) {
    uint64_t *low = (uint64_t *)engine->measure_sums.data + engine->model->measures[k].first_sum;
    return (pt_fixed_sums){low, low + pt_sum_count(engine->model), 1 / engine->measured[k].quantum, k};
}

static void upload_maps(pt_engine *engine) {
    const pt_model *model = engine->model;
    pt_device *device = engine->device;
    size_t bytes = 0;
    for (uint32_t k = 0; k < model->map_count; k++)
        pt_lay_out(NULL, NULL, &bytes, NULL, model->measures[k].chart.bytes);
    pt_reserve(device, &engine->charts, bytes);
    pt_map *maps = pt_host_memory(device, model->map_count, sizeof *maps);
    size_t used = 0;
    for (uint32_t k = 0; k < model->map_count && !pt_device_failed(device); k++) {
        const pt_measure *measure = &model->measures[k];
        maps[k] = (pt_map){measure->chart, sums_of(engine, k), measure->from, measure->until};
        maps[k].chart.data =
            pt_lay_out(device, engine->charts.data, &used, measure->chart.data, measure->chart.bytes);
    }
    pt_upload_to(device, &engine->maps, maps, model->map_count * sizeof *maps);
    free(maps);
}

void pt_upload_measures(pt_engine *engine, const pt_measurements *given) {
    pt_device *device = engine->device;
    const uint32_t count = engine->model->measure_count;
    if (count == 0)
        return;
    const size_t bytes = pt_sum_count(engine->model) * sizeof(uint64_t);
    char *sums = pt_reserve_filled(device, &engine->measure_sums, 0, 2 * bytes);
    free(engine->measured);
    engine->measured = pt_host_memory(device, count, sizeof *engine->measured);
    if (pt_device_failed(device))
        return;
    memcpy(engine->measured, given->at, count * sizeof *engine->measured);
    if (given->sum_count > 0) {
        device->calls->upload(device, sums, given->low, bytes);
        device->calls->upload(device, sums + bytes, given->high, bytes);
    }
    upload_maps(engine);
}

static bool is_all_zero(const uint64_t *words, size_t count) {
    return words[0] == 0 && memcmp(words, words + 1, (count - 1) * sizeof *words) == 0;
}

void pt_download_measures(const pt_engine *engine, pt_measurements *taken) {
    pt_device *device = engine->device;
    const uint32_t count = engine->model->measure_count;
    const size_t sums = pt_sum_count(engine->model);
    if (count == 0)
        return;
    const uint64_t *low = engine->measure_sums.data;
    *taken = (pt_measurements){count, sums, pt_host_memory(device, count, sizeof *taken->at),
                               pt_copy_to_host(device, low, sums, sizeof *low),
                               pt_copy_to_host(device, low + sums, sums, sizeof *low)};
    if (pt_device_failed(device))
        return;
    memcpy(taken->at, engine->measured, count * sizeof *taken->at);
    if (is_all_zero(taken->low, sums) && is_all_zero(taken->high, sums))
        taken->sum_count = 0;
}

double *pt_download_sums(const pt_engine *engine, uint32_t measure) {
    pt_device *device = engine->device;
    const size_t count = engine->model->measures[measure].sum_count;
    const pt_fixed_sums sums = sums_of(engine, measure);
    uint64_t *low = pt_copy_to_host(device, sums.low, count, sizeof *low);
    uint64_t *high = pt_copy_to_host(device, sums.high, count, sizeof *high);
    double *values = pt_device_failed(device) ? NULL : pt_host_memory(device, count, sizeof *values);
    for (size_t k = 0; values != NULL && k < count; k++)
        values[k] = pt_quanta_in(low[k], high[k]) * engine->measured[measure].quantum;
    free(low);
    free(high);
    return values;
}

/* A field samples one step of each stretch of steps, at a place in it that keeps to no rhythm of the scene's.
 * The first stretches are single steps, so that a short run has samples enough too. */
static uint64_t steps_stood_for(const pt_measure *measure, uint64_t age) {
    uint64_t length = 1;
    while (2 * length <= measure->every && 2 * length * SAMPLES_BEFORE_DOUBLING <= age)
        length *= 2;
    const uint64_t place = (uint32_t)(age / length * PT_GOLDEN_WORD) * length >> 32;
    return age % length == place ? length : 0;
}

/* The time that a step adds to a map or field. */
static uint64_t ticks_of(const pt_engine *engine, uint32_t k, uint64_t step) {
    const pt_model *model = engine->model;
    const pt_measure *measure = &model->measures[k];
    const pt_measure_state *measured = &engine->measured[k];
    const double time = pt_event_time(model, step);
    if (!pt_is_during(time, measure->from, measure->until))
        return 0;
    const double age = fmin(fmax(time - measured->began, 0) / model->dt, 0x1p62);
    return steps_stood_for(measure, (uint64_t)age) *
           (uint64_t)fmin(fmax(rint(model->dt / measured->tick), 1), 0x1p40);
}

void pt_sample_fields(const pt_engine *engine, uint32_t ahead) {
    const pt_model *model = engine->model;
    bool has_contacts = false;
    for (uint32_t k = model->map_count; k < model->measure_count; k++) {
        const uint64_t ticks = ticks_of(engine, k, engine->step + ahead);
        if (ticks == 0)
            continue;
        const pt_sample_args args = {pt_engine_forces(engine, ahead), model->measures[k].grid,
                                     sums_of(engine, k), (double)ticks / PT_TICKS_PER_STEP};
        if (!has_contacts)
            pt_locate_wall_contacts(engine, &args.forces);
        has_contacts = true;
        pt_run_pass(engine, PT_PASS_SAMPLE_PARTICLES, engine->spheres, &args);
        pt_run_pass(engine, PT_PASS_SAMPLE_CONTACTS, engine->spheres, &args);
    }
}

void pt_count_measured_time(pt_engine *engine, uint32_t steps) {
    for (uint32_t k = 0; k < engine->model->measure_count; k++)
        for (uint64_t step = engine->step - steps; step < engine->step; step++) {
            uint64_t *ticks = &engine->measured[k].ticks;
            if (__builtin_add_overflow(*ticks, ticks_of(engine, k, step), ticks) && !engine->fault.happened)
                engine->fault = (pt_fault){true, PT_FAULT_OVERFLOW, step, .partner = k};
        }
}
