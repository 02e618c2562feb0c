/* Simulations: stepping one, and reading it. */
#ifndef PARTICLES_SIM_H
#define PARTICLES_SIM_H

#include "view.h"

typedef enum pt_backend { PT_BACKEND_AUTO, PT_BACKEND_CUDA, PT_BACKEND_CPU } pt_backend;

/* These change the speed of a run, and never its result. */
typedef struct pt_sim_def {
    pt_backend backend;
    int device;     /* which GPU */
    int threads;    /* on the CPU; 0 takes every core */
    int block_size; /* particles handed out at once: 32 to 256 in steps of 32, or 0 for the default */
    double skin;    /* neighbour margin, 0 to 2 mean diameters; negative to follow the flow */
} pt_sim_def;

typedef struct pt_sim pt_sim;

pt_sim_def pt_default_sim_def(void);
pt_status pt_sim_create(const pt_scene *scene, const pt_sim_def *def, pt_sim **sim, pt_error *error);
void pt_sim_free(pt_sim *sim);

/* Returns once the steps are done. */
pt_status pt_sim_advance(pt_sim *sim, uint64_t steps, pt_error *error);

typedef struct pt_sim_info {
    pt_backend backend;     /* never PT_BACKEND_AUTO */
    const char *device;     /* in words */
    const char *why_no_gpu; /* set when PT_BACKEND_AUTO fell back to the CPU */
    uint64_t step, particles, rebuilds, peak_bytes;
    double time;
    uint64_t first_lost_step; /* when a particle first left the domain in this simulation, or 0 */
    uint32_t first_lost_id;
    int gpu, threads;            /* as in pt_sim_def, for the back end in use */
    uint64_t first_blocked_step; /* when an emitter first found no free space in this simulation, or 0 */
    const char *first_blocked_emitter;
    const char *
        first_cutting_wall; /* that started or appeared over a fifth of a radius inside a particle, or NULL */
    uint64_t first_cut_step;
    uint32_t first_cut_id;
    uint64_t lost;          /* particles that have left the domain, as in pt_stats */
    uint64_t unstable_step; /* that the message names, once a call has given PT_UNSTABLE */
} pt_sim_info;

pt_sim_info pt_sim_describe(const pt_sim *sim);

/* The load of the particles on a wall, in world axes. */
typedef struct pt_wall_load {
    double force[3], torque[3];
} pt_wall_load;

/* Of the point that a wall turns about, or of any point if it does not turn. */
typedef struct pt_wall_state {
    double shift[3];             /* from where the scene puts it */
    double turn[4];              /* likewise, as a quaternion with its real part first */
    double velocity[3], spin[3]; /* without that of a belt's surface */
} pt_wall_state;

/* Over every step since pt_sim_restart_means. Before the first of them, the values of the instant. */
typedef struct pt_mean_load {
    double force[3], torque[3];
    double power, heat; /* that the wall gives to the particles, in W */
} pt_mean_load;

/* But for the packing, of the particles whose centres are in a probe. The means are NaN when there are none.
 */
typedef struct pt_probe_reading {
    uint64_t count;
    double mass;
    double packing;                  /* the share of the region that particles fill, those that it cuts too */
    double coordination;             /* the particles that each mobile one touches */
    double position[3], velocity[3]; /* means by mass */

    /* Each is NaN unless the probe asks for it. */
    double stress[6]; /* xx, yy, zz, xy, xz, yz, with compression positive */
    double lacey;
    double slope; /* in degrees */

    double temperature; /* the mean by heat capacity; NaN in a scene with no heat */
} pt_probe_reading;

/* What an emitter has given so far. */
typedef struct pt_emitted {
    uint64_t count;
    double mass;
    double shortfall; /* what it owes for want of free space: in kg for a mass_rate, or in particles */
} pt_emitted;

/* The bonds of one entry of the scene's `bonds`. Those of a particle that is gone count as neither. */
typedef struct pt_bond_counts {
    uint64_t intact, broken;
} pt_bond_counts;

typedef struct pt_stats {
    uint64_t step, count, contacts, emitted, removed, lost;
    double time, mass, kinetic_energy, rotational_energy;
    double max_overlap; /* between particles, in diameters of the smaller */
    double max_speed;
    const pt_wall_load
        *wall_loads; /* in scene order; valid until the simulation is next used, as are the rest */
    const double *sink_masses;
    const pt_probe_reading *probes;
    const pt_emitted *emitters;
    const pt_mean_load *mean_loads;
    const pt_wall_state *wall_states;

    /* In a scene with bonds. A fragment is a set of particles that they join, or a loose one. */
    const pt_bond_counts *bonds;
    uint64_t fragments;
    double largest_fragment; /* its mass */
} pt_stats;

pt_status pt_sim_stats(pt_sim *sim, pt_stats *stats, pt_error *error);

/* The mean loads start anew with the next step. A recorder calls this after each row. */
void pt_sim_restart_means(pt_sim *sim);

/* Positions and directions are those of the wall as the scene gives it, before any motion. */
typedef struct pt_map_cell {
    double position[3];
    double area; /* in all tiles */
    double value[PT_MAP_QUANTITIES];
    double traction[3]; /* the mean force over the area: pressure and shear together */
} pt_map_cell;

typedef struct pt_wall_map {
    double seconds; /* that it covers so far; with none, all values are 0 */
    size_t count;
    const pt_map_cell *cells; /* valid until the next map or field is fetched */
} pt_wall_map;

/* `index` is among the scene's maps. */
pt_status pt_sim_wall_map(pt_sim *sim, size_t index, pt_wall_map *map, pt_error *error);

/* Means over time. A cell that no particle has reached has zeros. */
typedef struct pt_mean_field_cell {
    double position[3];
    double packing, velocity[3], granular_temperature;
    double stress[6]; /* as in pt_probe_reading */
} pt_mean_field_cell;

/* Its members are as in pt_wall_map. */
typedef struct pt_mean_field {
    double seconds;
    size_t count;
    const pt_mean_field_cell *cells;
} pt_mean_field;

pt_status pt_sim_mean_field(pt_sim *sim, size_t index, pt_mean_field *field, pt_error *error);

typedef struct pt_particle {
    double position[3];
    float velocity[3], spin[3]; /* at the same instant as the position */
    float radius;               /* of a clump, that of a sphere of its volume */
    uint32_t id;
    uint32_t material; /* an index into the scene's materials */
    bool frozen;
} pt_particle;

typedef struct pt_frame {
    uint64_t step;
    double time;
    size_t count;
    const pt_particle *particles; /* by id; valid until the simulation is next used */
} pt_frame;

pt_status pt_sim_frame(pt_sim *sim, pt_frame *frame, pt_error *error);

/* The per-particle columns of this scene: "id", "position", "group", "age" and so on. NULL past the last.
 * "external_force" and "external_torque" can always be read, and are listed once they have been set. */
const char *pt_sim_column_name(const pt_sim *sim, size_t index);

/* Ordered by id. Every column that is fetched stays valid until the simulation next steps or is edited. */
pt_status pt_sim_column(pt_sim *sim, const char *name, pt_column *column, pt_error *error);

/* As above, but with no data, and so at no cost. */
pt_status pt_sim_describe_column(const pt_sim *sim, const char *name, pt_column *column, pt_error *error);

/* Into the caller's main memory, which must have just the `bytes` that the column takes. */
pt_status pt_sim_copy_column(pt_sim *sim, const char *name, void *to, size_t bytes, pt_error *error);

/* A copy in the memory of the simulation's back end, which the caller may also write to. */
typedef struct pt_device_column {
    pt_column column;
    pt_backend backend; /* never PT_BACKEND_AUTO */
    int gpu;
} pt_device_column;

/* The copy is complete on return. It is the caller's, outlives the simulation, and may be freed on any
 * thread. */
pt_status pt_sim_device_column(pt_sim *sim, const char *name, pt_device_column **column, pt_error *error);
void pt_device_column_free(pt_device_column *column);

/* One contact, with the forces on the particle `id`. */
typedef struct pt_contact_force {
    double ends[2][3]; /* the two centres; for a wall, the centre and the point */
    double point[3];
    float normal_force[3], tangential_force[3];
    float force; /* the normal force's size; negative where it pulls */
    float overlap;
    uint32_t id;
    int32_t partner; /* an id, or -1 for a wall */
    int32_t wall;    /* an index into the scene's walls, or -1 for a particle */
    int32_t bond;    /* an index into the scene's bonds, or -1 for a contact */
} pt_contact_force;

typedef struct pt_contact_forces {
    size_t count;
    const pt_contact_force *contacts; /* each once, by id; valid until the simulation is next used */
} pt_contact_forces;

pt_status pt_sim_contacts(pt_sim *sim, pt_contact_forces *forces, pt_error *error);

#endif
