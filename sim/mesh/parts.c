/* Triangles that share a manifold edge have one signature, and form a patch. Each other edge gives an
 * equation: the exclusive or of its patches' signatures is 0. Gaussian elimination solves those. */
#include "sim/mesh/parts.h"

#include "sim/base/numbers.h"
#include "sim/mesh/edges.h"

#include <stdlib.h>
#include <string.h>

typedef struct equation {
    uint32_t *patches; /* the highest first */
    uint32_t count;
} equation;

/* A patch has the number of its first triangle. */
typedef struct solver {
    pt_arena arena;
    pt_edges edges;
    uint32_t triangle_count;
    uint32_t *sets;     /* of triangles: the patches, and later the parts */
    equation *leading;  /* the one that each patch leads, if any */
    uint32_t *spare[2]; /* for the equation that is being reduced */
    uint64_t *signatures;
} solver;

static int descending(const void *a, const void *b) {
    return (*(const uint32_t *)a < *(const uint32_t *)b) - (*(const uint32_t *)a > *(const uint32_t *)b);
}

/* A patch that uses the edge twice drops out. */
static equation equation_of(const solver *work, const pt_edge_use *use) {
    uint32_t *patches = work->spare[0];
    uint32_t count = 0;
    for (; use != NULL; use = use->next != 0 ? &work->edges.uses[use->next] : NULL)
        patches[count++] = pt_set_of(work->sets, use->triangle);
    qsort(patches, count, sizeof *patches, descending);
    uint32_t kept = 0;
    for (uint32_t k = 0; k < count; k++) {
        if (kept > 0 && patches[kept - 1] == patches[k])
            kept--;
        else
            patches[kept++] = patches[k];
    }
    return (equation){patches, kept};
}

static equation sum_of(equation a, equation b, uint32_t *patches) {
    uint32_t count = 0;
    for (uint32_t i = 0, k = 0; i < a.count || k < b.count;) {
        if (k == b.count || (i < a.count && a.patches[i] > b.patches[k]))
            patches[count++] = a.patches[i++];
        else if (i == a.count || a.patches[i] < b.patches[k])
            patches[count++] = b.patches[k++];
        else
            i++, k++;
    }
    return (equation){patches, count};
}

static bool eliminate(solver *work, equation row) {
    for (int turn = 1; row.count > 0 && work->leading[row.patches[0]].count > 0; turn = 1 - turn)
        row = sum_of(row, work->leading[row.patches[0]], work->spare[turn]);
    if (row.count == 0)
        return true;
    uint32_t *kept = pt_arena_take(&work->arena, row.count, sizeof *kept);
    if (kept != NULL)
        work->leading[row.patches[0]] =
            (equation){memcpy(kept, row.patches, row.count * sizeof *kept), row.count};
    return kept != NULL;
}

/* A patch that leads no equation is free, and gets random bits. */
static bool find_signatures(solver *work) {
    const pt_edges edges = work->edges;
    for (uint32_t t = 0; t < work->triangle_count; t++)
        work->sets[t] = t;
    for (const pt_edge_use *use = edges.uses; use < edges.uses + edges.count; use++)
        if (use->is_first && pt_is_manifold(edges, use))
            pt_join_sets(work->sets, use->triangle, edges.uses[use->next].triangle);
    for (const pt_edge_use *use = edges.uses; use < edges.uses + edges.count; use++)
        if (use->is_first && !pt_is_manifold(edges, use) && !eliminate(work, equation_of(work, use)))
            return false;
    for (uint32_t t = 0; t < work->triangle_count; t++) {
        const uint32_t patch = pt_set_of(work->sets, t);
        const equation row = work->leading[t];
        work->signatures[t] = patch < t ? work->signatures[patch] : row.count == 0 ? pt_subkey(0, t) : 0;
        for (uint32_t k = 1; k < row.count; k++)
            work->signatures[t] ^= work->signatures[row.patches[k]];
    }
    return true;
}

/* Returns the number of parts. */
static uint32_t join_closed_patches(const solver *work) {
    const pt_edges edges = work->edges;
    for (const pt_edge_use *use = edges.uses; use < edges.uses + edges.count; use++) {
        const pt_edge_use *other = use;
        while (work->signatures[use->triangle] != 0 && other->next != 0) {
            other = &edges.uses[other->next];
            if (work->signatures[other->triangle] != 0) {
                pt_join_sets(work->sets, use->triangle, other->triangle);
                break;
            }
        }
    }
    uint32_t count = 0;
    for (uint32_t t = 0; t < work->triangle_count; t++)
        count += work->signatures[t] != 0 && work->sets[t] == t;
    return count;
}

static bool list_parts(pt_arena *arena, const solver *work, pt_parts *parts) {
    const uint32_t triangles = work->triangle_count;
    parts->signatures = pt_arena_take(arena, triangles, sizeof *parts->signatures);
    parts->part_of = pt_arena_take(arena, triangles, sizeof *parts->part_of);
    parts->members = pt_arena_take(arena, triangles, sizeof *parts->members);
    parts->starts = pt_arena_take(arena, parts->count + 1, sizeof *parts->starts);
    if (parts->signatures == NULL || parts->part_of == NULL || parts->members == NULL ||
        parts->starts == NULL)
        return false;
    memcpy(parts->signatures, work->signatures, triangles * sizeof *parts->signatures);
    for (uint32_t t = 0, numbered = 0; t < triangles; t++) {
        if (parts->signatures[t] != 0) {
            const uint32_t first = pt_set_of(work->sets, t);
            parts->part_of[t] = first == t ? numbered++ : parts->part_of[first];
            parts->starts[parts->part_of[t]]++;
        }
    }
    for (uint32_t part = 1; part <= parts->count; part++)
        parts->starts[part] += parts->starts[part - 1];
    for (uint32_t t = triangles; t-- > 0;)
        if (parts->signatures[t] != 0)
            parts->members[--parts->starts[parts->part_of[t]]] = t;
    return true;
}

static bool allocate(solver *work) {
    pt_arena *arena = &work->arena;
    const size_t longest = (size_t)work->edges.count + 1;
    const void *arrays[] = {work->sets = pt_arena_take(arena, work->triangle_count, sizeof(uint32_t)),
                            work->leading = pt_arena_take(arena, work->triangle_count, sizeof(equation)),
                            work->signatures = pt_arena_take(arena, work->triangle_count, sizeof(uint64_t)),
                            work->spare[0] = pt_arena_take(arena, longest, sizeof(uint32_t)),
                            work->spare[1] = pt_arena_take(arena, longest, sizeof(uint32_t))};
    bool done = true;
    for (size_t k = 0; k < PT_COUNT_OF(arrays); k++)
        done &= arrays[k] != NULL;
    return done;
}

bool pt_find_parts(pt_arena *arena, const pt_mesh *mesh, double size, pt_parts *parts) {
    solver work = {.triangle_count = mesh->triangle_count};
    bool done =
        pt_find_edges(&work.arena, mesh, size, &work.edges) && allocate(&work) && find_signatures(&work);
    *parts = (pt_parts){.count = done ? join_closed_patches(&work) : 0, .is_mended = work.edges.is_mended};
    done = done && (parts->count == 0 || list_parts(arena, &work, parts));
    pt_arena_free(&work.arena);
    return done;
}
