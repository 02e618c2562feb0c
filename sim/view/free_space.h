#ifndef PT_VIEW_FREE_SPACE_H
#define PT_VIEW_FREE_SPACE_H

#include "sim/run/sim.h"

typedef struct pt_space_wanted {
    const double *near;
    double radius, least_radius, clearance;
} pt_space_wanted;

/* Checks that something can be placed near the point, and downloads the state, which the caller frees. */
bool pt_begin_placing(pt_sim *sim, const double near[3], pt_state *state, pt_error *error);

/* The largest sphere, from `radius` down to `least_radius`, that touches no particle or wall. False if there
 * is none. */
bool pt_find_free_space(const pt_sim *sim, const pt_state *state, pt_space_wanted wish, double centre[3],
                        double *radius);

#endif
