/* The GPU's passes for the neighbour lists. A warp takes a slice. Scattered writes are staged in shared
 * memory, since each would cost as much as a whole cache line. */
#ifndef PT_CUDA_LISTS_CUH
#define PT_CUDA_LISTS_CUH

#include "kernels/cuda/launch.cuh"

#define CANDIDATES_A_WARP (PT_MAX_BUFFERED * PT_SLICE)

/* A multiprocessor before Ampere holds only 1,024 threads. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
#define LISTING_BLOCKS 4
#else
#define LISTING_BLOCKS 5
#endif

static __device__ __forceinline__ uint32_t *warp_words(uint32_t each) {
    extern __shared__ uint32_t block_words[];
    return block_words + (size_t)(threadIdx.x / PT_SLICE) * each;
}

/* With a lane for each old entry. */
struct save_kernel : bounded<1024> {
    static __device__ __forceinline__ void run(const pt_rebuild_args &args, uint32_t count) {
        const pt_pair_list old = args.old.pairs;
        const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
        const uint32_t lane = i % PT_SLICE;
        if (i - lane >= count)
            return;
        const pt_pair_cursor own = pt_pairs_of(old, pt_least(i, count - 1));
        const uint32_t moved_to = args.new_index[pt_least(i, count - 1)];
        const uint32_t shift = moved_to != PT_NONE ? args.saved_start[moved_to] - own.next_history : 0;
        uint32_t histories = 0;
#pragma unroll 4
        for (uint32_t next = 0; next < own.slice.entries; next += PT_SLICE) {
            const uint32_t word = own.bits[next / 32];
            const uint32_t entry =
                old.entry[own.slice.first_entry + pt_least(next + lane, own.slice.entries - 1)];
            const uint32_t history = histories + pt_count_bits(word & ((1U << lane) - 1));
            const uint32_t owner = __shfl_sync(ALL_LANES, moved_to, (int)pt_entry_lane(entry));
            const uint32_t to = history + __shfl_sync(ALL_LANES, shift, (int)pt_entry_lane(entry));
            if ((word >> lane & 1U) != 0 && next + lane < own.slice.entries && owner != PT_NONE)
                pt_save_history(&args, owner, entry, pt_history_at(own.slice, history), to);
            histories += pt_count_bits(word);
        }
    }
};

/* Searches wait on memory, so they gain from more warps though some registers spill. */
template <bool TIES> struct find_kernel : bounded<256, 4> {
    static __device__ __forceinline__ void run(const pt_rebuild_args &args, uint32_t count) {
        const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
        uint32_t *buffer = warp_words(CANDIDATES_A_WARP) + i % PT_SLICE;
        const uint32_t buffered = i < count ? pt_find_neighbours(&args, TIES, i, buffer) : 0;
        __syncwarp();
        for (uint32_t k = 0; k < buffered * PT_SLICE; k += PT_SLICE)
            pt_candidate_buffer(&args, i)[k] = buffer[k];
    }
};

struct list_kernel : bounded<256, LISTING_BLOCKS> {
    static __device__ __forceinline__ void run(const pt_rebuild_args &args, uint32_t count) {
        const pt_pair_list list = args.fresh.pairs;
        const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
        const uint32_t lane = i % PT_SLICE;
        if (i - lane >= count)
            return;
        const uint32_t first_entry = list.start[i - lane];
        const uint32_t entries = list.start[pt_least(i - lane + PT_SLICE, count)] - first_entry;
        const uint32_t buffered = i < count ? pt_count_buffered(&args, i) : 0;
        const bool staged = entries <= CANDIDATES_A_WARP;
        uint32_t *own = (staged ? warp_words(CANDIDATES_A_WARP) : list.entry + first_entry) +
                        (list.start[pt_least(i, count)] - first_entry);
        if (__all_sync(ALL_LANES, buffered <= PT_MAX_BUFFERED / 2))
            pt_place_by_id(&args, i, buffered, PT_MAX_BUFFERED / 2, own);
        else
            pt_place_by_id(&args, i, buffered, PT_MAX_BUFFERED, own);
        __syncwarp();
        for (uint32_t k = lane; staged && k < entries; k += PT_SLICE) /* long lists are written over later */
            list.entry[first_entry + k] = warp_words(CANDIDATES_A_WARP)[k];
    }
};

/* Each warp is a team, and takes its share of the long lists. */
template <pt_pass PASS> struct long_list_kernel : bounded<256, 4> {
    static __device__ __forceinline__ void run(const pt_rebuild_args &args, uint32_t threads) {
        const uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x;
        const uint32_t lists = thread < threads ? args.report->long_lists : 0;
        for (uint32_t k = thread / PT_SLICE; k < lists; k += threads / PT_SLICE) {
            if (PASS == PT_PASS_COUNT_LONG)
                pt_count_long_list(&args, args.long_lists[k], thread % PT_SLICE, warp_words(1));
            else
                pt_make_long_list(&args, args.long_lists[k], thread % PT_SLICE, warp_words(1));
        }
    }
};

/* With a lane for each saved history. */
struct carry_kernel : bounded<1024> {
    static __device__ __forceinline__ void run(const pt_rebuild_args &args, uint32_t count) {
        const pt_pair_list list = args.fresh.pairs;
        const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
        const uint32_t lane = i % PT_SLICE;
        const uint32_t first = i - lane;
        if (first >= count)
            return;
        const uint32_t last = pt_least(first + PT_SLICE, count);
        const uint32_t end = args.saved_start[last];
        pt_slice slice = {list.start[first], list.start[last] - list.start[first], 0, 0};
        uint32_t *bits = pt_history_bits(list, first / PT_SLICE, slice);
        for (uint32_t next = args.saved_start[first]; next < end; next += PT_SLICE) {
            const pt_saved_history saved = args.saved[pt_least(next + lane, end - 1)];
            const uint32_t slot = pt_find_entry(&args.fresh, first + pt_entry_lane(saved.entry), saved.entry);
            const bool is_kept = slot != PT_NONE && next + lane < end;
            const uint32_t kept = __ballot_sync(ALL_LANES, is_kept);
            if (is_kept) {
                const uint32_t to =
                    slice.first_entry + slice.histories + pt_count_bits(kept & ((1U << lane) - 1));
                atomicOr(&bits[(slot - slice.first_entry) / 32], 1U << (slot - slice.first_entry) % 32);
                pt_restore_history(&args, saved, next + lane, to);
            }
            slice.histories += pt_count_bits(kept);
        }
        if (lane == 0)
            list.slices[first / PT_SLICE] = slice;
    }
};

#endif
