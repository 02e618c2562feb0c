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

int panel_width(const viewer *state) {
    return state->has_panel ? (int)lroundf(PANEL_WIDTH * content_scale(state)) : 0;
}

pt_size picture_size(const viewer *state) {
    const pt_size window = window_size(state);
    const int width = window.width - panel_width(state);
    return (pt_size){width > 1 ? width : 1, window.height > 1 ? window.height : 1};
}
