/* VTK's XML files, with raw appended arrays. Each array's bytes follow their number, as 64 bits. */
#ifndef PT_IO_VTK_ARRAYS_H
#define PT_IO_VTK_ARRAYS_H

#include "sim/base/file.h"
#include "sim/io/formats.h"

#define PT_VTK_DATA_START "<AppendedData encoding=\"raw\">\n_"
#define PT_VTK_END "\n</AppendedData>\n</VTKFile>\n"

typedef struct pt_vtk_array {
    const char *element; /* that holds it, with any attributes */
    pt_strided rows;
    const pt_column_def *def; /* for a per-particle column, whose rows come from the table */
} pt_vtk_array;

const char *pt_vtk_type(pt_type type);

/* Opens the field data with one number, and leaves it open. */
void pt_begin_vtk_fields(const char *name, double value, FILE *stream);

/* The XML of the arrays, within their elements. */
void pt_declare_vtk_arrays(const pt_vtk_array *arrays, size_t count, FILE *stream);

/* The XML of PolyData up to the first array's bytes. The last three arrays are the points, and the
 * connectivity and offsets of the cells. */
void pt_write_vtk_piece(const pt_vtk_array *arrays, size_t count, FILE *stream);

/* What comes before an array's bytes. */
void pt_write_vtk_size(const pt_vtk_array *array, FILE *stream);

#define PT_NOT_A_FRAME "is cut off, or is not a frame as a run writes it"

/* Ends the file's text with its XML, and gives the bytes of its arrays. False if it is not whole. */
bool pt_split_vtk(pt_bytes file, pt_bytes *data);

/* The one that follows a mark in the XML, or SIZE_MAX. */
size_t pt_vtk_number(const char *text, const char *mark);

/* NULL unless the array of this tag has the column's type and size, and is there whole. */
const char *pt_vtk_rows(const char *tag, const pt_column *column, size_t count, pt_bytes data);

#endif
