/* Candidate particles: those that a file, a fill or an emitter proposes, before they join the state. */
#ifndef PT_IO_CANDIDATES_H
#define PT_IO_CANDIDATES_H

#include "sim/scene/scene.h"

#define PT_DIAMETERS ((pt_range){.low = 2 * PT_RADII.low, .high = 2 * PT_RADII.high})
#define PT_IDS ((pt_range){0, PT_MAX_ID, .is_whole = true})

#define PT_NO_ENTRY UINT16_MAX /* for a particle that is there already */

/* A particle of the first tile, before it has a fixed-point position. */
typedef struct pt_candidate {
    double position[3];
    float radius;
    uint32_t id; /* PT_NONE until it has one */
    double velocity[3], spin[3], age;
    uint32_t material;
    uint32_t line;  /* in its group's file, or in the scene */
    uint16_t group; /* its entry in `particles`, or PT_NO_ENTRY */
    uint16_t shape;
    uint16_t group_number; /* among the group names: its entry's, unless a file says otherwise */
    bool frozen;
} pt_candidate;

/* Orientations and temperatures lie apart, so that plain spheres need no memory for them. */
typedef struct pt_candidates {
    pt_candidate *at;
    size_t count, capacity;
    pt_orientation *orientations; /* of the first `oriented` */
    size_t oriented, orientation_capacity;
    double *temperatures; /* of the first `warmed` */
    size_t warmed, temperature_capacity;
} pt_candidates;

/* Of length 1. A candidate that is given none gets its group's once all are read. */
bool pt_orient_candidate(pt_candidates *candidates, size_t index, pt_orientation orientation,
                         pt_error *error);

/* All zeros if it has been given none. Those may be passed on to pt_orient_candidate, and cost nothing. */
static inline pt_orientation pt_candidate_orientation(const pt_candidates *candidates, size_t index) {
    return index < candidates->oriented ? candidates->orientations[index] : (pt_orientation){0};
}

static inline bool pt_is_oriented(pt_orientation q) {
    return q.w != 0 || q.v.x != 0 || q.v.y != 0 || q.v.z != 0;
}

/* Gives it a temperature in place of its group's. NaN is none, and costs nothing. */
bool pt_warm_last_candidate(pt_candidates *candidates, double temperature, pt_error *error);

static inline double pt_candidate_temperature(const pt_candidates *candidates, size_t index) {
    return index < candidates->warmed ? candidates->temperatures[index] : NAN;
}

void pt_free_candidates(pt_candidates *candidates);

bool pt_reserve_candidates(pt_candidates *candidates, size_t more, pt_error *error); /* `more` is not 0 */
bool pt_add_candidate(const pt_scene *scene, pt_candidates *candidates, pt_candidate candidate,
                      pt_error *error);
size_t pt_candidates_allowed(const pt_scene *scene,
                             const pt_candidates *candidates); /* below the particle limit */
bool pt_refuse_too_many(const pt_scene *scene, pt_where where, pt_error *error);
pt_candidate pt_blank_candidate(const pt_scene *scene, uint32_t group, size_t line);
pt_where pt_candidate_where(const pt_scene *scene, const pt_candidate *candidate);

/* A particle on a side of the domain is exported at its fixed-point position, which may be just outside. */
void pt_round_into_domain(const pt_scene *scene, pt_candidate *candidate);

/* The random stream for one property of a group. Each particle has a subkey of it. */
typedef enum pt_stream {
    PT_STREAM_SIZE,
    PT_STREAM_PLACE,
    PT_STREAM_VELOCITY,
    PT_STREAM_ORIENTATION
} pt_stream;
uint64_t pt_stream_key(const pt_scene *scene, pt_stream stream, uint64_t group);

/* Adds a group's initial velocity and spin to a candidate's own. `key` is from PT_STREAM_VELOCITY. */
void pt_launch_particle(const pt_launch *launch, const pt_candidate *candidate, uint64_t key,
                        pt_particle_record *particle);

/* One key for each candidate from `first` on, its id above its index, sorted. Refuses an id given twice. */
bool pt_order_by_id(const pt_scene *scene, const pt_candidates *candidates, size_t first, uint64_t **keys,
                    pt_error *error);

/* Among keys that are sorted by their high words: the one with this id, or NULL. `keys[0]` must exist. */
const uint64_t *pt_find_key(const uint64_t *keys, size_t count, uint64_t id);

void pt_warn_of_unused_column(pt_scene *scene, const pt_group *group, const char *heading);

/* particle_file.c */
bool pt_read_particle_file(pt_scene *scene, uint32_t group, pt_candidates *candidates, pt_error *error);

#endif
