/* The device of one member of an ensemble. It queues all its work as launches, copies and scans too. */
#include "kernels/cuda/shared.cuh"
#include "kernels/sharing/chunks.h"

#include <algorithm>
#include <cub/block/block_scan.cuh>
#include <stdlib.h>

#define COPY_THREADS 256U
#define BYTES_A_COPY_BLOCK 4096U
#define MOST_COPY_BLOCKS 256U
#define LARGEST_PIECE (PT_QUEUE_BYTES - sizeof(copy_row)) /* of an upload or a download */
#define SCAN_THREADS 1024U
#define SCANNED_EACH 4U

struct member_device {
    cuda_device cuda;
    pt_shared_gpu *gpu;
    pt_chunk *chunks;
    pt_launch_queue queue;
};

/* ---- Copies and scans, as kernels ---- */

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

static __global__ void copy_kernel(const __grid_constant__ pt_launch_rows rows) {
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
static __global__ void __launch_bounds__(SCAN_THREADS)
    scan_kernel(const __grid_constant__ pt_launch_rows rows) {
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

/* ---- The device's calls ---- */

static void wait(pt_device *device) {
    member_device *own = (member_device *)device;
    if (own->queue.count == 0)
        return;
    pt_dispatch(own->gpu->dispatcher, &own->queue);
    pt_empty_queue(&own->queue);
    pt_check_cuda(device, (cudaError_t)own->queue.failure, "running");
}

static void *defer_launch(const cuda_device *cuda, pt_launch launch, size_t row_bytes) {
    member_device *own = (member_device *)cuda;
    while (!pt_queue_launch(&own->queue, &launch, row_bytes))
        wait(&own->cuda.base);
    return own->gpu->rows_on_host + launch.row;
}

static void free_chunk(pt_device *device, void *base) {
    wait(device);
    pt_check_cuda(device, cudaSetDevice(device->gpu), "being selected");
    pt_check_cuda(device, cudaFreeAsync(base, ((member_device *)device)->gpu->first->stream), "freeing");
}

static void add_chunk(member_device *own, size_t bytes) {
    pt_device *device = &own->cuda.base;
    cudaStream_t stream = own->gpu->first->stream;
    char *base = NULL;
    pt_check_cuda(device, cudaSetDevice(device->gpu), "being selected");
    pt_check_cuda(device, cudaMallocFromPoolAsync(&base, bytes, own->gpu->pool, stream), "allocating", bytes);
    pt_check_cuda(device, cudaStreamSynchronize(stream), "allocating");
    if (pt_device_failed(device) || pt_add_chunk(&own->chunks, base, bytes))
        return;
    pt_device_lacks(device, false, sizeof(pt_chunk));
    free_chunk(device, base);
}

static void *allocate(pt_device *device, size_t bytes) {
    member_device *own = (member_device *)device;
    void *data = pt_cut_from_chunks(own->chunks, bytes);
    if (data != NULL)
        return data;
    add_chunk(own, pt_chunk_bytes_for(bytes));
    return pt_cut_from_chunks(own->chunks, bytes);
}

static void release(pt_device *device, void *data) {
    void *emptied = pt_return_to_chunks(&((member_device *)device)->chunks, data);
    if (emptied != NULL)
        free_chunk(device, emptied);
}

/* Returns the place after the row. */
static void *defer_copy(pt_device *device, copy_row row) {
    const uint32_t blocks = (uint32_t)std::min<size_t>(row.bytes / BYTES_A_COPY_BLOCK + 1, MOST_COPY_BLOCKS);
    const size_t carried = row.kind == COPY_UP || row.kind == COPY_DOWN ? row.bytes : 0;
    copy_row *place = (copy_row *)defer_launch((cuda_device *)device,
                                               {(const void *)copy_kernel, blocks, COPY_THREADS, 0, false, 0},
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
        *(scan_row *)defer_launch((cuda_device *)device,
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
    own->cuda.defer = defer_launch;
    own->gpu = gpu;
    uint32_t place = 0;
    while (__atomic_test_and_set(&gpu->is_taken[place], __ATOMIC_ACQUIRE))
        place = (place + 1) % PT_MOST_SHARERS;
    own->queue.start = place * PT_QUEUE_BYTES;
    pt_join_dispatcher(gpu->dispatcher);
    return &own->cuda.base;
}
