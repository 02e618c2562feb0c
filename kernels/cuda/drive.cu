/* The drive pass, with a block for each driver. */
#include "kernels/cuda/launch.cuh"

#define DRIVE_LANES 256U

static __global__ void __launch_bounds__(DRIVE_LANES, 1)
    drive_kernel(const __grid_constant__ pt_drive_args args) {
    wait_for_last_kernel();
    /* Another driver may end the batch meanwhile, but not before this step. */
    if (args.forces.age >= args.forces.control->stop_age)
        return;
    PT_FOR_UNROLLED (stage, PT_DRIVE_STAGES) {
        pt_drive(&args, blockIdx.x, stage, threadIdx.x, DRIVE_LANES);
        __syncthreads();
    }
}

cudaError_t pt_launch_drive(const cuda_device *cuda, uint32_t drivers, const pt_drive_args *args) {
    return launch_early(cuda, drive_kernel, drivers, DRIVE_LANES, 0, *args);
}
