/* The headless run. */
#include "app/app.h"
#include "app/pictures.h"
#include "app/progress.h"

#include <inttypes.h>

#define DEFAULT_FRAMES 100U
#define SECONDS_BETWEEN_LOOKS 0.1

typedef struct run {
    pt_sim *sim;
    pt_recorder *recorder;
    progress meter;
    uint64_t first, last, frame_every, stats_every;
    uint64_t stride; /* steps between looks at the progress */
    bool warned_of_loss, warned_of_block, warned_of_cut;
} run;

/* Counted from step 0, so that a run that goes on from a snapshot keeps the rhythm of the one before. */
static uint64_t next_due(const run *job, uint64_t step, uint64_t every) {
    const uint64_t next = (step / every + 1) * every;
    return next < job->last ? next : job->last;
}

static pt_status record(const run *job, uint64_t step, pt_error *error) {
    const bool at_an_end = step == job->first || step == job->last;
    const pt_status status =
        at_an_end || step % job->stats_every == 0 ? pt_record_stats(job->recorder, error) : PT_OK;
    return status == PT_OK && (at_an_end || step % job->frame_every == 0)
               ? pt_record_frame(job->recorder, error)
               : status;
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

static pt_status advance_to(run *job, uint64_t target, pt_error *error) {
    pt_status status = PT_OK;
    for (pt_sim_info info = pt_sim_describe(job->sim); status == PT_OK && info.step < target;) {
        const uint64_t steps = target - info.step < job->stride ? target - info.step : job->stride;
        const double before = wall_seconds();
        status = pt_sim_advance(job->sim, steps, error);
        const bool quick = wall_seconds() - before < SECONDS_BETWEEN_LOOKS;
        job->stride = !quick ? steps / 2 + 1 : steps == job->stride ? 2 * steps : job->stride;

        info = pt_sim_describe(job->sim);
        warn_once(job, &info);
        show_progress(&job->meter, info.step - job->first, info.particles);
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

static pt_status run_to_end(run *job, pt_error *error) {
    pt_status status = record(job, job->first, error);
    for (uint64_t step = job->first; status == PT_OK && step < job->last;) {
        const uint64_t frame = next_due(job, step, job->frame_every);
        const uint64_t stats = next_due(job, step, job->stats_every);
        step = frame < stats ? frame : stats;
        status = advance_to(job, step, error);
        status = status == PT_OK ? record(job, step, error) : status;
    }
    clear_progress(&job->meter);
    status = status == PT_OK ? report_shortfalls(job->sim, error) : status;
    return status == PT_OK ? pt_record_final(job->recorder, error) : status;
}

static pt_status run_scene(const options *given, pt_recorder_def output, pt_sim *sim, pt_error *error) {
    const pt_scene_info *scene = pt_scene_describe(pt_sim_scene(sim));
    const uint64_t steps = steps_in(given->length, scene->dt);
    run job = {.sim = sim, .first = scene->step, .last = scene->step + steps, .stride = 1};
    job.frame_every = given->frame_every.given ? steps_in(given->frame_every, scene->dt)
                      : steps > 0              ? (steps - 1) / DEFAULT_FRAMES + 1
                                               : 1;
    job.stats_every = given->stats_every.given ? steps_in(given->stats_every, scene->dt) : job.frame_every;
    output.background = true;
    pt_status status = pt_recorder_open(sim, &output, &job.recorder, error);
    if (status != PT_OK)
        return status;
    if (!given->quiet)
        complain("%" PRIu64 " particles, %" PRIu64 " steps of %g s", scene->particles, steps, scene->dt);
    job.meter = start_progress(steps, given->quiet);
    status = run_to_end(&job, error);
    /* A write that failed came before whatever stopped the steps. */
    if (pt_recorder_wait(job.recorder, error) != PT_OK)
        status = error->status;

    pt_error later;
    const pt_status closed = pt_recorder_close(job.recorder, status == PT_OK ? error : &later);
    if (status == PT_OK && closed == PT_OK && !given->quiet)
        printf("Reached step %" PRIu64 " (%g s) in %.3g s. The output is in %s\n", job.last,
               pt_sim_describe(sim).time, wall_seconds() - job.meter.started, given->output.folder);
    return status != PT_OK ? status : closed;
}

static pt_status run_with_pictures(const options *given, pt_sim *sim, pt_error *error) {
    pictures opened;
    pt_recorder_def output = given->output;
    output.draw = write_picture;
    output.draw_context = &opened;
    pt_status status = open_pictures(given, DEFAULT_PICTURE_SIZE, sim, &opened, error);
    if (status == PT_OK)
        status = run_scene(given, output, sim, error);
    close_pictures(&opened);
    return status;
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
    pt_error error;
    pt_scene *scene = NULL;
    pt_sim *sim = NULL;
    pt_status status = load_scene(given, &scene, &error);
    if (status == PT_OK)
        status = start_sim(given, scene, &sim, &error);
    if (status == PT_OK)
        status = has_pictures ? run_with_pictures(given, sim, &error)
                              : run_scene(given, given->output, sim, &error);
    pt_sim_free(sim);
    pt_scene_free(scene);
    return exit_status(status, &error);
}
