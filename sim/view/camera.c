/* From a view to a camera, and between the world and the picture. */
#include "sim/particles.h"

#include <math.h>
#include <string.h>

/* What a fitted stage leaves free, of the picture's width and height. The legend is at the sides. */
#define MARGIN_ACROSS 0.2
#define MARGIN_DOWN 0.1

/* The cosine of the steepest slope that is drawn as a floor. */
#define FLOOR_SLOPE 0.7F

static float dot(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static pt_camera orient(const pt_view *view, pt_size size) {
    const double azimuth = view->azimuth * M_PI / 180;
    const double elevation = view->elevation * M_PI / 180;
    pt_camera camera = {.right = {(float)-sin(azimuth), (float)cos(azimuth), 0},
                        .forward = {(float)(-cos(elevation) * cos(azimuth)),
                                    (float)(-cos(elevation) * sin(azimuth)), (float)-sin(elevation)},
                        .focal = (float)(size.height / 2.0 / tan(view->fov * M_PI / 360)),
                        .width = (uint32_t)size.width,
                        .height = (uint32_t)size.height};
    for (int axis = 0; axis < 3; axis++)
        camera.up[axis] = camera.right[(axis + 1) % 3] * camera.forward[(axis + 2) % 3] -
                          camera.right[(axis + 2) % 3] * camera.forward[(axis + 1) % 3];
    return camera;
}

double pt_view_distance(const pt_view *view, pt_size size) {
    if (view->distance > 0)
        return view->distance;
    pt_camera camera = orient(view, size);
    memcpy(camera.eye, view->target, sizeof camera.eye);
    const double slope[2] = {(1 - MARGIN_ACROSS) * size.width / 2 / camera.focal,
                             (1 - MARGIN_DOWN) * size.height / 2 / camera.focal};
    double distance = 0;
    for (int corner = 0; corner < 8; corner++) {
        double point[3];
        float place[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] = (corner >> axis & 1) != 0 ? view->stage.max[axis] : view->stage.min[axis];
        pt_place_from_eye(&camera, point, place);
        distance = fmax(distance, fmax(fabsf(place[0]) / slope[0], fabsf(place[1]) / slope[1]) - place[2]);
    }
    return distance;
}

pt_camera pt_camera_of(const pt_view *view, pt_size size) {
    pt_camera camera = orient(view, size);
    const double distance = pt_view_distance(view, size);
    for (int axis = 0; axis < 3; axis++)
        camera.eye[axis] = view->target[axis] - distance * camera.forward[axis];
    return camera;
}

void pt_fit_view(pt_view *view, const pt_bounds *bounds) {
    if (bounds->min[0] > bounds->max[0])
        return;
    view->stage = *bounds;
    view->distance = 0;
    for (int axis = 0; axis < 3; axis++)
        view->target[axis] = (bounds->min[axis] + bounds->max[axis]) / 2;
}

void pt_turn_to_eye(const pt_camera *camera, const double direction[3], float turned[3]) {
    const float narrow[3] = {(float)direction[0], (float)direction[1], (float)direction[2]};
    turned[0] = dot(camera->right, narrow);
    turned[1] = dot(camera->up, narrow);
    turned[2] = dot(camera->forward, narrow);
}

/* The eye is taken off in double precision, since a scene may be far from the origin. */
void pt_place_from_eye(const pt_camera *camera, const double point[3], float place[3]) {
    const double offset[3] = {point[0] - camera->eye[0], point[1] - camera->eye[1],
                              point[2] - camera->eye[2]};
    pt_turn_to_eye(camera, offset, place);
}

void pt_pixels_to_world(const pt_camera *camera, double x, double y, double depth, double shift[3]) {
    for (int axis = 0; axis < 3; axis++)
        shift[axis] = (x * camera->right[axis] + y * camera->up[axis]) * depth / camera->focal;
}

bool pt_is_floor(const pt_camera *camera, const float place[3], const float normal[3]) {
    const float rise = dot(normal, (const float[]){camera->right[2], camera->up[2], camera->forward[2]});
    return (dot(normal, place) > 0 ? -rise : rise) > FLOOR_SLOPE;
}

double pt_lowest_lid(const pt_view *view) {
    return (view->stage.min[2] + 2 * view->stage.max[2]) / 3;
}
