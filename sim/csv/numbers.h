/* Numbers, as a CSV writes them: with a decimal point or a decimal comma. */
#ifndef PT_CSV_NUMBERS_H
#define PT_CSV_NUMBERS_H

#include "sim/base/text.h"

#define PT_DIGITS "0123456789"

/* Either decimal mark will do, but not both in one file: then one of them may separate thousands. */
typedef struct pt_csv_marks {
    size_t point_line, comma_line; /* where each was first seen */
    bool is_decimal;               /* some number shows that the mark does not separate thousands */
    size_t doubtful_line;          /* of the first number that could be read either way */
    char doubtful[sizeof "-123,456"];
} pt_csv_marks;

/* The text is changed only meanwhile. */
bool pt_parse_csv_number(char *text, double *value);

/* For each number that is read. `is_small` if it cannot be in the thousands. */
bool pt_note_csv_mark(pt_csv_marks *seen, const char *text, char separator, bool is_small, pt_where where,
                      pt_error *error);

/* After the last number. */
bool pt_check_csv_marks(const pt_csv_marks *seen, const char *path, pt_error *error);

/* For a cell that is no number: what to add to the message, or "". */
const char *pt_csv_number_hint(const char *text);

#endif
