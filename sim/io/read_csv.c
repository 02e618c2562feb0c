/* The rows of a particle CSV, as spreadsheets and scripts save it. */
#include "sim/csv/numbers.h"
#include "sim/io/csv_header.h"
#include "sim/io/readers.h"
#include "sim/scene/particle_shapes.h"

#include <stdlib.h>
#include <strings.h>

#define ROWS_IN_A_PIECE 512U
#define PIECES_AT_ONCE 64U
#define SHORTEST_ROW (sizeof "0,0,0" - 1)
#define UNIT_LENGTH 1e-6 /* by which a quaternion in single precision may miss it */
#define YADE_START "#format "

typedef struct reader {
    pt_scene *scene;
    uint32_t group;
    const pt_csv_header *header;
    pt_where where;
    struct csv_parser parser;
    char cell[PT_COLUMNS][256];
    size_t width; /* of the row, up to the last cell that is not empty */
    bool is_total;
    pt_csv_marks marks;
    pt_error *error;
} reader;

static bool is_word(const char *text, size_t size, const char *word) {
    return size == strlen(word) && strncasecmp(text, word, size) == 0;
}

static void take_cell(size_t index, const char *text, size_t size, void *context) {
    reader *csv = context;
    const pt_csv_column column = csv->header->column_at[index];
    csv->width = index + 1;
    const bool is_name =
        column == PT_COLUMN_MATERIAL || column == PT_COLUMN_GROUP || column == PT_COLUMN_SHAPE;
    if (index == 0 && !is_name)
        csv->is_total = is_word(text, size, "total") || is_word(text, size, "sum");
    if (column == PT_COLUMNS)
        return;
    pt_keep_cell(csv->cell[column], sizeof csv->cell[column], text, size);
    /* Spaces within quotes may be part of a name. */
    if (!is_name && (text[0] <= ' ' || text[size - 1] <= ' '))
        pt_trim(csv->cell[column]);
}

static bool has_numbers(const reader *csv) {
    for (pt_csv_column k = 0; k < PT_COLUMN_ID; k++)
        if (strspn(csv->cell[k] + strspn(csv->cell[k], "+-.,"), PT_DIGITS) > 0)
            return true;
    return false;
}

static const char *number_hint(const reader *csv, const char *text) {
    const char *hint = pt_csv_number_hint(text);
    return hint[0] != '\0' || has_numbers(csv)
               ? hint
               : "; this row has no numbers: a note starts with '# ', and units go in the header, "
                 "as in 'x (mm)'";
}

/* `range` and `value` are in SI units. */
static bool read_number(reader *csv, pt_csv_column column, pt_range range, double *value) {
    if (!csv->header->has[column])
        return true;
    char *text = csv->cell[column];
    const bool is_number = pt_parse_csv_number(text, value);
    const double per_si_unit = csv->header->per_si_unit[column];
    const double zero = csv->header->zero[column];
    *value = zero != 0 ? *value / per_si_unit + zero : *value / per_si_unit;
    const bool is_metres_wide =
        (column == PT_COLUMN_RADIUS || column == PT_COLUMN_DIAMETER) && per_si_unit == 1;
    if (is_number && pt_in_range(range, *value))
        return pt_note_csv_mark(&csv->marks, text, csv->header->separator, is_metres_wide, csv->where,
                                csv->error);
    range.low = (range.low - zero) * per_si_unit;
    range.high = (range.high - zero) * per_si_unit;
    return PT_REFUSE_AT(csv->error, csv->where, "%s: expected %s, but found '%s'%s", pt_column_names[column],
                        pt_format_range(range).text, pt_excerpt(text).text, number_hint(csv, text));
}

/* With none, a shape is as large as it was typed. */
static bool read_radius(reader *csv, pt_candidate *candidate) {
    const bool is_given = csv->cell[PT_COLUMN_RADIUS][0] != '\0' || csv->cell[PT_COLUMN_DIAMETER][0] != '\0';
    if (!is_given && candidate->shape != PT_SPHERE) {
        candidate->radius = (float)csv->scene->shapes[candidate->shape].radius;
        return true;
    }
    if (!csv->header->has[PT_COLUMN_RADIUS] && !csv->header->has[PT_COLUMN_DIAMETER])
        return PT_REFUSE_AT(
            csv->error, csv->where,
            "this row is a plain sphere, but the header has no column called radius or diameter");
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

typedef uint32_t name_finder(const pt_scene *scene, const char *name);

/* An export puts an apostrophe before a name that a spreadsheet would take for a formula. */
static uint32_t find_name(const pt_scene *scene, char *name, name_finder *find) {
    uint32_t number = PT_NONE;
    for (int attempt = 0; attempt < 2 && number == PT_NONE; attempt++) {
        if (attempt > 0)
            pt_trim(name);
        number = name[0] == '\'' ? find(scene, name + 1) : PT_NONE;
        number = number != PT_NONE ? number : find(scene, name);
    }
    return number;
}

static bool read_name(reader *csv, pt_csv_column column, name_finder *find, uint32_t *number) {
    char *name = csv->cell[column];
    *number = find_name(csv->scene, name, find);
    return *number != PT_NONE ||
           PT_REFUSE_AT(csv->error, csv->where, "%s: the scene has none called '%s'%s",
                        pt_column_names[column], pt_excerpt(name).text, pt_encoding_hint(name));
}

/* An empty cell leaves the entry's own. */
static bool read_shape(reader *csv, pt_candidate *candidate) {
    const pt_scene *scene = csv->scene;
    char *name = csv->cell[PT_COLUMN_SHAPE];
    const uint32_t shape = name[0] != '\0' ? find_name(scene, name, pt_find_shape) : candidate->shape;
    if (shape != PT_NONE) {
        candidate->shape = (uint16_t)shape;
        return true;
    }
    return PT_REFUSE_AT(csv->error, csv->where,
                        "shape: the scene has none called '%s'; the nearest is '%s'%s", pt_excerpt(name).text,
                        pt_nearest_shape(scene, name), pt_encoding_hint(name));
}

/* Four empty cells leave it as it is. One that has a length of 1 already keeps its bits. */
static bool read_orientation(reader *csv, pt_orientation *orientation) {
    bool is_given = false;
    for (pt_csv_column k = 0; k < 4; k++)
        is_given |= csv->cell[PT_COLUMN_QW + k][0] != '\0';
    if (!is_given)
        return true;
    double q[4] = {0};
    for (pt_csv_column k = 0; k < 4; k++)
        if (!read_number(csv, PT_COLUMN_QW + k, PT_ANY_VALUE, &q[k]))
            return false;
    const double length = sqrt(q[0] * q[0] + pt_dot3(q + 1, q + 1));
    if (length == 0)
        return PT_REFUSE_AT(csv->error, csv->where,
                            "qw, qx, qy and qz are all 0; a shape that is not turned has 1, 0, 0, 0");
    for (int k = 0; k < 4 && fabs(length - 1) > UNIT_LENGTH; k++)
        q[k] /= length;
    *orientation = (pt_orientation){(float)q[0], pt_narrow(q + 1)};
    return true;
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

/* An empty cell leaves the entry's own. */
static bool read_temperature(reader *csv, bool is_frozen, double *temperature) {
    if (csv->cell[PT_COLUMN_TEMPERATURE][0] == '\0' ||
        read_number(csv, PT_COLUMN_TEMPERATURE, pt_temperatures_of(is_frozen), temperature))
        return true;
    if (csv->header->zero[PT_COLUMN_TEMPERATURE] == 0)
        pt_append(csv->error->message, sizeof csv->error->message,
                  "; it is in kelvin, unless the heading is 'temperature (C)'");
    return false;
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
static bool check_cells(const reader *csv, const pt_csv_row *row) {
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

static bool add_candidate(reader *csv, pt_candidates *candidates, pt_candidate candidate,
                          pt_orientation orientation, double temperature) {
    return pt_add_candidate(csv->scene, candidates, candidate, csv->error) &&
           pt_warm_last_candidate(candidates, temperature, csv->error) &&
           pt_orient_candidate(candidates, candidates->count - 1, orientation, csv->error);
}

static bool read_particle(reader *csv, pt_candidates *candidates) {
    pt_candidate candidate = pt_blank_candidate(csv->scene, csv->group, csv->where.line);
    pt_orientation orientation = {0};
    double id = PT_NONE;
    double temperature = NAN;
    for (pt_csv_column axis = 0; axis < 3; axis++)
        if (!read_number(csv, PT_COLUMN_X + axis, PT_ANY_VALUE, &candidate.position[axis]) ||
            !read_number(csv, PT_COLUMN_VX + axis, PT_ANY_VALUE, &candidate.velocity[axis]) ||
            !read_number(csv, PT_COLUMN_WX + axis, PT_ANY_VALUE, &candidate.spin[axis]))
            return false;
    if (!read_shape(csv, &candidate) || !read_radius(csv, &candidate) ||
        !read_orientation(csv, &orientation) || !read_number(csv, PT_COLUMN_ID, PT_IDS, &id) ||
        !read_words(csv, &candidate) || !read_origin(csv, &candidate) ||
        !read_temperature(csv, candidate.frozen, &temperature) ||
        !pt_check_stated_unit(csv->header, csv->cell[PT_COLUMN_UNIT], csv->where, csv->error))
        return false;
    candidate.id = (uint32_t)id;
    pt_round_into_domain(csv->scene, &candidate);
    return add_candidate(csv, candidates, candidate, orientation, temperature);
}

static bool read_rows(reader *csv, const pt_csv_row *rows, size_t count, pt_candidates *candidates) {
    for (const pt_csv_row *row = rows; row < rows + count; row++) {
        csv->where.line = row->line;
        csv->width = 0;
        csv->is_total = false;
        for (pt_csv_column k = 0; k < PT_COLUMNS; k++)
            csv->cell[k][0] = '\0';
        if (!pt_split_csv_row(&csv->parser, row, take_cell, csv, csv->where.source, csv->error) ||
            (csv->width > 0 && !(check_cells(csv, row) && read_particle(csv, candidates))))
            return false;
    }
    return true;
}

static bool check_comments(const reader *csv, pt_csv_cursor cursor) {
    for (const char *last = strrchr(cursor.text, '#'); last != NULL && cursor.text <= last;) {
        if (!pt_is_csv_comment(cursor.text))
            pt_take_csv_row(&cursor);
        else if (pt_check_stated_unit(csv->header, cursor.text, (pt_where){csv->where.source, cursor.line},
                                      csv->error))
            pt_skip_csv_line(&cursor);
        else
            return false;
    }
    return true;
}

/* Some rows, as one thread has read them with no knowledge of the pieces just before. */
typedef struct piece {
    pt_csv_row rows[ROWS_IN_A_PIECE];
    size_t count;
    pt_csv_marks marks;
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
    const pt_csv_marks *before = &csv->marks;
    pt_csv_marks joined = before->doubtful_line != 0 ? *before : part->marks;
    joined.point_line = before->point_line != 0 ? before->point_line : part->marks.point_line;
    joined.comma_line = before->comma_line != 0 ? before->comma_line : part->marks.comma_line;
    joined.is_decimal = before->is_decimal || part->marks.is_decimal;
    if (!part->is_read || (joined.point_line != 0 && joined.comma_line != 0))
        return read_rows(csv, part->rows, part->count, candidates);
    csv->marks = joined;
    for (size_t k = 0; k < part->candidates.count; k++)
        if (!add_candidate(csv, candidates, part->candidates.at[k],
                           pt_candidate_orientation(&part->candidates, k),
                           pt_candidate_temperature(&part->candidates, k)))
            return false;
    return true;
}

static bool read_in_pieces(reader *csv, pt_csv_cursor cursor, pt_candidates *candidates) {
    piece *parts = calloc(PIECES_AT_ONCE, sizeof *parts);
    if (parts == NULL)
        return PT_NO_MEMORY(csv->error);
    bool done = true;
    while (done && pt_reach_csv_row(&cursor)) {
        size_t count = 0;
        for (; count < PIECES_AT_ONCE && pt_reach_csv_row(&cursor); count++)
            for (parts[count].count = 0; parts[count].count < ROWS_IN_A_PIECE && pt_reach_csv_row(&cursor);)
                parts[count].rows[parts[count].count++] = pt_take_csv_row(&cursor);
#pragma omp parallel for schedule(dynamic) if (count == PIECES_AT_ONCE)
        for (size_t k = 0; k < count; k++)
            read_piece(*csv, &parts[k]);
        for (size_t k = 0; done && k < count; k++)
            done = join_piece(csv, &parts[k], candidates);
    }
    for (size_t k = 0; k < PIECES_AT_ONCE; k++)
        pt_free_candidates(&parts[k].candidates);
    free(parts);
    return done;
}

/* Before they take any memory. Only a text long enough to pass the limit is counted. */
static bool check_row_count(const reader *csv, pt_csv_cursor cursor, const pt_candidates *candidates) {
    const size_t capacity = pt_candidates_allowed(csv->scene, candidates);
    if (strlen(cursor.text) / SHORTEST_ROW <= capacity)
        return true;
    for (size_t count = 0; pt_reach_csv_row(&cursor);) {
        const pt_csv_row row = pt_take_csv_row(&cursor);
        count += strcspn(row.text, PT_DIGITS "\r\n") < row.size;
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

/* Yade's header is such as "#format x_y_z_r". */
static char *open_yade_header(char *text) {
    if (strncmp(text, YADE_START, strlen(YADE_START)) != 0)
        return text;
    pt_replace_with_spaces(text, strcspn(text, "\r\n"), '_');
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
        pt_replace_with_spaces(text + (cursor.text - text), strlen(cursor.text), '\t');
    csv_init(&csv.parser, 0);
    const bool done = check_group(&csv) && check_comments(&csv, cursor) &&
                      check_row_count(&csv, cursor, candidates) && read_in_pieces(&csv, cursor, candidates) &&
                      pt_check_csv_marks(&csv.marks, csv.where.source, error);
    csv_free(&csv.parser);
    return done;
}
