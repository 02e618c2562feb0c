/* The CUDA back end: device memory, and one stream. */
#include "kernels/cuda/launch.cuh"

#include <cub/device/device_scan.cuh>
#include <stdio.h>
#include <stdlib.h>

#define DEFAULT_BLOCK_SIZE 128U
#define INBOX_BYTES 4096U

void pt_check_cuda(pt_device *device, cudaError_t code, const char *doing, size_t bytes_wanted) {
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
    pt_check_cuda(device, cudaSetDevice(cuda->base.gpu), "being selected");
    return pt_device_failed(device) ? NULL : cuda;
}

static void *allocate(pt_device *device, size_t bytes) {
    void *data = NULL;
    if (enter(device) == NULL)
        return NULL;
    pt_check_cuda(device, cudaMalloc(&data, bytes), "allocating", bytes);
    return pt_device_failed(device) ? NULL : data;
}

/* Queued work may still use the memory, and cudaFree does not promise to wait for it. */
static void release(pt_device *device, void *data) {
    enter(device);
    pt_check_cuda(device, cudaStreamSynchronize(((cuda_device *)device)->stream), "running");
    pt_check_cuda(device, cudaFree(data), "freeing");
}

/* From pageable memory, the copy is staged before the call returns, so the caller may reuse `from`. */
static void upload(pt_device *device, void *to, const void *from, size_t bytes) {
    const cuda_device *cuda = enter(device);
    if (cuda != NULL && bytes > 0)
        pt_check_cuda(device, cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, cuda->stream),
                      "uploading");
}

static void download(pt_device *device, void *to, const void *from, size_t bytes) {
    const cuda_device *cuda = enter(device);
    if (cuda == NULL || bytes == 0)
        return;
    void *landing = bytes <= INBOX_BYTES ? cuda->inbox : to;
    pt_check_cuda(device, cudaMemcpyAsync(landing, from, bytes, cudaMemcpyDeviceToHost, cuda->stream),
                  "downloading");
    pt_check_cuda(device, cudaStreamSynchronize(cuda->stream), "running");
    if (landing != to && !pt_device_failed(device))
        memcpy(to, landing, bytes);
}

static void copy(pt_device *device, void *to, const void *from, size_t bytes) {
    const cuda_device *cuda = enter(device);
    if (cuda != NULL && bytes > 0)
        pt_check_cuda(device, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, cuda->stream),
                      "copying");
}

static void fill(pt_device *device, void *data, int byte, size_t bytes) {
    const cuda_device *cuda = enter(device);
    if (cuda != NULL && bytes > 0)
        pt_check_cuda(device, cudaMemsetAsync(data, byte, bytes, cuda->stream), "filling");
}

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
    pt_check_cuda(device, scan_with(cuda, NULL, &bytes, values, count), "planning a scan");
    void *memory = pt_reserve(device, &cuda->scan_memory, bytes);
    if (!pt_device_failed(device))
        pt_check_cuda(device, scan_with(cuda, memory, &bytes, values, count), "starting a scan");
}

static void run(pt_device *device, pt_pass pass, uint32_t count, const void *args) {
#define STARTING(value, arguments, name) "starting " #name,
    static const char *const doing[] = {PT_PASSES(STARTING, STARTING)};
    const cuda_device *cuda = enter(device);
    if (cuda != NULL && count > 0)
        pt_check_cuda(device, pt_launch_pass(cuda, pass, count, args), doing[pass]);
}

static void close_device(pt_device *device) {
    cuda_device *cuda = (cuda_device *)device;
    pt_release(device, &cuda->scan_memory);
    pt_check_cuda(device, cudaFreeHost(cuda->inbox), "closing");
    pt_check_cuda(device, cudaStreamDestroy(cuda->stream), "closing");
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

static void *allocate_kept(pt_device *device, size_t bytes) {
    void *data = NULL;
    if (enter(device) != NULL && cudaMalloc(&data, bytes) == cudaSuccess)
        return data;
    (void)cudaGetLastError();
    return NULL;
}

/* A library that was lent the memory may still use it on a stream of its own. cudaFree waits for those. */
static void release_kept(void *data) {
    if (cudaFree(data) != cudaSuccess)
        (void)cudaGetLastError();
}

static void wait(pt_device *device) {
    const cuda_device *cuda = enter(device);
    if (cuda == NULL)
        return;
    pt_check_cuda(device, cudaStreamSynchronize(cudaStreamLegacy), "waiting for the default stream");
    pt_check_cuda(device, cudaStreamSynchronize(cuda->stream), "running");
}

static __global__ void trial_kernel() {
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
        code = cudaFuncGetAttributes(&kernel, trial_kernel);
    cuda->can_overlap = code == cudaSuccess && kernel.ptxVersion * 10 >= OVERLAPPING_ARCHITECTURE;
    if (code == cudaSuccess)
        code = cudaMallocHost(&cuda->inbox, INBOX_BYTES);
    return code == cudaSuccess ? cudaStreamCreateWithFlags(&cuda->stream, cudaStreamNonBlocking) : code;
}

void pt_explain_refusal(cudaError_t code, int index, pt_no_gpu *refusal) {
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
    static const pt_device_calls calls = {
        allocate, release,      upload,        download,     copy,          fill,         scan,
        run,      close_device, allocate_host, release_host, allocate_kept, release_kept, wait};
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
    pt_explain_refusal(code, index, refusal);
    return NULL;
}
