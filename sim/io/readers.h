/* The reader of each format of particle file. Each adds to the candidates, and may change `text`. */
#ifndef PT_READERS_H
#define PT_READERS_H

#include "sim/io/candidates.h"

#include <stdio.h>

static inline char *pt_after_byte_order_mark(char *text) {
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
}

/* read_csv.c */
bool pt_read_particle_csv(pt_scene *scene, uint32_t group, char *text, pt_candidates *candidates,
                          pt_error *error);

/* read_data.c */
bool pt_is_lammps_data(const char *text);
bool pt_read_lammps_data(pt_scene *scene, uint32_t group, char *text, pt_candidates *candidates,
                         pt_error *error);

/* read_dump.c. `start` is the start of the text of `stream`, which must be able to seek. */
bool pt_is_dump(const char *start);
bool pt_read_dump(pt_scene *scene, uint32_t group, const char *start, FILE *stream, pt_candidates *candidates,
                  pt_error *error);

#endif
