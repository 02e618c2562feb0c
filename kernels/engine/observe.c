/* Reading totals and records off a run. */
#include "kernels/engine/internal.h"

#include <stdlib.h>

static void add_sum(pt_exact_sum *total, const pt_exact_sum *part) {
    for (int bin = 0; bin < PT_SUM_BINS; bin++)
        total->bin[bin] += part->bin[bin];
}

static pt_totals merge_tallies(const pt_tally tallies[PT_STRIPES]) {
    pt_tally all = {0};
    pt_totals totals = {0};
    for (uint32_t k = 0; k < PT_STRIPES; k++) {
        add_sum(&all.mass, &tallies[k].mass);
        add_sum(&all.kinetic_energy, &tallies[k].kinetic_energy);
        add_sum(&all.rotational_energy, &tallies[k].rotational_energy);
        totals.contacts += tallies[k].contacts;
        totals.max_overlap = fmax(totals.max_overlap, pt_bits_float((uint32_t)tallies[k].max_overlap));
        totals.max_speed =
            fmax(totals.max_speed, sqrt((double)pt_bits_float((uint32_t)tallies[k].max_speed_squared)));
    }
    totals.mass = pt_sum_value(&all.mass);
    totals.kinetic_energy = pt_sum_value(&all.kinetic_energy);
    totals.rotational_energy = pt_sum_value(&all.rotational_energy);
    return totals;
}

static void read_sums(const pt_exact_sum *sums, size_t count, double *values) {
    for (size_t k = 0; k < count; k++)
        values[k] = pt_sum_value(&sums[k]);
}

/* All that an observation adds up lies in one block, since each download waits for the GPU. */
typedef struct tally_block {
    pt_tally stripes[PT_STRIPES];
    pt_exact_sum wall_loads[][PT_LOAD_PARTS]; /* as in pt_load_totals; then each probe's pt_probe_tally */
} tally_block;

static size_t load_rows(const pt_model *model) {
    return pt_load_rows(model->features, model->wall_count);
}

static size_t tally_bytes(const pt_model *model) {
    return sizeof(tally_block) + load_rows(model) * sizeof(pt_exact_sum[PT_LOAD_PARTS]) +
           model->probe_count * sizeof(pt_probe_tally);
}

bool pt_run_observing_passes(pt_engine *engine) {
    const pt_model *model = engine->model;
    if (!pt_refresh_contacts(engine))
        return false;
    tally_block *block = pt_reserve_filled(engine->device, &engine->tallies, 0, tally_bytes(model));
    if (block == NULL)
        return false;
    const pt_observe_args args = {.forces = pt_engine_forces(engine, 0),
                                  .seen = pt_engine_arrays(engine, !engine->side, engine->list_side).states,
                                  .left = engine->sphere_loads.data,
                                  .tallies = block->stripes,
                                  .wall_loads = block->wall_loads,
                                  .wall_heat = (pt_exact_sum *)(block->wall_loads + model->wall_count),
                                  .heat_capacities =
                                      pt_uses(model->features, PT_HEAT) ? engine->heat_capacities.data : NULL,
                                  .probe_count = model->probe_count,
                                  .probes = engine->probes.data,
                                  .probe_tallies = (pt_probe_tally *)(block->wall_loads + load_rows(model))};
    pt_run_pass(engine, PT_PASS_OBSERVE, engine->spheres, &args);
    pt_run_pass(engine, PT_PASS_OBSERVE_CLUMPS, engine->clumps, &args);
    pt_control control = {0};
    return pt_read_control(engine, &control);
}

bool pt_observe_engine(pt_engine *engine, pt_totals *totals, pt_readings readings) {
    pt_device *device = engine->device;
    const pt_model *model = engine->model;
    if (!pt_run_observing_passes(engine))
        return false;
    tally_block *block = pt_copy_to_host(device, engine->tallies.data, 1, tally_bytes(model));
    pt_exact_sum *sunk = pt_copy_to_host(device, engine->sunk_mass.data, model->sink_count, sizeof *sunk);
    if (!pt_device_failed(device)) {
        *totals = merge_tallies(block->stripes);
        for (uint32_t k = 0; k < model->wall_count; k++)
            read_sums(block->wall_loads[k], PT_LOAD_PARTS, readings.wall_loads[k]);
        if (pt_uses(model->features, PT_HEAT))
            read_sums((const pt_exact_sum *)(block->wall_loads + model->wall_count), model->wall_count,
                      readings.wall_heat);
        read_sums(sunk, model->sink_count, readings.sunk_mass);
        if (model->probe_count > 0)
            memcpy(readings.probes, block->wall_loads + load_rows(model),
                   model->probe_count * sizeof(pt_probe_tally));
        pt_find_fragments(engine, totals, readings.intact, readings.broken);
    }
    free(sunk);
    free(block);
    return pt_is_well(engine);
}

static void *gather(pt_engine *engine, pt_pass pass, pt_gather_args args, size_t size, uint32_t *count) {
    pt_device *device = engine->device;
    args.forces = pt_engine_forces(engine, 0);
    *count = 0;
    do {
        args.records = pt_reserve(device, &engine->records, *count * size);
        args.count = pt_reserve_filled(device, &engine->counter, 0, sizeof *count);
        args.capacity = (uint32_t)(engine->records.bytes / size);
        pt_run_pass(engine, pass, engine->spheres, &args);
        device->calls->download(device, count, args.count, sizeof *count);
    } while (*count > args.capacity && !pt_device_failed(device));
    return pt_copy_to_host(device, args.records, *count, size);
}

bool pt_download_nearby(pt_engine *engine, const pt_region *region, pt_nearby **records, uint32_t *count) {
    *records = gather(engine, PT_PASS_NEARBY, (pt_gather_args){.region = *region}, sizeof **records, count);
    return pt_is_well(engine);
}

bool pt_download_contacts(pt_engine *engine, pt_contact_record **records, uint32_t *count) {
    *records =
        pt_refresh_contacts(engine)
            ? gather(engine, PT_PASS_CONTACTS, (pt_gather_args){.pinched = PT_NONE}, sizeof **records, count)
            : NULL;
    return pt_is_well(engine);
}

bool pt_download_pinch(pt_engine *engine, pt_contact_record **records, uint32_t *count) {
    *records = gather(engine, PT_PASS_CONTACTS, (pt_gather_args){.pinched = engine->fault.id},
                      sizeof **records, count);
    return !pt_device_failed(engine->device);
}
