/* The streams of a GPU that an ensemble shares. Each runs the launches of a group of members at once. */
#include "kernels/cuda/shared.cuh"

#include <algorithm>
#include <stdlib.h>

#define FETCH_THREADS 256U

/* The first launch of a group. `rows.blocks` has the bytes of each queue. */
static __global__ void fetch_kernel(const __grid_constant__ pt_launch_rows rows) {
    const size_t k = (blockIdx.x * FETCH_THREADS + threadIdx.x) * sizeof(uint4);
    if (k < rows.blocks[blockIdx.y])
        *(uint4 *)(rows.on_gpu + rows.at[blockIdx.y] + k) =
            *(const uint4 *)(rows.on_host + rows.at[blockIdx.y] + k);
}

static cudaError_t fetch_rows(cudaStream_t stream, pt_launch_queue *const *queues, uint32_t count,
                              pt_launch_rows rows) {
    uint32_t most = 0;
    for (uint32_t k = 0; k < count; k++) {
        rows.at[k] = queues[k]->start;
        rows.blocks[k] = queues[k]->bytes;
        most = std::max(most, queues[k]->bytes);
    }
    fetch_kernel<<<dim3(most / (FETCH_THREADS * sizeof(uint4)) + 1, count), FETCH_THREADS, 0, stream>>>(rows);
    return cudaGetLastError();
}

static void run_group(void *context, uint32_t index, pt_launch_queue *const *queues, uint32_t count) {
    const pt_shared_gpu *gpu = (const pt_shared_gpu *)context;
    const shared_stream own = gpu->streams[index];
    pt_launch_rows rows = {gpu->rows_on_host, gpu->rows_on_gpu, {}, {}};
    cudaError_t code = cudaSetDevice(gpu->first->base.gpu);
    if (code == cudaSuccess)
        code = fetch_rows(own.stream, queues, count, rows);
    pt_merge merge = {queues, count, {}, 0};
    pt_launch launch;
    void *parameters[] = {&rows};
    for (uint32_t served = 0; code == cudaSuccess && (served = pt_next_launch(&merge, &launch, &rows)) > 0;)
        code = pt_start_kernel(own.stream, launch, served, parameters);
    /* After a failure too, since the members then free what the launches so far use. */
    cudaError_t at_end = cudaEventRecord(own.end, own.stream);
    if (at_end == cudaSuccess)
        at_end = cudaEventSynchronize(own.end);
    (void)cudaGetLastError(); /* or the next group would have it */
    for (uint32_t k = 0; k < count; k++)
        queues[k]->failure = code != cudaSuccess ? code : at_end;
}

static cudaError_t open_stream(shared_stream *own, bool is_urgent) {
    int lowest = 0;
    int highest = 0;
    cudaError_t code = cudaDeviceGetStreamPriorityRange(&lowest, &highest);
    if (code == cudaSuccess)
        code =
            cudaStreamCreateWithPriority(&own->stream, cudaStreamNonBlocking, is_urgent ? highest : lowest);
    const unsigned flags = cudaEventDisableTiming | (pt_may_spin() ? 0 : cudaEventBlockingSync);
    return code == cudaSuccess ? cudaEventCreateWithFlags(&own->end, flags) : code;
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
        code = open_stream(&gpu->streams[k], k >= PT_STEP_STREAMS);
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
    (void)cudaFree(gpu->rows_on_gpu);
    (void)cudaFreeHost(gpu->rows_on_host);
    for (const shared_stream &own : gpu->streams) {
        if (own.end != NULL)
            (void)cudaEventDestroy(own.end);
        if (own.stream != NULL)
            (void)cudaStreamDestroy(own.stream);
    }
    if (gpu->pool != NULL)
        (void)cudaMemPoolDestroy(gpu->pool);
    (void)cudaGetLastError();
    first->calls->close(first);
    free(gpu);
}
