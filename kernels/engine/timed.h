/* A number or vector that may change with time: linearly between the rows of a table, and not beyond them. */
#ifndef PT_TIMED_H
#define PT_TIMED_H

#include <stdbool.h>
#include <stddef.h>

typedef struct pt_timed_row {
    double time, value[3];
    double integral[3]; /* since the first row */
} pt_timed_row;

typedef struct pt_timed {
    double value[3];  /* a number is the first. For a table, that of the row which is largest in size */
    size_t row_count; /* 0 for a constant */
    const pt_timed_row *rows; /* their times never go back */
} pt_timed;

/* From rows whose integrals are yet to be filled in. */
pt_timed pt_timed_table(pt_timed_row *rows, size_t count);

void pt_timed_at(const pt_timed *timed, double time, double value[3]);

/* The value at `from`, unless `until` is later. */
void pt_timed_mean(const pt_timed *timed, double from, double until, double mean[3]);

bool pt_is_same_timed(const pt_timed *a, const pt_timed *b);

/* Of rows that start with a time, `size` bytes apart: the last that is not after this one, or else the first.
 */
size_t pt_row_at(const void *rows, size_t count, size_t size, double time);

#endif
