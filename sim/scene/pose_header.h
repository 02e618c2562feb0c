/* The header of a CSV of poses, which decides the separator, the columns and their units. */
#ifndef PT_POSE_HEADER_H
#define PT_POSE_HEADER_H

#include "sim/csv/rows.h"
#include "sim/csv/units.h"

#define PT_MOST_POSE_CELLS 64U
#define PT_POSE_HEADINGS "time and any of x, y, z, with rx, ry, rz or qw, qx, qy, qz for a turn"

/* A file with no header has them in this order. */
typedef enum pt_pose_column {
    PT_POSE_TIME,
    PT_POSE_X,
    PT_POSE_QW = PT_POSE_X + 3,
    PT_POSE_RX = PT_POSE_QW + 4,
    PT_POSE_COLUMNS = PT_POSE_RX + 3
} pt_pose_column;

extern const char *const pt_pose_names[PT_POSE_COLUMNS];

typedef struct pt_pose_cells {
    pt_where where;
    char separator;
    size_t width; /* up to the last cell that is not empty, though it may not be kept */
    pt_short_text at[PT_MOST_POSE_CELLS];
} pt_pose_cells;

typedef struct pt_pose_table {
    struct csv_parser parser;
    const char *path;
    pt_pose_cells header, row;
    pt_pose_column column_at[PT_MOST_POSE_CELLS]; /* PT_POSE_COLUMNS for one that is not used */
    bool has[PT_POSE_COLUMNS];
    double per_si_unit[PT_POSE_COLUMNS]; /* 1000 for millimetres, and 0 where none is given */
    pt_error *error;
} pt_pose_table;

/* Splits the row at the cursor into `row`, and moves on. */
bool pt_take_pose_cells(pt_pose_table *table, pt_csv_cursor *cursor);

/* Likewise with this separator, and past the mark of a comment, which NumPy and MATLAB give a header. */
bool pt_take_title_cells(pt_pose_table *table, pt_csv_cursor *cursor, char separator);

size_t pt_count_numbers(pt_pose_cells *row);

/* Leaves the cursor at the first pose, with the file's separator. */
bool pt_read_pose_header(pt_pose_table *table, pt_csv_cursor *cursor);

/* Refuses a line of text that gives another unit to columns that have none. */
bool pt_check_pose_note(const pt_pose_table *table, const char *note, size_t line);

#endif
