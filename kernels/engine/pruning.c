#include "kernels/engine/pruning.h"

#include "kernels/passes/forces.h"

#include <stdlib.h>

static bool is_marked(const pt_state *state, const bool *marks, uint32_t id) {
    return marks != NULL && id <= PT_MAX_ID && marks[pt_find_particle(state, id)];
}

void pt_drop_histories(pt_state *state, const bool *owners, const bool *partners) {
    size_t kept = 0;
    for (size_t k = 0; k < state->history_count; k++) {
        const pt_stored_history history = state->histories[k];
        if (is_marked(state, owners, history.owner) || is_marked(state, partners, history.partner))
            continue;
        if (state->history_members != NULL)
            memmove(state->history_members[kept], state->history_members[k], sizeof *state->history_members);
        state->histories[kept++] = history;
    }
    state->history_count = kept;
}

static bool is_either_marked(const pt_state *state, const bool *marks, const pt_sphere_id pair[2]) {
    return is_marked(state, marks, pair[0].id) || is_marked(state, marks, pair[1].id);
}

static void drop_bonds(pt_state *state, const bool *marks) {
    size_t bonds = 0;
    size_t cracks = 0;
    for (size_t k = 0; k < state->bond_count; k++)
        if (!is_either_marked(state, marks, state->bonds[k].pair))
            state->bonds[bonds++] = state->bonds[k];
    for (size_t k = 0; k < state->crack_count; k++)
        if (!is_either_marked(state, marks, state->cracks[k].pair))
            state->cracks[cracks++] = state->cracks[k];
    state->bond_count = bonds;
    state->crack_count = cracks;
}

void pt_drop_particles(pt_state *state, const bool *is_gone) {
    pt_drop_histories(state, is_gone, is_gone);
    drop_bonds(state, is_gone);
    size_t kept = 0;
    for (size_t i = 0; i < state->particle_count; i++) {
        if (is_gone[i])
            continue;
        pt_copy_fields(&state->fields, i, &state->fields, kept);
        state->particles[kept++] = state->particles[i];
    }
    state->particle_count = kept;
}

/* A bond and a crack both begin with their pair. */
static int by_pair(const void *a, const void *b) {
    return pt_compare_pairs(a, b);
}

static bool is_listed(const pt_state *state, const pt_sphere_id pair[2]) {
    return (state->bond_count > 0 &&
            bsearch(pair, state->bonds, state->bond_count, sizeof *state->bonds, by_pair) != NULL) ||
           (state->crack_count > 0 &&
            bsearch(pair, state->cracks, state->crack_count, sizeof *state->cracks, by_pair) != NULL);
}

bool pt_are_bonded(const pt_state *state, uint32_t id, uint32_t other) {
    return is_listed(state, (pt_sphere_id[]){{id, 0}, {other, 0}}) ||
           is_listed(state, (pt_sphere_id[]){{other, 0}, {id, 0}});
}

void pt_mark_bonded(const pt_state *state, bool *marks) {
    for (int side = 0; side < 2; side++) {
        for (size_t k = 0; k < state->bond_count; k++)
            marks[pt_find_particle(state, state->bonds[k].pair[side].id)] = true;
        for (size_t k = 0; k < state->crack_count; k++)
            marks[pt_find_particle(state, state->cracks[k].pair[side].id)] = true;
    }
}
