#include "kernels/sharing/queue.h"

bool pt_queue_launch(pt_launch_queue *queue, pt_launch *launch, size_t row_bytes) {
    if (queue->count == PT_QUEUE_LAUNCHES || queue->bytes + row_bytes > PT_QUEUE_BYTES)
        return false;
    launch->row = queue->start + queue->bytes;
    queue->launches[queue->count++] = *launch;
    queue->bytes += (uint32_t)(row_bytes + PT_ROW_ALIGNMENT - 1) / PT_ROW_ALIGNMENT * PT_ROW_ALIGNMENT;
    return true;
}

void pt_empty_queue(pt_launch_queue *queue) {
    queue->bytes = queue->count = 0;
    queue->has_steps = false;
}

static uint32_t left_of(const pt_merge *merge, uint32_t k) {
    return merge->queues[k]->count - merge->done[k];
}

/* The queue with the most left chooses the kernel. So one that starts with the end of a rebuild catches up
 * with the rest, and they then step together. */
uint32_t pt_next_launch(pt_merge *merge, pt_launch *launch, pt_launch_rows *rows) {
    uint32_t leader = 0;
    for (uint32_t k = 1; k < merge->count; k++)
        leader = left_of(merge, k) > left_of(merge, leader) ? k : leader;
    if (left_of(merge, leader) == 0)
        return 0;
    *launch = merge->queues[leader]->launches[merge->done[leader]];
    uint32_t count = 0;
    uint64_t served = 0;
    for (uint32_t k = 0; k < merge->count; k++) {
        const pt_launch *next = &merge->queues[k]->launches[merge->done[k]];
        if (left_of(merge, k) == 0 || next->kernel != launch->kernel)
            continue;
        rows->at[count] = next->row;
        rows->blocks[count++] = next->blocks;
        launch->blocks = next->blocks > launch->blocks ? next->blocks : launch->blocks;
        launch->shared_bytes =
            next->shared_bytes > launch->shared_bytes ? next->shared_bytes : launch->shared_bytes;
        merge->done[k]++;
        served |= (uint64_t)1 << k;
    }
    /* An early kernel waits only for the one before it, which must then be that of each of its rows. */
    launch->is_early &= (served & ~merge->in_last) == 0;
    merge->in_last = served;
    return count;
}
