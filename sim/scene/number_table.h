/* A CSV of numbers in named columns, with its titles, separator and units. */
#ifndef PT_NUMBER_TABLE_H
#define PT_NUMBER_TABLE_H

#include "sim/csv/units.h"
#include "sim/scene/paths.h"

#define PT_MOST_NUMBER_COLUMNS 6U

typedef struct pt_number_column {
    pt_quantity quantity; /* a length or a speed */
    pt_range range;
    const char *names[12];  /* the usual one first */
    const char *doubled[2]; /* names under which a file gives twice the value, as a diameter is */
} pt_number_column;

/* The values are in SI units, and in the order of the columns. */
typedef bool pt_number_row_taker(void *context, const double *values, pt_where where, pt_error *error);

typedef struct pt_number_table {
    /* A file must have them all, and one with no header has them in this order. */
    const pt_number_column *columns;
    size_t column_count;
    double scale; /* of lengths; NaN if none is given */
    size_t most_rows;
    pt_size_limit *size_limit;

    /* For messages: "x, y and z", what one row stands for, and any other way to give a unit. */
    const char *headings, *noun, *unit_advice;

    pt_number_row_taker *take_row;
    void *context;
} pt_number_table;

/* In the C locale. Hands over from 1 to `most_rows` rows. `*path` lies in the scene's arena. */
bool pt_read_number_table(pt_scene *scene, const pt_node *file, const pt_number_table *table,
                          const char **path, pt_error *error);

#endif
