/* Where the GPU allows, the kernels of a step start while the one before still runs, and wait only once they
 * need its results. CUDA calls this programmatic dependent launch. */
#ifndef PT_CUDA_OVERLAP_CUH
#define PT_CUDA_OVERLAP_CUH

#define OVERLAPPING_ARCHITECTURE 900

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

/* With a thread for each of `threads` items. */
static inline cudaLaunchConfig_t plan_early_launch(uint32_t threads, uint32_t block_size, bool can_overlap,
                                                   cudaStream_t stream, cudaLaunchAttribute *early) {
    early->id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early->val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t launch = {};
    launch.gridDim = (threads + block_size - 1) / block_size;
    launch.blockDim = block_size;
    launch.stream = stream;
    launch.attrs = early;
    launch.numAttrs = can_overlap ? 1 : 0;
    return launch;
}

#endif
