/* The cell hash. Each class of sizes has a grid of its own, so that one boulder does not put thousands of
 * particles in every cell. Cells are grouped in blocks, so that particles near in space are near in memory.
 *
 * Where a grid has too many blocks for a table sized by its particle count, rows of blocks are scattered over
 * the table and share it. A key may then stand for several cells. */
#ifndef PT_GRID_H
#define PT_GRID_H

#include "kernels/physics/portable.h"

#define PT_BLOCK_X 8U
#define PT_BLOCK_YZ 4U
#define PT_BLOCK_CELLS (PT_BLOCK_X * PT_BLOCK_YZ * PT_BLOCK_YZ)
#define PT_MAX_GRIDS 6U

typedef struct pt_grid {
    double cells_per_metre[3];
    uint32_t cells[3];
    uint32_t block_stride[3]; /* unless it is scattered */
    uint32_t first_key, table_blocks;
    uint32_t particles; /* that it is sized for */
    float largest_radius;
    bool scattered;
} pt_grid;

/* Positions here are in metres from the domain's lowest corner. */
typedef struct pt_grids {
    uint32_t count, key_count;
    bool periodic[3];
    pt_grid grid[PT_MAX_GRIDS]; /* from coarse to fine */
} pt_grids;

PT_SHARED uint32_t pt_end_key(const pt_grid *grid) {
    return grid->first_key + grid->table_blocks * PT_BLOCK_CELLS;
}

PT_SHARED const pt_grid *pt_grid_for(const pt_grids *grids, float radius) {
    uint32_t level = 0;
    while (level + 1 < grids->count && radius <= grids->grid[level + 1].largest_radius)
        level++;
    return &grids->grid[level];
}

PT_SHARED uint32_t pt_cell_along(const pt_grid *grid, int axis, double position) {
    const double at = position * grid->cells_per_metre[axis];
    const uint32_t last = grid->cells[axis] - 1;
    return at < 0.0 ? 0 : at >= (double)last ? last : (uint32_t)at;
}

PT_SHARED uint32_t pt_cell_key(const pt_grid *grid, uint32_t x, uint32_t y, uint32_t z) {
    const uint32_t block_y = y / PT_BLOCK_YZ;
    const uint32_t block_z = z / PT_BLOCK_YZ;
    uint32_t block = x / PT_BLOCK_X;
    if (grid->scattered) {
        const uint32_t row = (block_y * 0x9E3779B1U + block_z) * 0x85EBCA6BU;
        block = (block + ((row ^ row >> 15) * 0xC2B2AE35U >> 2)) % grid->table_blocks;
    } else {
        block =
            block * grid->block_stride[0] + block_y * grid->block_stride[1] + block_z * grid->block_stride[2];
    }
    const uint32_t within = (z % PT_BLOCK_YZ * PT_BLOCK_YZ + y % PT_BLOCK_YZ) * PT_BLOCK_X + x % PT_BLOCK_X;
    return grid->first_key + block * PT_BLOCK_CELLS + within;
}

PT_SHARED uint32_t pt_key_at(const pt_grid *grid, const double position[3]) {
    return pt_cell_key(grid, pt_cell_along(grid, 0, position[0]), pt_cell_along(grid, 1, position[1]),
                       pt_cell_along(grid, 2, position[2]));
}

/* Consecutive cells along one axis: each once, even where they go all the way round a period. */
typedef struct pt_cell_range {
    uint32_t first, count, wrap;
} pt_cell_range;

PT_SHARED uint32_t pt_cell_in_range(pt_cell_range range, uint32_t k) {
    const uint32_t cell = range.first + k;
    return cell < range.wrap ? cell : cell - range.wrap;
}

/* The cells that may hold a particle within `reach` of a position, measured to that particle's surface. False
 * if they outnumber the grid's keys, so that it is quicker to look at all of its particles. */
PT_SHARED bool pt_cells_near(const pt_grids *grids, const pt_grid *grid, const double position[3],
                             double reach, pt_cell_range ranges[3]) {
    /* A little more, so that they hold all that pt_touching accepts, whatever its rounding. */
    const double between_centres = (1.0 + 1e-6) * (reach + (double)grid->largest_radius);
    double total = 1.0;
    for (int axis = 0; axis < 3; axis++) {
        const double low = position[axis] - between_centres;
        const double high = position[axis] + between_centres;
        const double cells = (double)grid->cells[axis];
        pt_cell_range range = {0, grid->cells[axis], grid->cells[axis]};
        if (grids->periodic[axis]) {
            const double first = floor(low * grid->cells_per_metre[axis]);
            const double count = floor(high * grid->cells_per_metre[axis]) - first + 1.0;
            if (count < cells) {
                range.first = (uint32_t)(first < 0.0 ? first + cells : first);
                range.count = (uint32_t)count;
            }
        } else {
            range.first = pt_cell_along(grid, axis, low);
            range.count = pt_cell_along(grid, axis, high) - range.first + 1;
        }
        ranges[axis] = range;
        total *= (double)range.count;
    }
    return total <= (double)(grid->table_blocks * PT_BLOCK_CELLS);
}

#endif
