/* Divides surfaces into the cells of a map, and builds the chart that finds them. Points that are given here
 * count from the chart's middle. */
#ifndef PT_MESH_DIVISION_H
#define PT_MESH_DIVISION_H

#include "kernels/physics/chart.h"
#include "sim/mesh/piece.h"

/* The least area that a cut may leave, in square cells. A tiny cell would show a false hot spot. */
#define PT_SMALLEST_CELL 0.35

typedef struct pt_list {
    void *items;
    size_t count, capacity;
} pt_list;

typedef struct pt_division {
    double cell;
    double copies;    /* of the surface, which multiply each area */
    pt_bounds window; /* the surface outside it gets no cells */
    pt_chart chart;   /* but for its data */

    bool only_counts; /* nothing is built or allocated, and only the estimate grows */
    struct {
        double cells, polygons;
    } estimate;

    bool has_failed; /* for lack of memory; later calls then do nothing */
    pt_list nodes, centres, areas, polygons, corners;
    pt_list pieces, piece_corners; /* that wait for pt_divide_pieces */
} pt_division;

/* A box along three unit axes at right angles. */
typedef struct pt_slab {
    double axes[3][3], min[3], max[3];
} pt_slab;

static inline double pt_slab_area(const pt_slab *slab) {
    return (slab->max[0] - slab->min[0]) * (slab->max[1] - slab->min[1]);
}

/* division.c */
void *pt_extend(pt_division *division, pt_list *list, size_t count,
                size_t item_size); /* the new items, or NULL */
void pt_free_list(pt_list *list);
void pt_free_division(pt_division *division);

void pt_wrap_chart(pt_division *division, const double direction[3], double period);
void pt_keep_one_period(pt_division *division, int axis, double period); /* wraps, and narrows the window */
pt_interval pt_interval_along(const pt_bounds *bounds, const double direction[3]);

pt_slab pt_slab_facing(const double normal[3],
                       const double along[3]); /* its third and, projected, first axes */
void pt_leave_slab(const pt_slab *slab, const double own[3], double point[3]);

/* Polygons belong to the cell that was added last. */
uint32_t pt_add_nodes(pt_division *division, size_t count); /* returns the first */
void pt_add_cell(pt_division *division, const double centre[3], double area);
void pt_add_polygon(pt_division *division, const pt_piece *polygon);

/* Makes a node cut a range along a direction into equal slices. They are new nodes, whose first it returns,
 * or else the next cells to be added. */
uint32_t pt_slice_into_nodes(pt_division *division, uint32_t node, const double direction[3],
                             pt_interval range, uint32_t count);
void pt_slice_into_cells(pt_division *division, uint32_t node, const double direction[3], pt_interval range,
                         uint32_t count);

/* grids.c. Each of these makes `node` the root of the new cells. The cells along a rectangle's border also
 * get the area of a `rim` of that width. */
void pt_divide_rectangle(pt_division *division, uint32_t node, const pt_slab *rectangle, double area,
                         double rim);

/* A circle of a surface of revolution, with the area up to it. */
typedef struct pt_rim {
    double along, radius, area;
} pt_rim;

/* A line that is revolved about an axis. Its chart has the share of the line and the angle from `across`. */
typedef struct pt_profile {
    pt_rim (*rim_at)(const void *shape, double share);
    const void *shape;
    double axis[3], across[3];
    double first, last;   /* the shares that get cells */
    double length, turns; /* of the whole line; the turns are those that it bends through */
} pt_profile;

void pt_divide_rings(pt_division *division, uint32_t node, const pt_profile *profile);

/* cuts.c. Divides the pieces that were added since the last call, which should face roughly one way. */
void pt_add_piece(pt_division *division, const pt_piece *piece);
void pt_divide_pieces(pt_division *division, uint32_t node);

/* patches.c. The first nodes become the roots of the triangles. `size` is the mesh's longest side. */
void pt_divide_mesh(pt_division *division, const pt_mesh *mesh, double size);

#endif
