/* Changing a simulation between steps. An edit is made in a draft: a copy that then replaces the scene. */
#ifndef PT_EDIT_H
#define PT_EDIT_H

#include "sim/run/sim.h"

/* It has its own materials, pairs and walls, with space for one more wall, and shares all else. */
bool pt_draft_scene(const pt_scene *from, pt_scene *draft, pt_error *error);

/* In the draft's arena, with space for one more. NULL if there is no memory. */
void *pt_copy_table(pt_scene *draft, const void *from, size_t count, size_t size);

/* The scene as it began, but for its gravity and coefficients. */
bool pt_draft_start(const pt_sim *sim, pt_scene *draft, pt_error *error);

/* Resolves the draft and makes it the simulation's scene, or frees it. The device is not told. */
bool pt_adopt_draft(pt_sim *sim, pt_scene *draft, pt_error *error);

bool pt_check_vector(const char *what, const double vector[3], pt_error *error);

/* These take a copy. The second also puts the engine in that state. */
void pt_set_ledger(pt_sim *sim, const pt_ledger *ledger);
pt_status pt_restore(pt_sim *sim, const pt_state *state, const pt_ledger *ledger, pt_error *error);

#endif
