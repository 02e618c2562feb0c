#include "sim/scene/pose_file.h"

#include "kernels/engine/motion.h"
#include "sim/csv/numbers.h"
#include "sim/csv/text.h"
#include "sim/scene/paths.h"
#include "sim/scene/pose_header.h"

#include <stdlib.h>
#include <strings.h>

#define MOST_BYTES ((size_t)128 << 20)
#define LENGTH_TOLERANCE 0.01    /* of a quaternion */
#define HALF_A_TURN (180 - 1e-9) /* or so, as radians round */

typedef struct reader {
    pt_pose_table table;
    pt_csv_marks marks;
    double values[PT_POSE_COLUMNS], before[PT_POSE_COLUMNS]; /* of this row, and of the last pose */
    pt_given_pose *poses;
    size_t count;
} reader;

/* ---- A row ---- */

/* Whether the numbers in a column are surely no part of a pose. pandas numbers the rows under no heading. */
static bool is_label(const char *heading, size_t place) {
    static const char *const labels[] = {"id",   "index", "row",     "frame",   "step",
                                         "note", "notes", "comment", "comments"};
    for (size_t k = 0; k < PT_COUNT_OF(labels); k++)
        if (strcasecmp(heading, labels[k]) == 0)
            return true;
    return heading[0] == '\0' && place == 0;
}

static bool check_unused_cell(const pt_pose_table *table, size_t place) {
    const char *heading = table->header.at[place].text;
    const char *cell = table->row.at[place].text;
    if (strspn(cell + strspn(cell, "+-.,"), PT_DIGITS) > 0 && !is_label(heading, place))
        return PT_REFUSE_AT(table->error, table->header.where,
                            "'%s' is no known column; rename or remove it. The columns are " PT_POSE_HEADINGS,
                            pt_excerpt(heading).text);
    return strncasecmp(heading, "unit", 4) != 0 || pt_check_pose_note(table, cell, table->row.where.line);
}

static bool read_number(reader *csv, pt_pose_column column, char *cell) {
    const pt_pose_table *table = &csv->table;
    double *value = &csv->values[column];
    const bool is_number = pt_parse_csv_number(cell, value);
    *value /= table->per_si_unit[column] != 0 ? table->per_si_unit[column] : 1;
    if (!is_number || !pt_in_range(PT_ANY_VALUE, *value))
        return PT_REFUSE_AT(table->error, table->row.where, "%s: expected %s, but found '%s'%s",
                            pt_pose_names[column], pt_format_range(PT_ANY_VALUE).text, pt_excerpt(cell).text,
                            pt_csv_number_hint(cell));
    const bool is_small = column >= PT_POSE_QW && column < PT_POSE_RX;
    return pt_note_csv_mark(&csv->marks, cell, table->row.separator, is_small, table->row.where,
                            table->error);
}

static bool read_values(reader *csv) {
    pt_pose_table *table = &csv->table;
    pt_pose_cells *row = &table->row;
    const size_t width = table->header.width;
    if (row->width > width || (row->separator == ' ' && row->width < width))
        return PT_REFUSE_AT(table->error, row->where, "this row has %zu cells, but line %zu has %zu%s",
                            row->width, table->header.where.line, width,
                            row->separator == ',' ? "; are there decimal commas, or thousands separators?"
                                                  : "");
    for (size_t k = 0; k < width; k++)
        if (!(table->column_at[k] < PT_POSE_COLUMNS ? read_number(csv, table->column_at[k], row->at[k].text)
                                                    : check_unused_cell(table, k)))
            return false;
    return true;
}

static bool take_quaternion(const reader *csv, double turn[4]) {
    const double *given = csv->values + PT_POSE_QW;
    const double length = sqrt(given[0] * given[0] + pt_dot3(given + 1, given + 1));
    if (length < 1 - LENGTH_TOLERANCE || length > 1 + LENGTH_TOLERANCE)
        return PT_REFUSE_AT(csv->table.error, csv->table.row.where,
                            "the quaternion qw, qx, qy, qz has the length %g, and not 1", length);
    for (int k = 0; k < 4; k++)
        turn[k] = given[k] / length;
    return true;
}

static bool take_angles(const reader *csv, double turn[4]) {
    static const double origin[3] = {0, 0, 0};
    static const double axes[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    pt_placement placement = PT_UNMOVED;
    for (pt_pose_column k = PT_POSE_RX; k < PT_POSE_COLUMNS; k++) {
        if (csv->count > 0 && fabs(csv->values[k] - csv->before[k]) >= HALF_A_TURN)
            return PT_REFUSE_AT(csv->table.error, csv->table.row.where,
                                "%s goes from %g to %g degrees, but a path turns the short way round; keep "
                                "rows less than 180 degrees apart, and count on past a whole turn",
                                pt_pose_names[k], csv->before[k], csv->values[k]);
        placement =
            pt_placed_after(pt_turn_about(origin, axes[k - PT_POSE_RX], csv->values[k] / 360), placement);
    }
    memcpy(turn, placement.turn, sizeof placement.turn);
    return true;
}

static bool add_pose(reader *csv) {
    bool is_repeated = csv->count > 0;
    for (pt_pose_column k = 0; k < PT_POSE_COLUMNS; k++)
        is_repeated &= csv->values[k] == csv->before[k];
    if (is_repeated)
        return true;
    pt_given_pose pose = {.time = csv->values[PT_POSE_TIME]};
    if (csv->count > 0 && pose.time <= csv->before[PT_POSE_TIME])
        return PT_REFUSE_AT(csv->table.error, csv->table.row.where,
                            "times must rise, but %.15g s follows %.15g s", pose.time,
                            csv->before[PT_POSE_TIME]);
    memcpy(pose.shift, csv->values + PT_POSE_X, sizeof pose.shift);
    if (!(csv->table.has[PT_POSE_QW] ? take_quaternion : take_angles)(csv, pose.turn))
        return false;
    csv->poses[csv->count++] = pose;
    memcpy(csv->before, csv->values, sizeof csv->before);
    return true;
}

/* ---- The file ---- */

/* Only a row with a digit can be a pose. */
static bool make_room(reader *csv, pt_csv_cursor cursor, pt_arena *arena) {
    size_t count = 0;
    while (pt_reach_csv_row(&cursor)) {
        const pt_csv_row row = pt_take_csv_row(&cursor);
        count += strcspn(row.text, PT_DIGITS "\r\n") < row.size;
        if (count > PT_MOST_POSES)
            return PT_REFUSE_AT(csv->table.error, ((pt_where){csv->table.path, row.line}),
                                "there are more than %d poses; keep fewer rows", PT_MOST_POSES);
    }
    csv->poses = pt_arena_take(arena, count + 1, sizeof *csv->poses);
    return csv->poses != NULL || PT_NO_MEMORY(csv->table.error);
}

static bool read_rows(reader *csv, pt_csv_cursor cursor) {
    pt_pose_table *table = &csv->table;
    for (; *cursor.text != '\0'; pt_skip_empty_rows(&cursor)) {
        if (pt_is_csv_comment(cursor.text)) {
            if (!pt_check_pose_note(table, cursor.text, cursor.line))
                return false;
            pt_skip_csv_line(&cursor);
        } else if (!pt_take_pose_cells(table, &cursor) ||
                   (table->row.width > 0 && !(read_values(csv) && add_pose(csv)))) {
            return false;
        }
    }
    return csv->count > 0 ||
           PT_REFUSE_AT(table->error, table->header.where, "there is no pose below this header");
}

/* A heading may be a note, as in "t,x,y,all in mm". */
static bool check_notes_in_header(const pt_pose_table *table) {
    for (size_t k = 0; k < table->header.width; k++)
        if (table->column_at[k] == PT_POSE_COLUMNS &&
            !pt_check_pose_note(table, table->header.at[k].text, table->header.where.line))
            return false;
    return true;
}

static bool read_text(reader *csv, pt_bytes *file, pt_arena *arena) {
    pt_pose_table *table = &csv->table;
    pt_csv_cursor cursor;
    if (!pt_start_csv(file, table->path, &cursor, table->error) || !pt_read_pose_header(table, &cursor))
        return false;
    if (cursor.separator == ' ')
        pt_replace_with_spaces(file->data, file->size, '\t');
    return make_room(csv, cursor, arena) && read_rows(csv, cursor) && check_notes_in_header(table) &&
           pt_check_csv_marks(&csv->marks, table->path, table->error);
}

static size_t size_limit(pt_bytes start) {
    (void)start;
    return MOST_BYTES;
}

bool pt_read_pose_file(pt_scene *scene, const pt_node *file, pt_given_pose **rows, size_t *count,
                       pt_error *error) {
    if (file->kind != PT_NODE_TEXT)
        return PT_REFUSE(error, file, "expected the path of a CSV file");
    reader csv = {.table = {.path = pt_path_of(scene, file), .error = error}};
    pt_bytes bytes;
    if (csv.table.path == NULL)
        return PT_NO_MEMORY(error);
    if (!pt_read_named_file(file, csv.table.path, size_limit, &bytes, error))
        return false;
    const locale_t before = pt_enter_c_locale();
    csv_init(&csv.table.parser, 0);
    const bool done = read_text(&csv, &bytes, &scene->arena);
    csv_free(&csv.table.parser);
    pt_leave_c_locale(before);
    free(bytes.data);
    *rows = csv.poses;
    *count = csv.count;
    return done;
}
