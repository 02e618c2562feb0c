/* VTK's XML PolyData, with raw appended arrays. Each array's bytes follow their number, as 64 bits. */
#ifndef PT_IO_VTK_H
#define PT_IO_VTK_H

#include "sim/io/formats.h"

#define PT_VTP_DATA_START "<AppendedData encoding=\"raw\">\n_"
#define PT_VTP_END "\n</AppendedData>\n</VTKFile>\n"

typedef struct pt_vtk_array {
    const char *element; /* that holds it, with any attributes */
    pt_strided rows;
    const pt_column_def *def; /* for a per-particle column, whose rows come from the table */
} pt_vtk_array;

const char *pt_vtk_type(pt_type type);

/* The XML up to the first array's bytes. The last three arrays are the points, and the connectivity and
 * offsets of the cells. */
void pt_write_vtp_piece(const pt_vtk_array *arrays, size_t count, FILE *stream);

#endif
