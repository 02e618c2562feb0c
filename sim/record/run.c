/* A whole run into a folder: when it records what, and how it ends. */
#include "sim/record/run.h"

#include "sim/base/clock.h"
#include "sim/record/notices.h"
#include "sim/run/sim.h"

#include <inttypes.h>

#define DEFAULT_FRAMES 100U
#define MOST_STEPS 1e15
#define SECONDS_BETWEEN_CHECKPOINTS 300.0

typedef struct run {
    const pt_run_def *def;
    pt_sim *sim;
    pt_recorder *recorder;
    pt_run_info info;
    uint64_t first, frame_every, stats_every;
    uint64_t checkpoint_every; /* 0 if they follow the clock */
    double checkpointed_at;
    pt_strides strides;
    uint64_t stride;
    bool is_stopped;
    bool are_said[PT_NOTICES];
} run;

pt_run_def pt_default_run_def(void) {
    return (pt_run_def){.output = pt_default_recorder_def()};
}

/* ---- The plan ---- */

uint64_t pt_steps_in(pt_duration length, double dt) {
    const double steps = fmin(round(length.in_seconds ? length.amount / dt : length.amount), MOST_STEPS);
    return length.amount > 0 ? (uint64_t)fmax(steps, 1) : 0;
}

static uint64_t lesser(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static bool check_interval(pt_duration interval, const char *name, pt_error *error) {
    return !interval.given || (interval.amount > 0 && interval.amount <= MOST_STEPS) ||
           PT_FAIL(error, PT_BAD_INPUT, "the interval of %s is %g; expected more than 0, up to %g", name,
                   interval.amount, MOST_STEPS);
}

bool pt_check_run_def(const pt_run_def *def, pt_error *error) {
    if (!def->length.given)
        return PT_FAIL(error, PT_BAD_INPUT, "a run needs a length, in steps or in seconds");
    if (!(def->length.amount >= 0 && def->length.amount <= MOST_STEPS))
        return PT_FAIL(error, PT_BAD_INPUT, "the length of the run is %g; expected 0 to %g",
                       def->length.amount, MOST_STEPS);
    return check_interval(def->frame_every, "frames", error) &&
           check_interval(def->stats_every, "rows", error) &&
           check_interval(def->checkpoint_every, "checkpoints", error);
}

pt_recorder_def pt_plan_output(const pt_scene *scene, const pt_run_def *def) {
    const double dt = scene->info.dt;
    const uint64_t steps = pt_steps_in(def->length, dt);
    const pt_duration for_results = {.in_seconds = true, .amount = scene->info.result_interval};
    pt_recorder_def output = def->output;
    output.last_step = scene->info.step + steps;
    output.frame_every = def->frame_every.given ? pt_steps_in(def->frame_every, dt)
                         : steps > 0            ? (steps - 1) / DEFAULT_FRAMES + 1
                                                : 1;
    output.stats_every = def->stats_every.given ? pt_steps_in(def->stats_every, dt)
                                                : lesser(output.frame_every, pt_steps_in(for_results, dt));
    output.keep_checkpoint = def->checkpoint_every.given;
    return output;
}

/* Counted from step 0, so that a run that restarts from a snapshot keeps the rhythm of the one before. */
static uint64_t next_due(const run *job, uint64_t step, uint64_t every) {
    return lesser(pt_next_recorded_step(step, every), job->info.last);
}

static bool is_due(const run *job, uint64_t step, uint64_t every) {
    return step == job->first || step == job->info.last || step % every == 0;
}

/* ---- Stepping ---- */

static void end_if_met(run *job) {
    if (pt_recorder_describe(job->recorder).has_met_until)
        job->info.last = job->info.step;
}

static pt_status record(run *job, pt_error *error) {
    const uint64_t step = job->info.step;
    if (is_due(job, step, job->stats_every) && pt_record_stats(job->recorder, error) != PT_OK)
        return error->status;
    end_if_met(job);
    return is_due(job, step, job->frame_every) ? pt_record_frame(job->recorder, error) : PT_OK;
}

static pt_status checkpoint(run *job, pt_error *error) {
    const pt_status status = pt_record_checkpoint(job->recorder, error);
    job->checkpointed_at = pt_wall_seconds();
    return status;
}

static pt_sim_info take_stock(run *job) {
    const pt_sim_info now = pt_sim_describe(job->sim);
    job->info.step = now.step;
    job->info.time = now.time;
    job->info.particles = now.particles;
    job->info.lost = now.lost;
    return now;
}

static bool may_go_on(run *job) {
    const pt_run_def *def = job->def;
    job->is_stopped = job->is_stopped || (def->watch != NULL && !def->watch(def->context, &job->info));
    return !job->is_stopped;
}

static pt_status take_stride(run *job, uint64_t target, pt_error *error) {
    const uint64_t from = job->info.step;
    const uint64_t steps = lesser(target - from, job->stride);
    const double before = pt_wall_seconds();
    const pt_status status = pt_sim_advance(job->sim, steps, error);
    if (pt_wall_seconds() - before >= job->strides.seconds)
        job->stride = steps / 2 + 1;
    else if (steps == job->stride)
        job->stride = lesser(2 * steps, job->strides.longest);

    const pt_sim_info now = take_stock(job);
    job->info.particle_steps += (double)now.particles * (double)(now.step - from);
    pt_warn_of_mishaps(job->def, &now, job->are_said);
    return status == PT_OK ? pt_recorder_check(job->recorder, error) : status;
}

/* Stops short if the caller asks. */
static pt_status advance_to(run *job, uint64_t target, pt_error *error) {
    while (job->info.step < target && may_go_on(job)) {
        const bool is_unsaved = job->checkpoint_every == 0 && !job->info.is_retracing &&
                                pt_wall_seconds() - job->checkpointed_at >= SECONDS_BETWEEN_CHECKPOINTS;
        if ((is_unsaved && checkpoint(job, error) != PT_OK) || take_stride(job, target, error) != PT_OK)
            return error->status;
    }
    return PT_OK;
}

static pt_status run_to_end(run *job, pt_error *error) {
    pt_status status = record(job, error);
    for (uint64_t step = job->info.step; status == PT_OK && step < job->info.last;) {
        const uint64_t every = job->checkpoint_every;
        step = lesser(lesser(next_due(job, step, job->frame_every), next_due(job, step, job->stats_every)),
                      every > 0 ? next_due(job, step, every) : job->info.last);
        status = advance_to(job, step, error);
        if (status == PT_OK && job->info.step < step)
            return checkpoint(job, error);
        status = status == PT_OK ? record(job, error) : status;
        status = status == PT_OK && every > 0 && step % every == 0 ? checkpoint(job, error) : status;
    }
    if (status != PT_OK || !pt_warn_of_lacks(job->def, job->sim, error))
        return error->status;
    return pt_record_final(job->recorder, error);
}

/* ---- Beginning and ending ---- */

static void announce(const run *job) {
    const pt_run_def *def = job->def;
    const pt_recorder_info folder = pt_recorder_describe(job->recorder);
    if (folder.missing_frames > 0)
        pt_say(def, PT_WARNING_MISSING_FRAMES,
               "%" PRIu64 " of the earlier frames are gone, and frames.pvd no longer lists them",
               folder.missing_frames);
    if (def->output.resume)
        pt_say(def, PT_NOTICE_PROGRESS, "%s at step %" PRIu64,
               folder.resumed ? "resuming" : "no checkpoint yet, so starting", job->info.step);
    pt_say(def, PT_NOTICE_PROGRESS, "%" PRIu64 " particles, %" PRIu64 " steps of %g s", job->info.particles,
           job->info.last - job->info.step, job->sim->scene->info.dt);
}

/* Takes the steps since the last checkpoint again, up to the one before the fault, and saves that. */
static void save_failed_state(run *job, uint64_t unstable, pt_error *fault) {
    const pt_run_def *def = job->def;
    pt_error error;
    pt_status status = pt_recorder_step_back(job->recorder, &error);
    job->info.begun_at = take_stock(job).step;
    job->info.last = unstable - 1;
    job->info.is_retracing = true;
    if (status == PT_OK && job->info.step < job->info.last)
        pt_say(def, PT_NOTICE_PROGRESS,
               "the run has failed; running again from step %" PRIu64 ", to save its last sound state",
               job->info.step);
    status = status == PT_OK ? advance_to(job, job->info.last, &error) : status;
    if (status == PT_OK && job->info.step < job->info.last)
        pt_say(def, PT_NOTICE_UNSAVED,
               "stopped before failed.snap was written; repeat the command with --resume to get it");
    else if (status != PT_OK || pt_record_failed(job->recorder, &error) != PT_OK)
        pt_say(def, PT_NOTICE_UNSAVED, "failed.snap was not written: %s", error.message);
    else
        pt_append(fault->message, sizeof fault->message, ". %s/failed.snap holds step %" PRIu64,
                  def->output.folder, job->info.last);
}

/* Closes the recorder. */
static pt_status conclude(run *job, pt_status status, pt_error *error) {
    /* A write that failed came before whatever stopped the steps. */
    if (pt_recorder_wait(job->recorder, error) != PT_OK)
        status = error->status;
    const pt_sim_info now = take_stock(job);
    const bool is_cut_short = status != PT_OK || now.step < job->info.last;
    pt_say_losses(job->def, &now, is_cut_short);
    if (status == PT_UNSTABLE && now.unstable_step > job->first)
        save_failed_state(job, now.unstable_step, error);
    const pt_recorder_info recorded = pt_recorder_describe(job->recorder);
    job->info.has_checkpoint = recorded.has_checkpoint;
    job->info.has_met_until = recorded.has_met_until;
    pt_error later;
    if (pt_recorder_close(job->recorder, status == PT_OK ? error : &later) != PT_OK && status == PT_OK)
        return error->status;
    const char *until = job->def->output.until;
    if (!is_cut_short && until != NULL && !recorded.has_met_until)
        pt_say(job->def, PT_WARNING_UNMET,
               "the run reached its cap without meeting '%s', which must hold in a row of stats.csv after "
               "one in which it did not",
               until);
    return status;
}

static bool check_unused(const pt_sim *sim, pt_error *error) {
    return (!sim->is_edited && sim->engine.step == sim->origin->info.step) ||
           PT_FAIL(error, PT_BAD_INPUT,
                   "a run into a folder starts from its scene, but this simulation has stepped or was "
                   "edited; save it, and run the snapshot");
}

pt_status pt_run_in_strides(pt_sim *sim, const pt_run_def *def, pt_strides strides, pt_run_info *info,
                            pt_error *error) {
    *info = (pt_run_info){0};
    if (!pt_check_run_def(def, error) || !check_unused(sim, error))
        return error->status;
    const pt_recorder_def output = pt_plan_output(sim->scene, def);
    run job = {.def = def,
               .sim = sim,
               .info.last = output.last_step,
               .first = sim->engine.step,
               .frame_every = output.frame_every,
               .stats_every = output.stats_every,
               .strides = strides,
               .stride = strides.first};
    if (def->checkpoint_every.given)
        job.checkpoint_every = pt_steps_in(def->checkpoint_every, sim->scene->info.dt);
    if (pt_recorder_open(sim, &output, &job.recorder, error) != PT_OK)
        return error->status;
    job.info.begun_at = take_stock(&job).step;
    end_if_met(&job);
    may_go_on(&job);
    announce(&job);
    job.checkpointed_at = pt_wall_seconds();
    const bool has_ended = pt_recorder_describe(job.recorder).finished;
    const pt_status status = conclude(&job, has_ended ? PT_OK : run_to_end(&job, error), error);
    *info = job.info;
    return status;
}

pt_status pt_run(pt_sim *sim, const pt_run_def *def, pt_run_info *info, pt_error *error) {
    /* Not longer, as steps that cost nothing may turn slow when an emitter starts. */
    return pt_run_in_strides(sim, def, (pt_strides){.first = 1, .longest = 256, .seconds = 0.1}, info, error);
}
