/* A second engine that is too simple to be wrong: every particle against every other and every wall, with
 * whole positions and a full table of histories. It shares only the physics headers with the real one,
 * and the choice of a mesh's contacts, to which it offers every triangle. */
#ifndef TESTS_PLAIN_LOOP_H
#define TESTS_PLAIN_LOOP_H

#include "kernels/engine/state.h"

typedef struct plain_result {
    pt_state state;
    uint64_t pair_contacts, wall_contacts, necks, rolls; /* summed over the steps */
} plain_result;

/* A grain, and the step at which it is first there. */
typedef struct arrival {
    pt_particle_record grain;
    uint64_t step;
} arrival;

/* From step 0, for arrivals in the order of their ids. The result's memory is the harness's. */
plain_result run_plain_loop(const pt_model *model, const arrival *arrivals, size_t count, uint64_t steps);

#endif
