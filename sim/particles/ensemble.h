/* Ensembles: many simulations at once. They share launches on a GPU, and cores on a CPU. Each gives the
 * bits that it would alone. */
#ifndef PARTICLES_ENSEMBLE_H
#define PARTICLES_ENSEMBLE_H

#include "sim.h"

typedef struct pt_ensemble_def {
    size_t count;        /* of members. They start in order, as memory and cores allow */
    pt_sim_def sim;      /* its `threads` are those of all members together */
    double memory_bytes; /* that they may fill together, on their device; 0 for most of what is free */
    void *context;

    /* These two are called on a thread that is the member's own for the time, and for many members at once.
     * The ensemble frees the scene and the simulation. A member that runs out of memory beside others begins
     * again, from `load`, when there is more. */
    pt_status (*load)(void *context, size_t member, pt_scene **scene, pt_error *error);
    pt_status (*run)(void *context, size_t member, pt_sim *sim, pt_error *error);

    /* These two are called on the caller's thread, and may be NULL. `end` comes once for each member that was
     * started, with no error if all went well. `watch` comes ten times a second; once it has returned false,
     * no more members start. */
    void (*end)(void *context, size_t member, const pt_error *error);
    bool (*watch)(void *context);
} pt_ensemble_def;

pt_ensemble_def pt_default_ensemble_def(void);

/* Returns once all members that were started have ended. One that fails does not fail the call. */
pt_status pt_run_ensemble(const pt_ensemble_def *def, pt_error *error);

#endif
