#include "sim/io/dump_frame.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#define BLANKS PT_LAMMPS_BLANKS
#define ITEM "ITEM:"
#define SHORTEST_ROW 4         /* words: a position and a size */
#define DENSITY_FROM_MASS 0.01 /* its tolerance, since masses and radii may have few digits */

/* Where a row's words are kept. */
typedef enum slot {
    ID,
    TYPE,
    NAME,
    SIZE,
    MASS,
    FROZEN,
    TEMPERATURE,
    X,
    VX = X + 3,
    WX = VX + 3,
    SLOTS = WX + 3
} slot;
_Static_assert(SLOTS <= PT_MOST_WORDS, "a line keeps them all");

enum { SCALED = 1, UNWRAPPED = 2, DIAMETER = 4, DENSITY = 8 };

/* Of those that share a slot, the first that the dump has is used. */
static const struct column {
    const char *name;
    slot slot;
    unsigned form;
} columns[] = {{"id", ID, 0},
               {"type", TYPE, 0},
               {"typelabel", NAME, 0},
               {"element", NAME, 0},
               {"radius", SIZE, 0},
               {"diameter", SIZE, DIAMETER},
               {"density", MASS, DENSITY},
               {"mass", MASS, 0},
               {"frozen", FROZEN, 0},
               {"temperature", TEMPERATURE, 0},
               {"x", X, 0},
               {"y", X + 1, 0},
               {"z", X + 2, 0},
               {"xs", X, SCALED},
               {"ys", X + 1, SCALED},
               {"zs", X + 2, SCALED},
               {"xu", X, UNWRAPPED},
               {"yu", X + 1, UNWRAPPED},
               {"zu", X + 2, UNWRAPPED},
               {"xsu", X, SCALED | UNWRAPPED},
               {"ysu", X + 1, SCALED | UNWRAPPED},
               {"zsu", X + 2, SCALED | UNWRAPPED},
               {"vx", VX, 0},
               {"vy", VX + 1, 0},
               {"vz", VX + 2, 0},
               {"omegax", WX, 0},
               {"omegay", WX + 1, 0},
               {"omegaz", WX + 2, 0}};

typedef struct frame_box {
    double origin[3], edge[3][3]; /* in metres; all 0 if the frame has none */
    bool periodic[3];
    bool is_tilted;
} frame_box;

typedef struct reader {
    pt_lammps_file *file;
    char *text; /* what is left of the header */
    pt_split_line line;
    frame_box box;
    pt_word_slots slots;
    const struct column *chosen[SLOTS];
    const char *end, *open_line; /* the last line if it has no line end, and so may be cut off anywhere */
    bool is_in_open_line, may_lack_digits;
    bool has_passed_rows; /* in the header, which is then damaged and not cut off */
    bool has_ended;       /* the rows have met another item */
} reader;

char *pt_after_item(const char *line, const char *name) {
    line += strspn(line, BLANKS);
    if (strncasecmp(line, ITEM, strlen(ITEM)) != 0)
        return NULL;
    line += strlen(ITEM) + strspn(line + strlen(ITEM), BLANKS);
    for (; *name != '\0'; name++) {
        const size_t size = *name == ' ' ? strspn(line, BLANKS) : toupper((unsigned char)*line) == *name;
        if (size == 0)
            return NULL;
        line += size;
    }
    return isalnum((unsigned char)*line) ? NULL : (char *)line + strspn(line, BLANKS);
}

static char *take_line(reader *dump) {
    dump->file->where.line += *dump->text != '\0';
    return pt_take_line(&dump->text);
}

/* Splits the next line that has words. */
static bool take_values(reader *dump, size_t count, const char *what) {
    pt_lammps_file *file = dump->file;
    file->line = &dump->line;
    for (dump->line.words = 0; dump->line.words == 0 && (dump->line.text = take_line(dump)) != NULL;)
        pt_split_words(&dump->line, NULL);
    return dump->line.words == count ||
           PT_REFUSE_AT(file->error, file->where, "%s: expected %zu value%s, but found %zu", what, count,
                        count > 1 ? "s" : "", dump->line.words);
}

/* ---- The box ---- */

/* A tilted box is given by the upright one around it, and by xy, xz and yz in the third column. */
static void box_from_bounds(double rows[3][4], frame_box *box) {
    const double xy = box->edge[1][0] = rows[0][2];
    const double xz = box->edge[2][0] = rows[1][2];
    const double yz = box->edge[2][1] = rows[2][2];
    const double below[3] = {fmin(0, xy) + fmin(0, xz), fmin(0, yz), 0};
    const double above[3] = {fmax(0, xy) + fmax(0, xz), fmax(0, yz), 0};
    for (int axis = 0; axis < 3; axis++) {
        box->origin[axis] = rows[axis][0] - below[axis];
        box->edge[axis][axis] = rows[axis][1] - above[axis] - box->origin[axis];
    }
}

/* An image across a tilted side is shifted along it, which a period cannot do. */
static bool check_box(reader *dump, pt_where where) {
    frame_box *box = &dump->box;
    for (int axis = 0; axis < 3; axis++) {
        const bool is_tilted = box->edge[axis][(axis + 1) % 3] != 0 || box->edge[axis][(axis + 2) % 3] != 0;
        box->is_tilted |= is_tilted;
        if (is_tilted && dump->file->scene->periodic[axis])
            return PT_REFUSE_AT(dump->file->error, where, "a tilted box cannot be used where %c is periodic",
                                "xyz"[axis]);
        pt_compare_period(dump->file, axis, fabs(box->edge[axis][axis]));
    }
    return true;
}

/* `flags` are such as "pp pp ff", after "xy xz yz" or "abc origin" for a triclinic box. */
static bool read_box(reader *dump, pt_split_line flags) {
    const pt_where where = dump->file->where;
    pt_split_words(&flags, NULL);
    const bool has_edges = strncasecmp(flags.text, "abc", 3) == 0;
    const size_t width = has_edges ? 4 : strcasecmp(flags.text, "xy") == 0 ? 3 : 2;
    double rows[3][4] = {0};
    dump->box = (frame_box){0};
    for (size_t axis = 0; axis < 3; axis++) {
        if (!take_values(dump, width, "box") || !pt_check_words(dump->file, 0, width, "box", PT_ANY_VALUE))
            return false;
        for (size_t k = 0; k < width; k++)
            rows[axis][k] = dump->line.value[k] * dump->file->units.length;
        dump->box.periodic[axis] = flags.words >= 3 && flags.words <= PT_MOST_WORDS &&
                                   strcasecmp(flags.word[flags.words - 3 + axis], "pp") == 0;
        if (has_edges) {
            memcpy(dump->box.edge[axis], rows[axis], sizeof dump->box.edge[axis]);
            dump->box.origin[axis] = rows[axis][3];
        }
    }
    if (!has_edges)
        box_from_bounds(rows, &dump->box);
    return check_box(dump, where);
}

/* Of `vector` and the two edges other than that of `axis`. */
static double volume_with(const frame_box *box, int axis, const double vector[3]) {
    double normal[3];
    pt_cross3(box->edge[(axis + 1) % 3], box->edge[(axis + 2) % 3], normal);
    return pt_dot3(vector, normal);
}

/* An unwrapped position goes back into the box, so that every form of a frame gives the same particles. */
static void find_position(const reader *dump, const double given[3], double position[3]) {
    const frame_box *box = &dump->box;
    double offset[3];
    for (int axis = 0; axis < 3; axis++) {
        const double edges[3] = {box->edge[0][axis], box->edge[1][axis], box->edge[2][axis]};
        position[axis] = dump->chosen[X + axis]->form & SCALED ? box->origin[axis] + pt_dot3(given, edges)
                                                               : given[axis] * dump->file->units.length;
        offset[axis] = position[axis] - box->origin[axis];
    }
    for (int axis = 0; axis < 3; axis++) {
        if (!(dump->chosen[X + axis]->form & UNWRAPPED) || !box->periodic[axis])
            continue;
        const double image = floor(volume_with(box, axis, offset) / volume_with(box, axis, box->edge[axis]));
        for (int k = 0; k < 3; k++)
            position[k] -= image * box->edge[axis][k];
    }
}

/* ---- The columns ---- */

/* False for a name that is not in the table. */
static bool choose_column(reader *dump, const char *name, size_t place[SLOTS]) {
    bool is_known = false;
    const size_t index = dump->slots.width++;
    dump->slots.at[index] = PT_MOST_WORDS;
    for (const struct column *column = columns; column < columns + PT_COUNT_OF(columns); column++) {
        const struct column **chosen = &dump->chosen[column->slot];
        if (strcasecmp(name, column->name) != 0 ||
            (column->slot == TEMPERATURE && !pt_has_heat(dump->file->scene)))
            continue;
        is_known = true;
        if (*chosen != NULL && *chosen <= column)
            continue;
        if (*chosen != NULL)
            dump->slots.at[place[column->slot]] = PT_MOST_WORDS;
        *chosen = column;
        place[column->slot] = index;
        dump->slots.at[index] = (uint8_t)column->slot;
    }
    return is_known;
}

/* Of the turn that a bonded sphere had made, which a loose one has no use for. */
static bool is_idle_turn(const pt_group *group, const char *name) {
    return group->shape == PT_SPHERE && strlen(name) == 2 && name[0] == 'q' &&
           strchr("wxyz", name[1]) != NULL;
}

/* Forces, torques, image flags, and the values of computes, fixes and variables. No one expects them back. */
static bool is_result(const char *name) {
    static const char *const results[] = {"fx", "fy", "fz",   "tqx",   "tqy", "tqz",      "ix",
                                          "iy", "iz", "proc", "group", "age", "fragment", "fragment_mass"};
    for (size_t k = 0; k < PT_COUNT_OF(results); k++)
        if (strcasecmp(name, results[k]) == 0)
            return true;
    return strchr("cfv", name[0]) != NULL && name[1] == '_';
}

static bool check_columns(const reader *dump) {
    const pt_lammps_file *file = dump->file;
    const frame_box *box = &dump->box;
    for (int axis = 0; axis < 3; axis++) {
        const struct column *column = dump->chosen[X + axis];
        if (column == NULL)
            return PT_REFUSE_AT(file->error, file->where, "the dump has no column called %c", "xyz"[axis]);
        const bool needs_box = column->form & SCALED || (column->form & UNWRAPPED && box->periodic[axis]);
        if (needs_box && !(fabs(volume_with(box, axis, box->edge[axis])) > 1e-100))
            return PT_REFUSE_AT(file->error, file->where, "%s needs BOX BOUNDS with a volume", column->name);
        if (box->is_tilted && column->form != dump->chosen[X]->form)
            return PT_REFUSE_AT(file->error, file->where, "%s and %s cannot be combined in a tilted box",
                                dump->chosen[X]->name, column->name);
    }
    return dump->chosen[SIZE] != NULL ||
           PT_REFUSE_AT(file->error, file->where,
                        "the dump has no column called radius or diameter; write it with 'dump custom'");
}

static bool read_columns(reader *dump, char *heading) {
    pt_lammps_file *file = dump->file;
    dump->slots.at = malloc(strlen(heading) + 1);
    if (dump->slots.at == NULL)
        return PT_NO_MEMORY(file->error);
    size_t place[SLOTS] = {0};
    char *rest = NULL;
    heading[strcspn(heading, "#")] = '\0';
    for (char *name = strtok_r(heading, BLANKS, &rest); name != NULL; name = strtok_r(NULL, BLANKS, &rest)) {
        if (!choose_column(dump, name, place) && !is_result(name) && !is_idle_turn(file->types.group, name))
            pt_warn_of_unused_column(file->scene, file->types.group, name);
        if (strcasecmp(name, "shapex") == 0)
            return PT_REFUSE_AT(file->error, file->where,
                                "the column shapex is for particles that are not spheres");
        if (strcasecmp(name, "shape") == 0)
            return PT_REFUSE_AT(
                file->error, file->where,
                "the column shape marks a dump of clumps, whose spheres would be read as loose "
                "ones that overlap; export them as .csv, or start from a snapshot");
    }
    if (dump->chosen[MASS] != NULL && dump->chosen[MASS]->form != DENSITY)
        file->types.density_tolerance = DENSITY_FROM_MASS;
    file->types.is_own_dump = dump->chosen[FROZEN] != NULL;
    return check_columns(dump);
}

static void pass_over(reader *dump, char *line) {
    dump->line.text = line;
    pt_split_words(&dump->line, NULL);
    dump->has_passed_rows |= dump->line.words >= SHORTEST_ROW && !isnan(dump->line.value[0]);
}

/* Returns at the heading of the atoms, or at the end with `heading` NULL. Other items are passed over. */
static bool read_items(reader *dump, char **heading) {
    pt_lammps_file *file = dump->file;
    bool done = true;
    *heading = NULL;
    for (char *line = NULL; done && *heading == NULL && (line = take_line(dump)) != NULL;) {
        char *bounds = pt_after_item(line, "BOX BOUNDS");
        if (line[0] == '#')
            pt_read_type_note(&file->types, line + strspn(line, "#" BLANKS));
        else if (pt_after_item(line, "UNITS") != NULL)
            done = take_values(dump, 1, "units") && pt_take_lammps_units(file, dump->line.word[0]);
        else if (pt_after_item(line, "NUMBER OF ATOMS") != NULL)
            done = take_values(dump, 1, "atoms") && pt_read_atom_count(file);
        else if (bounds != NULL)
            done = read_box(dump, (pt_split_line){.text = bounds});
        else if ((*heading = pt_after_item(line, "ATOMS")) == NULL)
            pass_over(dump, line);
    }
    file->line = NULL;
    return done;
}

/* ---- The atoms ---- */

static bool read_kind(const reader *dump, const pt_candidate *candidate, pt_atom_kind *kind) {
    const pt_lammps_file *file = dump->file;
    const pt_split_line *line = file->line;
    *kind = (pt_atom_kind){dump->chosen[TYPE] != NULL ? line->value[TYPE] : 1, NAN, NULL,
                           line->value[FROZEN] == 1};
    if (dump->chosen[NAME] != NULL && pt_find_material(file->scene, line->word[NAME]) != PT_NONE)
        kind->name = line->word[NAME]; /* and not a chemical element */
    if (dump->chosen[MASS] != NULL) {
        const double volume = pt_sphere_mass(1, candidate->radius / file->units.length);
        kind->density =
            line->value[MASS] * file->units.density / (dump->chosen[MASS]->form == DENSITY ? 1 : volume);
    }
    return pt_check_words(file, TYPE, 1, "type", PT_IDS) &&
           pt_check_words(file, FROZEN, 1, "frozen", (pt_range){0, 1, .is_whole = true}) &&
           (dump->chosen[MASS] == NULL || pt_check_words(file, MASS, 1, dump->chosen[MASS]->name, PT_MASSES));
}

/* Of the atom that was just added. One that was frozen in the dump may have been freed. */
static bool read_temperature(const reader *dump, pt_atom_kind kind) {
    const pt_lammps_file *file = dump->file;
    const bool was_frozen = kind.is_frozen || file->candidates->at[file->candidates->count - 1].frozen;
    return dump->chosen[TEMPERATURE] == NULL ||
           (pt_check_words(file, TEMPERATURE, 1, "temperature in kelvin", pt_temperatures_of(was_frozen)) &&
            pt_warm_last_candidate(file->candidates, file->line->value[TEMPERATURE], file->error));
}

static bool read_row(void *context) {
    reader *dump = context;
    pt_lammps_file *file = dump->file;
    const pt_split_line *line = file->line;
    dump->is_in_open_line = line->text >= dump->open_line;
    if (line->words == 0)
        return true;
    const bool is_item =
        strncasecmp(line->text, ITEM, strnlen(line->text, strlen(ITEM))) == 0; /* or its start */
    dump->has_ended |= is_item;
    if (dump->has_ended)
        return is_item || line->words < SHORTEST_ROW ||
               PT_REFUSE_AT(file->error, file->where, "these atoms need an ITEM: TIMESTEP above them");
    if (line->words != dump->slots.width)
        return PT_REFUSE_AT(file->error, file->where, "this row has %zu values, but ITEM: ATOMS names %zu",
                            line->words, dump->slots.width);
    pt_candidate candidate = pt_blank_candidate(file->scene, file->group, file->where.line);
    pt_atom_kind kind;
    if (!pt_check_words(file, ID, 1, "id", PT_IDS) || !pt_check_words(file, X, 3, "position", PT_ANY_VALUE) ||
        !pt_read_radius_word(file, SIZE, dump->chosen[SIZE]->form == DIAMETER, &candidate) ||
        !pt_read_motion_words(file, VX, &candidate) || !read_kind(dump, &candidate, &kind))
        return false;
    candidate.id = dump->chosen[ID] != NULL ? (uint32_t)line->value[ID] : PT_NONE;
    const slot last = dump->slots.at[line->words - 1];
    dump->may_lack_digits = last < SLOTS && line->word[last] + strlen(line->word[last]) == dump->end;
    find_position(dump, &line->value[X], candidate.position);
    return pt_add_atom(file, kind, candidate) && read_temperature(dump, kind);
}

bool pt_read_dump_preamble(pt_lammps_file *file, char *text) {
    reader dump = {.file = file};
    dump.text = text;
    char *heading = NULL;
    return read_items(&dump, &heading);
}

static bool read_rows(reader *dump) {
    pt_lammps_file *file = dump->file;
    if (!pt_read_lammps_lines(file, dump->text, &dump->slots, read_row, dump))
        return false;
    if (dump->may_lack_digits)
        pt_warn(file->scene, pt_child(file->types.group->node, "file"),
                "its last line has no line end, so the last number may be cut short");
    return true;
}

bool pt_read_dump_frame(pt_lammps_file *file, char *text, bool *is_cut_off) {
    reader dump = {.file = file, .text = text, .end = text + strlen(text)};
    for (dump.open_line = dump.end; dump.open_line > text && strchr("\r\n", dump.open_line[-1]) == NULL;)
        dump.open_line--;
    char *heading = NULL;
    bool done = read_items(&dump, &heading) &&
                (heading != NULL || PT_REFUSE_AT(file->error, file->where, "the frame has no ITEM: ATOMS")) &&
                read_columns(&dump, heading);
    *is_cut_off = dump.text == dump.end && !dump.has_passed_rows;
    if (done) {
        done = read_rows(&dump);
        *is_cut_off = done || dump.is_in_open_line;
    }
    free(dump.slots.at);
    if (!done || !pt_check_atom_count(file))
        return false;
    pt_warn_of_unseen_types(&file->types);
    return true;
}
