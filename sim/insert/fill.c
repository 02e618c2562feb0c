/* Placing the particles of fills, on a lattice or at random, so that none overlaps anything. */
#include "sim/base/numbers.h"
#include "sim/insert/insertion_grid.h"

#include <stdlib.h>

/* Random insertion jams at 38 % solid. These bound the search, so an overfull fill is refused soon. */
#define TRIES_PER_PARTICLE 80U
#define MOST_TRIES_FOR_ONE 2000000U
#ifdef __has_feature
#if __has_feature(coverage_sanitizer) /* under a fuzzer, the usual second of search takes a minute */
#define SPARE_TRIES 50000U
#endif
#endif
#ifndef SPARE_TRIES
#define SPARE_TRIES 20000000U
#endif

#define SEARCHES_IN_A_BATCH 4096U
#define SEARCHES_TOGETHER 128U
#define TRIES_AHEAD 2000U
#define JITTER_TRIES 8U

static bool is_clear_of_walls(const pt_scene *scene, const pt_walls *walls, const pt_extent *extent,
                              const pt_candidate *candidate) {
    return pt_wall_barring(scene, walls, extent, candidate->position, candidate->radius * PT_CLEARANCE) ==
           PT_NONE;
}

static bool is_free(const pt_insertion_grid *grid, const pt_extent *extent, const pt_candidate *candidate) {
    return pt_extent_holds(extent, candidate->position, candidate->radius) && !pt_is_taken(grid, candidate) &&
           is_clear_of_walls(grid->scene, &grid->walls, extent, candidate);
}

static pt_extent extent_of(const pt_scene *scene, const pt_group *group) {
    return pt_extent_to_fill(scene, &group->region, group->number, group->inside,
                             pt_time_at(scene, scene->state.step));
}

typedef struct fill_plan {
    pt_extent extent;
    uint64_t stream;
    size_t first, count, placed;
} fill_plan;

typedef struct lattice {
    double first[3], pitch[3], sites[3];
} lattice;

/* Sites about `spacing` apart, each in the middle of a cell of the region. */
static lattice lattice_in(const pt_extent *extent, double spacing, double diameter) {
    lattice grid;
    for (int axis = 0; axis < 3; axis++) {
        const double length = extent->max[axis] - extent->min[axis];
        grid.sites[axis] = length < diameter ? 0 : fmax(1, floor(length / spacing));
        grid.pitch[axis] = length / fmax(1, grid.sites[axis]);
        grid.first[axis] = extent->min[axis] + grid.pitch[axis] / 2;
    }
    return grid;
}

static double site_count(const lattice *grid) {
    return grid->sites[0] * grid->sites[1] * grid->sites[2];
}

static bool is_too_fine_to_search(const lattice *grid, double particles) {
    return site_count(grid) > TRIES_PER_PARTICLE * particles + MOST_TRIES_FOR_ONE;
}

/* Sites are numbered from the bottom up. */
static void move_to_site(const lattice *grid, uint64_t site, pt_candidate *candidate) {
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t along = (uint64_t)grid->sites[axis];
        candidate->position[axis] = grid->first[axis] + (double)(site % along) * grid->pitch[axis];
        site /= along;
    }
}

/* Where the region fits the lattice exactly, radii shrink by about a millionth, so as not to touch. */
static float radius_on(const lattice *grid, double tightest, float radius) {
    const double pitch = fmin(grid->pitch[0], fmin(grid->pitch[1], grid->pitch[2]));
    return fminf(radius, (float)(fmax(pitch, tightest) / 2 / (PT_CLEARANCE * PT_CLEARANCE)));
}

/* A hair under the largest diameter, so that rounding does not cost a row. */
static double tightest_spacing(const pt_group *group) {
    return 2 * group->sizes.largest * (1 - 1e-9);
}

double pt_lattice_capacity(const pt_scene *scene, const pt_group *group, double wanted) {
    const double tightest = tightest_spacing(group);
    const pt_extent extent = extent_of(scene, group);
    const lattice grid = lattice_in(&extent, tightest, tightest);
    if (is_too_fine_to_search(&grid, wanted))
        return wanted;
    pt_candidate largest = {.radius = radius_on(&grid, tightest, (float)group->sizes.largest)};
    double capacity = 0;
    for (uint64_t site = 0; capacity < wanted && site < (uint64_t)site_count(&grid); site++) {
        move_to_site(&grid, site, &largest);
        capacity += pt_extent_holds(&extent, largest.position, largest.radius) &&
                    is_clear_of_walls(scene, &scene->first_walls, &extent, &largest);
    }
    return capacity;
}

/* Returns how many candidates found a free site. */
static size_t try_lattice(const pt_insertion_grid *grid, const pt_extent *extent, const lattice *sites,
                          pt_candidate *candidates, size_t count) {
    size_t placed = 0;
    for (uint64_t site = 0; placed < count && site < (uint64_t)site_count(sites); site++) {
        move_to_site(sites, site, &candidates[placed]);
        placed += is_free(grid, extent, &candidates[placed]);
    }
    return placed;
}

/* Exact columns would stand for ever. Each particle stays in its own cell, so it cannot meet its neighbours;
 * one that would meet anything else tries other shifts, and then stays on its site. */
static void jitter_sites(const pt_insertion_grid *grid, const fill_plan *plan, const lattice *sites,
                         double jitter) {
    for (size_t k = 0; k < plan->count; k++) {
        pt_candidate *candidate = &grid->candidates[plan->first + k];
        const uint64_t key = pt_subkey(plan->stream, k);
        for (uint64_t try = 0; try < JITTER_TRIES; try++) {
            pt_candidate shifted = *candidate;
            for (int axis = 0; axis < 3; axis++) {
                const double gap = fmax(0, sites->pitch[axis] - 2 * candidate->radius * PT_CLEARANCE);
                shifted.position[axis] += jitter * gap * (pt_uniform(key, 3 * try + (uint64_t)axis) - 0.5);
            }
            if (is_free(grid, &plan->extent, &shifted)) {
                *candidate = shifted;
                break;
            }
        }
    }
}

/* The widest lattice that holds them all, so that they spread through the region. */
static size_t place_on_lattice(const pt_insertion_grid *grid, const fill_plan *plan, const pt_group *group) {
    const pt_extent *extent = &plan->extent;
    pt_candidate *candidates = grid->candidates + plan->first;
    const size_t count = plan->count;
    const double tightest = tightest_spacing(group);
    double spacing = tightest;
    for (int axis = 0; axis < 3; axis++)
        spacing = fmax(spacing, extent->max[axis] - extent->min[axis]);
    double tried = 0;
    size_t placed = 0;
    bool last = false;
    while (placed < count && !last) {
        const lattice tried_lattice = lattice_in(extent, spacing, tightest);
        const double sites = site_count(&tried_lattice);
        last = spacing == tightest || is_too_fine_to_search(&tried_lattice, (double)count);
        spacing = fmax(tightest, spacing * 0.99);
        if (!last && (sites < (double)count || sites < 1.1 * tried))
            continue;
        for (size_t k = 0; k < count; k++)
            candidates[k].radius = radius_on(&tried_lattice, tightest, candidates[k].radius);
        placed = try_lattice(grid, extent, &tried_lattice, candidates, count);
        tried = sites;
        if (placed == count && group->jitter > 0)
            jitter_sites(grid, plan, &tried_lattice, group->jitter);
    }
    return placed;
}

/* False if the region is narrower than the candidate. */
static bool move_to_try(const pt_extent *extent, uint64_t key, uint64_t try, pt_candidate *candidate) {
    for (int axis = 0; axis < 3; axis++) {
        const double inset = extent->wraps[axis] ? 0 : candidate->radius;
        const double length = extent->max[axis] - extent->min[axis] - 2 * inset;
        if (length < (1 - PT_CLEARANCE) * inset) /* a single layer fits, however its radius was rounded */
            return false;
        candidate->position[axis] =
            extent->min[axis] + inset + length * pt_uniform(key, 3 * try + (uint64_t)axis);
    }
    return true;
}

uint64_t pt_first_free_try(const pt_insertion_grid *grid, const pt_extent *extent, pt_candidate *candidate,
                           uint64_t key, uint64_t try, uint64_t end) {
    for (; try < end; try++) {
        if (!move_to_try(extent, key, try, candidate))
            return end;
        if (is_free(grid, extent, candidate))
            break;
    }
    return try;
}

/* One particle's search for a place. */
typedef struct search {
    pt_candidate *candidate;
    fill_plan *plan;
    uint64_t key, try;
    pt_spot spot;
} search;

/* To the first place in the region, from its present try on. False once it has given up. */
static bool move_to_next_try(const pt_insertion_grid *grid, search *one) {
    const pt_extent *extent = &one->plan->extent;
    for (; one->try < TRIES_AHEAD && move_to_try(extent, one->key, one->try, one->candidate); one->try++) {
        if (pt_extent_holds(extent, one->candidate->position, one->candidate->radius)) {
            one->spot = pt_spot_of(grid, one->candidate);
            return true;
        }
    }
    one->try = TRIES_AHEAD;
    return false;
}

/* Takes each to its first free try, or to TRIES_AHEAD. They are interleaved, to overlap cache misses. */
static void search_ahead(const pt_insertion_grid *grid, search *searches, size_t count) {
    search *searching[SEARCHES_TOGETHER];
    search *hopeful[SEARCHES_TOGETHER];
    for (size_t k = 0; k < count; k++)
        searching[k] = &searches[k];
    while (count > 0) {
        size_t moved = 0;
        for (size_t k = 0; k < count; k++) {
            if (move_to_next_try(grid, searching[k])) {
                pt_fetch_own_cell(grid, searching[k]->spot);
                searching[moved++] = searching[k];
            }
        }
        size_t hopes = count = 0;
        for (size_t k = 0; k < moved; k++) { /* with no branch, which would be unpredictable */
            search *one = searching[k];
            const bool taken = pt_is_plainly_taken(grid, one->spot);
            searching[count] = hopeful[hopes] = one;
            one->try += taken;
            count += taken;
            hopes += !taken;
        }
        for (size_t k = 0, fetched = 0; k < hopes; k++) {
            for (; fetched < hopes && fetched <= k + PT_FETCHED_AHEAD; fetched++)
                pt_fetch_around(grid, hopeful[fetched]->spot, PT_TOUCHING);
            if (pt_is_taken(grid, hopeful[k]->candidate) ||
                !is_clear_of_walls(grid->scene, &grid->walls, &hopeful[k]->plan->extent,
                                   hopeful[k]->candidate)) {
                hopeful[k]->try++;
                searching[count++] = hopeful[k];
            }
        }
    }
}

/* Adds each to the grid, searching on if its place has been taken. Returns the first to fail, or NULL. */
static const search *place_in_order(pt_insertion_grid *grid, const search *searches, size_t count,
                                    uint64_t *tries_left) {
    pt_begin_round(grid);
    for (const search *one = searches; one < searches + count; one++) {
        if (searches + count - one > PT_FETCHED_AHEAD)
            pt_fetch_own_cell(grid, one[PT_FETCHED_AHEAD].spot);
        const uint64_t end = *tries_left < MOST_TRIES_FOR_ONE ? *tries_left : MOST_TRIES_FOR_ONE;
        const bool is_still_free =
            one->try < TRIES_AHEAD && !pt_clashes_newly(grid, one->candidate, PT_TOUCHING);
        const uint64_t tried = one->try;
        const uint64_t found =
            is_still_free ? tried
                          : pt_first_free_try(grid, &one->plan->extent, one->candidate, one->key, tried, end);
        if (found >= end)
            return one;
        *tries_left -= found;
        pt_add_to_grid(grid, (uint32_t)(one->candidate - grid->candidates));
        one->plan->placed++;
    }
    return NULL;
}

/* As if one by one, in the order of `keys`. Returns the group of the particle that found no place, or
 * PT_NONE. Threads search ahead; a place that is taken stays taken, so skipping those changes no outcome. */
static uint32_t place_at_random(pt_insertion_grid *grid, fill_plan *plans, const uint64_t *keys, size_t count,
                                search *searches) {
    uint64_t tries_left = SPARE_TRIES;
    for (uint32_t g = 0; g < grid->scene->group_count; g++) {
        const pt_group *group = &grid->scene->groups[g];
        if (plans[g].count > 0 && !group->lattice)
            tries_left += (uint64_t)(TRIES_PER_PARTICLE * (double)plans[g].count / group->open_share);
    }
    for (size_t done = 0; done < count; done += SEARCHES_IN_A_BATCH) {
        const size_t batch = count - done < SEARCHES_IN_A_BATCH ? count - done : SEARCHES_IN_A_BATCH;
#pragma omp parallel for schedule(dynamic) if (count > (size_t)4 * SEARCHES_IN_A_BATCH)
        for (size_t first = 0; first < batch; first += SEARCHES_TOGETHER) {
            const size_t together = batch - first < SEARCHES_TOGETHER ? batch - first : SEARCHES_TOGETHER;
            for (size_t k = first; k < first + together; k++) {
                const uint32_t index = (uint32_t)keys[done + k];
                fill_plan *plan = &plans[grid->candidates[index].group];
                searches[k] = (search){&grid->candidates[index], plan,
                                       .key = pt_subkey(plan->stream, index - plan->first)};
            }
            search_ahead(grid, searches + first, together);
        }
        const search *unplaced = place_in_order(grid, searches, batch, &tries_left);
        if (unplaced != NULL)
            return unplaced->candidate->group;
    }
    return PT_NONE;
}

static bool refuse_overfull(const pt_group *group, const fill_plan *plan, pt_error *error) {
    return PT_REFUSE(error, pt_child(group->node, "fill"),
                     "only %zu of %zu particles fit; use fewer or smaller ones, or a larger region%s%s%s",
                     plan->placed, isnan(group->count) ? plan->count : (size_t)group->count,
                     plan->extent.clipped ? " (only its part inside the domain is filled)" : "",
                     group->open_share < 1 ? " (only one side of a closed wall is filled)" : "",
                     group->lattice ? "" : ". At random they fill about 33 % of it, on a lattice up to 52 %");
}

static bool place_planned(pt_scene *scene, pt_insertion_grid *grid, fill_plan *plans, uint64_t *keys,
                          search *searches, pt_error *error) {
    size_t random_count = 0;
    for (uint32_t g = 0; g < scene->group_count; g++) {
        const pt_group *group = &scene->groups[g];
        fill_plan *plan = &plans[g];
        if (plan->count == 0)
            continue;
        plan->extent = extent_of(scene, group);
        plan->stream = pt_stream_key(scene, PT_STREAM_PLACE, g);
        if (plan->extent.clipped)
            pt_warn(scene, pt_child(group->node, "fill"),
                    "reaches outside the domain; only the part inside is filled");
        if (group->lattice) {
            plan->placed = place_on_lattice(grid, plan, group);
            if (plan->placed < plan->count)
                return refuse_overfull(group, plan, error);
        }
        for (size_t index = plan->first; index < plan->first + plan->count; index++) {
            if (group->lattice)
                pt_add_to_grid(grid, (uint32_t)index);
            else /* largest first */
                keys[random_count++] = (uint64_t)~pt_float_bits(grid->candidates[index].radius) << 32 | index;
        }
    }
    if (!pt_sort_by_high_word(keys, random_count))
        return PT_NO_MEMORY(error);
    const uint32_t overfull = place_at_random(grid, plans, keys, random_count, searches);
    return overfull == PT_NONE || refuse_overfull(&scene->groups[overfull], &plans[overfull], error);
}

bool pt_place_fills(pt_scene *scene, pt_insertion_grid *grid, const pt_candidates *candidates, size_t first,
                    pt_error *error) {
    pt_arena arena = {0};
    fill_plan *plans = pt_arena_take(&arena, scene->group_count, sizeof *plans);
    uint64_t *keys = pt_arena_take(&arena, candidates->count - first, sizeof *keys);
    search *searches = pt_arena_take(&arena, SEARCHES_IN_A_BATCH, sizeof *searches);
    bool done = (plans != NULL && keys != NULL && searches != NULL) || PT_NO_MEMORY(error);
    for (size_t index = first; done && index < candidates->count; index++)
        if (plans[candidates->at[index].group].count++ == 0)
            plans[candidates->at[index].group].first = index;
    done = done && place_planned(scene, grid, plans, keys, searches, error);
    pt_arena_free(&arena);
    return done;
}
