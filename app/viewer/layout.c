/* The panel is on the left of the window, and the picture has the rest. Sizes are in pixels of the
 * framebuffer. */
#include "app/viewer/viewer.h"

#include <math.h>

float content_scale(const viewer *state) {
    float scale = 1;
    glfwGetWindowContentScale(state->window, &scale, NULL);
    return fmaxf(scale, 0.5F);
}

pt_size window_size(const viewer *state) {
    pt_size size;
    glfwGetFramebufferSize(state->window, &size.width, &size.height);
    return size;
}

double pixels_for_each_unit(const viewer *state) {
    int units = 0;
    glfwGetWindowSize(state->window, &units, NULL);
    return units > 0 ? fmax(1, (double)window_size(state).width / units) : 1;
}

static int panel_width_at(const viewer *state, float scale) {
    return state->has_panel ? (int)lroundf(PANEL_WIDTH * scale) : 0;
}

int panel_width(const viewer *state) {
    return panel_width_at(state, content_scale(state));
}

/* A window is a whole number of units, so it may be a pixel or two larger than --size needs. */
static int picture_length(int available, int asked, double pixels) {
    return asked > 0 && available >= asked && available < asked + ceil(pixels) ? asked
           : available > 1                                                     ? available
                                                                               : 1;
}

pt_size picture_size(const viewer *state) {
    const pt_size window = window_size(state);
    const pt_size asked = state->shown.given->size;
    const double pixels = pixels_for_each_unit(state);
    return (pt_size){picture_length(window.width - panel_width(state), asked.width, pixels),
                     picture_length(window.height, asked.height, pixels)};
}

/* --size is that of the picture, so that a screenshot has it. */
static void fit_window(viewer *state, float scale, double pixels) {
    const pt_size asked = state->shown.given->size;
    state->opened_units = (pt_size){(int)ceil((asked.width + panel_width_at(state, scale)) / pixels),
                                    (int)ceil(asked.height / pixels)};
    glfwSetWindowSize(state->window, state->opened_units.width, state->opened_units.height);
}

static float lowest_monitor_scale(void) {
    int count = 0;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    float lowest = count > 0 ? INFINITY : 1;
    for (int k = 0; k < count; k++) {
        float scale = 1;
        glfwGetMonitorContentScale(monitors[k], &scale, NULL);
        lowest = fminf(lowest, scale);
    }
    return lowest;
}

/* Wayland gives a window a scale of 1 until it is on a monitor. Sized for that, it might not fit on any. */
void size_new_window(viewer *state) {
    if (state->shown.given->size.width == 0)
        return;
    state->opened_scale = content_scale(state);
    const float likely = fmaxf(state->opened_scale, lowest_monitor_scale());
    fit_window(state, likely, pixels_for_each_unit(state) * likely / state->opened_scale);
}

/* Only once, since a new size can take a window off the monitor that gave it its scale. A size that the user
 * or a tiling desktop has chosen stays. */
void resize_for_true_scale(viewer *state) {
    const float scale = content_scale(state);
    if (state->opened_scale == 0 || scale == state->opened_scale)
        return;
    state->opened_scale = 0;
    pt_size units;
    glfwGetWindowSize(state->window, &units.width, &units.height);
    if (units.width == state->opened_units.width && units.height == state->opened_units.height)
        fit_window(state, scale, scale);
}
