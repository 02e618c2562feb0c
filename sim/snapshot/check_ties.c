/* The checks of a snapshot's clumps and bonds, and of the contacts that may be with their spheres. */
#include "sim/scene/particle_shapes.h"
#include "sim/snapshot/format.h"

#include <stdlib.h>

#define MOST_BROKEN ((uint64_t)1 << 62)

static bool is_unit(const float parts[4]) {
    return fabsf(parts[0] * parts[0] + parts[1] * parts[1] + parts[2] * parts[2] + parts[3] * parts[3] - 1) <
           1e-2F;
}

bool pt_has_valid_shapes(const pt_state *state, const pt_scene *stored) {
    const float(*orientations)[4] = state->fields.at[PT_ORIENTATION];
    const pt_vec3 *momenta = state->fields.at[PT_MOMENTUM];
    for (size_t i = 0; i < state->particle_count; i++) {
        const uint32_t shape = pt_shape_at(&state->fields, i);
        if (shape >= stored->shape_count || stored->shapes[shape].bonds != PT_NONE ||
            (orientations != NULL && !is_unit(orientations[i])) ||
            (momenta != NULL &&
             !(shape == PT_SPHERE ? pt_is_blank(momenta[i]) : isfinite(pt_dot(momenta[i], momenta[i])))))
            return false;
    }
    return true;
}

bool pt_is_member_of(const pt_state *state, const pt_scene *stored, size_t i, uint32_t member) {
    const uint32_t shape = pt_shape_at(&state->fields, i);
    return shape == PT_SPHERE ? member == 0 : member > 0 && member <= stored->shapes[shape].count;
}

/* Returns a bit for each of the two that is mobile, or 0 if they are no pair. */
static unsigned mobile_sides(const pt_state *state, const pt_scene *stored, const pt_sphere_id pair[2]) {
    unsigned sides = 0;
    for (int k = 0; k < 2; k++) {
        const uint32_t i = pt_find_particle(state, pair[k].id);
        if (i == PT_NONE || !pt_is_member_of(state, stored, i, pair[k].member) || pair[0].id == pair[1].id)
            return 0;
        sides |= state->particles[i].frozen ? 0U : 1U << k;
    }
    return sides;
}

/* A bond and a crack both begin with their pair. */
static int by_pair(const void *a, const void *b) {
    return pt_compare_pairs(a, b);
}

/* Its pair has no bond, and a mobile partner has the other side. The tables are known to be in order. */
static bool is_whole_crack(const pt_state *state, const pt_stored_crack *one) {
    const pt_sphere_id mirrored[2] = {one->pair[1], one->pair[0]};
    const pt_stored_crack *other = bsearch(mirrored, state->cracks, state->crack_count, sizeof *one, by_pair);
    return bsearch(one->pair[0].id < one->pair[1].id ? one->pair : mirrored, state->bonds, state->bond_count,
                   sizeof *state->bonds, by_pair) == NULL &&
           (other != NULL ? other->crack.size == one->crack.size
                          : state->particles[pt_find_particle(state, one->pair[1].id)].frozen != 0);
}

bool pt_has_valid_bonds(const pt_state *state, const pt_scene *stored) {
    bool valid =
        state->bond_law_count == stored->bond_count && (stored->bond_count > 0 || state->crack_count == 0);
    for (const pt_stored_bond *bond = state->bonds; valid && bond < state->bonds + state->bond_count; bond++)
        valid = mobile_sides(state, stored, bond->pair) != 0 && bond->pair[0].id < bond->pair[1].id &&
                (bond == state->bonds || pt_compare_pairs(bond[-1].pair, bond->pair) < 0) &&
                bond->law < stored->bond_count && is_unit(bond->beam.turn) &&
                (bond->beam.rest[0] | bond->beam.rest[1] | bond->beam.rest[2]) != 0;
    for (const pt_stored_crack *one = state->cracks; valid && one < state->cracks + state->crack_count; one++)
        valid = (mobile_sides(state, stored, one->pair) & 1U) != 0 &&
                (one == state->cracks || pt_compare_pairs(one[-1].pair, one->pair) < 0) &&
                one->crack.size > 0 && one->crack.size <= 1 &&
                pt_is_finite_history(pt_history_of(one->crack.springs), pt_zero());
    for (size_t k = 0; valid && k < state->crack_count; k++)
        valid = is_whole_crack(state, &state->cracks[k]);
    for (size_t k = 0; valid && k < state->bond_law_count; k++)
        valid = state->broken[k] <= MOST_BROKEN;
    return valid;
}
