#ifndef PT_VALID_H
#define PT_VALID_H

#include "sim/scene/scene.h"

/* Whether a run of the scene could have had this grain, wherever it is. */
static inline bool pt_is_valid_particle(const pt_scene *scene, const pt_particle_record *particle) {
    return particle->id <= PT_MAX_ID && particle->material < scene->material_count && particle->frozen <= 1 &&
           particle->radius >= (float)PT_RADII.low && particle->radius <= PT_RADII.high &&
           isfinite(pt_dot(particle->velocity, particle->velocity) + pt_dot(particle->spin, particle->spin));
}

#endif
