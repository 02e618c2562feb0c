/* A scene starts at time 0, so one that is saved from a snapshot takes up its equipment where that left it.
 */
#ifndef PT_RESTART_CLOCK_H
#define PT_RESTART_CLOCK_H

#include "sim/run/sim.h"

/* The draft has the walls of `origin`. */
bool pt_restart_clock(pt_scene *draft, const pt_scene *origin, pt_error *error);

#endif
