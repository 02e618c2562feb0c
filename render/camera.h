/* From a view to a camera, and between the world and the picture. */
#ifndef PT_CAMERA_H
#define PT_CAMERA_H

#include "sim/particles.h"

#ifdef __cplusplus
extern "C" {
#endif

/* With one sample for each pixel. */
pt_camera pt_camera_of(const pt_view *view, pt_size size);

/* The view's own distance, or else the one that fits its stage. */
double pt_view_distance(const pt_view *view, pt_size size);

/* Aims at the middle of the bounds, from as near as shows them all. Empty bounds leave the view as it is. */
void pt_fit_view(pt_view *view, const pt_bounds *bounds);

/* x to the right, y up and z forward. */
void pt_turn_to_eye(const pt_camera *camera, const double direction[3], float turned[3]);
void pt_place_from_eye(const pt_camera *camera, const double point[3], float place[3]);

/* How far in the world a move across the picture goes, at a depth. y is up. */
void pt_pixels_to_world(const pt_camera *camera, double x, double y, double depth, double shift[3]);

#ifdef __cplusplus
}
#endif

#endif
