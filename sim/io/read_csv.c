/* The rows of a particle CSV, as spreadsheets and scripts save it. */
#include "sim/io/csv_header.h"
#include "sim/io/readers.h"

#include <stdlib.h>
#include <strings.h>

#define ROWS_IN_A_PIECE 512U
#define PIECES_AT_ONCE 64U
#define SHORTEST_ROW (sizeof "0,0,0,1" - 1)
#define DIGITS "0123456789"
#define YADE_START "#format "

/* Either decimal mark will do, but not both in one file: then one of them may separate thousands. */
typedef struct marks {
    size_t point_line, comma_line; /* where each was first seen */
    bool is_decimal;               /* some number shows that the mark does not separate thousands */
    size_t doubtful_line;          /* of the first number that could be read either way */
    char doubtful[sizeof "-123,456"];
} marks;

typedef struct reader {
    pt_scene *scene;
    uint32_t group;
    const pt_csv_header *header;
    pt_where where;
    struct csv_parser parser;
    char cell[PT_COLUMNS][256];
    size_t width; /* of the row, up to the last cell that is not empty */
    bool is_total;
    marks marks;
    pt_error *error;
} reader;

static bool is_word(const char *text, size_t size, const char *word) {
    return size == strlen(word) && strncasecmp(text, word, size) == 0;
}

static void take_cell(size_t index, const char *text, size_t size, void *context) {
    reader *csv = context;
    const pt_csv_column column = csv->header->column_at[index];
    csv->width = index + 1;
    const bool is_name = column == PT_COLUMN_MATERIAL || column == PT_COLUMN_GROUP;
    if (index == 0 && !is_name)
        csv->is_total = is_word(text, size, "total") || is_word(text, size, "sum");
    if (column == PT_COLUMNS)
        return;
    /* A cell that is too long is cut short with a mark, so that it cannot pass for a number. */
    const size_t capacity = sizeof csv->cell[0] - 4;
    const size_t kept = size < capacity ? size : capacity;
    memcpy(csv->cell[column], text, kept);
    memcpy(csv->cell[column] + kept, size > capacity ? "..." : "\0\0\0", 4);
    /* Spaces within quotes may be part of a name. */
    if (!is_name && (text[0] <= ' ' || text[size - 1] <= ' '))
        pt_trim(csv->cell[column]);
}

/* If the text starts as 1,200 or -12 345 do: the mark after its first digits. Otherwise NULL. */
static const char *thousands_mark(const char *text) {
    text += *text == '-' || *text == '+';
    const size_t leading = strspn(text, DIGITS);
    const char *mark = text + leading;
    const size_t mark_size = strspn(mark, ".,' \u00A0\u202F\u2019");
    const bool groups = leading >= 1 && leading <= 3 && *text != '0' && strspn(mark + mark_size, DIGITS) == 3;
    return groups ? mark : NULL;
}

static bool note_mark(reader *csv, pt_csv_column column, const char *text, const char *mark) {
    marks *seen = &csv->marks;
    size_t *line = *mark == '.' ? &seen->point_line : &seen->comma_line;
    *line = *line == 0 ? csv->where.line : *line;
    if (!seen->is_decimal) {
        /* Where points separate thousands, commas and spaces never separate cells. */
        const bool is_usual = *mark == '.' && strchr(", ", csv->header->separator) != NULL;
        const bool is_metres_wide = (column == PT_COLUMN_RADIUS || column == PT_COLUMN_DIAMETER) &&
                                    csv->header->per_si_unit[column] == 1;
        seen->is_decimal = is_usual || is_metres_wide || thousands_mark(text) == NULL || strlen(mark) != 4;
        if (seen->doubtful_line == 0) {
            seen->doubtful_line = csv->where.line;
            pt_append(seen->doubtful, sizeof seen->doubtful, "%s", text);
        }
    }
    return seen->point_line == 0 || seen->comma_line == 0 ||
           PT_REFUSE_AT(
               csv->error, csv->where,
               "numbers have a decimal point on line %zu and a decimal comma on line %zu; use one of "
               "them, and no thousands separators",
               seen->point_line, seen->comma_line);
}

static bool has_numbers(const reader *csv) {
    for (pt_csv_column k = 0; k < PT_COLUMN_ID; k++)
        if (strspn(csv->cell[k] + strspn(csv->cell[k], "+-.,"), DIGITS) > 0)
            return true;
    return false;
}

static const char *number_hint(const reader *csv, const char *text) {
    const char *mark = thousands_mark(text);
    const char *rest = mark != NULL ? mark + strcspn(mark, DIGITS) + 3 : "";
    if (mark != NULL && (strchr(".,", *mark) == NULL || strspn(rest, ".,") > 0))
        return "; save it without thousands separators";
    if (strstr(text, "\u2212") != NULL)
        return "; its minus sign is not the keyboard's";
    return has_numbers(csv)
               ? ""
               : "; this row has no numbers: a note starts with '# ', and units go in the header, "
                 "as in 'x (mm)'";
}

/* `range` and `value` are in SI units. */
static bool read_number(reader *csv, pt_csv_column column, pt_range range, double *value) {
    if (!csv->header->has[column])
        return true;
    char *text = csv->cell[column];
    char *comma = strchr(text, ',');
    if (comma != NULL)
        *comma = '.';
    const bool is_number = pt_parse_number(text, value);
    if (comma != NULL)
        *comma = ',';
    const double per_si_unit = csv->header->per_si_unit[column];
    *value /= per_si_unit;
    if (is_number && pt_in_range(range, *value)) {
        const char *mark = comma != NULL ? comma : strchr(text, '.');
        return mark == NULL || note_mark(csv, column, text, mark);
    }
    range.low *= per_si_unit;
    range.high *= per_si_unit;
    return PT_REFUSE_AT(csv->error, csv->where, "%s: expected %s, but found '%s'%s", pt_column_names[column],
                        pt_format_range(range).text, pt_excerpt(text).text, number_hint(csv, text));
}

static bool read_radius(reader *csv, pt_candidate *candidate) {
    double radius = 0;
    double diameter = 0;
    if (!read_number(csv, PT_COLUMN_RADIUS, PT_RADII, &radius) ||
        !read_number(csv, PT_COLUMN_DIAMETER, PT_DIAMETERS, &diameter))
        return false;
    candidate->radius = (float)(radius > 0 ? radius : diameter / 2);
    return radius == 0 || diameter == 0 || fabs(diameter / radius - 2) < 1e-5 ||
           PT_REFUSE_AT(csv->error, csv->where, "the radius %g and the diameter %g disagree", radius,
                        diameter);
}

/* An export puts an apostrophe before a name that a spreadsheet would take for a formula. */
static bool read_name(reader *csv, pt_csv_column column, uint32_t (*find)(const pt_scene *, const char *),
                      uint32_t *number) {
    char *name = csv->cell[column];
    for (int attempt = 0; attempt < 2; attempt++, pt_trim(name)) {
        *number = name[0] == '\'' ? find(csv->scene, name + 1) : PT_NONE;
        *number = *number != PT_NONE ? *number : find(csv->scene, name);
        if (*number != PT_NONE)
            return true;
    }
    return PT_REFUSE_AT(csv->error, csv->where, "%s: the scene has none called '%s'%s",
                        pt_column_names[column], pt_excerpt(name).text, pt_encoding_hint(name));
}

/* An empty cell leaves the entry's own group, or an age of 0. */
static bool read_origin(reader *csv, pt_candidate *candidate) {
    uint32_t group = candidate->group_number;
    if (csv->cell[PT_COLUMN_GROUP][0] != '\0' && !read_name(csv, PT_COLUMN_GROUP, pt_find_group, &group))
        return false;
    candidate->group_number = (uint16_t)group;
    return csv->cell[PT_COLUMN_AGE][0] == '\0' ||
           read_number(csv, PT_COLUMN_AGE, PT_NOT_NEGATIVE, &candidate->age);
}

/* A frame counts the scene's materials from 0. */
static uint32_t find_numbered(const pt_scene *scene, const char *name) {
    double number = 0;
    const bool is_number = pt_find_material(scene, name) == PT_NONE && pt_parse_number(name, &number) &&
                           pt_in_range((pt_range){0, scene->material_count - 1.0, .is_whole = true}, number);
    return is_number ? (uint32_t)number : pt_find_material(scene, name);
}

static bool read_words(reader *csv, pt_candidate *candidate) {
    const char *frozen = csv->cell[PT_COLUMN_FROZEN];
    bool is_frozen = false;
    if (frozen[0] != '\0' && !pt_parse_flag(frozen, &is_frozen))
        return PT_REFUSE_AT(csv->error, csv->where, "frozen: expected 0, 1, true or false, but found '%s'",
                            pt_excerpt(frozen).text);
    candidate->frozen |= is_frozen;
    if (csv->cell[PT_COLUMN_MATERIAL][0] == '\0')
        return candidate->material != PT_NONE ||
               PT_REFUSE_AT(csv->error, csv->where, "material: the cell is empty, and the group names none");
    return read_name(csv, PT_COLUMN_MATERIAL,
                     csv->header->numbers_materials ? find_numbered : pt_find_material,
                     &candidate->material) &&
           pt_check_particle_material(csv->scene, candidate->material, csv->error);
}

/* A stray quote would hide the cells after it. */
static bool check_shape(const reader *csv, const pt_csv_row *row) {
    const size_t width = csv->header->width;
    if (row->has_open_quote && csv->width < csv->header->used_width)
        return PT_REFUSE_AT(csv->error, csv->where, "a cell starts with a quote, but does not end with one");
    if (csv->is_total)
        return PT_REFUSE_AT(csv->error, csv->where, "this is a row of totals, not a particle; remove it");
    if (csv->header->needs_full_rows && csv->width < width && has_numbers(csv))
        return PT_REFUSE_AT(csv->error, csv->where,
                            "this row has %zu cells, but the header has %zu words; give each column one word",
                            csv->width, width);
    return csv->width <= width ||
           PT_REFUSE_AT(
               csv->error, csv->where, "this row has %zu cells, but the header has %zu%s", csv->width, width,
               csv->header->separator == ',' ? "; are there decimal commas, or thousands separators?" : "");
}

static bool read_particle(reader *csv, pt_candidates *candidates) {
    pt_candidate candidate = pt_blank_candidate(csv->scene, csv->group, csv->where.line);
    double id = PT_NONE;
    for (pt_csv_column axis = 0; axis < 3; axis++)
        if (!read_number(csv, PT_COLUMN_X + axis, PT_ANY_VALUE, &candidate.position[axis]) ||
            !read_number(csv, PT_COLUMN_VX + axis, PT_ANY_VALUE, &candidate.velocity[axis]) ||
            !read_number(csv, PT_COLUMN_WX + axis, PT_ANY_VALUE, &candidate.spin[axis]))
            return false;
    if (!read_radius(csv, &candidate) || !read_number(csv, PT_COLUMN_ID, PT_IDS, &id) ||
        !read_words(csv, &candidate) || !read_origin(csv, &candidate) ||
        !pt_check_stated_unit(csv->header, csv->cell[PT_COLUMN_UNIT], csv->where, csv->error))
        return false;
    candidate.id = (uint32_t)id;
    pt_round_into_domain(csv->scene, &candidate);
    return pt_add_candidate(csv->scene, candidates, candidate, csv->error);
}

static bool read_rows(reader *csv, const pt_csv_row *rows, size_t count, pt_candidates *candidates) {
    for (const pt_csv_row *row = rows; row < rows + count; row++) {
        csv->where.line = row->line;
        csv->width = 0;
        csv->is_total = false;
        for (pt_csv_column k = 0; k < PT_COLUMNS; k++)
            csv->cell[k][0] = '\0';
        if (!pt_split_csv_row(&csv->parser, row, take_cell, csv, csv->where.source, csv->error) ||
            (csv->width > 0 && !(check_shape(csv, row) && read_particle(csv, candidates))))
            return false;
    }
    return true;
}

/* A spreadsheet's #N/A is none. */
static bool is_comment(const char *line) {
    return line[0] == '#' && strchr("# \r\n", line[1]) != NULL;
}

static bool check_comments(const reader *csv, pt_csv_cursor cursor) {
    for (const char *last = strrchr(cursor.text, '#'); last != NULL && cursor.text <= last;) {
        if (!is_comment(cursor.text))
            pt_take_csv_row(&cursor);
        else if (pt_check_stated_unit(csv->header, cursor.text, (pt_where){csv->where.source, cursor.line},
                                      csv->error))
            pt_skip_csv_line(&cursor);
        else
            return false;
    }
    return true;
}

/* Passes empty lines and comments. False at the end of the text. */
static bool reach_row(pt_csv_cursor *cursor) {
    for (const char *at = cursor->text; *at != '\0'; at = cursor->text) {
        if (*at != '\n' && *at != '\r' && !is_comment(at))
            return true;
        pt_skip_csv_line(cursor);
    }
    return false;
}

/* Some rows, as one thread has read them with no knowledge of the pieces just before. */
typedef struct piece {
    pt_csv_row rows[ROWS_IN_A_PIECE];
    size_t count;
    marks marks;
    pt_candidates candidates;
    bool is_read;
} piece;

static void read_piece(reader csv, piece *part) {
    const locale_t before = pt_enter_c_locale();
    pt_error unused;
    csv.error = &unused;
    part->candidates.count = 0;
    csv_init(&csv.parser, 0);
    part->is_read = read_rows(&csv, part->rows, part->count, &part->candidates);
    part->marks = csv.marks;
    csv_free(&csv.parser);
    pt_leave_c_locale(before);
}

/* A piece with a fault is read again in its turn, so that the message names the first. */
static bool join_piece(reader *csv, const piece *part, pt_candidates *candidates) {
    const marks *before = &csv->marks;
    marks joined = before->doubtful_line != 0 ? *before : part->marks;
    joined.point_line = before->point_line != 0 ? before->point_line : part->marks.point_line;
    joined.comma_line = before->comma_line != 0 ? before->comma_line : part->marks.comma_line;
    joined.is_decimal = before->is_decimal || part->marks.is_decimal;
    if (!part->is_read || (joined.point_line != 0 && joined.comma_line != 0))
        return read_rows(csv, part->rows, part->count, candidates);
    csv->marks = joined;
    for (size_t k = 0; k < part->candidates.count; k++)
        if (!pt_add_candidate(csv->scene, candidates, part->candidates.at[k], csv->error))
            return false;
    return true;
}

static bool read_in_pieces(reader *csv, pt_csv_cursor cursor, pt_candidates *candidates) {
    piece *parts = calloc(PIECES_AT_ONCE, sizeof *parts);
    if (parts == NULL)
        return PT_NO_MEMORY(csv->error);
    bool done = true;
    while (done && reach_row(&cursor)) {
        size_t count = 0;
        for (; count < PIECES_AT_ONCE && reach_row(&cursor); count++)
            for (parts[count].count = 0; parts[count].count < ROWS_IN_A_PIECE && reach_row(&cursor);)
                parts[count].rows[parts[count].count++] = pt_take_csv_row(&cursor);
#pragma omp parallel for schedule(dynamic) if (count == PIECES_AT_ONCE)
        for (size_t k = 0; k < count; k++)
            read_piece(*csv, &parts[k]);
        for (size_t k = 0; done && k < count; k++)
            done = join_piece(csv, &parts[k], candidates);
    }
    for (size_t k = 0; k < PIECES_AT_ONCE; k++)
        free(parts[k].candidates.at);
    free(parts);
    return done;
}

/* Before they take any memory. Only a text long enough to pass the limit is counted. */
static bool check_row_count(const reader *csv, pt_csv_cursor cursor, const pt_candidates *candidates) {
    const size_t capacity = pt_candidates_allowed(csv->scene, candidates);
    if (strlen(cursor.text) / SHORTEST_ROW <= capacity)
        return true;
    for (size_t count = 0; reach_row(&cursor);) {
        const pt_csv_row row = pt_take_csv_row(&cursor);
        count += strcspn(row.text, DIGITS "\r\n") < row.size;
        if (count > capacity)
            return pt_refuse_too_many(csv->scene, (pt_where){csv->where.source, row.line}, csv->error);
    }
    return true;
}

static bool check_group(const reader *csv) {
    const pt_group *group = &csv->scene->groups[csv->group];
    if (group->frozen_type_count > 0)
        return PT_REFUSE(csv->error, pt_child(group->node, "frozen_types"),
                         "is for LAMMPS data files and dumps; a particle CSV has a 'frozen' column");
    return csv->header->has[PT_COLUMN_MATERIAL] || group->material != PT_NONE ||
           PT_REFUSE(csv->error, group->node, "'material' is missing, and %s has no such column",
                     group->path);
}

static bool check_marks(const reader *csv) {
    const marks *seen = &csv->marks;
    return seen->doubtful_line == 0 || seen->is_decimal ||
           PT_REFUSE_AT(csv->error, ((pt_where){csv->where.source, seen->doubtful_line}),
                        "'%s' may have a decimal mark or a thousands separator, and no other number shows "
                        "which; write '%s0' for the first, or save the file without thousands separators",
                        seen->doubtful, seen->doubtful);
}

static void replace_with_spaces(char *text, size_t size, char letter) {
    for (size_t k = 0; k < size; k++)
        text[k] = (char)(text[k] == letter ? ' ' : text[k]);
}

/* Yade's header is such as "#format x_y_z_r". */
static char *open_yade_header(char *text) {
    if (strncmp(text, YADE_START, strlen(YADE_START)) != 0)
        return text;
    replace_with_spaces(text, strcspn(text, "\r\n"), '_');
    return text + strlen(YADE_START);
}

bool pt_read_particle_csv(pt_scene *scene, uint32_t group, char *text, pt_candidates *candidates,
                          pt_error *error) {
    pt_csv_header header;
    pt_csv_cursor cursor = {.text = open_yade_header(text), .line = 1};
    reader csv = {.scene = scene,
                  .group = group,
                  .header = &header,
                  .where = {scene->groups[group].path, 0},
                  .error = error};
    if (!pt_read_csv_header(scene, &scene->groups[group], &cursor, &header, error))
        return false;
    if (header.separator == ' ')
        replace_with_spaces(text + (cursor.text - text), strlen(cursor.text), '\t');
    csv_init(&csv.parser, 0);
    const bool done = check_group(&csv) && check_comments(&csv, cursor) &&
                      check_row_count(&csv, cursor, candidates) && read_in_pieces(&csv, cursor, candidates) &&
                      check_marks(&csv);
    csv_free(&csv.parser);
    return done;
}
