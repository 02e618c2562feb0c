/* The drafts placed so far, hashed by cell. A fill asks tens of millions of times whether a place is taken,
 * so a cell's members lie together as rough copies, which settle all but the closest cases. */
#ifndef PT_CROWD_H
#define PT_CROWD_H

#include "kernels/engine/grids.h"
#include "sim/grains/grains.h"

/* A gap that rounding to single precision and fixed point cannot close. */
#define PT_CLEARANCE (1 + 1e-6)

/* How many searches ahead a fetch should be. */
#define PT_FETCHED_AHEAD 4

/* A rough copy of a draft. 2^32 units make a period, or over twice the length of an axis that has none. */
typedef struct pt_spot {
    uint32_t at[3];
    float radius;
} pt_spot;

/* For one class of sizes. */
typedef struct pt_crowd_level {
    uint32_t cells[3];
    uint32_t first_bucket, bucket_count;
    uint32_t count, room;
    float largest_radius;
} pt_crowd_level;

struct pt_crowd {
    const pt_scene *scene;
    pt_walls walls;
    double lengths[3]; /* of one tile, or of all */
    pt_draft *drafts;
    double units_per_metre[3];
    float unit[3];
    float blur; /* m; rounding to units changes no distance by more */
    uint32_t level_count;
    pt_crowd_level levels[PT_MAX_GRIDS]; /* from coarse to fine */
    struct pt_bucket *buckets;
    uint32_t *members; /* the draft in each slot of each bucket */
    uint8_t *rounds;   /* for each bucket, the round in which one of its cells was last joined */
    uint8_t round;     /* it wraps, which only costs a needless look */
};

bool pt_open_crowd(pt_crowd *crowd, const pt_scene *scene, bool all_tiles, pt_drafts *drafts,
                   pt_error *error);
void pt_close_crowd(pt_crowd *crowd);

/* Each draft at most once. */
void pt_join_crowd(pt_crowd *crowd, uint32_t index);

/* A member so near that one's centre is inside the other, or NULL. Two frozen ones need only differ. */
const pt_draft *pt_find_too_deep(const pt_crowd *crowd, const pt_draft *draft);

/* Whether a member is within the clearance. */
bool pt_is_taken(const pt_crowd *crowd, const pt_draft *draft);

typedef enum pt_nearness { PT_TOUCHING, PT_TOO_DEEP } pt_nearness;

/* Either of those, but quicker, for a draft that passed it when the round began. */
bool pt_clashes_newly(const pt_crowd *crowd, const pt_draft *draft, pt_nearness sought);

static inline void pt_begin_round(pt_crowd *crowd) {
    crowd->round++;
}

static inline pt_spot pt_spot_of(const pt_crowd *crowd, const pt_draft *draft) {
    pt_spot spot = {.radius = draft->radius};
    for (int axis = 0; axis < 3; axis++) {
        const double at =
            (draft->position[axis] - crowd->scene->domain_min[axis]) * crowd->units_per_metre[axis];
        spot.at[axis] = fabs(at) < 0x1p62 ? (uint32_t)(int64_t)at : 0;
    }
    return spot;
}

/* A quick look at the spot's own cell, where most clashes are. False says nothing. */
bool pt_is_plainly_taken(const pt_crowd *crowd, pt_spot spot);

/* These bring into the cache what pt_is_plainly_taken, or a whole search, will read. */
void pt_fetch_own_cell(const pt_crowd *crowd, pt_spot spot);
void pt_fetch_around(const pt_crowd *crowd, pt_spot spot, pt_nearness sought);

#endif
