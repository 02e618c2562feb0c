/* Edits that are made as a restart is: the scene is loaded again around the present state, with the same
 * checks, and the engine goes on from that. */
#include "sim/base/text_stream.h"
#include "sim/run/sim.h"
#include "sim/scene/measures.h"

#include <stdlib.h>

/* What fixes the files and columns of a recording. NULL if there is no memory. The caller frees it. */
static char *outline_of(const pt_scene *scene) {
    pt_text_stream text;
    pt_error unused;
    if (!pt_open_text_stream(&text, &unused))
        return NULL;
    pt_write_stats_line(scene, NULL, text.stream);
    fprintf(text.stream, "%zu columns, %u maps\n", pt_columns_of(scene).count, scene->map_count);
    for (uint32_t k = 0; k < scene->model.measure_count; k++)
        fprintf(text.stream, "%s\n", pt_measure_name(scene, k));
    for (uint32_t k = 0; k < scene->sink_count; k++)
        fprintf(text.stream, "%d", scene->sinks[k].is_logged);
    if (pt_close_text_stream(&text, &unused))
        return text.text.data;
    free(text.text.data);
    return NULL;
}

/* The exits that wait for a log have their positions in the old units, and the old numbers of materials. */
static bool is_rearranged(const pt_sim *sim, const pt_scene *scene) {
    const pt_scene *old = sim->scene;
    char *before = outline_of(old);
    char *after = outline_of(scene);
    bool is_same = before != NULL && after != NULL && strcmp(before, after) == 0;
    free(before);
    free(after);
    if (sim->engine.exits.count > 0)
        is_same = is_same && pt_equal3(old->model.space.unit, scene->model.space.unit) &&
                  old->material_count <= scene->material_count;
    return !is_same;
}

static bool has_same_walls(const pt_scene *a, const pt_scene *b) {
    bool same = a->wall_count == b->wall_count;
    for (uint32_t k = 0; same && k < a->wall_count; k++)
        same = strcmp(a->walls[k].name, b->walls[k].name) == 0;
    return same;
}

/* The first events of the run so far, by the numbers of another scene. Those of what it lacks are dropped. */
typedef struct notes {
    pt_cut cut;
    uint64_t blocked_step;
    uint32_t blocked;
} notes;

static notes notes_for(const pt_sim *sim, const pt_scene *scene) {
    notes kept = {0};
    pt_cut cut = sim->engine.first_cut;
    cut.wall = cut.happened ? pt_find_wall(scene, sim->scene->walls[cut.wall].name) : PT_NONE;
    if (cut.wall != PT_NONE)
        kept.cut = cut;
    for (uint32_t k = 0; sim->first_blocked_step > 0 && k < scene->emitter_count; k++) {
        if (strcmp(scene->emitters[k].name, sim->scene->emitters[sim->first_blocked].name) == 0) {
            kept.blocked_step = sim->first_blocked_step;
            kept.blocked = k;
        }
    }
    return kept;
}

/* Heat has rows of its own, which follow those of the walls. */
static void fit_load_rows(pt_load_totals *loads, const pt_scene *scene) {
    const size_t rows = pt_load_rows(scene->model.features, scene->wall_count);
    if (loads->sums == NULL || rows == loads->row_count)
        return;
    void *fitted = calloc(rows + 1, sizeof *loads->sums);
    if (fitted != NULL)
        memcpy(fitted, loads->sums,
               (rows < loads->row_count ? rows : loads->row_count) * sizeof *loads->sums);
    free(loads->sums);
    *loads = (pt_load_totals){loads->steps, rows, fitted};
}

/* Takes the scene. */
static pt_status go_on_with(pt_sim *sim, pt_scene *scene, pt_error *error) {
    pt_engine *engine = &sim->engine;
    const notes kept = notes_for(sim, scene);
    const bool rearranges = is_rearranged(sim, scene);
    pt_state state = scene->state;
    if (has_same_walls(scene, sim->scene))
        pt_download_loads(engine, &state.loads); /* the restart meets any failure */
    fit_load_rows(&state.loads, scene);
    if (!pt_take_scene(sim, scene, error)) {
        free(state.loads.sums);
        return error->status;
    }
    sim->is_edited = true;
    sim->rearrangements += rearranges;
    sim->first_blocked_step = kept.blocked_step;
    sim->first_blocked = kept.blocked;
    pt_forget_observed(sim);
    const bool done = pt_replace_model(engine, &scene->model, &state);
    free(state.loads.sums);
    if (!done)
        return pt_sim_failure(sim, error);
    pt_note_drives(sim);
    if (kept.cut.happened)
        engine->first_cut = kept.cut;
    return PT_OK;
}

/* As for a snapshot, the state is observed first, so that a fault is never taken for a sound state. */
pt_status pt_reload(pt_sim *sim, const pt_scene_def *def, const pt_change *change, pt_error *error) {
    pt_state state;
    pt_scene *scene = NULL;
    if (!pt_observe_sim(sim) || !pt_download_state(&sim->engine, &state))
        return pt_sim_failure(sim, error);
    return pt_load_with_state(sim, &state, def, change, &scene, error) ? go_on_with(sim, scene, error)
                                                                       : error->status;
}

pt_status pt_sim_set(pt_sim *sim, const char *const *overrides, size_t count, pt_error *error) {
    return count > 0
               ? pt_reload(sim, &(pt_scene_def){.overrides = overrides, .override_count = count}, NULL, error)
               : PT_OK;
}

typedef struct motions {
    size_t count;
    uint32_t *ids;
    pt_vec3 *velocities, *spins;
} motions;

static bool make_motions(pt_sim *sim, motions *made) {
    pt_device *device = sim->engine.device;
    const size_t count = pt_living(&sim->engine);
    *made = (motions){count, pt_host_memory(device, count, sizeof(uint32_t)),
                      pt_host_memory(device, count, sizeof(pt_vec3)),
                      pt_host_memory(device, count, sizeof(pt_vec3))};
    return !pt_device_failed(device);
}

static void free_motions(motions *made) {
    free(made->ids);
    free(made->velocities);
    free(made->spins);
}

static pt_status read_motions(pt_sim *sim, motions *seen, pt_error *error) {
    if (!make_motions(sim, seen))
        return pt_sim_failure(sim, error);
    const size_t bytes = seen->count * sizeof(pt_vec3);
    return pt_status_of(pt_sim_copy_column(sim, "id", seen->ids, seen->count * sizeof(uint32_t), error) ==
                                PT_OK &&
                            pt_sim_copy_column(sim, "velocity", seen->velocities, bytes, error) == PT_OK &&
                            pt_sim_copy_column(sim, "spin", seen->spins, bytes, error) == PT_OK,
                        error);
}

/* Other forces give another half kick, which would show as a jump in the velocities. */
static pt_status keep_motions(pt_sim *sim, const motions *seen, pt_error *error) {
    const pt_particle_record *particles = sim->scene->state.particles;
    motions wanted;
    const bool has_memory = make_motions(sim, &wanted);
    for (size_t i = 0, k = 0; has_memory && i < wanted.count; i++) {
        while (k < seen->count && seen->ids[k] < particles[i].id)
            k++;
        wanted.velocities[i] = k < seen->count ? seen->velocities[k] : particles[i].velocity;
        wanted.spins[i] = k < seen->count ? seen->spins[k] : particles[i].spin;
    }
    const bool done = has_memory && pt_set_motion(&sim->engine, (uint32_t)sim->ledger.highest_id,
                                                  wanted.velocities, wanted.spins);
    free_motions(&wanted);
    return done ? PT_OK : pt_sim_failure(sim, error);
}

pt_status pt_change_particles(pt_sim *sim, pt_change change, pt_error *error) {
    motions seen;
    const bool done = read_motions(sim, &seen, error) == PT_OK &&
                      pt_reload(sim, &(pt_scene_def){0}, &change, error) == PT_OK &&
                      keep_motions(sim, &seen, error) == PT_OK;
    free_motions(&seen);
    return pt_status_of(done, error);
}
