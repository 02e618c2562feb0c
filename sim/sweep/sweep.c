/* Running the cases of a sweep as the members of an ensemble. */
#include "sim/sweep/sweep.h"

#include "sim/base/clock.h"
#include "sim/record/recording.h"
#include "sim/record/run.h"

#include <stdlib.h>
#include <sys/stat.h>

/* Members of an ensemble wait for each other at every call, so they make few. */
#define FIRST_PARTICLE_STEPS 1e6
#define LONGEST_STRIDE 2048U
#define SECONDS_OF_A_STRIDE 0.5

/* The table is written anew once a case has ended, but seldom enough to cost little. */
#define SECONDS_BETWEEN_TABLES 1.0
#define PAUSE_PER_SECOND_OF_WRITING 50.0

typedef struct runner {
    pt_sweep *sweep;
    size_t count;
    size_t *members; /* the cases that are left */
    size_t tabled;   /* the cases that had ended when the table was written */
    double next_table_at;
} runner;

typedef struct member {
    const pt_sweep *sweep;
    pt_case *one;
    double earlier_steps; /* particle-steps, of a try that ran out of memory */
} member;

pt_sweep_def pt_default_sweep_def(void) {
    pt_sweep_def def = {
        .scene = pt_default_scene_def(), .run = pt_default_run_def(), .sim = pt_default_sim_def()};
    def.run.output.formats = 0;
    return def;
}

/* ---- On a member's thread ---- */

static pt_status load_member(void *context, size_t number, pt_scene **scene, pt_error *error) {
    const runner *job = context;
    const size_t index = job->members[number];
    pt_case *one = &job->sweep->cases[index];
    *scene = one->scene;
    one->scene = NULL;
    if (*scene != NULL || (pt_load_case(job->sweep, index, scene, error) &&
                           pt_check_unchanged(job->sweep, index, *scene, error)))
        return PT_OK;
    pt_scene_free(*scene);
    *scene = NULL;
    return error->status;
}

static bool watch_member(void *context, const pt_run_info *info) {
    const member *self = context;
    self->one->particle_steps = self->earlier_steps + info->particle_steps;
    if (!info->is_retracing && info->last > info->begun_at)
        self->one->share_done = (double)(info->step - info->begun_at) / (double)(info->last - info->begun_at);
    return !self->sweep->is_stopped;
}

static void hear_member(void *context, pt_notice kind, const char *text) {
    (void)kind;
    pt_note_warning(((const member *)context)->one, text);
}

static pt_status run_member(void *context, size_t number, pt_sim *sim, pt_error *error) {
    const runner *job = context;
    const size_t index = job->members[number];
    pt_case *one = &job->sweep->cases[index];
    if (job->sweep->is_stopped)
        return PT_OK;
    member self = {job->sweep, one, one->particle_steps};
    pt_run_def def = pt_run_def_of_case(job->sweep, index);
    def.context = &self;
    def.watch = watch_member;
    def.say = hear_member;
    const pt_scene *scene = sim->origin;
    const double first = FIRST_PARTICLE_STEPS / (double)(scene->info.particles + 1);
    const pt_strides strides = {(uint64_t)fmin(first + 1, LONGEST_STRIDE), LONGEST_STRIDE,
                                SECONDS_OF_A_STRIDE};
    pt_run_info info;
    const pt_status status = pt_run_in_strides(sim, &def, strides, &info, error);
    one->particle_steps = self.earlier_steps + info.particle_steps;
    if (status == PT_UNSTABLE)
        pt_read_last_row(one, scene, NULL, &(pt_error){0});
    if (status != PT_OK || info.step < info.last)
        return status;
    one->is_complete =
        pt_read_last_row(one, scene, def.output.until, error) && pt_read_results(one, scene, error);
    return pt_status_of(one->is_complete, error);
}

/* ---- On the caller's thread ---- */

static void end_member(void *context, size_t number, const pt_error *error) {
    const runner *job = context;
    pt_sweep *sweep = job->sweep;
    pt_case *one = &sweep->cases[job->members[number]];
    const bool has_failed = error != NULL && error->status != PT_OK;
    one->has_ended = has_failed || one->is_complete;
    sweep->info.ended += one->has_ended;
    if (!has_failed)
        return;
    sweep->info.failed++;
    one->failure = error->status;
    one->message = pt_arena_print(&sweep->arena, "%s", error->message);
    pt_error named = *error;
    pt_name_case(sweep, job->members[number], &named);
    if (sweep->def->report_failure != NULL)
        sweep->def->report_failure(sweep->def->context, named.message);
}

static void measure_progress(const runner *job) {
    pt_sweep *sweep = job->sweep;
    double work = 0;
    double done = 0;
    sweep->info.particle_steps = 0;
    for (size_t k = 0; k < job->count; k++) {
        const pt_case *one = &sweep->cases[job->members[k]];
        work += one->work;
        done += one->work * (one->has_ended ? 1 : one->share_done);
        sweep->info.particle_steps += one->particle_steps;
    }
    sweep->info.share = work > 0 ? done / work : 1;
}

static bool write_table(runner *job, pt_error *error) {
    const double began = pt_wall_seconds();
    const bool done = pt_write_table(job->sweep, error);
    job->tabled = job->sweep->info.ended;
    job->next_table_at =
        began + fmax(SECONDS_BETWEEN_TABLES, PAUSE_PER_SECOND_OF_WRITING * (pt_wall_seconds() - began));
    return done;
}

/* A table that cannot be written now is tried again, and only the last one must be. */
static bool watch_members(void *context) {
    runner *job = context;
    if (job->sweep->info.ended > job->tabled && pt_wall_seconds() >= job->next_table_at)
        write_table(job, &(pt_error){0});
    measure_progress(job);
    return pt_watch_sweep(job->sweep);
}

static bool run_members(runner *job, pt_error *error) {
    pt_ensemble_def def = pt_default_ensemble_def();
    def.count = job->count;
    def.sim = job->sweep->def->sim;
    def.memory_bytes = job->sweep->def->memory_bytes;
    def.context = job;
    def.load = load_member;
    def.run = run_member;
    def.end = end_member;
    def.watch = watch_members;
    return job->count == 0 || !pt_watch_sweep(job->sweep) || pt_run_ensemble(&def, error) == PT_OK;
}

static bool run_cases(pt_sweep *sweep, pt_error *error) {
    runner job = {.sweep = sweep, .members = pt_arena_take(&sweep->arena, sweep->info.count, sizeof(size_t))};
    if (job.members == NULL)
        return PT_NO_MEMORY(error);
    for (size_t k = 0; k < sweep->info.count; k++)
        if (!sweep->cases[k].has_ended)
            job.members[job.count++] = k;
    sweep->info.ended = sweep->info.ended_before = sweep->info.count - job.count;
    if (!write_table(&job, error))
        return false;
    sweep->info.has_begun = true;
    pt_say_warnings(sweep);
    const bool done = run_members(&job, error);
    measure_progress(&job);
    pt_say_warnings(sweep);
    return write_table(&job, done ? error : &(pt_error){0}) && done;
}

static bool check_def(const pt_sweep_def *def, pt_error *error) {
    struct stat source;
    if ((def->run.output.formats & PT_FORMAT_PNG) != 0)
        return PT_FAIL(
            error, PT_BAD_INPUT,
            "a sweep cannot write png frames; export a picture of a case's final.snap, or run that "
            "case alone");
    if (def->scene.yaml == NULL && def->scene.source != NULL && stat(def->scene.source, &source) == 0 &&
        S_ISFIFO(source.st_mode))
        return PT_REFUSE_AT(error, ((pt_where){def->scene.source, 0}),
                            "is a pipe, but a sweep reads its scene for each case; save it as a file");
    return pt_check_folder_name(def->run.output.folder, error);
}

/* A folder that exists is taken first, so that a refusal is quick. Otherwise bad input leaves none. */
static bool run_sweep(pt_sweep *sweep, pt_error *error) {
    if (!check_def(sweep->def, error) || !pt_list_cases(sweep, error))
        return false;
    const bool has_folder = pt_is_in_folder(sweep->def->run.output.folder, "");
    if ((has_folder && !pt_take_sweep_folder(sweep, error)) || !pt_check_cases(sweep, error))
        return false;
    if (sweep->is_stopped)
        return true;
    return pt_choose_columns(sweep, error) && (has_folder || pt_take_sweep_folder(sweep, error)) &&
           pt_begin_sweep_folder(sweep, error) && run_cases(sweep, error);
}

pt_status pt_run_sweep(const pt_sweep_def *def, pt_sweep **sweep, pt_error *error) {
    pt_sweep *made = calloc(1, sizeof *made);
    *sweep = NULL;
    if (made == NULL)
        return pt_status_of(PT_NO_MEMORY(error), error);
    made->def = def;
    made->lock_file = -1;
    locale_t before = pt_enter_c_locale();
    const bool done = run_sweep(made, error);
    pt_leave_c_locale(before);
    pt_unlock_folder(def->run.output.folder, made->lock_file);
    made->def = NULL;
    for (size_t k = 0; k < made->info.count; k++)
        pt_scene_free(made->cases[k].scene);
    if (done)
        *sweep = made;
    else
        pt_sweep_free(made);
    return pt_status_of(done, error);
}

void pt_sweep_free(pt_sweep *sweep) {
    if (sweep == NULL)
        return;
    for (size_t k = 0; k < sweep->info.count; k++)
        pt_arena_free(&sweep->cases[k].arena);
    free(sweep->headings);
    pt_arena_free(&sweep->arena);
    free(sweep);
}

pt_sweep_info pt_sweep_describe(const pt_sweep *sweep) {
    return sweep->info;
}

pt_case_info pt_sweep_case(const pt_sweep *sweep, size_t index) {
    const pt_case *one = &sweep->cases[index];
    const bool is_ok = one->has_ended && one->failure == PT_OK;
    return (pt_case_info){.folder = one->folder,
                          .seed = one->seed,
                          .status = pt_status_of_case(one),
                          .failure = one->failure,
                          .message = one->message,
                          .has_met_until = is_ok && one->has_met_until,
                          .stats = one->has_ended && one->last_row != NULL ? one->stats : (pt_stats_row){0},
                          .result_count = is_ok ? one->layout->result_count : 0,
                          .results = is_ok ? one->results : NULL};
}
