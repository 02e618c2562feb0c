/* stats.csv, which grows by whole rows. */
#ifndef PT_STATS_H
#define PT_STATS_H

#include "sim/record/folder.h"
#include "sim/record/queue.h"

#include <sys/types.h>

typedef struct pt_stats_file {
    pt_path path;
    int file; /* -1 until it is open */
} pt_stats_file;

bool pt_begin_stats(pt_stats_file *stats, const pt_scene *scene, pt_error *error);

/* The bytes of the header and of the rows before step `end`. Refuses a file that lacks any of them. */
bool pt_measure_stats(const pt_stats_file *stats, const pt_scene *scene, uint64_t first, uint64_t every,
                      uint64_t end, off_t *size, pt_error *error);

/* Keeps that many bytes, and appends to them. */
bool pt_continue_stats(pt_stats_file *stats, off_t size, pt_error *error);

bool pt_queue_row(pt_queue *queue, const pt_stats_file *stats, pt_sim *sim, pt_error *error);

bool pt_close_stats(const pt_stats_file *stats, pt_error *error);

#endif
