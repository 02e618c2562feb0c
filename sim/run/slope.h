/* The slope of a bed: its packing on a grid, the free surface of that, and a shape fitted to the surface. */
#ifndef PT_RUN_SLOPE_H
#define PT_RUN_SLOPE_H

#include "kernels/engine/probing.h"
#include "sim/run/sim.h"

/* Lengths on the grid are in layers, which are a particle's diameter apart or more. */
#define PT_COLUMN_WIDTH 1.5

/* Where a column of nodes meets the free surface. */
typedef struct pt_surface_point {
    uint64_t column;
    double x, y, height;
    double gradient[2];
    double weight; /* from 0 to 1: how well it stands for the surface */
    double depth;  /* of the bed under it */
    bool is_on_rim;
} pt_surface_point;

typedef struct pt_surface {
    pt_surface_point *points;
    size_t count;
} pt_surface;

/* From 0 at one end to 1 at the other, and level beyond. */
static inline double pt_ramp(double value, double zero, double one) {
    return pt_clamp_to_unit((value - zero) / (one - zero));
}

/* slope.c. The rest of the reading must be filled in. */
bool pt_read_slope(pt_sim *sim, uint32_t probe, pt_probe_reading *reading);

/* free_surface.c. Sorts the nodes. There are no points if the packing is below `least_packing`. False if the
 * host has too little memory. The caller frees the points either way. */
bool pt_find_free_surface(pt_device *device, pt_cell_sums nodes, double least_packing, pt_surface *surface);

/* cliff.c. Whether most of a heap's height is a cliff that nothing holds up. Its surface is then only its
 * top. */
bool pt_ends_in_cliff(const pt_sim *sim, const pt_probe *probe, const pt_bed_grid *grid, pt_surface surface);

/* surface_fit.c. The rise of the fitted surface along x and y, or for a heap along and across its flank.
 * False if there is too little to fit to. Sorts the points. */
bool pt_fit_surface(pt_surface surface, pt_slope_kind kind, double gradient[2]);

#endif
