#include "sim/base/numbers.h"
#include "sim/grains/grains.h"

#include <stdlib.h>

bool pt_open_crowd(pt_crowd *crowd, const pt_scene *scene, pt_drafts *drafts, double largest_diameter,
                   pt_error *error) {
    *crowd = (pt_crowd){.scene = scene, .drafts = drafts->at, .mask = 1023};
    while (crowd->mask < 2 * drafts->count)
        crowd->mask = 2 * crowd->mask + 1;
    for (int axis = 0; axis < 3; axis++) {
        const double length = pt_tile_length(scene, axis);
        crowd->cells[axis] = (int64_t)fmax(1, length / (1.001 * largest_diameter));
        crowd->cells_per_metre[axis] = (double)crowd->cells[axis] / length;
    }
    const size_t bytes = (crowd->mask + 1) * sizeof(uint32_t);
    crowd->first_in_cell = malloc(bytes);
    if (crowd->first_in_cell == NULL)
        return PT_NO_MEMORY(error);
    memset(crowd->first_in_cell, 0xFF, bytes);
    return true;
}

void pt_close_crowd(pt_crowd *crowd) {
    free(crowd->first_in_cell);
}

static void cell_of(const pt_crowd *crowd, const double position[3], int64_t cell[3]) {
    for (int axis = 0; axis < 3; axis++)
        cell[axis] =
            (int64_t)((position[axis] - crowd->scene->domain_min[axis]) * crowd->cells_per_metre[axis]);
}

/* Every axis wraps: across a side that is not periodic, that only brings far particles to be turned down. */
static uint32_t *bucket(const pt_crowd *crowd, const int64_t cell[3], int dx, int dy, int dz) {
    int64_t at[3] = {cell[0] + dx, cell[1] + dy, cell[2] + dz};
    for (int axis = 0; axis < 3; axis++) {
        while (at[axis] >= crowd->cells[axis])
            at[axis] -= crowd->cells[axis];
        at[axis] += at[axis] < 0 ? crowd->cells[axis] : 0;
    }
    const uint64_t row =
        ((uint64_t)at[1] * 0x9E3779B97F4A7C15U + (uint64_t)at[2] * 0xC2B2AE3D27D4EB4FU) >> 32;
    return &crowd->first_in_cell[(row + (uint64_t)at[0]) & crowd->mask];
}

void pt_join_crowd(pt_crowd *crowd, uint32_t index) {
    int64_t cell[3];
    cell_of(crowd, crowd->drafts[index].position, cell);
    uint32_t *first = bucket(crowd, cell, 0, 0, 0);
    crowd->drafts[index].next_in_cell = *first;
    *first = index;
}

static double distance_squared(const pt_scene *scene, const double a[3], const double b[3]) {
    double apart[3];
    for (int axis = 0; axis < 3; axis++) {
        apart[axis] = fabs(a[axis] - b[axis]);
        const double around = pt_tile_length(scene, axis) - apart[axis];
        apart[axis] = scene->periodic[axis] && around < apart[axis] ? around : apart[axis];
    }
    return pt_dot3(apart, apart);
}

const pt_draft *pt_find_clash(const pt_crowd *crowd, const pt_draft *draft, pt_clash clash) {
    int64_t cell[3];
    cell_of(crowd, draft->position, cell);
    /* Its own cell first, where most clashes are. The heads are all read before any is followed, so that
     * their cache misses overlap. */
    static const int offsets[3] = {0, -1, 1};
    for (int z = 0; z < 3; z++) {
        uint32_t heads[9];
        for (int k = 0; k < 9; k++) {
            heads[k] = *bucket(crowd, cell, offsets[k % 3], offsets[k / 3], offsets[z]);
            __builtin_prefetch(&crowd->drafts[heads[k] != PT_NONE ? heads[k] : 0]);
        }
        for (int k = 0; k < 9; k++) {
            for (uint32_t j = heads[k]; j != PT_NONE; j = crowd->drafts[j].next_in_cell) {
                const pt_draft *other = &crowd->drafts[j];
                if (clash(draft, other, distance_squared(crowd->scene, draft->position, other->position)))
                    return other;
            }
        }
    }
    return NULL;
}
