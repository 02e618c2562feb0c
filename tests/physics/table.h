/* The CSV files in data/reference. */
#ifndef TESTS_TABLE_H
#define TESTS_TABLE_H

#include "tests/support/harness.h"

typedef struct table_row {
    const char *where; /* file and line */
    size_t width;
    const char **columns, **cells;
} table_row;

typedef struct table {
    size_t count;
    table_row *rows;
} table;

table read_table(const char *name);

bool has_column(const table_row *row, const char *column);
bool cell_is(const table_row *row, const char *column, const char *word);
double number(const table_row *row, const char *column);
double number_or_zero(const table_row *row, const char *column);

#endif
