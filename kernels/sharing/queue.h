/* The launches that one member of an ensemble wants, and how those of several are merged. */
#ifndef PT_SHARING_QUEUE_H
#define PT_SHARING_QUEUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PT_QUEUE_BYTES (1U << 20)
#define PT_QUEUE_LAUNCHES 1024U
#define PT_ROW_ALIGNMENT 16U
#define PT_MOST_ROWS 64U

typedef struct pt_launch {
    const void *kernel; /* launches of the same one differ only in their blocks and rows */
    uint32_t blocks, threads, shared_bytes;
    uint32_t row; /* where its arguments start, in the queue's bytes */
} pt_launch;

typedef struct pt_launch_queue {
    char rows[PT_QUEUE_BYTES];
    pt_launch launches[PT_QUEUE_LAUNCHES];
    uint32_t bytes, count;
    bool has_steps;
    uint32_t reply_bytes; /* at the end of the last row, which the GPU fills */
    void *reply;          /* where they then go */
    int failure;          /* the back end's code */
} pt_launch_queue;

/* Returns the place for its row, or NULL if the queue is too full. */
void *pt_queue_launch(pt_launch_queue *queue, pt_launch launch, size_t row_bytes);

/* One launch for several members, with a row of blocks for each. */
typedef struct pt_rows {
    const char *base;
    char *replies;             /* main memory, laid out as `base` is */
    uint32_t at[PT_MOST_ROWS]; /* from either */
    uint32_t blocks[PT_MOST_ROWS];
} pt_rows;

/* Queues whose bytes lie one after the other, and how far each has been launched. */
typedef struct pt_merge {
    pt_launch_queue *const *queues;
    uint32_t count, start[PT_MOST_ROWS], done[PT_MOST_ROWS];
} pt_merge;

/* Copies the queues' bytes to `staged`, and gives their total. */
size_t pt_start_merge(pt_merge *merge, pt_launch_queue *const *queues, uint32_t count, char *staged);

/* Gives the next launch, with the most blocks of any of its rows, and returns their number; 0 at the end. */
uint32_t pt_next_launch(pt_merge *merge, pt_launch *launch, pt_rows *rows);

/* Once the launches are done, hands out the replies in `staged`, and empties the queues. */
void pt_end_merge(const pt_merge *merge, const char *staged, int failure);

#ifdef __cplusplus
}
#endif

#endif
