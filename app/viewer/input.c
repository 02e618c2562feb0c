/* The mouse and the keyboard. Dear ImGui gets each event too, after these. */
#include "app/viewer/viewer.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define CLICK_SLACK_PIXELS 4
#define DEGREES_FOR_A_PIXEL 0.3

static viewer *touched(GLFWwindow *window) {
    viewer *state = glfwGetWindowUserPointer(window);
    state->repaints = 3;
    return state;
}

static bool is_over_picture(const viewer *state) {
    return state->cursor[0] >= panel_width(state) && !panel_has_popup();
}

/* From the middle of the picture, with y up. */
static void cursor_in_picture(const viewer *state, double place[2]) {
    const pt_size size = picture_size(state);
    place[0] = state->cursor[0] - panel_width(state) - size.width / 2.0;
    place[1] = size.height / 2.0 - state->cursor[1];
}

static bool grab_ball(viewer *state) {
    const pt_camera camera = pt_camera_of(&state->view, picture_size(state));
    float centre[3];
    double place[2];
    pt_place_from_eye(&camera, state->now.ball, centre);
    cursor_in_picture(state, place);
    const double metres = centre[2] / camera.focal;
    if (!state->now.has_ball || state->shown.replay != NULL || centre[2] <= state->now.ball_radius ||
        hypot(place[0] * metres - centre[0], place[1] * metres - centre[1]) > state->now.ball_radius)
        return false;
    state->ball_depth = centre[2];
    memcpy(state->asked.ball_to, state->now.ball, sizeof state->asked.ball_to);
    return true;
}

static void pick(viewer *state) {
    const pt_size size = picture_size(state);
    double place[2];
    cursor_in_picture(state, place);
    state->asked.pick = true;
    state->asked.pick_at[0] = 0.5 + place[0] / size.width;
    state->asked.pick_at[1] = 0.5 + place[1] / size.height;
    state->stale = true;
}

/* With space kept for the release of each press. */
static void pass_to_panel(viewer *state, bool down) {
    const bool was_down =
        state->click_count > 0 ? state->clicks[state->click_count - 1].down : state->panel_is_pressed;
    if (down ? !is_over_picture(state) && state->click_count + 1 < MOST_WAITING : was_down)
        state->clicks[state->click_count++] = (click){down, {state->cursor[0], state->cursor[1]}};
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers) {
    viewer *state = touched(window);
    if (button == GLFW_MOUSE_BUTTON_LEFT)
        pass_to_panel(state, action == GLFW_PRESS);
    if (action == GLFW_RELEASE) {
        if (state->dragging == DRAG_CLICK)
            pick(state);
        state->dragging = DRAG_NONE;
    } else if (is_over_picture(state)) {
        const bool pans = button != GLFW_MOUSE_BUTTON_LEFT || (modifiers & GLFW_MOD_SHIFT) != 0;
        state->dragging = pans ? DRAG_PAN : grab_ball(state) ? DRAG_BALL : DRAG_CLICK;
    }
}

static void drag_by(viewer *state, double x, double y) {
    pt_view *view = &state->view;
    const pt_size size = picture_size(state);
    const pt_camera camera = pt_camera_of(view, size);
    const bool has_ball = state->dragging == DRAG_BALL;
    if (!has_ball) /* or a fitted view would breathe as it turns */
        view->distance = pt_view_distance(view, size);
    double shift[3];
    pt_pixels_to_world(&camera, x, -y, has_ball ? state->ball_depth : view->distance, shift);
    for (int axis = 0; axis < 3; axis++) {
        state->asked.ball_to[axis] += has_ball ? shift[axis] : 0;
        view->target[axis] -= state->dragging == DRAG_PAN ? shift[axis] : 0;
    }
    if (state->dragging == DRAG_ORBIT) {
        const double degrees = DEGREES_FOR_A_PIXEL / content_scale(state);
        view->azimuth = remainder(view->azimuth - degrees * x, 360);
        view->elevation = fmin(fmax(view->elevation + degrees * y, -90), 90);
    }
    state->asked.steer_ball |= has_ball;
    state->stale = true;
}

static void on_move(GLFWwindow *window, double x, double y) {
    viewer *state = glfwGetWindowUserPointer(window);
    const double scale = pixels_for_each_unit(state);
    const double moved[2] = {scale * x - state->cursor[0], scale * y - state->cursor[1]};
    if (state->dragging == DRAG_CLICK) {
        if (hypot(moved[0], moved[1]) <= CLICK_SLACK_PIXELS * content_scale(state))
            return;
        state->dragging = DRAG_ORBIT;
    }
    const bool was_over_picture = is_over_picture(state);
    state->cursor[0] = scale * x;
    state->cursor[1] = scale * y;
    if (state->dragging != DRAG_NONE)
        drag_by(state, moved[0], moved[1]);
    else if (!was_over_picture || !is_over_picture(state) ||
             glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS)
        touched(window);
}

static void on_wheel(GLFWwindow *window, double x, double y) {
    (void)x;
    viewer *state = touched(window);
    if (is_over_picture(state))
        zoom(state, y);
}

/* Letters come as text, so that they follow the keyboard's layout. */
static void on_letter(GLFWwindow *window, unsigned letter) {
    viewer *state = touched(window);
    if (letter < 128 && !state->key_went_by_place && !panel_takes_keys())
        act(state, toupper((int)letter));
}

static bool types_beyond_ascii(int key) {
    const char *name = glfwGetKeyName(key, 0);
    return name != NULL && (unsigned char)name[0] >= 128;
}

/* A layout of another script, such as Russian, has no Latin letters to follow. Its keys then do what they do
 * on a US keyboard, whose labels they also bear. Every Latin layout has a plain letter in the place of F. */
static bool goes_by_place(int key, int modifiers) {
    if (key < GLFW_KEY_SPACE || key > GLFW_KEY_Z || (modifiers & GLFW_MOD_CONTROL) != 0 ||
        !types_beyond_ascii(GLFW_KEY_F))
        return false;
    return key >= GLFW_KEY_A || (types_beyond_ascii(key) && (modifiers & GLFW_MOD_SHIFT) == 0);
}

/* It comes before the key's text. */
static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
    (void)scancode;
    viewer *state = touched(window);
    state->key_went_by_place = action != GLFW_RELEASE && goes_by_place(key, modifiers);
    const bool is_ours = (state->key_went_by_place || (key >= GLFW_KEY_ESCAPE && key <= GLFW_KEY_F1)) &&
                         (modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER)) == 0;
    if (is_ours && action != GLFW_RELEASE && !panel_takes_keys())
        act(state, key);
}

static void on_resize(GLFWwindow *window, int width, int height) {
    (void)width;
    (void)height;
    touched(window)->stale = true;
}

static void on_exposure(GLFWwindow *window) {
    touched(window);
}

void listen_for_input(viewer *state) {
    GLFWwindow *window = state->window;
    glfwSetWindowUserPointer(window, state);
    glfwGetCursorPos(window, &state->cursor[0], &state->cursor[1]);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetCursorPosCallback(window, on_move);
    glfwSetScrollCallback(window, on_wheel);
    glfwSetCharCallback(window, on_letter);
    glfwSetKeyCallback(window, on_key);
    glfwSetFramebufferSizeCallback(window, on_resize);
    glfwSetWindowRefreshCallback(window, on_exposure);
}
