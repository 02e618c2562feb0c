/* Looking at a run through a lens. None of this changes the run, and all of it still works after a fault.
 * Each call returns false once the device has failed. */
#ifndef PT_ENGINE_CAST_H
#define PT_ENGINE_CAST_H

#include "kernels/engine/engine.h"

typedef struct pt_canvas {
    uint64_t *samples; /* [height][width] */
    bool on_device;
} pt_canvas;

/* The particles at the start of the run. They are read once, when their heights are first shown. */
typedef struct pt_start {
    const pt_state *state;
    const pt_space *space;
} pt_start;

bool pt_cast_engine(pt_engine *engine, const pt_subject *subject, pt_start start, pt_canvas canvas,
                    pt_extremes *seen);

/* The id of the nearest particle through a point given in samples, or PT_NONE. */
bool pt_pick_engine(pt_engine *engine, const pt_subject *subject, float x, float y, uint32_t *id);

/* `particle->id` is PT_NONE if there is no such particle. With `observed`, as pt_download_observed gives it.
 */
bool pt_look_up_particle(pt_engine *engine, uint32_t id, bool observed, pt_particle_record *particle);

#endif
