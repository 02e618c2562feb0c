/* One frame of a LAMMPS or LIGGGHTS text dump. */
#ifndef PT_DUMP_FRAME_H
#define PT_DUMP_FRAME_H

#include "sim/io/lammps_file.h"

/* What follows a heading such as "ITEM: ATOMS", if `line` starts with that of `name`. Otherwise NULL. */
char *pt_after_item(const char *line, const char *name);

/* Reads the items above the first frame, which is where the units are. Names of types stay in `text`. */
bool pt_read_dump_preamble(pt_lammps_file *file, char *text);

/* `is_cut_off` says whether a failure came from the text ending too soon. */
bool pt_read_dump_frame(pt_lammps_file *file, char *text, bool *is_cut_off);

#endif
