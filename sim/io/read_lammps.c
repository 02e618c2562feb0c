/* LAMMPS data files of atom_style sphere. */
#include "sim/io/atom_types.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#define MOST_WORDS 12U
#define LINES_AT_ONCE 16384U
#define BLANKS " \t"

typedef enum section { HEADER, ATOMS, VELOCITIES, OTHER } section;

typedef struct split_line {
    char *word[MOST_WORDS];
    double value[MOST_WORDS]; /* NaN for a word that is no number */
    size_t words;
    char *comment; /* NULL if there is none */
} split_line;

typedef struct reader {
    pt_scene *scene;
    const pt_group *group;
    pt_candidates *candidates;
    size_t first; /* of this file's candidates */
    pt_where where;
    section section;
    const split_line *line;
    double promised_atoms;
    pt_atom_types types;
    bool has_atoms, has_velocities; /* whether their sections have started */
    pt_candidates early;            /* velocities that came before the atoms */
    uint64_t *order;                /* of the atoms by id, once they have all come */
    bool *has_velocity;
    size_t velocities;
    pt_error *error;
} reader;

static bool line_is(const char *line, const char *words) {
    const size_t length = strlen(words);
    return strncasecmp(line, words, length) == 0 &&
           strchr("#\r\n", line[length + strspn(line + length, BLANKS)]) != NULL;
}

/* A file with no atoms has no section for them. */
bool pt_is_lammps_data(const char *text) {
    for (const char *line = text; *line != '\0'; line += strcspn(line, "\r\n")) {
        line += strspn(line, BLANKS "\r\n");
        if (line_is(line, "Atoms") || line_is(line, "0 atoms"))
            return true;
    }
    return false;
}

static bool read_word(const reader *data, size_t index, const char *what, pt_range range, double *value) {
    *value = data->line->value[index];
    return pt_in_range(range, *value) ||
           PT_REFUSE_AT(data->error, data->where, "%s: expected %s, but found '%s'", what,
                        pt_format_range(range).text, pt_excerpt(data->line->word[index]).text);
}

static bool read_three(const reader *data, size_t index, const char *what, double values[3]) {
    return read_word(data, index, what, PT_ANY_VALUE, &values[0]) &&
           read_word(data, index + 1, what, PT_ANY_VALUE, &values[1]) &&
           read_word(data, index + 2, what, PT_ANY_VALUE, &values[2]);
}

static bool read_count(reader *data) {
    return read_word(data, 0, "atoms", (pt_range){0, PT_MAX_PARTICLES, .is_whole = true},
                     &data->promised_atoms) &&
           (data->promised_atoms <= (double)pt_candidates_allowed(data->scene, data->candidates) ||
            pt_refuse_too_many(data->scene, data->where, data->error));
}

/* A box has tilt factors, or is given by its edges: avec, bvec and cvec. */
static bool check_upright(const reader *data, int free_axis) {
    double values[3] = {0};
    if (!read_three(data, 0, "tilt", values))
        return false;
    for (int axis = 0; axis < 3; axis++)
        if (axis != free_axis && values[axis] != 0)
            return PT_REFUSE_AT(data->error, data->where, "a tilted box cannot be used");
    return true;
}

static bool read_header_line(reader *data) {
    const char *last = data->line->word[data->line->words - 1];
    double values[2] = {0};
    if (data->line->words == 2 && strcasecmp(last, "atoms") == 0)
        return read_count(data);
    if (data->line->words == 6 && strcasecmp(last, "yz") == 0)
        return check_upright(data, -1);
    if (data->line->words == 4 && strcasecmp(last + 1, "vec") == 0)
        return check_upright(data, tolower((unsigned char)last[0]) - 'a');
    const int axis = tolower((unsigned char)last[0]) - 'x';
    if (data->line->words != 4 || axis < 0 || axis > 2 || strcasecmp(last + 1, "hi") != 0 ||
        !data->scene->periodic[axis])
        return true;
    if (!read_word(data, 0, last, PT_ANY_VALUE, &values[0]) ||
        !read_word(data, 1, last, PT_ANY_VALUE, &values[1]))
        return false;
    const double period = pt_tile_length(data->scene, axis);
    if (fabs(values[1] - values[0] - period) > 1e-6 * period)
        pt_warn(data->scene, pt_child(data->group->node, "file"),
                "its box is %g long in %c, but the domain's period is %g", values[1] - values[0], "xyz"[axis],
                period);
    return true;
}

static size_t atom_count(const reader *data) {
    return data->candidates->count - data->first;
}

static pt_candidate blank_candidate(const reader *data) {
    return pt_blank_candidate(data->scene, (uint32_t)(data->group - data->scene->groups), data->where.line);
}

/* They change no position, but other values in their place would go unread. */
static bool check_image_flags(const reader *data) {
    double flag = 0;
    for (size_t k = 7; k < data->line->words; k++)
        if (!read_word(data, k, "image flag", (pt_range){INT32_MIN, INT32_MAX, .is_whole = true}, &flag))
            return false;
    return true;
}

static bool read_atom(reader *data) {
    if (data->line->words != 7 && data->line->words != 10)
        return PT_REFUSE_AT(
            data->error, data->where,
            "expected 'id type diameter density x y z' and maybe three image flags (atom_style "
            "sphere), but found %zu values",
            data->line->words);
    if ((double)atom_count(data) == data->promised_atoms)
        return PT_REFUSE_AT(data->error, data->where, "the header promises %.0f atoms, but there are more",
                            data->promised_atoms);
    pt_candidate candidate = blank_candidate(data);
    double id = 0;
    double type = 0;
    double diameter = 0;
    double density = 0;
    if (!read_word(data, 0, "id", PT_IDS, &id) || !read_word(data, 1, "type", PT_IDS, &type) ||
        !read_word(data, 2, "diameter", PT_DIAMETERS, &diameter) ||
        !read_word(data, 3, "density", (pt_range){0, PT_ANY_VALUE.high, .low_is_excluded = true}, &density) ||
        !read_three(data, 4, "position", candidate.position) || !check_image_flags(data))
        return false;
    candidate.id = (uint32_t)id;
    candidate.radius = (float)(diameter / 2);
    pt_round_into_domain(data->scene, &candidate);
    return pt_apply_atom_type(&data->types, type, density, &candidate, data->error) &&
           pt_add_candidate(data->scene, data->candidates, candidate, data->error);
}

static int by_id(const void *a, const void *b) {
    const uint64_t left = *(const uint64_t *)a >> 32;
    const uint64_t right = *(const uint64_t *)b >> 32;
    return (left > right) - (left < right);
}

/* Ids mostly have no gaps, so that no search is needed. */
static const uint64_t *find_atom(const reader *data, uint64_t id) {
    const size_t count = atom_count(data);
    const uint64_t guess = id - (data->order[0] >> 32);
    const uint64_t wanted = id << 32;
    return guess < count && data->order[guess] >> 32 == id
               ? &data->order[guess]
               : bsearch(&wanted, data->order, count, sizeof wanted, by_id);
}

static bool order_atoms(reader *data) {
    data->has_velocity = calloc(atom_count(data) + 1, sizeof(bool));
    return (data->has_velocity != NULL || PT_NO_MEMORY(data->error)) &&
           pt_order_by_id(data->scene, data->candidates, data->first, &data->order, data->error);
}

static bool give_velocity(reader *data, const pt_candidate *moving) {
    if (data->order == NULL && !order_atoms(data))
        return false;
    const uint64_t *key = find_atom(data, moving->id);
    if (key == NULL || data->has_velocity[key - data->order])
        return PT_REFUSE_AT(data->error, ((pt_where){data->where.source, moving->line}), "atom %u %s",
                            moving->id,
                            key == NULL ? "is not in the Atoms section" : "already has a velocity");
    data->has_velocity[key - data->order] = true;
    data->velocities++;
    pt_candidate *candidate = &data->candidates->at[(uint32_t)*key];
    memcpy(candidate->velocity, moving->velocity, sizeof candidate->velocity);
    memcpy(candidate->spin, moving->spin, sizeof candidate->spin);
    return true;
}

static bool read_velocity(reader *data) {
    if (data->line->words != 7)
        return PT_REFUSE_AT(data->error, data->where, "expected 'id vx vy vz wx wy wz', but found %zu values",
                            data->line->words);
    pt_candidate moving = blank_candidate(data);
    double id = 0;
    if (!read_word(data, 0, "id", PT_IDS, &id) || !read_three(data, 1, "velocity", moving.velocity) ||
        !read_three(data, 4, "spin", moving.spin))
        return false;
    moving.id = (uint32_t)id;
    if (data->has_atoms)
        return give_velocity(data, &moving);
    if ((double)data->early.count == data->promised_atoms)
        return PT_REFUSE_AT(data->error, data->where,
                            "the header promises %.0f atoms, but there are more velocities",
                            data->promised_atoms);
    return pt_add_candidate(data->scene, &data->early, moving, data->error);
}

/* LAMMPS names the style in a comment, but a person may write anything there. */
static bool check_style(const reader *data) {
    static const char *const others[] = {
        "amoeba", "angle", "atomic",   "body",      "bond", "bpm",    "charge",   "dielectric", "dipole",
        "dpd",    "edpd",  "electron", "ellipsoid", "full", "hybrid", "line",     "mdpd",       "molecular",
        "peri",   "rheo",  "smd",      "sph",       "spin", "tdpd",   "template", "tri"};
    const char *comment = data->line->comment != NULL ? data->line->comment : "";
    const size_t length = strcspn(comment, BLANKS "/");
    for (size_t k = 0; k < PT_COUNT_OF(others); k++)
        if (length == strlen(others[k]) && strncasecmp(comment, others[k], length) == 0)
            return PT_REFUSE_AT(data->error, data->where, "the atom style is '%s'; expected sphere",
                                pt_excerpt(comment).text);
    return true;
}

static bool refuse_uncounted(const reader *data) {
    return PT_REFUSE_AT(data->error, ((pt_where){data->where.source, 1}), "the header has no line 'N atoms'");
}

static bool start_section(reader *data) {
    const char *name = data->line->word[0];
    const char *last = data->line->word[data->line->words - 1];
    data->section = strcasecmp(name, "Atoms") == 0        ? ATOMS
                    : strcasecmp(name, "Velocities") == 0 ? VELOCITIES
                                                          : OTHER;
    if (data->section == OTHER) {
        if (strcasecmp(last, "Coeffs") != 0 && strcasecmp(last, "Labels") != 0 &&
            strcasecmp(name, "Masses") != 0 && data->scene->warning_count < PT_MAX_WARNINGS)
            pt_warn(data->scene, pt_child(data->group->node, "file"),
                    "the section '%s' on line %zu is not used", pt_excerpt(name).text, data->where.line);
        return true;
    }
    if (data->promised_atoms < 0)
        return refuse_uncounted(data);
    if (data->order != NULL || (data->section == VELOCITIES && data->has_velocities))
        return PT_REFUSE_AT(data->error, data->where,
                            "expected one Atoms section, and one of Velocities at most");
    data->has_atoms |= data->section == ATOMS;
    data->has_velocities |= data->section == VELOCITIES;
    return data->section != ATOMS || check_style(data);
}

static void split(char *text, split_line *line) {
    char *mark = strchr(text, '#');
    line->comment = NULL;
    if (mark != NULL) {
        *mark = '\0';
        line->comment = mark + 1 + strspn(mark + 1, BLANKS);
    }
    char *rest = NULL;
    line->words = 0;
    for (char *word = strtok_r(text, BLANKS, &rest); word != NULL && line->words < MOST_WORDS;
         word = strtok_r(NULL, BLANKS, &rest)) {
        if (!pt_parse_number(word, &line->value[line->words]))
            line->value[line->words] = NAN;
        line->word[line->words++] = word;
    }
}

static bool read_line(reader *data) {
    if (data->line->words == 0 && data->line->comment != NULL && !data->has_atoms)
        pt_note_atom_type(&data->types, data->line->comment);
    if (data->line->words == 0)
        return true;
    if (isalpha((unsigned char)data->line->word[0][0]) && data->line->words <= 3) {
        const bool is_title = data->promised_atoms < 0 && strcasecmp(data->line->word[0], "Atoms") != 0;
        return is_title || start_section(data);
    }
    return data->section == HEADER       ? read_header_line(data)
           : data->section == ATOMS      ? read_atom(data)
           : data->section == VELOCITIES ? read_velocity(data)
                                         : true;
}

/* Threads share the splitting, which is most of the work. */
static bool read_lines(reader *data, char *text) {
    char **texts = (char **)calloc(LINES_AT_ONCE, sizeof *texts);
    split_line *lines = calloc(LINES_AT_ONCE, sizeof *lines);
    bool done = (texts != NULL && lines != NULL) || PT_NO_MEMORY(data->error);
    while (done && *text != '\0') {
        const size_t count = pt_take_lines(&text, texts, LINES_AT_ONCE);
#pragma omp parallel if (count == LINES_AT_ONCE)
        {
            const locale_t before = pt_enter_c_locale();
#pragma omp for schedule(dynamic, 256) nowait
            for (size_t k = 0; k < count; k++)
                split(texts[k], &lines[k]);
            pt_leave_c_locale(before);
        }
        for (data->line = lines; done && data->line < lines + count; data->line++) {
            data->where.line++;
            done = read_line(data);
        }
    }
    free((void *)texts);
    free(lines);
    return done;
}

static bool finish(reader *data) {
    const size_t atoms = atom_count(data);
    if (data->promised_atoms < 0)
        return refuse_uncounted(data);
    if ((double)atoms != data->promised_atoms)
        return PT_REFUSE_AT(data->error, data->where, "the header promises %.0f atoms, but there are %zu",
                            data->promised_atoms, atoms);
    for (size_t k = 0; k < data->early.count; k++)
        if (!give_velocity(data, &data->early.at[k]))
            return false;
    if (data->has_velocities && data->velocities != atoms)
        return PT_REFUSE_AT(data->error, data->where, "there are %zu atoms, but %zu velocities", atoms,
                            data->velocities);
    pt_warn_of_absent_types(&data->types);
    return true;
}

bool pt_read_lammps_data(pt_scene *scene, uint32_t group, char *text, pt_candidates *candidates,
                         pt_error *error) {
    reader data = {.scene = scene,
                   .group = &scene->groups[group],
                   .candidates = candidates,
                   .first = candidates->count,
                   .where = {scene->groups[group].path, 0},
                   .promised_atoms = -1,
                   .error = error};
    const bool done = pt_open_atom_types(scene, data.group, text, &data.types, error) &&
                      read_lines(&data, text) && finish(&data);
    free(data.early.at);
    free(data.order);
    free(data.has_velocity);
    return done;
}
