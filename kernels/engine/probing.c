#include "kernels/engine/probing.h"

#include "kernels/engine/internal.h"

#define SMALLEST_TABLE 1024U
#define LARGEST_TABLE (1U << 31)

static pt_probing probing_of(const pt_engine *engine, uint32_t probe) {
    return (pt_probing){pt_engine_forces(engine, 0), (const pt_probe *)engine->probes.data + probe};
}

bool pt_sum_stress(pt_engine *engine, uint32_t probe, pt_vec3 mean_velocity, float longest_branch,
                   double moments[PT_STRESS_PARTS]) {
    pt_device *device = engine->device;
    pt_exact_sum sums[PT_STRESS_PARTS] = {0};
    const pt_stress_args args = {.probing = probing_of(engine, probe),
                                 .seen = pt_engine_arrays(engine, !engine->side, engine->list_side).states,
                                 .mean_velocity = mean_velocity,
                                 .longest_branch = longest_branch,
                                 .moments =
                                     pt_reserve_filled(device, &engine->probe_tallies, 0, sizeof sums)};
    pt_run_pass(engine, PT_PASS_STRESS, engine->count, &args);
    device->calls->download(device, sums, args.moments, sizeof sums);
    for (int k = 0; k < PT_STRESS_PARTS; k++)
        moments[k] = pt_sum_value(&sums[k]);
    return pt_is_well(engine);
}

bool pt_survey_probed_bed(pt_engine *engine, uint32_t probe, const double middle[3], pt_bed_survey *survey) {
    pt_device *device = engine->device;
    const pt_bed_survey_args args = {probing_of(engine, probe),
                                     {middle[0], middle[1], middle[2]},
                                     pt_reserve_filled(device, &engine->probe_tallies, 0, sizeof *survey)};
    pt_run_pass(engine, PT_PASS_SURVEY_BED, engine->count, &args);
    device->calls->download(device, survey, args.survey, sizeof *survey);
    return pt_is_well(engine);
}

static size_t table_bytes(size_t size) {
    return 2 * size * sizeof(uint64_t);
}

static pt_cell_table empty_table(pt_engine *engine, uint32_t size) {
    pt_device *device = engine->device;
    uint64_t *words = pt_reserve(device, &engine->probe_cells, table_bytes(size));
    if (pt_device_failed(device))
        return (pt_cell_table){0};
    device->calls->fill(device, words, 0xFF, size * sizeof *words);
    device->calls->fill(device, words + size, 0, size * sizeof *words);
    return (pt_cell_table){size, words, words + size,
                           pt_reserve_filled(device, &engine->counter, 0, sizeof(pt_table_counts))};
}

static pt_table_counts counts_of(pt_device *device, const pt_cell_table *table) {
    pt_table_counts counts = {0};
    device->calls->download(device, &counts, table->counts, sizeof counts);
    return counts;
}

/* `table` is the one in `args`. It starts as large as it has been, and grows until the cells fit. */
static void fill_table(pt_engine *engine, pt_pass pass, const void *args, pt_cell_table *table) {
    uint32_t size = SMALLEST_TABLE;
    while (table_bytes(2 * (size_t)size) <= engine->probe_cells.bytes)
        size *= 2;
    for (;; size *= 2) {
        *table = empty_table(engine, size);
        pt_run_pass(engine, pass, engine->count, args);
        if (counts_of(engine->device, table).overflows == 0 || pt_device_failed(engine->device))
            return;
        if (size == LARGEST_TABLE)
            pt_device_lacks(engine->device, engine->device->is_gpu, 2 * table_bytes(size));
    }
}

static bool list_table(pt_engine *engine, pt_cell_table table, uint64_t least, pt_cell_sums *sums) {
    pt_device *device = engine->device;
    const pt_listing_args args = {table, least,
                                  pt_reserve(device, &engine->records, table.size * sizeof(pt_cell_sum))};
    pt_run_pass(engine, PT_PASS_LIST_CELLS, table.size, &args);
    sums->count = counts_of(device, &table).listed;
    sums->at = pt_copy_to_host(device, args.list, sums->count, sizeof *sums->at);
    return pt_is_well(engine);
}

bool pt_count_kinds(pt_engine *engine, uint32_t probe, const pt_mixing_grid *grid, uint64_t least,
                    pt_cell_sums *cells) {
    pt_mixing_args args = {.probing = probing_of(engine, probe), .grid = *grid};
    fill_table(engine, PT_PASS_COUNT_KINDS, &args, &args.table);
    return list_table(engine, args.table, least, cells);
}

bool pt_spread_volumes(pt_engine *engine, uint32_t probe, const pt_bed_grid *grid, uint64_t least,
                       pt_cell_sums *nodes) {
    pt_bed_args args = {.probing = probing_of(engine, probe), .grid = *grid};
    fill_table(engine, PT_PASS_SPREAD_VOLUMES, &args, &args.table);
    return list_table(engine, args.table, least, nodes);
}
