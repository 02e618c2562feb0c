/* Cells on a mesh. Its triangles are gathered into patches that face roughly one way, and each patch is
 * divided with no regard to its triangles. A patch grows over shared edges, and carries the side that it
 * faces across each. So the winding does not matter, and it never comes round to the other face of a thin
 * plate. */
#include "sim/mesh/division.h"
#include "sim/mesh/edges.h"

#include <stdlib.h>

/* Patches are grown three times. Each time they keep what they had, and take in the triangles of patches that
 * are slighter than `breadth`, if those are within an angle of their first triangle. */
static const struct stage {
    float breadth, host_breadth; /* the second is the least that a patch needs, to take in others */
    double cosine;
} stages[] = {{INFINITY, 0, 0.766}, /* 40 degrees */
              {0.3F, 0, -0.174},    /* 100 degrees: chamfers, and the rim of a plate */
              {0.15F, 0.3F, -2}};   /* whatever crumbs are left */

#define MOST_NEIGHBOURS 8 /* that are looked at across one edge */
#define UNTAKEN UINT32_MAX

typedef struct facet {
    uint32_t first_use;  /* of an edge; its others follow */
    uint32_t patch;      /* the patch's first triangle, or UNTAKEN */
    uint32_t last_patch; /* in the stage before, or UNTAKEN */
    float breadth;       /* of that patch: its mean width in cells or, if less, its area in square cells */
    bool is_flipped;
} facet;

typedef struct seed {
    float area;
    uint32_t triangle;
} seed;

typedef struct patching {
    const pt_mesh *mesh;
    pt_edges edges; /* the uses of each edge form a ring */
    facet *facets;  /* and one more, which ends the uses */
    seed *seeds;
    uint32_t *members; /* of the patch that was grown last */
    uint32_t member_count;
    const struct stage *stage;
} patching;

static void piece_of(const pt_mesh *mesh, uint32_t triangle, pt_piece *piece) {
    piece->count = 3;
    memcpy(piece->corners, mesh->triangles[triangle].corner, sizeof(double[3][3]));
}

static double area_of(const pt_mesh *mesh, uint32_t triangle) {
    pt_piece piece;
    double vector[3];
    piece_of(mesh, triangle, &piece);
    return pt_piece_area(&piece, vector);
}

static void link_uses(patching *work) {
    pt_edge_use *uses = work->edges.uses;
    for (uint32_t k = 0; k < work->edges.count; k++) {
        work->facets[uses[k].triangle + 1].first_use++;
        uint32_t last = k;
        while (uses[k].is_first && uses[last].next != 0)
            last = uses[last].next;
        if (uses[k].is_first)
            uses[last].next = k;
    }
    for (uint32_t t = 0; t < work->mesh->triangle_count; t++)
        work->facets[t + 1].first_use += work->facets[t].first_use;
}

/* Whether its triangle's corners run from the edge's first end to its second. */
static bool runs_forward(const pt_mesh *mesh, const pt_edge_use *use) {
    const pt_triangle *triangle = &mesh->triangles[use->triangle];
    const double *from = mesh->triangles[use->ends[0] / 3].corner[use->ends[0] % 3];
    double edge[3];
    double inward[3];
    double left[3];
    pt_sub3(mesh->triangles[use->ends[1] / 3].corner[use->ends[1] % 3], from, edge);
    for (int axis = 0; axis < 3; axis++)
        inward[axis] =
            (triangle->corner[0][axis] + triangle->corner[1][axis] + triangle->corner[2][axis]) / 3 -
            from[axis];
    pt_cross3(triangle->normal, edge, left);
    return pt_dot3(left, inward) > 0;
}

static bool suits(const patching *work, uint32_t patch, uint32_t triangle, bool is_flipped) {
    const facet *at = &work->facets[triangle];
    const double cosine = (is_flipped ? -1 : 1) * pt_dot3(work->mesh->triangles[triangle].normal,
                                                          work->mesh->triangles[patch].normal);
    const facet *first = &work->facets[patch];
    return (at->last_patch != UNTAKEN && at->last_patch == first->last_patch) ||
           (at->breadth < work->stage->breadth && first->breadth >= work->stage->host_breadth &&
            cosine >= work->stage->cosine);
}

static void take(patching *work, uint32_t patch, uint32_t triangle, bool is_flipped) {
    if (work->facets[triangle].patch != UNTAKEN)
        return;
    work->facets[triangle].patch = patch;
    work->facets[triangle].is_flipped = is_flipped;
    work->members[work->member_count++] = triangle;
}

/* At first only to the lowest triangle that suits. Where two sheets coincide, that one gets the contacts, and
 * the other must not add to the area of its cells. */
static void cross_edge(patching *work, uint32_t patch, const pt_edge_use *from) {
    const bool is_forward = runs_forward(work->mesh, from) != work->facets[from->triangle].is_flipped;
    uint32_t lowest = UNTAKEN;
    bool flips = false;
    const pt_edge_use *use = &work->edges.uses[from->next];
    for (int k = 0; k < MOST_NEIGHBOURS && use != from; k++, use = &work->edges.uses[use->next]) {
        const uint32_t owner = work->facets[use->triangle].patch;
        const bool is_flipped = runs_forward(work->mesh, use) == is_forward;
        if ((owner != UNTAKEN && owner != patch) || !suits(work, patch, use->triangle, is_flipped))
            continue;
        if (work->stage != stages) {
            take(work, patch, use->triangle, is_flipped);
        } else if (use->triangle < lowest) {
            lowest = use->triangle;
            flips = is_flipped;
        }
    }
    if (lowest != UNTAKEN)
        take(work, patch, lowest, flips);
}

/* False if the triangle is in a patch already. */
static bool grow_from(patching *work, uint32_t first) {
    if (work->facets[first].patch != UNTAKEN)
        return false;
    work->member_count = 0;
    take(work, first, first, false);
    for (uint32_t k = 0; k < work->member_count; k++) {
        const facet *at = &work->facets[work->members[k]];
        for (uint32_t use = at->first_use; use < at[1].first_use; use++)
            cross_edge(work, first, &work->edges.uses[use]);
    }
    return true;
}

static int largest_first(const void *first, const void *second) {
    const seed *a = first;
    const seed *b = second;
    if (a->area != b->area)
        return a->area > b->area ? -1 : 1;
    return (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

/* Notes its breadth on the triangles of the patch that was grown last, and returns its area. */
static double measure_patch(patching *work, double cell) {
    pt_bounds bounds = PT_NO_BOUNDS;
    double area = 0;
    for (uint32_t k = 0; k < work->member_count; k++) {
        area += area_of(work->mesh, work->members[k]);
        for (int corner = 0; corner < 3; corner++)
            pt_include(&bounds, work->mesh->triangles[work->members[k]].corner[corner], 0);
    }
    double diagonal[3];
    pt_sub3(bounds.max, bounds.min, diagonal);
    const double breadth = area / cell / fmax(cell, sqrt(pt_dot3(diagonal, diagonal)));
    for (uint32_t k = 0; k < work->member_count; k++)
        work->facets[work->members[k]].breadth = (float)breadth;
    return area;
}

static void add_triangle(pt_division *division, const pt_mesh *mesh, uint32_t triangle) {
    pt_piece piece;
    piece_of(mesh, triangle, &piece);
    pt_add_piece(division, &piece);
}

static void divide_patch(pt_division *division, const patching *work) {
    for (uint32_t k = 0; k < work->member_count; k++)
        add_triangle(division, work->mesh, work->members[k]);
    pt_divide_pieces(division, work->members[0]);
    pt_chart_node *roots = division->nodes.items;
    for (uint32_t k = 1; k < work->member_count; k++)
        roots[work->members[k]] = roots[work->members[0]];
}

/* Patches start from the largest triangles, then from the largest patches, and last from what those leave. */
static void run_stage(pt_division *division, patching *work) {
    const uint32_t count = work->mesh->triangle_count;
    qsort(work->seeds, count, sizeof *work->seeds, largest_first);
    for (facet *at = work->facets; at < work->facets + count; at++) {
        at->last_patch = at->patch;
        at->patch = UNTAKEN;
    }
    for (seed *at = work->seeds; at < work->seeds + count && !division->has_failed; at++) {
        if (!grow_from(work, at->triangle))
            at->area = 0;
        else if (work->stage + 1 < stages + PT_COUNT_OF(stages))
            at->area = (float)measure_patch(work, division->cell);
        else
            divide_patch(division, work);
    }
}

static void divide_patches(pt_division *division, patching *work) {
    link_uses(work);
    for (uint32_t t = 0; t < work->mesh->triangle_count; t++) {
        work->seeds[t] = (seed){(float)area_of(work->mesh, t), t};
        work->facets[t].patch = UNTAKEN;
    }
    for (work->stage = stages; work->stage < stages + PT_COUNT_OF(stages); work->stage++)
        run_stage(division, work);
}

void pt_divide_mesh(pt_division *division, const pt_mesh *mesh, double size) {
    const uint32_t count = mesh->triangle_count;
    if (division->only_counts) {
        for (uint32_t t = 0; t < count; t++)
            add_triangle(division, mesh, t);
        return;
    }
    pt_arena scratch = {0};
    patching work = {mesh, .facets = pt_arena_take(&scratch, (size_t)count + 1, sizeof(facet)),
                     .seeds = pt_arena_take(&scratch, count, sizeof(seed)),
                     .members = pt_arena_take(&scratch, count, sizeof(uint32_t))};
    pt_add_nodes(division, count);
    division->has_failed |= work.facets == NULL || work.seeds == NULL || work.members == NULL ||
                            !pt_find_edges(&scratch, mesh, size, &work.edges);
    if (!division->has_failed)
        divide_patches(division, &work);
    pt_arena_free(&scratch);
}
