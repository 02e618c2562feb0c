#include "sim/io/lammps_file.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#define LINES_AT_ONCE 16384U

/* lj has no units, so its numbers are taken as they are. The styles that are left out are for atoms. */
static const pt_lammps_units unit_styles[] = {{"si", 1, 1, 1, 1},
                                              {"lj", 1, 1, 1, 1},
                                              {"cgs", 1e-2, 1e-2, 1, 1e3},
                                              {"micro", 1e-6, 1, 1e6, 1e3},
                                              {"nano", 1e-9, 1, 1e9, 1e6}};

bool pt_open_lammps_file(pt_lammps_file *file, pt_scene *scene, uint32_t group, pt_candidates *candidates,
                         pt_error *error) {
    *file = (pt_lammps_file){.scene = scene,
                             .group = group,
                             .candidates = candidates,
                             .first = candidates->count,
                             .where = {scene->groups[group].path, 0},
                             .units = unit_styles[0],
                             .promised_atoms = -1,
                             .error = error};
    return pt_open_types(&file->types, scene, &scene->groups[group], error);
}

void pt_split_words(pt_split_line *line, const pt_word_slots *slots) {
    char *mark = strchr(line->text, '#');
    line->comment = NULL;
    if (mark != NULL) {
        *mark = '\0';
        line->comment = mark + 1 + strspn(mark + 1, PT_LAMMPS_BLANKS);
    }
    line->text += strspn(line->text, PT_LAMMPS_BLANKS);
    line->words = 0;
    char *rest = NULL;
    for (char *word = strtok_r(line->text, PT_LAMMPS_BLANKS, &rest); word != NULL;
         word = strtok_r(NULL, PT_LAMMPS_BLANKS, &rest), line->words++) {
        size_t slot = line->words;
        if (slots != NULL)
            slot = slot < slots->width ? slots->at[slot] : PT_MOST_WORDS;
        if (slot >= PT_MOST_WORDS)
            continue;
        line->word[slot] = word;
        if (!pt_parse_number(word, &line->value[slot]))
            line->value[slot] = NAN;
    }
}

/* Threads share the splitting, which is most of the work. */
bool pt_read_lammps_lines(pt_lammps_file *file, char *text, const pt_word_slots *slots, bool (*read)(void *),
                          void *reader) {
    pt_split_line *lines = calloc(LINES_AT_ONCE, sizeof *lines);
    bool done = lines != NULL || PT_NO_MEMORY(file->error);
    while (done && *text != '\0') {
        size_t count = 0;
        while (count < LINES_AT_ONCE && *text != '\0')
            lines[count++].text = pt_take_line(&text);
#pragma omp parallel if (count == LINES_AT_ONCE)
        {
            const locale_t before = pt_enter_c_locale();
#pragma omp for schedule(dynamic, 256) nowait
            for (size_t k = 0; k < count; k++)
                pt_split_words(&lines[k], slots);
            pt_leave_c_locale(before);
        }
        for (size_t k = 0; done && k < count; k++) {
            file->line = &lines[k];
            file->where.line++;
            done = read(reader);
        }
    }
    file->line = NULL;
    free(lines);
    return done;
}

bool pt_check_words(const pt_lammps_file *file, size_t first, size_t count, const char *what,
                    pt_range range) {
    for (size_t k = first; k < first + count; k++)
        if (!pt_in_range(range, file->line->value[k]))
            return PT_REFUSE_AT(file->error, file->where, "%s: expected %s, but found '%s'", what,
                                pt_format_range(range).text, pt_excerpt(file->line->word[k]).text);
    return true;
}

bool pt_read_atom_count(pt_lammps_file *file) {
    file->promised_atoms = file->line->value[0];
    return pt_check_words(file, 0, 1, "atoms", (pt_range){0, PT_MAX_PARTICLES, .is_whole = true}) &&
           (file->promised_atoms <= (double)pt_candidates_allowed(file->scene, file->candidates) ||
            pt_refuse_too_many(file->scene, file->where, file->error));
}

bool pt_read_radius_word(const pt_lammps_file *file, size_t word, bool is_diameter, pt_candidate *candidate) {
    const double scale = file->units.length / (is_diameter ? 2 : 1);
    if (!pt_check_words(file, word, 1, is_diameter ? "diameter" : "radius",
                        (pt_range){.low = PT_RADII.low / scale, .high = PT_RADII.high / scale}))
        return false;
    candidate->radius = (float)(file->line->value[word] * scale);
    return true;
}

bool pt_read_motion_words(const pt_lammps_file *file, size_t first, pt_candidate *candidate) {
    for (size_t axis = 0; axis < 3; axis++) {
        candidate->velocity[axis] = file->line->value[first + axis] * file->units.speed;
        candidate->spin[axis] = file->line->value[first + 3 + axis] * file->units.spin;
    }
    const double fastest = PT_ANY_VALUE.high / file->units.spin;
    return pt_check_words(file, first, 3, "velocity", PT_ANY_VALUE) &&
           pt_check_words(file, first + 3, 3, "spin", (pt_range){.low = -fastest, .high = fastest});
}

bool pt_take_lammps_units(pt_lammps_file *file, const char *style) {
    for (const pt_lammps_units *units = unit_styles; units < unit_styles + PT_COUNT_OF(unit_styles);
         units++) {
        const size_t length = strlen(units->style);
        if (strncasecmp(style, units->style, length) == 0 && !isalpha((unsigned char)style[length])) {
            file->units = *units;
            return true;
        }
    }
    return PT_REFUSE_AT(file->error, file->where,
                        "units: expected si, cgs, micro, nano or lj, but found '%s'", pt_excerpt(style).text);
}

/* LIGGGHTS writes its box with six digits. */
void pt_compare_period(const pt_lammps_file *file, int axis, double length) {
    const double period = pt_tile_length(file->scene, axis);
    if (file->scene->periodic[axis] && fabs(length - period) > 1e-5 * period)
        pt_warn(file->scene, pt_child(file->types.group->node, "file"),
                "its box is %g long in %c, but the domain's period is %g", length, "xyz"[axis], period);
}

size_t pt_atom_count(const pt_lammps_file *file) {
    return file->candidates->count - file->first;
}

bool pt_add_atom(pt_lammps_file *file, pt_atom_kind kind, pt_candidate candidate) {
    if ((double)pt_atom_count(file) == file->promised_atoms)
        return PT_REFUSE_AT(file->error, file->where, "the header promises %.0f atoms, but there are more",
                            file->promised_atoms);
    pt_round_into_domain(file->scene, &candidate);
    return pt_apply_type(&file->types, kind, file->where, &candidate, file->error) &&
           pt_add_candidate(file->scene, file->candidates, candidate, file->error);
}

bool pt_check_atom_count(const pt_lammps_file *file) {
    return (double)pt_atom_count(file) >= file->promised_atoms ||
           PT_REFUSE_AT(file->error, file->where, "the header promises %.0f atoms, but there are %zu",
                        file->promised_atoms, pt_atom_count(file));
}
