/* Runs a model on a device. Each call returns false once the device has failed or the run has a fault. */
#ifndef PT_ENGINE_H
#define PT_ENGINE_H

#include "kernels/device/device.h"
#include "kernels/engine/state.h"

typedef struct pt_fault {
    bool happened;
    pt_fault_kind kind;
    uint64_t step;
    uint32_t id;
    uint32_t partner; /* an id, or the index of a wall or a measure */
} pt_fault;

typedef struct pt_totals {
    uint64_t contacts;
    double mass, kinetic_energy, rotational_energy, max_overlap, max_speed;
    uint64_t fragments;
    double largest_fragment;
} pt_totals;

/* The arrays of pt_arrays. Those before PT_SLICES have two copies. A step reads one and writes the other of
 * the first three, and a rebuild does so for all. */
enum {
    PT_PLACES,
    PT_MOTIONS,
    PT_ROTATIONS,
    PT_IDENTITIES,
    PT_FIRST_FIELD,
    PT_PARTICLE_ARRAYS =
        PT_FIRST_FIELD + PT_PARTICLE_FIELD_COUNT, /* so many have an item for each particle */
    PT_WALL_STARTS = PT_PARTICLE_ARRAYS,
    PT_WALL_SLOTS,
    PT_SLICES,
    PT_PAIR_STARTS,
    PT_ENTRIES,
    PT_HISTORY_BITS,
    PT_FIRST_HISTORY,
    PT_ARRAYS = PT_FIRST_HISTORY + PT_HISTORY_COUNT
};

/* The walls' poses, and what is needed to tell when their lists go stale. */
typedef struct pt_wall_watch {
    pt_pose *poses;  /* on the host: those of the step, and then of the batch's later steps */
    pt_pose *listed; /* at the last rebuild */
    double listed_time;
    double allowed_displacement;
    double driven_displacement; /* that the lists allow a driven wall in a step */
    double overrun;             /* a displacement that was longer, and so ended the last batch; or 0 */
    bool has_drives;            /* as the wall pass takes it */
} pt_wall_watch;

typedef struct pt_driving {
    pt_drive_state *states;     /* at the engine's step */
    pt_drive_command *commands; /* for a batch */
    pt_steering steering;       /* which may change freely between steps */
} pt_driving;

typedef struct pt_skin_tuning {
    bool is_automatic;
    double diameters[PT_SPEED_CLASSES], mean_diameter;
    double fast_speed;             /* infinite for none */
    uint64_t steps;                /* the total lifetime of the last few lists */
    uint32_t lists, ended_by_fast; /* the second counts those that a fast particle made stale */
} pt_skin_tuning;

/* A wall that has just appeared overlaps a particle deeply. */
typedef struct pt_cut {
    bool happened;
    uint64_t step;
    uint32_t id, wall;
} pt_cut;

typedef struct pt_load_sums {
    pt_load_totals totals; /* without those on the device, but for the steps */
    uint32_t stripes;
    uint64_t terms; /* a bound on those on the device */
    bool is_closed; /* the next step starts them anew */
} pt_load_sums;

/* A particle that a logged sink has taken. */
typedef struct pt_exit {
    uint64_t step; /* the first at which it is gone */
    uint32_t sink, group;
    double birth_time, temperature;
    pt_particle_record particle;
} pt_exit;

typedef struct pt_exit_list {
    pt_exit *at;
    size_t count, capacity;
} pt_exit_list;

typedef struct pt_engine {
    pt_device *device;
    const pt_model *model;

    uint64_t step, lost, removed, rebuilds;
    double last_dt;
    uint64_t first_lost_step; /* of this engine's run; 0 until then */
    uint32_t first_lost_id;
    pt_cut first_cut;
    pt_fault fault;

    uint32_t count;                          /* in the arrays, with those removed since the last rebuild */
    uint32_t lost_in_arrays, sunk_in_arrays; /* since the last rebuild */
    uint32_t spheres;                        /* as in pt_arrays, at the last rebuild */
    uint32_t members, clumps;                /* among `count` */
    uint32_t members_gone, clumps_gone;      /* since the last rebuild */
    uint32_t members_ever;                   /* the next member's id is no lower */
    uint32_t planned_count;                  /* that the grids were sized for */
    uint32_t age;                            /* steps since the last rebuild */
    uint32_t last_lifetime;                  /* of the lists before these, in steps */
    bool stale;
    bool has_new_model; /* until the next rebuild, which then checks its walls */
    pt_skin_tuning tuning;
    float skin[PT_SPEED_CLASSES]; /* m */
    pt_grids grids[PT_SPEED_CLASSES];
    pt_displacement_limit limit[PT_SPEED_CLASSES];
    pt_rebuild_report report; /* of the last rebuild */
    pt_wall_watch watch;
    pt_driving driving;
    pt_features features;
    uint32_t first_material; /* of a particle, or PT_NONE; while all share it, the step needs only one law */

    pt_load_sums loads;
    pt_measure_state *measured; /* for each of the model's measures */
    bool logs_exits;            /* and so someone must take them */
    pt_exit_list exits;

    bool general_step_only;   /* for the tests, since every scene may have a variant of its own */
    bool has_given_fragments; /* those of a recorded frame, which has no bonds */
    bool has_field[PT_PARTICLE_FIELD_COUNT];
    int side, list_side; /* the current copies of what steps write, and of what only rebuilds write */

    /* Only buffers from here on, so that one loop releases them. */
    pt_buffer arrays[2][PT_ARRAYS];
    pt_buffer member_starts, member_lists, bond_starts[2], bond_ends[2], sphere_loads, broken;
    pt_buffer shapes, shape_members, bond_laws, loaded_groups, group_wrenches;
    pt_buffer fluid, flow, heat, heat_capacities;
    pt_buffer laws, densities, walls, meshes, poses, sinks, probes;
    pt_buffer drivers, driven_walls, commands, drive_states, listed_poses, step_loads;
    pt_buffer reference, triangles, candidates, control, sunk_mass;
    pt_buffer load_stripes, maps, charts, added_loads, added_entries, measure_sums, exit_notes;
    /* For rebuilds, observations and casts, in turn. */
    pt_buffer cell_start, key, new_index, old_index, saved_start, saved, saved_rest[PT_HISTORY_COUNT],
        new_report;
    pt_buffer tallies, probe_tallies, probe_cells, counter, records, given[2];
    pt_buffer projected, paints, surveys, tiles, queue, samples, start_heights;
} pt_engine;

/* Takes the device, and borrows the model. `skin` is in mean diameters, or negative to follow the flow. Stop
 * the engine even if this fails.
 */
bool pt_start_engine(pt_engine *engine, pt_device *device, const pt_model *model, const pt_state *state,
                     double skin);
void pt_stop_engine(pt_engine *engine);

/* Restarts from another state, and from the model as it now is. This clears a fault. */
bool pt_restart_engine(pt_engine *engine, const pt_state *state);

/* Goes on with another model, as a new engine would. The sums of the loads on walls go on if the state has
 * them. */
bool pt_replace_model(pt_engine *engine, const pt_model *model, const pt_state *state);

/* Between steps, the model's gravity may change freely. Call pt_update_laws after changing a law. */
void pt_update_laws(pt_engine *engine);

/* On the host, at the engine's step. */
pt_walls pt_engine_walls(const pt_engine *engine);

static inline uint32_t pt_living(const pt_engine *engine) {
    return engine->count - engine->members - engine->lost_in_arrays - engine->sunk_in_arrays;
}

/* Appends the particles of `added`, whose ids must be new. The others stay on the device. */
bool pt_add_particles(pt_engine *engine, const pt_state *added);

/* After a fault, the engine stands at the step before, but its histories have moved on. */
bool pt_advance_engine(pt_engine *engine, uint64_t steps);

/* Where the measurements of each wall, sink and probe go. */
typedef struct pt_readings {
    double (*wall_loads)[PT_LOAD_PARTS];
    double *wall_heat, *sunk_mass;
    pt_probe_tally *probes;
    uint64_t *intact, *broken; /* for each law of bonds */
} pt_readings;

bool pt_observe_engine(pt_engine *engine, pt_totals *totals, pt_readings readings);

/* The first gives the engine's own, until the next step; or NULL. The second makes a copy. */
const pt_load_totals *pt_collect_loads(pt_engine *engine);
bool pt_download_loads(pt_engine *engine, pt_load_totals *totals);

/* Those of a map or field, cell by cell and in SI units; or NULL. The caller frees them. */
double *pt_download_sums(const pt_engine *engine, uint32_t measure);

/* All since the last call, by sink, step and id. The caller frees them. */
size_t pt_take_exits(pt_engine *engine, pt_exit **exits);

/* The particles that reach into a region, or the contacts, in no order. The caller frees the records either
 * way.
 */
bool pt_download_nearby(pt_engine *engine, const pt_region *region, pt_nearby **records, uint32_t *count);
bool pt_download_contacts(pt_engine *engine, pt_contact_record **records, uint32_t *count);

/* Likewise after a fault: the contacts of its particle, and all with walls and frozen particles. */
bool pt_download_pinch(pt_engine *engine, pt_contact_record **records, uint32_t *count);

/* The caller frees the state. */
bool pt_download_state(pt_engine *engine, pt_state *state);

/* The particles on the host, in the device's order and with the removed among them. It starts zeroed, keeps
 * its memory from one download to the next, and refers to nothing in the engine. */
typedef struct pt_observed {
    bool is_reused; /* and so worth the time that locking its pages takes */
    pt_space space;
    pt_arrays arrays;       /* without the lists */
    size_t capacity, bytes; /* the first in particles */
    void *memory;
    void (*release)(void *memory);
} pt_observed;

size_t pt_observed_bytes(const pt_engine *engine); /* for each particle */

/* With velocities at the instant of the positions. Valid after pt_observe_engine, until the next step. */
bool pt_download_observed(pt_engine *engine, pt_observed *seen);
void pt_free_observed(pt_observed *seen);

/* What the overlaps of a state would do to its particles, with no damping. */
typedef struct pt_recoil {
    double speed;     /* that they would give the fastest; 0 if they are in balance */
    double bed_speed; /* that of a bed which springs apart much faster than it now moves, or 0 */
    double deepest;   /* in diameters of the smaller particle */
    uint32_t deepest_id;
} pt_recoil;

/* For an engine on the CPU. A packing that `is_placed`, and has taken no step, buckles if it is pressed very
 * deep, however well it is balanced. */
bool pt_measure_recoil(pt_engine *engine, bool is_placed, pt_recoil *recoil);

/* The engine's memory for so many particles, each with so many neighbours listed. */
double pt_estimate_bytes(const pt_model *model, double particles, double neighbours);

#endif
