/* The CPU's passes for the neighbour lists. */
#ifndef PT_CPU_LISTS_H
#define PT_CPU_LISTS_H

#include "kernels/passes/neighbour_lists.h"

PT_SHARED void pt_save_slice(const pt_rebuild_args *args, uint32_t first) {
    const pt_pair_list old = args->old.pairs;
    const pt_slice slice = old.slices[first / PT_SLICE];
    const uint32_t *bits = pt_history_bits(old, first / PT_SLICE, slice);
    uint32_t last_owner = PT_NONE;
    uint32_t to = 0;
    for (uint32_t word = 0, history = 0; history < slice.histories; word++) {
        for (uint32_t left = bits[word]; left != 0 && history < slice.histories;
             left &= left - 1, history++) {
            const uint32_t entry = old.entry[slice.first_entry + 32 * word + pt_lowest_bit(left)];
            const uint32_t owner = args->new_index[first + pt_entry_lane(entry)];
            if (owner == PT_NONE)
                continue;
            to = owner == last_owner ? to + 1 : args->saved_start[owner];
            last_owner = owner;
            pt_save_history(args, owner, entry, pt_history_at(slice, history), to);
        }
    }
}

PT_SHARED void pt_carry_slice(const pt_rebuild_args *args, uint32_t first, uint32_t last) {
    const pt_pair_list list = args->fresh.pairs;
    pt_slice slice = {list.start[first], list.start[last] - list.start[first], 0, 0};
    uint32_t *bits = pt_history_bits(list, first / PT_SLICE, slice);
    for (uint32_t k = args->saved_start[first]; k < args->saved_start[last]; k++) {
        const pt_saved_history saved = args->saved[k];
        const uint32_t slot = pt_find_entry(&args->fresh, first + pt_entry_lane(saved.entry), saved.entry);
        if (slot == PT_NONE)
            continue;
        bits[(slot - slice.first_entry) / 32] |= 1U << (slot - slice.first_entry) % 32;
        pt_restore_history(args, saved, k, slice.first_entry + slice.histories++);
    }
    list.slices[first / PT_SLICE] = slice;
}

PT_SHARED void run_save_histories(const pt_rebuild_args *args, uint32_t begin, uint32_t end) {
    for (uint32_t first = begin; first < end; first += PT_SLICE)
        pt_save_slice(args, first);
}

PT_SHARED void run_find_neighbours(const pt_rebuild_args *args, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++)
        pt_find_neighbours(args, args->has_ties, i, pt_candidate_buffer(args, i));
}

PT_SHARED void run_list_neighbours(const pt_rebuild_args *args, uint32_t begin, uint32_t end) {
    const pt_pair_list list = args->fresh.pairs;
    for (uint32_t i = begin; i < end; i++)
        pt_place_by_id(args, i, pt_count_buffered(args, i), PT_MAX_BUFFERED, list.entry + list.start[i]);
}

PT_SHARED void run_carry_histories(const pt_rebuild_args *args, uint32_t begin, uint32_t end) {
    for (uint32_t first = begin; first < end; first += PT_SLICE)
        pt_carry_slice(args, first, pt_least(first + PT_SLICE, end));
}

/* Threads share out a range of particles, so the long lists are spread evenly over that range. */
PT_SHARED uint64_t pt_long_list_at(const pt_rebuild_args *args, uint64_t i) {
    return i == 0 ? 0 : i * args->report->long_lists / args->fresh.spheres;
}

PT_SHARED void run_count_long_lists(const pt_rebuild_args *args, uint32_t begin, uint32_t end) {
    for (uint64_t k = pt_long_list_at(args, begin); k < pt_long_list_at(args, end); k++)
        pt_count_long_list(args, args->long_lists[k], 0, &(uint32_t){0});
}

PT_SHARED void run_make_long_lists(const pt_rebuild_args *args, uint32_t begin, uint32_t end) {
    for (uint64_t k = pt_long_list_at(args, begin); k < pt_long_list_at(args, end); k++)
        pt_make_long_list(args, args->long_lists[k], 0, &(uint32_t){0});
}

#endif
