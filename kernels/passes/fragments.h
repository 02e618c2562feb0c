/* Finds the fragments: the sets of particles that intact bonds join. Threads merge sets at once, always under
 * the lower id, so each set ends with the same root in whatever order they come. */
#ifndef PT_FRAGMENTS_H
#define PT_FRAGMENTS_H

#include "kernels/passes/observe.h"

#define PT_QUANTA_IN_HEAVIEST 0x1p35 /* so that a sum over all particles fits a word */

typedef struct pt_fragment_node {
    uint64_t parent, quanta; /* the second is a root's mass */
} pt_fragment_node;

typedef struct pt_fragment_tally {
    uint64_t heaviest, largest; /* the masses of a particle and of a fragment, as bits of floats */
    uint64_t count;
} pt_fragment_tally;

typedef struct pt_fragment_args {
    pt_force_args forces;
    pt_fragment_node *nodes;
    pt_fragment_tally *tally;
    uint64_t (*intact)[PT_STRIPES]; /* for each law */
} pt_fragment_args;

PT_SHARED bool pt_is_living_particle(pt_particle_state state) {
    return !pt_is_removed(state.place) && !pt_is_member(state.rotation.tag);
}

PT_SHARED void pt_note_largest(uint64_t *most, float mass) {
    if (pt_float_bits(mass) > pt_atomic_load(most))
        pt_atomic_max(most, pt_float_bits(mass));
}

PT_SHARED void pt_start_fragment(const pt_fragment_args *args, uint32_t i) {
    const pt_particle_state state = pt_load_state(args->forces.now.states, i);
    const pt_fragment_node alone = {i, 0};
    args->nodes[i] = alone;
    if (pt_is_living_particle(state))
        pt_note_largest(&args->tally->heaviest, (float)pt_mass_of(args->forces.densities, state));
}

/* Halves the path on its way. */
PT_SHARED uint64_t pt_root_of(pt_fragment_node *nodes, uint64_t i) {
    for (uint64_t parent; (parent = pt_atomic_load(&nodes[i].parent)) != i;) {
        const uint64_t above = pt_atomic_load(&nodes[parent].parent);
        if (above != parent)
            pt_atomic_replace(&nodes[i].parent, parent, above);
        i = above;
    }
    return i;
}

PT_SHARED void pt_merge_fragments(const pt_fragment_args *args, uint64_t a, uint64_t b) {
    const pt_identity *identity = args->forces.now.identity;
    for (bool is_done = false; !is_done;) {
        a = pt_root_of(args->nodes, a);
        b = pt_root_of(args->nodes, b);
        const uint64_t higher = identity[a].id > identity[b].id ? a : b;
        is_done = a == b || pt_atomic_replace(&args->nodes[higher].parent, higher, a + b - higher) == higher;
    }
}

PT_SHARED void pt_join_fragments(const pt_fragment_args *args, uint32_t i) {
    const pt_arrays *now = &args->forces.now;
    for (uint32_t k = now->bonds.start[i]; k < now->bonds.start[i + 1]; k++) {
        const pt_bond_end *end = &now->bonds.ends[k];
        if (end->state != PT_INTACT || !pt_is_in_force(now, i, end) || !pt_stands_for_bond(now, end))
            continue;
        pt_atomic_add(&args->intact[end->law][i % PT_STRIPES], 1);
        pt_merge_fragments(args, pt_whole_of(now, i), pt_whole_of(now, end->partner));
    }
}

PT_SHARED double pt_mass_quantum(const pt_fragment_tally *tally) {
    return (double)pt_bits_float((uint32_t)tally->heaviest) / PT_QUANTA_IN_HEAVIEST;
}

PT_SHARED void pt_weigh_fragment(const pt_fragment_args *args, uint32_t i) {
    const pt_particle_state state = pt_load_state(args->forces.now.states, i);
    if (pt_is_living_particle(state))
        pt_atomic_add(
            &args->nodes[pt_root_of(args->nodes, i)].quanta,
            (uint64_t)rint(pt_mass_of(args->forces.densities, state) / pt_mass_quantum(args->tally)));
}

PT_SHARED void pt_label_fragment(const pt_fragment_args *args, uint32_t i) {
    const pt_arrays *now = &args->forces.now;
    if (!pt_is_living_particle(pt_load_state(now->states, i)))
        return;
    const uint64_t root = pt_root_of(args->nodes, i);
    const float mass = (float)((double)args->nodes[root].quanta * pt_mass_quantum(args->tally));
    ((uint32_t *)now->fields.at[PT_FRAGMENT])[i] = now->identity[root].id;
    ((float *)now->fields.at[PT_FRAGMENT_MASS])[i] = mass;
    if (root != i)
        return;
    pt_atomic_add(&args->tally->count, 1);
    pt_note_largest(&args->tally->largest, mass);
}

#endif
