/* The drive pass, with a block for each driver. */
#include "kernels/cuda/launch.cuh"

#define DRIVE_LANES 256U
#define DRIVE_WARPS (DRIVE_LANES / PT_SLICE)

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

static __global__ void __launch_bounds__(DRIVE_LANES, 1)
    drive_kernel(const __grid_constant__ pt_drive_args args) {
    const uint32_t sums = pt_driver_sum_count(&args.drivers[blockIdx.x]);
    uint32_t k = threadIdx.x / PT_SLICE;
    pt_sum_place place = pt_driver_sum(&args, blockIdx.x, k);
    wait_for_last_kernel();
    /* Another driver may lower it meanwhile, but not to this step. A step that did not run has no gains. */
    const uint64_t stop_age = args.forces.control->stop_age;
    for (; k < sums; k += DRIVE_WARPS, place = pt_driver_sum(&args, blockIdx.x, k))
        note_gain(&args, place);
    if (args.forces.age >= stop_age)
        return;
    PT_FOR_UNROLLED (stage, PT_DRIVE_STAGES) {
        __syncthreads();
        pt_drive(&args, blockIdx.x, stage, threadIdx.x, DRIVE_LANES);
    }
}

cudaError_t pt_launch_drive(const cuda_device *cuda, uint32_t drivers, const pt_drive_args *args) {
    return launch_early(cuda, drive_kernel, drivers, DRIVE_LANES, 0, *args);
}
