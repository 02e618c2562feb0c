/* The part of the domain that is worth looking at. */
#ifndef PT_STAGE_H
#define PT_STAGE_H

#include "sim/scene/scene.h"

typedef struct pt_stage {
    pt_bounds bounds;
    bool is_vessel; /* round or meshed walls are around or under all the particles, like a drum or a hopper */
} pt_stage;

/* `particles` are the bounds of those at the first step. */
pt_stage pt_stage_of(const pt_scene *scene, pt_bounds particles);

#endif
