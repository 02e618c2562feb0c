#include "app/app.h"
#include "app/pictures.h"
#include "app/viewer/viewer.h"

#include <math.h>
#include <string.h>

#define SECONDS_FOR_A_MESSAGE 6

const shortcut shortcuts[] = {{"Drag", "Orbit", ALWAYS},
                              {"Right drag", "Pan; or Shift and drag", ALWAYS},
                              {"Wheel", "Zoom; or + and -", ALWAYS},
                              {"Click", "Read a grain's state", ALWAYS},
                              {"Space", "Pause or go on", ALWAYS},
                              {".", "One step", LIVE},
                              {"Left, Right", "The frame before or after", REPLAY},
                              {"Home, End", "The first or last frame", REPLAY},
                              {"R", "Reset to the start", ALWAYS},
                              {"1 to 9, 0", "One of the first ten built-in scenes", LIVE},
                              {"N", "The next built-in scene", LIVE},
                              {"B", "Add or remove a ball to drag", LIVE},
                              {"D", "Drop more grains", LIVE},
                              {"F, H", "Fit the grains; the first view", ALWAYS},
                              {"X, Y, Z", "Look along an axis; again for its other side", ALWAYS},
                              {"C", "Colour by the next field", ALWAYS},
                              {"M", "Colour the walls' maps by the next quantity", LIVE},
                              {"K", "Clip plane", ALWAYS},
                              {"W, O, L", "Walls; occlusion; legend", ALWAYS},
                              {"S", "Save a snapshot", LIVE},
                              {"V", "Save the scene with this view", LIVE},
                              {"P", "Save a picture", ALWAYS},
                              {"Tab", "Hide or show the panel", ALWAYS},
                              {"?", "These keys", ALWAYS},
                              {"Q", "Quit", ALWAYS},
                              {NULL, NULL, ALWAYS}};

void say(viewer *state, const pt_error *message) {
    state->message = *message;
    state->message_until = wall_seconds() + SECONDS_FOR_A_MESSAGE;
    state->repaints = 2;
    if (message->status != PT_OK)
        complain("%s", message->message);
    else if (!state->shown.given->quiet)
        puts(message->message);
    fflush(stdout);
}

void go_to_frame(viewer *state, size_t frame) {
    const size_t count = pt_replay_describe(state->shown.replay).frame_count;
    state->frame = frame < count ? frame : count - 1;
    state->asked.go_to_frame = true;
    state->asked.frame = state->frame;
    state->stale = true;
}

static void look_from(pt_view *view, double azimuth, double elevation) {
    const bool is_there = view->azimuth == azimuth && view->elevation == elevation;
    view->azimuth = is_there && elevation == 0 ? azimuth + 180 : azimuth;
    view->elevation = is_there ? 0 - elevation : elevation;
}

void zoom(viewer *state, double notches) {
    const pt_size size = picture_size(state);
    pt_view whole = state->home;
    whole.distance = 0;
    const double fitting = pt_view_distance(&whole, size);
    const double distance = pt_view_distance(&state->view, size) * pow(0.87, notches);
    state->view.distance = fmin(fmax(distance, 1e-5 * fitting), 1e3 * fitting);
    state->stale = true;
}

void show_map(viewer *state, pt_map_quantity quantity) {
    choose_map(&state->view, quantity, &state->home);
    state->stale = true;
}

static void go_home(viewer *state) {
    pt_view *view = &state->view;
    memcpy(view->target, state->home.target, sizeof view->target);
    view->azimuth = state->home.azimuth;
    view->elevation = state->home.elevation;
    view->distance = state->home.distance;
    view->stage = state->home.stage;
}

static void show_next_colour(pt_view *view) {
    do
        view->color = pt_field_name(view->color + 1) != NULL ? view->color + 1 : PT_FIELD_SPEED;
    while (view->lacks[view->color]);
}

static void change_view(viewer *state, int key) {
    pt_view *view = &state->view;
    if (key == 'X' || key == 'Y' || key == 'Z')
        look_from(view, key == 'X' ? 0 : -90, key == 'Z' ? 90 : 0);
    else if (key == '+' || key == '=' || key == '-')
        zoom(state, key == '-' ? -1 : 1);
    else if (key == 'F')
        pt_fit_view(view, &state->cast.bounds);
    else if (key == 'H')
        go_home(state);
    else if (key == 'C')
        show_next_colour(view);
    else if (key == 'M')
        show_map(state, view->map == PT_MAP_QUANTITIES ? PT_MAP_PRESSURE : view->map + 1);
    else if (key == 'W')
        view->walls = view->walls == PT_WALLS_HIDDEN ? PT_WALLS_GLASS : view->walls + 1;
    view->clipped ^= key == 'K';
    view->occlusion ^= key == 'O';
    view->legend ^= key == 'L';
}

/* After the last, and after a scene from a file, comes the first. */
static const pt_builtin *built_in_after(const char *name) {
    for (size_t k = 1; pt_builtin_at(k) != NULL; k++)
        if (strcmp(pt_builtin_at(k - 1)->name, name) == 0)
            return pt_builtin_at(k);
    return pt_builtin_at(0);
}

static void steer_run(viewer *state, int key) {
    orders *asked = &state->asked;
    const int scene = key == '0' ? 9 : key >= '1' && key <= '9' ? key - '1' : key - KEY_OF_FIRST_SCENE;
    const pt_builtin *built_in = key == 'N'   ? built_in_after(state->name)
                                 : scene >= 0 ? pt_builtin_at((size_t)scene)
                                              : NULL;
    if (built_in != NULL)
        asked->built_in = built_in->name;
    if (key == ' ')
        state->running = !state->running && state->halt.status == PT_OK;
    if (key == '.' || key == GLFW_KEY_ENTER) {
        asked->steps++;
        state->running = false;
    }
    asked->rewind |= key == 'R';
    asked->toggle_ball |= key == 'B';
    asked->drop_batch |= key == 'D';
    asked->save_snapshot |= key == 'S';
    asked->save_scene |= key == 'V';
}

static void steer_replay(viewer *state, int key) {
    const pt_replay_info run = pt_replay_describe(state->shown.replay);
    const bool is_over = run.finished && state->frame + 1 == run.frame_count;
    if (key == ' ')
        state->running = !state->running;
    if (key == 'R' || key == GLFW_KEY_HOME || (key == ' ' && is_over))
        go_to_frame(state, 0);
    if (key == GLFW_KEY_END) {
        go_to_frame(state, SIZE_MAX);
        state->running = !run.finished;
    }
    if (key == GLFW_KEY_LEFT || key == GLFW_KEY_RIGHT || key == '.') {
        go_to_frame(state, key == GLFW_KEY_LEFT ? state->frame - (state->frame > 0) : state->frame + 1);
        state->running = false;
    }
}

static void carry_out(viewer *state, int key) {
    (state->shown.replay != NULL ? steer_replay : steer_run)(state, key);
    change_view(state, key);
    state->asked.screenshot |= key == 'P';
    state->has_panel ^= key == GLFW_KEY_TAB;
    state->has_help =
        key == '?' || key == GLFW_KEY_F1 ? !state->has_help : state->has_help && key != GLFW_KEY_ESCAPE;
    state->stale = true;
}

static bool has_order_but_steps(const orders *asked) {
    return asked->built_in != NULL || asked->rewind || asked->toggle_ball || asked->drop_batch ||
           asked->save_snapshot || asked->save_scene || asked->screenshot;
}

bool has_order(const orders *asked) {
    return has_order_but_steps(asked) || asked->steps > 0;
}

/* A key waits until the order before it has gone to a turn, so that S and then R saves before it resets. */
void act_on_waiting_keys(viewer *state) {
    while (state->key_count > 0 && state->scene != NULL &&
           !(state->keys[0] == '.' ? has_order_but_steps : has_order)(&state->asked)) {
        carry_out(state, state->keys[0]);
        memmove(state->keys, state->keys + 1, --state->key_count * sizeof *state->keys);
    }
}

void act(viewer *state, int key) {
    if (key == 'Q')
        glfwSetWindowShouldClose(state->window, GLFW_TRUE);
    else if (state->key_count < MOST_WAITING)
        state->keys[state->key_count++] = key;
    act_on_waiting_keys(state);
}
