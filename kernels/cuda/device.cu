/* The CUDA back end: device memory, one stream, and a thread for each particle in most passes. */
#include "kernels/cuda/lists.cuh"

#include <cub/device/device_scan.cuh>
#include <stdio.h>
#include <stdlib.h>
#include <type_traits>

#define DEFAULT_BLOCK_SIZE 128U
#define PROJECTING_THREADS (1U << 18)
#define MOST_TEAMS (1U << 15)
#define INBOX_BYTES 4096U

/* Any call can run out of memory, since a kernel is loaded at its first launch. */
static void check(pt_device *device, cudaError_t code, const char *doing, size_t bytes_wanted = 0) {
    if (code == cudaSuccess)
        return;
    if (code == cudaErrorMemoryAllocation && !pt_device_failed(device)) {
        pt_device_lacks(device, true, bytes_wanted);
        if (cudaMemGetInfo(&device->shortage.free, &device->shortage.gpu_total) != cudaSuccess)
            device->shortage.gpu_total = 0;
    }
    pt_device_fail(device, "the GPU failed while %s: %s", doing, cudaGetErrorString(code));
    (void)cudaGetLastError(); /* or another simulation's next launch would report it */
}

/* NULL after a failure. The current device belongs to the thread, and another simulation may have moved it.
 */
static cuda_device *enter(pt_device *device) {
    cuda_device *cuda = (cuda_device *)device;
    check(device, cudaSetDevice(cuda->base.gpu), "being selected");
    return pt_device_failed(device) ? NULL : cuda;
}

static void *allocate(pt_device *device, size_t bytes) {
    void *data = NULL;
    if (enter(device) == NULL)
        return NULL;
    check(device, cudaMalloc(&data, bytes), "allocating", bytes);
    return pt_device_failed(device) ? NULL : data;
}

/* Queued work may still use the memory, and cudaFree does not promise to wait for it. */
static void release(pt_device *device, void *data) {
    enter(device);
    check(device, cudaStreamSynchronize(((cuda_device *)device)->stream), "running");
    check(device, cudaFree(data), "freeing");
}

/* From pageable memory, the copy is staged before the call returns, so the caller may reuse `from`. */
static void upload(pt_device *device, void *to, const void *from, size_t bytes) {
    const cuda_device *cuda = enter(device);
    if (cuda != NULL && bytes > 0)
        check(device, cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, cuda->stream), "uploading");
}

static void download(pt_device *device, void *to, const void *from, size_t bytes) {
    const cuda_device *cuda = enter(device);
    if (cuda == NULL || bytes == 0)
        return;
    void *landing = bytes <= INBOX_BYTES ? cuda->inbox : to;
    check(device, cudaMemcpyAsync(landing, from, bytes, cudaMemcpyDeviceToHost, cuda->stream), "downloading");
    check(device, cudaStreamSynchronize(cuda->stream), "running");
    if (landing != to && !pt_device_failed(device))
        memcpy(to, landing, bytes);
}

static void copy(pt_device *device, void *to, const void *from, size_t bytes) {
    const cuda_device *cuda = enter(device);
    if (cuda != NULL && bytes > 0)
        check(device, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, cuda->stream), "copying");
}

static void fill(pt_device *device, void *data, int byte, size_t bytes) {
    const cuda_device *cuda = enter(device);
    if (cuda != NULL && bytes > 0)
        check(device, cudaMemsetAsync(data, byte, bytes, cuda->stream), "filling");
}

struct saturating_sum {
    __host__ __device__ uint32_t operator()(uint32_t a, uint32_t b) const {
        return a > PT_NONE - b ? PT_NONE : a + b;
    }
};

static cudaError_t scan_with(const cuda_device *cuda, void *memory, size_t *bytes, uint32_t *values,
                             uint32_t count) {
    return cub::DeviceScan::ExclusiveScan(memory, *bytes, values, values, saturating_sum(), 0U, count + 1,
                                          cuda->stream);
}

static void scan(pt_device *device, uint32_t *values, uint32_t count) {
    cuda_device *cuda = enter(device);
    if (cuda == NULL)
        return;
    size_t bytes = 0;
    check(device, scan_with(cuda, NULL, &bytes, values, count), "planning a scan");
    void *memory = pt_reserve(device, &cuda->scan_memory, bytes);
    if (!pt_device_failed(device))
        check(device, scan_with(cuda, memory, &bytes, values, count), "starting a scan");
}

/* `threads` is also the kernel's first argument. */
template <typename ARGS>
static cudaError_t launch(const cuda_device *cuda, void (*kernel)(uint32_t, ARGS), uint32_t threads,
                          const void *args, uint32_t shared_words_a_warp = 0) {
    const size_t shared_bytes = sizeof(uint32_t) * shared_words_a_warp * (cuda->block_size / PT_SLICE);
    kernel<<<(threads - 1) / cuda->block_size + 1, cuda->block_size, shared_bytes, cuda->stream>>>(
        threads, *(const ARGS *)args);
    return cudaGetLastError();
}

/* It is launched in plain stream order, so the last step is complete and visible before it starts. The next
 * step may then read that step's output at once, and waits only for the walls' forces. */
template <bool MESHES, bool MAPS, bool DRIVES>
static __global__ void __launch_bounds__(256, 2)
    wall_kernel(uint32_t lanes, const __grid_constant__ pt_wall_args args) {
    let_next_kernel_start();
    const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    const uint32_t team = MESHES ? PT_MESH_TEAM : 1;
    if (i < lanes)
        pt_wall_forces(&args, MESHES, MAPS, DRIVES, i / team, i % team);
}

template <bool MESHES, bool MAPS>
static cudaError_t launch_walls_with(const cuda_device *cuda, uint32_t count, const pt_wall_args *args) {
    return launch(cuda, args->has_drives ? wall_kernel<MESHES, MAPS, true> : wall_kernel<MESHES, MAPS, false>,
                  count * (MESHES ? PT_MESH_TEAM : 1), args);
}

static cudaError_t launch_walls(const cuda_device *cuda, uint32_t count, const pt_wall_args *args) {
    const bool meshes = args->triangles != NULL;
    if (args->sums.maps != NULL)
        return (meshes ? launch_walls_with<true, true> : launch_walls_with<false, true>)(cuda, count, args);
    return (meshes ? launch_walls_with<true, false> : launch_walls_with<false, false>)(cuda, count, args);
}

static __global__ void project_kernel(uint32_t threads, const __grid_constant__ pt_cast_args args) {
    const uint32_t first = blockIdx.x * blockDim.x + threadIdx.x;
    if (first < threads)
        pt_project_particles(&args, first, args.forces.now.spheres, threads);
}

/* A rebuild waits on memory, so its kernels gain from more warps though some registers spill. */
template <typename ARGS>
constexpr int resident_blocks = std::is_same_v<ARGS, pt_rebuild_args>  ? 4
                                : std::is_same_v<ARGS, pt_sample_args> ? 2
                                                                       : 0;

#define DEFINE_KERNEL(value, arguments, function)                                                            \
    static __global__ void __launch_bounds__(256, resident_blocks<arguments>)                                \
        function##_kernel(uint32_t count, const __grid_constant__ arguments args) {                          \
        const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;                                            \
        if (i < count)                                                                                       \
            function(&args, i);                                                                              \
    }
PT_PASSES(DEFINE_KERNEL, PT_NOTHING)

static cudaError_t launch_pass(const cuda_device *cuda, pt_pass pass, uint32_t count, const void *args) {
    const uint32_t team_threads = pt_least(count, MOST_TEAMS) * PT_SLICE;
#define CASE_OF(value, arguments, function)                                                                  \
    case value:                                                                                              \
        return launch(cuda, function##_kernel, count, args);
    switch (pass) {
        PT_PASSES(CASE_OF, PT_NOTHING)
    case PT_PASS_WALL_FORCES:
        return launch_walls(cuda, count, (const pt_wall_args *)args);
    case PT_PASS_STEP:
        return pt_launch_step(cuda, (const pt_step_args *)args);
    case PT_PASS_BONDS:
        return pt_launch_bonds(cuda, count, (const pt_step_args *)args);
    case PT_PASS_CLUMPS:
        return pt_launch_clumps(cuda, count, (const pt_step_args *)args);
    case PT_PASS_DRIVE:
        return pt_launch_drive(cuda, count, (const pt_drive_args *)args);
    case PT_PASS_SAVE:
        return launch(cuda, save_kernel, count, args);
    case PT_PASS_FIND:
        return launch(cuda,
                      ((const pt_rebuild_args *)args)->has_ties ? find_kernel<true> : find_kernel<false>,
                      count, args, CANDIDATES_A_WARP);
    case PT_PASS_COUNT_LONG:
        return launch(cuda, long_list_kernel<PT_PASS_COUNT_LONG>, team_threads, args, 1);
    case PT_PASS_LIST:
        return launch(cuda, list_kernel, count, args, CANDIDATES_A_WARP);
    case PT_PASS_LIST_LONG:
        return launch(cuda, long_list_kernel<PT_PASS_LIST_LONG>, team_threads, args, 1);
    case PT_PASS_CARRY:
        return launch(cuda, carry_kernel, count, args);
    case PT_PASS_PROJECT: /* each thread ends in atomics, so fewer threads take many particles each */
        return launch(cuda, project_kernel, pt_least(count, PROJECTING_THREADS), args);
    case PT_PASS_COUNT:
        break;
    }
    __builtin_unreachable();
}

static void run(pt_device *device, pt_pass pass, uint32_t count, const void *args) {
#define STARTING(value, arguments, name) "starting " #name,
    static const char *const doing[] = {PT_PASSES(STARTING, STARTING)};
    const cuda_device *cuda = enter(device);
    if (cuda != NULL && count > 0)
        check(device, launch_pass(cuda, pass, count, args), doing[pass]);
}

static void close_device(pt_device *device) {
    cuda_device *cuda = (cuda_device *)device;
    pt_release(device, &cuda->scan_memory);
    check(device, cudaFreeHost(cuda->inbox), "closing");
    check(device, cudaStreamDestroy(cuda->stream), "closing");
    free(cuda);
}

static void *allocate_host(pt_device *device, size_t bytes) {
    void *data = NULL;
    if (enter(device) != NULL && pt_can_fill(device, bytes) && cudaMallocHost(&data, bytes) == cudaSuccess)
        return data;
    (void)cudaGetLastError();
    return NULL;
}

static void release_host(void *data) {
    if (cudaFreeHost(data) != cudaSuccess)
        (void)cudaGetLastError();
}

static cudaError_t start(cuda_device *cuda) {
    cudaDeviceProp properties;
    cudaFuncAttributes kernel;
    cudaError_t code = cudaGetDeviceProperties(&properties, cuda->base.gpu);
    if (code != cudaSuccess)
        return code;
    snprintf(cuda->base.name, sizeof cuda->base.name, "%s", properties.name);
    code = cudaSetDevice(cuda->base.gpu);
    if (code == cudaSuccess) /* fails on a card that this build has no code for */
        code = cudaFuncGetAttributes(&kernel, project_kernel);
    cuda->can_overlap = code == cudaSuccess && kernel.ptxVersion * 10 >= OVERLAPPING_ARCHITECTURE;
    if (code == cudaSuccess)
        code = cudaMallocHost(&cuda->inbox, INBOX_BYTES);
    return code == cudaSuccess ? cudaStreamCreateWithFlags(&cuda->stream, cudaStreamNonBlocking) : code;
}

static void explain_refusal(cudaError_t code, int index, pt_no_gpu *refusal) {
    refusal->has_failed = code == cudaErrorMemoryAllocation || code == cudaErrorDevicesUnavailable ||
                          code == cudaErrorECCUncorrectable || code == cudaErrorSystemNotReady;
    if (code == cudaErrorInsufficientDriver)
        snprintf(refusal->why, sizeof refusal->why, "there is no NVIDIA driver for CUDA %d",
                 CUDART_VERSION / 1000);
    else if (code == cudaErrorMemoryAllocation)
        snprintf(refusal->why, sizeof refusal->why,
                 "CUDA ran out of memory as it started on GPU %d, which is full or held back by ulimit -v",
                 index);
    else
        snprintf(refusal->why, sizeof refusal->why, "GPU %d cannot be used: %s", index,
                 cudaGetErrorString(code));
}

pt_device *pt_open_cuda(int index, uint32_t block_size, pt_no_gpu *refusal) {
    static const pt_device_calls calls = {allocate, release, upload,       download,      copy,        fill,
                                          scan,     run,     close_device, allocate_host, release_host};
    cuda_device *cuda = (cuda_device *)calloc(1, sizeof *cuda);
    cudaError_t code = cudaErrorMemoryAllocation;
    if (cuda != NULL) {
        cuda->base.calls = &calls;
        cuda->base.is_gpu = true;
        cuda->base.gpu = index;
        cuda->block_size = block_size > 0 ? block_size : DEFAULT_BLOCK_SIZE;
        code = start(cuda);
        if (code == cudaSuccess)
            return &cuda->base;
        if (cuda->inbox != NULL)
            release_host(cuda->inbox);
    }
    free(cuda);
    (void)cudaGetLastError();
    explain_refusal(code, index, refusal);
    return NULL;
}
