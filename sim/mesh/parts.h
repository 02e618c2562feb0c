/* The closed parts of a mesh, whatever its winding, doubled faces, T-junctions and open sheets.
 *
 * A set of triangles is closed if it uses every edge an even number of times. Where bodies share edges or
 * faces there are many such sets, so 64 are drawn at random, and a triangle's signature has a bit for each
 * that it is in. A point is enclosed if the signatures along a ray from it do not cancel. */
#ifndef PT_MESH_PARTS_H
#define PT_MESH_PARTS_H

#include "kernels/physics/mesh.h"
#include "sim/base/arena.h"

/* A part is the closed triangles that edges join. There are no arrays if there are no parts. */
typedef struct pt_parts {
    uint32_t count;
    bool is_mended;       /* it has cracks or T-junctions */
    uint64_t *signatures; /* [triangle_count]; 0 in an open sheet */
    uint32_t *part_of;    /* [triangle_count], where there is a signature */
    uint32_t *members;    /* triangles, part by part */
    uint32_t *starts;     /* [count + 1], in `members` */
} pt_parts;

/* `size` is the mesh's longest side. False if there is no memory. */
bool pt_find_parts(pt_arena *arena, const pt_mesh *mesh, double size, pt_parts *parts);

#endif
