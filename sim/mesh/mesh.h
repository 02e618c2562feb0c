/* Triangle meshes: reading them, writing them, and their index. */
#ifndef PT_SIM_MESH_H
#define PT_SIM_MESH_H

#include "kernels/physics/mesh.h"
#include "sim/base/arena.h"
#include "sim/base/file.h"

#define PT_MAX_TRIANGLES (1U << 26)
#define PT_MAX_MESH_BYTES (84 + 50 * (size_t)PT_MAX_TRIANGLES) /* as a binary STL */

/* Triangles in the file's own units and order, less those that have no area or repeat an earlier one. */
typedef struct pt_facets {
    uint32_t count;
    double (*corners)[3][3];
    double rounding; /* the step between the file's coordinates, as a share of the largest; 0 if exact */
} pt_facets;

#define PT_ROUNDING_ADVICE                                                                                   \
    "move it near the origin before you export it, or export OBJ or text STL from a program that keeps "     \
    "double precision"

/* read.c. `path` names the file in messages, and its extension gives the format. */
bool pt_read_facets(pt_arena *arena, const char *path, pt_bytes file, pt_facets *facets, pt_error *error);

/* read.c. Our own copy of a mesh may be far larger than the file that it came from. */
pt_size_limit pt_mesh_size_limit;

/* read.c: about the most that a file of this name and size holds, and takes to read. */
typedef struct pt_mesh_cost {
    double triangles, bytes;
} pt_mesh_cost;

pt_mesh_cost pt_cost_of_mesh(const char *path, size_t size);

/* stl.c. It reads back as the same facets, so it is text unless all coordinates are floats. It starts with
 * one of these marks. */
#define PT_STL_MARK "Written by particles"
#define PT_TEXT_STL_MARK "solid " PT_STL_MARK
void pt_write_stl(pt_facets facets, FILE *stream);

/* index.c: builds the tree of bounding boxes over its triangles. */
bool pt_index_mesh(pt_arena *arena, pt_mesh *mesh, pt_error *error);

#endif
