#include "kernels/engine/clumps.h"

#include <stdlib.h>

bool pt_make_clump(const pt_model *model, pt_state *state, size_t count, size_t i, uint32_t shape,
                   pt_orientation orientation) {
    orientation = (pt_orientation){pt_unsigned_zero(orientation.w), pt_unsigned_zeros(orientation.v)};
    const pt_vec3 momentum = pt_unsigned_zeros(
        pt_momentum_of(&model->clumps.shapes[shape], orientation, state->particles[i].spin));
    return pt_set_field(&state->fields, count, PT_SHAPE, i, &shape) &&
           pt_set_field(&state->fields, count, PT_ORIENTATION, i, &orientation) &&
           pt_set_field(&state->fields, count, PT_MOMENTUM, i, &momentum);
}

static pt_bonded_sphere sphere_of(const pt_model *model, const pt_state *state, pt_sphere_at at) {
    const pt_particle_record *record = &state->particles[at.particle];
    pt_bonded_sphere sphere = {{.place = pt_place_of(record)},
                               pt_orientation_of(&state->fields, at.particle)};
    if (at.member == 0)
        return sphere;
    const pt_clump_shape *shape = &model->clumps.shapes[pt_shape_at(&state->fields, at.particle)];
    const pt_member *member = &model->clumps.members[shape->first + at.member - 1];
    sphere.state =
        pt_member_state(sphere.state, pt_arm_of(member, sphere.orientation, sphere.state.place.radius),
                        member->radius, pt_units_per_metre(&model->space), 0);
    return sphere;
}

pt_stored_bond pt_bond_between(const pt_model *model, const pt_state *state, pt_sphere_at first,
                               pt_sphere_at second, uint32_t law) {
    return (pt_stored_bond){
        {{state->particles[first.particle].id, first.member},
         {state->particles[second.particle].id, second.member}},
        law,
        pt_beam_between(sphere_of(model, state, first), sphere_of(model, state, second), model->space.unit)};
}

static int by_pair(const void *a, const void *b) {
    return pt_compare_pairs(((const pt_stored_bond *)a)->pair, ((const pt_stored_bond *)b)->pair);
}

void pt_order_bonds(pt_state *state, size_t first) {
    size_t k = first > 0 ? first : 1;
    while (k < state->bond_count && by_pair(&state->bonds[k - 1], &state->bonds[k]) < 0)
        k++;
    if (k < state->bond_count)
        qsort(state->bonds, state->bond_count, sizeof *state->bonds, by_pair);
}

bool pt_add_bonds(pt_state *state, const pt_stored_bond *bonds, size_t count) {
    if (count == 0)
        return true;
    pt_stored_bond *all = realloc(state->bonds, (state->bond_count + count) * sizeof *all);
    if (all == NULL)
        return false;
    memcpy(all + state->bond_count, bonds, count * sizeof *all);
    state->bonds = all;
    state->bond_count += count;
    pt_order_bonds(state, state->bond_count - count);
    return true;
}
