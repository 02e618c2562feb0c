/* The headless run. */
#include "app/app.h"
#include "app/pictures.h"
#include "app/progress.h"
#include "app/results.h"
#include "app/signals.h"

#include <inttypes.h>
#include <string.h>

#define DEFAULT_FRAMES 100U
#define SECONDS_BETWEEN_LOOKS 0.1
#define LONGEST_STRIDE 256U /* steps that cost nothing may turn slow, as when an emitter starts */
#define SECONDS_BETWEEN_CHECKPOINTS 300.0

typedef struct run {
    pt_sim *sim;
    pt_recorder *recorder;
    progress meter;
    uint64_t first, last; /* the second is the cap, until a row meets --until */
    uint64_t frame_every, stats_every;
    uint64_t checkpoint_every; /* 0 if they follow the clock */
    double checkpointed_at;
    uint64_t begun_at; /* the step, in this process */
    uint64_t stride;   /* steps between looks at the progress */
    bool warned_of_loss, warned_of_block, warned_of_cut;
} run;

static uint64_t lesser(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

/* Counted from step 0, so that a run that restarts from a snapshot keeps the rhythm of the one before. */
static uint64_t next_due(const run *job, uint64_t step, uint64_t every) {
    return lesser(pt_next_recorded_step(step, every), job->last);
}

static void end_if_met(run *job, uint64_t step) {
    if (pt_recorder_describe(job->recorder).has_met_until)
        job->last = step;
}

static bool is_due(const run *job, uint64_t step, uint64_t every) {
    return step == job->first || step == job->last || step % every == 0;
}

static pt_status record(run *job, uint64_t step, pt_error *error) {
    if (is_due(job, step, job->stats_every) && pt_record_stats(job->recorder, error) != PT_OK)
        return error->status;
    end_if_met(job, step);
    return is_due(job, step, job->frame_every) ? pt_record_frame(job->recorder, error) : PT_OK;
}

static void warn_once(run *job, const pt_sim_info *info) {
    if (info->first_cutting_wall != NULL && !job->warned_of_cut) {
        clear_progress(&job->meter);
        complain("warning: " CUT_WARNING, info->first_cutting_wall, info->first_cut_id, info->first_cut_step);
        job->warned_of_cut = true;
    }
    if (info->first_lost_step > 0 && !job->warned_of_loss) {
        clear_progress(&job->meter);
        complain("warning: " LOSS_WARNING "; the column 'lost' of stats.csv counts all that do",
                 info->first_lost_id, info->first_lost_step);
        job->warned_of_loss = true;
    }
    if (info->first_blocked_step > 0 && !job->warned_of_block) {
        clear_progress(&job->meter);
        complain("warning: " BLOCKED_WARNING
                 ". It is blocked, and catches up when it can; a larger region or a higher "
                 "velocity gives it more room",
                 info->first_blocked_emitter, info->first_blocked_step);
        job->warned_of_block = true;
    }
}

static pt_status checkpoint(run *job, pt_error *error) {
    const pt_status status = pt_record_checkpoint(job->recorder, error);
    job->checkpointed_at = wall_seconds();
    return status;
}

/* Stops short after a signal. */
static pt_status advance_to(run *job, uint64_t target, pt_error *error) {
    pt_status status = PT_OK;
    for (pt_sim_info info = pt_sim_describe(job->sim);
         status == PT_OK && info.step < target && noted_signal() == 0;) {
        if (job->checkpoint_every == 0 &&
            wall_seconds() - job->checkpointed_at >= SECONDS_BETWEEN_CHECKPOINTS &&
            checkpoint(job, error) != PT_OK)
            return error->status;
        const uint64_t steps = lesser(target - info.step, job->stride);
        const double before = wall_seconds();
        status = pt_sim_advance(job->sim, steps, error);
        const bool quick = wall_seconds() - before < SECONDS_BETWEEN_LOOKS;
        job->stride = !quick                 ? steps / 2 + 1
                      : steps == job->stride ? lesser(2 * steps, LONGEST_STRIDE)
                                             : job->stride;

        info = pt_sim_describe(job->sim);
        warn_once(job, &info);
        show_progress(&job->meter, info.step - job->begun_at, info.particles);
        status = status == PT_OK ? pt_recorder_check(job->recorder, error) : status;
    }
    return status;
}

static pt_status report_shortfalls(pt_sim *sim, pt_error *error) {
    const pt_scene_info *scene = pt_scene_describe(pt_sim_scene(sim));
    pt_stats stats;
    const pt_status status = pt_sim_stats(sim, &stats, error);
    for (size_t k = 0; status == PT_OK && k < scene->emitter_count; k++) {
        const pt_emitted *given = &stats.emitters[k];
        if (given->shortfall > 0)
            complain("warning: emitter '%s' is blocked. It has given %" PRIu64
                     " particles, %.4g kg, with a shortfall of %.4g %s",
                     scene->emitter_names[k], given->count, given->mass, given->shortfall,
                     scene->emitters_by_mass[k] ? "kg" : "particles");
    }
    return status;
}

static void warn_if_empty(const char *kind, const char *name, double seconds) {
    if (seconds == 0)
        complain("warning: the %s '%s' covers no time, and holds only zeros: no step lay between its 'from' "
                 "and 'until'",
                 kind, name);
}

static pt_status report_empty_means(pt_sim *sim, pt_error *error) {
    const pt_scene_info *scene = pt_scene_describe(pt_sim_scene(sim));
    for (size_t k = 0; k < scene->map_count; k++) {
        pt_wall_map map;
        if (pt_sim_wall_map(sim, k, &map, error) != PT_OK)
            return error->status;
        warn_if_empty("map of wall", scene->maps[k].name, map.seconds);
    }
    for (size_t k = 0; k < scene->mean_field_count; k++) {
        pt_mean_field field;
        if (pt_sim_mean_field(sim, k, &field, error) != PT_OK)
            return error->status;
        warn_if_empty("field", scene->mean_fields[k].name, field.seconds);
    }
    return PT_OK;
}

static pt_status run_to_end(run *job, pt_error *error) {
    pt_status status = record(job, job->begun_at, error);
    for (uint64_t step = job->begun_at; status == PT_OK && step < job->last;) {
        const uint64_t every = job->checkpoint_every;
        step = lesser(lesser(next_due(job, step, job->frame_every), next_due(job, step, job->stats_every)),
                      every > 0 ? next_due(job, step, every) : job->last);
        status = advance_to(job, step, error);
        if (status == PT_OK && pt_sim_describe(job->sim).step < step)
            return checkpoint(job, error);
        status = status == PT_OK ? record(job, step, error) : status;
        status = status == PT_OK && every > 0 && step % every == 0 ? checkpoint(job, error) : status;
    }
    clear_progress(&job->meter);
    status = status == PT_OK ? report_shortfalls(job->sim, error) : status;
    status = status == PT_OK ? report_empty_means(job->sim, error) : status;
    return status == PT_OK ? pt_record_final(job->recorder, error) : status;
}

static run plan(const options *given, pt_sim *sim) {
    const pt_scene_info *scene = pt_scene_describe(pt_sim_scene(sim));
    const uint64_t steps = steps_in(given->length, scene->dt);
    run job = {.sim = sim, .first = scene->step, .last = scene->step + steps, .stride = 1};
    job.warned_of_loss = given->quiet; /* with no closing line, the warning waits for the total */
    job.frame_every = given->frame_every.given ? steps_in(given->frame_every, scene->dt)
                      : steps > 0              ? (steps - 1) / DEFAULT_FRAMES + 1
                                               : 1;
    const duration for_results = {.in_seconds = true, .amount = scene->result_interval};
    job.stats_every = given->stats_every.given ? steps_in(given->stats_every, scene->dt)
                                               : lesser(job.frame_every, steps_in(for_results, scene->dt));
    job.checkpoint_every = steps_in(given->checkpoint_every, scene->dt);
    return job;
}

static void announce(const options *given, const run *job) {
    const pt_recorder_info folder = pt_recorder_describe(job->recorder);
    if (folder.missing_frames > 0)
        complain("warning: %" PRIu64 " of the earlier frames are gone, and frames.pvd no longer lists them",
                 folder.missing_frames);
    if (given->quiet)
        return;
    if (given->output.resume)
        complain(folder.resumed ? "resuming at step %" PRIu64
                                : "no checkpoint yet, so starting at step %" PRIu64,
                 job->begun_at);
    complain("%" PRIu64 " particles, %" PRIu64 " steps of %g s", pt_sim_describe(job->sim).particles,
             job->last - job->begun_at, pt_scene_describe(pt_sim_scene(job->sim))->dt);
}

/* Takes the steps since the last checkpoint again, up to the one before the fault, and saves that. */
static void save_failed_state(const options *given, run *job, pt_error *fault) {
    const uint64_t unstable = pt_sim_describe(job->sim).unstable_step;
    if (unstable <= job->first)
        return;
    pt_error error;
    pt_status status = pt_recorder_step_back(job->recorder, &error);
    job->begun_at = pt_sim_describe(job->sim).step;
    job->meter = start_progress(unstable - 1 - job->begun_at, given->quiet);
    job->checkpoint_every = UINT64_MAX;
    if (status == PT_OK && !given->quiet && job->begun_at < unstable - 1)
        complain("the run has failed; running again from step %" PRIu64 ", to save its last sound state",
                 job->begun_at);
    status = status == PT_OK ? advance_to(job, unstable - 1, &error) : status;
    clear_progress(&job->meter);
    const size_t used = strlen(fault->message);
    if (status == PT_OK && pt_sim_describe(job->sim).step < unstable - 1)
        complain("stopped before failed.snap was written; repeat the command with --resume to get it");
    else if (status != PT_OK || pt_record_failed(job->recorder, &error) != PT_OK)
        complain("failed.snap was not written: %s", error.message);
    else
        snprintf(fault->message + used, sizeof fault->message - used, ". %s/failed.snap holds step %" PRIu64,
                 given->output.folder, unstable - 1);
}

static void report_end(const options *given, const run *job, bool has_met_until) {
    const pt_sim_info info = pt_sim_describe(job->sim);
    const char *until = given->output.until;
    if (until != NULL && !has_met_until)
        complain(
            "warning: the run reached its cap without meeting '%s', which must hold in a row of stats.csv "
            "after one in which it did not",
            until);
    if (given->quiet)
        return;
    printf("Reached step %" PRIu64 " (%g s) in %.3g s", job->last, info.time,
           wall_seconds() - job->meter.started);
    if (until != NULL)
        printf(has_met_until ? ", and met '%s' there" : ", the cap, without meeting '%s'", until);
    print_losses(info.lost);
    printf(". The output is in %s\n", given->output.folder);
}

/* Closes the recorder, and returns the exit status. */
static int conclude(const options *given, run *job, pt_status status, pt_error *error) {
    clear_progress(&job->meter);
    /* A write that failed came before whatever stopped the steps. */
    if (pt_recorder_wait(job->recorder, error) != PT_OK)
        status = error->status;
    const pt_sim_info info = pt_sim_describe(job->sim);
    if (given->quiet && info.first_lost_step > 0)
        complain("warning: " LOSS_WARNING "; in all, " LOSS_TOTAL, info.first_lost_id, info.first_lost_step,
                 info.lost, info.lost > 1 ? "s" : "");
    if (info.lost > 0 && !given->quiet && (status != PT_OK || info.step < job->last))
        complain(LOSS_TOTAL, info.lost, info.lost > 1 ? "s" : "");
    if (status == PT_UNSTABLE)
        save_failed_state(given, job, error);
    const pt_recorder_info recorded = pt_recorder_describe(job->recorder);
    pt_error later;
    if (pt_recorder_close(job->recorder, status == PT_OK ? error : &later) != PT_OK && status == PT_OK)
        status = error->status;

    const char *folder = given->output.folder;
    if (status != PT_OK) {
        const int failure = exit_status(status, error);
        if (status == PT_FAILED && recorded.has_checkpoint)
            complain("the last checkpoint in %s is whole; repeat the command with --resume to go on", folder);
        return failure;
    }
    if (info.step < job->last) {
        if (!given->quiet)
            complain("stopped at step %" PRIu64 " of %" PRIu64
                     ", with a checkpoint in %s; repeat the command with --resume to go on",
                     info.step, job->last, folder);
        return EXIT_AFTER_SIGNAL(noted_signal());
    }
    report_end(given, job, recorded.has_met_until);
    return print_results(pt_sim_scene(job->sim), folder);
}

static int run_scene(const options *given, pt_recorder_def output, pt_sim *sim) {
    run job = plan(given, sim);
    output.background = true;
    output.last_step = job.last;
    output.frame_every = job.frame_every;
    output.stats_every = job.stats_every;
    output.keep_checkpoint = job.checkpoint_every > 0;
    pt_error error;
    const pt_status status = pt_recorder_open(sim, &output, &job.recorder, &error);
    if (status != PT_OK)
        return exit_status(status, &error);
    defer_signals();
    job.begun_at = pt_sim_describe(sim).step;
    end_if_met(&job, job.begun_at);
    announce(given, &job);
    job.meter = start_progress(job.last - job.begun_at, given->quiet);
    job.checkpointed_at = wall_seconds();
    const bool has_ended = pt_recorder_describe(job.recorder).finished;
    return conclude(given, &job, has_ended ? PT_OK : run_to_end(&job, &error), &error);
}

static int run_with_pictures(const options *given, pt_sim *sim) {
    const pt_size size = given->size.width > 0 ? given->size : DEFAULT_PICTURE_SIZE;
    char settings[96];
    snprintf(settings, sizeof settings, "--size %dx%d --color %s%s%s", size.width, size.height,
             given->color >= 0 ? pt_field_name((pt_field)given->color) : "of the scene",
             given->map >= 0 ? " --map " : "", given->map >= 0 ? map_word(given->map) : "");
    pictures opened;
    pt_recorder_def output = given->output;
    output.draw = write_picture;
    output.draw_context = &opened;
    output.draw_settings = settings;
    pt_error error;
    const pt_status status = open_pictures(given, size, sim, &opened, &error);
    const int result = status == PT_OK ? run_scene(given, output, sim) : exit_status(status, &error);
    close_pictures(&opened);
    return result;
}

int run_command(const options *given) {
    if (option_outside(given, ~(unsigned)(OPTIONS_LENGTH | OPTIONS_OUTPUT | OPTIONS_FORCE)) == NULL)
        return watch_command(given);
    if (!given->length.given || given->output.folder == NULL) {
        complain("a headless run needs --steps or --time, and --out; with none of its options, the viewer "
                 "opens. For example:");
        suggest_headless_run(given);
        return EXIT_BAD_INPUT;
    }
    const bool has_pictures = (given->output.formats & PT_FORMAT_PNG) != 0;
    if (refuse_options(given, OPTIONS_WINDOW,
                       "applies only to the viewer, which takes no --steps, --time or --out") ||
        (!has_pictures && refuse_options(given, OPTIONS_PICTURE, "needs png in --format")))
        return EXIT_BAD_INPUT;
    catch_signals();
    pt_error error;
    pt_scene *scene = NULL;
    pt_sim *sim = NULL;
    pt_status status = load_scene(given, &scene, &error);
    if (status == PT_OK)
        status = start_sim(given, scene, &sim, &error);
    const int result = status != PT_OK ? exit_status(status, &error)
                       : has_pictures  ? run_with_pictures(given, sim)
                                       : run_scene(given, given->output, sim);
    pt_sim_free(sim);
    pt_scene_free(scene);
    return result;
}
