/* Reading totals and records off a run. */
#include "kernels/engine/internal.h"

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

static void take_readings(const pt_engine *engine, const pt_observe_args *args, pt_readings readings) {
    pt_device *device = engine->device;
    for (uint32_t wall = 0; wall < engine->model->wall_count; wall++) {
        pt_wall_tally tally = {0};
        device->calls->download(device, &tally, &args->wall_tallies[wall], sizeof tally);
        for (uint32_t k = 0; k < 6; k++)
            readings.wall_loads[wall][k] = pt_sum_value(&tally.load[k]);
    }
    for (uint32_t sink = 0; sink < engine->model->sink_count; sink++) {
        pt_exact_sum mass = {0};
        device->calls->download(device, &mass, (const pt_exact_sum *)engine->sunk_mass.data + sink,
                                sizeof mass);
        readings.sunk_mass[sink] = pt_sum_value(&mass);
    }
    device->calls->download(device, readings.probes, args->probe_tallies,
                            args->probe_count * sizeof(pt_probe_tally));
}

bool pt_observe_engine(pt_engine *engine, pt_totals *totals, pt_readings readings) {
    pt_device *device = engine->device;
    const pt_model *model = engine->model;
    pt_tally tallies[PT_STRIPES];
    if (!pt_refresh_contacts(engine))
        return false;
    pt_reserve_filled(device, &engine->tallies, 0, sizeof tallies);
    pt_reserve_filled(device, &engine->wall_tallies, 0, model->wall_count * sizeof(pt_wall_tally));
    pt_reserve_filled(device, &engine->probe_tallies, 0, model->probe_count * sizeof(pt_probe_tally));
    const pt_observe_args args = {.forces = pt_engine_forces(engine, 0),
                                  .seen = pt_engine_arrays(engine, !engine->side, engine->list_side).states,
                                  .tallies = engine->tallies.data,
                                  .wall_tallies = engine->wall_tallies.data,
                                  .probe_count = model->probe_count,
                                  .probes = engine->probes.data,
                                  .probe_tallies = engine->probe_tallies.data};
    pt_run_pass(engine, PT_PASS_OBSERVE, engine->count, &args);
    device->calls->download(device, tallies, args.tallies, sizeof tallies);
    pt_control control = {0};
    if (!pt_read_control(engine, &control))
        return false;
    *totals = merge_tallies(tallies);
    take_readings(engine, &args, readings);
    return pt_is_well(engine);
}

static void *gather(pt_engine *engine, pt_pass pass, pt_gather_args args, size_t size, uint32_t *count) {
    pt_device *device = engine->device;
    args.forces = pt_engine_forces(engine, 0);
    *count = 0;
    do {
        pt_reserve(device, &engine->records, *count * size);
        pt_reserve_filled(device, &engine->counter, 0, sizeof *count);
        args.count = engine->counter.data;
        args.records = engine->records.data;
        args.capacity = (uint32_t)(engine->records.bytes / size);
        pt_run_pass(engine, pass, engine->count, &args);
        device->calls->download(device, count, args.count, sizeof *count);
    } while (*count > args.capacity && !pt_device_failed(device));
    return pt_copy_to_host(device, args.records, *count, size);
}

bool pt_download_nearby(pt_engine *engine, const pt_region *region, pt_nearby **records, uint32_t *count) {
    *records = gather(engine, PT_PASS_NEARBY, (pt_gather_args){.region = *region}, sizeof **records, count);
    return pt_is_well(engine);
}

bool pt_download_contacts(pt_engine *engine, pt_contact_record **records, uint32_t *count) {
    *records = pt_refresh_contacts(engine)
                   ? gather(engine, PT_PASS_CONTACTS, (pt_gather_args){0}, sizeof **records, count)
                   : NULL;
    return pt_is_well(engine);
}
