/* Finding a particle's neighbours among particles that are sorted by cell. */
#ifndef PT_SEARCH_H
#define PT_SEARCH_H

#include "kernels/passes/rebuild_args.h"

/* On the GPU, a warp shares a long search, as a team of 8 by 4 rows of cells. Each lane has several loads in
 * flight, to hide their latency. */
#ifdef __CUDA_ARCH__
#define PT_TEAM_Y 8U
#define PT_TEAM_Z 4U
#define PT_TESTED_AT_ONCE 4U
#else
#define PT_TEAM_Y 1U
#define PT_TEAM_Z 1U
#define PT_TESTED_AT_ONCE 1U
#endif
#define PT_TEAM (PT_TEAM_Y * PT_TEAM_Z)

typedef struct pt_search {
    const pt_place *places;
    const pt_identity *identities;
    uint32_t own;
    bool has_ties; /* the args' own, as a constant where that matters */
    bool in_team;
    uint32_t lane;
    uint32_t *team_count; /* a GPU's team has one count between them */
    uint32_t count;
    uint32_t *found; /* takes the first `capacity` neighbours, `spacing` apart */
    uint32_t spacing, capacity;
    pt_place inflated; /* its position, with the skin added to its radius */
} pt_search;

PT_SHARED pt_search pt_thread_search(const pt_rebuild_args *args, bool has_ties, uint32_t own,
                                     uint32_t *found, uint32_t spacing, uint32_t capacity) {
    pt_search search = {args->ahead, args->fresh.identity, own, has_ties, false, 0, NULL, 0, NULL, spacing,
                        capacity,    {{0, 0, 0}, 0.0F}};
    search.found = found;
    return search;
}

PT_SHARED void pt_grid_position(const pt_space *space, pt_place place, pt_identity identity,
                                double position[3]) {
    int64_t whole[3];
    pt_whole_position(space, place, identity, whole);
    for (int axis = 0; axis < 3; axis++)
        position[axis] = (double)(whole[axis] - space->lowest[axis]) * space->unit[axis];
}

/* The low words of two positions also match when they are whole spans apart. This checks the high bits. */
PT_SHARED bool pt_truly_near(const pt_space *space, pt_place own, pt_identity own_identity, pt_place other,
                             pt_identity other_identity) {
    bool near = true;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t apart = other_identity.coarse[axis] - own_identity.coarse[axis];
        const int64_t within = own.low[axis] % (1U << PT_COARSE_SHIFT);
        const int32_t expected =
            (int32_t)((within + (int32_t)(other.low[axis] - own.low[axis])) >> PT_COARSE_SHIFT);
        const int32_t extra = apart - expected;
        const int32_t period = (int32_t)(space->period[axis] >> PT_COARSE_SHIFT);
        near = near & ((extra == 0) | (extra == period) | (extra == -period));
    }
    return near;
}

/* Whether the cells searched could hold a particle whose low words alias those of a near one. */
PT_SHARED bool pt_may_alias(const pt_space *space, const pt_grid *grid, double reach) {
    bool may = grid->scattered;
    for (int axis = 0; axis < 3; axis++) {
        const double spare =
            (double)PT_SPAN * space->unit[axis] - 2.001 * (reach + (double)grid->largest_radius);
        may |= space->period[axis] != PT_SPAN && spare * grid->cells_per_metre[axis] < 1.0;
    }
    return may;
}

/* Cells along x in one block, which hold one unbroken run of particles. */
typedef struct pt_cell_run {
    uint32_t x, length;
} pt_cell_run;

PT_SHARED pt_cell_run pt_run_from(pt_cell_range range, uint32_t done) {
    const uint32_t x = pt_cell_in_range(range, done);
    const pt_cell_run run = {
        x, pt_least(range.count - done, pt_least(PT_BLOCK_X - x % PT_BLOCK_X, range.wrap - x))};
    return run;
}

/* Two runs are searched as one, so that a warp needs no second round for the lanes whose row straddles
 * blocks. */
typedef struct pt_cell_row {
    pt_cell_run run[2];
    uint32_t y, z;
    uint32_t first[2], length[2]; /* their particles */
} pt_cell_row;

PT_SHARED uint32_t pt_index_in_row(const pt_cell_row *row, uint32_t k) {
    return k + (k < row->length[0] ? row->first[0] : row->first[1] - row->length[0]);
}

/* A scattered grid's keys stand for other cells too, whose particles must not be found a second time. */
PT_SHARED bool pt_lies_in_row(const pt_rebuild_args *args, const pt_search *search, const pt_grid *grid,
                              const pt_cell_row *row, uint32_t k) {
    const uint32_t j = pt_index_in_row(row, k);
    const pt_cell_run run = k < row->length[0] ? row->run[0] : row->run[1];
    double position[3];
    pt_grid_position(&args->space, search->places[j], search->identities[j], position);
    return pt_cell_along(grid, 0, position[0]) - run.x < run.length &&
           pt_cell_along(grid, 1, position[1]) == row->y && pt_cell_along(grid, 2, position[2]) == row->z;
}

/* A bit for each of the 1 to 32 candidates from `done` on that looks near. */
PT_SHARED uint32_t pt_test_candidates(const pt_rebuild_args *args, const pt_search *search,
                                      const pt_cell_row *row, uint32_t done, uint32_t count) {
    uint32_t near = 0;
    for (uint32_t first = 0; first < count; first += PT_TESTED_AT_ONCE) {
        uint32_t few = 0;
        for (uint32_t k = 0; k < PT_TESTED_AT_ONCE; k++) {
            const uint32_t j = pt_index_in_row(row, done + pt_least(first + k, count - 1));
            few |= pt_touching(search->inflated, search->places[j], args->unit) ? 1U << k : 0U;
        }
        near |= few << first;
    }
    return near & 0xFFFFFFFFU >> (32 - count);
}

PT_SHARED void pt_add_neighbour(pt_search *search, uint32_t j) {
    const uint32_t at = search->in_team ? pt_atomic_increment(search->team_count) : search->count++;
    if (at < search->capacity)
        search->found[(size_t)at * search->spacing] = j;
}

PT_SHARED bool pt_is_excluded(const pt_rebuild_args *args, const pt_search *search, uint32_t j) {
    return j == search->own || (search->has_ties && pt_are_tied(&args->fresh, search->own, j));
}

PT_SHARED void pt_search_row(const pt_rebuild_args *args, pt_search *search, const pt_cell_row *row,
                             bool may_alias, const pt_grid *scattered) {
    const uint32_t count = row->length[0] + row->length[1];
    for (uint32_t done = 0; done < count; done += 32) {
        uint32_t near = pt_test_candidates(args, search, row, done, pt_least(count - done, 32));
        for (; near != 0; near &= near - 1) {
            const uint32_t k = done + pt_lowest_bit(near);
            const uint32_t j = pt_index_in_row(row, k);
            if (pt_is_excluded(args, search, j))
                continue;
            if (may_alias && (!pt_truly_near(&args->space, search->inflated, search->identities[search->own],
                                             search->places[j], search->identities[j]) ||
                              (scattered != NULL && !pt_lies_in_row(args, search, scattered, row, k))))
                continue;
            pt_add_neighbour(search, j);
        }
    }
}

PT_SHARED void pt_search_cells(const pt_rebuild_args *args, pt_search *search, const pt_grid *grid,
                               const pt_cell_range near[3]) {
    /* Members may lie outside the domain, and so outside the cells that hold them. */
    const bool may_alias = (search->has_ties && args->fresh.spheres < args->fresh.count) ||
                           pt_may_alias(&args->space, grid, (double)search->inflated.radius);
    pt_cell_row row;
    for (uint32_t done = 0; done < near[0].count; done += row.run[0].length + row.run[1].length) {
        row.run[0] = pt_run_from(near[0], done);
        row.run[1] = pt_run_from(near[0], done + row.run[0].length);
        for (uint32_t z = search->lane / PT_TEAM_Y; z < near[2].count; z += search->in_team ? PT_TEAM_Z : 1) {
            row.z = pt_cell_in_range(near[2], z);
            for (uint32_t y = search->lane % PT_TEAM_Y; y < near[1].count;
                 y += search->in_team ? PT_TEAM_Y : 1) {
                row.y = pt_cell_in_range(near[1], y);
                for (int k = 0; k < 2; k++) {
                    const uint32_t *start = args->cell_start + pt_cell_key(grid, row.run[k].x, row.y, row.z);
                    row.first[k] = start[0];
                    row.length[k] = start[row.run[k].length] - row.first[k];
                }
                pt_search_row(args, search, &row, may_alias, grid->scattered ? grid : NULL);
            }
        }
    }
}

PT_SHARED void pt_search_grid(const pt_rebuild_args *args, pt_search *search, const pt_grid *grid,
                              const double position[3]) {
    const uint32_t first = args->cell_start[grid->first_key];
    const uint32_t count = args->cell_start[pt_end_key(grid)] - first;
    pt_cell_range near[3];
    if (count == 0)
        return;
    if (pt_cells_near(&args->grids[PT_USUAL], grid, position, (double)search->inflated.radius, near)) {
        pt_search_cells(args, search, grid, near);
        return;
    }
    const uint32_t share = search->in_team ? (count + PT_TEAM - 1) / PT_TEAM : count;
    const uint32_t before = pt_least(search->lane * share, count);
    const pt_cell_row all = {
        {{0, 0}, {0, 0}}, 0, 0, {first + before, 0}, {pt_least(share, count - before), 0}};
    pt_search_row(args, search, &all, true, NULL);
}

PT_SHARED pt_place pt_with_skin(const pt_rebuild_args *args, pt_place place, uint32_t own_class,
                                uint32_t other_class) {
    place.radius += 0.5F * (args->skin[own_class] + args->skin[other_class]);
    return place;
}

/* A bridge or neck forms only in touch. So beyond the skin, just the partners with a history can matter. */
PT_SHARED void pt_search_histories(const pt_rebuild_args *args, pt_search *search, pt_place place,
                                   uint32_t own_class) {
    const uint32_t end = args->saved_start[search->own + 1];
    for (uint32_t k = args->saved_start[search->own] + search->lane; k < end;
         k += search->in_team ? PT_TEAM : 1) {
        const uint32_t j = pt_entry_partner(args->saved[k].entry);
        const pt_place other = search->places[j];
        pt_place own =
            pt_with_skin(args, place, own_class, pt_speed_class_of(args->fresh.states.rotation[j]));
        if (pt_touching(own, other, args->unit)) /* the grids have given it */
            continue;
        own.radius += pt_reach_for(args->reach, fminf(place.radius, other.radius));
        if (pt_touching(own, other, args->unit) && !pt_is_excluded(args, search, j) &&
            pt_truly_near(&args->space, own, search->identities[search->own], other, search->identities[j]))
            pt_add_neighbour(search, j);
    }
}

/* Returns the number of neighbours, or 0 in a team, which counts them in `team_count`. */
PT_SHARED uint32_t pt_search_neighbours(const pt_rebuild_args *args, pt_search search) {
    const uint32_t own_class = pt_speed_class_of(args->fresh.states.rotation[search.own]);
    const pt_place place = search.places[search.own];
    double position[3];
    if (args->reach.fixed > 0.0F || args->reach.in_radii > 0.0F)
        pt_search_histories(args, &search, place, own_class);
    pt_grid_position(&args->space, place, search.identities[search.own], position);
    for (uint32_t speed_class = 0; speed_class < PT_SPEED_CLASSES; speed_class++) {
        search.inflated = pt_with_skin(args, place, own_class, speed_class);
        for (uint32_t level = 0; level < args->grids[speed_class].count; level++)
            pt_search_grid(args, &search, &args->grids[speed_class].grid[level], position);
    }
    return search.count;
}

#endif
