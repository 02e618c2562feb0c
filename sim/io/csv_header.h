/* The header of a particle CSV, which decides the separator, the columns and their units. */
#ifndef PT_CSV_HEADER_H
#define PT_CSV_HEADER_H

#include "sim/csv/rows.h"
#include "sim/io/csv_headings.h"
#include "sim/scene/columns.h"

typedef struct pt_csv_header {
    char separator;
    size_t width;
    size_t used_width;             /* up to the last column that is read */
    bool needs_full_rows;          /* or a cell could come under the wrong heading */
    bool numbers_materials;        /* as ParaView saves a frame */
    bool is_plain[PT_NO_QUANTITY]; /* whether some column of the quantity has no unit */
    bool has[PT_COLUMNS];
    double per_si_unit[PT_COLUMNS];         /* 1000 for millimetres */
    double zero[PT_COLUMNS];                /* in SI units: 273.15 for degrees Celsius */
    uint8_t column_at[PT_MOST_CSV_COLUMNS]; /* PT_COLUMNS for one that is not used */
} pt_csv_header;

/* Leaves the cursor at the next row, with the header's separator. */
bool pt_read_csv_header(pt_scene *scene, const pt_group *group, pt_csv_cursor *cursor, pt_csv_header *header,
                        pt_error *error);

/* Refuses a line of text that gives another unit to columns that would be read as SI. */
bool pt_check_stated_unit(const pt_csv_header *header, const char *line, pt_where where, pt_error *error);

#endif
