#include "kernels/engine/columns.h"

#include "kernels/engine/internal.h"

#include <float.h>

#define MOST_ROUNDS 64

/* They last until the next rebuild or step. */
static const uint32_t *rank_by_id(pt_engine *engine, uint32_t highest_id) {
    pt_device *device = engine->device;
    const uint32_t count = engine->count;
    pt_rank_args args = {.now = pt_engine_arrays(engine, engine->side, engine->list_side),
                         .is_first = true,
                         .ranks = pt_reserve(device, &engine->key, count * sizeof(uint32_t))};
    while (highest_id >> args.shift >> PT_DIGIT_BITS > count)
        args.shift += PT_DIGIT_BITS;
    for (;; args.shift -= PT_DIGIT_BITS, args.is_first = false) {
        const uint32_t words = pt_least(highest_id >> args.shift >> PT_DIGIT_BITS, count) + 1;
        args.bits = pt_reserve_filled(device, &engine->new_index, 0, words * sizeof(uint32_t));
        args.before = pt_reserve_filled(device, &engine->old_index, 0, (words + 1) * sizeof(uint32_t));
        pt_run_pass(engine, PT_PASS_MARK_IDS, count, &args);
        pt_run_pass(engine, PT_PASS_COUNT_IDS, words, &args);
        device->calls->scan(device, args.before, words);
        pt_run_pass(engine, PT_PASS_RANK_IDS, count, &args);
        if (args.shift == 0)
            return args.ranks;
    }
}

static void write_rows(const pt_engine *engine, const uint32_t *ranks, uint32_t source, void *rows) {
    const int side = pt_is_observed_source(source) ? !engine->side : engine->side;
    const pt_column_args args = {pt_engine_arrays(engine, side, engine->list_side),
                                 engine->model->space,
                                 engine->densities.data,
                                 pt_model_time(engine->model, engine->step),
                                 source,
                                 ranks,
                                 rows};
    pt_run_pass(engine, PT_PASS_COLUMN, engine->count, &args);
}

static bool is_in_reach(const pt_engine *engine, pt_rows rows) {
    return rows.is_on_device || !engine->device->is_gpu;
}

bool pt_read_column(pt_engine *engine, uint32_t highest_id, uint32_t source, pt_rows to) {
    pt_device *device = engine->device;
    if (!pt_is_well(engine))
        return false;
    void *rows = is_in_reach(engine, to) ? to.data : pt_reserve(device, &engine->records, to.bytes);
    write_rows(engine, rank_by_id(engine, highest_id), source, rows);
    if (rows != to.data)
        device->calls->download(device, to.data, rows, to.bytes);
    return pt_is_well(engine);
}

static const void *bring_in_reach(pt_engine *engine, pt_rows from, pt_buffer *buffer) {
    if (is_in_reach(engine, from))
        return from.data;
    pt_upload_to(engine->device, buffer, from.data, from.bytes);
    return buffer->data;
}

/* The state holds the motion of half a step ago. The half kick since then depends on that, through dashpots
 * and friction, so it is approached in rounds. The engine must have been observed. */
static bool approach_motion(pt_engine *engine, const uint32_t *ranks, const pt_vec3 *velocities,
                            const pt_vec3 *spins) {
    pt_device *device = engine->device;
    float misses[MOST_ROUNDS];
    for (int round = 0; round < MOST_ROUNDS && (round == 0 || pt_run_observing_passes(engine)); round++) {
        pt_motion_report report = {0};
        const pt_motion_args args = {pt_engine_forces(engine, 0),
                                     pt_engine_arrays(engine, !engine->side, engine->list_side).states,
                                     ranks,
                                     velocities,
                                     spins,
                                     pt_reserve_filled(device, &engine->counter, 0, sizeof report)};
        pt_run_pass(engine, PT_PASS_SET_MOTION, engine->count, &args);
        device->calls->download(device, &report, args.report, sizeof report);
        misses[round] = pt_bits_float((uint32_t)report.miss);
        const float scale = fmaxf(misses[0], pt_bits_float((uint32_t)report.speed));
        if (misses[round] <= FLT_EPSILON * scale || (round >= 2 && misses[round] >= misses[round - 2]))
            break;
    }
    return pt_is_well(engine);
}

bool pt_set_motion(pt_engine *engine, uint32_t highest_id, const pt_vec3 *velocities, const pt_vec3 *spins) {
    const size_t bytes = pt_living(engine) * sizeof(pt_vec3);
    if (!pt_run_observing_passes(engine))
        return false;
    velocities = bring_in_reach(engine, (pt_rows){(void *)velocities, bytes, false}, &engine->given[0]);
    spins = bring_in_reach(engine, (pt_rows){(void *)spins, bytes, false}, &engine->given[1]);
    return approach_motion(engine, rank_by_id(engine, highest_id), velocities, spins);
}

/* The other of the two stays as it is seen. */
static bool set_velocities_or_spins(pt_engine *engine, const pt_vector_args *args) {
    const bool are_spins = args->source == PT_SPIN_COLUMN;
    pt_vec3 *kept = pt_reserve(engine->device, &engine->given[1], pt_living(engine) * sizeof *kept);
    write_rows(engine, args->ranks, are_spins ? PT_VELOCITY_COLUMN : PT_SPIN_COLUMN, kept);
    return approach_motion(engine, args->ranks, are_spins ? kept : args->rows, are_spins ? args->rows : kept);
}

/* The pass before each step adds loads up, and it takes a list of bonds, if only an empty one. */
static void begin_external_loads(pt_engine *engine) {
    pt_device *device = engine->device;
    for (int field = PT_EXTERNAL_FORCE; field <= PT_EXTERNAL_TORQUE; field++) {
        engine->has_field[field] = true;
        pt_reserve_filled(device, &engine->arrays[engine->list_side][PT_FIRST_FIELD + field], 0,
                          engine->count * sizeof(pt_vec3));
    }
    if (!pt_uses(engine->features, PT_LOADS))
        pt_reserve_filled(device, &engine->bond_starts[engine->list_side], 0,
                          ((size_t)engine->count + 1) * sizeof(uint32_t));
    engine->features.flags |= PT_LOADS;
    pt_rebuild(engine);
}

static bool set_loads(pt_engine *engine, uint32_t highest_id, pt_vector_args *args) {
    if (!engine->has_field[PT_EXTERNAL_FORCE]) {
        begin_external_loads(engine);
        args->now = pt_engine_arrays(engine, engine->side, engine->list_side);
        args->ranks = rank_by_id(engine, highest_id);
    }
    pt_run_pass(engine, PT_PASS_SET_LOADS, engine->count, args);
    engine->device->calls->wait(engine->device); /* the rows may be the caller's */
    return pt_is_well(engine);
}

bool pt_set_temperatures(pt_engine *engine, uint32_t highest_id, pt_rows from, uint64_t *flaw) {
    pt_device *device = engine->device;
    *flaw = PT_NEVER;
    if (!pt_is_well(engine))
        return false;
    pt_temperature_args args = {pt_engine_arrays(engine, engine->side, engine->list_side),
                                rank_by_id(engine, highest_id),
                                bring_in_reach(engine, from, &engine->given[0]), true,
                                pt_reserve_filled(device, &engine->counter, 0xFF, sizeof *flaw)};
    pt_run_pass(engine, PT_PASS_SET_TEMPERATURES, engine->count, &args);
    device->calls->download(device, flaw, args.flaw, sizeof *flaw);
    args.only_checks = false;
    if (*flaw == PT_NEVER)
        pt_run_pass(engine, PT_PASS_SET_TEMPERATURES, engine->count, &args);
    device->calls->wait(device); /* the rows may be the caller's */
    return pt_is_well(engine);
}

bool pt_set_vectors(pt_engine *engine, uint32_t highest_id, uint32_t source, pt_rows from, uint64_t *flaw) {
    pt_device *device = engine->device;
    *flaw = PT_NEVER;
    if (!pt_is_well(engine))
        return false;
    pt_vector_args args = {.now = pt_engine_arrays(engine, engine->side, engine->list_side),
                           .source = source,
                           .dt = (float)engine->model->dt,
                           .ranks = rank_by_id(engine, highest_id),
                           .rows = bring_in_reach(engine, from, &engine->given[0]),
                           .flaw = pt_reserve_filled(device, &engine->counter, 0xFF, sizeof *flaw)};
    pt_run_pass(engine, PT_PASS_CHECK_VECTORS, engine->count, &args);
    device->calls->download(device, flaw, args.flaw, sizeof *flaw);
    if (*flaw != PT_NEVER || !pt_is_well(engine))
        return pt_is_well(engine);
    return pt_is_observed_source(source) ? set_velocities_or_spins(engine, &args)
                                         : set_loads(engine, highest_id, &args);
}
