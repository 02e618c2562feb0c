#include "kernels/engine/grids.h"

#define MAX_CELLS_ALONG 0x1p30
#define DENSE_CELLS_PER_PARTICLE 16.0
#define SCATTERED_CELLS_PER_PARTICLE 4U

/* Particles of under half a grid's largest radius get a finer one, unless the larger outnumber them by this
 * factor. */
#define TOO_FEW_FOR_A_GRID 8U

/* A grid with no cells yet, for the particles up to a radius. */
static pt_grid sizes_up_to(pt_radii radii, float limit) {
    pt_grid found = {0};
    for (size_t i = 0; i < radii.count; i++) {
        const float radius = pt_radius_in(radii, i);
        if (radius <= limit) {
            found.particles++;
            found.largest_radius = radius > found.largest_radius ? radius : found.largest_radius;
        }
    }
    return found;
}

/* The axis with the most blocks changes last, so that neighbouring blocks are still in cache when they meet.
 */
static void order_axes(const uint32_t blocks[3], uint32_t stride[3]) {
    for (int axis = 0; axis < 3; axis++) {
        stride[axis] = 1;
        for (int other = 0; other < 3; other++)
            if (blocks[other] < blocks[axis] || (blocks[other] == blocks[axis] && other > axis))
                stride[axis] *= blocks[other];
    }
}

static pt_grid plan_grid(const double lengths[3], pt_grid grid, double margin) {
    uint32_t along[3];
    double blocks = 1;
    for (int axis = 0; axis < 3; axis++) {
        const uint32_t block = axis == 0 ? PT_BLOCK_X : PT_BLOCK_YZ;
        const double fitting = lengths[axis] / (2.0 * grid.largest_radius + margin);
        grid.cells[axis] = (uint32_t)fmax(1.0, fmin(fitting, MAX_CELLS_ALONG));
        along[axis] = (grid.cells[axis] + block - 1) / block;
        grid.cells_per_metre[axis] = grid.cells[axis] / lengths[axis];
        blocks *= along[axis];
    }
    grid.scattered = blocks > DENSE_CELLS_PER_PARTICLE * (double)grid.particles / PT_BLOCK_CELLS + 32;
    grid.table_blocks = grid.scattered ? SCATTERED_CELLS_PER_PARTICLE * grid.particles / PT_BLOCK_CELLS + 1
                                       : (uint32_t)blocks;
    if (!grid.scattered)
        order_axes(along, grid.block_stride);
    return grid;
}

void pt_lay_out_grids(pt_grids *grids, const double lengths[3], double margin) {
    grids->key_count = 0;
    for (pt_grid *grid = grids->grid; grid < grids->grid + grids->count; grid++) {
        *grid = plan_grid(lengths, *grid, margin);
        grid->first_key = grids->key_count;
        grids->key_count = pt_end_key(grid);
    }
}

pt_grids pt_class_sizes(const bool periodic[3], pt_radii radii) {
    pt_grids grids = {.periodic = {periodic[0], periodic[1], periodic[2]}};
    pt_grid left = sizes_up_to(radii, INFINITY);
    do {
        pt_grid finer = sizes_up_to(radii, nextafterf(left.largest_radius / 2, 0));
        if (grids.count + 1 == PT_MAX_GRIDS ||
            finer.particles * TOO_FEW_FOR_A_GRID < left.particles - finer.particles)
            finer = (pt_grid){0};
        left.particles -= finer.particles;
        grids.grid[grids.count++] = left;
        left = finer;
    } while (left.particles > 0);
    return grids;
}
