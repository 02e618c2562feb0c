/* What the engine is given and gives back, on the host: the model, which no step changes, and the state. */
#ifndef PT_STATE_H
#define PT_STATE_H

#include "kernels/engine/measures.h"
#include "kernels/engine/motion.h"
#include "kernels/passes/records.h"
#include "kernels/physics/bond.h"
#include "kernels/physics/clump.h"
#include "kernels/physics/drag.h"
#include "kernels/physics/driver.h"
#include "kernels/physics/probe.h"

/* Time counts on from the step at which the time step last changed, so that it gathers no rounding. */
typedef struct pt_clock {
    uint64_t origin_step;
    double origin_time;
} pt_clock;

/* What acts on each particle of a group. */
typedef struct pt_group_load {
    uint32_t group;
    pt_timed force, torque;
} pt_group_load;

typedef struct pt_model {
    pt_space space;
    pt_features features;    /* the contact model, and the laws that add to it */
    float pull_off_distance; /* as in pt_force_args */
    pt_reach reach;
    uint32_t material_count, wall_count, track_count, sink_count, probe_count;
    pt_law *laws;                        /* [material_count][material_count] */
    double *densities, *heat_capacities; /* [material_count]; the second is 0 where not given */
    uint32_t shape_count, member_count, bond_law_count, group_load_count;
    pt_clump_tables clumps;
    pt_bond_law *bond_laws;
    pt_group_load *group_loads;
    pt_wall *walls;
    pt_track *tracks; /* in the order of the poses */
    uint32_t driver_count;
    pt_driver *drivers;
    uint32_t *driven_walls;             /* the parts of each driver in turn */
    pt_drive_state *first_drive_states; /* for those that a state lacks */
    double longest_wall_displacement;   /* in a step */
    double tile_count;
    pt_sink *sinks;
    pt_probe *probes;
    uint32_t map_count, measure_count;
    pt_measure *measures; /* the maps, and then the fields */
    pt_fluid fluid;
    size_t flow_points;
    double gravity[3];
    double dt;
    pt_clock clock;
} pt_model;

static inline double pt_model_time(const pt_model *model, uint64_t step) {
    return model->clock.origin_time + (double)(step - model->clock.origin_step) * model->dt;
}

/* For comparing with `from` and `until`. It is slightly later, so that rounding cannot delay an event by a
 * step. */
static inline double pt_event_time(const pt_model *model, uint64_t step) {
    return pt_model_time(model, step) + 1e-6 * model->dt;
}

/* Of the velocities of walls, as of those of the particles. */
static inline double pt_lag_at(const pt_model *model, uint64_t step) {
    return step > 0 ? model->dt / 2 : 0;
}

/* Of pt_load_totals. */
static inline size_t pt_load_rows(pt_features features, uint32_t walls) {
    return (size_t)walls + pt_heat_rows(features, walls);
}

/* Of all maps and fields. */
static inline size_t pt_sum_count(const pt_model *model) {
    const pt_measure *last = model->measure_count > 0 ? &model->measures[model->measure_count - 1] : NULL;
    return last != NULL ? last->first_sum + last->sum_count : 0;
}

/* Fills `poses`, one for each of the model's tracks, as their motions alone would have them. */
pt_walls pt_walls_at(const pt_model *model, uint64_t step, pt_pose *poses);

static inline pt_place pt_place_of(const pt_particle_record *record) {
    const int64_t *at = record->position;
    return (pt_place){{(uint32_t)at[0], (uint32_t)at[1], (uint32_t)at[2]}, record->radius};
}

pt_particle_state pt_unpack_particle(const pt_model *model, const pt_particle_record *record);

/* A particle's id, and for a clump the number of one of its members; otherwise 0. */
typedef struct pt_sphere_id {
    uint32_t id, member;
} pt_sphere_id;

int pt_compare_pairs(const pt_sphere_id a[2], const pt_sphere_id b[2]);

/* An intact bond. */
typedef struct pt_stored_bond {
    pt_sphere_id pair[2]; /* the lower first */
    uint32_t law;
    pt_beam beam;
} pt_stored_bond;

/* One side of a bond that has broken, until its spheres have parted. */
typedef struct pt_stored_crack {
    pt_sphere_id pair[2]; /* a mobile owner, and its partner */
    pt_crack crack;
} pt_stored_crack;

/* Only contacts that still touch and are not blank have one: others would differ with the skin. */
typedef struct pt_stored_history {
    uint32_t owner;   /* id of a mobile particle */
    uint32_t partner; /* an id, or PT_WALL_PARTNER plus a pt_wall_slot's face */
    pt_history values;
    pt_vec3 normal; /* of a contact with a mesh; otherwise blank */
} pt_stored_history;

typedef struct pt_state {
    uint64_t step;
    uint64_t lost, removed; /* by leaving the domain, and by sinks */
    double last_dt;         /* of the step that led here, or 0. Velocities lag the positions by half of it */
    size_t particle_count, history_count;
    pt_particle_record *particles;  /* by id */
    pt_fields fields;               /* in the same order */
    pt_stored_history *histories;   /* by owner; then plain partners by id, members, and walls */
    uint32_t (*history_members)[2]; /* of each owner and partner, as in pt_sphere_id; NULL stands for zeros */
    size_t bond_count, crack_count, bond_law_count;
    pt_stored_bond *bonds;   /* by pair */
    pt_stored_crack *cracks; /* likewise */
    uint64_t *broken;        /* the bonds of each law that have; NULL stands for zeros */
    pt_exact_sum *sunk_mass; /* for each sink; NULL stands for zeros */
    size_t drive_count;
    pt_drive_state *drives; /* by wall */
    pt_measurements measured;
    pt_load_totals loads; /* since the last row of statistics, and so only in a checkpoint */
} pt_state;

/* A history's owner for the side 0, and its partner for 1. */
static inline pt_sphere_id pt_history_side(const pt_state *state, size_t k, int side) {
    return (pt_sphere_id){side == 0 ? state->histories[k].owner : state->histories[k].partner,
                          state->history_members != NULL ? state->history_members[k][side] : 0};
}

/* A snapshot may have only one of the two. */
static inline bool pt_has_external_fields(const pt_fields *fields) {
    return fields->at[PT_EXTERNAL_FORCE] != NULL || fields->at[PT_EXTERNAL_TORQUE] != NULL;
}

void pt_free_fields(pt_fields *fields);
void pt_free_measurements(pt_measurements *measured);
void pt_free_state(pt_state *state);

size_t pt_field_size(pt_particle_field field); /* for one particle */
void pt_fill_with_default(pt_particle_field field, void *values, size_t count);
bool pt_is_default(pt_particle_field field, const void *value);

/* Sets particle i's value. The first that is not the default makes the array, for `count` particles. False if
 * there is no memory. */
bool pt_set_field(pt_fields *fields, size_t count, pt_particle_field field, size_t i, const void *value);

/* What new particles start with. */
typedef struct pt_origin {
    uint32_t group;
    double birth_time, temperature;
} pt_origin;

/* For the particles from `first` on, in arrays for `capacity`. False if there is no memory. */
bool pt_set_origin(pt_state *state, size_t first, size_t capacity, pt_origin origin);

/* The index of the particle with this id, or PT_NONE. */
uint32_t pt_find_particle(const pt_state *state, uint32_t id);

/* A stable sort on the high 32 bits. False if there is no memory for it. */
bool pt_sort_by_high_word(uint64_t *keys, size_t count);

/* Each particle's place in the order of the ids, or PT_NONE if it is removed or a member. False if there is
 * no memory. */
bool pt_rank_by_id(const pt_arrays *host, uint32_t *ranks);

#endif
