#include "sim/mesh/edges.h"

#include "sim/base/pages.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

/* The widest crack that is mended: enough for coordinates printed with four digits. The second bound keeps a
 * finely meshed opening open. */
#define CRACK_IN_SIZES 5e-4
#define CRACK_IN_EDGES 0.05

/* A vertex that lies on the edge from a corner to the next. Corner k of triangle t has the number 3 t + k. */
typedef struct junction {
    uint32_t corner, vertex;
    double along;
} junction;

typedef struct mending {
    const pt_mesh *mesh;
    uint32_t corner_count;
    uint32_t *vertices; /* disjoint sets of corners */
    junction *junctions;
    size_t junction_count, capacity;
    bool has_welds;
} mending;

static const double *point_of(const pt_mesh *mesh, uint32_t corner) {
    return mesh->triangles[corner / 3].corner[corner % 3];
}

static uint32_t corner_after(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static double distance_between(const double a[3], const double b[3]) {
    double apart[3];
    pt_sub3(a, b, apart);
    return sqrt(pt_dot3(apart, apart));
}

/* The first item with each key, in a hash table. Items count from 1 there. */
typedef struct table {
    uint32_t *slots;
    size_t size, key_bytes;
    const void *(*key_of)(const void *items, uint32_t index);
    const void *items;
} table;

static bool open_table(table *seen, uint32_t count) {
    seen->size = (size_t)count + count / 2 + 1;
    seen->slots = calloc(seen->size, sizeof *seen->slots);
    return seen->slots != NULL;
}

static uint32_t first_like(const table *seen, uint32_t index) {
    const void *key = seen->key_of(seen->items, index);
    size_t slot = XXH3_64bits(key, seen->key_bytes) % seen->size;
    while (seen->slots[slot] != 0 &&
           memcmp(key, seen->key_of(seen->items, seen->slots[slot] - 1), seen->key_bytes) != 0)
        slot = slot + 1 < seen->size ? slot + 1 : 0;
    if (seen->slots[slot] == 0)
        seen->slots[slot] = index + 1;
    return seen->slots[slot] - 1;
}

static const void *point_key(const void *mesh, uint32_t corner) {
    return point_of(mesh, corner);
}

static const void *edge_key(const void *uses, uint32_t use) {
    return ((const pt_edge_use *)uses)[use].ends;
}

static bool weld_equal_corners(mending *work) {
    table seen = {.key_bytes = sizeof(double[3]), .key_of = point_key, .items = work->mesh};
    if (!open_table(&seen, work->corner_count))
        return false;
    for (uint32_t corner = 0; corner < work->corner_count; corner++)
        work->vertices[corner] = first_like(&seen, corner);
    free(seen.slots);
    return true;
}

static void add_use(pt_edges *edges, const table *seen, uint32_t from, uint32_t to, uint32_t triangle) {
    if (from == to)
        return;
    const uint32_t index = edges->count++;
    pt_edge_use *use = &edges->uses[index];
    *use = (pt_edge_use){{from < to ? from : to, from < to ? to : from}, .triangle = triangle};
    pt_edge_use *first = &edges->uses[first_like(seen, index)];
    use->is_first = use == first;
    if (!use->is_first) {
        use->next = first->next;
        first->next = index;
    }
}

static bool is_mended(const mending *work) {
    return work->has_welds || work->junction_count > 0;
}

/* Each side of each triangle, in pieces between its junctions. */
static bool list_edges(pt_arena *arena, const mending *work, pt_edges *edges) {
    const uint32_t most = work->corner_count + (uint32_t)work->junction_count;
    *edges =
        (pt_edges){.uses = pt_arena_take(arena, most, sizeof *edges->uses), .is_mended = is_mended(work)};
    table seen = {.key_bytes = sizeof edges->uses->ends, .key_of = edge_key, .items = edges->uses};
    if (edges->uses == NULL || !open_table(&seen, most))
        return false;
    size_t next = 0;
    for (uint32_t corner = 0; corner < work->corner_count; corner++) {
        uint32_t from = pt_set_of(work->vertices, corner);
        for (; next < work->junction_count && work->junctions[next].corner == corner; next++) {
            const uint32_t to = pt_set_of(work->vertices, work->junctions[next].vertex);
            add_use(edges, &seen, from, to, corner / 3);
            from = to;
        }
        add_use(edges, &seen, from, pt_set_of(work->vertices, corner_after(corner)), corner / 3);
    }
    free(seen.slots);
    return true;
}

static bool add_junction(mending *work, junction found) {
    junction *grown =
        work->junction_count < INT32_MAX
            ? pt_with_capacity(work->junctions, &work->capacity, work->junction_count + 1, sizeof *grown)
            : NULL;
    if (grown == NULL)
        return false;
    work->junctions = grown;
    work->junctions[work->junction_count++] = found;
    return true;
}

/* Welds a vertex to a corner, or notes it on the edge that starts there, if it is within `crack` of either.
 */
static bool mend_at(mending *work, uint32_t vertex, uint32_t corner, double crack) {
    const double *point = point_of(work->mesh, vertex);
    const double *from = point_of(work->mesh, corner);
    const double *to = point_of(work->mesh, corner_after(corner));
    if (distance_between(point, from) < crack) {
        work->has_welds |= pt_set_of(work->vertices, vertex) != pt_set_of(work->vertices, corner);
        pt_join_sets(work->vertices, vertex, corner);
        return true;
    }
    double edge[3];
    double offset[3];
    double nearest[3];
    pt_sub3(to, from, edge);
    pt_sub3(point, from, offset);
    const double along = pt_clamp_to_unit(pt_dot3(offset, edge) / pt_dot3(edge, edge));
    pt_scale_add3(edge, along, from, nearest);
    return distance_between(point, nearest) >= crack || distance_between(point, to) < crack ||
           add_junction(work, (junction){corner, vertex, along});
}

static int by_place(const void *first, const void *second) {
    const junction *a = first;
    const junction *b = second;
    if (a->corner != b->corner)
        return a->corner < b->corner ? -1 : 1;
    if (a->along != b->along)
        return a->along < b->along ? -1 : 1;
    return (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

/* Only the ends of edges that are not manifold are looked at, so a clean mesh costs nothing here. */
static bool mend(mending *work, pt_edges edges, double size) {
    float *cracks = calloc(work->corner_count, sizeof *cracks);
    bool done = cracks != NULL;
    for (const pt_edge_use *use = edges.uses; done && use < edges.uses + edges.count; use++) {
        if (!use->is_first || pt_is_manifold(edges, use))
            continue;
        const double length =
            distance_between(point_of(work->mesh, use->ends[0]), point_of(work->mesh, use->ends[1]));
        const float crack = (float)fmin(CRACK_IN_SIZES * size, CRACK_IN_EDGES * length);
        for (int k = 0; k < 2; k++)
            cracks[use->ends[k]] = fmaxf(cracks[use->ends[k]], crack);
    }
    for (uint32_t vertex = 0; done && vertex < work->corner_count; vertex++) {
        const double crack = cracks[vertex];
        pt_mesh_walk walk = {0};
        uint32_t near = 0;
        while (done && crack > 0 &&
               pt_next_triangle(work->mesh, &walk, point_of(work->mesh, vertex), crack, &near))
            for (uint32_t k = 0; done && k < 3; k++)
                done = mend_at(work, vertex, 3 * near + k, crack);
    }
    free(cracks);
    if (work->junction_count > 0)
        qsort(work->junctions, work->junction_count, sizeof *work->junctions, by_place);
    return done;
}

bool pt_find_edges(pt_arena *arena, const pt_mesh *mesh, double size, pt_edges *edges) {
    mending work = {mesh, .corner_count = 3 * mesh->triangle_count};
    work.vertices = calloc(work.corner_count, sizeof *work.vertices);
    const bool done = work.vertices != NULL && weld_equal_corners(&work) && list_edges(arena, &work, edges) &&
                      mend(&work, *edges, size) && (!is_mended(&work) || list_edges(arena, &work, edges));
    free(work.vertices);
    free(work.junctions);
    return done;
}
