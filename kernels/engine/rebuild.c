/* The host's side of a rebuild: sizing the buffers, and ordering the passes. */
#include "kernels/engine/internal.h"

#define FEWEST_CANDIDATES 16U
#define SPEED_SAMPLES 2048U
#define WIDE_REACH_IN_CELLS 2.5
#define FEW_PAIRS (1U << 20)
#define MOST_LISTED (PT_NONE - 0x10000U)

static void run_pass(pt_engine *engine, pt_pass pass, uint32_t count, pt_rebuild_args *args) {
    args->fresh = pt_engine_arrays(engine, !engine->side, !engine->list_side);
    pt_run_pass(engine, pass, count, args);
}

static size_t word_for_each(const pt_engine *engine) {
    return ((size_t)engine->count + 1) * sizeof(uint32_t);
}

static void reserve_for_sorting(pt_engine *engine) {
    pt_device *device = engine->device;
    pt_rebuild_buffers *scratch = &engine->scratch;
    for (int array = 0; array < PT_PARTICLE_ARRAYS; array++)
        if (pt_array_size(engine, array) > 0)
            pt_reserve(device, &engine->particles[!pt_side_of(array, engine->side, engine->list_side)][array],
                       engine->count * pt_array_size(engine, array));
    pt_reserve(device, &engine->reference, word_for_each(engine));
    pt_reserve(device, &scratch->key, word_for_each(engine));
    pt_reserve(device, &scratch->new_index, word_for_each(engine));
    pt_reserve(device, &scratch->old_index, word_for_each(engine));
    pt_reserve_defined(device, &scratch->saved_start, word_for_each(engine));
    pt_reserve_filled(device, &scratch->report, 0, sizeof(pt_rebuild_report));
    pt_reserve_filled(device, &scratch->cell_start, 0,
                      ((size_t)engine->grids[PT_USUAL].key_count + 1) * sizeof(uint32_t));
}

static float wide_radius(const pt_engine *engine) {
    const pt_grids *grids = &engine->grids[PT_USUAL];
    const double finest = grids->grid[grids->count - 1].largest_radius;
    const double skin = engine->skin[PT_USUAL];
    const double radius = WIDE_REACH_IN_CELLS * (2 * finest + skin) - finest - skin;
    return grids->count > 1 && radius <= grids->grid[0].largest_radius ? (float)radius : INFINITY;
}

static pt_rebuild_args plan_rebuild(const pt_engine *engine) {
    const pt_rebuild_buffers *scratch = &engine->scratch;
    return (pt_rebuild_args){.old = pt_engine_arrays(engine, engine->side, engine->list_side),
                             .search = {.space = engine->model->space,
                                        .unit = pt_narrow(engine->model->space.unit),
                                        .skin = {engine->skin[PT_USUAL], engine->skin[PT_FAST]},
                                        .grids = {engine->grids[PT_USUAL], engine->grids[PT_FAST]},
                                        .cell_start = scratch->cell_start.data},
                             .limit = {engine->limit[PT_USUAL], engine->limit[PT_FAST]},
                             .lead_time = PT_LEAD / (1 + PT_LEAD) * (float)(engine->age * engine->last_dt),
                             .longest_lead = {PT_LEAD * sqrtf(engine->limit[PT_USUAL].length_squared),
                                              PT_LEAD * sqrtf(engine->limit[PT_FAST].length_squared)},
                             .fast_speed_squared =
                                 (float)(engine->tuning.fast_speed * engine->tuning.fast_speed),
                             .fast_capacity = pt_fast_capacity(engine->count),
                             .sampled_every = engine->count / SPEED_SAMPLES + 1,
                             .wide_radius = wide_radius(engine),
                             .listed_before = engine->listed_count,
                             .sink_count = engine->model->sink_count,
                             .sinks = engine->sinks.data,
                             .report = scratch->report.data,
                             .key = scratch->key.data,
                             .new_index = scratch->new_index.data,
                             .old_index = scratch->old_index.data,
                             .reference = engine->reference.data,
                             .ahead = engine->particles[engine->side][PT_PLACES].data,
                             .saved_start = scratch->saved_start.data,
                             .long_lists = scratch->key.data};
}

static void save_histories(pt_engine *engine, pt_rebuild_args *args) {
    pt_device *device = engine->device;
    device->calls->scan(device, args->saved_start, engine->count);
    /* For a small scene, reserving a cell for every pair costs less than waiting for the GPU to count. */
    uint32_t histories = engine->report.pairs;
    if (!pt_device_failed(device) && (!device->is_gpu || histories > FEW_PAIRS))
        device->calls->download(device, &histories, args->saved_start + engine->count, sizeof histories);
    pt_reserve(device, &engine->scratch.saved, histories * sizeof(pt_saved_history));
    args->saved = engine->scratch.saved.data;
    args->saved_rest.used = pt_history_used(engine->features) & ~(1U << PT_HISTORY_shear);
    PT_FOR_USED_COLUMNS (c, args->saved_rest.used) {
        pt_reserve(device, &engine->scratch.saved_rest[c], histories * pt_history_size(c));
        args->saved_rest.column[c] = engine->scratch.saved_rest[c].data;
    }
    run_pass(engine, PT_PASS_SAVE, args->listed_before, args);
}

static void find_pairs(pt_engine *engine, pt_rebuild_args *args) {
    pt_device *device = engine->device;
    const size_t word_for_each_lane =
        ((size_t)pt_slice_count(engine->count) * PT_SLICE + 1) * sizeof(uint32_t);
    pt_reserve_defined(device, &engine->pairs.history[PT_HISTORY_shear],
                       FEWEST_CANDIDATES * word_for_each_lane);
    const size_t buffer = engine->pairs.history[PT_HISTORY_shear].bytes / word_for_each_lane;
    args->buffered_each = buffer < PT_MAX_BUFFERED ? (uint32_t)buffer : PT_MAX_BUFFERED;
    pt_reserve_defined(device, &engine->pairs.start, word_for_each(engine));
    run_pass(engine, PT_PASS_REFERENCE, engine->count, args);
    run_pass(engine, PT_PASS_FIND, engine->count, args);
    if (args->wide_radius < INFINITY)
        run_pass(engine, PT_PASS_COUNT_LONG, engine->count, args);
    device->calls->scan(device, args->fresh.pairs.start, engine->count);
}

static void list_pairs(pt_engine *engine, pt_rebuild_args *args) {
    pt_device *device = engine->device;
    const uint32_t pairs = engine->report.pairs;
    pt_reserve(device, &engine->pairs.entry, pairs * sizeof(uint32_t));
    run_pass(engine, PT_PASS_LIST, engine->count, args);
    PT_FOR_USED_COLUMNS (c, pt_history_used(engine->features))
        pt_reserve_defined(device, &engine->pairs.history[c], pairs * pt_history_size(c));
    if (engine->report.long_lists > 0)
        run_pass(engine, PT_PASS_LIST_LONG, engine->count, args);
    pt_reserve(device, &engine->pairs.slices, pt_slice_count(engine->count) * sizeof(pt_slice));
    pt_reserve_filled(device, &engine->pairs.has_history, 0, pt_history_bits_bytes(engine->count, pairs));
    run_pass(engine, PT_PASS_CARRY, engine->count, args);
}

static void find_walls(pt_engine *engine, pt_rebuild_args *args) {
    pt_device *device = engine->device;
    pt_reserve_defined(device, &engine->wall_start[!engine->list_side], word_for_each(engine));
    args->listing = (pt_wall_listing){.walls = pt_engine_forces(engine, 0).walls,
                                      .displacement = engine->watch.allowed_displacement,
                                      .appeared_after = engine->watch.listed_time - engine->last_dt,
                                      .is_first = engine->rebuilds == 0,
                                      .triangles = engine->triangles.data,
                                      .candidates = engine->candidates.data,
                                      .capacity = {engine->triangles.bytes / sizeof(uint32_t),
                                                   engine->candidates.bytes / sizeof(pt_wall_candidate)},
                                      .taken = &args->report->walls,
                                      .control = engine->control.data};
    run_pass(engine, PT_PASS_FIND_WALLS, engine->count, args);
    device->calls->scan(device, args->fresh.walls.start, engine->count);
}

static bool has_new_wall(const pt_model *model, const pt_wall_listing *listing) {
    for (uint32_t k = 0; k < model->wall_count; k++)
        if (model->walls[k].from > listing->appeared_after && model->walls[k].from <= listing->walls.time)
            return true;
    return false;
}

static void note_new_walls(pt_engine *engine) {
    pt_control control = {.buried = PT_NEVER, .cut = PT_NEVER};
    engine->device->calls->download(engine->device, &control, engine->control.data, sizeof control);
    if (control.cut != PT_NEVER && !engine->first_cut.happened)
        engine->first_cut =
            (pt_cut){true, engine->step, (uint32_t)(control.cut >> 32), (uint32_t)control.cut};
    if (control.buried != PT_NEVER)
        engine->fault = (pt_fault){true, PT_FAULT_BURIED, engine->step, (uint32_t)(control.buried >> 32),
                                   (uint32_t)control.buried};
}

static void read_report(pt_engine *engine, pt_rebuild_args *args) {
    pt_rebuild_report *report = &engine->report;
    run_pass(engine, PT_PASS_REPORT, 1, args);
    engine->device->calls->download(engine->device, report, args->report, sizeof *report);
    if (report->pairs > MOST_LISTED || report->faces > MOST_LISTED || report->walls.triangles > MOST_LISTED ||
        report->walls.candidates > MOST_LISTED / PT_MESH_TEAM)
        pt_device_fail(engine->device,
                       "there are billions of neighbours to list; use a smaller skin or fewer particles");
}

static void list_walls(pt_engine *engine, pt_rebuild_args *args) {
    pt_device *device = engine->device;
    const pt_wall_totals found = engine->report.walls;
    if (found.triangles > args->listing.capacity.triangles ||
        found.candidates > args->listing.capacity.candidates) {
        pt_reserve(device, &engine->triangles, found.triangles * sizeof(uint32_t));
        pt_reserve(device, &engine->candidates, found.candidates * sizeof(pt_wall_candidate));
        device->calls->fill(device, args->listing.taken, 0, sizeof found);
        find_walls(engine, args);
    }
    pt_reserve(device, &engine->wall_slots[!engine->list_side], engine->report.faces * sizeof(pt_wall_slot));
    run_pass(engine, PT_PASS_LIST_WALLS, (uint32_t)found.candidates, args);
    if (args->listing.is_first || has_new_wall(engine->model, &args->listing))
        note_new_walls(engine);
}

void pt_rebuild(pt_engine *engine) {
    pt_device *device = engine->device;
    const bool has_walls = engine->model->wall_count > 0;
    const pt_control control = {
        .stop_age = PT_NEVER, .fault = PT_NEVER, .buried = PT_NEVER, .cut = PT_NEVER, .first_lost = PT_NEVER};
    pt_upload_to(device, &engine->control, &control, sizeof control);
    reserve_for_sorting(engine);
    if (pt_device_failed(device))
        return;
    pt_note_walls_listed(engine);
    pt_rebuild_args args = plan_rebuild(engine);
    engine->listed_count = engine->count = pt_living(engine);
    engine->lost_in_arrays = engine->sunk_in_arrays = 0;

    run_pass(engine, PT_PASS_HASH, args.old.count, &args);
    device->calls->scan(device, args.search.cell_start, engine->grids[PT_USUAL].key_count);
    run_pass(engine, PT_PASS_MOVE, args.old.count, &args);
    save_histories(engine, &args);
    find_pairs(engine, &args);
    if (has_walls)
        find_walls(engine, &args);
    read_report(engine, &args);
    list_pairs(engine, &args);
    if (has_walls)
        list_walls(engine, &args);

    engine->side = !engine->side;
    engine->list_side = !engine->list_side;
    engine->last_lifetime = engine->age;
    engine->age = 0;
    engine->stale = false;
    engine->rebuilds++;
}

double pt_estimate_bytes(const pt_model *model, double particles, double neighbours) {
    const double copied = sizeof(pt_particle_state) + sizeof(pt_identity) + sizeof(uint32_t);
    const double single = 10 * sizeof(uint32_t); /* six arrays, and about four cells */
    double listed = sizeof(uint32_t);
    PT_FOR_USED_COLUMNS (c, pt_history_used(model->features))
        listed += (double)pt_history_size(c);
    const double saved = listed / 2; /* about half of them touch */
    double meshes = 0;
    for (const pt_wall *wall = model->walls; wall < model->walls + model->wall_count; wall++)
        meshes += (double)(wall->mesh.triangle_count * (sizeof(pt_triangle) + sizeof(uint32_t)) +
                           wall->mesh.node_count * sizeof(pt_mesh_node));
    return particles * (2 * copied + neighbours * (listed + saved) + single) + meshes +
           PT_STRIPES * sizeof(pt_tally);
}
