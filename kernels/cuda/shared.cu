/* A GPU that an ensemble shares. A member's device queues all its work as launches, copies too, and the
 * streams run those of many members at once. Memory comes from a pool, since cudaFree would stall them all.
 */
#include "kernels/cuda/launch.cuh"
#include "kernels/sharing/dispatch.h"

#include <algorithm>
#include <cub/block/block_scan.cuh>
#include <stdlib.h>

#define COPY_THREADS 256U
#define BYTES_A_COPY_BLOCK 4096U
#define MOST_COPY_BLOCKS 256U
#define LARGEST_PIECE (PT_QUEUE_BYTES / 2) /* of an upload or a download */
#define SCAN_THREADS 1024U
#define SCANNED_EACH 4U

struct shared_stream {
    cudaStream_t stream;
    char *staged, *rows; /* page-locked, and its copy on the GPU */
};

struct pt_shared_gpu {
    cuda_device *first; /* the pattern for the members' devices. Its stream serves the pool */
    cudaMemPool_t pool;
    shared_stream streams[PT_STREAMS];
    pt_dispatcher *dispatcher;
};

struct member_device {
    cuda_device cuda;
    pt_shared_gpu *gpu;
    alignas(PT_ROW_ALIGNMENT) pt_launch_queue queue;
};

/* ---- Copies and scans, as kernels ---- */

enum copy_kind { COPY_WITHIN, COPY_UP, COPY_DOWN, COPY_FILL };

/* The bytes of an upload follow it in its row, and those of a download follow it among the replies. */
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
    copy_row row = *(const copy_row *)(rows.base + at);
    row.from = row.kind == COPY_UP ? rows.base + at + sizeof row : row.from;
    row.to = row.kind == COPY_DOWN ? rows.replies + at + sizeof row : row.to;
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
    const scan_row row = *(const scan_row *)(rows.base + rows.at[blockIdx.y]);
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
    pt_check_cuda(device, (cudaError_t)own->queue.failure, "running");
}

void *pt_defer_launch(const cuda_device *cuda, pt_launch launch, size_t row_bytes) {
    member_device *own = (member_device *)cuda;
    void *row = pt_queue_launch(&own->queue, launch, row_bytes);
    if (row != NULL)
        return row;
    wait(&own->cuda.base);
    return pt_queue_launch(&own->queue, launch, row_bytes);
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
        (cuda_device *)device, {(const void *)copy_kernel, blocks, COPY_THREADS, 0, 0}, sizeof row + carried);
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
    pt_launch_queue *queue = &((member_device *)device)->queue;
    for (size_t done = 0; done < bytes && !pt_device_failed(device); done += LARGEST_PIECE) {
        const size_t piece = std::min<size_t>(bytes - done, LARGEST_PIECE);
        defer_copy(device, {COPY_DOWN, 0, NULL, (const char *)from + done, piece});
        queue->reply = (char *)to + done;
        queue->reply_bytes = (uint32_t)piece;
        wait(device);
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
                                     {(const void *)scan_kernel, 1, SCAN_THREADS, 0, 0},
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
    pt_leave_dispatcher(((member_device *)device)->gpu->dispatcher);
    free(device);
}

/* Downloads go through the streams' own page-locked memory. */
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
    pt_join_dispatcher(gpu->dispatcher);
    return &own->cuda.base;
}

/* ---- The streams ---- */

static void run_group(void *context, uint32_t index, pt_launch_queue *const *queues, uint32_t count) {
    const pt_shared_gpu *gpu = (const pt_shared_gpu *)context;
    const shared_stream *own = &gpu->streams[index];
    pt_merge merge;
    const size_t bytes = pt_start_merge(&merge, queues, count, own->staged);
    cudaError_t code = cudaSetDevice(gpu->first->base.gpu);
    if (code == cudaSuccess)
        code = cudaMemcpyAsync(own->rows, own->staged, bytes, cudaMemcpyHostToDevice, own->stream);
    pt_launch launch;
    pt_rows rows = {own->rows, own->staged, {}, {}};
    void *parameters[] = {&rows};
    while (code == cudaSuccess && (count = pt_next_launch(&merge, &launch, &rows)) > 0)
        code = cudaLaunchKernel(launch.kernel, dim3(launch.blocks, count), launch.threads, parameters,
                                launch.shared_bytes, own->stream);
    const cudaError_t at_end = cudaStreamSynchronize(own->stream);
    pt_end_merge(&merge, own->staged, code != cudaSuccess ? code : at_end);
}

static cudaError_t open_stream(shared_stream *own, bool is_urgent) {
    int lowest = 0;
    int highest = 0;
    cudaError_t code = cudaDeviceGetStreamPriorityRange(&lowest, &highest);
    if (code == cudaSuccess)
        code =
            cudaStreamCreateWithPriority(&own->stream, cudaStreamNonBlocking, is_urgent ? highest : lowest);
    if (code == cudaSuccess)
        code = cudaMallocHost(&own->staged, PT_GROUP_BYTES);
    return code == cudaSuccess ? cudaMalloc(&own->rows, PT_GROUP_BYTES) : code;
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
    for (const shared_stream &own : gpu->streams) {
        (void)cudaFree(own.rows);
        (void)cudaFreeHost(own.staged);
        if (own.stream != NULL)
            (void)cudaStreamDestroy(own.stream);
    }
    if (gpu->pool != NULL)
        (void)cudaMemPoolDestroy(gpu->pool);
    (void)cudaGetLastError();
    first->calls->close(first);
    free(gpu);
}
