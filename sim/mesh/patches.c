/* Cells on a mesh. Its triangles are gathered into patches that face roughly one way, and each patch is
 * divided with no regard to its triangles. A patch grows over shared edges, and carries the side that it
 * faces across each. So the winding does not matter, and it never comes round to the other face of a thin
 * plate. */
#include "sim/mesh/cells.h"
#include "sim/mesh/edges.h"

#include <stdlib.h>

/* The cosines of the widest angles from a patch's first triangle: 40 degrees, and 100 for the triangles of a
 * minor patch that it takes in. A patch is minor if it is narrow, like a chamfer or the rim of a plate. */
#define PATCH_COSINE 0.766
#define MINOR_COSINE (-0.174)
#define MINOR_WIDTH_IN_CELLS 0.3

#define MOST_NEIGHBOURS 8 /* that are looked at across one edge */
#define UNTAKEN UINT32_MAX

typedef struct facet {
    uint32_t first_use;   /* of an edge; its others follow */
    uint32_t patch;       /* its patch's first triangle, or UNTAKEN */
    uint32_t first_patch; /* the same, before minor patches were taken in */
    bool is_minor, is_flipped;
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
    bool takes_minors;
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
    if (!work->takes_minors)
        return cosine >= PATCH_COSINE;
    return at->is_minor ? cosine >= MINOR_COSINE : at->first_patch == work->facets[patch].first_patch;
}

static void take(patching *work, uint32_t patch, uint32_t triangle, bool is_flipped) {
    work->facets[triangle].patch = patch;
    work->facets[triangle].is_flipped = is_flipped;
    work->members[work->member_count++] = triangle;
}

/* Only to the lowest triangle that suits. Where two sheets coincide, that one gets the contacts, and the
 * other must not add to the area of its cells. */
static void cross_edge(patching *work, uint32_t patch, const pt_edge_use *from) {
    const bool is_forward = runs_forward(work->mesh, from) != work->facets[from->triangle].is_flipped;
    uint32_t lowest = UNTAKEN;
    bool flips = false;
    const pt_edge_use *use = &work->edges.uses[from->next];
    for (int k = 0; k < MOST_NEIGHBOURS && use != from; k++, use = &work->edges.uses[use->next]) {
        const uint32_t owner = work->facets[use->triangle].patch;
        if (use->triangle > lowest || (owner != UNTAKEN && owner != patch))
            continue;
        const bool is_flipped = runs_forward(work->mesh, use) == is_forward;
        if (suits(work, patch, use->triangle, is_flipped)) {
            lowest = use->triangle;
            flips = is_flipped;
        }
    }
    if (lowest != UNTAKEN && work->facets[lowest].patch == UNTAKEN)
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

static void start_round(patching *work) {
    qsort(work->seeds, work->mesh->triangle_count, sizeof *work->seeds, largest_first);
    for (uint32_t t = 0; t < work->mesh->triangle_count; t++)
        work->facets[t].patch = UNTAKEN;
}

/* Notes on its triangles whether the last patch is minor, and returns its area. */
static double judge_patch(patching *work, double cell) {
    pt_bounds bounds = PT_NO_BOUNDS;
    double area = 0;
    for (uint32_t k = 0; k < work->member_count; k++) {
        area += area_of(work->mesh, work->members[k]);
        for (int corner = 0; corner < 3; corner++)
            pt_include(&bounds, work->mesh->triangles[work->members[k]].corner[corner], 0);
    }
    double diagonal[3];
    pt_sub3(bounds.max, bounds.min, diagonal);
    const bool is_minor =
        area < cell * fmax(MINOR_WIDTH_IN_CELLS * sqrt(pt_dot3(diagonal, diagonal)), PT_SMALLEST_CELL * cell);
    for (uint32_t k = 0; k < work->member_count; k++) {
        work->facets[work->members[k]].first_patch = work->members[0];
        work->facets[work->members[k]].is_minor = is_minor;
    }
    return area;
}

/* The first round, from the largest triangles. It leaves the seeds of the second: the largest patches,
 * and then whatever those leave. */
static void find_patches(patching *work, double cell) {
    for (uint32_t t = 0; t < work->mesh->triangle_count; t++)
        work->seeds[t] = (seed){(float)area_of(work->mesh, t), t};
    start_round(work);
    for (seed *at = work->seeds; at < work->seeds + work->mesh->triangle_count; at++)
        at->area = grow_from(work, at->triangle) ? (float)judge_patch(work, cell) : 0;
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

static void divide_patches(pt_division *division, patching *work) {
    link_uses(work);
    find_patches(work, division->cell);
    work->takes_minors = true;
    start_round(work);
    for (uint32_t k = 0; k < work->mesh->triangle_count && !division->has_failed; k++)
        if (grow_from(work, work->seeds[k].triangle))
            divide_patch(division, work);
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
