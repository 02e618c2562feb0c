/* LAMMPS data files of atom_style sphere. */
#include "sim/grains/grains.h"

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
    const char *comment;
} split_line;

typedef struct reader {
    pt_scene *scene;
    const pt_group *group;
    pt_drafts *drafts;
    size_t first; /* of this file's drafts */
    pt_where where;
    section section;
    const split_line *line;
    double promised_atoms;
    uint64_t *order; /* by id, once the velocities start */
    bool *has_velocity;
    size_t velocities;
    bool warned_of_density;
    bool *frozen_type_seen;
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
           PT_REFUSE_AT(data->error, data->where, "%s: expected %s, but found '%.80s'", what,
                        pt_format_range(range).text, data->line->word[index]);
}

static bool read_three(const reader *data, size_t index, const char *what, double values[3]) {
    return read_word(data, index, what, PT_ANY_VALUE, &values[0]) &&
           read_word(data, index + 1, what, PT_ANY_VALUE, &values[1]) &&
           read_word(data, index + 2, what, PT_ANY_VALUE, &values[2]);
}

static bool read_header_line(reader *data) {
    const char *last = data->line->word[data->line->words - 1];
    double values[3] = {0};
    if (data->line->words == 2 && strcasecmp(last, "atoms") == 0)
        return read_word(data, 0, "atoms", (pt_range){0, PT_MAX_PARTICLES, .is_whole = true},
                         &data->promised_atoms);
    if (data->line->words == 6 && strcasecmp(last, "yz") == 0)
        return read_three(data, 0, "tilt", values) &&
               ((values[0] == 0 && values[1] == 0 && values[2] == 0) ||
                PT_REFUSE_AT(data->error, data->where, "a tilted box cannot be used"));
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

static bool read_atom(reader *data) {
    const pt_range ids = {0, PT_MAX_ID, .is_whole = true};
    if (data->line->words != 7 && data->line->words != 10)
        return PT_REFUSE_AT(
            data->error, data->where,
            "expected 'id type diameter density x y z' and maybe three image flags (atom_style "
            "sphere), but found %zu values",
            data->line->words);
    pt_draft draft =
        pt_blank_draft(data->scene, (uint32_t)(data->group - data->scene->groups), data->where.line);
    double id = 0;
    double type = 0;
    double diameter = 0;
    double density = 0;
    if (!read_word(data, 0, "id", ids, &id) || !read_word(data, 1, "type", ids, &type) ||
        !read_word(data, 2, "diameter", (pt_range){.low = 2 * PT_RADII.low, .high = 2 * PT_RADII.high},
                   &diameter) ||
        !read_word(data, 3, "density", (pt_range){0, PT_ANY_VALUE.high, .low_is_excluded = true}, &density) ||
        !read_three(data, 4, "position", draft.position))
        return false;
    draft.id = (uint32_t)id;
    draft.radius = (float)(diameter / 2);
    for (size_t k = 0; k < data->group->frozen_type_count; k++) {
        data->frozen_type_seen[k] |= type == data->group->frozen_types[k];
        draft.frozen |= type == data->group->frozen_types[k];
    }
    const pt_material *material = &data->scene->materials[draft.material];
    if (!data->warned_of_density && fabs(density / material->given.value[PT_DENSITY] - 1) > 1e-4) {
        pt_warn(data->scene, pt_child(data->group->node, "file"),
                "line %zu has density %g, but that of %s, %g, is used", data->where.line, density,
                material->name, material->given.value[PT_DENSITY]);
        data->warned_of_density = true;
    }
    return pt_add_draft(data->scene, data->drafts, draft, data->error);
}

static int by_id(const void *a, const void *b) {
    const uint64_t left = *(const uint64_t *)a >> 32;
    const uint64_t right = *(const uint64_t *)b >> 32;
    return (left > right) - (left < right);
}

/* Ids mostly have no gaps, so that no search is needed. */
static const uint64_t *find_atom(const reader *data, uint64_t id) {
    const size_t count = data->drafts->count - data->first;
    const uint64_t guess = id - (data->order[0] >> 32);
    const uint64_t wanted = id << 32;
    return guess < count && data->order[guess] >> 32 == id
               ? &data->order[guess]
               : bsearch(&wanted, data->order, count, sizeof wanted, by_id);
}

static bool read_velocity(reader *data) {
    double id = 0;
    if (data->line->words != 7)
        return PT_REFUSE_AT(data->error, data->where, "expected 'id vx vy vz wx wy wz', but found %zu values",
                            data->line->words);
    if (!read_word(data, 0, "id", (pt_range){0, PT_MAX_ID, .is_whole = true}, &id))
        return false;
    const uint64_t *key = find_atom(data, (uint64_t)id);
    if (key == NULL || data->has_velocity[key - data->order])
        return PT_REFUSE_AT(data->error, data->where, "atom %.0f %s", id,
                            key == NULL ? "is not in the Atoms section above" : "already has a velocity");
    data->has_velocity[key - data->order] = true;
    data->velocities++;
    pt_draft *draft = &data->drafts->at[(uint32_t)*key];
    return read_three(data, 1, "velocity", draft->velocity) && read_three(data, 4, "spin", draft->spin);
}

static bool start_section(reader *data, const char *style) {
    const bool atoms = strcasecmp(data->line->word[0], "Atoms") == 0;
    const bool velocities = strcasecmp(data->line->word[0], "Velocities") == 0;
    data->section = atoms ? ATOMS : velocities ? VELOCITIES : OTHER;
    if (data->section == OTHER) {
        if (strcasecmp(data->line->word[data->line->words - 1], "Coeffs") != 0 &&
            strcasecmp(data->line->word[0], "Masses") != 0)
            pt_warn(data->scene, pt_child(data->group->node, "file"),
                    "the section '%s' on line %zu is not used", data->line->word[0], data->where.line);
        return true;
    }
    if (data->order != NULL)
        return PT_REFUSE_AT(data->error, data->where,
                            "expected one Atoms section, and then one of Velocities at most");
    if (atoms)
        return style[0] == '\0' || strncasecmp(style, "sphere", 6) == 0 ||
               PT_REFUSE_AT(data->error, data->where, "the atom style is '%.40s'; expected sphere", style);
    data->has_velocity = calloc(data->drafts->count - data->first + 1, sizeof(bool));
    return (data->has_velocity != NULL || PT_NO_MEMORY(data->error)) &&
           pt_order_by_id(data->scene, data->drafts, data->first, &data->order, data->error);
}

static void split(char *text, split_line *line) {
    char *mark = strchr(text, '#');
    line->comment = "";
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
    if (data->line->words == 0)
        return true;
    if (isalpha((unsigned char)data->line->word[0][0]) && data->line->words <= 3) {
        const bool is_title = data->promised_atoms < 0 && strcasecmp(data->line->word[0], "Atoms") != 0;
        return is_title || start_section(data, data->line->comment);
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

static bool check_complete(reader *data) {
    const size_t atoms = data->drafts->count - data->first;
    if (data->promised_atoms < 0)
        return PT_REFUSE_AT(data->error, ((pt_where){data->where.source, 1}),
                            "the header has no line 'N atoms'");
    if ((double)atoms != data->promised_atoms)
        return PT_REFUSE_AT(data->error, data->where, "the header promises %.0f atoms, but there are %zu",
                            data->promised_atoms, atoms);
    if (data->order != NULL && data->velocities != atoms)
        return PT_REFUSE_AT(data->error, data->where, "there are %zu atoms, but %zu velocities", atoms,
                            data->velocities);
    for (size_t k = 0; k < data->group->frozen_type_count; k++)
        if (!data->frozen_type_seen[k])
            pt_warn(data->scene, pt_child(data->group->node, "frozen_types"), "no atom has type %.0f",
                    data->group->frozen_types[k]);
    return true;
}

bool pt_read_lammps_data(pt_scene *scene, uint32_t group, char *text, pt_drafts *drafts, pt_error *error) {
    reader data = {.scene = scene,
                   .group = &scene->groups[group],
                   .drafts = drafts,
                   .first = drafts->count,
                   .where = {scene->groups[group].path, 0},
                   .promised_atoms = -1,
                   .frozen_type_seen =
                       pt_arena_take(&scene->arena, scene->groups[group].frozen_type_count, sizeof(bool)),
                   .error = error};
    bool done =
        (data.frozen_type_seen != NULL || PT_NO_MEMORY(error)) &&
        (data.group->material != PT_NONE || PT_REFUSE(error, data.group->node, "'material' is missing"));
    done = done && read_lines(&data, text) && check_complete(&data);
    free(data.order);
    free(data.has_velocity);
    return done;
}
