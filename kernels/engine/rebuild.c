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

/* The copy of an array that the rebuild writes. */
static pt_buffer *fresh(pt_engine *engine, int array) {
    return &engine->arrays[pt_side_of(array, !engine->side, !engine->list_side)][array];
}

static void reserve_fresh(pt_engine *engine, int array) {
    if (pt_uses_array(engine, array))
        pt_reserve(engine->device, fresh(engine, array), pt_array_bytes(engine, array));
}

static void reserve_defined(pt_engine *engine, int array) {
    pt_reserve_defined(engine->device, fresh(engine, array), pt_array_bytes(engine, array));
}

static float wide_radius(const pt_engine *engine) {
    const pt_grids *grids = &engine->grids[PT_USUAL];
    const double finest = grids->grid[grids->count - 1].largest_radius;
    const double skin = engine->skin[PT_USUAL];
    const double radius = WIDE_REACH_IN_CELLS * (2 * finest + skin) - finest - skin;
    return grids->count > 1 && radius <= grids->grid[0].largest_radius ? (float)radius : INFINITY;
}

/* With those of the clumps' centres. */
static uint32_t key_count(const pt_engine *engine) {
    const uint32_t of_spheres = engine->grids[PT_USUAL].key_count;
    return of_spheres + (engine->clumps > 0 ? of_spheres / PT_BLOCK_X : 0);
}

static pt_rebuild_args plan_rebuild(pt_engine *engine) {
    pt_device *device = engine->device;
    const size_t word_for_each = ((size_t)engine->count + 1) * sizeof(uint32_t);
    const size_t word_for_each_cell = ((size_t)key_count(engine) + 1) * sizeof(uint32_t);
    uint32_t *key = pt_reserve(device, &engine->key, word_for_each);
    const pt_force_args forces = pt_engine_forces(engine, 0);
    return (pt_rebuild_args){
        .old = forces.now,
        .space = engine->model->space,
        .unit = pt_narrow(engine->model->space.unit),
        .skin = {engine->skin[PT_USUAL], engine->skin[PT_FAST]},
        .reach = engine->model->reach,
        .grids = {engine->grids[PT_USUAL], engine->grids[PT_FAST]},
        .cell_start = pt_reserve_filled(device, &engine->cell_start, 0, word_for_each_cell),
        .limit = {engine->limit[PT_USUAL], engine->limit[PT_FAST]},
        .lead_time = PT_LEAD / (1 + PT_LEAD) * (float)(engine->age * engine->last_dt),
        .longest_lead = {PT_LEAD * sqrtf(engine->limit[PT_USUAL].length_squared),
                         PT_LEAD * sqrtf(engine->limit[PT_FAST].length_squared)},
        .fast_speed_squared = (float)(engine->tuning.fast_speed * engine->tuning.fast_speed),
        .fast_capacity = pt_fast_capacity(engine->count),
        .sampled_every = engine->count / SPEED_SAMPLES + 1,
        .wide_radius = wide_radius(engine),
        .listed_before = engine->spheres,
        .sink_count = engine->model->sink_count,
        .sinks = engine->sinks.data,
        .report = pt_reserve_filled(device, &engine->new_report, 0, sizeof(pt_rebuild_report)),
        .key = key,
        .new_index = pt_reserve(device, &engine->new_index, word_for_each),
        .old_index = pt_reserve(device, &engine->old_index, word_for_each),
        .reference = pt_reserve(device, &engine->reference, word_for_each),
        .ahead = engine->arrays[engine->side][PT_PLACES].data,
        .saved_start = pt_reserve_defined(device, &engine->saved_start, word_for_each),
        .long_lists = key,
        .walls = forces.walls,
        .wall_displacement = engine->watch.allowed_displacement,
        .appeared_after = engine->watch.listed_time - engine->last_dt,
        .is_first = engine->has_new_model,
        .control = engine->control.data,
        .has_ties = engine->clumps > 0 || engine->report.bond_ends > 0,
        .clumps = forces.clumps,
        .group_loads = forces.group_loads};
}

static void list_members(pt_engine *engine, pt_rebuild_args *args) {
    pt_device *device = engine->device;
    uint32_t *start =
        pt_reserve_defined(device, &engine->member_starts, ((size_t)engine->clumps + 1) * sizeof *start);
    pt_reserve(device, &engine->member_lists, engine->members * sizeof(uint32_t));
    run_pass(engine, PT_PASS_COUNT_MEMBERS, engine->clumps, args);
    device->calls->scan(device, start, engine->clumps);
    run_pass(engine, PT_PASS_LIST_MEMBERS, engine->spheres, args);
}

static void list_bonds(pt_engine *engine, pt_rebuild_args *args) {
    pt_device *device = engine->device;
    const int side = !engine->list_side;
    uint32_t *start =
        pt_reserve_defined(device, &engine->bond_starts[side], ((size_t)engine->count + 1) * sizeof *start);
    pt_reserve(device, &engine->bond_ends[side], engine->report.bond_ends * sizeof(pt_bond_end));
    run_pass(engine, PT_PASS_COUNT_BONDS, engine->count, args);
    device->calls->scan(device, start, engine->count);
    run_pass(engine, PT_PASS_LIST_BONDS, engine->spheres, args);
}

static void save_histories(pt_engine *engine, pt_rebuild_args *args) {
    pt_device *device = engine->device;
    device->calls->scan(device, args->saved_start, engine->spheres);
    /* For a small scene, reserving a cell for every pair costs less than waiting for the GPU to count. */
    uint32_t histories = engine->report.pairs;
    if (!pt_device_failed(device) && (!device->is_gpu || histories > FEW_PAIRS))
        device->calls->download(device, &histories, args->saved_start + engine->spheres, sizeof histories);
    args->saved = pt_reserve(device, &engine->saved, histories * sizeof(pt_saved_history));
    args->saved_rest.used = pt_history_used(engine->features) & ~(1U << PT_HISTORY_shear);
    PT_FOR_USED_COLUMNS (c, args->saved_rest.used)
        args->saved_rest.column[c] =
            pt_reserve(device, &engine->saved_rest[c], histories * pt_history_size(c));
    run_pass(engine, PT_PASS_SAVE, args->listed_before, args);
}

static void find_pairs(pt_engine *engine, pt_rebuild_args *args) {
    pt_device *device = engine->device;
    const size_t word_for_each_lane =
        ((size_t)pt_slice_count(engine->spheres) * PT_SLICE + 1) * sizeof(uint32_t);
    pt_buffer *candidates = fresh(engine, PT_FIRST_HISTORY + PT_HISTORY_shear);
    pt_reserve_defined(device, candidates, FEWEST_CANDIDATES * word_for_each_lane);
    const size_t fitting = candidates->bytes / word_for_each_lane;
    args->buffered_each = fitting < PT_MAX_BUFFERED ? (uint32_t)fitting : PT_MAX_BUFFERED;
    reserve_defined(engine, PT_PAIR_STARTS);
    run_pass(engine, PT_PASS_REFERENCE, engine->spheres, args);
    run_pass(engine, PT_PASS_FIND, engine->spheres, args);
    if (args->wide_radius < INFINITY)
        run_pass(engine, PT_PASS_COUNT_LONG, engine->spheres, args);
    device->calls->scan(device, args->fresh.pairs.start, engine->spheres);
}

static void list_pairs(pt_engine *engine, pt_rebuild_args *args) {
    reserve_fresh(engine, PT_ENTRIES);
    run_pass(engine, PT_PASS_LIST, engine->spheres, args);
    PT_FOR_USED_COLUMNS (c, pt_history_used(engine->features))
        reserve_defined(engine, PT_FIRST_HISTORY + c);
    if (engine->report.long_lists > 0)
        run_pass(engine, PT_PASS_LIST_LONG, engine->spheres, args);
    reserve_fresh(engine, PT_SLICES);
    pt_reserve_filled(engine->device, fresh(engine, PT_HISTORY_BITS), 0,
                      pt_array_bytes(engine, PT_HISTORY_BITS));
    run_pass(engine, PT_PASS_CARRY, engine->spheres, args);
}

static void find_walls(pt_engine *engine, pt_rebuild_args *args) {
    pt_device *device = engine->device;
    reserve_defined(engine, PT_WALL_STARTS);
    args->triangles = engine->triangles.data;
    args->candidates = engine->candidates.data;
    args->capacity = (pt_wall_totals){engine->triangles.bytes / sizeof(uint32_t),
                                      engine->candidates.bytes / sizeof(pt_wall_candidate)};
    run_pass(engine, PT_PASS_FIND_WALLS, engine->spheres, args);
    device->calls->scan(device, args->fresh.walls.start, engine->spheres);
}

static bool has_new_wall(const pt_model *model, const pt_rebuild_args *args) {
    for (uint32_t k = 0; k < model->wall_count; k++)
        if (model->walls[k].from > args->appeared_after && model->walls[k].from <= args->walls.time)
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
    if (found.triangles > args->capacity.triangles || found.candidates > args->capacity.candidates) {
        pt_reserve(device, &engine->triangles, found.triangles * sizeof(uint32_t));
        pt_reserve(device, &engine->candidates, found.candidates * sizeof(pt_wall_candidate));
        device->calls->fill(device, &args->report->walls, 0, sizeof found);
        find_walls(engine, args);
    }
    reserve_fresh(engine, PT_WALL_SLOTS);
    run_pass(engine, PT_PASS_LIST_WALLS, (uint32_t)found.candidates, args);
    if (args->is_first || has_new_wall(engine->model, args))
        note_new_walls(engine);
}

static void drop_removed(pt_engine *engine) {
    engine->count -= engine->lost_in_arrays + engine->sunk_in_arrays + engine->members_gone;
    engine->members -= engine->members_gone;
    engine->clumps -= engine->clumps_gone;
    engine->spheres = engine->count - engine->clumps;
    engine->lost_in_arrays = engine->sunk_in_arrays = engine->members_gone = engine->clumps_gone = 0;
}

void pt_rebuild(pt_engine *engine) {
    pt_device *device = engine->device;
    const bool has_walls = engine->model->wall_count > 0;
    const pt_control control = {.stop_age = PT_NEVER,
                                .fault = PT_NEVER,
                                .buried = PT_NEVER,
                                .cut = PT_NEVER,
                                .overflow = PT_NEVER,
                                .runaway = PT_NEVER,
                                .first_lost = PT_NEVER};
    pt_upload_to(device, &engine->control, &control, sizeof control);
    if (pt_device_failed(device))
        return;
    pt_note_walls_listed(engine);
    for (int array = 0; array < PT_PARTICLE_ARRAYS; array++)
        reserve_fresh(engine, array);
    pt_rebuild_args args = plan_rebuild(engine);
    if (pt_device_failed(device))
        return;
    if (engine->clumps > 0) {
        const pt_force_args forces = pt_engine_forces(engine, 0);
        pt_run_pass(engine, PT_PASS_UPDATE_MEMBERS, engine->count, &forces);
    }
    drop_removed(engine);
    if (pt_uses(engine->features, PT_CLUMPS | PT_LOADS))
        pt_reserve_defined(device, &engine->sphere_loads, engine->spheres * sizeof(pt_added_load));
    if (pt_uses(engine->features, PT_HEAT))
        pt_reserve(device, &engine->heat, engine->spheres * sizeof(float));

    run_pass(engine, PT_PASS_HASH, args.old.count, &args);
    device->calls->scan(device, args.cell_start, key_count(engine));
    run_pass(engine, PT_PASS_MOVE, args.old.count, &args);
    if (engine->clumps > 0)
        list_members(engine, &args);
    if (pt_uses(engine->features, PT_LOADS))
        list_bonds(engine, &args);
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
    engine->stale = engine->has_new_model = false;
    engine->rebuilds++;
}

double pt_estimate_bytes(const pt_model *model, double particles, double neighbours) {
    const bool has_heat = pt_uses(model->features, PT_HEAT);
    const double copied = (double)(sizeof(pt_particle_state) + sizeof(pt_identity) + sizeof(uint32_t) +
                                   has_heat * sizeof(double));
    const double single = (10.0 + has_heat) * sizeof(uint32_t); /* six arrays, and about four cells */
    double listed = sizeof(uint32_t);
    PT_FOR_USED_COLUMNS (c, pt_history_used(model->features))
        listed += (double)pt_history_size(c);
    const double saved = listed / 2; /* about half of them touch */
    double meshes = 0;
    for (const pt_wall *wall = model->walls; wall < model->walls + model->wall_count; wall++)
        meshes += (double)(wall->mesh.triangle_count * (sizeof(pt_triangle) + sizeof(uint32_t)) +
                           wall->mesh.node_count * sizeof(pt_mesh_node));
    double measures = 0;
    for (uint32_t k = 0; k < model->measure_count; k++)
        measures +=
            (double)(2 * sizeof(uint64_t) * model->measures[k].sum_count + model->measures[k].chart.bytes);
    return particles * (2 * copied + neighbours * (listed + saved) + single) + meshes + measures +
           (double)(model->flow_points * sizeof(pt_flow_point) + PT_STRIPES * sizeof(pt_tally));
}
