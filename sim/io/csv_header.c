#include "sim/io/csv_header.h"

#include "sim/io/candidates.h"

#include <stdlib.h>
#include <strings.h>

#define MOST_TITLE_LINES 100U
#define NEEDED_COLUMNS 4

typedef pt_csv_heading heading;

/* A row that is tried as the header. */
typedef struct header_row {
    char separator;
    size_t line;
    size_t count, joined;
    heading *headings;
    const heading *chosen[PT_COLUMNS];
    int found;           /* of x, y, z and a size */
    const char *missing; /* one of them */
} header_row;

typedef struct search {
    struct csv_parser parser;
    unsigned ignored; /* the set of columns that this scene has no use for */
    bool has_shape;   /* the group does, and so a size */
    const char *path;
    header_row header, other;
    size_t unit_lines[PT_COLUMNS]; /* where a row of units gave a column its own */
    pt_error *error;
} search;

/* ---- Finding it ---- */

static void take_heading(size_t index, const char *text, size_t size, void *context) {
    header_row *row = context;
    const char *before = row->count > 0 ? row->headings[row->count - 1].text.text : "";
    row->joined += row->separator == ' ' && row->count > 0 && pt_is_bracketed(text, size) &&
                   !pt_is_bracketed(before, strlen(before)) && !pt_is_unit(before) &&
                   strcmp(before, "-") != 0;
    while (row->count <= index - row->joined)
        row->headings[row->count++] = (heading){.column = PT_COLUMNS};
    heading *head = &row->headings[row->count - 1];
    pt_append(head->text.text, sizeof head->text.text, " %.*s", (int)size, text);
    pt_trim(head->text.text);
}

/* NumPy and MATLAB mark a header as a comment. */
static bool split_row(search *work, pt_csv_cursor *cursor, char separator, header_row *row) {
    cursor->text += strspn(cursor->text, "#%/");
    *cursor = (pt_csv_cursor){cursor->text, cursor->line, separator, NEEDED_COLUMNS};
    const pt_csv_row text = pt_take_csv_row(cursor);
    *row = (header_row){.separator = separator, .line = text.line, .headings = row->headings};
    return pt_split_csv_row(&work->parser, &text, take_heading, row, work->path, work->error);
}

static bool is_plain(const heading *head) {
    return head != NULL && head->unit.text[0] == '\0';
}

static bool is_in_si(const heading *head) {
    return is_plain(head) || (pt_per_si_unit(pt_quantity_of(head->column), head->unit.text) == 1 &&
                              pt_zero_of_unit(head->unit.text) == 0);
}

/* Our own name wins, since r or d may be anything. Then one in SI does, since a spreadsheet may keep the
 * column that it was converted from. */
static int rank_of(const heading *head) {
    return head == NULL ? 0 : 1 + is_in_si(head) + 2 * head->is_own_name;
}

static bool has_size(const header_row *row) {
    return row->chosen[PT_COLUMN_RADIUS] != NULL || row->chosen[PT_COLUMN_DIAMETER] != NULL;
}

static void choose_columns(header_row *row, bool has_shape) {
    const heading **chosen = row->chosen;
    for (const heading *head = row->headings; head < row->headings + row->count; head++)
        if (head->column < PT_COLUMNS && rank_of(head) > rank_of(chosen[head->column]))
            chosen[head->column] = head;
    const int lead = rank_of(chosen[PT_COLUMN_RADIUS]) - rank_of(chosen[PT_COLUMN_DIAMETER]);
    if (lead != 0)
        chosen[lead > 0 ? PT_COLUMN_DIAMETER : PT_COLUMN_RADIUS] = NULL;
    row->found = has_size(row) || has_shape || chosen[PT_COLUMN_SHAPE] != NULL;
    row->missing = "radius or diameter";
    for (pt_csv_column axis = PT_COLUMN_X; axis < PT_COLUMN_VX; axis++) {
        row->found += chosen[axis] != NULL;
        row->missing = chosen[axis] != NULL ? row->missing : pt_column_names[axis];
    }
}

/* Keeps the row at the cursor as the header, if it is a better one or a whole one. Then `after` is set. */
static bool try_row(search *work, pt_csv_cursor cursor, pt_csv_cursor *after) {
    for (const char *separator = PT_CSV_SEPARATORS; *separator != '\0'; separator++) {
        pt_csv_cursor next = cursor;
        if (!split_row(work, &next, *separator, &work->other))
            return false;
        pt_recognise_headings(work->other.headings, work->other.count, work->ignored);
        choose_columns(&work->other, work->has_shape);
        if (work->other.found <= work->header.found && work->other.found < NEEDED_COLUMNS)
            continue;
        const header_row better = work->other;
        work->other = work->header;
        work->header = better;
        *after = next;
        if (better.found == NEEDED_COLUMNS)
            break;
    }
    return true;
}

/* A title may list the columns too, so of several such rows together the last is the header. */
static bool find_header(search *work, pt_csv_cursor *after) {
    const header_row *header = &work->header;
    pt_csv_cursor cursor = *after;
    work->header.found = NEEDED_COLUMNS / 2 - 1;
    for (size_t titles = 0; titles <= MOST_TITLE_LINES && *cursor.text != '\0'; titles++) {
        if (!try_row(work, cursor, after))
            return false;
        if (header->found < NEEDED_COLUMNS)
            pt_skip_csv_line(&cursor); /* a title's quotes need not be paired */
        else if (header->line == cursor.line)
            cursor = *after;
        else
            break;
        pt_skip_empty_rows(&cursor);
    }
    const pt_where where = {work->path, header->line};
    if (header->missing == NULL)
        return PT_REFUSE_AT(work->error, where,
                            "expected a particle CSV, whose header has the columns x, y, z and radius or "
                            "diameter, a LAMMPS data file with an Atoms section, or a text dump");
    return header->found == NEEDED_COLUMNS ||
           PT_REFUSE_AT(work->error, where, "the header has no column called %s", header->missing);
}

/* ---- Units ---- */

static bool refuse_unit(const heading *head, pt_where where, pt_error *error) {
    return PT_REFUSE_AT(error, where, "%s: expected the unit %s, but found '%s'%s",
                        pt_column_names[head->column], pt_usual_units[pt_quantity_of(head->column)],
                        pt_excerpt(head->unit.text).text, pt_encoding_hint(head->unit.text));
}

/* The other row's cell in a column that has a quantity, or "". */
static const char *cell_at(const search *work, pt_csv_column column) {
    const heading *head = work->header.chosen[column];
    if (head == NULL || (size_t)(head - work->header.headings) >= work->other.count)
        return "";
    return work->other.headings[head - work->header.headings].text.text;
}

typedef enum row_kind { NOTE, UNITS, PARTICLE } row_kind;

static row_kind kind_of_other_row(const search *work) {
    if (work->other.separator == ' ' && work->other.count != work->header.count)
        return NOTE;
    int units = 0;
    int numbers = 0;
    for (pt_csv_column k = 0; k < PT_COLUMN_ID; k++) {
        const char *cell = cell_at(work, k);
        units += pt_is_bracketed(cell, strlen(cell)) || pt_is_unit(cell) || pt_is_dash(cell) ||
                 strstr(cell, "10^") != NULL;
        numbers += cell[0] != '\0' && cell[strspn(cell, "0123456789+-.,eE")] == '\0' &&
                   strpbrk(cell, "0123456789") != NULL;
    }
    return numbers >= NEEDED_COLUMNS - !has_size(&work->header) ? PARTICLE
           : numbers == 0 && units >= 2                         ? UNITS
                                                                : NOTE;
}

static bool is_same_unit(pt_quantity quantity, const char *a, const char *b) {
    return pt_per_si_unit(quantity, a) == pt_per_si_unit(quantity, b) &&
           pt_zero_of_unit(a) == pt_zero_of_unit(b);
}

static bool take_row_of_units(search *work) {
    for (pt_csv_column k = 0; k < PT_COLUMN_ID; k++) {
        const pt_unit_text unit = pt_unit_in(cell_at(work, k));
        if (unit.text[0] == '\0' || pt_is_dash(unit.text))
            continue;
        heading *head = &work->header.headings[work->header.chosen[k] - work->header.headings];
        if (!is_plain(head) && !is_same_unit(pt_quantity_of(k), unit.text, head->unit.text))
            return PT_REFUSE_AT(work->error, ((pt_where){work->path, work->other.line}),
                                "this row gives %s in '%s', but it is in '%s' already", pt_column_names[k],
                                pt_excerpt(unit.text).text, pt_excerpt(head->unit.text).text);
        head->unit = unit;
        work->unit_lines[k] = work->other.line;
    }
    return true;
}

/* Any title may be a row of units, but none may be a particle, as when a file was sorted with its header. */
static bool read_titles(search *work, pt_csv_cursor cursor) {
    for (; cursor.line < work->header.line; pt_skip_csv_line(&cursor)) {
        pt_csv_cursor after = cursor;
        if (!split_row(work, &after, work->header.separator, &work->other))
            return false;
        const row_kind kind = kind_of_other_row(work);
        if (kind == UNITS && !take_row_of_units(work))
            return false;
        if (kind == PARTICLE && *cursor.text != '#' && work->other.count == work->header.count)
            return PT_REFUSE_AT(
                work->error, ((pt_where){work->path, cursor.line}),
                "this row is above the header on line %zu; move it below, or start it with '# ' "
                "if it is no particle",
                work->header.line);
    }
    return true;
}

static bool read_units_below(search *work, pt_csv_cursor *cursor) {
    pt_csv_cursor after = *cursor;
    pt_skip_empty_rows(&after);
    if (!split_row(work, &after, work->header.separator, &work->other))
        return false;
    if (kind_of_other_row(work) != UNITS)
        return true;
    *cursor = after;
    return take_row_of_units(work);
}

static bool take_units(const search *work, pt_csv_header *header) {
    const header_row *row = &work->header;
    for (pt_csv_column k = 0; k < PT_COLUMNS; k++) {
        const heading *head = row->chosen[k];
        const pt_quantity quantity = pt_quantity_of(k);
        const pt_where where = {work->path, work->unit_lines[k] > 0 ? work->unit_lines[k] : row->line};
        header->has[k] = head != NULL;
        header->per_si_unit[k] =
            head == NULL || is_plain(head) ? 1 : pt_per_si_unit(quantity, head->unit.text);
        header->zero[k] = head != NULL ? pt_zero_of_unit(head->unit.text) : 0;
        if (quantity != PT_NO_QUANTITY)
            header->is_plain[quantity] |= is_plain(head);
        if (head != NULL && header->per_si_unit[k] == 0)
            return refuse_unit(head, where, work->error);
        for (pt_csv_column other = 0; header->per_si_unit[k] != 1 && other < PT_COLUMNS; other++)
            if (pt_quantity_of(other) == quantity && is_plain(row->chosen[other]))
                return PT_REFUSE_AT(work->error, where,
                                    "%s is in %s, but %s has no unit; give it one, as in '%s (%s)'",
                                    pt_column_names[k], head->unit.text, pt_column_names[other],
                                    pt_column_names[other], head->unit.text);
    }
    return true;
}

bool pt_check_stated_unit(const pt_csv_header *header, const char *line, pt_where where, pt_error *error) {
    const char *unit = pt_find_stated_unit(line, header->is_plain);
    return unit == NULL ||
           PT_REFUSE_AT(
               error, where,
               "this row mentions the unit '%s', but columns with no unit are read as SI; give theirs in "
               "the header, as in %s",
               unit,
               pt_per_si_unit(PT_WARMTH, unit) > 0 ? "'temperature (C)' or 'temperature (K)'"
                                                   : "'x (mm)' or 'x (m)'");
}

static bool check_titles(const search *work, const pt_csv_header *header, pt_csv_cursor cursor) {
    for (; cursor.line < work->header.line; pt_skip_csv_line(&cursor))
        if (!pt_check_stated_unit(header, cursor.text, (pt_where){work->path, cursor.line}, work->error))
            return false;
    return true;
}

/* A heading with no cell below it is a note, as in "x,y,z,r,all in mm". The other row is the one below. */
static bool check_notes_in_header(const search *work, const pt_csv_header *header) {
    const header_row *row = &work->header;
    for (size_t k = row->count; k-- > 0;) /* backwards, since "in mm" may be two headings */
        if (row->headings[k].column == PT_COLUMNS &&
            (k >= work->other.count || work->other.headings[k].text.text[0] == '\0') &&
            !pt_check_stated_unit(header, row->headings[k].text.text, (pt_where){work->path, row->line},
                                  work->error))
            return false;
    return true;
}

/* ---- Columns ---- */

/* How many headings, from the first on, are those of an export. It is no mistake if some are not used, unless
 * temperatures are lost. */
static size_t count_exported(const header_row *row) {
    size_t count = 0;
    for (const pt_column_def *def = pt_columns; def < pt_columns + pt_column_count; def++)
        for (size_t part = 0; part < def->column.width; part++) {
            if (count < row->count && strcmp(row->headings[count].text.text, pt_heading(def, part).text) == 0)
                count += def->colour != PT_FIELD_TEMPERATURE;
            else if (def->is_in == NULL)
                return count;
        }
    return count;
}

static bool check_orientation(const header_row *row, pt_where where, pt_error *error) {
    const char *given = NULL;
    const char *missing = NULL;
    for (pt_csv_column k = PT_COLUMN_QW; k < PT_COLUMN_QW + 4; k++)
        *(row->chosen[k] != NULL ? &given : &missing) = pt_column_names[k];
    return given == NULL || missing == NULL ||
           PT_REFUSE_AT(error, where, "the header has %s but no %s; an orientation needs qw, qx, qy and qz",
                        given, missing);
}

static bool take_columns(pt_scene *scene, const pt_group *group, const header_row *row, pt_where where,
                         pt_csv_header *header, pt_error *error) {
    const size_t exported = count_exported(row);
    header->separator = row->separator;
    header->width = row->count;
    header->numbers_materials = strncmp(row->chosen[PT_COLUMN_X]->text.text, "Points", strlen("Points")) == 0;
    memset(header->column_at, PT_COLUMNS, sizeof header->column_at);
    for (size_t k = 0, used = 0; k < row->count; k++) {
        const heading *head = &row->headings[k];
        const heading *chosen = head->column < PT_COLUMNS ? row->chosen[head->column] : NULL;
        header->used_width = head == chosen ? k + 1 : header->used_width;
        header->needs_full_rows |= row->separator == ' ' && head == chosen && k > used++;
        if (head == chosen)
            header->column_at[k] = (uint8_t)head->column;
        else if (chosen != NULL && head->is_own_name == chosen->is_own_name &&
                 strcasecmp(head->unit.text, chosen->unit.text) == 0)
            return PT_REFUSE_AT(error, where, "there are two columns %s '%s'",
                                head->is_own_name ? "called" : "for", pt_column_names[head->column]);
        else if (k >= exported && head->text.text[0] != '\0')
            pt_warn_of_unused_column(scene, group, head->text.text);
    }
    return check_orientation(row, where, error);
}

bool pt_read_csv_header(pt_scene *scene, const pt_group *group, pt_csv_cursor *cursor, pt_csv_header *header,
                        pt_error *error) {
    heading *headings = malloc(sizeof(heading) * 2 * PT_MOST_CSV_COLUMNS);
    if (headings == NULL)
        return PT_NO_MEMORY(error);
    search work = {.ignored = (scene->given_group_names > 0 ? 0 : PT_ORIGIN_COLUMNS) |
                              (scene->shape_count > 1 ? 0 : PT_ORIENTATION_COLUMNS) |
                              (pt_has_heat(scene) ? 0 : 1U << PT_COLUMN_TEMPERATURE),
                   .has_shape = group->shape != PT_SPHERE,
                   .path = group->path,
                   .header = {.line = 1, .headings = headings},
                   .other = {.headings = headings + PT_MOST_CSV_COLUMNS},
                   .error = error};
    const pt_csv_cursor start = *cursor;
    *header = (pt_csv_header){0};
    csv_init(&work.parser, 0);
    const bool done =
        find_header(&work, cursor) &&
        take_columns(scene, group, &work.header, (pt_where){group->path, work.header.line}, header, error) &&
        read_titles(&work, start) && read_units_below(&work, cursor) && take_units(&work, header) &&
        check_titles(&work, header, start) && check_notes_in_header(&work, header);
    for (size_t k = 0; done && k < header->width; k++)
        cursor->least_width =
            header->column_at[k] < PT_COLUMN_MATERIAL && header->column_at[k] != PT_COLUMN_TEMPERATURE
                ? k + 1
                : cursor->least_width;
    csv_free(&work.parser);
    free(headings);
    return done;
}
