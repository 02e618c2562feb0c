/* The streams of a GPU that an ensemble shares. Each runs the launches of a group of members at once. */
#include "kernels/cuda/shared.cuh"

#include <algorithm>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define FETCH_THREADS 256U

/* The first launch of a group. `rows.blocks` has the bytes of each queue. */
static __global__ void fetch_kernel(const __grid_constant__ pt_rows rows) {
    const size_t k = (blockIdx.x * FETCH_THREADS + threadIdx.x) * sizeof(uint4);
    if (k < rows.blocks[blockIdx.y])
        *(uint4 *)(rows.on_gpu + rows.at[blockIdx.y] + k) =
            *(const uint4 *)(rows.on_host + rows.at[blockIdx.y] + k);
}

static cudaError_t fetch_rows(cudaStream_t stream, pt_launch_queue *const *queues, uint32_t count,
                              pt_rows rows) {
    uint32_t most = 0;
    for (uint32_t k = 0; k < count; k++) {
        rows.at[k] = queues[k]->start;
        rows.blocks[k] = queues[k]->bytes;
        most = std::max(most, queues[k]->bytes);
    }
    fetch_kernel<<<dim3(most / (FETCH_THREADS * sizeof(uint4)) + 1, count), FETCH_THREADS, 0, stream>>>(rows);
    return cudaGetLastError();
}

static double now_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
static double t_launch, t_sync, n_launch, n_groups;

static void run_group(void *context, uint32_t index, pt_launch_queue *const *queues, uint32_t count) {
    const pt_shared_gpu *gpu = (const pt_shared_gpu *)context;
    cudaStream_t stream = gpu->streams[index];
    pt_rows rows = {gpu->rows_on_host, gpu->rows_on_gpu, {}, {}};
    const double t0 = now_s();
    const bool early = pt_knob("K_PDL", 1);
    double n = 0;
    cudaError_t code = cudaSetDevice(gpu->first->base.gpu);
    if (code == cudaSuccess)
        code = fetch_rows(stream, queues, count, rows);
    pt_merge merge = {queues, count, {}, 0};
    pt_launch launch;
    void *parameters[] = {&rows};
    for (uint32_t served = 0; code == cudaSuccess && (served = pt_next_launch(&merge, &launch, &rows)) > 0;) {
        launch.is_early &= early;
        n++;
        code = pt_start_kernel(stream, launch, served, parameters);
    }
    const double t1 = now_s();
    cudaError_t at_end = cudaEventRecord(gpu->ends[index], stream);
    at_end = at_end == cudaSuccess ? cudaEventSynchronize(gpu->ends[index]) : at_end;
    if (index < PT_STEP_STREAMS) {
        t_launch += t1 - t0;
        t_sync += now_s() - t1;
        n_launch += n;
        n_groups++;
    }
    for (uint32_t k = 0; k < count; k++)
        queues[k]->failure = code != cudaSuccess ? code : at_end;
}

static cudaError_t open_stream(cudaStream_t *stream, bool is_urgent) {
    int lowest = 0;
    int highest = 0;
    const cudaError_t code = cudaDeviceGetStreamPriorityRange(&lowest, &highest);
    return code != cudaSuccess
               ? code
               : cudaStreamCreateWithPriority(stream, cudaStreamNonBlocking, is_urgent ? highest : lowest);
}

static cudaError_t start(pt_shared_gpu *gpu, size_t *free_bytes) {
    cudaMemPoolProps properties = {};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, gpu->first->base.gpu};
    uint64_t kept = UINT64_MAX;
    cudaError_t code = cudaMemPoolCreate(&gpu->pool, &properties);
    if (code == cudaSuccess)
        code = cudaMemPoolSetAttribute(gpu->pool, cudaMemPoolAttrReleaseThreshold, &kept);
    for (uint32_t k = 0; k < PT_STREAMS && code == cudaSuccess; k++)
        if (k < pt_knob("K_S", 3) || (k >= PT_STEP_STREAMS && k - PT_STEP_STREAMS < pt_knob("K_E", 2))) {
            code = open_stream(&gpu->streams[k], k >= PT_STEP_STREAMS);
            cudaEventCreateWithFlags(
                &gpu->ends[k],
                cudaEventDisableTiming |
                    (pt_knob("K_BLOCK", 0) > (k >= PT_STEP_STREAMS ? 1 : 0) ? cudaEventBlockingSync : 0));
        }
    if (code == cudaSuccess)
        code = cudaMallocHost(&gpu->rows_on_host, (size_t)PT_MOST_SHARERS * PT_QUEUE_BYTES);
    if (code == cudaSuccess)
        code = cudaMalloc(&gpu->rows_on_gpu, (size_t)PT_MOST_SHARERS * PT_QUEUE_BYTES);
    size_t total = 0;
    if (code == cudaSuccess)
        code = cudaMemGetInfo(free_bytes, &total);
    if (code == cudaSuccess)
        gpu->dispatcher = pt_start_dispatcher(run_group, gpu);
    return code == cudaSuccess && gpu->dispatcher == NULL ? cudaErrorMemoryAllocation : code;
}

pt_shared_gpu *pt_open_shared_gpu(int index, uint32_t block_size, size_t *free_bytes, pt_no_gpu *refusal) {
    pt_device *first = pt_open_cuda(index, block_size, refusal);
    if (first == NULL)
        return NULL;
    pt_shared_gpu *gpu = (pt_shared_gpu *)calloc(1, sizeof *gpu);
    if (gpu == NULL) {
        first->calls->close(first);
        pt_explain_refusal(cudaErrorMemoryAllocation, index, refusal);
        return NULL;
    }
    gpu->first = (cuda_device *)first;
    const cudaError_t code = start(gpu, free_bytes);
    if (code == cudaSuccess)
        return gpu;
    pt_close_shared_gpu(gpu);
    pt_explain_refusal(code, index, refusal);
    return NULL;
}

/* Failures are passed over: every member has had its results, or its own failure. */
void pt_close_shared_gpu(pt_shared_gpu *gpu) {
    pt_device *first = &gpu->first->base;
    if (gpu->dispatcher != NULL)
        pt_stop_dispatcher(gpu->dispatcher);
    first->calls->wait(first);
    if (pt_knob("K_SAY", 0))
        printf(" {%.0f l in %.0f, sync %.0f}", n_launch / n_groups, 1e6 * t_launch / n_groups,
               1e6 * t_sync / n_groups);
    t_launch = t_sync = n_launch = n_groups = 0;
    (void)cudaFree(gpu->rows_on_gpu);
    (void)cudaFreeHost(gpu->rows_on_host);
    for (cudaStream_t stream : gpu->streams)
        if (stream != NULL)
            (void)cudaStreamDestroy(stream);
    if (gpu->pool != NULL)
        (void)cudaMemPoolDestroy(gpu->pool);
    (void)cudaGetLastError();
    first->calls->close(first);
    free(gpu);
}
