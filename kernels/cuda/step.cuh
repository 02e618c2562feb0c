#ifndef PT_CUDA_STEP_CUH
#define PT_CUDA_STEP_CUH

#include "kernels/device/device.h"

#define ALL_LANES 0xFFFFFFFFU

#include <cuda_runtime.h>

cudaError_t pt_launch_step(const pt_step_args *args, uint32_t block_size, bool starts_early,
                           cudaStream_t stream);

#endif
