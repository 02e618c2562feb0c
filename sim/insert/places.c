#include "sim/insert/places.h"

#include "sim/base/numbers.h"

#define LEAST_TRIES_FOR_A_TURN 8U

static inline bool is_clear_of_walls(const pt_scene *scene, const pt_walls *walls, const pt_extent *extent,
                                     const double centre[3], double radius) {
    return pt_wall_barring(scene, walls, extent, centre, radius * PT_CLEARANCE) == PT_NONE;
}

static bool is_open_to(const pt_scene *scene, const pt_walls *walls, const pt_extent *extent,
                       pt_shape_sphere sphere, double slack) {
    return pt_extent_holds(extent, sphere.centre, sphere.radius) &&
           is_clear_of_walls(scene, walls, extent, sphere.centre, sphere.radius + slack);
}

bool pt_is_open(const pt_scene *scene, const pt_walls *walls, const pt_extent *extent,
                const pt_posed_shape *posed) {
    const double slack = pt_slack_of(posed);
    if (posed->count > 1 && is_open_to(scene, walls, extent, pt_bounding_sphere(posed), slack))
        return true;
    for (uint32_t k = 0; k < pt_count_with_web(posed); k++)
        if (!is_open_to(scene, walls, extent, pt_posed_sphere(posed, k), slack))
            return false;
    return true;
}

static inline bool is_sphere_clear(const pt_insertion_grid *grid, const pt_extent *extent, uint32_t index) {
    const pt_candidate *sphere = &grid->candidates->at[index];
    return !pt_is_taken(grid, index) &&
           is_clear_of_walls(grid->scene, &grid->walls, extent, sphere->position, sphere->radius);
}

static bool is_shape_free(const pt_insertion_grid *grid, const pt_extent *extent, uint32_t index) {
    const pt_posed_shape posed = pt_pose_candidate(grid->scene, grid->candidates, index);
    const pt_shape_sphere first = pt_posed_sphere(&posed, 0); /* for a cheap test, ahead of the grid's */
    return pt_extent_holds(extent, first.centre, first.radius) && !pt_is_taken(grid, index) &&
           pt_is_open(grid->scene, &grid->walls, extent, &posed);
}

bool pt_is_free(const pt_insertion_grid *grid, const pt_extent *extent, uint32_t index) {
    const pt_candidate *candidate = &grid->candidates->at[index];
    return candidate->shape != PT_SPHERE ? is_shape_free(grid, extent, index)
                                         : pt_extent_holds(extent, candidate->position, candidate->radius) &&
                                               is_sphere_clear(grid, extent, index);
}

static double share_along(const pt_place_search *search, int axis) {
    return pt_uniform(search->key, 3 * search->try + (uint64_t)axis);
}

/* False if the region is narrower than the sphere. */
static inline bool move_sphere(const pt_place_search *search, pt_candidate *candidate) {
    const pt_extent *extent = &search->placing->extent;
    for (int axis = 0; axis < 3; axis++) {
        const double inset = extent->wraps[axis] ? 0 : candidate->radius;
        const double length = extent->max[axis] - extent->min[axis] - 2 * inset;
        if (length < (1 - PT_CLEARANCE) * inset) /* a single layer fits, however its radius was rounded */
            return false;
        candidate->position[axis] = extent->min[axis] + inset + length * share_along(search, axis);
    }
    return true;
}

/* `own` are its bounds about its centre. */
static void move_shape(const pt_place_search *search, const pt_bounds *own, pt_candidate *candidate) {
    const pt_extent *extent = &search->placing->extent;
    for (int axis = 0; axis < 3; axis++) {
        const double low = extent->min[axis] - (extent->wraps[axis] ? 0 : own->min[axis]);
        const double high = extent->max[axis] - (extent->wraps[axis] ? 0 : own->max[axis]);
        candidate->position[axis] = low + (high - low) * share_along(search, axis);
    }
}

/* Bounds take a pass over all of its spheres, so each orientation is tried in several places. */
static bool find_for_shape(const pt_insertion_grid *grid, pt_place_search *search, uint64_t end) {
    const pt_placing *placing = search->placing;
    pt_candidate *candidate = &grid->candidates->at[search->index];
    const uint64_t tries_for_a_turn =
        LEAST_TRIES_FOR_A_TURN + grid->scene->shapes[candidate->shape].count / 16;
    pt_bounds own = {0};
    for (const uint64_t first = search->try; search->try < end; search->try++) {
        const bool turns =
            search->try == first || (placing->orientation->is_random && search->try % tries_for_a_turn == 0);
        if (turns &&
            !pt_orient_to_fit(grid->scene, candidate->shape, candidate->radius, placing->orientation,
                              &placing->extent, pt_subkey(~search->key, search->try / tries_for_a_turn),
                              &grid->candidates->orientations[search->index], &own))
            return false;
        move_shape(search, &own, candidate);
        if (pt_is_free(grid, &placing->extent, search->index))
            return true;
    }
    return false;
}

bool pt_find_free_try(const pt_insertion_grid *grid, pt_place_search *search, uint64_t end) {
    pt_candidate *candidate = &grid->candidates->at[search->index];
    if (candidate->shape != PT_SPHERE)
        return find_for_shape(grid, search, end);
    for (; search->try < end && move_sphere(search, candidate); search->try++)
        if (pt_is_free(grid, &search->placing->extent, search->index))
            return true;
    return false;
}

/* To the first place in the region, from its present try on. False once it has given up. */
static bool move_to_next_try(const pt_insertion_grid *grid, pt_place_search *one) {
    pt_candidate *candidate = &grid->candidates->at[one->index];
    for (; one->try < PT_TRIES_AHEAD && move_sphere(one, candidate); one->try++) {
        if (pt_extent_holds(&one->placing->extent, candidate->position, candidate->radius)) {
            one->spot = pt_spot_of(grid, candidate);
            return true;
        }
    }
    one->try = PT_TRIES_AHEAD;
    return false;
}

/* They are interleaved, to overlap cache misses. */
static void search_for_spheres(const pt_insertion_grid *grid, pt_place_search **searching, size_t count) {
    pt_place_search *hopeful[PT_SEARCHES_TOGETHER];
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
            pt_place_search *one = searching[k];
            const bool taken = pt_is_plainly_taken(grid, one->spot);
            searching[count] = hopeful[hopes] = one;
            one->try += taken;
            count += taken;
            hopes += !taken;
        }
        for (size_t k = 0, fetched = 0; k < hopes; k++) {
            for (; fetched < hopes && fetched <= k + PT_FETCHED_AHEAD; fetched++)
                pt_fetch_around(grid, hopeful[fetched]->spot, PT_TOUCHING);
            if (!is_sphere_clear(grid, &hopeful[k]->placing->extent, hopeful[k]->index)) {
                hopeful[k]->try++;
                searching[count++] = hopeful[k];
            }
        }
    }
}

void pt_search_ahead(const pt_insertion_grid *grid, pt_place_search *searches, size_t count) {
    pt_place_search *spheres[PT_SEARCHES_TOGETHER];
    size_t sphere_count = 0;
    for (pt_place_search *one = searches; one < searches + count; one++) {
        if (grid->candidates->at[one->index].shape == PT_SPHERE)
            spheres[sphere_count++] = one;
        else if (!find_for_shape(grid, one, PT_TRIES_AHEAD))
            one->try = PT_TRIES_AHEAD;
    }
    search_for_spheres(grid, spheres, sphere_count);
}
