/* A second engine that is too simple to be wrong: every particle against every other and every wall, with
 * whole positions and a full table of histories. It shares only the physics headers with the real one. */
#ifndef TESTS_PLAIN_LOOP_H
#define TESTS_PLAIN_LOOP_H

#include "kernels/engine/state.h"

typedef struct plain_result {
    pt_state state;
    uint64_t pair_contacts, wall_contacts; /* summed over the steps */
} plain_result;

/* From step 0. The result's memory is the harness's. */
plain_result run_plain_loop(const pt_model *model, const pt_state *initial, uint64_t steps);

#endif
