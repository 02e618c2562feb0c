/* Triangle meshes: reading them, writing them, and their index. */
#ifndef PT_SIM_MESH_H
#define PT_SIM_MESH_H

#include "kernels/physics/mesh.h"
#include "sim/base/arena.h"
#include "sim/base/file.h"

#define PT_MAX_TRIANGLES (1U << 26)
#define PT_MAX_MESH_BYTES (84 + 50 * (size_t)PT_MAX_TRIANGLES) /* Assimp counts bytes in 32 bits */

/* Triangles in the file's own units and order, less those that have no area or repeat an earlier one. */
typedef struct pt_facets {
    uint32_t count;
    float (*corners)[3][3];
} pt_facets;

/* read.c. `path` names the file in messages, and its extension gives the format. */
bool pt_read_facets(pt_arena *arena, const char *path, pt_bytes file, pt_facets *facets, pt_error *error);

/* read.c: about the most that a file of this name and size holds, and takes to read. */
typedef struct pt_mesh_cost {
    double triangles, bytes;
} pt_mesh_cost;

pt_mesh_cost pt_cost_of_mesh(const char *path, size_t size);

/* stl.c: binary, with a header that starts with PT_STL_MARK. It reads back as the same facets. */
#define PT_STL_MARK "Written by particles"
void pt_write_stl(pt_facets facets, FILE *stream);

/* index.c: builds the tree of bounding boxes over its triangles. */
bool pt_index_mesh(pt_arena *arena, pt_mesh *mesh, pt_error *error);

#endif
