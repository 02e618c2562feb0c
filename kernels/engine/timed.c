#include "kernels/engine/timed.h"

#include "kernels/physics/vec3.h"

pt_timed pt_timed_table(pt_timed_row *rows, size_t count) {
    pt_timed timed = {.row_count = count, .rows = rows};
    for (size_t k = 0; k < count; k++) {
        const pt_timed_row *before = &rows[k > 0 ? k - 1 : 0];
        for (int axis = 0; axis < 3; axis++)
            rows[k].integral[axis] =
                k == 0 ? 0
                       : before->integral[axis] +
                             (before->value[axis] + rows[k].value[axis]) / 2 * (rows[k].time - before->time);
        if (pt_dot3(rows[k].value, rows[k].value) > pt_dot3(timed.value, timed.value))
            memcpy(timed.value, rows[k].value, sizeof timed.value);
    }
    return timed;
}

size_t pt_row_at(const void *rows, size_t count, size_t size, double time) {
    size_t low = 0;
    while (count > 1) {
        const size_t half = count / 2;
        low += *(const double *)((const char *)rows + (low + half) * size) <= time ? half : 0;
        count -= half;
    }
    return low;
}

/* Returns the row that it counts from. */
static const pt_timed_row *interpolate(const pt_timed *timed, double time, double value[3]) {
    const pt_timed_row *row = &timed->rows[pt_row_at(timed->rows, timed->row_count, sizeof *row, time)];
    const bool is_between = time > row->time && row + 1 < timed->rows + timed->row_count;
    for (int axis = 0; axis < 3; axis++)
        value[axis] = row->value[axis] + (is_between ? (row[1].value[axis] - row->value[axis]) *
                                                           ((time - row->time) / (row[1].time - row->time))
                                                     : 0);
    return row;
}

void pt_timed_at(const pt_timed *timed, double time, double value[3]) {
    if (timed->row_count == 0)
        memcpy(value, timed->value, sizeof timed->value);
    else
        interpolate(timed, time, value);
}

static void integrate(const pt_timed *timed, double time, double integral[3]) {
    const pt_timed_row *row = interpolate(timed, time, integral);
    for (int axis = 0; axis < 3; axis++)
        integral[axis] = row->integral[axis] + (row->value[axis] + integral[axis]) / 2 * (time - row->time);
}

void pt_timed_mean(const pt_timed *timed, double from, double until, double mean[3]) {
    if (timed->row_count == 0 || until <= from) {
        pt_timed_at(timed, from, mean);
        return;
    }
    double before[3];
    integrate(timed, from, before);
    integrate(timed, until, mean);
    for (int axis = 0; axis < 3; axis++)
        mean[axis] = (mean[axis] - before[axis]) / (until - from);
}

bool pt_is_same_timed(const pt_timed *a, const pt_timed *b) {
    bool is_same = a->row_count == b->row_count && pt_equal3(a->value, b->value);
    for (size_t k = 0; is_same && k < a->row_count; k++)
        is_same = a->rows[k].time == b->rows[k].time && pt_equal3(a->rows[k].value, b->rows[k].value);
    return is_same;
}
