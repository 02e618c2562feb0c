/* A GPU that an ensemble shares. A member's device queues all its work as launches, copies too, and the
 * streams run those of many members at once. Memory comes from a pool, since cudaFree would stall them all.
 */
#include "kernels/cuda/launch.cuh"
#include "kernels/sharing/dispatch.h"

#include <algorithm>
#include <cub/block/block_scan.cuh>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define COPY_THREADS 256U
#define BYTES_A_COPY_BLOCK 4096U
#define MOST_COPY_BLOCKS 256U
#define LARGEST_PIECE (PT_QUEUE_BYTES - sizeof(copy_row)) /* of an upload or a download */
#define SCAN_THREADS 1024U
#define SCANNED_EACH 4U

struct pt_shared_gpu {
    cuda_device *first; /* the pattern for the members' devices. Its stream serves the pool */
    cudaMemPool_t pool;
    cudaStream_t streams[PT_STREAMS];
    pt_dispatcher *dispatcher;
    char *rows_on_host, *rows_on_gpu; /* of all queues; the first is page-locked, and kernels reach it too */
    bool is_taken[PT_MOST_SHARERS];   /* for each queue */
};

struct member_device {
    cuda_device cuda;
    pt_shared_gpu *gpu;
    pt_launch_queue queue;
};

/* ---- Copies and scans, as kernels ---- */

/* The first launch of a group. `rows.blocks` has the bytes of each queue. */
static __global__ void fetch_kernel(const __grid_constant__ pt_rows rows) {
    const size_t k = (blockIdx.x * COPY_THREADS + threadIdx.x) * sizeof(uint4);
    if (k < rows.blocks[blockIdx.y])
        *(uint4 *)(rows.on_gpu + rows.at[blockIdx.y] + k) =
            *(const uint4 *)(rows.on_host + rows.at[blockIdx.y] + k);
}

enum copy_kind { COPY_WITHIN, COPY_UP, COPY_DOWN, COPY_FILL };

/* The bytes of an upload follow it in its row, and those of a download come to follow it on the host. */
struct alignas(PT_ROW_ALIGNMENT) copy_row {
    copy_kind kind;
    uint32_t pattern;
    char *to;
    const char *from;
    size_t bytes;
};

template <typename WORD> static __device__ __forceinline__ void copy_words(const copy_row &row) {
    for (size_t k = blockIdx.x * COPY_THREADS + threadIdx.x; k < row.bytes / sizeof(WORD);
         k += (size_t)gridDim.x * COPY_THREADS)
        ((WORD *)row.to)[k] = row.kind == COPY_FILL ? (WORD)row.pattern : ((const WORD *)row.from)[k];
}

static __global__ void copy_kernel(const __grid_constant__ pt_rows rows) {
    const size_t at = rows.at[blockIdx.y];
    copy_row row = *(const copy_row *)(rows.on_gpu + at);
    row.from = row.kind == COPY_UP ? rows.on_gpu + at + sizeof row : row.from;
    row.to = row.kind == COPY_DOWN ? rows.on_host + at + sizeof row : row.to;
    if (((uintptr_t)row.to | (uintptr_t)row.from | row.bytes) % sizeof(uint32_t) == 0)
        copy_words<uint32_t>(row);
    else
        copy_words<char>(row);
}

struct scan_row {
    uint32_t *values;
    uint32_t count;
};

/* A block for each member. */
static __global__ void __launch_bounds__(SCAN_THREADS) scan_kernel(const __grid_constant__ pt_rows rows) {
    using block_scan = cub::BlockScan<uint32_t, SCAN_THREADS, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ block_scan::TempStorage storage;
    const scan_row row = *(const scan_row *)(rows.on_gpu + rows.at[blockIdx.y]);
    uint32_t before = 0;
    for (size_t done = 0; done <= row.count; done += (size_t)SCAN_THREADS * SCANNED_EACH) {
        const size_t first = done + (size_t)threadIdx.x * SCANNED_EACH;
        uint32_t own[SCANNED_EACH];
        for (uint32_t k = 0; k < SCANNED_EACH; k++)
            own[k] = first + k < row.count ? row.values[first + k] : 0;
        uint32_t total = 0;
        block_scan(storage).ExclusiveScan(own, own, 0U, saturating_sum(), total);
        for (uint32_t k = 0; k < SCANNED_EACH; k++)
            if (first + k <= row.count)
                row.values[first + k] = saturating_sum()(before, own[k]);
        before = saturating_sum()(before, total);
        __syncthreads();
    }
}

/* ---- A member's device ---- */

static void wait(pt_device *device) {
    member_device *own = (member_device *)device;
    if (own->queue.count == 0)
        return;
    pt_dispatch(own->gpu->dispatcher, &own->queue);
    pt_empty_queue(&own->queue);
    pt_check_cuda(device, (cudaError_t)own->queue.failure, "running");
}

void *pt_defer_launch(const cuda_device *cuda, pt_launch launch, size_t row_bytes) {
    member_device *own = (member_device *)cuda;
    while (!pt_queue_launch(&own->queue, &launch, row_bytes))
        wait(&own->cuda.base);
    return own->gpu->rows_on_host + launch.row;
}

static void *allocate(pt_device *device, size_t bytes) {
    const pt_shared_gpu *gpu = ((member_device *)device)->gpu;
    void *data = NULL;
    pt_check_cuda(device, cudaSetDevice(device->gpu), "being selected");
    if (pt_device_failed(device))
        return NULL;
    pt_check_cuda(device, cudaMallocFromPoolAsync(&data, bytes, gpu->pool, gpu->first->stream), "allocating",
                  bytes);
    pt_check_cuda(device, cudaStreamSynchronize(gpu->first->stream), "allocating");
    return pt_device_failed(device) ? NULL : data;
}

static void release(pt_device *device, void *data) {
    wait(device);
    pt_check_cuda(device, cudaSetDevice(device->gpu), "being selected");
    pt_check_cuda(device, cudaFreeAsync(data, ((member_device *)device)->gpu->first->stream), "freeing");
}

/* Returns the place after the row. */
static void *defer_copy(pt_device *device, copy_row row) {
    const uint32_t blocks = (uint32_t)std::min<size_t>(row.bytes / BYTES_A_COPY_BLOCK + 1, MOST_COPY_BLOCKS);
    const size_t carried = row.kind == COPY_UP || row.kind == COPY_DOWN ? row.bytes : 0;
    copy_row *place = (copy_row *)pt_defer_launch(
        (cuda_device *)device, {(const void *)copy_kernel, blocks, COPY_THREADS, 0, false, 0},
        sizeof row + carried);
    *place = row;
    return place + 1;
}

static void upload(pt_device *device, void *to, const void *from, size_t bytes) {
    for (size_t done = 0; done < bytes && !pt_device_failed(device); done += LARGEST_PIECE) {
        const size_t piece = std::min<size_t>(bytes - done, LARGEST_PIECE);
        memcpy(defer_copy(device, {COPY_UP, 0, (char *)to + done, NULL, piece}), (const char *)from + done,
               piece);
    }
}

static void download(pt_device *device, void *to, const void *from, size_t bytes) {
    for (size_t done = 0; done < bytes && !pt_device_failed(device); done += LARGEST_PIECE) {
        const size_t piece = std::min<size_t>(bytes - done, LARGEST_PIECE);
        const void *reply = defer_copy(device, {COPY_DOWN, 0, NULL, (const char *)from + done, piece});
        wait(device);
        if (!pt_device_failed(device))
            memcpy((char *)to + done, reply, piece);
    }
}

static void copy(pt_device *device, void *to, const void *from, size_t bytes) {
    if (bytes > 0 && !pt_device_failed(device))
        defer_copy(device, {COPY_WITHIN, 0, (char *)to, (const char *)from, bytes});
}

static void fill(pt_device *device, void *data, int byte, size_t bytes) {
    if (bytes > 0 && !pt_device_failed(device))
        defer_copy(device, {COPY_FILL, 0x01010101U * (uint8_t)byte, (char *)data, NULL, bytes});
}

static void scan(pt_device *device, uint32_t *values, uint32_t count) {
    if (!pt_device_failed(device))
        *(scan_row *)pt_defer_launch((cuda_device *)device,
                                     {(const void *)scan_kernel, 1, SCAN_THREADS, 0, false, 0},
                                     sizeof(scan_row)) = {values, count};
}

static void run(pt_device *device, pt_pass pass, uint32_t count, const void *args) {
    member_device *own = (member_device *)device;
    if (count == 0 || pt_device_failed(device))
        return;
    (void)pt_launch_pass(&own->cuda, pass, count, args); /* which is only queued */
    own->queue.has_steps |= pass == PT_PASS_STEP;
}

static void close_device(pt_device *device) {
    const member_device *own = (member_device *)device;
    pt_leave_dispatcher(own->gpu->dispatcher);
    __atomic_clear(&own->gpu->is_taken[own->queue.start / PT_QUEUE_BYTES], __ATOMIC_RELEASE);
    free(device);
}

/* Downloads go through the queue's own page-locked memory. */
static void *allocate_host(pt_device * /* device */, size_t /* bytes */) {
    return NULL;
}

pt_device *pt_share_gpu(pt_shared_gpu *gpu) {
    static const pt_device_calls *const usual = gpu->first->base.calls;
    static const pt_device_calls calls = {allocate,
                                          release,
                                          upload,
                                          download,
                                          copy,
                                          fill,
                                          scan,
                                          run,
                                          close_device,
                                          allocate_host,
                                          free,
                                          usual->allocate_kept,
                                          usual->release_kept,
                                          wait};
    member_device *own = (member_device *)calloc(1, sizeof *own);
    if (own == NULL)
        return NULL;
    own->cuda = *gpu->first;
    own->cuda.base.calls = &calls;
    own->cuda.base.is_shared = true;
    own->gpu = gpu;
    uint32_t place = 0;
    while (__atomic_test_and_set(&gpu->is_taken[place], __ATOMIC_ACQUIRE))
        place = (place + 1) % PT_MOST_SHARERS;
    own->queue.start = place * PT_QUEUE_BYTES;
    pt_join_dispatcher(gpu->dispatcher);
    return &own->cuda.base;
}

/* ---- The streams ---- */

static cudaError_t fetch_rows(cudaStream_t stream, pt_launch_queue *const *queues, uint32_t count,
                              pt_rows rows) {
    uint32_t most = 0;
    for (uint32_t k = 0; k < count; k++) {
        rows.at[k] = queues[k]->start;
        rows.blocks[k] = queues[k]->bytes;
        most = std::max(most, queues[k]->bytes);
    }
    fetch_kernel<<<dim3(most / (COPY_THREADS * sizeof(uint4)) + 1, count), COPY_THREADS, 0, stream>>>(rows);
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
    const cudaError_t at_end = cudaStreamSynchronize(stream);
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
        if (k < pt_knob("K_S", 3) || (k >= PT_STEP_STREAMS && k - PT_STEP_STREAMS < pt_knob("K_E", 2)))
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
