/* LAMMPS data files of atom_style sphere. */
#include "sim/io/candidates.h"
#include "sim/io/formats.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#define MOST_WORDS 12U
#define LINES_AT_ONCE 16384U
#define MOST_NAMED_TYPES (2 * PT_MAX_MATERIALS)
#define BLANKS " \t"

typedef enum section { HEADER, ATOMS, VELOCITIES, OTHER } section;

typedef struct split_line {
    char *text;
    char *word[MOST_WORDS];
    double value[MOST_WORDS]; /* NaN for a word that is no number */
    size_t words;
    char *comment; /* NULL if there is none */
} split_line;

typedef struct reader {
    pt_scene *scene;
    const pt_group *group;
    const pt_node *file; /* the group's key, which warnings name */
    pt_candidates *candidates;
    size_t first; /* of this file's candidates */
    pt_where where;
    section section;
    const split_line *line;
    double promised_atoms;
    bool has_atoms, has_velocities; /* whether their sections have started */
    pt_candidates early;            /* velocities that came before the atoms */
    uint64_t *order;                /* of the atoms by id, once they have all come */
    bool *has_velocity;
    size_t velocities;
    const char *type_names[MOST_NAMED_TYPES + 1]; /* as the comments give them */
    double last_mobile_type;                      /* as the title gives it, or NaN */
    double first_mobile_type;                     /* that was seen, or -1 */
    uint64_t *frozen_types;                       /* the group's, as sorted keys */
    bool *frozen_type_seen;
    bool warned_of_material, warned_of_density, warned_of_thaw;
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

static bool check_words(const reader *data, size_t first, size_t count, const char *what, pt_range range) {
    for (size_t k = first; k < first + count; k++)
        if (!pt_in_range(range, data->line->value[k]))
            return PT_REFUSE_AT(data->error, data->where, "%s: expected %s, but found '%s'", what,
                                pt_format_range(range).text, pt_excerpt(data->line->word[k]).text);
    return true;
}

static bool read_count(reader *data) {
    data->promised_atoms = data->line->value[0];
    return check_words(data, 0, 1, "atoms", (pt_range){0, PT_MAX_PARTICLES, .is_whole = true}) &&
           (data->promised_atoms <= (double)pt_candidates_allowed(data->scene, data->candidates) ||
            pt_refuse_too_many(data->scene, data->where, data->error));
}

/* A box has tilt factors, or is given by its edges: avec, bvec and cvec. */
static bool check_upright(const reader *data, int free_axis) {
    if (!check_words(data, 0, 3, "tilt", PT_ANY_VALUE))
        return false;
    for (int axis = 0; axis < 3; axis++)
        if (axis != free_axis && data->line->value[axis] != 0)
            return PT_REFUSE_AT(data->error, data->where, "a tilted box cannot be used");
    return true;
}

static bool read_header_line(reader *data) {
    const char *last = data->line->word[data->line->words - 1];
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
    if (!check_words(data, 0, 2, last, PT_ANY_VALUE))
        return false;
    const double length = data->line->value[1] - data->line->value[0];
    const double period = pt_tile_length(data->scene, axis);
    if (fabs(length - period) > 1e-6 * period)
        pt_warn(data->scene, data->file, "its box is %g long in %c, but the domain's period is %g", length,
                "xyz"[axis], period);
    return true;
}

static size_t atom_count(const reader *data) {
    return data->candidates->count - data->first;
}

/* With the id that starts the line, which must have been checked. */
static pt_candidate new_candidate(const reader *data) {
    pt_candidate candidate =
        pt_blank_candidate(data->scene, (uint32_t)(data->group - data->scene->groups), data->where.line);
    candidate.id = (uint32_t)data->line->value[0];
    return candidate;
}

static int by_id(const void *a, const void *b) {
    const uint64_t left = *(const uint64_t *)a >> 32;
    const uint64_t right = *(const uint64_t *)b >> 32;
    return (left > right) - (left < right);
}

/* Among keys sorted by their high words. Ids mostly have no gaps, so that no search is needed. */
static const uint64_t *find_key(const uint64_t *keys, size_t count, uint64_t id) {
    const uint64_t guess = id - (keys[0] >> 32);
    const uint64_t wanted = id << 32;
    return guess < count && keys[guess] >> 32 == id ? &keys[guess]
                                                    : bsearch(&wanted, keys, count, sizeof wanted, by_id);
}

/* The number between two texts at the start of a comment, or NaN. `rest` is what follows them. */
static double number_between(const char *comment, const char *before, const char *after, char **rest) {
    if (strncmp(comment, before, strlen(before)) != 0)
        return NAN;
    const unsigned long number = strtoul(comment + strlen(before), rest, 10);
    if (strncmp(*rest, after, strlen(after)) != 0)
        return NAN;
    *rest += strlen(after);
    return (double)number;
}

/* Takes what the title and the group say of frozen types. */
static bool open_types(reader *data, const char *title) {
    const size_t count = data->group->frozen_type_count;
    char *rest = NULL;
    data->last_mobile_type =
        number_between(title + strcspn(title, ";\r\n"), "; types above ", " are frozen", &rest);
    data->frozen_types = pt_arena_take(&data->scene->arena, count + 1, sizeof(uint64_t));
    data->frozen_type_seen = pt_arena_take(&data->scene->arena, count, sizeof(bool));
    if (data->frozen_types == NULL || data->frozen_type_seen == NULL)
        return PT_NO_MEMORY(data->error);
    for (size_t k = 0; k < count; k++)
        data->frozen_types[k] = (uint64_t)data->group->frozen_types[k] << 32;
    qsort(data->frozen_types, count, sizeof(uint64_t), by_id);
    return true;
}

static void read_type_name(reader *data, char *comment) {
    char *name = comment;
    const double type = number_between(comment, "type ", " is \"", &name);
    char *end = type <= MOST_NAMED_TYPES ? strrchr(name, '"') : NULL;
    if (end == NULL)
        return;
    *end = '\0';
    data->type_names[(size_t)type] = name;
}

static const char *name_of(const reader *data, double type) {
    return type <= MOST_NAMED_TYPES ? data->type_names[(size_t)type] : NULL;
}

static bool has_density(const pt_scene *scene, uint32_t material, double density) {
    return fabs(density / pt_density_of(scene, material) - 1) <= 1e-4;
}

/* For a group that names no material. */
static bool choose_material(const reader *data, double type, double density, pt_candidate *candidate) {
    const pt_scene *scene = data->scene;
    const char *name = name_of(data, type);
    if (name != NULL) {
        candidate->material = pt_find_material(scene, name);
        return candidate->material != PT_NONE ||
               PT_REFUSE_AT(data->error, data->where, "type %.0f is '%s', but the scene has no such material",
                            type, pt_excerpt(name).text);
    }
    uint32_t matches = 0;
    for (uint32_t k = 0; k < scene->material_count; k++) {
        if (!isinf(scene->materials[k].given.value[PT_YOUNG]) && has_density(scene, k, density)) {
            candidate->material = k;
            matches++;
        }
    }
    return matches == 1 ||
           PT_REFUSE_AT(
               data->error, data->where,
               "the group's 'material' is missing, and %u of the scene's have the density %g; give it "
               "one, or add a line such as '# " PT_TYPE_NOTE "' to this file's header",
               matches, density, (unsigned)type, "sand");
}

/* For a group that gives its material to all. */
static void warn_of_material(reader *data, double type, const pt_candidate *candidate) {
    pt_scene *scene = data->scene;
    const char *name = name_of(data, type);
    const char *used = scene->materials[candidate->material].name;
    const bool has_choice = scene->material_count > 1;
    const char *remedy = has_choice ? "; without the group's 'material', each type keeps its own" : "";
    data->first_mobile_type =
        data->first_mobile_type < 0 && !candidate->frozen ? type : data->first_mobile_type;
    if (name != NULL && strcmp(name, used) != 0)
        pt_warn(scene, data->file, "type %.0f is '%s', but %s is used%s", type, pt_excerpt(name).text, used,
                remedy);
    else if (name == NULL && has_choice && !candidate->frozen && type != data->first_mobile_type)
        pt_warn(scene, data->file, "types %.0f and %.0f both become %s%s", data->first_mobile_type, type,
                used, remedy);
    else
        return;
    data->warned_of_material = true;
}

/* NULL unless the group lists the type as frozen. */
static bool *frozen_type_seen(const reader *data, double type) {
    const uint64_t *key = find_key(data->frozen_types, data->group->frozen_type_count, (uint64_t)type);
    return key != NULL ? &data->frozen_type_seen[key - data->frozen_types] : NULL;
}

/* Gives an atom its material, and freezes it if its type is listed. */
static bool apply_type(reader *data, double type, double density, pt_candidate *candidate) {
    pt_scene *scene = data->scene;
    bool *seen = frozen_type_seen(data, type);
    if (seen != NULL)
        candidate->frozen = *seen = true;
    if (!data->warned_of_thaw && !candidate->frozen && type > data->last_mobile_type) {
        pt_warn(scene, data->file,
                "type %.0f was frozen when it was exported, and will move unless 'frozen_types' lists it",
                type);
        data->warned_of_thaw = true;
    }
    if (candidate->material == PT_NONE) {
        if (!choose_material(data, type, density, candidate) ||
            !pt_check_particle_material(scene, candidate->material, data->error))
            return false;
    } else if (!data->warned_of_material) {
        warn_of_material(data, type, candidate);
    }
    if (!data->warned_of_density && !has_density(scene, candidate->material, density)) {
        pt_warn(scene, data->file, "line %u has density %g, but that of %s, %g, is used", candidate->line,
                density, scene->materials[candidate->material].name,
                pt_density_of(scene, candidate->material));
        data->warned_of_density = true;
    }
    return true;
}

/* Image flags change no position, but are checked, since other values in their place would go unread. */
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
    if (!check_words(data, 0, 1, "id", PT_IDS) || !check_words(data, 1, 1, "type", PT_IDS) ||
        !check_words(data, 2, 1, "diameter", PT_DIAMETERS) ||
        !check_words(data, 3, 1, "density", (pt_range){0, PT_ANY_VALUE.high, .low_is_excluded = true}) ||
        !check_words(data, 4, 3, "position", PT_ANY_VALUE) ||
        !check_words(data, 7, data->line->words - 7, "image flag",
                     (pt_range){INT32_MIN, INT32_MAX, .is_whole = true}))
        return false;
    const double *value = data->line->value;
    pt_candidate candidate = new_candidate(data);
    candidate.radius = (float)(value[2] / 2);
    memcpy(candidate.position, &value[4], sizeof candidate.position);
    pt_round_into_domain(data->scene, &candidate);
    return apply_type(data, value[1], value[3], &candidate) &&
           pt_add_candidate(data->scene, data->candidates, candidate, data->error);
}

static bool order_atoms(reader *data) {
    data->has_velocity = calloc(atom_count(data) + 1, sizeof(bool));
    return (data->has_velocity != NULL || PT_NO_MEMORY(data->error)) &&
           pt_order_by_id(data->scene, data->candidates, data->first, &data->order, data->error);
}

static bool give_velocity(reader *data, const pt_candidate *moving) {
    if (data->order == NULL && !order_atoms(data))
        return false;
    const uint64_t *key = find_key(data->order, atom_count(data), moving->id);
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
    if (!check_words(data, 0, 1, "id", PT_IDS) || !check_words(data, 1, 3, "velocity", PT_ANY_VALUE) ||
        !check_words(data, 4, 3, "spin", PT_ANY_VALUE))
        return false;
    pt_candidate moving = new_candidate(data);
    memcpy(moving.velocity, &data->line->value[1], sizeof moving.velocity);
    memcpy(moving.spin, &data->line->value[4], sizeof moving.spin);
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
            pt_warn(data->scene, data->file, "the section '%s' on line %zu is not used",
                    pt_excerpt(name).text, data->where.line);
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

static void split(split_line *line) {
    char *mark = strchr(line->text, '#');
    line->comment = NULL;
    if (mark != NULL) {
        *mark = '\0';
        line->comment = mark + 1 + strspn(mark + 1, BLANKS);
    }
    char *rest = NULL;
    line->words = 0;
    for (char *word = strtok_r(line->text, BLANKS, &rest); word != NULL && line->words < MOST_WORDS;
         word = strtok_r(NULL, BLANKS, &rest)) {
        if (!pt_parse_number(word, &line->value[line->words]))
            line->value[line->words] = NAN;
        line->word[line->words++] = word;
    }
}

static bool read_line(reader *data) {
    if (data->line->words == 0 && data->line->comment != NULL && !data->has_atoms)
        read_type_name(data, data->line->comment);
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
    split_line *lines = calloc(LINES_AT_ONCE, sizeof *lines);
    bool done = lines != NULL || PT_NO_MEMORY(data->error);
    while (done && *text != '\0') {
        size_t count = 0;
        while (count < LINES_AT_ONCE && *text != '\0')
            lines[count++].text = pt_take_line(&text);
#pragma omp parallel if (count == LINES_AT_ONCE)
        {
            const locale_t before = pt_enter_c_locale();
#pragma omp for schedule(dynamic, 256) nowait
            for (size_t k = 0; k < count; k++)
                split(&lines[k]);
            pt_leave_c_locale(before);
        }
        for (data->line = lines; done && data->line < lines + count; data->line++) {
            data->where.line++;
            done = read_line(data);
        }
    }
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
    for (size_t k = 0; k < data->group->frozen_type_count; k++)
        if (!*frozen_type_seen(data, data->group->frozen_types[k]))
            pt_warn(data->scene, pt_child(data->group->node, "frozen_types"), "no atom has type %.0f",
                    data->group->frozen_types[k]);
    return true;
}

bool pt_read_lammps_data(pt_scene *scene, uint32_t group, char *text, pt_candidates *candidates,
                         pt_error *error) {
    reader data = {.scene = scene,
                   .group = &scene->groups[group],
                   .file = pt_child(scene->groups[group].node, "file"),
                   .candidates = candidates,
                   .first = candidates->count,
                   .where = {scene->groups[group].path, 0},
                   .promised_atoms = -1,
                   .first_mobile_type = -1,
                   .error = error};
    const bool done = open_types(&data, text) && read_lines(&data, text) && finish(&data);
    free(data.early.at);
    free(data.order);
    free(data.has_velocity);
    return done;
}
