#include "sim/csv/rows.h"

#include "sim/base/text.h"

#include <string.h>

static bool is_padding(const pt_csv_cursor *cursor, char letter) {
    return (letter == ' ' || letter == '\t') && letter != cursor->separator;
}

/* Any other quote is text, as in 2" pipe. */
static bool opens_cell(const pt_csv_cursor *cursor, const char *quote) {
    while (quote > cursor->text && is_padding(cursor, quote[-1]))
        quote--;
    return quote == cursor->text || quote[-1] == cursor->separator;
}

/* NULL unless the next quote that is not doubled ends a cell. */
static const char *closing_quote(const pt_csv_cursor *cursor, const char *opening) {
    const char *quote = strchr(opening + 1, '"');
    while (quote != NULL && quote[1] == '"')
        quote = strchr(quote + 2, '"');
    if (quote == NULL)
        return NULL;
    const char *after = quote + 1;
    while (is_padding(cursor, *after))
        after++;
    return strchr("\r\n", *after) != NULL || *after == cursor->separator ? quote : NULL;
}

/* Returns the last letter that belongs to the cell for certain. */
static const char *pass_quoted_cell(pt_csv_cursor *cursor, const char *opening, pt_csv_row *row) {
    const char *closing = closing_quote(cursor, opening);
    if (closing == NULL) {
        row->has_open_quote = true;
        return opening;
    }
    if (opening + 1 + strcspn(opening + 1, "\r\n\"") == closing)
        return closing;
    size_t breaks = 0;
    size_t separators = 0;
    for (const char *at = opening; at < closing; at++) {
        breaks += *at == '\n' || (*at == '\r' && at[1] != '\n');
        separators += *at == cursor->separator;
    }
    /* The lines could be rows, so the quote is a stray one, or a ditto mark. */
    if (breaks > 0 && separators + 1 >= cursor->least_width) {
        row->has_open_quote = true;
        return opening;
    }
    cursor->line += breaks;
    return closing;
}

pt_csv_row pt_take_csv_row(pt_csv_cursor *cursor) {
    pt_csv_row row = {.text = cursor->text, .line = cursor->line++, .separator = cursor->separator};
    const char *end = row.text + strcspn(row.text, "\r\n\"");
    while (*end == '"') {
        end = 1 + (opens_cell(cursor, end) ? pass_quoted_cell(cursor, end, &row) : end);
        end += strcspn(end, "\r\n\"");
    }
    row.size = (size_t)(end - row.text);
    cursor->text = end + pt_line_end_size(end);
    return row;
}

void pt_skip_csv_line(pt_csv_cursor *cursor) {
    cursor->text += strcspn(cursor->text, "\r\n");
    cursor->text += pt_line_end_size(cursor->text);
    cursor->line++;
}

typedef struct splitter {
    char separator;
    size_t cells;
    bool is_too_wide;
    pt_cell_visitor *visit;
    void *context;
} splitter;

static void take_cell(void *text, size_t size, void *data) {
    splitter *split = data;
    if (size > 0 && split->cells >= PT_MOST_CSV_COLUMNS)
        split->is_too_wide = true;
    else if (size > 0)
        split->visit(split->cells, text, size, split->context);
    split->cells += size > 0 || split->separator != ' ';
}

bool pt_split_csv_row(struct csv_parser *parser, const pt_csv_row *row, pt_cell_visitor *visit, void *context,
                      const char *path, pt_error *error) {
    const pt_where where = {path, row->line};
    if (row->size > PT_LONGEST_CSV_ROW)
        return PT_REFUSE_AT(error, where, "this row has %zu bytes; the limit is %u", row->size,
                            PT_LONGEST_CSV_ROW);
    splitter split = {.separator = row->separator, .visit = visit, .context = context};
    csv_set_delim(parser, (unsigned char)row->separator);
    csv_set_blk_size(parser, row->size + 1); /* its buffer would grow by 128 bytes at a time */
    const bool parsed = csv_parse(parser, row->text, row->size, take_cell, NULL, &split) == row->size;
    csv_fini(parser, take_cell, NULL, &split);
    if (!parsed)
        return PT_NO_MEMORY(error);
    return !split.is_too_wide || PT_REFUSE_AT(error, where, "this row has %zu cells; the limit is %u",
                                              split.cells, PT_MOST_CSV_COLUMNS);
}

/* A spreadsheet's #N/A is none. */
bool pt_is_csv_comment(const char *line) {
    return line[0] == '#' && strchr("# \r\n", line[1]) != NULL;
}

bool pt_reach_csv_row(pt_csv_cursor *cursor) {
    for (const char *at = cursor->text; *at != '\0'; at = cursor->text) {
        if (*at != '\n' && *at != '\r' && !pt_is_csv_comment(at))
            return true;
        pt_skip_csv_line(cursor);
    }
    return false;
}

void pt_skip_empty_rows(pt_csv_cursor *cursor) {
    while (*cursor->text != '\0' &&
           strchr("\r\n", cursor->text[strspn(cursor->text, PT_CSV_SEPARATORS)]) != NULL)
        pt_skip_csv_line(cursor);
}

void pt_replace_with_spaces(char *text, size_t size, char letter) {
    for (size_t k = 0; k < size; k++)
        text[k] = (char)(text[k] == letter ? ' ' : text[k]);
}
