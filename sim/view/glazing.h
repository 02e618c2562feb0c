/* The walls of a picture that is drawn with no graphics library. */
#ifndef PT_GLAZING_H
#define PT_GLAZING_H

#include "kernels/raycast/lens.h"
#include "sim/base/error.h"

/* What lies in front of one sample's particle. All glass and lines have one colour, so their order does not
 * matter. */
typedef struct pt_glaze {
    float opacity;     /* of all glass and lines together */
    float floor_depth; /* of the nearest floor, or 0 */
} pt_glaze;

/* Both arrays are laid out as in pt_cast_def. */
typedef struct pt_layers {
    pt_camera camera;
    const uint64_t *samples;
    pt_glaze *glazes;
} pt_layers;

/* Of the lamp, in eye space, as in the viewer's shaders. */
#define PT_TO_LAMP ((const double[]){-0.3, 0.72, -0.626})

/* Infinite where the ray meets no particle. */
static inline float pt_sample_depth(uint64_t sample) {
    return sample == UINT64_MAX ? INFINITY : pt_bits_float((uint32_t)(sample >> 32));
}

/* In eye space, through a point given in samples. Its depth is 1. */
static inline void pt_camera_ray(const pt_camera *camera, double x, double y, double ray[3]) {
    ray[0] = (x - 0.5 * camera->width) / camera->focal;
    ray[1] = (y - 0.5 * camera->height) / camera->focal;
    ray[2] = 1;
}

/* Fills the glazes, which start as zeros. */
bool pt_glaze_walls(const pt_scene *scene, uint64_t step, const pt_view *view, const pt_layers *layers,
                    pt_error *error);

#endif
