/* Checking every case before any starts, on all cores. */
#include "sim/base/clock.h"
#include "sim/ensemble/supply.h"
#include "sim/record/recording.h"
#include "sim/record/run.h"
#include "sim/record/stats_row.h"
#include "sim/scene/results.h"
#include "sim/snapshot/snapshot.h"
#include "sim/sweep/sweep.h"

#include <omp.h>
#include <search.h>
#include <stdlib.h>
#include <xxhash.h>

/* The first scenes are kept for their runs, so that those start at once. */
#define MOST_KEPT_SCENES 256U
#define MOST_KEPT_BYTES 1e9
#define KEPT_SHARE_OF_MEMORY 0.05

typedef struct checker {
    pt_sweep *sweep;
    double first_bytes, largest_kept; /* of scenes, in bytes */
    atomic_size_t checked;
    void *layouts; /* for tsearch */
} checker;

/* ---- Layouts ---- */

static int compare_layouts(const void *a, const void *b) {
    return strcmp(((const pt_layout *)a)->key, ((const pt_layout *)b)->key);
}

static pt_layout *make_layout(const pt_scene *scene, const char *key, pt_arena *arena) {
    pt_layout *layout = pt_arena_take(arena, 1, sizeof *layout);
    const char **names = pt_arena_take(arena, scene->result_count, sizeof *names);
    pt_error unused;
    if (layout == NULL || names == NULL || !pt_name_stats(scene, arena, &layout->stats, &unused))
        return NULL;
    for (size_t k = 0; k < scene->result_count; k++)
        if ((names[k] = pt_arena_print(arena, "%s", scene->results[k].name)) == NULL)
            return NULL;
    layout->result_count = scene->result_count;
    layout->result_names = names;
    layout->key = pt_arena_print(arena, "%s", key);
    return layout->key != NULL ? layout : NULL;
}

static pt_layout *find_layout(checker *job, const pt_scene *scene, const char *key) {
    pt_layout **found = tfind(&(pt_layout){.key = key}, &job->layouts, compare_layouts);
    if (found != NULL)
        return *found;
    pt_layout *made = make_layout(scene, key, &job->sweep->arena);
    return made != NULL && tsearch(made, &job->layouts, compare_layouts) != NULL ? made : NULL;
}

static bool take_layout(checker *job, pt_case *one, const pt_scene *scene, pt_error *error) {
    pt_text_stream key;
    if (!pt_open_text_stream(&key, error))
        return false;
    pt_write_stats_line(scene, NULL, key.stream);
    for (size_t k = 0; k < scene->result_count; k++)
        fprintf(key.stream, "%s\n", scene->results[k].name);
    if (pt_close_text_stream(&key, error)) {
#pragma omp critical(pt_sweep_check)
        one->layout = find_layout(job, scene, key.text.data);
    }
    free(key.text.data);
    return one->layout != NULL || PT_NO_MEMORY(error);
}

/* ---- One case ---- */

static uint64_t hash_of(const char *text) {
    return text != NULL ? XXH3_64bits(text, strlen(text)) : 0;
}

static bool make_plan(const pt_scene *scene, const pt_run_def *def, pt_case_plan *plan, pt_error *error) {
    const pt_recorder_def output = pt_plan_output(scene, def);
    pt_claim claim;
    if (!pt_make_claim(&output, scene, scene, scene->state.step, &claim, error))
        return false;
    *plan = (pt_case_plan){.claim = hash_of(claim.text),
                           .until = hash_of(output.until),
                           .formats = output.formats,
                           .frame_every = output.formats != 0 ? output.frame_every : 0,
                           .stats_every = output.stats_every,
                           .last_step = output.last_step};
    return true;
}

bool pt_check_unchanged(const pt_sweep *sweep, size_t index, const pt_scene *scene, pt_error *error) {
    const pt_run_def def = pt_run_def_of_case(sweep, index);
    pt_case_plan plan;
    return make_plan(scene, &def, &plan, error) &&
           (plan.claim == sweep->cases[index].plan.claim ||
            PT_FAIL(error, PT_BAD_INPUT,
                    "its scene or one of its files has changed since the sweep began; put that back, and "
                    "repeat the command with --resume"));
}

static bool hash_without_seed(const pt_scene *scene, uint64_t *hash, pt_error *error) {
    pt_scene unseeded = *scene;
    unseeded.seed = 0;
    return scene->emitter_count > 0 || pt_fingerprint(&unseeded, &scene->state, &scene->ledger, hash, error);
}

/* If in doubt, the case is run, and its recorder finds out how far it came. */
static bool was_completed(pt_case *one, const pt_scene *scene, const pt_run_def *def) {
    pt_error unused;
    const bool is_tidy = !pt_is_in_folder(one->folder, PT_LOCK_FILE) &&
                         (def->checkpoint_every.given || !pt_is_in_folder(one->folder, PT_CHECKPOINT_FILE));
    return is_tidy && pt_is_in_folder(one->folder, PT_FINAL_FILE) &&
           hash_of(pt_read_claim(one->folder).text) == one->plan.claim &&
           pt_read_last_row(one, scene, def->output.until, &unused) && one->last_row != NULL &&
           (one->has_met_until || one->stats.values[0] == (double)one->plan.last_step) &&
           pt_read_results(one, scene, &unused);
}

static bool check_scene(checker *job, size_t index, const pt_scene *scene, pt_error *error) {
    const pt_sweep *sweep = job->sweep;
    pt_case *one = &sweep->cases[index];
    const pt_run_def def = pt_run_def_of_case(sweep, index);
    pt_until until;
    if (!pt_check_run_def(&def, error) || !pt_find_named_columns(scene, def.output.until, &until, error) ||
        !pt_check_inputs_stay(sweep, scene, error) || !make_plan(scene, &def, &one->plan, error) ||
        !take_layout(job, one, scene, error) ||
        (sweep->def->seeds > 1 && !hash_without_seed(scene, &one->unseeded, error)))
        return false;
    for (size_t k = 0; pt_scene_warning(scene, k) != NULL; k++)
        pt_note_warning(one, pt_scene_warning(scene, k));
    one->seed = (uint64_t)scene->seed;
    one->work = (double)(one->plan.last_step - scene->info.step + 1) * (double)(scene->info.particles + 1);
    one->has_ended = one->is_complete = sweep->is_resumed && was_completed(one, scene, &def);
    return true;
}

static bool check_case(checker *job, size_t index, pt_error *error) {
    pt_case *one = &job->sweep->cases[index];
    pt_scene *scene = NULL;
    one->is_checked = pt_load_case(job->sweep, index, &scene, error) && check_scene(job, index, scene, error);
    if (!one->is_checked) {
        pt_name_case(job->sweep, index, error);
        pt_scene_free(scene);
        return false;
    }
    if (index == 0)
        job->first_bytes = scene->info.memory_bytes;
    if (index < MOST_KEPT_SCENES && scene->info.memory_bytes <= job->largest_kept && !one->has_ended)
        one->scene = scene;
    else
        pt_scene_free(scene);
    job->checked++;
    return true;
}

/* ---- All of them ---- */

/* With a scene of nothing, so that a back end that cannot be had is refused before any file changes. */
static bool check_backend(pt_sweep *sweep, pt_error *error) {
    const pt_scene_def nothing = {.yaml = "{domain: {min: [0, 0, 0], max: [1, 1, 1]}, dt: 1, particles: []}"};
    pt_scene *scene = NULL;
    pt_sim *sim = NULL;
    const bool done = pt_scene_load(&nothing, &scene, error) == PT_OK &&
                      pt_sim_create(scene, &sweep->def->sim, &sim, error) == PT_OK;
    if (done) {
        const pt_sim_info info = pt_sim_describe(sim);
        sweep->info.backend = info.backend;
#pragma omp critical(pt_sweep_check)
        {
            sweep->info.device = pt_arena_print(&sweep->arena, "%s", info.device);
            if (info.why_no_gpu != NULL)
                sweep->info.why_no_gpu = pt_arena_print(&sweep->arena, "%s", info.why_no_gpu);
        }
    }
    pt_sim_free(sim);
    pt_scene_free(scene);
    return done && (sweep->info.device != NULL || PT_NO_MEMORY(error));
}

static int count_threads(const checker *job, pt_supply supply) {
    const int most = (int)fmin(supply.runs, (double)job->sweep->info.count);
    const int wanted = pt_loads_at_once(supply.main_bytes, job->first_bytes, most);
    return 1 + (int)pt_startable_threads((uint32_t)wanted - 1);
}

static void watch_if_due(checker *job) {
    pt_sweep *sweep = job->sweep;
    if (pt_wall_seconds() - sweep->watched_at < PT_SECONDS_BETWEEN_WATCHES)
        return;
    sweep->info.checked = job->checked;
    pt_watch_sweep(sweep);
    sweep->watched_at = pt_wall_seconds();
}

/* Until one is refused. The caller's thread opens the device meanwhile, which takes a GPU some tenths of a
 * second. */
static bool check_side_by_side(checker *job, int threads, pt_error *error) {
    pt_sweep *sweep = job->sweep;
    bool has_backend = false;
    atomic_bool is_refused = false;
#pragma omp parallel num_threads(threads)
    {
        const bool is_callers = omp_get_thread_num() == 0;
        if (is_callers) {
            has_backend = check_backend(sweep, error);
            sweep->is_stopped = !has_backend;
        }
        if (threads > 1)
            omp_set_num_threads(1);
#pragma omp for schedule(dynamic)
        for (size_t k = 1; k < sweep->info.count; k++) {
            if (is_callers && !sweep->is_stopped)
                watch_if_due(job);
            pt_error unused;
            if (!is_refused && !sweep->is_stopped && !check_case(job, k, &unused))
                is_refused = true;
        }
    }
    omp_pause_resource_all(omp_pause_soft); /* or the idle threads would count against ulimit -u and -v */
    return has_backend;
}

/* One at a time, so that the lowest is the one reported, and none is refused for memory that others held. */
static bool check_the_rest(checker *job, pt_error *error) {
    const pt_sweep *sweep = job->sweep;
    for (size_t k = 1; k < sweep->info.count && !sweep->is_stopped; k++) {
        if (!sweep->cases[k].is_checked && !check_case(job, k, error))
            return false;
        watch_if_due(job);
    }
    return true;
}

static void warn_of_idle_seeds(const pt_sweep *sweep) {
    const size_t seeds = sweep->def->seeds;
    for (pt_case *first = sweep->cases; seeds > 1 && first < sweep->cases + sweep->info.count;
         first += seeds) {
        size_t same = 1;
        while (same < seeds && first->unseeded != 0 && first[same].unseeded == first->unseeded)
            same++;
        for (size_t k = 0; same == seeds && k < seeds; k++)
            pt_note_warning(&first[k],
                            "every seed gives the same run, as the scene has no random fill and no "
                            "emitter; their scatter of zero means nothing");
    }
}

bool pt_check_cases(pt_sweep *sweep, pt_error *error) {
    const int asked = sweep->def->sim.threads;
    const pt_supply supply = pt_supply_for(asked > 0 ? asked : omp_get_max_threads());
    const double kept = fmin(MOST_KEPT_BYTES, KEPT_SHARE_OF_MEMORY * supply.main_bytes);
    checker job = {.sweep = sweep, .largest_kept = kept / fmin(MOST_KEPT_SCENES, (double)sweep->info.count)};
    const bool done = check_case(&job, 0, error) &&
                      check_side_by_side(&job, count_threads(&job, supply), error) &&
                      check_the_rest(&job, error);
    while (job.layouts != NULL)
        tdelete(*(pt_layout **)job.layouts, &job.layouts, compare_layouts);
    sweep->info.checked = job.checked;
    warn_of_idle_seeds(sweep);
    return done;
}
