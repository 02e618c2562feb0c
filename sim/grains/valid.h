#ifndef PT_VALID_H
#define PT_VALID_H

#include "sim/scene/scene.h"

/* Whether a run of the scene could have had this grain, wherever it is. */
static inline bool pt_is_valid_grain(const pt_scene *scene, const pt_grain *grain) {
    return grain->id <= PT_MAX_ID && grain->material < scene->material_count && grain->frozen <= 1 &&
           grain->radius >= (float)PT_RADII.low && grain->radius <= PT_RADII.high &&
           isfinite(pt_dot(grain->velocity, grain->velocity) + pt_dot(grain->spin, grain->spin));
}

#endif
