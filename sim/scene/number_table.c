#include "sim/scene/number_table.h"

#include "sim/csv/numbers.h"
#include "sim/csv/text.h"
#include "sim/scene/pose_header.h"

#include <stdlib.h>
#include <strings.h>

#define LEAST_WIDTH 3U /* of a row that is taken for numbers or headings, and not for a title */
#define MOST_TITLE_LINES 1000U

static const char *const si_units[] = {[PT_LENGTH] = "m", [PT_SPEED] = "m/s"};

typedef struct column {
    const char *name; /* which of its names the file uses */
    size_t place;
    pt_unit_text unit;
    double per_si_unit;
    bool is_doubled;
} column;

typedef struct reader {
    const pt_number_table *table;
    pt_pose_table cells; /* only to split rows */
    pt_csv_marks marks;
    column columns[PT_MOST_NUMBER_COLUMNS];
    size_t width; /* of the header; 0 until it is found */
    pt_where header;
    pt_short_text twice; /* a column that it has more than once, or "" */
} reader;

#define REFUSE_ROW(csv, ...) PT_REFUSE_AT((csv)->cells.error, (csv)->cells.row.where, __VA_ARGS__)
#define REFUSE_HEADER(csv, ...) PT_REFUSE_AT((csv)->cells.error, (csv)->header, __VA_ARGS__)

/* ---- The header ---- */

/* The name is cut off first, since it may have marks that also lead to a unit, as U_0 has. */
static bool is_among(const char *heading, const char *const *names, size_t count, column *found) {
    for (size_t k = 0; k < count && names[k] != NULL; k++) {
        if (strncasecmp(heading, names[k], strlen(names[k])) != 0)
            continue;
        const pt_heading_parts rest = pt_split_heading(heading + strlen(names[k]));
        found->name = names[k];
        found->unit = rest.unit;
        if (rest.name.text[0] == '\0' && (rest.is_sure || pt_is_unit(rest.unit.text)))
            return true;
    }
    return false;
}

static bool recognise(const char *heading, const pt_number_column *wanted, column *found) {
    found->is_doubled = is_among(heading, wanted->doubled, PT_COUNT_OF(wanted->doubled), found);
    return found->is_doubled || is_among(heading, wanted->names, PT_COUNT_OF(wanted->names), found);
}

/* If the row has every column. */
static bool take_header(reader *csv) {
    const pt_pose_cells *row = &csv->cells.row;
    column columns[PT_MOST_NUMBER_COLUMNS] = {0};
    pt_short_text twice = {""};
    for (size_t k = 0; k < csv->table->column_count; k++) {
        const pt_number_column *wanted = &csv->table->columns[k];
        for (size_t place = 0; place < row->width && place < PT_MOST_POSE_CELLS; place++) {
            column found = {.place = place};
            if (!recognise(row->at[place].text, wanted, &found))
                continue;
            if (columns[k].name != NULL)
                twice = pt_print("%s: '%s' and '%s'", wanted->names[0], columns[k].name, found.name);
            columns[k] = found;
        }
        if (columns[k].name == NULL)
            return false;
    }
    memcpy(csv->columns, columns, sizeof columns);
    csv->width = row->width;
    csv->header = row->where;
    csv->twice = twice;
    return true;
}

static bool take_row_of_units(reader *csv) {
    const pt_pose_cells *row = &csv->cells.row;
    const column *end = csv->columns + csv->table->column_count;
    for (column *at = csv->columns; at < end; at++)
        if (!pt_is_unit(pt_unit_in(row->at[at->place].text).text))
            return false;
    for (column *at = csv->columns; at < end; at++)
        at->unit = pt_unit_in(row->at[at->place].text);
    return true;
}

static bool peek(reader *csv, pt_csv_cursor cursor, char separator) {
    return pt_take_title_cells(&csv->cells, &cursor, separator);
}

/* Takes the separator with which the line is a header, or a row of numbers. */
static bool try_separators(reader *csv, pt_csv_cursor *cursor, bool *is_numbers) {
    pt_pose_cells *row = &csv->cells.row;
    for (const char *separator = PT_CSV_SEPARATORS; *separator != '\0'; separator++) {
        if (!peek(csv, *cursor, *separator))
            return false;
        *is_numbers = !pt_is_csv_comment(cursor->text) && row->width >= LEAST_WIDTH &&
                      pt_count_numbers(row) == row->width;
        if (*is_numbers || take_header(csv)) {
            cursor->separator = *separator;
            break;
        }
    }
    return true;
}

static bool refuse_title(const reader *csv, size_t line) {
    const pt_number_table *table = csv->table;
    return PT_REFUSE_AT(csv->cells.error, ((pt_where){csv->cells.path, line}),
                        "expected a header with %s, above the %ss, or else rows of %zu numbers; start a "
                        "title with '# '",
                        table->headings, table->noun, table->column_count);
}

/* Leaves the cursor at the first row of numbers, with its separator. A title may list the columns too, so the
 * last header before that counts. */
static bool find_rows(reader *csv, pt_csv_cursor *cursor) {
    bool is_first_row = false;
    for (size_t titles = 0; *cursor->text != '\0'; pt_skip_csv_line(cursor)) {
        if (csv->width > 0) {
            if (!peek(csv, *cursor, cursor->separator))
                return false;
            if (!pt_is_csv_comment(cursor->text) && pt_count_numbers(&csv->cells.row) > 0)
                break;
            if (take_row_of_units(csv))
                continue;
        }
        if (!try_separators(csv, cursor, &is_first_row))
            return false;
        if (is_first_row)
            break;
        if (!pt_is_csv_comment(cursor->text) && ++titles > MOST_TITLE_LINES)
            return refuse_title(csv, 1);
    }
    return csv->twice.text[0] == '\0' ||
           REFUSE_HEADER(csv, "there are two columns for %s; rename or remove one", csv->twice.text);
}

static bool is_scaled(const pt_number_table *table, size_t index) {
    return table->columns[index].quantity == PT_LENGTH && !isnan(table->scale);
}

/* A title must not give another unit to columns that have none. */
static bool check_stated_units(reader *csv, const char *title) {
    const pt_number_table *table = csv->table;
    bool is_met[PT_NO_QUANTITY] = {false};
    for (size_t k = 0; k < table->column_count; k++) {
        const pt_quantity quantity = table->columns[k].quantity;
        bool is_asked[PT_NO_QUANTITY] = {false};
        is_asked[quantity] =
            !is_met[quantity] && !is_scaled(table, k) && csv->columns[k].unit.text[0] == '\0';
        is_met[quantity] = true;
        const char *unit = pt_find_stated_unit(title, is_asked);
        if (unit != NULL)
            return REFUSE_ROW(
                csv,
                "this row mentions the unit '%s', but columns with no unit are read in %s; give "
                "theirs in the header, as in '%s (m%s)'%s",
                unit, si_units[quantity], table->columns[k].names[0], si_units[quantity], table->unit_advice);
    }
    return true;
}

/* With no header, a line above the numbers must not be a row with a slip in it, or unknown headings. */
static bool check_titles(reader *csv, pt_csv_cursor titles, const pt_csv_cursor *rows) {
    pt_pose_cells *row = &csv->cells.row;
    for (; titles.text < rows->text; pt_skip_csv_line(&titles)) {
        if (!peek(csv, titles, rows->separator))
            return false;
        if (!check_stated_units(csv, titles.text))
            return false;
        if (!pt_is_csv_comment(titles.text) &&
            (csv->width == 0 ? row->width >= LEAST_WIDTH : pt_count_numbers(row) >= csv->table->column_count))
            return refuse_title(csv, titles.line);
    }
    return true;
}

static bool take_units(reader *csv) {
    const pt_number_table *table = csv->table;
    for (size_t k = 0; k < table->column_count; k++) {
        column *at = &csv->columns[k];
        const pt_quantity quantity = table->columns[k].quantity;
        at->per_si_unit = at->unit.text[0] != '\0' ? pt_per_si_unit(quantity, at->unit.text) : 1;
        if (at->per_si_unit == 0)
            return REFUSE_HEADER(csv, "%s: expected the unit %s, but found '%s'%s", at->name,
                                 pt_usual_units[quantity], pt_excerpt(at->unit.text).text,
                                 pt_encoding_hint(at->unit.text));
        /* Beside lengths in mm, a speed with no unit may as well be in mm/s as in m/s. */
        for (const column *other = csv->columns; other < csv->columns + table->column_count; other++)
            if (at->per_si_unit != 1 && other->unit.text[0] == '\0')
                return REFUSE_HEADER(csv, "%s has a unit, but %s has none; give it one", at->name,
                                     other->name);
    }
    return true;
}

/* ---- Rows ---- */

/* Before any is parsed, so that too many are refused soon. Only a row with a digit can hold numbers. */
static bool count_rows(const reader *csv, pt_csv_cursor cursor) {
    const pt_number_table *table = csv->table;
    for (size_t count = 0; pt_reach_csv_row(&cursor);) {
        const pt_csv_row row = pt_take_csv_row(&cursor);
        count += strcspn(row.text, PT_DIGITS "\r\n") < row.size;
        if (count > table->most_rows)
            return PT_REFUSE_AT(csv->cells.error, ((pt_where){csv->cells.path, row.line}),
                                "there are more than the limit of %zu %ss", table->most_rows, table->noun);
    }
    return true;
}

static bool read_cell(reader *csv, size_t index, double *value) {
    pt_pose_cells *row = &csv->cells.row;
    const pt_number_column *wanted = &csv->table->columns[index];
    const column *at = &csv->columns[index];
    char *cell = row->at[at->place].text;
    if (!pt_parse_csv_number(cell, value))
        return REFUSE_ROW(csv, "%s: expected a number, but found '%s'%s", at->name, pt_excerpt(cell).text,
                          pt_csv_number_hint(cell));
    *value /= at->per_si_unit;
    *value *= (is_scaled(csv->table, index) ? csv->table->scale : 1) * (at->is_doubled ? 0.5 : 1);
    if (!pt_in_range(wanted->range, *value))
        return REFUSE_ROW(csv, "%s must be %s, but is %g %s", wanted->names[0],
                          pt_format_range(wanted->range).text, *value, si_units[wanted->quantity]);
    return pt_note_csv_mark(&csv->marks, cell, row->separator, false, row->where, csv->cells.error);
}

static bool read_row(reader *csv) {
    const pt_number_table *table = csv->table;
    const pt_pose_cells *row = &csv->cells.row;
    const size_t width = csv->width > 0 ? csv->width : table->column_count;
    if (row->width > width || (row->separator == ' ' && row->width < width))
        return REFUSE_ROW(csv, "this row has %zu cells, but %s %zu", row->width,
                          csv->width > 0 ? "the header has" : "with no header it must have", width);
    double values[PT_MOST_NUMBER_COLUMNS];
    for (size_t k = 0; k < table->column_count; k++)
        if (!read_cell(csv, k, &values[k]))
            return false;
    return table->take_row(table->context, values, row->where, csv->cells.error);
}

static bool read_text(reader *csv, pt_bytes *file) {
    pt_pose_table *cells = &csv->cells;
    pt_csv_cursor start;
    if (!pt_start_csv(file, cells->path, &start, cells->error))
        return false;
    pt_csv_cursor cursor = {start.text, start.line, ',', 2};
    if (!find_rows(csv, &cursor) || !check_titles(csv, start, &cursor) || !take_units(csv))
        return false;
    if (cursor.separator == ' ')
        pt_replace_with_spaces(file->data, file->size, '\t');
    if (!count_rows(csv, cursor))
        return false;
    bool has_row = false;
    while (pt_reach_csv_row(&cursor)) {
        if (!pt_take_pose_cells(cells, &cursor) || (cells->row.width > 0 && !read_row(csv)))
            return false;
        has_row |= cells->row.width > 0;
    }
    if (!has_row)
        return PT_REFUSE_AT(cells->error, ((pt_where){cells->path, 1}), "has no %s; expected rows of %s",
                            csv->table->noun, csv->table->headings);
    return pt_check_csv_marks(&csv->marks, cells->path, cells->error);
}

bool pt_read_number_table(pt_scene *scene, const pt_node *file, const pt_number_table *table,
                          const char **path, pt_error *error) {
    if (file->kind != PT_NODE_TEXT)
        return PT_REFUSE(error, file, "expected the path of a CSV file");
    *path = pt_path_of(scene, file);
    if (*path == NULL)
        return PT_NO_MEMORY(error);
    pt_bytes bytes;
    if (!pt_read_named_file(file, *path, table->size_limit, &bytes, error))
        return false;
    reader csv = {.table = table, .cells = {.path = *path, .error = error}};
    for (size_t k = 0; k < table->column_count; k++)
        csv.columns[k] = (column){.name = table->columns[k].names[0], .place = k};
    csv_init(&csv.cells.parser, 0);
    const bool done = read_text(&csv, &bytes);
    csv_free(&csv.cells.parser);
    free(bytes.data);
    return done;
}
