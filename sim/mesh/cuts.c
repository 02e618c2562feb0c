/* Cells on any heap of flat pieces. It is cut in two across its longest extent, again and again, until a heap
 * is one cell or a full rectangle. The heaps lie on a stack, each above the one that it was cut from. */
#include "sim/mesh/division.h"

#define FLAT_IN_CELLS 1e-3 /* the most by which a rectangle's thickness and area may be off */
#define HULL_MISFIT 0.003  /* the share of a cell's area by which a polygon may be off, to stand for it */
#define MOST_HALVINGS 6
#define GAP_BINS 62 /* with that of the upper end, they fit the bits of a word */

typedef struct stored_piece {
    uint32_t first_corner, count;
} stored_piece;

/* A run of the stored pieces. Their corners are along the slab's axes, and it bounds them. */
typedef struct heap {
    size_t first, end, first_corner, end_corner;
    double area;
    pt_slab slab;
} heap;

static double *corner_at(const pt_division *division, size_t index) {
    return (double *)division->piece_corners.items + 3 * index;
}

static void load(const pt_division *division, size_t index, pt_piece *piece) {
    const stored_piece stored = ((const stored_piece *)division->pieces.items)[index];
    piece->count = stored.count;
    memcpy(piece->corners, corner_at(division, stored.first_corner), stored.count * sizeof piece->corners[0]);
}

/* Returns its area. A piece that has none is dropped. */
static double store(pt_division *division, const pt_piece *piece) {
    double vector[3];
    const double area = pt_piece_area(piece, vector);
    if (area == 0)
        return 0;
    const stored_piece stored = {(uint32_t)division->piece_corners.count, piece->count};
    void *corners = pt_extend(division, &division->piece_corners, piece->count, sizeof piece->corners[0]);
    stored_piece *added = pt_extend(division, &division->pieces, 1, sizeof *added);
    if (corners != NULL && added != NULL) {
        memcpy(corners, piece->corners, piece->count * sizeof piece->corners[0]);
        *added = stored;
    }
    return area;
}

void pt_add_piece(pt_division *division, const pt_piece *piece) {
    pt_piece within = *piece;
    for (int axis = 0; axis < 3; axis++) {
        pt_cut_piece(&within, axis, -1, division->window.min[axis]);
        pt_cut_piece(&within, axis, 1, division->window.max[axis]);
    }
    const double cells = store(division, &within) / division->cell / division->cell;
    division->estimate.cells += cells;
    division->estimate.polygons += cells;
}

static void fit_slab(const pt_division *division, const heap *pieces, bool are_turned, pt_slab *slab) {
    for (int axis = 0; axis < 3; axis++) {
        slab->min[axis] = INFINITY;
        slab->max[axis] = -INFINITY;
    }
    for (size_t k = pieces->first_corner; k < pieces->end_corner; k++)
        for (int axis = 0; axis < 3; axis++) {
            const double *corner = corner_at(division, k);
            const double along = are_turned ? corner[axis] : pt_dot3(corner, slab->axes[axis]);
            slab->min[axis] = along < slab->min[axis] ? along : slab->min[axis];
            slab->max[axis] = along > slab->max[axis] ? along : slab->max[axis];
        }
}

static double extent_of(const heap *pieces, int axis) {
    return pieces->slab.max[axis] - pieces->slab.min[axis];
}

static int longest_axis(const heap *pieces) {
    const int longer = extent_of(pieces, 1) > extent_of(pieces, 0);
    return extent_of(pieces, 2) > extent_of(pieces, longer) ? 2 : longer;
}

typedef struct cut {
    int axis;
    double at;
} cut;

/* Stacks what lies below a cut, for a sign of 1, or above it, for -1. */
static heap push_side(pt_division *division, const heap *whole, cut across, double sign) {
    heap side = {division->pieces.count, .first_corner = division->piece_corners.count, .slab = whole->slab};
    pt_piece piece;
    for (size_t k = whole->first; k < whole->end; k++) {
        load(division, k, &piece);
        bool reaches_below = false; /* a piece that lies in the cut goes above, as its points do */
        for (uint32_t corner = 0; corner < piece.count; corner++)
            reaches_below |= piece.corners[corner][across.axis] < across.at;
        if (reaches_below)
            pt_cut_piece(&piece, across.axis, sign, across.at);
        if (reaches_below || sign < 0)
            side.area += store(division, &piece);
    }
    side.end = division->pieces.count;
    side.end_corner = division->piece_corners.count;
    fit_slab(division, &side, true, &side.slab);
    return side;
}

static void pop(pt_division *division, const heap *top) {
    division->pieces.count = top->first;
    division->piece_corners.count = top->first_corner;
}

/* The hull may stand for a heap that fills it and is nearly flat. */
static bool find_outline(pt_division *division, const heap *pieces, pt_piece *outline) {
    const size_t count = pieces->end_corner - pieces->first_corner;
    double(*points)[3] = pt_extend(division, &division->piece_corners, count, sizeof *points);
    if (points == NULL)
        return false;
    memcpy(points, corner_at(division, pieces->first_corner), count * sizeof *points);
    const bool is_found = pt_find_hull(points, count, 0.01 * HULL_MISFIT * pieces->area, outline);
    division->piece_corners.count -= count;
    double vector[3];
    return is_found && fabs(pt_piece_area(outline, vector) - pieces->area) <= HULL_MISFIT * pieces->area;
}

static void add_turned_polygon(pt_division *division, const pt_slab *slab, pt_piece *polygon) {
    for (uint32_t k = 0; k < polygon->count; k++)
        pt_leave_slab(slab, polygon->corners[k], polygon->corners[k]);
    pt_add_polygon(division, polygon);
}

/* As one polygon if it can, and otherwise piece by piece or, if those are many, half by half. */
static void draw(pt_division *division, const heap *pieces, int halvings) {
    const size_t count = pieces->end - pieces->first;
    pt_piece polygon;
    if (count > 1 && find_outline(division, pieces, &polygon)) {
        add_turned_polygon(division, &pieces->slab, &polygon);
    } else if (count > 16 && halvings < MOST_HALVINGS) {
        const int axis = longest_axis(pieces);
        const cut middle = {axis, pieces->slab.min[axis] + extent_of(pieces, axis) / 2};
        for (int sign = 1; sign >= -1; sign -= 2) {
            const heap half = push_side(division, pieces, middle, sign);
            draw(division, &half, halvings + 1);
            pop(division, &half);
        }
    } else {
        for (size_t k = pieces->first; k < pieces->end; k++) {
            load(division, k, &polygon);
            add_turned_polygon(division, &pieces->slab, &polygon);
        }
    }
}

/* Its centre is the point of the pieces that is nearest to their centroid. */
static void make_cell(pt_division *division, uint32_t node, const heap *pieces) {
    double centroid[3] = {0, 0, 0};
    double centre[3];
    pt_piece piece;
    for (size_t k = pieces->first; k < pieces->end; k++) {
        load(division, k, &piece);
        pt_add_moment(&piece, centroid);
    }
    for (int axis = 0; axis < 3; axis++)
        centroid[axis] /= pieces->area;
    memcpy(centre, corner_at(division, pieces->first_corner), sizeof centre);
    for (size_t k = pieces->first; k < pieces->end; k++) {
        load(division, k, &piece);
        pt_find_nearer(&piece, centroid, centre);
    }
    pt_leave_slab(&pieces->slab, centre, centre);
    pt_slice_into_cells(division, node, pieces->slab.axes[0], (pt_interval){0, 0}, 1);
    pt_add_cell(division, centre, pieces->area);
    draw(division, pieces, 0);
}

static void divide(pt_division *division, uint32_t node, const heap *pieces);

static double smallest_area(const pt_division *division) {
    return PT_SMALLEST_CELL * division->cell * division->cell;
}

/* Divides both sides, unless either would be too small. */
static bool try_cut(pt_division *division, uint32_t node, const heap *whole, cut across) {
    heap side = push_side(division, whole, across, 1);
    const bool is_fair = fmin(side.area, whole->area - side.area) >= smallest_area(division);
    if (is_fair) {
        const pt_interval around = {across.at - division->cell, across.at + division->cell};
        const uint32_t first = pt_slice_into_nodes(division, node, whole->slab.axes[across.axis], around, 2);
        divide(division, first, &side);
        pop(division, &side);
        side = push_side(division, whole, across, -1);
        divide(division, first + 1, &side);
    }
    pop(division, &side);
    return is_fair;
}

/* The one that about halves the area. */
static cut median_cut(pt_division *division, const heap *whole, int axis) {
    cut across = {axis, whole->slab.min[axis] + extent_of(whole, axis) / 2};
    for (int parts = 4; parts <= 256; parts *= 2) {
        const heap below = push_side(division, whole, across, 1);
        pop(division, &below);
        across.at += (below.area < whole->area / 2 ? 1 : -1) * extent_of(whole, axis) / parts;
    }
    return across;
}

/* Whether the heap is in layers along an axis, as the turns of a screw are, with about a cell or more between
 * them. If so, moves the cut into the widest gap. */
static bool find_gap(const pt_division *division, const heap *whole, cut *across) {
    const int axis = across->axis;
    const double bin = extent_of(whole, axis) / GAP_BINS;
    if (extent_of(whole, axis) < division->cell)
        return false;
    uint64_t filled = 0;
    for (size_t k = whole->first; k < whole->end; k++) {
        const stored_piece *piece = (const stored_piece *)division->pieces.items + k;
        uint64_t bins = 0;
        for (uint32_t corner = piece->first_corner; corner < piece->first_corner + piece->count; corner++)
            bins |= (uint64_t)1 << (int)((corner_at(division, corner)[axis] - whole->slab.min[axis]) / bin);
        filled |= ~(uint64_t)0 >> __builtin_clzll(bins) & ~(uint64_t)0 << __builtin_ctzll(bins);
    }
    int widest = 0;
    for (int k = 0, empty = 0; filled >> k != 0; k++) {
        empty = (filled >> k & 1) != 0 ? 0 : empty + 1;
        if (empty > widest) {
            widest = empty;
            across->at = whole->slab.min[axis] + (k + 1 - empty / 2.0) * bin;
        }
    }
    return widest * bin >= division->cell;
}

/* Leaves a whole number of cells on each side. */
static bool try_even_cut(pt_division *division, uint32_t node, const heap *whole, int axis) {
    const double cells = rint(extent_of(whole, axis) / division->cell);
    const cut across = {axis,
                        whole->slab.min[axis] + extent_of(whole, axis) * floor(cells / 2) / fmax(1, cells)};
    return cells >= 2 && try_cut(division, node, whole, across);
}

/* The slab's third axis is the last to be cut evenly, since such a cut runs aslant through the surface. */
static bool cut_in_two(pt_division *division, uint32_t node, const heap *whole) {
    const int longest = longest_axis(whole);
    const int longer = extent_of(whole, 1) > extent_of(whole, 0);
    if (whole->area < 2 * smallest_area(division) || rint(extent_of(whole, longest) / division->cell) < 2)
        return false;
    cut gap = {.axis = 2};
    return (find_gap(division, whole, &gap) && try_cut(division, node, whole, gap)) ||
           try_even_cut(division, node, whole, longer) || try_even_cut(division, node, whole, 1 - longer) ||
           try_even_cut(division, node, whole, 2) ||
           try_cut(division, node, whole, median_cut(division, whole, longest));
}

static bool is_rectangle(const pt_division *division, const heap *pieces) {
    const double area = fmin(pieces->area, division->cell * division->cell);
    return extent_of(pieces, 2) <= FLAT_IN_CELLS * sqrt(area) &&
           fabs(pt_slab_area(&pieces->slab) - pieces->area) <= FLAT_IN_CELLS * area;
}

static void divide(pt_division *division, uint32_t node, const heap *pieces) {
    if (division->has_failed)
        return;
    if (is_rectangle(division, pieces))
        pt_divide_rectangle(division, node, &pieces->slab, pieces->area, 0);
    else if (!cut_in_two(division, node, pieces))
        make_cell(division, node, pieces);
}

/* Sums the area, and the normals as turned to the side of the first. Sets the largest piece. */
static void survey(const pt_division *division, heap *all, double normal[3], pt_piece *largest) {
    double first[3];
    double most = 0;
    pt_piece piece;
    load(division, 0, largest);
    pt_piece_area(largest, first);
    for (size_t k = 0; k < all->end; k++) {
        double vector[3];
        load(division, k, &piece);
        const double area = pt_piece_area(&piece, vector);
        pt_scale_add3(vector, pt_dot3(vector, first) < 0 ? -1 : 1, normal, normal);
        all->area += area;
        if (area > most)
            load(division, k, largest);
        most = fmax(most, area);
    }
}

/* The slab that fits best, of those along an axis of the wall or an edge of the largest piece. */
static void choose_slab(const pt_division *division, heap *all, const double normal[3],
                        const pt_piece *largest) {
    double least = INFINITY;
    for (uint32_t k = 0; k < 3 + largest->count; k++) {
        double along[3] = {k == 0, k == 1, k == 2};
        if (k >= 3)
            pt_sub3(largest->corners[k - 3], largest->corners[(k - 2) % largest->count], along);
        const double rise = pt_dot3(along, normal);
        if (rise * rise >= 0.9 * pt_dot3(along, along) * pt_dot3(normal, normal))
            continue;
        pt_slab slab = pt_slab_facing(normal, along);
        fit_slab(division, all, false, &slab);
        if (pt_slab_area(&slab) < (1 - 1e-6) * least) {
            least = pt_slab_area(&slab);
            all->slab = slab;
        }
    }
}

void pt_divide_pieces(pt_division *division, uint32_t node) {
    heap all = {.end = division->pieces.count, .end_corner = division->piece_corners.count};
    if (all.end == 0 || division->has_failed)
        return;
    double normal[3] = {0, 0, 0};
    pt_piece largest;
    survey(division, &all, normal, &largest);
    choose_slab(division, &all, normal, &largest);
    for (size_t k = 0; k < all.end_corner; k++) {
        double *corner = corner_at(division, k);
        const double own[3] = {pt_dot3(corner, all.slab.axes[0]), pt_dot3(corner, all.slab.axes[1]),
                               pt_dot3(corner, all.slab.axes[2])};
        memcpy(corner, own, sizeof own);
    }
    divide(division, node, &all);
    pop(division, &all);
}
