#ifndef PT_SIM_H
#define PT_SIM_H

#include "kernels/engine/engine.h"
#include "sim/scene/scene.h"

struct pt_sim {
    const pt_scene *scene;
    pt_engine engine;
    char why_no_gpu[PT_DEVICE_TEXT];

    /* What was last observed, so that a frame and a row of statistics at one step cost one pass. */
    bool observed;
    pt_totals totals;
    pt_wall_load *wall_loads;
    pt_particle *particles;
};

#endif
