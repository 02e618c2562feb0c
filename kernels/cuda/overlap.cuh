/* Where the GPU allows, a step starts while the kernel before it still runs, and waits only once it needs
 * that one's results: at once after a step, and at its end after the walls. CUDA calls this programmatic
 * dependent launch. */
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

#endif
