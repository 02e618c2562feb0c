#include "sim/scene/pose_header.h"

#include "sim/csv/numbers.h"

#include <strings.h>

#define MOST_TITLE_LINES 100U

const char *const pt_pose_names[PT_POSE_COLUMNS] = {"time", "x",  "y",  "z",  "qw", "qx",
                                                    "qy",   "qz", "rx", "ry", "rz"};

static pt_quantity quantity_of(pt_pose_column column) {
    if (column < PT_POSE_QW)
        return column == PT_POSE_TIME ? PT_DURATION : PT_LENGTH;
    return column < PT_POSE_RX ? PT_NO_QUANTITY : PT_ANGLE;
}

/* ---- Cells ---- */

/* Where spaces separate cells, "x (mm)" is still one. */
static void take_cell(size_t index, const char *text, size_t size, void *context) {
    pt_pose_cells *row = context;
    const size_t place = row->separator == ' ' ? row->width : index;
    if (place >= PT_MOST_POSE_CELLS) {
        row->width = place + 1;
    } else if (row->separator == ' ' && place > 0 && pt_is_bracketed(text, size) &&
               strpbrk(row->at[0].text, "([") != row->at[0].text) {
        pt_append(row->at[place - 1].text, sizeof row->at->text, " %.*s", (int)size, text);
    } else {
        pt_keep_cell(row->at[place].text, sizeof row->at->text, text, size);
        row->width = pt_trim(row->at[place].text)[0] != '\0' ? place + 1 : row->width;
    }
}

bool pt_take_pose_cells(pt_pose_table *table, pt_csv_cursor *cursor) {
    const pt_csv_row text = pt_take_csv_row(cursor);
    pt_pose_cells *row = &table->row;
    row->where = (pt_where){table->path, text.line};
    row->separator = text.separator;
    row->width = 0;
    for (size_t k = 0; k < PT_MOST_POSE_CELLS; k++)
        row->at[k].text[0] = '\0';
    return pt_split_csv_row(&table->parser, &text, take_cell, row, table->path, table->error);
}

bool pt_take_title_cells(pt_pose_table *table, pt_csv_cursor *cursor, char separator) {
    *cursor = (pt_csv_cursor){cursor->text + strspn(cursor->text, "#%/"), cursor->line, separator, 2};
    return pt_take_pose_cells(table, cursor);
}

size_t pt_count_numbers(pt_pose_cells *row) {
    size_t count = 0;
    double value = 0;
    for (size_t k = 0; k < PT_MOST_POSE_CELLS; k++)
        count += pt_parse_csv_number(row->at[k].text, &value);
    return count;
}

/* ---- Finding it ---- */

static pt_pose_column recognise(const char *heading, pt_unit_text *unit) {
    const pt_heading_parts parts = pt_split_heading(heading);
    const char *name = strcasecmp(parts.name.text, "t") == 0 ? "time" : parts.name.text;
    *unit = parts.unit;
    for (pt_pose_column k = 0; k < PT_POSE_COLUMNS; k++)
        if (strcasecmp(name, pt_pose_names[k]) == 0 &&
            (parts.is_sure || pt_per_si_unit(quantity_of(k), unit->text) > 0))
            return k;
    return PT_POSE_COLUMNS;
}

/* 0 unless the time is among them. */
static size_t count_headings(const pt_pose_cells *row) {
    size_t count = 0;
    bool has_time = false;
    for (size_t k = 0; k < PT_MOST_POSE_CELLS; k++) {
        pt_unit_text unit;
        const pt_pose_column column = recognise(row->at[k].text, &unit);
        count += column < PT_POSE_COLUMNS;
        has_time |= column == PT_POSE_TIME;
    }
    return has_time ? count : 0;
}

/* A title may list the columns too, so the header is the last of the best rows before the numbers. If there
 * is none, the first row of numbers stands in for it. */
static bool find_header(pt_pose_table *table, pt_csv_cursor *after, bool *has_header) {
    size_t best = 0;
    pt_csv_cursor cursor = *after;
    for (size_t titles = 0; titles <= MOST_TITLE_LINES && *cursor.text != '\0'; titles++) {
        for (const char *separator = PT_CSV_SEPARATORS; *separator != '\0'; separator++) {
            pt_csv_cursor next = cursor;
            if (!pt_take_title_cells(table, &next, *separator))
                return false;
            const size_t found = count_headings(&table->row);
            const bool is_numbers = table->row.width > 1 && pt_count_numbers(&table->row) == table->row.width;
            if (is_numbers && best > 0)
                return true;
            if (found > best || (found > 0 && found == best && cursor.line > table->header.where.line)) {
                best = found;
                *has_header = true;
                table->header = table->row;
                *after = next;
            } else if (is_numbers && table->header.width == 0 && *cursor.text != '#') {
                table->header = table->row;
                *after = (pt_csv_cursor){cursor.text, cursor.line, *separator, 2};
            }
        }
        pt_skip_csv_line(&cursor); /* a title's quotes need not be paired */
        pt_skip_empty_rows(&cursor);
    }
    return true;
}

static bool refuse_header(const pt_pose_table *table, size_t line) {
    return PT_REFUSE_AT(table->error, ((pt_where){table->path, line}),
                        "expected a header with " PT_POSE_HEADINGS ", or else rows of 4 or 8 numbers");
}

static bool name_columns(pt_pose_table *table) {
    pt_pose_cells *header = &table->header;
    if (header->width != PT_POSE_QW && header->width != PT_POSE_RX)
        return refuse_header(table, 1);
    for (size_t k = 0; k < header->width; k++)
        header->at[k] = pt_print("%s", pt_pose_names[k]);
    return true;
}

/* ---- Units ---- */

static bool take_unit(pt_pose_table *table, pt_pose_column column, const char *unit, pt_where where) {
    const pt_quantity quantity = quantity_of(column);
    if (*unit == '\0' || pt_is_dash(unit) || (quantity == PT_NO_QUANTITY && strcmp(unit, "1") == 0))
        return true;
    const double before = table->per_si_unit[column];
    table->per_si_unit[column] = pt_per_si_unit(quantity, unit);
    if (table->per_si_unit[column] == 0)
        return PT_REFUSE_AT(table->error, where, "%s: expected the unit %s, but found '%s'%s",
                            pt_pose_names[column], pt_usual_units[quantity], pt_excerpt(unit).text,
                            pt_encoding_hint(unit));
    return before == 0 || before == table->per_si_unit[column] ||
           PT_REFUSE_AT(table->error, where, "this row gives %s in '%s', but it has another unit already",
                        pt_pose_names[column], unit);
}

/* A title in brackets has only one cell. */
static bool is_row_of_units(pt_pose_table *table) {
    bool has_unit = false;
    for (size_t k = 0; k < table->header.width; k++) {
        const char *cell = table->row.at[k].text;
        const pt_pose_column column = table->column_at[k];
        has_unit |= column < PT_POSE_COLUMNS &&
                    (pt_is_bracketed(cell, strlen(cell)) || pt_per_si_unit(quantity_of(column), cell) > 0);
    }
    const bool lines_up = table->row.separator != ' ' || table->row.width == table->header.width;
    return has_unit && lines_up && table->row.width > 1 && pt_count_numbers(&table->row) == 0;
}

static bool take_row_of_units(pt_pose_table *table) {
    for (size_t k = 0; k < table->header.width; k++)
        if (table->column_at[k] < PT_POSE_COLUMNS &&
            !take_unit(table, table->column_at[k], pt_unit_in(table->row.at[k].text).text, table->row.where))
            return false;
    return true;
}

static bool read_units_below(pt_pose_table *table, pt_csv_cursor *cursor) {
    pt_csv_cursor after = *cursor;
    pt_skip_empty_rows(&after);
    if (!pt_take_title_cells(table, &after, cursor->separator))
        return false;
    if (!is_row_of_units(table))
        return true;
    *cursor = after;
    return take_row_of_units(table);
}

/* Any title may be a row of units, but none may be a pose, or a header in words that are not known. */
static bool read_titles(pt_pose_table *table, pt_csv_cursor cursor, bool has_header) {
    for (; cursor.line < table->header.where.line; pt_skip_csv_line(&cursor)) {
        pt_csv_cursor after = cursor;
        if (!pt_take_title_cells(table, &after, table->header.separator))
            return false;
        if (!has_header && table->row.width >= PT_POSE_QW)
            return refuse_header(table, cursor.line);
        if (is_row_of_units(table) && !take_row_of_units(table))
            return false;
        const size_t least = table->row.width == table->header.width ? 2 : count_headings(&table->header);
        if (*cursor.text != '#' && pt_count_numbers(&table->row) >= least)
            return PT_REFUSE_AT(table->error, table->row.where,
                                "this row is above the header on line %zu; move it below, or start it with "
                                "'# ' if it is no pose",
                                table->header.where.line);
    }
    return true;
}

static bool is_plain(const pt_pose_table *table, pt_pose_column column) {
    return table->has[column] && table->per_si_unit[column] == 0;
}

bool pt_check_pose_note(const pt_pose_table *table, const char *note, size_t line) {
    bool is_asked[PT_NO_QUANTITY + 1] = {false};
    for (pt_pose_column k = 0; k < PT_POSE_COLUMNS; k++)
        is_asked[quantity_of(k)] |= is_plain(table, k);
    const char *unit = pt_find_stated_unit(note, is_asked);
    return unit == NULL ||
           PT_REFUSE_AT(table->error, ((pt_where){table->path, line}),
                        "this row mentions the unit '%s', but columns with no unit are read in s, m and "
                        "degrees; give theirs in the header, as in 'x (mm)' or 'x (m)'",
                        unit);
}

static bool check_units(const pt_pose_table *table, pt_csv_cursor titles) {
    for (pt_pose_column k = 0; k < PT_POSE_COLUMNS; k++) {
        const bool is_scaled = table->per_si_unit[k] != 0 && table->per_si_unit[k] != 1;
        for (pt_pose_column other = 0; is_scaled && other < PT_POSE_COLUMNS; other++)
            if (quantity_of(other) == quantity_of(k) && is_plain(table, other))
                return PT_REFUSE_AT(table->error, table->header.where,
                                    "%s has a unit, but %s has none; give it one", pt_pose_names[k],
                                    pt_pose_names[other]);
    }
    for (; titles.line < table->header.where.line; pt_skip_csv_line(&titles))
        if (!pt_check_pose_note(table, titles.text, titles.line))
            return false;
    return true;
}

/* ---- Columns ---- */

static bool take_columns(pt_pose_table *table) {
    const pt_pose_cells *header = &table->header;
    if (header->width > PT_MOST_POSE_CELLS)
        return PT_REFUSE_AT(table->error, header->where, "the header has %zu cells; the limit is %u",
                            header->width, PT_MOST_POSE_CELLS);
    for (size_t k = 0; k < header->width; k++) {
        pt_unit_text unit;
        const pt_pose_column column = table->column_at[k] = recognise(header->at[k].text, &unit);
        if (column == PT_POSE_COLUMNS)
            continue;
        if (table->has[column])
            return PT_REFUSE_AT(table->error, header->where, "there are two columns for '%s'",
                                pt_pose_names[column]);
        table->has[column] = true;
        if (!take_unit(table, column, unit.text, header->where))
            return false;
    }
    return true;
}

static bool check_columns(const pt_pose_table *table) {
    const bool *parts = table->has + PT_POSE_QW;
    const bool *angles = table->has + PT_POSE_RX;
    const pt_where where = table->header.where;
    if (count_headings(&table->header) < 2)
        return PT_REFUSE_AT(table->error, where,
                            "the header has no column of a pose; the columns are " PT_POSE_HEADINGS);
    if (parts[0] != parts[1] || parts[0] != parts[2] || parts[0] != parts[3])
        return PT_REFUSE_AT(table->error, where, "a quaternion needs all of the columns qw, qx, qy and qz");
    return !(parts[0] && (angles[0] || angles[1] || angles[2])) ||
           PT_REFUSE_AT(table->error, where,
                        "the turn is given both as a quaternion and as angles; keep one");
}

bool pt_read_pose_header(pt_pose_table *table, pt_csv_cursor *cursor) {
    const pt_csv_cursor start = *cursor;
    bool has_header = false;
    return find_header(table, cursor, &has_header) && (has_header || name_columns(table)) &&
           take_columns(table) && check_columns(table) && read_titles(table, start, has_header) &&
           read_units_below(table, cursor) && check_units(table, start);
}
