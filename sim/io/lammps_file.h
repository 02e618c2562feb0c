/* What the readers of LAMMPS's data files and dumps share: lines of words, units, the box, and atoms. */
#ifndef PT_LAMMPS_FILE_H
#define PT_LAMMPS_FILE_H

#include "sim/io/lammps_types.h"

#define PT_MOST_WORDS 16U
#define PT_LAMMPS_BLANKS " \t"
#define PT_MASSES ((pt_range){0, 1e24, .low_is_excluded = true}) /* and densities */

typedef struct pt_split_line {
    char *text; /* once it is split, its first word */
    char *word[PT_MOST_WORDS];
    double value[PT_MOST_WORDS]; /* NaN for a word that is no number */
    size_t words;
    char *comment; /* NULL if there is none */
} pt_split_line;

/* Where each word of a line is kept. One whose slot is PT_MOST_WORDS is only counted. A slot that gets none
 * has the word NULL and the value 0. */
typedef struct pt_word_slots {
    size_t width;
    uint8_t *at;
} pt_word_slots;

/* The SI value of each unit of a `units` style. */
typedef struct pt_lammps_units {
    const char *style;
    double length, speed, spin, density;
} pt_lammps_units;

typedef struct pt_lammps_file {
    pt_scene *scene;
    uint32_t group;
    pt_candidates *candidates;
    size_t first; /* of this file's candidates */
    pt_where where;
    const pt_split_line *line;
    pt_lammps_units units;
    double promised_atoms; /* -1 until the header gives it */
    pt_atom_types types;
    pt_error *error;
} pt_lammps_file;

bool pt_open_lammps_file(pt_lammps_file *file, pt_scene *scene, uint32_t group, pt_candidates *candidates,
                         pt_error *error);

/* In place. Without slots, the words are kept in their order, as far as they fit. */
void pt_split_words(pt_split_line *line, const pt_word_slots *slots);

/* Cuts `text` into lines, and makes each the file's own in turn, until `read` fails. */
bool pt_read_lammps_lines(pt_lammps_file *file, char *text, const pt_word_slots *slots, bool (*read)(void *),
                          void *reader);

/* These look at the file's present line. */
bool pt_check_words(const pt_lammps_file *file, size_t first, size_t count, const char *what, pt_range range);
bool pt_read_atom_count(pt_lammps_file *file);
bool pt_read_radius_word(const pt_lammps_file *file, size_t word, bool is_diameter, pt_candidate *candidate);
bool pt_read_motion_words(const pt_lammps_file *file, size_t first, pt_candidate *candidate); /* six */

/* `style` ends at the first character that is not a letter. */
bool pt_take_lammps_units(pt_lammps_file *file, const char *style);

/* Warns if the box's length along an axis, in metres, is not the scene's period. */
void pt_compare_period(const pt_lammps_file *file, int axis, double length);

size_t pt_atom_count(const pt_lammps_file *file);
bool pt_add_atom(pt_lammps_file *file, pt_atom_kind kind, pt_candidate candidate);
bool pt_check_atom_count(const pt_lammps_file *file); /* after the last */

#endif
