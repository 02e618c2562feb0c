/* Driven walls in the field data of a frame, since a replay could not find their poses from the time. */
#ifndef PT_VTK_DRIVES_H
#define PT_VTK_DRIVES_H

#include "sim/scene/columns.h"

void pt_write_vtk_drives(const pt_scene *scene, FILE *stream);
bool pt_read_vtk_drives(char *xml, pt_where where, pt_particle_table *table, pt_error *error);

#endif
