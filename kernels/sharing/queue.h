/* The launches that one member of an ensemble wants, and how those of several are merged. */
#ifndef PT_SHARING_QUEUE_H
#define PT_SHARING_QUEUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PT_QUEUE_BYTES (256U << 10)
#define PT_QUEUE_LAUNCHES 512U
#define PT_ROW_ALIGNMENT 16U
#define PT_MOST_ROWS 64U

typedef struct pt_launch {
    const void *kernel; /* launches of the same one differ only in their blocks, shared memory and rows */
    uint32_t blocks, threads, shared_bytes;
    bool is_early; /* it may start while the launch before it runs */
    uint32_t row;  /* where its arguments start, in the queue's bytes */
} pt_launch;

/* All queues keep their rows in one block of memory, of which each has PT_QUEUE_BYTES from `start`. */
typedef struct pt_launch_queue {
    uint32_t start, bytes, count;
    bool has_steps;
    int failure; /* the back end's code */
    pt_launch launches[PT_QUEUE_LAUNCHES];
} pt_launch_queue;

/* Adds the launch and sets its row; or returns false, if the queue is too full. */
bool pt_queue_launch(pt_launch_queue *queue, pt_launch *launch, size_t row_bytes);
void pt_empty_queue(pt_launch_queue *queue);

/* One launch for several members, with a row of blocks for each. */
typedef struct pt_launch_rows {
    char *on_host, *on_gpu;    /* that block, and its copy */
    uint32_t at[PT_MOST_ROWS]; /* in either */
    uint32_t blocks[PT_MOST_ROWS];
} pt_launch_rows;

/* Queues, and how far each has been launched. The rest starts as 0. */
typedef struct pt_merge {
    pt_launch_queue *const *queues;
    uint32_t count, done[PT_MOST_ROWS];
    uint64_t in_last; /* a bit for each queue that the last launch served */
} pt_merge;

/* Gives the next launch, with the most blocks of any of its rows, and returns their number; 0 at the end. */
uint32_t pt_next_launch(pt_merge *merge, pt_launch *launch, pt_launch_rows *rows);

#ifdef __cplusplus
}
#endif

#endif
