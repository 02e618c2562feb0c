/* Integer sums over the cells of a grid, in a hash table, so that empty cells cost no time or memory. Where
 * a cell lies in the table depends on the order of arrival, but its sum does not. */
#ifndef PT_CELL_TABLE_H
#define PT_CELL_TABLE_H

#include "kernels/physics/portable.h"

#define PT_NO_CELL UINT64_MAX
#define PT_LONGEST_SEARCH 32U

typedef struct pt_cell_sum {
    uint64_t cell, sum;
} pt_cell_sum;

typedef struct pt_table_counts {
    uint64_t overflows; /* if any, the host grows the table and fills it again */
    uint64_t listed;
} pt_table_counts;

typedef struct pt_cell_table {
    uint32_t size;   /* a power of two */
    uint64_t *cells; /* PT_NO_CELL in a free slot */
    uint64_t *sums;
    pt_table_counts *counts;
} pt_cell_table;

PT_SHARED void pt_add_to_cell(const pt_cell_table *table, uint64_t cell, uint64_t amount) {
    const uint64_t mixed = cell * 0x9E3779B97F4A7C15U;
    uint32_t slot = (uint32_t)((mixed ^ mixed >> 32) * 0xBF58476D1CE4E5B9U >> 32);
    for (uint32_t tries = 1; tries <= PT_LONGEST_SEARCH; slot += tries++) {
        slot &= table->size - 1;
        uint64_t found = pt_atomic_load(&table->cells[slot]);
        if (found == PT_NO_CELL)
            found = pt_atomic_replace(&table->cells[slot], PT_NO_CELL, cell);
        if (found == PT_NO_CELL || found == cell) {
            pt_atomic_add(&table->sums[slot], amount);
            return;
        }
    }
    pt_atomic_max(&table->counts->overflows, 1);
}

PT_SHARED bool pt_has_overflowed(const pt_cell_table *table) {
    return pt_atomic_load(&table->counts->overflows) != 0;
}

typedef struct pt_listing_args {
    pt_cell_table table;
    uint64_t least;    /* sum that is listed; above 0 */
    pt_cell_sum *list; /* as long as the table */
} pt_listing_args;

PT_SHARED void pt_list_cell(const pt_listing_args *args, uint32_t slot) {
    const pt_cell_sum entry = {args->table.cells[slot], args->table.sums[slot]};
    if (entry.sum >= args->least)
        args->list[pt_atomic_add(&args->table.counts->listed, 1)] = entry;
}

#endif
