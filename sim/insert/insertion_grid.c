#include "sim/insert/insertion_grid.h"

#include "kernels/engine/pruning.h"
#include "sim/base/pages.h"

#include <stdlib.h>

#define SLOTS 8U
#define MEMBERS_PER_BUCKET 2.0
#define CELL_IN_MEAN_RADII 4.0
#define MOST_CELLS_ALONG 0x1p30
#define CACHE_LINE 64U
#define SPHERES_IN_A_SWEEP 16U

/* Covers single precision and the clearance, as a share of the distance at which two touch. */
#define DOUBT 1e-4F

/* Slots fill in order, and a full bucket spills into the next. An empty slot has no radius. */
typedef struct pt_bucket {
    uint32_t at[3][SLOTS];
    float radius[SLOTS];
} bucket;

static uint32_t level_for(const pt_insertion_grid *grid, float radius) {
    uint32_t level = 0;
    while (level + 1 < grid->level_count && radius <= grid->levels[level + 1].largest_radius)
        level++;
    return level;
}

/* Returns the number of buckets. */
static size_t lay_out_levels(pt_insertion_grid *grid, pt_radii radii) {
    const pt_grids classes = pt_class_sizes(grid->scene->periodic, radii);
    grid->level_count = classes.count;
    for (uint32_t k = 0; k < classes.count; k++)
        grid->levels[k].largest_radius = classes.grid[k].largest_radius;
    double spans[3];
    for (int axis = 0; axis < 3; axis++) {
        const double length = grid->lengths[axis];
        spans[axis] =
            grid->scene->periodic[axis] ? length : 2 * length + 8.0 * grid->levels[0].largest_radius;
        grid->units_per_metre[axis] = 0x1p32 / spans[axis];
        grid->unit[axis] = (float)(spans[axis] / 0x1p32);
        grid->blur += 2 * grid->unit[axis];
    }
    double radius_sums[PT_MAX_GRIDS] = {0};
    for (size_t i = 0; i < radii.count; i++)
        radius_sums[level_for(grid, pt_radius_in(radii, i))] += pt_radius_in(radii, i);
    uint32_t buckets = 0;
    for (uint32_t k = 0; k < classes.count; k++) {
        pt_grid_level *level = &grid->levels[k];
        const double count = classes.grid[k].particles;
        const double side =
            fmax(2.0 * level->largest_radius, CELL_IN_MEAN_RADII * radius_sums[k] / fmax(1, count));
        for (int axis = 0; axis < 3; axis++)
            level->cells[axis] = (uint32_t)fmax(1, fmin(spans[axis] / side, MOST_CELLS_ALONG));
        level->capacity = classes.grid[k].particles;
        level->first_bucket = buckets;
        level->bucket_count = (uint32_t)(count / MEMBERS_PER_BUCKET) + 1;
        buckets += level->bucket_count;
    }
    return buckets;
}

/* For the radii of all spheres. Returns the number of buckets, or 0 if there is no memory. */
static size_t lay_out(pt_insertion_grid *grid) {
    const pt_candidates *candidates = grid->candidates;
    if (candidates->oriented == 0)
        return lay_out_levels(grid, (pt_radii){candidates->at, candidates->count, sizeof(pt_candidate),
                                               offsetof(pt_candidate, radius)});
    size_t count = 0;
    for (size_t i = 0; i < candidates->count; i++)
        count += grid->scene->shapes[candidates->at[i].shape].count;
    float *radii = count <= INT32_MAX && pt_could_hold((double)count * PT_GRID_BYTES_PER_SPHERE)
                       ? calloc(count + 1, sizeof *radii)
                       : NULL;
    if (radii == NULL)
        return 0;
    for (size_t i = 0, at = 0; i < candidates->count; i++) {
        const pt_posed_shape posed = pt_pose_candidate(grid->scene, candidates, i);
        for (uint32_t k = 0; k < posed.count; k++)
            radii[at++] = (float)pt_posed_sphere(&posed, k).radius;
    }
    const size_t buckets = lay_out_levels(grid, (pt_radii){radii, count, sizeof *radii, 0});
    free(radii);
    return buckets;
}

bool pt_open_grid(pt_insertion_grid *grid, const pt_scene *scene, bool all_tiles,
                  const pt_candidates *candidates, pt_error *error) {
    *grid = (pt_insertion_grid){.scene = scene, .walls = scene->first_walls, .candidates = candidates};
    for (int axis = 0; axis < 3; axis++)
        grid->lengths[axis] = all_tiles ? pt_domain_length(scene, axis) : pt_tile_length(scene, axis);
    const size_t buckets = lay_out(grid);
    if (buckets == 0)
        return PT_NO_MEMORY(error);
    grid->buckets = aligned_alloc(sizeof(bucket), buckets * sizeof(bucket));
    grid->members = malloc((buckets * SLOTS + 1) * sizeof *grid->members);
    grid->rounds = calloc(buckets + 1, sizeof *grid->rounds);
    if (grid->buckets == NULL || grid->members == NULL || grid->rounds == NULL) {
        pt_close_grid(grid);
        return PT_NO_MEMORY(error);
    }
    pt_advise_huge_pages(grid->buckets, buckets * sizeof(bucket));
    pt_advise_huge_pages(grid->members, buckets * SLOTS * sizeof *grid->members);
    memset(grid->buckets, 0, buckets * sizeof(bucket));
    return true;
}

void pt_close_grid(pt_insertion_grid *grid) {
    free(grid->buckets);
    free(grid->members);
    free(grid->rounds);
}

/* The factors are powers of a generalised golden ratio, which spreads any box of cells evenly. */
static uint32_t bucket_of(const pt_grid_level *level, uint32_t x, uint32_t y, uint32_t z) {
    const uint32_t hash = x * 0xD1B54A33U + y * 0xABC98389U + z * 0x8CB92BA7U;
    return level->first_bucket + (uint32_t)((uint64_t)hash * level->bucket_count >> 32);
}

static uint32_t own_bucket(const pt_grid_level *level, pt_spot spot) {
    uint32_t cell[3];
    for (int axis = 0; axis < 3; axis++)
        cell[axis] = (uint32_t)((uint64_t)spot.at[axis] * level->cells[axis] >> 32);
    return bucket_of(level, cell[0], cell[1], cell[2]);
}

static bool is_full(const bucket *slots) {
    return slots->radius[SLOTS - 1] > 0;
}

static uint32_t next_bucket(const pt_grid_level *level, uint32_t index) {
    return index + 1 < level->first_bucket + level->bucket_count ? index + 1 : level->first_bucket;
}

static inline void add_sphere(pt_insertion_grid *grid, uint32_t index, pt_spot spot) {
    pt_grid_level *level = &grid->levels[level_for(grid, spot.radius)];
    while (level->count == level->capacity) /* a lattice may have shrunk its particles into a finer class */
        level--;
    level->count++;
    uint32_t home = own_bucket(level, spot);
    grid->rounds[home] = grid->round;
    while (is_full(&grid->buckets[home]))
        home = next_bucket(level, home);
    bucket *slots = &grid->buckets[home];
    uint32_t slot = 0;
    for (uint32_t k = 0; k < SLOTS; k++)
        slot += slots->radius[k] > 0;
    for (int axis = 0; axis < 3; axis++)
        slots->at[axis][slot] = spot.at[axis];
    slots->radius[slot] = spot.radius;
    grid->members[(size_t)home * SLOTS + slot] = index;
}

void pt_add_to_grid(pt_insertion_grid *grid, uint32_t index) {
    const pt_candidate *candidate = &grid->candidates->at[index];
    if (candidate->shape == PT_SPHERE) {
        add_sphere(grid, index, pt_spot_of(grid, candidate));
        return;
    }
    const pt_posed_shape posed = pt_pose_candidate(grid->scene, grid->candidates, index);
    for (uint32_t k = 0; k < posed.count; k++) {
        const pt_shape_sphere sphere = pt_posed_sphere(&posed, k);
        add_sphere(grid, index, pt_spot_at(grid, sphere.centre, (float)sphere.radius));
    }
}

static inline float reach_of(pt_nearness sought, float a, float b) {
    return sought == PT_TOUCHING ? a + b : a > b ? a : b;
}

/* What to do with a case that is too close to tell from the rough copies. */
typedef enum certainty { SURELY = -1, PERHAPS = 1 } certainty;

/* One bit for each slot. */
static inline uint32_t slots_within(const pt_insertion_grid *grid, const bucket *slots, pt_spot spot,
                                    pt_nearness sought, certainty how) {
    static const uint32_t bits[SLOTS] = {1, 2, 4, 8, 16, 32, 64, 128};
    const float sign = (float)how;
    uint32_t found = 0;
#pragma omp simd reduction(| : found)
    for (uint32_t k = 0; k < SLOTS; k++) {
        const float x = (float)(int32_t)(slots->at[0][k] - spot.at[0]) * grid->unit[0];
        const float y = (float)(int32_t)(slots->at[1][k] - spot.at[1]) * grid->unit[1];
        const float z = (float)(int32_t)(slots->at[2][k] - spot.at[2]) * grid->unit[2];
        const float reach =
            reach_of(sought, slots->radius[k], spot.radius) * (1 + sign * DOUBT) + sign * grid->blur;
        const uint32_t within = (x * x + y * y + z * z < reach * fabsf(reach)) & (slots->radius[k] > 0);
        found |= -within & bits[k];
    }
    return found;
}

bool pt_is_plainly_taken(const pt_insertion_grid *grid, pt_spot spot) {
    uint32_t found = 0;
    for (const pt_grid_level *level = grid->levels; level < grid->levels + grid->level_count; level++)
        if (level->count > 0)
            found |= slots_within(grid, &grid->buckets[own_bucket(level, spot)], spot, PT_TOUCHING, SURELY);
    return found != 0;
}

static inline void fetch(const bucket *slots) {
    for (size_t offset = 0; offset < sizeof *slots; offset += CACHE_LINE)
        __builtin_prefetch((const char *)slots + offset);
}

void pt_fetch_own_cell(const pt_insertion_grid *grid, pt_spot spot) {
    for (const pt_grid_level *level = grid->levels; level < grid->levels + grid->level_count; level++)
        if (level->count > 0)
            fetch(&grid->buckets[own_bucket(level, spot)]);
}

/* False if they outnumber the buckets, so that it is quicker to look at all of those. */
static inline bool cells_near(const pt_insertion_grid *grid, const pt_grid_level *level, pt_spot spot,
                              pt_nearness sought, pt_cell_range near[3]) {
    const double reach = reach_of(sought, spot.radius, level->largest_radius) * (1 + DOUBT) + grid->blur;
    double total = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double wanted = reach * grid->units_per_metre[axis];
        const int64_t units = (int64_t)(wanted < 0x1p31 ? wanted : 0x1p31);
        const int64_t cells = level->cells[axis];
        const int64_t first = (spot.at[axis] - units) * cells >> 32;
        const int64_t count = ((spot.at[axis] + units) * cells >> 32) - first + 1;
        near[axis] = (pt_cell_range){(uint32_t)(first < 0 ? first + cells : first),
                                     (uint32_t)(count < cells ? count : cells), (uint32_t)cells};
        total *= near[axis].count;
    }
    return total <= level->bucket_count;
}

static uint32_t bucket_among(const pt_grid_level *level, const pt_cell_range near[3], uint32_t x, uint32_t y,
                             uint32_t z) {
    return bucket_of(level, pt_cell_in_range(near[0], x), pt_cell_in_range(near[1], y),
                     pt_cell_in_range(near[2], z));
}

void pt_fetch_around(const pt_insertion_grid *grid, pt_spot spot, pt_nearness sought) {
    for (const pt_grid_level *level = grid->levels; level < grid->levels + grid->level_count; level++) {
        pt_cell_range near[3];
        if (level->count == 0 || !cells_near(grid, level, spot, sought, near))
            continue;
        for (uint32_t z = 0; z < near[2].count; z++)
            for (uint32_t y = 0; y < near[1].count; y++)
                for (uint32_t x = 0; x < near[0].count; x++)
                    fetch(&grid->buckets[bucket_among(level, near, x, y, z)]);
    }
}

static double distance_squared(const pt_insertion_grid *grid, const double a[3], const double b[3]) {
    double apart[3];
    for (int axis = 0; axis < 3; axis++) {
        apart[axis] = a[axis] - b[axis];
        apart[axis] -= grid->scene->periodic[axis] ? pt_whole_periods(apart[axis], grid->lengths[axis]) : 0;
    }
    return pt_dot3(apart, apart);
}

typedef struct search {
    const pt_insertion_grid *grid;
    const pt_candidate *candidate;
    pt_shape_sphere sphere; /* of a shape, the one whose turn it is */
    pt_spot spot;
    pt_nearness sought;
    bool this_round_only;
    const pt_candidate *found; /* set only where the rough copies did not settle it */
} search;

static bool clashes_with(const search *query, uint32_t index) {
    const pt_insertion_grid *grid = query->grid;
    const pt_candidate *other = &grid->candidates->at[index];
    if (grid->tied != NULL && pt_are_bonded(grid->tied, query->candidate->id, other->id))
        return false;
    if (query->sought == PT_TOO_DEEP && query->candidate->frozen && other->frozen)
        return distance_squared(grid, query->candidate->position, other->position) == 0;
    const pt_posed_shape posed = pt_pose_candidate(grid->scene, grid->candidates, index);
    const pt_shape_sphere a = query->sphere;
    for (uint32_t k = 0; k < posed.count; k++) {
        const pt_shape_sphere b = pt_posed_sphere(&posed, k);
        const double reach =
            query->sought == PT_TOUCHING ? (a.radius + b.radius) * PT_CLEARANCE : fmax(a.radius, b.radius);
        if (distance_squared(grid, a.centre, b.centre) < reach * reach)
            return true;
    }
    return false;
}

static bool clashes_among(search *query, uint32_t index, uint32_t near) {
    const pt_insertion_grid *grid = query->grid;
    if (query->sought == PT_TOUCHING &&
        slots_within(grid, &grid->buckets[index], query->spot, PT_TOUCHING, SURELY) != 0)
        return true;
    for (; near != 0 && query->found == NULL; near &= near - 1) {
        const uint32_t other = grid->members[(size_t)index * SLOTS + (size_t)__builtin_ctz(near)];
        query->found = clashes_with(query, other) ? &grid->candidates->at[other] : NULL;
    }
    return query->found != NULL;
}

static inline bool clashes_in_bucket(search *query, uint32_t index) {
    const uint32_t near =
        slots_within(query->grid, &query->grid->buckets[index], query->spot, query->sought, PERHAPS);
    return near != 0 && clashes_among(query, index, near);
}

static inline bool clashes_from_bucket(search *query, const pt_grid_level *level, uint32_t index) {
    const pt_insertion_grid *grid = query->grid;
    if (query->this_round_only && grid->rounds[index] != grid->round)
        return false;
    for (; !clashes_in_bucket(query, index); index = next_bucket(level, index))
        if (!is_full(&grid->buckets[index]))
            return false;
    return true;
}

static bool clashes_in_level(search *query, const pt_grid_level *level) {
    pt_cell_range near[3];
    if (!cells_near(query->grid, level, query->spot, query->sought, near)) {
        for (uint32_t k = 0; k < level->bucket_count; k++)
            if (clashes_in_bucket(query, level->first_bucket + k))
                return true;
        return false;
    }
    for (uint32_t z = 0; z < near[2].count; z++)
        for (uint32_t y = 0; y < near[1].count; y++)
            for (uint32_t x = 0; x < near[0].count; x++)
                if (clashes_from_bucket(query, level, bucket_among(level, near, x, y, z)))
                    return true;
    return false;
}

static bool sphere_clashes(search *query) {
    const pt_insertion_grid *grid = query->grid;
    for (const pt_grid_level *level = grid->levels; level < grid->levels + grid->level_count; level++)
        if (level->count > 0 && clashes_in_level(query, level))
            return true;
    return false;
}

/* Every `stride`th sphere from `first` on. They go together, to overlap cache misses. */
static bool sweep_clashes(search *query, const pt_posed_shape *posed, uint32_t first, uint32_t stride) {
    const pt_insertion_grid *grid = query->grid;
    pt_shape_sphere spheres[SPHERES_IN_A_SWEEP];
    pt_spot spots[SPHERES_IN_A_SWEEP];
    uint32_t count = 0;
    for (uint32_t k = first; k < posed->count; k += stride, count++) {
        spheres[count] = pt_posed_sphere(posed, k);
        spheres[count].radius += query->sought == PT_TOUCHING ? pt_slack_of(posed) : 0;
        spots[count] = pt_spot_at(grid, spheres[count].centre, (float)spheres[count].radius);
        pt_fetch_own_cell(grid, spots[count]);
    }
    for (uint32_t k = 0; query->sought == PT_TOUCHING && !query->this_round_only && k < count; k++)
        if (pt_is_plainly_taken(grid, spots[k]))
            return true;
    for (uint32_t k = 0, fetched = 0; k < count; k++) {
        for (; !query->this_round_only && fetched < count && fetched <= k + PT_FETCHED_AHEAD; fetched++)
            pt_fetch_around(grid, spots[fetched], query->sought);
        query->sphere = spheres[k];
        query->spot = spots[k];
        if (sphere_clashes(query))
            return true;
    }
    return false;
}

/* Spheres that follow each other are mostly neighbours, so strides find a clash sooner. */
static bool shape_clashes(search *query) {
    const pt_candidates *candidates = query->grid->candidates;
    pt_posed_shape posed =
        pt_pose_candidate(query->grid->scene, candidates, (size_t)(query->candidate - candidates->at));
    if (query->sought == PT_TOUCHING)
        posed.count = pt_count_with_web(&posed);
    const uint32_t stride = 1 + (posed.count - 1) / SPHERES_IN_A_SWEEP;
    for (uint32_t first = 0; first < stride; first++)
        if (sweep_clashes(query, &posed, first, stride))
            return true;
    return false;
}

static inline search search_for(const pt_insertion_grid *grid, uint32_t index, pt_nearness sought,
                                bool this_round_only) {
    const pt_candidate *candidate = &grid->candidates->at[index];
    return (search){
        grid, candidate, pt_whole_sphere(candidate), pt_spot_of(grid, candidate), sought, this_round_only,
        NULL};
}

static inline bool clashes(search *query) {
    return query->candidate->shape == PT_SPHERE ? sphere_clashes(query) : shape_clashes(query);
}

const pt_candidate *pt_find_too_deep(const pt_insertion_grid *grid, uint32_t index) {
    search query = search_for(grid, index, PT_TOO_DEEP, false);
    return clashes(&query) ? query.found : NULL;
}

bool pt_is_taken(const pt_insertion_grid *grid, uint32_t index) {
    search query = search_for(grid, index, PT_TOUCHING, false);
    return clashes(&query);
}

bool pt_clashes_newly(const pt_insertion_grid *grid, uint32_t index, pt_nearness sought) {
    search query = search_for(grid, index, sought, true);
    return clashes(&query);
}
