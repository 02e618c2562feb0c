/* LAMMPS data files of atom_style sphere. */
#include "sim/io/lammps_file.h"
#include "sim/io/readers.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#define BLANKS PT_LAMMPS_BLANKS
#define UNITS_NOTE "units = " /* in the title, from write_data */

typedef enum section { HEADER, ATOMS, VELOCITIES, OTHER } section;

typedef struct reader {
    pt_lammps_file file;
    section section;
    bool has_atoms, has_velocities; /* whether their sections have started */
    pt_candidates early;            /* velocities that came before the atoms */
    uint64_t *order;                /* of the atoms by id, once they have all come */
    bool *has_velocity;
    size_t velocities;
} reader;

static bool line_is(const char *line, const char *words) {
    const size_t length = strlen(words);
    return strncasecmp(line, words, length) == 0 &&
           strchr("#\r\n", line[length + strspn(line + length, BLANKS)]) != NULL;
}

/* The first line is a title, whatever it says. A file with no atoms has no section for them. */
bool pt_is_lammps_data(const char *text) {
    for (const char *line = text + strcspn(text, "\r\n"); *line != '\0'; line += strcspn(line, "\r\n")) {
        line += strspn(line, BLANKS "\r\n");
        if (line_is(line, "Atoms") || line_is(line, "0 atoms"))
            return true;
    }
    return false;
}

static bool read_title(pt_lammps_file *file, const char *title) {
    const char *units = strstr(title, UNITS_NOTE);
    file->where.line = 1;
    pt_read_frozen_note(&file->types, title);
    return units == NULL || pt_take_lammps_units(file, units + strlen(UNITS_NOTE));
}

/* A box has tilt factors, or is given by its edges: avec, bvec and cvec. */
static bool check_upright(const pt_lammps_file *file, int free_axis) {
    if (!pt_check_words(file, 0, 3, "tilt", PT_ANY_VALUE))
        return false;
    for (int axis = 0; axis < 3; axis++)
        if (axis != free_axis && file->line->value[axis] != 0)
            return PT_REFUSE_AT(file->error, file->where, "a tilted box cannot be used");
    return true;
}

/* The axis of a word such as xhi or avec, or -1. */
static int axis_of(const char *word, char first_letter, const char *ending) {
    const int axis = tolower((unsigned char)word[0]) - first_letter;
    return axis >= 0 && axis < 3 && strcasecmp(word + 1, ending) == 0 ? axis : -1;
}

static bool read_header_line(pt_lammps_file *file) {
    const pt_split_line *line = file->line;
    if (line->words == 2 && strcasecmp(line->word[1], "atoms") == 0)
        return pt_read_atom_count(file);
    if (line->words == 6 && strcasecmp(line->word[5], "yz") == 0)
        return check_upright(file, -1);
    if (line->words != 4)
        return true;
    const int edge = axis_of(line->word[3], 'a', "vec");
    const int bounded = axis_of(line->word[3], 'x', "hi");
    if (edge >= 0) {
        pt_compare_period(file, edge, fabs(line->value[edge]) * file->units.length);
        return check_upright(file, edge);
    }
    if (bounded < 0 || !file->scene->periodic[bounded])
        return true;
    pt_compare_period(file, bounded, (line->value[1] - line->value[0]) * file->units.length);
    return pt_check_words(file, 0, 2, line->word[3], PT_ANY_VALUE);
}

/* With the id that starts the line. */
static bool start_candidate(const pt_lammps_file *file, pt_candidate *candidate) {
    if (!pt_check_words(file, 0, 1, "id", PT_IDS))
        return false;
    *candidate = pt_blank_candidate(file->scene, file->group, file->where.line);
    candidate->id = (uint32_t)file->line->value[0];
    return true;
}

/* Image flags change no position, but are checked, since other values in their place would go unread. */
static bool read_atom(pt_lammps_file *file) {
    const size_t words = file->line->words;
    if (words != 7 && words != 10)
        return PT_REFUSE_AT(
            file->error, file->where,
            "expected 'id type diameter density x y z' and maybe three image flags (atom_style "
            "sphere), but found %zu values",
            words);
    pt_candidate candidate;
    if (!start_candidate(file, &candidate) || !pt_check_words(file, 1, 1, "type", PT_IDS) ||
        !pt_read_radius_word(file, 2, true, &candidate) ||
        !pt_check_words(file, 3, 1, "density", PT_MASSES) ||
        !pt_check_words(file, 4, 3, "position", PT_ANY_VALUE) ||
        !pt_check_words(file, 7, words - 7, "image flag", (pt_range){INT32_MIN, INT32_MAX, .is_whole = true}))
        return false;
    const double *value = file->line->value;
    for (int axis = 0; axis < 3; axis++)
        candidate.position[axis] = value[4 + axis] * file->units.length;
    return pt_add_atom(file, (pt_atom_kind){.type = value[1], .density = value[3] * file->units.density},
                       candidate);
}

static bool order_atoms(reader *data) {
    const pt_lammps_file *file = &data->file;
    data->has_velocity = calloc(pt_atom_count(file) + 1, sizeof(bool));
    return (data->has_velocity != NULL || PT_NO_MEMORY(file->error)) &&
           pt_order_by_id(file->scene, file->candidates, file->first, &data->order, file->error);
}

static bool give_velocity(reader *data, const pt_candidate *moving) {
    const pt_lammps_file *file = &data->file;
    if (data->order == NULL && !order_atoms(data))
        return false;
    const uint64_t *key = pt_find_key(data->order, pt_atom_count(file), moving->id);
    if (key == NULL || data->has_velocity[key - data->order])
        return PT_REFUSE_AT(file->error, ((pt_where){file->where.source, moving->line}), "atom %u %s",
                            moving->id,
                            key == NULL ? "is not in the Atoms section" : "already has a velocity");
    data->has_velocity[key - data->order] = true;
    data->velocities++;
    pt_candidate *candidate = &file->candidates->at[(uint32_t)*key];
    memcpy(candidate->velocity, moving->velocity, sizeof candidate->velocity);
    memcpy(candidate->spin, moving->spin, sizeof candidate->spin);
    return true;
}

static bool read_velocity(reader *data) {
    const pt_lammps_file *file = &data->file;
    if (file->line->words != 7)
        return PT_REFUSE_AT(file->error, file->where, "expected 'id vx vy vz wx wy wz', but found %zu values",
                            file->line->words);
    pt_candidate moving;
    if (!start_candidate(file, &moving) || !pt_read_motion_words(file, 1, &moving))
        return false;
    if (data->has_atoms)
        return give_velocity(data, &moving);
    if ((double)data->early.count == file->promised_atoms)
        return PT_REFUSE_AT(file->error, file->where,
                            "the header promises %.0f atoms, but there are more velocities",
                            file->promised_atoms);
    return pt_add_candidate(file->scene, &data->early, moving, file->error);
}

/* LAMMPS names the style in a comment, but a person may write anything there. */
static bool check_style(const pt_lammps_file *file) {
    static const char *const others[] = {
        "amoeba", "angle", "atomic",   "body",      "bond", "bpm",    "charge",   "dielectric", "dipole",
        "dpd",    "edpd",  "electron", "ellipsoid", "full", "hybrid", "line",     "mdpd",       "molecular",
        "peri",   "rheo",  "smd",      "sph",       "spin", "tdpd",   "template", "tri"};
    const char *comment = file->line->comment != NULL ? file->line->comment : "";
    const size_t length = strcspn(comment, BLANKS "/");
    for (size_t k = 0; k < PT_COUNT_OF(others); k++)
        if (length == strlen(others[k]) && strncasecmp(comment, others[k], length) == 0)
            return PT_REFUSE_AT(file->error, file->where, "the atom style is '%s'; expected sphere",
                                pt_excerpt(comment).text);
    return true;
}

static bool refuse_uncounted(const pt_lammps_file *file) {
    return PT_REFUSE_AT(file->error, ((pt_where){file->where.source, 1}),
                        "the header has no line 'N atoms' below this one, which is its title");
}

static bool start_section(reader *data) {
    const pt_lammps_file *file = &data->file;
    const char *name = file->line->word[0];
    const char *last = file->line->word[file->line->words - 1];
    data->section = strcasecmp(name, "Atoms") == 0        ? ATOMS
                    : strcasecmp(name, "Velocities") == 0 ? VELOCITIES
                                                          : OTHER;
    if (data->section == OTHER) {
        if (strcasecmp(last, "Coeffs") != 0 && strcasecmp(last, "Labels") != 0 &&
            strcasecmp(name, "Masses") != 0 && file->scene->warning_count < PT_MAX_WARNINGS)
            pt_warn(file->scene, pt_child(file->types.group->node, "file"),
                    "the section '%s' on line %zu is not used", pt_excerpt(name).text, file->where.line);
        return true;
    }
    if (file->promised_atoms < 0)
        return refuse_uncounted(file);
    if (data->order != NULL || (data->section == VELOCITIES && data->has_velocities))
        return PT_REFUSE_AT(file->error, file->where,
                            "expected one Atoms section, and one of Velocities at most");
    data->has_atoms |= data->section == ATOMS;
    data->has_velocities |= data->section == VELOCITIES;
    return data->section != ATOMS || check_style(file);
}

static bool read_line(void *context) {
    reader *data = context;
    const pt_split_line *line = data->file.line;
    if (line->words == 0 && line->comment != NULL && !data->has_atoms)
        pt_read_type_note(&data->file.types, line->comment);
    if (line->words == 0)
        return true;
    if (isalpha((unsigned char)line->word[0][0]) && line->words <= 3) {
        const bool is_title = data->file.promised_atoms < 0 && strcasecmp(line->word[0], "Atoms") != 0;
        return is_title || start_section(data);
    }
    return data->section == HEADER       ? read_header_line(&data->file)
           : data->section == ATOMS      ? read_atom(&data->file)
           : data->section == VELOCITIES ? read_velocity(data)
                                         : true;
}

static bool finish(reader *data) {
    const pt_lammps_file *file = &data->file;
    if (file->promised_atoms < 0)
        return refuse_uncounted(file);
    if (!pt_check_atom_count(file))
        return false;
    for (size_t k = 0; k < data->early.count; k++)
        if (!give_velocity(data, &data->early.at[k]))
            return false;
    if (data->has_velocities && data->velocities != pt_atom_count(file))
        return PT_REFUSE_AT(file->error, file->where, "there are %zu atoms, but %zu velocities",
                            pt_atom_count(file), data->velocities);
    pt_warn_of_unseen_types(&file->types);
    return true;
}

bool pt_read_lammps_data(pt_scene *scene, uint32_t group, char *text, pt_candidates *candidates,
                         pt_error *error) {
    reader data = {0};
    const char *title = pt_take_line(&text);
    const bool done = pt_open_lammps_file(&data.file, scene, group, candidates, error) &&
                      read_title(&data.file, title) &&
                      pt_read_lammps_lines(&data.file, text, NULL, read_line, &data) && finish(&data);
    free(data.early.at);
    free(data.order);
    free(data.has_velocity);
    return done;
}
