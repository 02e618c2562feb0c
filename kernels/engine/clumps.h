/* Clumps and bonds in a state on the host. */
#ifndef PT_ENGINE_CLUMPS_H
#define PT_ENGINE_CLUMPS_H

#include "kernels/engine/state.h"

/* Makes particle i a clump, with the angular momentum that its spin gives it. `count` is as in pt_set_field.
 * False if there is no memory. */
bool pt_make_clump(const pt_model *model, pt_state *state, size_t count, size_t i, uint32_t shape,
                   pt_orientation orientation);

/* A sphere of a state: a particle's index, and 0 or a member's number. */
typedef struct pt_sphere_at {
    uint32_t particle, member;
} pt_sphere_at;

/* At rest as they now lie. The first must come before the second, and one of them be mobile. */
pt_stored_bond pt_bond_between(const pt_model *model, const pt_state *state, pt_sphere_at first,
                               pt_sphere_at second, uint32_t law);

/* Sorts the state's bonds, of which those before `first` are in order. */
void pt_order_bonds(pt_state *state, size_t first);

/* Copies them into the state, in its order. False if there is no memory. */
bool pt_add_bonds(pt_state *state, const pt_stored_bond *bonds, size_t count);

#endif
