#include "sim/io/csv_header.h"

#include <stdlib.h>
#include <strings.h>

#define MOST_TITLE_LINES 100U
#define NEEDED_COLUMNS 4
#define SEPARATORS ",;\t "
#define BLANKS " \t\r\n"

const char *const pt_column_names[PT_COLUMNS] = {"x",        "y",      "z",     "vx",     "vy",       "vz",
                                                 "wx",       "wy",     "wz",    "radius", "diameter", "id",
                                                 "material", "frozen", "group", "age"};

typedef enum quantity { LENGTH, SPEED, SPIN, NO_QUANTITY } quantity;

static const struct {
    quantity measures;
    const char *name;
    double per_si_unit;
} units[] = {{LENGTH, "m", 1},           {LENGTH, "cm", 1e2},      {LENGTH, "mm", 1e3},
             {LENGTH, "um", 1e6},        {LENGTH, "\u00B5m", 1e6}, {LENGTH, "\u03BCm", 1e6},
             {LENGTH, "in", 1 / 0.0254}, {SPEED, "m/s", 1},        {SPEED, "cm/s", 1e2},
             {SPEED, "mm/s", 1e3},       {SPIN, "rad/s", 1},       {SPIN, "deg/s", 180 / M_PI},
             {SPIN, "rpm", 30 / M_PI}};

typedef struct heading {
    pt_short_text text;
    pt_csv_column column; /* that it names, or PT_COLUMNS */
    char unit[24];
} heading;

/* A row that is tried as the header. */
typedef struct header_row {
    char separator;
    pt_csv_column known; /* the columns before this one are looked for */
    size_t count, joined;
    heading *headings;
    const heading *chosen[PT_COLUMNS];
} header_row;

static quantity quantity_of(pt_csv_column column) {
    return column >= PT_COLUMN_ID                                ? NO_QUANTITY
           : column < PT_COLUMN_VX || column >= PT_COLUMN_RADIUS ? LENGTH
           : column < PT_COLUMN_WX                               ? SPEED
                                                                 : SPIN;
}

/* 0 for a unit that is not known. */
static double per_si_unit(pt_csv_column column, const char *unit) {
    for (size_t k = 0; k < PT_COUNT_OF(units); k++)
        if (units[k].measures == quantity_of(column) && strcasecmp(units[k].name, unit) == 0)
            return units[k].per_si_unit;
    return 0;
}

static bool is_bracketed(const char *text, size_t size) {
    return size > 2 && strchr("([", text[0]) != NULL && strchr(")]", text[size - 1]) != NULL;
}

/* Whatever is in brackets is a unit. Without them it must be a known one, as in x_mm, x/mm or x in mm. */
static bool read_unit(pt_csv_column column, const char *after_name, heading *head) {
    const char *unit = after_name + strspn(after_name, BLANKS "_/,");
    const bool bracketed = is_bracketed(unit, strlen(unit));
    if (quantity_of(column) == NO_QUANTITY || (unit == after_name && !bracketed))
        return false;
    unit += strncasecmp(unit, "in ", 3) == 0 ? 3 : 0;
    snprintf(head->unit, sizeof head->unit, "%.*s", (int)strlen(unit) - 2 * bracketed, unit + bracketed);
    for (char *mark = strchr(head->unit, '_'); mark != NULL; mark = strchr(mark, '_'))
        *mark = '/';
    pt_trim(head->unit);
    return head->unit[0] != '\0' && (bracketed || per_si_unit(column, head->unit) > 0);
}

static void recognise(heading *head, pt_csv_column known) {
    const char *text = head->text.text;
    for (head->column = 0; head->column < known; head->column++) {
        const size_t length = strlen(pt_column_names[head->column]);
        head->unit[0] = '\0';
        if (strncasecmp(text, pt_column_names[head->column], length) == 0 &&
            (text[length] == '\0' || read_unit(head->column, text + length, head)))
            return;
    }
    head->column = PT_COLUMNS;
}

static void take_heading(size_t index, const char *text, size_t size, void *context) {
    header_row *row = context;
    const bool is_unit = row->separator == ' ' && row->count > 0 && is_bracketed(text, size);
    row->joined += is_unit;
    while (row->count <= index - row->joined)
        row->headings[row->count++] = (heading){.column = PT_COLUMNS};
    heading *head = &row->headings[row->count - 1];
    pt_append(head->text.text, sizeof head->text.text, " %.*s", (int)size, text);
    pt_trim(head->text.text);
    recognise(head, row->known);
}

static bool is_plain(const heading *head) {
    return head != NULL && head->unit[0] == '\0';
}

/* A plain name wins, since a spreadsheet may keep the column that it was converted from. */
static void choose_columns(header_row *row) {
    const heading **chosen = row->chosen;
    for (pt_csv_column k = 0; k < PT_COLUMNS; k++)
        chosen[k] = NULL;
    for (const heading *head = row->headings; head < row->headings + row->count; head++)
        if (head->column < PT_COLUMNS &&
            (chosen[head->column] == NULL || (is_plain(head) && !is_plain(chosen[head->column]))))
            chosen[head->column] = head;
    if (is_plain(chosen[PT_COLUMN_RADIUS]) != is_plain(chosen[PT_COLUMN_DIAMETER]))
        chosen[is_plain(chosen[PT_COLUMN_RADIUS]) ? PT_COLUMN_DIAMETER : PT_COLUMN_RADIUS] = NULL;
}

/* Of x, y, z and a size. Names one that is missing. */
static int count_needed_columns(const header_row *row, const char **missing) {
    int found = row->chosen[PT_COLUMN_RADIUS] != NULL || row->chosen[PT_COLUMN_DIAMETER] != NULL;
    *missing = "radius or diameter";
    for (pt_csv_column axis = PT_COLUMN_X; axis < PT_COLUMN_VX; axis++) {
        found += row->chosen[axis] != NULL;
        *missing = row->chosen[axis] != NULL ? *missing : pt_column_names[axis];
    }
    return found;
}

/* Sets the line of `where` to the header's. */
static bool find_header(struct csv_parser *parser, pt_csv_cursor *cursor, header_row *row, pt_where *where,
                        pt_error *error) {
    int most_found = NEEDED_COLUMNS / 2 - 1;
    const char *missing = NULL;
    for (size_t titles = 0; titles <= MOST_TITLE_LINES && *cursor->text != '\0'; titles++) {
        cursor->text += *cursor->text == '#'; /* as NumPy writes it */
        for (const char *separator = SEPARATORS; *separator != '\0'; separator++) {
            pt_csv_cursor after = {cursor->text, cursor->line, *separator, NEEDED_COLUMNS};
            const pt_csv_row text = pt_take_csv_row(&after);
            *row = (header_row){.separator = *separator, .known = row->known, .headings = row->headings};
            if (!pt_split_csv_row(parser, &text, take_heading, row, where->source, error))
                return false;
            choose_columns(row);
            const char *lacks = NULL;
            const int found = count_needed_columns(row, &lacks);
            if (found <= most_found)
                continue;
            most_found = found;
            missing = lacks;
            where->line = text.line;
            if (found == NEEDED_COLUMNS) {
                *cursor = after;
                return true;
            }
        }
        pt_skip_csv_line(cursor); /* a title's quotes need not be paired */
    }
    if (missing != NULL)
        return PT_REFUSE_AT(error, *where, "the header has no column called %s", missing);
    return PT_REFUSE_AT(error, *where,
                        "expected a particle CSV, whose header has the columns x, y, z and radius or "
                        "diameter, or a LAMMPS data file with an Atoms section");
}

const char *pt_encoding_hint(const char *word) {
    while (*word != '\0' && (unsigned char)*word < 0x80)
        word++;
    return *word != '\0' ? "; is the file saved as UTF-8?" : "";
}

static bool refuse_unit(const heading *head, pt_where where, pt_error *error) {
    static const char *const expected[NO_QUANTITY + 1] = {
        [LENGTH] = "m, cm, mm, um or in", [SPEED] = "m/s, cm/s or mm/s", [SPIN] = "rad/s, deg/s or rpm"};
    return PT_REFUSE_AT(error, where, "%s: expected the unit %s, but found '%s'%s",
                        pt_column_names[head->column], expected[quantity_of(head->column)],
                        pt_excerpt(head->unit).text, pt_encoding_hint(head->unit));
}

static bool take_units(const header_row *row, pt_where where, pt_csv_header *header, pt_error *error) {
    for (pt_csv_column k = 0; k < PT_COLUMNS; k++) {
        const heading *head = row->chosen[k];
        header->has[k] = head != NULL;
        header->per_si_unit[k] = head == NULL || is_plain(head) ? 1 : per_si_unit(k, head->unit);
        if (head != NULL && header->per_si_unit[k] == 0)
            return refuse_unit(head, where, error);
        for (pt_csv_column other = 0; header->per_si_unit[k] != 1 && other < PT_COLUMNS; other++)
            if (quantity_of(other) == quantity_of(k) && is_plain(row->chosen[other]))
                return PT_REFUSE_AT(error, where,
                                    "%s is in %s, but %s has no unit; give it one, as in '%s (%s)'",
                                    pt_column_names[k], head->unit, pt_column_names[other],
                                    pt_column_names[other], head->unit);
    }
    return true;
}

/* How many headings, from the first on, are those of an export. It is no mistake if some are not used. */
static size_t count_exported(const header_row *row) {
    size_t count = 0;
    for (const pt_column_def *def = pt_columns; def < pt_columns + pt_column_count; def++)
        for (size_t part = 0; part < def->column.width; part++, count++)
            if (count == row->count ||
                strcmp(row->headings[count].text.text, pt_heading(def, part).text) != 0)
                return count;
    return count;
}

static bool take_columns(pt_scene *scene, const pt_group *group, const header_row *row, pt_where where,
                         pt_csv_header *header, pt_error *error) {
    const size_t exported = count_exported(row);
    header->separator = row->separator;
    header->width = row->count;
    header->used_width = 0;
    memset(header->column_at, PT_COLUMNS, sizeof header->column_at);
    for (size_t k = 0; k < row->count; k++) {
        const heading *head = &row->headings[k];
        const heading *chosen = head->column < PT_COLUMNS ? row->chosen[head->column] : NULL;
        header->used_width = head == chosen ? k + 1 : header->used_width;
        if (head == chosen)
            header->column_at[k] = (uint8_t)head->column;
        else if (chosen != NULL && strcasecmp(head->unit, chosen->unit) == 0)
            return PT_REFUSE_AT(error, where, "there are two columns called '%s'",
                                pt_excerpt(head->text.text).text);
        else if (k >= exported && head->text.text[0] != '\0' &&
                 scene->warning_count < PT_MAX_WARNINGS / 2) /* others matter more */
            pt_warn(scene, pt_child(group->node, "file"), "the column '%s' is not used",
                    pt_excerpt(head->text.text).text);
    }
    return true;
}

bool pt_read_csv_header(pt_scene *scene, const pt_group *group, pt_csv_cursor *cursor, pt_csv_header *header,
                        pt_error *error) {
    header_row row = {.known = scene->given_group_names > 0 ? PT_COLUMNS : PT_COLUMN_GROUP,
                      .headings = malloc(PT_MOST_CSV_COLUMNS * sizeof(heading))};
    if (row.headings == NULL)
        return PT_NO_MEMORY(error);
    pt_where where = {group->path, 1};
    struct csv_parser parser;
    csv_init(&parser, 0);
    const bool done = find_header(&parser, cursor, &row, &where, error) &&
                      take_units(&row, where, header, error) &&
                      take_columns(scene, group, &row, where, header, error);
    for (size_t k = 0; done && k < header->width; k++)
        cursor->least_width = header->column_at[k] < PT_COLUMN_MATERIAL ? k + 1 : cursor->least_width;
    csv_free(&parser);
    free(row.headings);
    return done;
}
