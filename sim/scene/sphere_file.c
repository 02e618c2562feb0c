/* A shape's `file`: a CSV with a row for each sphere. */
#include "sim/csv/numbers.h"
#include "sim/scene/particle_shapes.h"
#include "sim/scene/paths.h"
#include "sim/scene/pose_header.h"

#include <stdlib.h>
#include <strings.h>

#define MOST_BYTES ((size_t)16 << 20)

enum { SIZE = 3, COLUMNS };
static const char *const names[] = {"x", "y", "z", "radius", "r", "diameter", "d"};
#define FIRST_DIAMETER 5

typedef struct column {
    size_t name, place;
    pt_unit_text unit;
} column;

typedef struct reader {
    pt_pose_table table; /* only to split rows into cells */
    pt_csv_marks marks;
    column columns[COLUMNS];
    size_t width; /* of the header; 0 until it is found */
    pt_where header;
    const char *twice; /* a column that it has more than once, or NULL */
    double scale;      /* NaN if it is not given */
    pt_given_spheres *given;
} reader;

#define REFUSE_ROW(csv, ...) PT_REFUSE_AT((csv)->table.error, (csv)->table.row.where, __VA_ARGS__)

/* ---- The header ---- */

static bool recognise(const char *heading, column *found) {
    const pt_heading_parts parts = pt_split_heading(heading);
    found->unit = parts.unit;
    for (found->name = 0; found->name < PT_COUNT_OF(names); found->name++)
        if (strcasecmp(parts.name.text, names[found->name]) == 0)
            return parts.is_sure || pt_is_unit(parts.unit.text);
    return false;
}

/* If the row has every column. */
static bool take_header(reader *csv) {
    const pt_pose_cells *row = &csv->table.row;
    column columns[COLUMNS];
    const char *again = NULL;
    unsigned has = 0;
    for (size_t k = 0; k < PT_MOST_POSE_CELLS; k++) {
        column found = {.place = k};
        if (!recognise(row->at[k].text, &found))
            continue;
        const size_t index = found.name < SIZE ? found.name : SIZE;
        if ((has >> index & 1) != 0)
            again = names[index];
        has |= 1U << index;
        columns[index] = found;
    }
    if (has != (1U << COLUMNS) - 1)
        return false;
    memcpy(csv->columns, columns, sizeof columns);
    csv->width = row->width;
    csv->header = row->where;
    csv->twice = again;
    return true;
}

static bool take_row_of_units(reader *csv) {
    const pt_pose_cells *row = &csv->table.row;
    for (column *at = csv->columns; at < csv->columns + COLUMNS; at++)
        if (!pt_is_unit(pt_unit_in(row->at[at->place].text).text))
            return false;
    for (column *at = csv->columns; at < csv->columns + COLUMNS; at++)
        at->unit = pt_unit_in(row->at[at->place].text);
    return true;
}

static bool peek(reader *csv, pt_csv_cursor cursor, char separator) {
    return pt_take_title_cells(&csv->table, &cursor, separator);
}

/* Takes the separator with which the line is a header, or a row of numbers. */
static bool try_separators(reader *csv, pt_csv_cursor *cursor, bool *is_numbers) {
    pt_pose_cells *row = &csv->table.row;
    for (const char *separator = PT_CSV_SEPARATORS; *separator != '\0'; separator++) {
        if (!peek(csv, *cursor, *separator))
            return false;
        *is_numbers =
            !pt_is_csv_comment(cursor->text) && row->width >= SIZE && pt_count_numbers(row) == row->width;
        if (*is_numbers || take_header(csv)) {
            cursor->separator = *separator;
            break;
        }
    }
    return true;
}

/* Leaves the cursor at the first row of numbers, with its separator. A title may list the columns too, so the
 * last header before that counts. */
static bool find_rows(reader *csv, pt_csv_cursor *cursor) {
    bool is_first_row = false;
    for (; *cursor->text != '\0'; pt_skip_csv_line(cursor)) {
        if (csv->width > 0) {
            if (!peek(csv, *cursor, cursor->separator))
                return false;
            if (!pt_is_csv_comment(cursor->text) && pt_count_numbers(&csv->table.row) > 0)
                break;
            if (take_row_of_units(csv))
                continue;
        }
        if (!try_separators(csv, cursor, &is_first_row))
            return false;
        if (is_first_row)
            break;
    }
    return csv->twice == NULL ||
           PT_REFUSE_AT(csv->table.error, csv->header, "there are two columns for %s", csv->twice);
}

/* With no header, a line above the numbers must not be a sphere with a slip in it, or unknown headings. */
static bool check_titles(reader *csv, pt_csv_cursor titles, const pt_csv_cursor *rows) {
    const bool is_asked[PT_NO_QUANTITY] = {[PT_LENGTH] =
                                               isnan(csv->scale) && csv->columns[0].unit.text[0] == '\0'};
    for (; titles.text < rows->text; pt_skip_csv_line(&titles)) {
        if (!peek(csv, titles, rows->separator))
            return false;
        const char *unit = pt_find_stated_unit(titles.text, is_asked);
        if (unit != NULL)
            return REFUSE_ROW(csv,
                              "this row mentions the unit '%s', but columns with no unit are read in m; give "
                              "theirs in the header, as in 'x (mm)', or give the shape a 'scale'",
                              unit);
        if (pt_is_csv_comment(titles.text))
            continue;
        if (csv->width == 0 ? csv->table.row.width >= SIZE : pt_count_numbers(&csv->table.row) >= COLUMNS)
            return REFUSE_ROW(csv,
                              "expected a header with x, y, z and radius or diameter, above the spheres, or "
                              "else rows of 4 numbers; start a title with '# '");
    }
    return true;
}

static bool check_units(const reader *csv) {
    for (const column *at = csv->columns; at < csv->columns + COLUMNS; at++) {
        const double per_metre = pt_per_si_unit(PT_LENGTH, at->unit.text);
        if (at->unit.text[0] != '\0' && per_metre == 0)
            return PT_REFUSE_AT(csv->table.error, csv->header, "%s: expected the unit %s, but found '%s'%s",
                                names[at->name], pt_usual_units[PT_LENGTH], pt_excerpt(at->unit.text).text,
                                pt_encoding_hint(at->unit.text));
        for (const column *other = csv->columns; other < csv->columns + COLUMNS; other++)
            if (at->unit.text[0] != '\0' && per_metre != 1 && other->unit.text[0] == '\0')
                return PT_REFUSE_AT(csv->table.error, csv->header,
                                    "%s has a unit, but %s has none; give it one", names[at->name],
                                    names[other->name]);
    }
    return true;
}

/* ---- Rows ---- */

static bool read_cell(reader *csv, const column *at, double *value) {
    pt_pose_cells *row = &csv->table.row;
    char *cell = row->at[at->place].text;
    const pt_range range = at->name < SIZE ? PT_ANY_VALUE : PT_RADII;
    if (!pt_parse_csv_number(cell, value))
        return REFUSE_ROW(csv, "%s: expected a number, but found '%s'%s", names[at->name],
                          pt_excerpt(cell).text, pt_csv_number_hint(cell));
    *value /= at->unit.text[0] != '\0' ? pt_per_si_unit(PT_LENGTH, at->unit.text) : 1;
    *value *= (isnan(csv->scale) ? 1 : csv->scale) * (at->name >= FIRST_DIAMETER ? 0.5 : 1);
    if (!pt_in_range(range, *value))
        return REFUSE_ROW(csv, "%s must be %s, but is %g m", names[at->name < SIZE ? at->name : SIZE],
                          pt_format_range(range).text, *value);
    return pt_note_csv_mark(&csv->marks, cell, row->separator, false, row->where, csv->table.error);
}

static bool read_sphere(reader *csv) {
    const pt_pose_cells *row = &csv->table.row;
    pt_cluster *cluster = &csv->given->cluster;
    const size_t width = csv->width > 0 ? csv->width : COLUMNS;
    if (row->width > width || (row->separator == ' ' && row->width < width))
        return REFUSE_ROW(csv, "this row has %zu cells, but %s %zu", row->width,
                          csv->width > 0 ? "the header has" : "with no header it must have", width);
    if (cluster->count == PT_MAX_SHAPE_SPHERES)
        return REFUSE_ROW(csv, "there are more than the limit of %u spheres", PT_MAX_SHAPE_SPHERES);
    csv->given->places[cluster->count] = row->where;
    pt_shape_sphere *sphere = &cluster->spheres[cluster->count++];
    for (size_t k = 0; k < COLUMNS; k++)
        if (!read_cell(csv, &csv->columns[k], k < SIZE ? &sphere->centre[k] : &sphere->radius))
            return false;
    return true;
}

static bool read_text(reader *csv, pt_bytes file) {
    pt_pose_table *table = &csv->table;
    const pt_where top = {table->path, 1};
    if (strlen(file.data) != file.size)
        return PT_REFUSE_AT(table->error, top, "is not UTF-8 text; save it as CSV with that encoding");
    const pt_csv_cursor start = {file.data + (strncmp(file.data, "\uFEFF", 3) == 0 ? 3 : 0), 1, ',', 2};
    pt_csv_cursor cursor = start;
    if (!find_rows(csv, &cursor) || !check_titles(csv, start, &cursor) || !check_units(csv))
        return false;
    if (cursor.separator == ' ')
        pt_replace_with_spaces(file.data, file.size, '\t');
    while (pt_reach_csv_row(&cursor))
        if (!pt_take_pose_cells(table, &cursor) || (table->row.width > 0 && !read_sphere(csv)))
            return false;
    if (csv->given->cluster.count == 0)
        return PT_REFUSE_AT(table->error, top, "has no sphere; expected rows of x, y, z and radius");
    return pt_check_csv_marks(&csv->marks, table->path, table->error);
}

static size_t size_limit(pt_bytes start) {
    (void)start;
    return MOST_BYTES;
}

bool pt_read_sphere_file(pt_scene *scene, pt_particle_shape *shape, pt_given_spheres *given,
                         pt_error *error) {
    const pt_node *file = pt_child(shape->node, "file");
    if (file->kind != PT_NODE_TEXT)
        return PT_REFUSE(error, file, "expected the path of a CSV file");
    shape->path = pt_path_of(scene, file);
    reader csv = {.table = {.path = shape->path, .error = error}, .scale = NAN, .given = given};
    for (size_t k = 0; k < COLUMNS; k++)
        csv.columns[k] = (column){.name = k, .place = k};
    pt_bytes bytes;
    if (csv.table.path == NULL)
        return PT_NO_MEMORY(error);
    if (!pt_read_number(pt_child(shape->node, "scale"), PT_LENGTHS, &csv.scale, error) ||
        !pt_read_named_file(file, csv.table.path, size_limit, &bytes, error))
        return false;
    csv_init(&csv.table.parser, 0);
    const bool done = read_text(&csv, bytes);
    csv_free(&csv.table.parser);
    free(bytes.data);
    return done;
}
