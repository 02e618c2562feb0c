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
    bool can_overlap; /* see launch_early */
    cudaStream_t stream;
    pt_buffer scan_memory;
    void *inbox; /* page-locked, so that a small download needs no staging by the driver */
};

cudaError_t pt_launch_step(const cuda_device *cuda, const pt_step_args *args);
cudaError_t pt_launch_bonds(const cuda_device *cuda, uint32_t spheres, const pt_step_args *args);
cudaError_t pt_launch_clumps(const cuda_device *cuda, uint32_t clumps, const pt_step_args *args);
cudaError_t pt_launch_drive(const cuda_device *cuda, uint32_t drivers, const pt_drive_args *args);

/* Where the GPU allows, the kernel starts while the one before still runs, and waits only once it needs that
 * one's results. CUDA calls this programmatic dependent launch. */
template <typename... ARGS>
static cudaError_t launch_early(const cuda_device *cuda, void (*kernel)(ARGS...), uint32_t blocks,
                                uint32_t threads, size_t shared_bytes, const ARGS &...args) {
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t launch = {};
    launch.gridDim = blocks;
    launch.blockDim = threads;
    launch.dynamicSmemBytes = shared_bytes;
    launch.stream = cuda->stream;
    launch.attrs = &early;
    launch.numAttrs = cuda->can_overlap ? 1 : 0;
    return cudaLaunchKernelEx(&launch, kernel, args...);
}

static __device__ __forceinline__ void prefetch(const void *address) {
    asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
}

/* Of a clump's centre, or of a bonded sphere. */
static __device__ __forceinline__ void prefetch_motion(const pt_arrays *now, uint32_t i) {
    prefetch(&now->states.motion[i]);
    prefetch(&now->states.rotation[i]);
    prefetch((const pt_orientation *)now->fields.at[PT_ORIENTATION] + i);
}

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
