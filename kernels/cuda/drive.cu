/* The drive pass, with a block for each driver. */
#include "kernels/cuda/launch.cuh"

#define DRIVE_WARPS 6U
#define DRIVE_LANES (DRIVE_WARPS * PT_SLICE)
#define REHEARSING_WARPS 2U
#define DRIVE_THREADS (DRIVE_LANES + REHEARSING_WARPS * PT_SLICE)

static_assert(PT_SUM_BINS == PT_SLICE && PT_MOST_DRIVEN_STRIPES <= PT_SLICE, "a lane for each");

/* A warp reads one sum with a lane for each stripe, and ends with a lane for each bin. Most bins are empty.
 */
static __device__ __forceinline__ void note_gain(const pt_drive_args *args, pt_sum_place place) {
    const uint32_t lane = threadIdx.x % PT_SLICE;
    uint64_t bins[PT_SUM_BINS];
    uint32_t filled = 0;
    PT_FOR_UNROLLED (bin, PT_SUM_BINS)
        bins[bin] = lane < args->stripes.count ? *pt_bin_of(args, place, lane, (uint32_t)bin) : 0;
    PT_FOR_UNROLLED (bin, PT_SUM_BINS)
        filled |= __any_sync(ALL_LANES, bins[bin] != 0) ? 1U << bin : 0U;
    uint64_t own = 0;
    for (; filled != 0; filled &= filled - 1) {
        const uint32_t bin = pt_lowest_bit(filled);
        uint64_t total = lane < args->stripes.count ? *pt_bin_of(args, place, lane, bin) : 0;
        PT_FOR_UNROLLED (round, 5)
            total += __shfl_xor_sync(ALL_LANES, total, 1 << round);
        own = lane == bin ? total : own;
    }
    pt_note_gain(args, place, lane, own);
}

/* False if the step did not run, and so has no gains. */
static __device__ __forceinline__ bool note_gains(const pt_drive_args *args, uint32_t index, uint32_t warp) {
    const uint32_t sums = pt_driver_sum_count(&args->drivers[index]);
    pt_sum_place place = pt_driver_sum(args, index, warp);
    wait_for_last_kernel();
    const uint64_t stop_age =
        args->forces.control->stop_age; /* a driver may lower it, but not to this step */
    for (uint32_t k = warp; k < sums; k += DRIVE_WARPS, place = pt_driver_sum(args, index, k))
        note_gain(args, place);
    return args->forces.age < stop_age;
}

/* Each instruction runs once, and a large step has pushed them all out of the caches. The last two stages
 * would wait for them three times as long as they work, so two more warps rehearse those meanwhile. */
struct drive_kernel : bounded<DRIVE_THREADS, 1> {
    static __device__ __forceinline__ void run(const pt_drive_args &args, uint32_t /* drivers */) {
        const uint32_t warp = threadIdx.x / PT_SLICE;
        const bool rehearses = warp >= DRIVE_WARPS;
        const pt_drive_lane own = {rehearses ? threadIdx.x % PT_SLICE : threadIdx.x,
                                   rehearses ? PT_SLICE : DRIVE_LANES, rehearses};
        if (!rehearses && !note_gains(&args, blockIdx.x, warp))
            return;
        PT_FOR_UNROLLED (stage, PT_DRIVE_STAGES) {
            if (!rehearses)
                asm volatile("barrier.sync 1, %0;" : : "n"(DRIVE_LANES) : "memory");
            if (!rehearses || warp - DRIVE_WARPS == (uint32_t)(PT_DRIVE_STAGES - 1 - stage))
                pt_drive(&args, blockIdx.x, stage, own);
        }
    }
};

cudaError_t pt_launch_drive(const cuda_device *cuda, uint32_t drivers, const pt_drive_args *args) {
    return launch<drive_kernel>(cuda, {drivers, DRIVE_THREADS, 0, true}, *args, drivers);
}
