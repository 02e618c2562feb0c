#include "kernels/sharing/queue.h"

#include <string.h>

static uint32_t aligned(size_t bytes) {
    return (uint32_t)(bytes + PT_ROW_ALIGNMENT - 1) / PT_ROW_ALIGNMENT * PT_ROW_ALIGNMENT;
}

void *pt_queue_launch(pt_launch_queue *queue, pt_launch launch, size_t row_bytes) {
    launch.row = aligned(queue->bytes);
    if (queue->count == PT_QUEUE_LAUNCHES || launch.row + row_bytes > PT_QUEUE_BYTES)
        return NULL;
    queue->launches[queue->count++] = launch;
    queue->bytes = launch.row + (uint32_t)row_bytes;
    return queue->rows + launch.row;
}

size_t pt_start_merge(pt_merge *merge, pt_launch_queue *const *queues, uint32_t count, char *staged) {
    *merge = (pt_merge){.queues = queues, .count = count};
    uint32_t bytes = 0;
    for (uint32_t k = 0; k < count; k++) {
        merge->start[k] = bytes;
        memcpy(staged + bytes, queues[k]->rows, queues[k]->bytes - queues[k]->reply_bytes);
        bytes += aligned(queues[k]->bytes);
    }
    return bytes;
}

static uint32_t left_of(const pt_merge *merge, uint32_t k) {
    return merge->queues[k]->count - merge->done[k];
}

/* The queue with the most left chooses the kernel. So one that starts with the end of a rebuild catches up
 * with the rest, and they then step together. */
uint32_t pt_next_launch(pt_merge *merge, pt_launch *launch, pt_rows *rows) {
    uint32_t leader = 0;
    for (uint32_t k = 1; k < merge->count; k++)
        leader = left_of(merge, k) > left_of(merge, leader) ? k : leader;
    if (left_of(merge, leader) == 0)
        return 0;
    *launch = merge->queues[leader]->launches[merge->done[leader]];
    uint32_t count = 0;
    for (uint32_t k = 0; k < merge->count; k++) {
        const pt_launch *next = &merge->queues[k]->launches[merge->done[k]];
        if (left_of(merge, k) == 0 || next->kernel != launch->kernel)
            continue;
        rows->at[count] = merge->start[k] + next->row;
        rows->blocks[count++] = next->blocks;
        launch->blocks = next->blocks > launch->blocks ? next->blocks : launch->blocks;
        merge->done[k]++;
    }
    return count;
}

void pt_end_merge(const pt_merge *merge, const char *staged, int failure) {
    for (uint32_t k = 0; k < merge->count; k++) {
        pt_launch_queue *queue = merge->queues[k];
        if (queue->reply_bytes > 0 && failure == 0)
            memcpy(queue->reply, staged + merge->start[k] + queue->bytes - queue->reply_bytes,
                   queue->reply_bytes);
        queue->bytes = queue->count = queue->reply_bytes = 0;
        queue->has_steps = false;
        queue->failure = failure;
    }
}
