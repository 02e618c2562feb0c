/* A run's own CSV as columns. One pass reads the numbers, and if any column turns out to be text, another. */
#include "sim/csv/numbers.h"
#include "sim/csv/text.h"
#include "sim/io/formats.h"
#include "sim/io/tables.h"
#include "sim/scene/columns.h"

#include <stdlib.h>
#include <strings.h>

#define MOST_EXACT 9007199254740991.0 /* of the whole numbers that a double holds */
#define SAVED_OTHERWISE "; was it saved again by another program?"

typedef struct column_work {
    double *numbers;
    bool has_fractions;
    uint32_t *codes;
    const char **names;
} column_work;

typedef struct reading {
    pt_arena *arena;
    const char *path;
    struct csv_parser parser;
    size_t width, row;
    pt_table_column *columns;
    column_work *work;
    bool is_past_status; /* where sweep.csv has a scene's results, which may have any name */
    bool is_too_wide, lacks_memory;
} reading;

/* Without the apostrophe that keeps a spreadsheet from running it. */
static const char *keep_text(reading *read, const char *text, size_t size) {
    const size_t skipped = text[0] == '\'';
    const char *kept = pt_arena_print(read->arena, "%.*s", (int)(size - skipped), text + skipped);
    read->lacks_memory |= kept == NULL;
    return kept != NULL ? kept : "";
}

static void count_heading(size_t index, const char *text, size_t size, void *context) {
    (void)text, (void)size;
    ((reading *)context)->width = index + 1;
}

/* A name may look like a number. In sweep.csv, a heading is a path, as it was typed. */
static bool holds_names(const char *heading) {
    static const char *const naming_keys[] = {"name", "file", "of", "with"};
    const char *dot = strrchr(heading, '.');
    const char *key = dot != NULL ? dot + 1 : heading;
    bool found = false;
    for (const pt_column_def *def = pt_columns; def < pt_columns + pt_column_count; def++)
        found |= def->name_of != NULL && strcasecmp(key, def->column.name) == 0;
    for (size_t k = 0; dot != NULL && k < PT_COUNT_OF(naming_keys); k++)
        found |= strcasecmp(key, naming_keys[k]) == 0;
    return found;
}

/* By the heading, so that a force is not an integer for as long as it is 0. */
static pt_type type_if_whole(const char *heading) {
    const pt_column_def *def = pt_find_column(heading);
    if (def != NULL && def->column.type == PT_UINT8)
        return PT_UINT8;
    const bool is_count = def != NULL ? def->column.type != PT_FLOAT32 && def->column.type != PT_FLOAT64
                                      : pt_may_be_count(heading) || strcmp(heading, "case") == 0 ||
                                            strcmp(heading, "seed") == 0;
    return is_count ? PT_INT64 : PT_FLOAT64;
}

static void take_heading(size_t index, const char *text, size_t size, void *context) {
    reading *read = context;
    const char *name = keep_text(read, text, size);
    read->columns[index] = (pt_table_column){{name, "", PT_FLOAT64, 1, 0, NULL},
                                             .is_text = !read->is_past_status && holds_names(name)};
    read->is_past_status |= strcmp(name, "status") == 0;
}

static void take_number(size_t index, const char *text, size_t size, void *context) {
    reading *read = context;
    read->is_too_wide |= index >= read->width;
    if (index >= read->width || read->columns[index].is_text)
        return;
    char cell[64];
    pt_keep_cell(cell, sizeof cell, text, size);
    const char *start = cell + (cell[0] == '\'');
    char *end = NULL;
    read->work[index].numbers[read->row] = strtod(start, &end);
    read->columns[index].is_text = end == start || *end != '\0';
    const char *digits = start + (*start == '-');
    const size_t count = strspn(digits, PT_DIGITS);
    read->work[index].has_fractions |=
        digits[count] != '\0' || fabs(read->work[index].numbers[read->row]) > MOST_EXACT;
}

/* Names mostly come in runs, and each run keeps one copy. */
static void take_text(size_t index, const char *text, size_t size, void *context) {
    reading *read = context;
    pt_table_column *column = &read->columns[index];
    const column_work *work = &read->work[index];
    if (!column->is_text)
        return;
    const char *last = work->names[column->name_count - 1];
    if (text[0] == '\'' || strlen(last) != size || memcmp(last, text, size) != 0)
        work->names[column->name_count++] = keep_text(read, text, size);
    work->codes[read->row] = (uint32_t)column->name_count - 1;
}

static bool take_row(pt_csv_cursor *cursor, pt_csv_row *row) {
    pt_skip_empty_rows(cursor);
    *row = pt_take_csv_row(cursor);
    return row->size > 0;
}

static size_t commas_in(const pt_csv_row *row) {
    size_t count = 0;
    bool is_quoted = false;
    for (const char *at = row->text; at < row->text + row->size; at++) {
        is_quoted ^= *at == '"';
        count += !is_quoted && *at == ',';
    }
    return count;
}

static bool read_header(reading *read, const pt_csv_row *row, pt_error *error) {
    const pt_where where = {read->path, row->line};
    if (!pt_split_csv_row(&read->parser, row, count_heading, read, read->path, error))
        return false;
    if (read->width < 2)
        return PT_REFUSE_AT(error, where,
                            "expected a header, with commas between its columns" SAVED_OTHERWISE);
    read->columns = pt_arena_take(read->arena, read->width, sizeof *read->columns);
    read->work = pt_arena_take(read->arena, read->width, sizeof *read->work);
    if (read->columns == NULL || read->work == NULL)
        return PT_NO_MEMORY(error);
    if (!pt_split_csv_row(&read->parser, row, take_heading, read, read->path, error))
        return false;
    for (size_t k = 0; k < read->width; k++)
        if (read->columns[k].column.name == NULL)
            return PT_REFUSE_AT(error, where, "column %zu has no heading" SAVED_OTHERWISE, k + 1);
    return true;
}

static bool count_rows(const reading *read, pt_csv_cursor cursor, size_t *count, pt_error *error) {
    for (pt_csv_row row; take_row(&cursor, &row); ++*count)
        if (commas_in(&row) + 1 < read->width)
            return PT_REFUSE_AT(error, ((pt_where){read->path, row.line}),
                                "this row has %zu cells, and the header %zu", commas_in(&row) + 1,
                                read->width);
    return true;
}

static bool visit_rows(reading *read, pt_csv_cursor cursor, pt_cell_visitor *visit, pt_error *error) {
    read->row = 0;
    for (pt_csv_row row; take_row(&cursor, &row); read->row++) {
        if (!pt_split_csv_row(&read->parser, &row, visit, read, read->path, error))
            return false;
        if (read->is_too_wide)
            return PT_REFUSE_AT(error, ((pt_where){read->path, row.line}),
                                "this row has more cells than the header's %zu", read->width);
    }
    return !read->lacks_memory || PT_NO_MEMORY(error);
}

static bool begin_numbers(reading *read, size_t rows) {
    for (column_work *work = read->work; work < read->work + read->width; work++) {
        work->numbers = pt_arena_take(read->arena, rows, sizeof *work->numbers);
        if (work->numbers == NULL)
            return false;
        for (size_t row = 0; row < rows; row++)
            work->numbers[row] = NAN;
    }
    return true;
}

static void finish_numbers(const column_work *work, pt_column *column) {
    double *numbers = work->numbers;
    pt_type type = work->has_fractions ? PT_FLOAT64 : type_if_whole(column->name);
    for (size_t row = 0; type != PT_FLOAT64 && row < column->count; row++)
        if (isnan(numbers[row]) || (type == PT_UINT8 && numbers[row] != 0 && numbers[row] != 1))
            type = PT_FLOAT64;
    for (size_t row = 0; type == PT_INT64 && row < column->count; row++)
        memcpy(&numbers[row], &(int64_t){(int64_t)numbers[row]}, sizeof(int64_t));
    for (size_t row = 0; type == PT_UINT8 && row < column->count; row++)
        ((uint8_t *)numbers)[row] = (uint8_t)numbers[row];
    column->type = type;
    column->data = work->numbers;
}

/* The first name is that of an empty cell. */
static bool begin_texts(pt_arena *arena, column_work *work, pt_table_column *column) {
    work->codes = pt_arena_take(arena, column->column.count, sizeof *work->codes);
    work->names = pt_arena_take(arena, column->column.count + 1, sizeof *work->names);
    if (work->codes == NULL || work->names == NULL)
        return false;
    work->names[column->name_count++] = "";
    column->names = work->names;
    column->column.type = PT_UINT32;
    column->column.data = work->codes;
    return true;
}

static bool read_rows(reading *read, pt_csv_cursor cursor, pt_error *error) {
    size_t rows = 0;
    if (!count_rows(read, cursor, &rows, error) || !(begin_numbers(read, rows) || PT_NO_MEMORY(error)) ||
        !visit_rows(read, cursor, take_number, error))
        return false;
    bool has_text = false;
    for (size_t k = 0; k < read->width; k++) {
        pt_table_column *column = &read->columns[k];
        column->column.count = rows;
        has_text |= column->is_text;
        if (!column->is_text)
            finish_numbers(&read->work[k], &column->column);
        else if (!begin_texts(read->arena, &read->work[k], column))
            return PT_NO_MEMORY(error);
    }
    return !has_text || visit_rows(read, cursor, take_text, error);
}

bool pt_read_csv_table(pt_owned_table *owned, const char *path, pt_error *error) {
    pt_csv_cursor cursor;
    if (!pt_start_csv(&owned->file, path, &cursor, error))
        return false;
    cursor.separator = ',';
    cursor.least_width = SIZE_MAX; /* a quoted cell may have any line breaks */
    pt_csv_row header;
    take_row(&cursor, &header);
    reading read = {&owned->arena, .path = path};
    csv_init(&read.parser, 0);
    const bool done = read_header(&read, &header, error) && read_rows(&read, cursor, error);
    csv_free(&read.parser);
    owned->table.column_count = read.width;
    owned->table.columns = read.columns;
    return done;
}
