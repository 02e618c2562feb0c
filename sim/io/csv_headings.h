/* What a heading of a particle CSV names, in the spellings of people and of other programs. */
#ifndef PT_CSV_HEADINGS_H
#define PT_CSV_HEADINGS_H

#include "sim/csv/units.h"

typedef enum pt_csv_column {
    PT_COLUMN_X,
    PT_COLUMN_VX = PT_COLUMN_X + 3,
    PT_COLUMN_WX = PT_COLUMN_VX + 3,
    PT_COLUMN_RADIUS = PT_COLUMN_WX + 3,
    PT_COLUMN_DIAMETER,
    PT_COLUMN_TEMPERATURE,
    PT_COLUMN_ID,
    PT_COLUMN_MATERIAL,
    PT_COLUMN_FROZEN,
    PT_COLUMN_UNIT,
    PT_COLUMN_GROUP,
    PT_COLUMN_AGE,
    PT_COLUMN_SHAPE,
    PT_COLUMN_QW,
    PT_COLUMNS = PT_COLUMN_QW + 4
} pt_csv_column;

/* Sets of columns have a bit for each. */
#define PT_ORIGIN_COLUMNS (1U << PT_COLUMN_GROUP | 1U << PT_COLUMN_AGE)
#define PT_ORIENTATION_COLUMNS (0xFU << PT_COLUMN_QW)

extern const char *const pt_column_names[PT_COLUMNS];

pt_quantity pt_quantity_of(pt_csv_column column);

typedef struct pt_csv_heading {
    pt_short_text text;
    pt_csv_column column; /* that it names, or PT_COLUMNS */
    bool is_own_name;     /* one of pt_column_names */
    int part;             /* 1 for Points:1, or -1 */
    pt_unit_text unit;
} pt_csv_heading;

/* Fills in a row of headings from their texts. The set `ignored` is not looked for. */
void pt_recognise_headings(pt_csv_heading *headings, size_t count, unsigned ignored);

#endif
