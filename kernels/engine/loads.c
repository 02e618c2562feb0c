/* The loads on walls, summed over steps: in stripes on the device, and now and then collected on the host. */
#include "kernels/engine/internal.h"

#include <stdlib.h>

#define CANDIDATES_PER_STRIPE 64U
#define MOST_GPU_STRIPES 256U

#define MOST_STRIPES_OF_ALL_WALLS 4096U
#define MOST_TERMS (1U << 31) /* a bin holds twice as many */
#define CPU_RUN_BITS 8U

/* On the device, those of the drivers' gauges lie between the walls' loads and their heat. */
static size_t row_count(const pt_engine *engine) {
    return pt_load_rows(engine->model->features, engine->model->wall_count) + engine->model->driver_count;
}

static size_t bin_count(const pt_engine *engine) {
    return row_count(engine) * PT_BINS_PER_WALL;
}

static pt_load_stripes stripes_of(const pt_engine *engine) {
    const pt_device *device = engine->device;
    const uint32_t count = engine->loads.stripes;
    uint64_t *bins = engine->load_stripes.data;
    return device->is_gpu
               ? (pt_load_stripes){bins, count, .stripe_stride = 1, .bin_stride = count}
               : (pt_load_stripes){bins, count, CPU_RUN_BITS, (uint32_t)bin_count(engine), .bin_stride = 1};
}

pt_wall_sums pt_reserve_wall_sums(pt_engine *engine) {
    const bool has_maps = engine->model->map_count > 0;
    const size_t contested = engine->model->wall_count > 1 ? engine->report.faces : 0; /* at most */
    const bool corrects_impacts = has_maps && (engine->clumps > 0 || engine->report.bond_ends > 0);
    const size_t entries = corrects_impacts ? engine->report.faces : has_maps ? contested : 0;
    return (pt_wall_sums){stripes_of(engine), has_maps ? engine->maps.data : NULL,
                          pt_reserve(engine->device, &engine->added_loads, contested * sizeof(pt_load)),
                          pt_reserve(engine->device, &engine->added_entries, entries * sizeof(pt_map_entry)),
                          corrects_impacts};
}

/* With more stripes threads meet less often, but each row of statistics has more to download. */
static uint32_t stripes_wanted(const pt_engine *engine) {
    const pt_device *device = engine->device;
    const uint64_t candidates = engine->report.walls.candidates;
    const uint32_t most = device->is_gpu ? MOST_GPU_STRIPES : device->threads > 1 ? 4 * device->threads : 1;
    uint32_t stripes = 1;
    while (stripes < most && (engine->model->driver_count == 0 || stripes < PT_MOST_DRIVEN_STRIPES) &&
           stripes < candidates / CANDIDATES_PER_STRIPE &&
           2 * stripes * engine->model->wall_count <= MOST_STRIPES_OF_ALL_WALLS)
        stripes *= 2;
    return stripes;
}

static void clear_stripes(pt_engine *engine) {
    engine->loads.stripes = stripes_wanted(engine);
    engine->loads.terms = 0;
    pt_reserve_filled(engine->device, &engine->load_stripes, 0,
                      engine->loads.stripes * bin_count(engine) * sizeof(uint64_t));
    if (engine->model->driver_count > 0)
        pt_reserve_filled(engine->device, &engine->step_loads, 0, row_count(engine) * sizeof(pt_step_load));
}

void pt_upload_loads(pt_engine *engine, const pt_load_totals *totals) {
    const size_t rows = pt_load_rows(engine->model->features, engine->model->wall_count);
    pt_load_sums *loads = &engine->loads;
    free(loads->totals.sums);
    *loads = (pt_load_sums){.totals = {0, rows, pt_host_memory(engine->device, rows, sizeof *totals->sums)}};
    if (loads->totals.sums != NULL && totals->sums != NULL && totals->row_count == rows) {
        loads->totals.steps = totals->steps;
        memcpy(loads->totals.sums, totals->sums, rows * sizeof *totals->sums);
    }
    clear_stripes(engine);
}

static void collect(pt_engine *engine) {
    const pt_load_stripes stripes = stripes_of(engine);
    uint64_t *bins =
        pt_copy_to_host(engine->device, stripes.bins, stripes.count * bin_count(engine), sizeof *bins);
    for (size_t k = 0;
         k < engine->loads.totals.row_count * PT_LOAD_PARTS && !pt_device_failed(engine->device); k++) {
        const size_t gauges = k / PT_LOAD_PARTS < engine->model->wall_count ? 0 : engine->model->driver_count;
        pt_exact_sum *sum = &engine->loads.totals.sums[k / PT_LOAD_PARTS][k % PT_LOAD_PARTS];
        for (uint32_t stripe = 0; stripe < stripes.count; stripe++)
            for (size_t bin = 0; bin < PT_SUM_BINS; bin++)
                sum->bin[bin] +=
                    bins[pt_striped_bin(&stripes, stripe, (k + gauges * PT_LOAD_PARTS) * PT_SUM_BINS + bin)];
        pt_carry_bins(sum);
    }
    free(bins);
    clear_stripes(engine);
}

uint32_t pt_prepare_loads(pt_engine *engine, uint32_t length) {
    pt_load_sums *loads = &engine->loads;
    const uint32_t slots = engine->report.faces;
    if (slots > MOST_TERMS / length)
        length = slots < MOST_TERMS ? MOST_TERMS / slots : 1;
    if ((loads->is_closed && loads->terms > 0) || loads->terms + (uint64_t)length * slots > MOST_TERMS ||
        stripes_wanted(engine) > loads->stripes)
        collect(engine);
    if (loads->is_closed) {
        memset(loads->totals.sums, 0, loads->totals.row_count * sizeof *loads->totals.sums);
        loads->totals.steps = 0;
        loads->is_closed = false;
    }
    loads->terms += (uint64_t)length * slots;
    return length;
}

const pt_load_totals *pt_collect_loads(pt_engine *engine) {
    if (engine->loads.terms > 0)
        collect(engine);
    return pt_is_well(engine) ? &engine->loads.totals : NULL;
}

bool pt_download_loads(pt_engine *engine, pt_load_totals *totals) {
    const pt_load_totals *own = pt_collect_loads(engine);
    *totals = (pt_load_totals){0};
    if (own == NULL || own->row_count == 0)
        return own != NULL;
    *totals = (pt_load_totals){own->steps, own->row_count,
                               pt_host_memory(engine->device, own->row_count, sizeof *own->sums)};
    if (totals->sums != NULL)
        memcpy(totals->sums, own->sums, own->row_count * sizeof *own->sums);
    return totals->sums != NULL;
}
