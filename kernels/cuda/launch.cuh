/* What the files of the CUDA back end share: the device, and how the kernels of a step are launched. */
#ifndef PT_CUDA_LAUNCH_CUH
#define PT_CUDA_LAUNCH_CUH

#include "kernels/device/device.h"

#include <cuda_runtime.h>

#define ALL_LANES 0xFFFFFFFFU
#define OVERLAPPING_ARCHITECTURE 900

struct cuda_device {
    pt_device base;
    uint32_t block_size;
    bool can_overlap; /* see pt_launch_step */
    cudaStream_t stream;
    pt_buffer scan_memory;
    void *inbox; /* page-locked, so that a small download needs no staging by the driver */
};

cudaError_t pt_launch_step(const cuda_device *cuda, const pt_step_args *args);

static __device__ __forceinline__ void let_next_kernel_start() {
#if __CUDA_ARCH__ >= OVERLAPPING_ARCHITECTURE
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

static __device__ __forceinline__ void wait_for_last_kernel() {
#if __CUDA_ARCH__ >= OVERLAPPING_ARCHITECTURE
    asm volatile("griddepcontrol.wait;" : : : "memory");
#endif
}

#endif
