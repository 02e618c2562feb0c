/* The commands that open a window. */
#include "app/app.h"
#include "app/pictures.h"
#include "app/viewer/viewer.h"

#include <inttypes.h>

#define DEFAULT_WIDTH 1280
#define DEFAULT_HEIGHT 760

static int refuse_window(const options *given, bool is_replay) {
    const char *cause = NULL;
    glfwGetError(&cause);
    complain(
        "cannot open a window (%s). %s", cause != NULL ? cause : "no cause given",
        is_replay
            ? "Without a display, open the folder's frames.pvd in ParaView, or add png to the run's --format"
            : "Without a display, run it headless:");
    if (!is_replay)
        suggest_headless_run(given);
    return EXIT_BAD_INPUT;
}

static bool open_window(viewer *state) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    state->window = glfwCreateWindow(DEFAULT_WIDTH, DEFAULT_HEIGHT, "particles", NULL, NULL);
    if (state->window == NULL)
        return false;
    size_new_window(state);
    glfwShowWindow(state->window);
    glfwMakeContextCurrent(state->window);
    glfwSwapInterval(0); /* the loop keeps its own pace, and must know how long drawing takes */
    return true;
}

static void report(const viewer *state) {
    const tally *total = &state->timing.total;
    printf("Closed at step %" PRIu64 " (%g s)", state->now.info.step, state->now.info.time);
    if (total->steps > 0)
        printf(". It ran at %.0f steps/s and %.0f frames/s, and drawing by %s took %.0f %% of the time",
               total->steps / total->seconds, total->frames / total->seconds,
               pt_why_host_copy(state->painter) == NULL ? "CUDA-GL interop" : "host copy",
               100 * total->drawing / total->seconds);
    print_losses(state->now.info.lost);
    putchar('\n');
}

static int show(viewer *state, const options *given, bool is_replay) {
    pt_error error;
    pt_status status = (is_replay ? open_replay_world : open_live_world)(&state->shown, given, &error);
    if (status != PT_OK || !check_map_option(given, state->shown.scene, &error))
        return exit_status(error.status, &error);
    if (!open_window(state))
        return refuse_window(given, is_replay);
    if (pt_painter_create(given->host_copy, &state->painter, &error) != PT_OK)
        return exit_status(error.status, &error);
    listen_for_input(state);
    error = (pt_error){PT_FAILED, "Dear ImGui cannot start"};
    status = PT_FAILED;
    if (open_panel(state)) {
        status = run_viewer(state, &error);
        close_panel();
    }
    if (status == PT_OK && !given->quiet)
        report(state);
    pt_painter_free(state->painter);
    /* The reason for a halt was printed when it came. */
    return status == PT_OK && state->halt.status != PT_OK ? EXIT_RUN_FAILED : exit_status(status, &error);
}

static int open_viewer(const options *given, bool is_replay) {
    if (!glfwInit())
        return check_shown(given, is_replay) ? refuse_window(given, is_replay) : EXIT_BAD_INPUT;
    viewer state = {.has_panel = true};
    const int status = show(&state, given, is_replay);
    close_world(&state.shown);
    glfwTerminate();
    return status;
}

int watch_command(const options *given) {
    return open_viewer(given, false);
}

int view_command(const options *given) {
    if (given->map >= 0 && given->map != PT_MAP_QUANTITIES) {
        complain("--map does not apply to a replay, whose frames hold no maps; draw the run's last ones with "
                 "'particles export SNAPSHOT FILE.png'");
        return EXIT_BAD_INPUT;
    }
    return open_viewer(given, true);
}
