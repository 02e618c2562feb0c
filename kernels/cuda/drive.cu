/* The drive pass, with a block for each driver. */
#include "kernels/cuda/launch.cuh"

#define DRIVE_LANES 256U
#define DRIVE_WARPS (DRIVE_LANES / PT_SLICE)
#define SECTOR_BYTES 32U

static_assert(PT_SUM_BINS == PT_SLICE && PT_MOST_DRIVEN_STRIPES <= PT_SLICE, "a lane for each");

/* A warp loads it, and does not wait. */
template <typename ITEM> static __device__ __forceinline__ void touch(const ITEM *item) {
    for (size_t at = threadIdx.x % PT_SLICE * SECTOR_BYTES; at < sizeof *item + SECTOR_BYTES;
         at += PT_SLICE * SECTOR_BYTES) {
        const char *word = (const char *)item + (at < sizeof *item ? at : sizeof *item - sizeof(uint32_t));
        asm volatile("prefetch.global.L1 [%0];" : : "l"(word));
    }
}

/* One lane does most of the work, and would wait for each of these in turn. The step writes none of them. */
static __device__ __forceinline__ void touch_inputs(const pt_drive_args *args, uint32_t index) {
    const pt_driver *driver = &args->drivers[index];
    const uint32_t warp = threadIdx.x / PT_SLICE;
    if (warp == DRIVE_WARPS - 1) {
        touch(driver);
        touch(&args->commands[index]);
        touch(&args->next_commands[index]);
        touch(&args->states[index]);
        touch(&args->next_states[index]);
        touch(&args->loads[pt_gauge_row(&args->forces.walls, index)]);
    }
    for (uint32_t k = DRIVE_WARPS - 2 - warp; k < driver->part_count; k += DRIVE_WARPS - 1) {
        const uint32_t part = args->parts[driver->first_part + k];
        const pt_wall *wall = &args->forces.walls.at[part];
        touch(&args->loads[part]);
        touch(wall);
        touch(&args->forces.walls.poses[wall->pose]);
        touch(&args->next_poses[wall->pose]);
        touch(&args->listed_poses[wall->pose]);
    }
}

/* A warp reads one sum with a lane for each stripe, and ends with a lane for each bin. Most bins are empty.
 */
static __device__ __forceinline__ void note_gains(const pt_drive_args *args, uint32_t index) {
    const uint32_t lane = threadIdx.x % PT_SLICE;
    for (uint32_t k = threadIdx.x / PT_SLICE; k < pt_driver_sum_count(&args->drivers[index]);
         k += DRIVE_WARPS) {
        const pt_sum_place place = pt_driver_sum(args, index, k);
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
}

static __global__ void __launch_bounds__(DRIVE_LANES, 1)
    drive_kernel(const __grid_constant__ pt_drive_args args) {
    touch_inputs(&args, blockIdx.x);
    wait_for_last_kernel();
    touch_inputs(&args, blockIdx.x); /* again, since waiting empties the nearest cache */
    /* Another driver may end the batch meanwhile, but not before this step. */
    if (args.forces.age >= args.forces.control->stop_age)
        return;
    note_gains(&args, blockIdx.x);
    PT_FOR_UNROLLED (stage, PT_DRIVE_STAGES) {
        __syncthreads();
        pt_drive(&args, blockIdx.x, stage, threadIdx.x, DRIVE_LANES);
    }
}

cudaError_t pt_launch_drive(const cuda_device *cuda, uint32_t drivers, const pt_drive_args *args) {
    return launch_early(cuda, drive_kernel, drivers, DRIVE_LANES, 0, *args);
}
