/* Taking particles, contacts and bonds out of a state. Marks have an item for each particle. */
#ifndef PT_ENGINE_PRUNING_H
#define PT_ENGINE_PRUNING_H

#include "kernels/engine/state.h"

/* Drops the histories that have a marked owner or a marked partner. Either marks may be NULL. */
void pt_drop_histories(pt_state *state, const bool *owners, const bool *partners);

/* With their histories, bonds and cracks. */
void pt_drop_particles(pt_state *state, const bool *is_gone);

/* Whether two plain spheres have a bond, or the crack of one. */
bool pt_are_bonded(const pt_state *state, uint32_t id, uint32_t other);

/* Marks all that have a bond or a crack. */
void pt_mark_bonded(const pt_state *state, bool *marks);

#endif
