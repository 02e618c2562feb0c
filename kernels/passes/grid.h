/* The cell hash. Cells are grouped in blocks, so that particles near in space are near in memory.
 *
 * Where the domain has too many blocks for a table sized by the particle count, rows of blocks are scattered
 * over the table and share it. A cell keeps its place within its block, so no two cells around one particle
 * ever share a key, and no partner is found twice. */
#ifndef PT_GRID_H
#define PT_GRID_H

#include "kernels/physics/space.h"

#define PT_BLOCK_X 8U
#define PT_BLOCK_YZ 4U
#define PT_BLOCK_CELLS (PT_BLOCK_X * PT_BLOCK_YZ * PT_BLOCK_YZ)

typedef struct pt_grid {
    double cells_per_unit[3];
    uint32_t cells[3]; /* when scattered, a periodic axis has whole blocks, or less than one */
    uint32_t blocks[3];
    uint32_t table_blocks;
    bool scattered;
} pt_grid;

PT_SHARED void pt_cell_of(const pt_grid *grid, const pt_space *space, const int64_t whole[3],
                          uint32_t cell[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const double at = (double)(whole[axis] - space->lowest[axis]) * grid->cells_per_unit[axis];
        const uint32_t last = grid->cells[axis] - 1;
        cell[axis] = at < 0.0 ? 0 : at >= (double)last ? last : (uint32_t)at;
    }
}

PT_SHARED uint32_t pt_cell_key(const pt_grid *grid, uint32_t x, uint32_t y, uint32_t z) {
    const uint32_t block_y = y / PT_BLOCK_YZ;
    const uint32_t block_z = z / PT_BLOCK_YZ;
    uint32_t block = x / PT_BLOCK_X;
    if (grid->scattered) {
        const uint32_t row = (block_y * 0x9E3779B1U + block_z) * 0x85EBCA6BU;
        block = (block + ((row ^ row >> 15) * 0xC2B2AE35U >> 2)) % grid->table_blocks;
    } else {
        block += (block_z * grid->blocks[1] + block_y) * grid->blocks[0];
    }
    return block * PT_BLOCK_CELLS + (z % PT_BLOCK_YZ * PT_BLOCK_YZ + y % PT_BLOCK_YZ) * PT_BLOCK_X +
           x % PT_BLOCK_X;
}

/* The cells beside one cell and itself, along one axis: each once, even in a period of one or two cells. */
typedef struct pt_cell_range {
    uint32_t first, count, wrap;
} pt_cell_range;

PT_SHARED pt_cell_range pt_cells_around(uint32_t cell, uint32_t cells, bool periodic) {
    pt_cell_range range;
    range.wrap = cells;
    range.first = cell > 0 ? cell - 1 : periodic ? cells - 1 : 0;
    range.count = periodic ? pt_least(3, cells) : pt_least(cell + 2, cells) - range.first;
    return range;
}

PT_SHARED uint32_t pt_cell_in_range(pt_cell_range range, uint32_t k) {
    const uint32_t cell = range.first + k;
    return cell < range.wrap ? cell : cell - range.wrap;
}

#endif
