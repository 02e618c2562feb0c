/* The cells of a text file. Each is written after its separator. */
#ifndef PT_IO_CELLS_H
#define PT_IO_CELLS_H

#include "sim/io/formats.h"

/* Formatting a number takes most of the time, and many repeat the row above. This starts zeroed. */
typedef struct pt_last_cells {
    struct pt_last_cell {
        uint64_t bits;
        size_t size;
        char text[32];
    } at[PT_MAX_COLUMNS][PT_MAX_COLUMN_WIDTH];
} pt_last_cells;

/* The parts of a column in one row, with every digit. */
void pt_write_number_cells(const pt_particle_table *table, size_t column, size_t row, char separator,
                           pt_last_cells *last, FILE *stream);

/* A comma, and then a name and a suffix as one cell of CSV. An apostrophe stops a spreadsheet from running it
 * as a formula. */
void pt_write_name_cell(const char *name, const char *suffix, FILE *stream);

#endif
