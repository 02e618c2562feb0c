/* Particle CSV, as spreadsheets and scripts save it. The header row decides the separator. */
#include "sim/grains/grains.h"

#include <csv.h>
#include <stdlib.h>
#include <strings.h>

#define MOST_CELLS 256U
#define MOST_TITLE_LINES 100U
#define NEEDED_COLUMNS 4
#define LINES_IN_A_PIECE 512U
#define PIECES_AT_ONCE 64U

typedef enum column {
    X,
    Y,
    Z,
    VX,
    VY,
    VZ,
    WX,
    WY,
    WZ,
    RADIUS,
    DIAMETER,
    ID,
    MATERIAL,
    FROZEN,
    COLUMNS
} column;

static const char *const column_names[COLUMNS] = {
    "x", "y", "z", "vx", "vy", "vz", "wx", "wy", "wz", "radius", "diameter", "id", "material", "frozen"};

typedef struct row {
    char separator;
    size_t count; /* up to the last cell that is not empty */
    size_t seen;
    char cell[MOST_CELLS][256];
} row;

/* The line that came nearest to being the header. */
typedef struct near_header {
    size_t line;
    int found;
    const char *missing;
} near_header;

typedef struct reader {
    pt_scene *scene;
    uint32_t group;
    pt_where where;
    struct csv_parser parser;
    row row;
    near_header nearest;
    size_t width;
    size_t cell_of[COLUMNS];       /* MOST_CELLS for a column that is not there */
    size_t point_line, comma_line; /* where each decimal mark was first seen */
    pt_error *error;
} reader;

static void take_cell(void *text, size_t size, void *data) {
    row *cells = data;
    if ((size == 0 && cells->separator == ' ') || cells->seen == MOST_CELLS)
        return;
    /* A cell that is too long is cut short with a mark, so that it cannot pass for a number. */
    const size_t room = sizeof cells->cell[0] - 4;
    char *cell = cells->cell[cells->seen++];
    const size_t kept = size < room ? size : room;
    if (kept > 0)
        memcpy(cell, text, kept);
    memcpy(cell + kept, size > room ? "..." : "\0\0\0", 4);
    cells->count = size > 0 ? cells->seen : cells->count;
}

static bool split(reader *csv, const char *line, char separator) {
    const size_t size = strlen(line);
    csv->row.separator = separator;
    csv->row.count = csv->row.seen = 0;
    csv_set_delim(&csv->parser, (unsigned char)separator);
    const bool parsed = csv_parse(&csv->parser, line, size, take_cell, NULL, &csv->row) == size;
    csv_fini(&csv->parser, take_cell, NULL, &csv->row);
    return parsed;
}

static size_t find_cell(const row *cells, const char *name, size_t from) {
    while (from < cells->count && strcasecmp(cells->cell[from], name) != 0)
        from++;
    return from < cells->count ? from : MOST_CELLS;
}

static bool has(const reader *csv, column which) {
    return csv->cell_of[which] < MOST_CELLS;
}

/* Of x, y, z and a size. Names one that is missing. */
static int count_needed_columns(const reader *csv, const char **missing) {
    int found = has(csv, RADIUS) || has(csv, DIAMETER);
    *missing = "radius or diameter";
    for (column axis = X; axis <= Z; axis++) {
        found += has(csv, axis);
        *missing = has(csv, axis) ? *missing : column_names[axis];
    }
    return found;
}

static bool is_header(reader *csv, const char *line) {
    line += line[0] == '#'; /* as NumPy writes it */
    for (const char *separator = ",;\t "; *separator != '\0'; separator++) {
        split(csv, line, *separator);
        for (column k = 0; k < COLUMNS; k++)
            csv->cell_of[k] = find_cell(&csv->row, column_names[k], 0);
        const char *missing = NULL;
        const int found = count_needed_columns(csv, &missing);
        if (found == NEEDED_COLUMNS)
            return true;
        if (found > csv->nearest.found)
            csv->nearest = (near_header){csv->where.line, found, missing};
    }
    return false;
}

static bool refuse_headless(const reader *csv) {
    if (csv->nearest.found >= NEEDED_COLUMNS / 2)
        return PT_REFUSE_AT(csv->error, ((pt_where){csv->where.source, csv->nearest.line}),
                            "the header has no column called %s", csv->nearest.missing);
    return PT_REFUSE_AT(csv->error, ((pt_where){csv->where.source, 1}),
                        "expected a particle CSV, whose header has the columns x, y, z and radius or "
                        "diameter, or a LAMMPS data file with an Atoms section");
}

static bool check_header(reader *csv) {
    const pt_group *group = &csv->scene->groups[csv->group];
    csv->width = csv->row.count;
    for (size_t cell = 0; cell < csv->width; cell++) {
        const char *name = csv->row.cell[cell];
        column k = 0;
        while (k < COLUMNS && strcasecmp(name, column_names[k]) != 0)
            k++;
        if (k < COLUMNS && csv->cell_of[k] != cell)
            return PT_REFUSE_AT(csv->error, csv->where, "there are two columns called '%s'", name);
        if (k == COLUMNS && name[0] != '\0')
            pt_warn(csv->scene, pt_child(group->node, "file"), "the column '%s' is not used", name);
    }
    if (group->frozen_type_count > 0)
        return PT_REFUSE(csv->error, pt_child(group->node, "frozen_types"),
                         "is for LAMMPS data files; a particle CSV has a 'frozen' column");
    return has(csv, MATERIAL) || group->material != PT_NONE ||
           PT_REFUSE(csv->error, group->node, "'material' is missing, and %s has no such column",
                     group->path);
}

static char *cell_text(reader *csv, column which) {
    static char empty[] = "";
    return csv->cell_of[which] < csv->row.count ? csv->row.cell[csv->cell_of[which]] : empty;
}

/* Either decimal mark will do, but not both in one file: then one of them may part thousands. */
static bool read_number(reader *csv, column which, pt_range range, double *value) {
    if (!has(csv, which))
        return true;
    char *text = cell_text(csv, which);
    char *comma = strchr(text, ',');
    if (csv->point_line == 0 && strchr(text, '.') != NULL)
        csv->point_line = csv->where.line;
    if (comma != NULL) {
        csv->comma_line = csv->comma_line == 0 ? csv->where.line : csv->comma_line;
        *comma = '.';
    }
    const bool valid = pt_parse_number(text, value) && pt_in_range(range, *value);
    if (comma != NULL)
        *comma = ',';
    if (!valid)
        return PT_REFUSE_AT(csv->error, csv->where, "%s: expected %s, but found '%.80s'", column_names[which],
                            pt_format_range(range).text, text);
    return csv->point_line == 0 || csv->comma_line == 0 ||
           PT_REFUSE_AT(
               csv->error, csv->where,
               "numbers have a decimal point on line %zu and a decimal comma on line %zu; use one of them",
               csv->point_line, csv->comma_line);
}

static bool read_radius(reader *csv, pt_draft *draft) {
    double radius = 0;
    double diameter = 0;
    if (!read_number(csv, RADIUS, PT_RADII, &radius) ||
        !read_number(csv, DIAMETER, (pt_range){.low = 2 * PT_RADII.low, .high = 2 * PT_RADII.high},
                     &diameter))
        return false;
    draft->radius = (float)(radius > 0 ? radius : diameter / 2);
    return radius == 0 || diameter == 0 || fabs(diameter / radius - 2) < 1e-5 ||
           PT_REFUSE_AT(csv->error, csv->where, "the radius %g and the diameter %g disagree", radius,
                        diameter);
}

static bool read_words(reader *csv, pt_draft *draft) {
    const char *frozen = cell_text(csv, FROZEN);
    const char *name = cell_text(csv, MATERIAL);
    bool is_frozen = false;
    if (frozen[0] != '\0' && !pt_parse_flag(frozen, &is_frozen))
        return PT_REFUSE_AT(csv->error, csv->where, "frozen: expected 0, 1, true or false, but found '%.80s'",
                            frozen);
    draft->frozen |= is_frozen;
    if (name[0] == '\0' && draft->material != PT_NONE)
        return true;
    /* An export puts an apostrophe before a name that a spreadsheet would take for a formula. */
    draft->material = name[0] == '\'' ? pt_find_material(csv->scene, name + 1) : PT_NONE;
    if (draft->material == PT_NONE)
        draft->material = pt_find_material(csv->scene, name);
    if (draft->material == PT_NONE)
        return PT_REFUSE_AT(csv->error, csv->where, "material: the scene has none called '%.80s'", name);
    return pt_check_grain_material(csv->scene, draft->material, csv->error);
}

static bool read_row(reader *csv, pt_drafts *drafts) {
    if (csv->row.count > csv->width)
        return PT_REFUSE_AT(csv->error, csv->where, "this row has %zu cells, but the header has %zu%s",
                            csv->row.count, csv->width,
                            csv->row.separator == ',' ? "; are there decimal commas?" : "");
    pt_draft draft = pt_blank_draft(csv->scene, csv->group, csv->where.line);
    double id = PT_NONE;
    for (column axis = 0; axis < 3; axis++)
        if (!read_number(csv, X + axis, PT_ANY_VALUE, &draft.position[axis]) ||
            !read_number(csv, VX + axis, PT_ANY_VALUE, &draft.velocity[axis]) ||
            !read_number(csv, WX + axis, PT_ANY_VALUE, &draft.spin[axis]))
            return false;
    if (!read_radius(csv, &draft) || !read_number(csv, ID, (pt_range){0, PT_MAX_ID, .is_whole = true}, &id) ||
        !read_words(csv, &draft))
        return false;
    draft.id = (uint32_t)id;
    return pt_add_draft(csv->scene, drafts, draft, csv->error);
}

static bool read_rows(reader *csv, char *const *lines, size_t count, pt_drafts *drafts) {
    bool done = true;
    for (size_t k = 0; done && k < count; k++) {
        const char *line = lines[k];
        csv->where.line++;
        if (line[0] == '#' && strchr("# ", line[1]) != NULL) /* a comment, but not a spreadsheet's #N/A */
            continue;
        done = (split(csv, line, csv->row.separator) || PT_NO_MEMORY(csv->error)) &&
               (csv->row.count == 0 || read_row(csv, drafts));
    }
    return done;
}

/* Some lines, as one thread has read them with no knowledge of the pieces just before. */
typedef struct piece {
    char *lines[LINES_IN_A_PIECE];
    size_t count;
    reader csv;
    pt_drafts drafts;
    bool is_read;
} piece;

static void read_piece(const reader *csv, size_t lines_before, piece *part) {
    const locale_t before = pt_enter_c_locale();
    pt_error unused;
    part->csv = *csv;
    part->csv.where.line += lines_before;
    part->csv.error = &unused;
    part->drafts.count = 0;
    csv_init(&part->csv.parser, 0);
    part->is_read = read_rows(&part->csv, part->lines, part->count, &part->drafts);
    csv_free(&part->csv.parser);
    part->csv.error = NULL;
    pt_leave_c_locale(before);
}

/* A piece with a fault is read again in its turn, so that the message names the first. */
static bool join_piece(reader *csv, const piece *part, pt_drafts *drafts) {
    const size_t point_line = csv->point_line != 0 ? csv->point_line : part->csv.point_line;
    const size_t comma_line = csv->comma_line != 0 ? csv->comma_line : part->csv.comma_line;
    if (!part->is_read || (point_line != 0 && comma_line != 0))
        return read_rows(csv, part->lines, part->count, drafts);
    csv->point_line = point_line;
    csv->comma_line = comma_line;
    csv->where.line += part->count;
    for (size_t k = 0; k < part->drafts.count; k++)
        if (!pt_add_draft(csv->scene, drafts, part->drafts.at[k], csv->error))
            return false;
    return true;
}

static bool read_in_pieces(reader *csv, char *text, pt_drafts *drafts) {
    piece *parts = calloc(PIECES_AT_ONCE, sizeof *parts);
    if (parts == NULL)
        return PT_NO_MEMORY(csv->error);
    bool done = true;
    while (done && *text != '\0') {
        size_t count = 0;
        for (; count < PIECES_AT_ONCE && *text != '\0'; count++)
            parts[count].count = pt_take_lines(&text, parts[count].lines, LINES_IN_A_PIECE);
#pragma omp parallel for schedule(dynamic) if (count == PIECES_AT_ONCE)
        for (size_t k = 0; k < count; k++)
            read_piece(csv, k * LINES_IN_A_PIECE, &parts[k]);
        for (size_t k = 0; done && k < count; k++)
            done = join_piece(csv, &parts[k], drafts);
    }
    for (size_t k = 0; k < PIECES_AT_ONCE; k++)
        free(parts[k].drafts.at);
    free(parts);
    return done;
}

static bool read_lines(reader *csv, char *text, pt_drafts *drafts) {
    for (const char *line = ""; !is_header(csv, line); csv->where.line++) {
        line = pt_take_line(&text);
        if (line == NULL || csv->where.line > MOST_TITLE_LINES)
            return refuse_headless(csv);
    }
    return check_header(csv) && read_in_pieces(csv, text, drafts);
}

bool pt_read_particle_csv(pt_scene *scene, uint32_t group, char *text, pt_drafts *drafts, pt_error *error) {
    reader *csv = calloc(1, sizeof *csv);
    if (csv == NULL)
        return PT_NO_MEMORY(error);
    csv->scene = scene;
    csv->group = group;
    csv->where.source = scene->groups[group].path;
    csv->error = error;
    csv_init(&csv->parser, 0);
    const bool done = read_lines(csv, text, drafts);
    csv_free(&csv->parser);
    free(csv);
    return done;
}
