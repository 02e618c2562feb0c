/* From a scene's particle groups to its first state. */
#ifndef PT_GRAINS_H
#define PT_GRAINS_H

#include "sim/scene/scene.h"

#define PT_DIAMETERS ((pt_range){.low = 2 * PT_RADII.low, .high = 2 * PT_RADII.high})
#define PT_IDS ((pt_range){0, PT_MAX_ID, .is_whole = true})

/* A particle of the first tile, before it has a fixed-point position. */
typedef struct pt_draft {
    double position[3];
    float radius;
    double velocity[3], spin[3];
    uint32_t id; /* PT_NONE until it has one */
    uint32_t material, group;
    uint32_t line; /* in its group's file, or in the scene */
    bool frozen;
} pt_draft;

typedef struct pt_drafts {
    pt_draft *at;
    size_t count, room;
} pt_drafts;

/* populate.c. `count` is as in pt_scene_def. */
bool pt_populate(pt_scene *scene, uint64_t count, pt_error *error);

/* populate.c: of a fill, in one tile. */
double pt_expected_count(const pt_scene *scene, const pt_group *group);

/* from_frame.c. Sets the clock too. `path` names the frame in messages. */
bool pt_populate_from_frame(pt_scene *scene, const pt_frame *frame, const char *path, pt_error *error);

/* drafts.c */
bool pt_add_draft(const pt_scene *scene, pt_drafts *drafts, pt_draft draft, pt_error *error);
size_t pt_room_for_drafts(const pt_scene *scene, const pt_drafts *drafts); /* below the particle limit */
bool pt_refuse_too_many(const pt_scene *scene, pt_where where, pt_error *error);
pt_draft pt_blank_draft(const pt_scene *scene, uint32_t group, size_t line);
pt_where pt_draft_where(const pt_scene *scene, const pt_draft *draft);

/* A particle on a side of the domain is exported at its fixed-point position, which may be just outside. */
void pt_round_into_domain(const pt_scene *scene, pt_draft *draft);

/* The random stream for one property of a group. Each particle has a subkey of it. */
typedef enum pt_stream { PT_STREAM_SIZE, PT_STREAM_PLACE, PT_STREAM_VELOCITY } pt_stream;
uint64_t pt_stream_key(const pt_scene *scene, pt_stream stream, uint64_t group);

/* Adds a launch to a draft's own velocity and spin. `key` is the particle's, in the stream of velocities. */
void pt_launch_grain(const pt_launch *launch, const pt_draft *draft, uint64_t key, pt_grain *grain);
double pt_launch_speed(const pt_launch *launch); /* that few exceed */

/* One key for each draft from `first` on, its id above its index, sorted. Refuses an id given twice. */
bool pt_order_by_id(const pt_scene *scene, const pt_drafts *drafts, size_t first, uint64_t **keys,
                    pt_error *error);

/* read_csv.c */
bool pt_read_particle_csv(pt_scene *scene, uint32_t group, const char *text, pt_drafts *drafts,
                          pt_error *error);

/* read_lammps.c. Reading cuts `text` into lines in place. */
bool pt_is_lammps_data(const char *text);
bool pt_read_lammps_data(pt_scene *scene, uint32_t group, char *text, pt_drafts *drafts, pt_error *error);

typedef struct pt_crowd pt_crowd;

/* fill.c: finds places for the drafts from `first` on, which are in the order of their groups. */
bool pt_place_fills(pt_scene *scene, pt_crowd *crowd, const pt_drafts *drafts, size_t first, pt_error *error);

/* How many of the group's grains its tightest lattice holds, up to `wanted`, if no others are in the way. */
double pt_lattice_capacity(const pt_scene *scene, const pt_group *group, double wanted);

/* region.c */
typedef struct pt_room {
    const pt_region *region;
    double min[3], max[3]; /* around the region, and within the domain */
    bool wraps[3];         /* it covers a whole period, so grains may cross its sides */
    bool clipped;
} pt_room;

pt_room pt_room_of(const pt_scene *scene, const pt_region *region);

/* For a sphere that is within the room's bounds. */
bool pt_room_holds(const pt_room *room, const double centre[3], double radius);

/* fill.c: tries a draft's own sequence of random places. Returns the first that is free, or `end`. */
uint64_t pt_first_free_try(const pt_crowd *crowd, const pt_room *room, pt_draft *draft, uint64_t key,
                           uint64_t try, uint64_t end);

#endif
