/* Placing the particles of fills, on a lattice or at random, so that none overlaps anything. */
#include "sim/base/numbers.h"
#include "sim/insert/places.h"

#include <stdlib.h>

#ifdef __has_feature
#if __has_feature(coverage_sanitizer) /* under a fuzzer, the usual second of search takes a minute */
#define SPARE_TRIES 50000U
#endif
#endif
#ifndef SPARE_TRIES
#define SPARE_TRIES 20000000U
#endif

#define SEARCHES_IN_A_BATCH 4096U

typedef struct fill_plan {
    pt_placing placing;
    uint64_t stream;
    uint64_t try_cost; /* about, in those of a sphere */
    size_t first, count, placed;
} fill_plan;

/* Adds each to the grid, searching on if its place has been taken. Returns the first to fail, or NULL. */
static const pt_place_search *place_in_order(pt_insertion_grid *grid, fill_plan *plans,
                                             pt_place_search *searches, size_t count, uint64_t *tries_left) {
    pt_begin_round(grid);
    for (pt_place_search *one = searches; one < searches + count; one++) {
        if (searches + count - one > PT_FETCHED_AHEAD)
            pt_fetch_own_cell(grid, one[PT_FETCHED_AHEAD].spot);
        fill_plan *plan = &plans[grid->candidates->at[one->index].group];
        const uint64_t end =
            (*tries_left < PT_MOST_TRIES_FOR_ONE ? *tries_left : PT_MOST_TRIES_FOR_ONE) / plan->try_cost;
        const bool is_still_free =
            one->try < PT_TRIES_AHEAD && !pt_clashes_newly(grid, one->index, PT_TOUCHING);
        if (!(is_still_free ? one->try < end : pt_find_free_try(grid, one, end)))
            return one;
        *tries_left -= one->try * plan->try_cost;
        pt_add_to_grid(grid, one->index);
        plan->placed++;
    }
    return NULL;
}

/* As if one by one, in the order of `keys`. Returns the group of the particle that found no place, or
 * PT_NONE. Threads search ahead; a place that is taken stays taken, so skipping those changes no outcome. */
static uint32_t place_at_random(pt_insertion_grid *grid, fill_plan *plans, const uint64_t *keys, size_t count,
                                pt_place_search *searches) {
    uint64_t tries_left = SPARE_TRIES;
    for (uint32_t g = 0; g < grid->scene->group_count; g++) {
        const pt_group *group = &grid->scene->groups[g];
        if (plans[g].count > 0 && !group->lattice)
            tries_left += (uint64_t)(PT_TRIES_PER_PARTICLE * (double)plans[g].count / group->open_share) *
                          plans[g].try_cost;
    }
    for (size_t done = 0; done < count; done += SEARCHES_IN_A_BATCH) {
        const size_t batch = count - done < SEARCHES_IN_A_BATCH ? count - done : SEARCHES_IN_A_BATCH;
#pragma omp parallel for schedule(dynamic) if (count > PT_MOST_FOR_ONE_THREAD)
        for (size_t first = 0; first < batch; first += PT_SEARCHES_TOGETHER) {
            const size_t together =
                batch - first < PT_SEARCHES_TOGETHER ? batch - first : PT_SEARCHES_TOGETHER;
            for (size_t k = first; k < first + together; k++) {
                const uint32_t index = (uint32_t)keys[done + k];
                const fill_plan *plan = &plans[grid->candidates->at[index].group];
                searches[k] = (pt_place_search){&plan->placing, index,
                                                .key = pt_subkey(plan->stream, index - plan->first)};
            }
            pt_search_ahead(grid, searches + first, together);
        }
        const pt_place_search *unplaced = place_in_order(grid, plans, searches, batch, &tries_left);
        if (unplaced != NULL)
            return grid->candidates->at[unplaced->index].group;
    }
    return PT_NONE;
}

static const char *hint_at_density(const pt_group *group) {
    if (group->shape == PT_SPHERE)
        return group->lattice ? "" : ". At random they fill about 33 % of it, on a lattice up to 52 %";
    if (!group->lattice)
        return ". At random, round shapes fill about 33 % of it and long or flat ones less; a lattice with "
               "one 'orientation' may hold more";
    return group->orientation.is_random ? ". Each has room to turn in; with one 'orientation' they lie closer"
                                        : "";
}

static bool refuse_overfull(const pt_scene *scene, const pt_group *group, const fill_plan *plan,
                            pt_error *error) {
    const pt_node *fill = pt_child(group->node, "fill");
    const pt_extent *extent = &plan->placing.extent;
    if (group->shape != PT_SPHERE && !pt_check_shape_fits(scene, group->shape, group->sizes.largest,
                                                          &group->orientation, extent, fill, error))
        return false;
    return PT_REFUSE(
        error, fill, "only %zu of %zu particles fit; use fewer or smaller ones, or a larger region%s%s%s",
        plan->placed, isnan(group->count) ? plan->count : (size_t)group->count,
        extent->clipped ? " (only its part inside the domain is filled)" : "",
        group->open_share < 1 ? " (only one side of a closed wall is filled)" : "", hint_at_density(group));
}

static bool place_planned(pt_scene *scene, pt_insertion_grid *grid, fill_plan *plans, uint64_t *keys,
                          pt_place_search *searches, pt_error *error) {
    size_t random_count = 0;
    for (uint32_t g = 0; g < scene->group_count; g++) {
        const pt_group *group = &scene->groups[g];
        fill_plan *plan = &plans[g];
        if (plan->count == 0)
            continue;
        plan->placing = pt_placing_of(scene, group);
        plan->try_cost = (uint64_t)sqrt(scene->shapes[group->shape].count);
        plan->stream = pt_stream_key(scene, PT_STREAM_PLACE, g);
        if (plan->placing.extent.clipped)
            pt_warn(scene, pt_child(group->node, "fill"),
                    "reaches outside the domain; only the part inside is filled");
        if (group->lattice) {
            plan->placed = pt_place_on_lattice(grid, group, &plan->placing.extent, plan->stream,
                                               (uint32_t)plan->first, plan->count);
            if (plan->placed < plan->count)
                return refuse_overfull(scene, group, plan, error);
        }
        for (size_t index = plan->first; index < plan->first + plan->count; index++) {
            if (group->lattice)
                pt_add_to_grid(grid, (uint32_t)index);
            else /* longest first */
                keys[random_count++] = (uint64_t)~pt_float_bits(grid->candidates->at[index].radius *
                                                                (float)scene->shapes[group->shape].reach)
                                           << 32 |
                                       index;
        }
    }
    if (!pt_sort_by_high_word(keys, random_count))
        return PT_NO_MEMORY(error);
    const uint32_t overfull = place_at_random(grid, plans, keys, random_count, searches);
    return overfull == PT_NONE || refuse_overfull(scene, &scene->groups[overfull], &plans[overfull], error);
}

bool pt_place_fills(pt_scene *scene, pt_insertion_grid *grid, const pt_candidates *candidates, size_t first,
                    pt_error *error) {
    pt_arena arena = {0};
    fill_plan *plans = pt_arena_take(&arena, scene->group_count, sizeof *plans);
    uint64_t *keys = pt_arena_take(&arena, candidates->count - first, sizeof *keys);
    pt_place_search *searches = pt_arena_take(&arena, SEARCHES_IN_A_BATCH, sizeof *searches);
    bool done = (plans != NULL && keys != NULL && searches != NULL) || PT_NO_MEMORY(error);
    for (size_t index = first; done && index < candidates->count; index++)
        if (plans[candidates->at[index].group].count++ == 0)
            plans[candidates->at[index].group].first = index;
    done = done && place_planned(scene, grid, plans, keys, searches, error);
    pt_arena_free(&arena);
    return done;
}
