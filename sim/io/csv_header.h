/* The header of a particle CSV, which decides the separator, the columns and their units. */
#ifndef PT_CSV_HEADER_H
#define PT_CSV_HEADER_H

#include "sim/io/csv_rows.h"
#include "sim/scene/columns.h"

typedef enum pt_csv_column {
    PT_COLUMN_X,
    PT_COLUMN_VX = PT_COLUMN_X + 3,
    PT_COLUMN_WX = PT_COLUMN_VX + 3,
    PT_COLUMN_RADIUS = PT_COLUMN_WX + 3,
    PT_COLUMN_DIAMETER,
    PT_COLUMN_ID,
    PT_COLUMN_MATERIAL,
    PT_COLUMN_FROZEN,
    PT_COLUMN_GROUP, /* this and the next are read only where the scene has `group_names` */
    PT_COLUMN_AGE,
    PT_COLUMNS
} pt_csv_column;

extern const char *const pt_column_names[PT_COLUMNS];

typedef struct pt_csv_header {
    char separator;
    size_t width;
    size_t used_width; /* up to the last column that is read */
    bool has[PT_COLUMNS];
    double per_si_unit[PT_COLUMNS];         /* 1000 for millimetres */
    uint8_t column_at[PT_MOST_CSV_COLUMNS]; /* PT_COLUMNS for one that is not used */
} pt_csv_header;

/* Leaves the cursor at the next row, with the header's separator. */
bool pt_read_csv_header(pt_scene *scene, const pt_group *group, pt_csv_cursor *cursor, pt_csv_header *header,
                        pt_error *error);

/* For a word that was not recognised: what to add to the message, if its encoding may be why. */
const char *pt_encoding_hint(const char *word);

#endif
