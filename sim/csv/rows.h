/* Finds where the rows of a CSV end, so that threads can split them into cells. */
#ifndef PT_CSV_ROWS_H
#define PT_CSV_ROWS_H

#include "sim/base/error.h"

#include <csv.h>
#include <string.h>

#define PT_MOST_CSV_COLUMNS 16384U /* as in a spreadsheet */
#define PT_LONGEST_CSV_ROW (1U << 20)
#define PT_CSV_SEPARATORS ",;\t "

typedef struct pt_csv_cursor {
    const char *text;
    size_t line;
    char separator;
    size_t least_width; /* the cells that no row can lack */
} pt_csv_cursor;

/* One line, or more if a quoted cell has line breaks. */
typedef struct pt_csv_row {
    const char *text;
    size_t size;
    size_t line;
    char separator;
    bool has_open_quote;
} pt_csv_row;

pt_csv_row pt_take_csv_row(pt_csv_cursor *cursor);
void pt_skip_csv_line(pt_csv_cursor *cursor);

bool pt_is_csv_comment(const char *line);

/* Passes empty lines and comments. False at the end of the text. */
bool pt_reach_csv_row(pt_csv_cursor *cursor);

/* Passes lines that have nothing but separators. */
void pt_skip_empty_rows(pt_csv_cursor *cursor);

void pt_replace_with_spaces(char *text, size_t size, char letter);

/* `text` has no closing NUL. */
typedef void pt_cell_visitor(size_t index, const char *text, size_t size, void *context);

/* Visits the non-empty cells, and refuses a row past the limits. A run of spaces is one separator. */
bool pt_split_csv_row(struct csv_parser *parser, const pt_csv_row *row, pt_cell_visitor *visit, void *context,
                      const char *path, pt_error *error);

/* A cell that is too long is cut short with a mark, so that it cannot pass for a number. */
static inline void pt_keep_cell(char *cell, size_t cell_size, const char *text, size_t size) {
    const size_t capacity = cell_size - 4;
    const size_t kept = size < capacity ? size : capacity;
    memcpy(cell, text, kept);
    memcpy(cell + kept, size > capacity ? "..." : "\0\0\0", 4);
}

#endif
