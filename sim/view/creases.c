/* A sheet's triangles with their corners shared, and the edges that a drawing of it may need. */
#include "kernels/physics/vec3.h"
#include "sim/particles.h"

#include <stdlib.h>
#include <string.h>

/* The cosine of the gentlest bend that is a crease, 35 degrees: a twelve-sided tube still counts as round. */
#define CREASE 0.82F
/* In radians. Below it, a bend is taken for rounding. */
#define FLAT 2e-4F

/* Open addressing, over indices into an array. A slot holds one more than its index. */
typedef struct table {
    uint32_t *slots;
    size_t size;
} table;

static table make_table(size_t most) {
    const size_t size = most + most / 4 + 1;
    return (table){calloc(size, sizeof(uint32_t)), size};
}

static size_t first_slot(table in, uint32_t a, uint32_t b, uint32_t c) {
    const uint64_t golden = 0x9E3779B97F4A7C15U;
    return (size_t)((((a * golden + b) * golden + c) * golden >> 32) * in.size >> 32);
}

static bool is_same_point(const float a[3], const float b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

static uint32_t share_point(pt_tracing *tracing, table known, const double place[3]) {
    float point[3];
    uint32_t bits[3];
    for (int axis = 0; axis < 3; axis++)
        point[axis] = (float)place[axis] + 0.0F; /* which makes -0 and 0 alike */
    memcpy(bits, point, sizeof bits);
    size_t slot = first_slot(known, bits[0], bits[1], bits[2]);
    while (known.slots[slot] != 0 && !is_same_point(tracing->points[known.slots[slot] - 1], point))
        slot = (slot + 1) % known.size;
    if (known.slots[slot] == 0) {
        memcpy(tracing->points[tracing->point_count], point, sizeof point);
        known.slots[slot] = (uint32_t)++tracing->point_count;
    }
    return known.slots[slot] - 1;
}

/* The marks are the first edges. */
static bool share_points(const pt_scene *scene, const pt_sheet *sheet, pt_tracing *tracing) {
    const table known = make_table(3 * sheet->triangle_count + 2 * sheet->mark_count);
    if (known.slots == NULL)
        return false;
    for (size_t t = 0; t < sheet->triangle_count; t++) {
        double corners[3][3];
        pt_sheet_triangle(scene, sheet, t, corners);
        for (int k = 0; k < 3; k++)
            tracing->triangles[t][k] = share_point(tracing, known, corners[k]);
    }
    for (size_t k = 0; k < sheet->mark_count; k++) {
        const uint32_t from = share_point(tracing, known, sheet->marks[k][0]);
        const uint32_t to = share_point(tracing, known, sheet->marks[k][1]);
        tracing->edges[tracing->edge_count++] = (pt_edge){from, from, to, to};
    }
    free(known.slots);
    return true;
}

static bool joins(const pt_edge *edge, uint32_t a, uint32_t b) {
    return (edge->from == a && edge->to == b) || (edge->from == b && edge->to == a);
}

/* An edge is always drawn unless exactly two triangles share it. Until the second, `other_beside` is `to`. */
static void share_edge(pt_tracing *tracing, table known, uint32_t from, uint32_t to, uint32_t beside) {
    size_t slot = first_slot(known, from < to ? from : to, from < to ? to : from, 0);
    while (known.slots[slot] != 0 && !joins(&tracing->edges[known.slots[slot] - 1], from, to))
        slot = (slot + 1) % known.size;
    if (known.slots[slot] == 0) {
        tracing->edges[tracing->edge_count] = (pt_edge){beside, from, to, to};
        known.slots[slot] = (uint32_t)++tracing->edge_count;
        return;
    }
    pt_edge *edge = &tracing->edges[known.slots[slot] - 1];
    if (edge->other_beside == edge->to)
        edge->other_beside = beside;
    else
        edge->beside = edge->from;
}

static bool share_edges(pt_tracing *tracing) {
    const table known = make_table(3 * tracing->triangle_count);
    if (known.slots == NULL)
        return false;
    for (size_t t = 0; t < tracing->triangle_count; t++) {
        const uint32_t *corners = tracing->triangles[t];
        const bool has_area =
            corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0];
        for (int k = 0; has_area && k < 3; k++)
            share_edge(tracing, known, corners[k], corners[(k + 1) % 3], corners[(k + 2) % 3]);
    }
    free(known.slots);
    return true;
}

static pt_vec3 way_between(const pt_tracing *tracing, uint32_t from, uint32_t to) {
    const float *a = tracing->points[from];
    const float *b = tracing->points[to];
    return pt_vec(b[0] - a[0], b[1] - a[1], b[2] - a[2]);
}

static pt_vec3 unit_or_zero(pt_vec3 vector) {
    const float length = pt_length(vector);
    return pt_scale(vector, length > 0 ? 1 / length : 0);
}

static pt_vec3 normal_of(const pt_tracing *tracing, uint32_t a, uint32_t b, uint32_t c) {
    return unit_or_zero(pt_cross(unit_or_zero(way_between(tracing, a, b)), way_between(tracing, a, c)));
}

/* The normals follow the edge and not the triangles' own order, so their winding does not matter. */
static void sift_edges(pt_tracing *tracing) {
    size_t kept = 0;
    for (size_t k = 0; k < tracing->edge_count; k++) {
        const pt_edge edge = tracing->edges[k];
        const pt_vec3 normal = normal_of(tracing, edge.from, edge.to, edge.beside);
        const pt_vec3 other = normal_of(tracing, edge.to, edge.from, edge.other_beside);
        if (edge.beside == edge.from || edge.other_beside == edge.to || pt_dot(normal, other) < CREASE)
            tracing->edges[kept++] = (pt_edge){edge.from, edge.from, edge.to, edge.to};
        else if (pt_length(pt_sub(normal, other)) > FLAT)
            tracing->edges[kept++] = edge;
    }
    tracing->edge_count = kept;
}

static void find_plane(pt_tracing *tracing) {
    const uint32_t *first = tracing->triangles[0];
    const pt_vec3 normal = normal_of(tracing, first[0], first[1], first[2]);
    for (uint32_t k = 0; k < tracing->point_count; k++) {
        const pt_vec3 way = way_between(tracing, first[0], k);
        if (fabsf(pt_dot(way, normal)) > FLAT * pt_length(way))
            return;
    }
    memcpy(tracing->normal, &normal, sizeof tracing->normal);
}

bool pt_trace_sheet(const pt_scene *scene, const pt_sheet *sheet, pt_tracing *tracing) {
    const size_t most = 3 * sheet->triangle_count + 2 * sheet->mark_count;
    *tracing = (pt_tracing){.triangle_count = sheet->triangle_count,
                            .points = calloc(most, sizeof *tracing->points),
                            .triangles = calloc(sheet->triangle_count, sizeof *tracing->triangles),
                            .edges = calloc(most, sizeof *tracing->edges)};
    if (tracing->points == NULL || tracing->triangles == NULL || tracing->edges == NULL ||
        !share_points(scene, sheet, tracing) || !share_edges(tracing))
        return false;
    sift_edges(tracing);
    find_plane(tracing);
    return true;
}

void pt_free_tracing(pt_tracing *tracing) {
    free(tracing->points);
    free(tracing->triangles);
    free(tracing->edges);
}
