#ifndef PT_SIM_H
#define PT_SIM_H

#include "kernels/engine/engine.h"
#include "sim/scene/scene.h"

typedef struct pt_steering {
    bool moving;
    double to[3];
    double stride, clearance; /* m */
    bool held;                /* by grains that cannot give way */
} pt_steering;

struct pt_sim {
    const pt_scene *origin;
    const pt_scene *scene; /* the origin, until there is an edit */
    pt_scene edited;
    pt_steering ball;
    pt_engine engine;
    char why_no_gpu[PT_DEVICE_TEXT];

    /* What was last observed, so that a frame and a row of statistics at one step cost one pass. */
    bool observed;
    pt_totals totals;
    pt_wall_load *wall_loads;
    pt_particle *particles;
};

/* Fills the error from the device's failure or the engine's fault. */
pt_status pt_sim_failure(const pt_sim *sim, pt_error *error);

bool pt_observe_sim(pt_sim *sim);
void pt_forget_observed(pt_sim *sim);

pt_particle pt_particle_of(const pt_space *space, const pt_grain *grain);

#endif
