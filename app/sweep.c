/* particles sweep */
#include "app/app.h"
#include "app/progress.h"
#include "app/signals.h"

typedef struct watcher {
    const options *given;
    bool has_begun;
    progress meter;
} watcher;

static void announce(const options *given, const pt_sweep_info *info) {
    print_backend(given, info->backend, info->device, info->why_no_gpu);
    if (info->ended_before > 0)
        complain("resuming, with %zu of %zu cases done", info->ended_before, info->count);
    else
        complain("%zu case%s", info->count, info->count > 1 ? "s" : "");
}

static bool watch(void *context, const pt_sweep_info *info) {
    watcher *seen = context;
    char cases[64];
    if (!info->has_begun) {
        snprintf(cases, sizeof cases, "%zu of %zu cases checked", info->checked, info->count);
        show_progress(&seen->meter, (double)info->checked / (double)info->count, cases);
        return true;
    }
    if (!seen->has_begun) {
        defer_signals();
        clear_progress(&seen->meter);
        if (!seen->given->quiet)
            announce(seen->given, info);
        seen->meter = start_progress(seen->given->quiet);
        seen->has_begun = true;
    }
    snprintf(cases, sizeof cases, "%zu/%zu cases  %.3g particle-steps/s", info->ended, info->count,
             info->particle_steps / (wall_seconds() - seen->meter.started));
    show_progress(&seen->meter, info->share, cases);
    return noted_signal() == 0;
}

static void warn(void *context, const char *text) {
    clear_progress(&((watcher *)context)->meter);
    complain("warning: %s", text);
}

static void report_failure(void *context, const char *text) {
    clear_progress(&((watcher *)context)->meter);
    complain("%s", text);
}

/* Returns the exit status. */
static int conclude(const options *given, pt_sweep_info info, double seconds) {
    const char *folder = given->output.folder;
    if (info.ended < info.count) {
        if (!given->quiet)
            complain("stopped with %zu of %zu cases done, and checkpoints in %s; repeat the command with "
                     "--resume to go on",
                     info.ended, info.count, folder);
        return EXIT_AFTER_SIGNAL(noted_signal());
    }
    const size_t run = info.count - info.ended_before;
    if (!given->quiet) {
        printf("Ran %zu case%s in %.3g s, at %.3g particle-steps/s", run, run != 1 ? "s" : "", seconds,
               info.particle_steps / seconds);
        if (info.ended_before > 0)
            printf(", after %zu done before", info.ended_before);
        printf(". The table is %s/sweep.csv\n", folder);
    }
    if (info.failed > 0)
        complain("%zu of %zu cases failed; the column 'message' of sweep.csv says why", info.failed,
                 info.count);
    return info.failed > 0 ? EXIT_RUN_FAILED : 0;
}

static bool check_usage(const options *given) {
    const bool has_cases = given->vary_count > 0 || given->cases_file != NULL || given->seeds > 0;
    if (has_cases && given->length.given && given->output.folder != NULL)
        return true;
    complain(
        "a sweep needs --vary, --cases or --seeds; --steps or --time; and --out. For example:\n"
        "  particles sweep repose --vary 'materials.sand.friction=[0.3, 0.5]' --seeds 3 --time 2 --out out");
    return false;
}

int sweep_command(const options *given) {
    if (!check_usage(given))
        return EXIT_BAD_INPUT;
    catch_signals();
    const double started = wall_seconds();
    watcher seen = {.given = given, .meter = start_progress(given->quiet)};
    pt_sweep_def def = pt_default_sweep_def();
    def.scene = given->scene;
    def.scene.source = given->operand_count > 0 ? given->operands[0] : NULL;
    def.cases_file = given->cases_file;
    def.vary = given->vary;
    def.vary_count = given->vary_count;
    def.seeds = given->seeds;
    def.run = run_def_of(given);
    def.run.output.formats = given->has_formats || given->frame_every.given ? given->output.formats : 0;
    def.sim = given->sim;
    def.context = &seen;
    def.watch = watch;
    def.warn = warn;
    def.report_failure = report_failure;
    pt_sweep *sweep = NULL;
    pt_error error;
    const pt_status status = pt_run_sweep(&def, &sweep, &error);
    clear_progress(&seen.meter);
    const int result = status == PT_OK ? conclude(given, pt_sweep_describe(sweep), wall_seconds() - started)
                                       : exit_status(status, &error);
    pt_sweep_free(sweep);
    return result;
}
