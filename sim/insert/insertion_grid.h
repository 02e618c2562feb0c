/* The spheres of the candidates placed so far, hashed by cell. A fill asks tens of millions of times whether
 * a place is taken, so a cell's members lie together as low-precision copies, which decide all but the
 * closest cases. */
#ifndef PT_INSERTION_GRID_H
#define PT_INSERTION_GRID_H

#include "kernels/engine/grids.h"
#include "sim/insert/insert.h"

/* A gap that rounding to single precision and fixed point cannot close. */
#define PT_CLEARANCE (1 + 1e-6)

/* The engine turns a shape in single precision, which moves its spheres by less than this. */
static inline double pt_slack_of(const pt_posed_shape *posed) {
    return posed->shape != NULL ? 1e-6 * pt_bounding_sphere(posed).radius : 0;
}

#define PT_GRID_BYTES_PER_SPHERE 96

/* How many searches ahead to prefetch. */
#define PT_FETCHED_AHEAD 4

/* A sphere in 32-bit fixed point. 2^32 units span a periodic axis, or over twice any other. */
typedef struct pt_spot {
    uint32_t at[3];
    float radius;
} pt_spot;

/* For one class of sizes. */
typedef struct pt_grid_level {
    uint32_t cells[3];
    uint32_t first_bucket, bucket_count;
    uint32_t count, capacity;
    float largest_radius;
} pt_grid_level;

struct pt_insertion_grid {
    const pt_scene *scene;
    pt_walls walls;
    double lengths[3]; /* of one tile, or of all */
    const pt_candidates *candidates;
    const pt_state *tied; /* if set, candidates whose ids it bonds, or has bonded, do not clash */
    double units_per_metre[3];
    float unit[3];
    float blur; /* m; rounding to units changes no distance by more */
    uint32_t level_count;
    pt_grid_level levels[PT_MAX_GRIDS]; /* from coarse to fine */
    struct pt_bucket *buckets;
    uint32_t *members; /* the candidate of the sphere in each slot of each bucket */
    uint8_t *rounds;   /* for each bucket, the last round that added a member to one of its cells */
    uint8_t round;     /* a batch of insertions; it wraps, which only costs a needless check */
};

bool pt_open_grid(pt_insertion_grid *grid, const pt_scene *scene, bool all_tiles,
                  const pt_candidates *candidates, pt_error *error);
void pt_close_grid(pt_insertion_grid *grid);

/* Each candidate at most once. */
void pt_add_to_grid(pt_insertion_grid *grid, uint32_t index);

/* A member so near that the centre of a sphere of one is inside the other, or NULL. Two frozen ones need only
 * lie at different points. */
const pt_candidate *pt_find_too_deep(const pt_insertion_grid *grid, uint32_t index);

/* Whether a member is within the clearance, or in the way of the web across a shape's hole. */
bool pt_is_taken(const pt_insertion_grid *grid, uint32_t index);

typedef enum pt_nearness { PT_TOUCHING, PT_TOO_DEEP } pt_nearness;

/* Either of those tests, against only the members added since pt_begin_round. */
bool pt_clashes_newly(const pt_insertion_grid *grid, uint32_t index, pt_nearness sought);

static inline void pt_begin_round(pt_insertion_grid *grid) {
    grid->round++;
}

static inline pt_spot pt_spot_at(const pt_insertion_grid *grid, const double centre[3], float radius) {
    pt_spot spot = {.radius = radius};
    for (int axis = 0; axis < 3; axis++) {
        const double at = (centre[axis] - grid->scene->domain_min[axis]) * grid->units_per_metre[axis];
        spot.at[axis] = fabs(at) < 0x1p62 ? (uint32_t)(int64_t)at : 0;
    }
    return spot;
}

/* For a shape, these two are the sphere of its volume. */
static inline pt_shape_sphere pt_whole_sphere(const pt_candidate *candidate) {
    return (pt_shape_sphere){{candidate->position[0], candidate->position[1], candidate->position[2]},
                             candidate->radius};
}

static inline pt_spot pt_spot_of(const pt_insertion_grid *grid, const pt_candidate *candidate) {
    return pt_spot_at(grid, candidate->position, candidate->radius);
}

/* A quick look at the spot's own cell, where most clashes are. False says nothing. */
bool pt_is_plainly_taken(const pt_insertion_grid *grid, pt_spot spot);

/* These bring into the cache what pt_is_plainly_taken, or a whole search, will read. */
void pt_fetch_own_cell(const pt_insertion_grid *grid, pt_spot spot);
void pt_fetch_around(const pt_insertion_grid *grid, pt_spot spot, pt_nearness sought);

#endif
