/* The headless run. */
#include "app/app.h"
#include "app/pictures.h"
#include "app/progress.h"
#include "app/results.h"
#include "app/signals.h"

typedef struct watcher {
    bool quiet, has_begun, is_retracing;
    progress meter;
} watcher;

static bool watch(void *context, const pt_run_info *info) {
    watcher *seen = context;
    if (!seen->has_begun || info->is_retracing != seen->is_retracing) {
        defer_signals();
        seen->meter = start_progress(seen->quiet);
        seen->has_begun = true;
        seen->is_retracing = info->is_retracing;
    }
    const double steps = (double)(info->step - info->begun_at);
    char rate[64];
    snprintf(rate, sizeof rate, "%.3g particle-steps/s",
             steps * (double)info->particles / (wall_seconds() - seen->meter.started));
    if (steps > 0)
        show_progress(&seen->meter, steps / (double)(info->last - info->begun_at), rate);
    return noted_signal() == 0;
}

static void say(void *context, pt_notice kind, const char *text) {
    watcher *seen = context;
    clear_progress(&seen->meter);
    complain("%s%s", kind >= PT_WARNING_CUT ? "warning: " : "", text);
}

static void report_end(const options *given, const pt_run_info *info, double seconds) {
    const char *until = given->output.until;
    printf("Reached step %" PRIu64 " (%g s) in %.3g s", info->last, info->time, seconds);
    if (until != NULL)
        printf(info->has_met_until ? ", and met '%s' there" : ", the cap, without meeting '%s'", until);
    print_losses(info->lost);
    printf(". The output is in %s\n", given->output.folder);
}

static int run_scene(const options *given, pt_recorder_def output, pt_sim *sim) {
    watcher seen = {.quiet = given->quiet};
    pt_run_def def = run_def_of(given);
    def.output = output;
    def.output.background = true;
    def.context = &seen;
    def.watch = watch;
    def.say = say;
    pt_run_info info;
    pt_error error;
    const pt_status status = pt_run(sim, &def, &info, &error);
    clear_progress(&seen.meter);

    const char *folder = output.folder;
    if (status != PT_OK) {
        const int failure = exit_status(status, &error);
        if (status == PT_FAILED && info.has_checkpoint)
            complain("the last checkpoint in %s is whole; repeat the command with --resume to go on", folder);
        return failure;
    }
    if (info.step < info.last) {
        if (!given->quiet)
            complain("stopped at step %" PRIu64 " of %" PRIu64
                     ", with a checkpoint in %s; repeat the command with --resume to go on",
                     info.step, info.last, folder);
        return EXIT_AFTER_SIGNAL(noted_signal());
    }
    if (!given->quiet)
        report_end(given, &info, wall_seconds() - seen.meter.started);
    return print_results(pt_sim_scene(sim), folder);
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
