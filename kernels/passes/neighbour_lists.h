/* A rebuild's passes for the neighbour lists. The histories are saved first, so that the new lists can
 * overwrite the old, and the history array can serve as the candidate buffer meanwhile. */
#ifndef PT_NEIGHBOUR_LISTS_H
#define PT_NEIGHBOUR_LISTS_H

#include "kernels/passes/search.h"

#define PT_MAX_BUFFERED 24U
#define PT_LONGEST_SCAN 24U

/* Saves the history at `from` of an old entry, whose owner now has the index `owner`. */
PT_SHARED void pt_save_history(const pt_rebuild_args *args, uint32_t owner, uint32_t entry, uint32_t from,
                               uint32_t to) {
    const pt_pair_list old = args->old.pairs;
    const uint32_t partner = args->new_index[pt_entry_partner(entry)];
    /* A partner that is gone becomes the owner itself, which no list holds, so that the history is dropped.
     */
    const pt_history history = pt_load_history(old.history, from);
    const pt_saved_history saved = {history.shear,
                                    pt_make_entry(owner, partner == PT_NONE ? owner : partner)};
    pt_store_history(args->saved_rest, to, history);
    args->saved[to] = saved;
}

/* `saved` is the one at `from`. */
PT_SHARED void pt_restore_history(const pt_rebuild_args *args, pt_saved_history saved, uint32_t from,
                                  uint32_t to) {
    pt_history history = pt_load_history(args->saved_rest, from);
    history.shear = saved.shear;
    pt_store_history(args->fresh.pairs.history, to, history);
}

/* Where an entry is in its owner's list, or PT_NONE. */
PT_SHARED uint32_t pt_find_entry(const pt_arrays *arrays, uint32_t owner, uint32_t entry) {
    const uint32_t *entries = arrays->pairs.entry;
    uint32_t from = arrays->pairs.start[owner];
    uint32_t to = arrays->pairs.start[owner + 1];
    while (to - from > PT_LONGEST_SCAN) {
        const uint32_t middle = from + (to - from) / 2;
        if (arrays->identity[pt_entry_partner(entries[middle])].id <=
            arrays->identity[pt_entry_partner(entry)].id)
            from = middle;
        else
            to = middle;
    }
    uint32_t found = PT_NONE;
    for (; from < to; from++)
        found = entries[from] == entry ? from : found;
    return found;
}

PT_SHARED bool pt_is_wide(const pt_rebuild_args *args, uint32_t i) {
    return args->fresh.states.place[i].radius >= args->wide_radius;
}

/* A slice's candidates are interleaved, so that a warp's accesses coalesce. */
PT_SHARED uint32_t *pt_candidate_buffer(const pt_rebuild_args *args, uint32_t i) {
    return (uint32_t *)args->fresh.pairs.history.column[PT_HISTORY_shear] +
           (size_t)(i - i % PT_SLICE) * args->buffered_each + i % PT_SLICE;
}

/* Writes candidates PT_SLICE apart, and returns their count. Returns 0 for a long list, which a team makes
 * later. */
PT_SHARED uint32_t pt_find_neighbours(const pt_rebuild_args *args, bool has_ties, uint32_t i,
                                      uint32_t *buffer) {
    const bool mobile = pt_is_mobile(args->fresh.states.motion[i]);
    const bool wide = mobile && pt_is_wide(args, i);
    const uint32_t count = mobile && !wide
                               ? pt_search_neighbours(args, pt_thread_search(args, has_ties, i, buffer,
                                                                             PT_SLICE, args->buffered_each))
                               : 0;
    args->fresh.pairs.start[i] = count;
    if (!wide && count <= args->buffered_each)
        return count;
    args->long_lists[pt_atomic_increment(&args->report->long_lists)] = i;
    return 0;
}

PT_SHARED void pt_report_totals(const pt_rebuild_args *args, uint32_t once) {
    (void)once;
    const uint32_t count = args->fresh.spheres;
    args->report->pairs = args->fresh.pairs.start[count];
    if (args->walls.count > 0)
        args->report->faces = args->fresh.walls.start[count];
    if (args->fresh.bonds.start != NULL)
        args->report->bond_ends = args->fresh.bonds.start[args->fresh.count];
}

/* Sorts a short list by counting the smaller ids. Loops of fixed length suit vectors and registers. */
PT_SHARED void pt_place_by_id(const pt_rebuild_args *args, uint32_t i, uint32_t count, uint32_t at_most,
                              uint32_t *entries) {
    const uint32_t *buffer = pt_candidate_buffer(args, i);
    uint32_t ids[PT_MAX_BUFFERED];
    for (uint32_t k = 0; k < at_most; k++)
        ids[k] = k < count ? args->fresh.identity[buffer[(size_t)k * PT_SLICE]].id : PT_NONE;
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t partner = buffer[(size_t)k * PT_SLICE];
        const uint32_t id = args->fresh.identity[partner].id;
        uint32_t smaller = 0;
        for (uint32_t other = 0; other < at_most; other++)
            smaller += ids[other] < id ? 1 : 0;
        entries[smaller] = pt_make_entry(i, partner);
    }
}

/* How many of a particle's neighbours are in the candidate buffer: all, or none. */
PT_SHARED uint32_t pt_count_buffered(const pt_rebuild_args *args, uint32_t i) {
    const uint32_t count = args->fresh.pairs.start[i + 1] - args->fresh.pairs.start[i];
    return count > args->buffered_each || (args->wide_radius < INFINITY && pt_is_wide(args, i)) ? 0 : count;
}

/* Long lists. Every lane of a team calls these, with one `count` between them. */

PT_SHARED void pt_wait_for_team(void) {
#ifdef __CUDA_ARCH__
    __syncwarp();
#endif
}

PT_SHARED uint32_t pt_search_as_team(const pt_rebuild_args *args, uint32_t i, uint32_t lane, uint32_t *count,
                                     uint32_t *found, uint32_t capacity) {
    pt_search search = pt_thread_search(args, args->has_ties, i, found, 1, capacity);
    search.in_team = PT_TEAM > 1;
    search.lane = lane;
    search.team_count = count;
    if (lane == 0)
        *count = 0;
    pt_wait_for_team();
    const uint32_t found_alone = pt_search_neighbours(args, search);
    pt_wait_for_team();
    return found_alone + (lane == 0 ? *count : 0);
}

PT_SHARED void pt_count_long_list(const pt_rebuild_args *args, uint32_t i, uint32_t lane, uint32_t *count) {
    if (!pt_is_wide(args, i))
        return;
    const uint32_t neighbours = pt_search_as_team(args, i, lane, count, NULL, 0);
    if (lane == 0)
        args->fresh.pairs.start[i] = neighbours;
}

PT_SHARED void pt_put_in_order(uint64_t *low, uint64_t *high) {
    const uint64_t a = *low;
    const uint64_t b = *high;
    *low = a < b ? a : b;
    *high = a < b ? b : a;
}

/* A bitonic network, since a large sphere may have thousands of neighbours. */
PT_SHARED void pt_sort_as_team(uint64_t *keys, uint32_t count, uint32_t lane) {
    for (uint32_t sorted = 1; sorted < count; sorted *= 2) {
        for (uint32_t gap = sorted; gap > 0; gap /= 2) {
            pt_wait_for_team();
            for (uint32_t pair = lane;; pair += PT_TEAM) {
                const uint32_t low = 2 * pair - (pair & (gap - 1));
                const uint32_t high = low ^ (gap == sorted ? 2 * gap - 1 : gap);
                if (low >= count)
                    break;
                if (high < count)
                    pt_put_in_order(&keys[low], &keys[high]);
            }
        }
    }
    pt_wait_for_team();
}

/* The candidate buffer is free again, so it holds the sort keys. */
PT_SHARED void pt_make_long_list(const pt_rebuild_args *args, uint32_t i, uint32_t lane, uint32_t *count) {
    const pt_pair_list list = args->fresh.pairs;
    const uint32_t length = list.start[i + 1] - list.start[i];
    uint32_t *entries = list.entry + list.start[i];
    uint64_t *keys = (uint64_t *)list.history.column[PT_HISTORY_shear] + list.start[i];
    pt_search_as_team(args, i, lane, count, entries, length);
    for (uint32_t k = lane; k < length; k += PT_TEAM)
        keys[k] = (uint64_t)args->fresh.identity[entries[k]].id << 32 | entries[k];
    pt_sort_as_team(keys, length, lane);
    for (uint32_t k = lane; k < length; k += PT_TEAM)
        entries[k] = pt_make_entry(i, (uint32_t)keys[k]);
}

#endif
