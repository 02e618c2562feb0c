/* What the files of the CUDA back end share: the device, and how kernels are launched. */
#ifndef PT_CUDA_LAUNCH_CUH
#define PT_CUDA_LAUNCH_CUH

#include "kernels/device/device.h"
#include "kernels/sharing/queue.h"

#include <cuda_runtime.h>

#define ALL_LANES 0xFFFFFFFFU
#define OVERLAPPING_ARCHITECTURE 900

struct cuda_device {
    pt_device base;
    uint32_t block_size;
    bool can_overlap; /* see launch_shape */
    cudaStream_t stream;
    pt_buffer scan_memory;
    void *inbox; /* page-locked, so that a small download needs no staging by the driver */
    /* If it is shared: queues a launch, and returns the place for its row. */
    void *(*defer)(const cuda_device *cuda, pt_launch launch, size_t row_bytes);
};

cudaError_t pt_launch_pass(const cuda_device *cuda, pt_pass pass, uint32_t count, const void *args);
cudaError_t pt_launch_step(const cuda_device *cuda, const pt_step_args *args);
cudaError_t pt_launch_bonds(const cuda_device *cuda, uint32_t spheres, const pt_step_args *args);
cudaError_t pt_launch_clumps(const cuda_device *cuda, uint32_t clumps, const pt_step_args *args);
cudaError_t pt_launch_drive(const cuda_device *cuda, uint32_t drivers, const pt_drive_args *args);

/* device.cu. Any call can run out of memory, since a kernel is loaded at its first launch. */
void pt_check_cuda(pt_device *device, cudaError_t code, const char *doing, size_t bytes_wanted = 0);
void pt_explain_refusal(cudaError_t code, int index, pt_no_gpu *refusal);

static inline cudaError_t pt_start_kernel(cudaStream_t stream, const pt_launch &launch, uint32_t rows,
                                          void **parameters) {
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config = {
        dim3(launch.blocks, rows), launch.threads, launch.shared_bytes, stream, &early,
        launch.is_early ? 1U : 0U};
    return cudaLaunchKernelExC(&config, launch.kernel, parameters);
}

struct saturating_sum {
    __host__ __device__ uint32_t operator()(uint32_t a, uint32_t b) const {
        return a > PT_NONE - b ? PT_NONE : a + b;
    }
};

/* A kernel is a struct with these bounds, and `run(args, part)`. The second argument tells how the work is
 * divided among the blocks, since gridDim.x may be another member's. */
template <int THREADS, int BLOCKS = 0> struct bounded {
    static constexpr int most_threads = THREADS, resident_blocks = BLOCKS;
};

template <typename KERNEL, typename ARGS, typename PART>
static __global__ void __launch_bounds__(KERNEL::most_threads, KERNEL::resident_blocks)
    alone(const __grid_constant__ ARGS args, const PART part) {
    KERNEL::run(args, part);
}

template <typename ARGS, typename PART> struct alignas(PT_ROW_ALIGNMENT) row_of {
    ARGS args;
    PART part;
};

/* For the members of an ensemble, each of which has a row of blocks. */
template <typename KERNEL, typename ARGS, typename PART>
static __global__ void __launch_bounds__(KERNEL::most_threads, KERNEL::resident_blocks)
    together(const __grid_constant__ pt_launch_rows rows) {
    __shared__ row_of<ARGS, PART> row;
    if (blockIdx.x >= rows.blocks[blockIdx.y])
        return;
    for (uint32_t k = threadIdx.x; k < sizeof row / sizeof(uint4); k += blockDim.x)
        ((uint4 *)&row)[k] = __ldg((const uint4 *)(rows.on_gpu + rows.at[blockIdx.y]) + k);
    __syncthreads();
    KERNEL::run(row.args, row.part);
}

struct launch_shape {
    uint32_t blocks, threads, shared_bytes;
    /* Where the GPU allows, the kernel starts while the one before still runs, and waits only once it needs
     * that one's results. CUDA calls this programmatic dependent launch. */
    bool is_early;
};

template <typename KERNEL, typename ARGS, typename PART>
static cudaError_t launch(const cuda_device *cuda, launch_shape shape, const ARGS &args, PART part) {
    pt_launch wanted = {(const void *)alone<KERNEL, ARGS, PART>,
                        shape.blocks,
                        shape.threads,
                        shape.shared_bytes,
                        shape.is_early && cuda->can_overlap,
                        0};
    void *parameters[] = {(void *)&args, &part};
    if (!cuda->base.is_shared)
        return pt_start_kernel(cuda->stream, wanted, 1, parameters);
    wanted.kernel = (const void *)together<KERNEL, ARGS, PART>;
    auto *row = (row_of<ARGS, PART> *)cuda->defer(cuda, wanted, sizeof(row_of<ARGS, PART>));
    row->args = args;
    row->part = part;
    return cudaSuccess;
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
