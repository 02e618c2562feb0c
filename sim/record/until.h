/* The condition that ends a run, or voids a result. It is judged on the text of stats.csv, so the rows that a
 * resumed run keeps give the same verdict as they did when they were written. */
#ifndef PT_UNTIL_H
#define PT_UNTIL_H

#include "sim/base/error.h"

/* Zeroed, it is never met. */
typedef struct pt_until {
    bool is_given;
    size_t column;
    bool is_below, may_equal;
    double limit;
    bool has_not_held, is_met; /* in the rows so far */
} pt_until;

/* `header` is the first line of stats.csv. */
bool pt_read_until(const char *text, pt_where where, const char *header, pt_until *until, pt_error *error);

/* A row in which the column is NaN says nothing either way. */
bool pt_holds_in(const pt_until *until, const char *row);
void pt_judge_row(pt_until *until, const char *row);

#endif
