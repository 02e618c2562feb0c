/* What maps and fields share: the memory that they need, and their sums across a restart. */
#include "sim/scene/measures.h"

#include "kernels/device/device.h"
#include "sim/base/pages.h"
#include "sim/scene/laws.h"
#include "sim/scene/map_cells.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <xxhash.h>

#define MOST_CELLS 1e9
/* Two words each in the engine, the first state, a checkpoint and a download; its value; and copies for the
 * writers. */
#define BYTES_PER_SUM 80

#define QUANTUM_BITS 44 /* below the lightest particle's mass, or its energy at 1 m/s */
#define MASS_OF_NO_PARTICLE 1e-6

static uint32_t wall_of_map(const pt_scene *scene, uint32_t map) {
    uint32_t wall = 0;
    while (scene->walls[wall].map.cell == 0 || scene->walls[wall].map.number != map)
        wall++;
    return wall;
}

const char *pt_measure_name(const pt_scene *scene, uint32_t measure) {
    return measure < scene->map_count ? scene->walls[wall_of_map(scene, measure)].name
                                      : scene->fields[measure - scene->map_count].name;
}

static const pt_node *node_of(const pt_scene *scene, uint32_t measure) {
    return measure < scene->map_count ? pt_child(scene->walls[wall_of_map(scene, measure)].node, "map")
                                      : scene->fields[measure - scene->map_count].node;
}

void pt_drop_measures(pt_scene *scene) {
    for (uint32_t k = 0; k < scene->wall_count; k++)
        scene->walls[k].map = (pt_map_def){0};
    for (uint32_t k = 0; k < scene->probe_count;
         k++) /* a frame may lack the particles that it was checked with */
        memset(scene->probes[k].cell, 0, sizeof scene->probes[k].cell);
    scene->map_count = scene->field_count = 0;
}

/* The files are written last, so a limit on the address space must be heeded before the steps too. */
static double available_bytes(void) {
    struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &space);
    const double memory = (double)pt_main_memory();
    const double unmapped = (double)space.rlim_cur - (double)pt_process_memory().mapped;
    return fmax(0, memory > 0 ? fmin(memory, unmapped) : unmapped);
}

/* Names the largest. */
static bool check_memory(const pt_scene *scene, pt_error *error) {
    pt_measure_size most = {0};
    uint32_t largest = 0;
    double bytes = 0;
    for (uint32_t k = 0; k < scene->map_count + scene->field_count; k++) {
        const bool is_map = k < scene->map_count;
        pt_measure_size size = is_map ? pt_size_of_map(scene, wall_of_map(scene, k))
                                      : pt_size_of_field(scene, &scene->fields[k - scene->map_count]);
        size.bytes += size.cells * (is_map ? PT_MAP_SUMS : PT_FIELD_SUMS) * BYTES_PER_SUM;
        bytes += size.bytes;
        if (size.bytes > most.bytes) {
            most = size;
            largest = k;
        }
    }
    const double available = bytes > 0 ? available_bytes() : 0;
    if (most.cells <= MOST_CELLS && bytes <= available)
        return true;
    pt_set_node_error(error, pt_child(node_of(scene, largest), "cell"),
                      "gives %.3g cells, which need about %s of memory", most.cells,
                      pt_format_memory(fmin(most.bytes, 1e30)).text);
    if (bytes > 1.1 * most.bytes)
        pt_append(error->message, sizeof error->message, ", or %s with the other maps and fields",
                  pt_format_memory(fmin(bytes, 1e30)).text);
    pt_append(error->message, sizeof error->message,
              "; the machine or the job leaves %s, and %g cells are the most. Use a larger cell",
              pt_format_memory(available).text, MOST_CELLS);
    return false;
}

static double quantum_for(const pt_scene *scene) {
    double mass = INFINITY;
    for (const pt_material *material = scene->materials; material < scene->materials + scene->material_count;
         material++)
        mass = pt_has_mobile(&material->used) ? fmin(mass, pt_lightest_mass(material)) : mass;
    return ldexp(1, ilogb(isfinite(mass) ? mass : MASS_OF_NO_PARTICLE) - QUANTUM_BITS);
}

/* Resolves each measure, and gives it the state of one that begins now. */
static bool begin_measures(pt_scene *scene, pt_measure_state *begun, pt_error *error) {
    pt_model *model = &scene->model;
    pt_map_info *maps = pt_arena_take(&scene->arena, scene->map_count, sizeof *maps);
    pt_mean_field_info *fields = pt_arena_take(&scene->arena, scene->field_count, sizeof *fields);
    scene->map_cells = pt_arena_take(&scene->arena, scene->map_count, sizeof *scene->map_cells);
    model->measures = pt_arena_take(&scene->arena, scene->map_count + scene->field_count, sizeof(pt_measure));
    if (maps == NULL || fields == NULL || scene->map_cells == NULL || model->measures == NULL)
        return PT_NO_MEMORY(error);
    scene->info.maps = maps;
    scene->info.mean_fields = fields;
    scene->info.map_count = model->map_count = scene->map_count;
    scene->info.mean_field_count = scene->field_count;
    model->measure_count = scene->map_count + scene->field_count;
    for (uint32_t k = 0; k < model->measure_count; k++) {
        pt_measure *measure = &model->measures[k];
        uint64_t key = 0;
        if (k >= scene->map_count)
            *fields++ = pt_resolve_field(scene, &scene->fields[k - scene->map_count], measure, &key);
        else if (pt_resolve_map(scene, wall_of_map(scene, k), measure, &key, error))
            *maps++ = scene->map_cells[k].info;
        else
            return false;
        measure->first_sum = k > 0 ? measure[-1].first_sum + measure[-1].sum_count : 0;
        const char *name = pt_measure_name(scene, k);
        const double from = measure->from + 0.0; /* as the snapshot's scene will have it, with no sign */
        begun[k] = (pt_measure_state){.name = XXH3_64bits(name, strlen(name)),
                                      .key = XXH3_64bits_withSeed(&from, sizeof from, key),
                                      .sum_count = measure->sum_count,
                                      .quantum = quantum_for(scene),
                                      .began = fmax(from, pt_time_at(scene, scene->state.step)),
                                      .tick = model->dt / PT_TICKS_PER_STEP};
    }
    return true;
}

/* Copies `count` sums. The first that are copied make the arrays. */
static bool copy_sums(const pt_measurements *from, size_t first, size_t count, const pt_model *model,
                      uint32_t measure, pt_measurements *to) {
    if (to->sum_count == 0) {
        to->sum_count = pt_sum_count(model);
        to->low = calloc(to->sum_count + 1, sizeof *to->low);
        to->high = calloc(to->sum_count + 1, sizeof *to->high);
    }
    if (to->low == NULL || to->high == NULL)
        return false;
    memcpy(to->low + model->measures[measure].first_sum, from->low + first, count * sizeof *to->low);
    memcpy(to->high + model->measures[measure].first_sum, from->high + first, count * sizeof *to->high);
    return true;
}

static bool continue_measure(pt_scene *scene, const pt_measurements *stored, uint32_t k, pt_error *error) {
    pt_measurements *own = &scene->state.measured;
    pt_measure_state *measured = &own->at[k];
    size_t first = 0;
    size_t index = 0;
    for (; index < stored->count && stored->at[index].name != measured->name; index++)
        first += stored->at[index].sum_count;
    const pt_measure_state *was = index < stored->count ? &stored->at[index] : NULL;
    if (was != NULL && was->key == measured->key && was->sum_count == measured->sum_count) {
        const pt_measure *measure = &scene->model.measures[k];
        const double covered = (double)was->ticks * was->tick;
        if (was->ticks > 0 &&
            was->began + covered > measure->until + (measure->every + 1) * PT_TICKS_PER_STEP * was->tick)
            pt_warn(scene, node_of(scene, k), "already covers %g s, beyond its 'until', and keeps that",
                    covered);
        *measured = *was;
        return stored->sum_count == 0 || copy_sums(stored, first, was->sum_count, &scene->model, k, own) ||
               PT_NO_MEMORY(error);
    }
    if (was != NULL && was->ticks > 0)
        pt_warn(scene, node_of(scene, k),
                "starts anew, since its cells or its 'from' are not the snapshot's");
    if (scene->model.measures[k].until <= measured->began)
        pt_warn(scene, node_of(scene, k),
                "ends before it can begin; times count from the first run, and this one starts at %g s",
                pt_time_at(scene, scene->state.step));
    return true;
}

bool pt_resolve_measures(pt_scene *scene, pt_error *error) {
    const uint32_t count = scene->map_count + scene->field_count;
    pt_measurements stored = scene->state.measured;
    pt_measurements *own = &scene->state.measured;
    *own = (pt_measurements){.count = count, .at = calloc(count + 1, sizeof *own->at)};
    bool done = (own->at != NULL || PT_NO_MEMORY(error)) && check_memory(scene, error) &&
                begin_measures(scene, own->at, error);
    for (uint32_t k = 0; done && k < count; k++)
        done = continue_measure(scene, &stored, k, error);
    pt_free_measurements(&stored);
    return done;
}
