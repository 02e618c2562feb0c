/* Which triangles of a mesh share each edge, once its cracks and T-junctions are mended. */
#ifndef PT_MESH_EDGES_H
#define PT_MESH_EDGES_H

#include "kernels/physics/mesh.h"
#include "sim/base/arena.h"

/* One triangle's use of an edge. The uses of an edge form a list, in which `next` is 0 at the end. */
typedef struct pt_edge_use {
    uint32_t ends[2]; /* vertices, the lower first */
    uint32_t triangle, next;
    bool is_first;
} pt_edge_use;

typedef struct pt_edges {
    pt_edge_use *uses;
    uint32_t count;
    bool is_mended;
} pt_edges;

/* `size` is the mesh's longest side. False if there is no memory. */
bool pt_find_edges(pt_arena *arena, const pt_mesh *mesh, double size, pt_edges *edges);

/* For an edge's first use: whether exactly two triangles share it. */
static inline bool pt_is_manifold(pt_edges edges, const pt_edge_use *first) {
    return first->next != 0 && edges.uses[first->next].next == 0;
}

/* Disjoint sets, each named by its lowest member. */
static inline uint32_t pt_set_of(uint32_t *parents, uint32_t member) {
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

static inline void pt_join_sets(uint32_t *parents, uint32_t a, uint32_t b) {
    a = pt_set_of(parents, a);
    b = pt_set_of(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

#endif
