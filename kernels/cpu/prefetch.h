/* Asks memory for what the next slices will read, which the processor cannot foresee from a list. */
#ifndef PT_CPU_PREFETCH_H
#define PT_CPU_PREFETCH_H

#include "kernels/cpu/step.h"
#include "kernels/passes/wall_forces.h"

#define PT_CACHE_LINE 64U
#define PT_SLICES_AHEAD 3U
#define PT_CANDIDATES_AHEAD 4U

/* Fewer particles fit a typical last-level cache, where prefetching partners costs more than it saves. */
#define PT_TOO_MANY_TO_CACHE 100000U

PT_SHARED void pt_prefetch_bytes(const void *data, size_t bytes) {
    for (size_t at = 0; at < bytes; at += PT_CACHE_LINE)
        __builtin_prefetch((const char *)data + at, 0, 2);
}

PT_SHARED void pt_prefetch_own(const pt_step_args *args, pt_features features, uint32_t first) {
    const pt_particle_states states = args->forces.now.states;
    const pt_pair_list list = args->forces.now.pairs;
    const pt_slice slice = list.slices[first / PT_SLICE];
    pt_prefetch_bytes(states.place + first, PT_SLICE * sizeof *states.place);
    pt_prefetch_bytes(states.rotation + first, PT_SLICE * sizeof *states.rotation);
    if (pt_uses(features, PT_CLUMPS)) { /* a member only leaves its sum */
        pt_prefetch_bytes(args->added + first, PT_SLICE * sizeof *args->added);
    } else {
        pt_prefetch_bytes(states.motion + first, PT_SLICE * sizeof *states.motion);
        pt_prefetch_bytes(args->reference + first, PT_SLICE * sizeof *args->reference);
    }
    pt_prefetch_bytes(list.entry + slice.first_entry, slice.entries * sizeof *list.entry);
    /* The old histories, and as many cells again for the new. */
    const uint32_t each_line = PT_CACHE_LINE / sizeof(pt_vec3);
    for (uint32_t k = 0; k < pt_least(2 * slice.histories + each_line, slice.entries); k += each_line) {
        PT_FOR_USED_COLUMNS (c, pt_history_used(features))
            pt_prefetch_bytes(pt_history_cell(list.history, c, pt_history_at(slice, k)), 1);
    }
}

/* Every partner's place, and the rest of those that touched in the last step. */
PT_SHARED void pt_prefetch_partners(const pt_arrays *now, uint32_t first) {
    const pt_slice slice = now->pairs.slices[first / PT_SLICE];
    const uint32_t *entries = now->pairs.entry + slice.first_entry;
    const uint32_t *bits = pt_history_bits(now->pairs, first / PT_SLICE, slice);
    for (uint32_t k = 0; k < slice.entries; k++)
        __builtin_prefetch(now->states.place + pt_entry_partner(entries[k]));
    for (uint32_t k = 0; k < slice.entries; k += 32) {
        for (uint32_t left = bits[k / 32]; left != 0; left &= left - 1) {
            const uint32_t partner = pt_entry_partner(entries[k + pt_lowest_bit(left)]);
            __builtin_prefetch(now->states.motion + partner);
            __builtin_prefetch(now->states.rotation + partner);
        }
    }
}

/* Before the slice at `first`. Another thread may be changing the slices from `end` on. */
PT_SHARED void pt_prefetch_ahead(const pt_step_args *args, pt_features features, uint32_t first,
                                 uint32_t end) {
    if (first + (PT_SLICES_AHEAD + 1) * PT_SLICE <= end)
        pt_prefetch_own(args, features, first + PT_SLICES_AHEAD * PT_SLICE);
    if (first + PT_SLICE < end && args->forces.now.count >= PT_TOO_MANY_TO_CACHE)
        pt_prefetch_partners(&args->forces.now, first + PT_SLICE);
}

/* Before candidate k. A member's link is asked for twice as far ahead as the clump that it leads to. */
PT_SHARED void pt_prefetch_candidates(const pt_wall_args *args, uint32_t k, uint32_t end) {
    const pt_arrays *now = &args->forces.now;
    if (k + 2 * PT_CANDIDATES_AHEAD >= end)
        return;
    const pt_wall_candidate *later = &args->candidates[k + 2 * PT_CANDIDATES_AHEAD];
    __builtin_prefetch(now->states.place + later->particle);
    __builtin_prefetch(now->states.rotation + later->particle);
    __builtin_prefetch(now->identity + later->particle);
    __builtin_prefetch(now->walls.start + later->particle);
    __builtin_prefetch(now->walls.slots + later->first_slot);
    __builtin_prefetch(&now->walls.slots[later->first_slot].wrench.torque);
    const uint32_t whole = pt_whole_of(now, args->candidates[k + PT_CANDIDATES_AHEAD].particle);
    __builtin_prefetch(now->states.motion + whole);
    if (whole >= now->spheres) {
        __builtin_prefetch(now->states.rotation + whole);
        __builtin_prefetch((const pt_orientation *)now->fields.at[PT_ORIENTATION] + whole);
    }
}

#endif
