/* A CSV of cases. Its header has paths, and each cell is a value as --set takes it. */
#include "sim/csv/numbers.h"
#include "sim/csv/text.h"
#include "sim/scene/scene.h"
#include "sim/sweep/sweep.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>

#define MOST_BYTES ((size_t)128 << 20)
#define MOST_TITLE_LINES 100U

/* With one column, any will do, and the first lets its cells hold commas. */
#define SEPARATORS ";\t, "

typedef struct cells {
    pt_arena arena;
    pt_csv_row text;
    size_t width; /* up to the last cell that is not empty, though it may not be kept */
    bool lacks_memory;
    char *at[PT_MOST_PATHS]; /* NULL if empty */
} cells;

typedef struct reader {
    const char *path;
    struct csv_parser parser;
    cells header, row;
    pt_csv_marks marks;
    pt_arena *arena;
    pt_error *error;
} reader;

/* ---- Cells ---- */

static void take_cell(size_t index, const char *text, size_t size, void *context) {
    cells *row = context;
    char *cell = pt_arena_print(&row->arena, "%.*s", (int)size, text);
    row->lacks_memory |= cell == NULL;
    if (cell == NULL || pt_trim(cell)[0] == '\0')
        return;
    row->width = index + 1;
    if (index < PT_MOST_PATHS)
        row->at[index] = cell;
}

static bool take_cells(reader *csv, pt_csv_cursor *cursor, cells *row) {
    pt_arena_free(&row->arena);
    *row = (cells){.text = pt_take_csv_row(cursor)};
    return pt_split_csv_row(&csv->parser, &row->text, take_cell, row, csv->path, csv->error) &&
           (!row->lacks_memory || PT_NO_MEMORY(csv->error));
}

static pt_where where_is(const reader *csv, const cells *row) {
    return (pt_where){csv->path, row->text.line};
}

/* ---- The header ---- */

static bool starts_with_key(const char *cell) {
    const size_t length = strcspn(cell, ".");
    for (const char *key = "domain " PT_OPTIONAL_SCENE_KEYS; *key != '\0';
         key += strcspn(key, " "), key += *key == ' ')
        if (strcspn(key, " ") == length && strncasecmp(key, cell, length) == 0)
            return true;
    return false;
}

/* How much a row looks like paths. A title or a value may be a key too, but hardly has a dot after it. */
static size_t score(const cells *row) {
    size_t sum = 0;
    for (size_t k = 0; k < PT_MOST_PATHS; k++) {
        const char *cell = row->at[k];
        if (cell != NULL && starts_with_key(cell) && strpbrk(cell, ",;\t") == NULL)
            sum += strchr(cell, '.') == NULL ? 1 : strchr(cell, ' ') != NULL ? 2 : 3;
        else if (cell != NULL && row->text.separator == ' ')
            return 0;
    }
    return sum;
}

/* Past the mark of a comment, which NumPy and MATLAB give a header. */
static pt_csv_cursor with_separator(pt_csv_cursor cursor, char separator) {
    return (pt_csv_cursor){cursor.text + strspn(cursor.text, "#%"), cursor.line, separator, 2};
}

/* Moves the cursor to it. A title may name a path too, so it is the last of the best rows. */
static bool find_header(reader *csv, pt_csv_cursor *header) {
    size_t best = 0;
    pt_csv_cursor cursor = *header;
    for (size_t titles = 0; titles <= MOST_TITLE_LINES && *cursor.text != '\0'; titles++) {
        for (const char *separator = SEPARATORS; *separator != '\0'; separator++) {
            pt_csv_cursor next = with_separator(cursor, *separator);
            if (!take_cells(csv, &next, &csv->row))
                return false;
            const size_t found = score(&csv->row);
            if (found > best || (found > 0 && found == best && cursor.line > header->line)) {
                best = found;
                *header = with_separator(cursor, *separator);
            }
        }
        pt_skip_csv_line(&cursor); /* a title's quotes need not be paired */
        pt_skip_empty_rows(&cursor);
    }
    return best > 0 || PT_REFUSE_AT(csv->error, ((pt_where){csv->path, 1}),
                                    "expected a header of paths, such as materials.sand.friction, and a row "
                                    "of values for each case");
}

/* Whether a column only labels the rows. pandas numbers them under no heading. */
static bool is_label(const char *heading, size_t place) {
    static const char *const labels[] = {"case",  "id",      "name",     "label",  "description", "note",
                                         "notes", "comment", "comments", "remark", "remarks"};
    for (size_t k = 0; heading != NULL && k < PT_COUNT_OF(labels); k++)
        if (strcasecmp(heading, labels[k]) == 0)
            return true;
    return heading == NULL && place == 0;
}

static bool check_header(const reader *csv) {
    const cells *header = &csv->header;
    const pt_where where = where_is(csv, header);
    if (header->width > PT_MOST_PATHS)
        return PT_REFUSE_AT(csv->error, where, "the header has %zu cells; the limit is %u", header->width,
                            PT_MOST_PATHS);
    for (size_t k = 0; k < header->width; k++) {
        const char *path = header->at[k];
        if (path == NULL || is_label(path, k))
            continue;
        if (!starts_with_key(path) || strchr(path, '=') != NULL)
            return PT_REFUSE_AT(csv->error, where,
                                "'%s' is no path in a scene, such as materials.sand.friction; correct it, "
                                "or call the column 'note'",
                                pt_excerpt(path).text);
        for (size_t other = 0; other < k; other++)
            if (header->at[other] != NULL && strcasecmp(header->at[other], path) == 0)
                return PT_REFUSE_AT(csv->error, where, "there are two columns for '%s'",
                                    pt_excerpt(path).text);
    }
    return true;
}

static bool keep_paths(const reader *csv, pt_factor *factor) {
    factor->paths = pt_arena_take(csv->arena, csv->header.width, sizeof *factor->paths);
    bool done = factor->paths != NULL;
    for (size_t k = 0; done && k < csv->header.width; k++) {
        const char *path = csv->header.at[k];
        if (path != NULL && !is_label(path, k))
            done = (factor->paths[factor->path_count++] = pt_arena_print(csv->arena, "%s", path)) != NULL;
    }
    return done || PT_NO_MEMORY(csv->error);
}

/* A case there would be dropped in silence. */
static bool check_titles(reader *csv, pt_csv_cursor cursor) {
    for (; cursor.line < csv->header.text.line; pt_skip_csv_line(&cursor)) {
        pt_csv_cursor after = {cursor.text, cursor.line, csv->header.text.separator, 2};
        if (!take_cells(csv, &after, &csv->row))
            return false;
        size_t numbers = 0;
        double value = 0;
        for (size_t k = 0; k < csv->header.width; k++)
            numbers += csv->row.at[k] != NULL && pt_parse_csv_number(csv->row.at[k], &value);
        if (*cursor.text != '#' && csv->row.width == csv->header.width && 2 * numbers > csv->row.width)
            return PT_REFUSE_AT(csv->error, where_is(csv, &csv->row),
                                "this row is above the header on line %zu; move it below, or start it with "
                                "'# ' if it is no case",
                                csv->header.text.line);
    }
    return true;
}

/* ---- Rows ---- */

static bool take_decimal_mark(reader *csv, char *cell) {
    double value = 0;
    if (!pt_parse_csv_number(cell, &value))
        return true;
    if (!pt_note_csv_mark(&csv->marks, cell, csv->row.text.separator, false, where_is(csv, &csv->row),
                          csv->error))
        return false;
    char *comma = strchr(cell, ',');
    if (comma != NULL)
        *comma = '.';
    return true;
}

static bool check_row(const reader *csv) {
    const cells *row = &csv->row;
    const size_t width = csv->header.width;
    if (row->text.has_open_quote)
        return PT_REFUSE_AT(csv->error, where_is(csv, row),
                            "a quote is opened, and not closed at a cell's end");
    if (row->width > width || (row->text.separator == ' ' && row->width < width))
        return PT_REFUSE_AT(
            csv->error, where_is(csv, row), "this row has %zu cells, but line %zu has %zu%s", row->width,
            csv->header.text.line, width,
            row->text.separator == ',' ? "; put a list in double quotes, and write decimal points" : "");
    /* Empty cells keep the scene's values, but a row that stops short may be cut off, or parted otherwise. */
    size_t separators = 0;
    for (size_t k = 0; k < row->text.size; k++)
        separators += row->text.text[k] == row->text.separator;
    return separators + 1 >= width ||
           PT_REFUSE_AT(
               csv->error, where_is(csv, row),
               "this row has %zu of the %zu cells of line %zu; an empty cell needs its separator too",
               separators + 1, width, csv->header.text.line);
}

/* It gets no overrides from a row of labels alone. */
static bool make_level(reader *csv, pt_level *level) {
    const char **overrides = pt_arena_take(csv->arena, csv->row.width, sizeof *overrides);
    if (overrides == NULL)
        return PT_NO_MEMORY(csv->error);
    *level = (pt_level){.def.scene.overrides = overrides, .where = where_is(csv, &csv->row)};
    for (size_t k = 0; k < csv->row.width; k++) {
        char *cell = csv->row.at[k];
        if (cell == NULL || is_label(csv->header.at[k], k))
            continue;
        if (csv->header.at[k] == NULL)
            return PT_REFUSE_AT(csv->error, level->where,
                                "'%s' is in column %zu, which has no path on line %zu", pt_excerpt(cell).text,
                                k + 1, csv->header.text.line);
        if (cell[0] == '#') /* to YAML, a spreadsheet's #N/A is a comment, and would remove the value */
            return PT_REFUSE_AT(csv->error, level->where, "%s: expected a value, but found '%s'",
                                pt_excerpt(csv->header.at[k]).text, pt_excerpt(cell).text);
        if (!take_decimal_mark(csv, cell))
            return false;
        const char *override = pt_arena_print(csv->arena, "%s=%s", csv->header.at[k], cell);
        if (override == NULL)
            return PT_NO_MEMORY(csv->error);
        overrides[level->def.scene.override_count++] = override;
    }
    return true;
}

static bool reach_row(pt_csv_cursor *cursor) {
    for (pt_skip_empty_rows(cursor); pt_is_csv_comment(cursor->text); pt_skip_empty_rows(cursor))
        pt_skip_csv_line(cursor);
    return *cursor->text != '\0';
}

static bool make_room(reader *csv, pt_csv_cursor cursor, pt_factor *factor) {
    size_t count = 0;
    for (; reach_row(&cursor); pt_take_csv_row(&cursor))
        if (++count > PT_MOST_CASES)
            return PT_REFUSE_AT(csv->error, ((pt_where){csv->path, cursor.line}),
                                "there are more than %d cases; split the sweep", PT_MOST_CASES);
    factor->levels = pt_arena_take(csv->arena, count, sizeof *factor->levels);
    return factor->levels != NULL || PT_NO_MEMORY(csv->error);
}

static bool read_rows(reader *csv, pt_csv_cursor cursor, pt_factor *factor) {
    while (reach_row(&cursor))
        if (!take_cells(csv, &cursor, &csv->row) ||
            (csv->row.width > 0 && !(check_row(csv) && make_level(csv, &factor->levels[factor->count++]))))
            return false;
    return factor->count > 0 ||
           PT_REFUSE_AT(csv->error, where_is(csv, &csv->header), "there is no case below this header");
}

/* ---- The file ---- */

static bool read_text(reader *csv, pt_bytes *file, pt_factor *factor) {
    pt_csv_cursor start;
    if (!pt_start_csv(file, csv->path, &start, csv->error))
        return false;
    pt_csv_cursor cursor = start;
    if (!find_header(csv, &cursor) || !take_cells(csv, &cursor, &csv->header))
        return false;
    cursor.least_width = csv->header.width;
    return check_header(csv) && keep_paths(csv, factor) && check_titles(csv, start) &&
           make_room(csv, cursor, factor) && read_rows(csv, cursor, factor) &&
           pt_check_csv_marks(&csv->marks, csv->path, csv->error);
}

static size_t size_limit(pt_bytes start) {
    (void)start;
    return MOST_BYTES;
}

bool pt_read_case_file(const char *path, pt_arena *arena, pt_factor *factor, pt_error *error) {
    pt_bytes file;
    if (!pt_read_file_within(path, size_limit, &file)) {
        const int cause = errno;
        return PT_REFUSE_AT(error, ((pt_where){path, 0}), "cannot be read: %s",
                            pt_why_unread(cause, file).text);
    }
    reader csv = {.path = path, .arena = arena, .error = error};
    csv_init(&csv.parser, 0);
    const bool done = read_text(&csv, &file, factor);
    csv_free(&csv.parser);
    pt_arena_free(&csv.header.arena);
    pt_arena_free(&csv.row.arena);
    free(file.data);
    return done;
}
