/* A simulation, and what this folder offers those above it. */
#ifndef PT_SIM_H
#define PT_SIM_H

#include "kernels/engine/columns.h"
#include "sim/base/file.h"
#include "sim/base/pages.h"
#include "sim/io/formats.h"
#include "sim/scene/columns.h"

struct pt_sim {
    const pt_scene *origin;
    pt_scene *reloaded;    /* by the last edit that was made as a restart is, or NULL */
    const pt_scene *scene; /* the later of those two, or `edited` if there is a draft or a driven wall */
    pt_scene edited;
    bool is_edited;
    uint64_t rearrangements; /* reloads that have changed the files or columns of a recording */
    pt_engine engine;
    pt_ledger ledger;
    uint64_t first_blocked_step;
    uint32_t first_blocked;
    pt_no_gpu no_gpu;

    /* What was last observed, so that a frame and a row of statistics at one step cost one pass. */
    bool observed;
    pt_totals totals;
    double (*loads)[PT_LOAD_PARTS];
    pt_wall_load *wall_loads;
    pt_mean_load *mean_loads;
    pt_wall_state *wall_states;
    double *wall_heat, *sink_masses;
    pt_probe_tally *probe_tallies;
    pt_probe_reading *probes;
    pt_emitted *emitted;
    uint64_t *intact, *broken;
    pt_bond_counts *bond_counts;
    pt_particle_table table;
    void *columns[PT_COLUMN_SOURCES]; /* that pt_sim_column has given */
    pt_contact_force *contacts;
    char *json;     /* from pt_sim_get */
    void *cells;    /* of the map or field that was last fetched */
    pt_arena arena; /* for the tables whose sizes the scene fixes */
};

/* sim.c. The second is pt_sim_create, on a GPU that is shared if one is given. It leaves a simulation that
 * failed to start for the caller to look at, and free. */
bool pt_check_sim_def(const pt_sim_def *def, pt_error *error);
pt_status pt_start_sim(const pt_scene *scene, const pt_sim_def *def, pt_shared_gpu *gpu, pt_sim **started,
                       pt_error *error);

/* load.c. The scene of a YAML file with the particles of a .vtp file in place of its own, at the step and
 * time of `frame`. It borrows the meshes of `first`, if that is given. */
bool pt_load_with_frame(const char *path, const pt_frame *frame, const char *frame_path,
                        const pt_scene *first, pt_scene **scene, pt_error *error);

/* A change of the particles in a scene that is being loaded, before its laws and time step are resolved. */
typedef struct pt_change {
    bool (*make)(pt_scene *scene, const void *context, pt_error *error);
    const void *context;
} pt_change;

/* load.c. The scene that a snapshot of the simulation in this state would give. It takes the state. `change`
 * may be NULL. */
bool pt_load_with_state(const pt_sim *sim, pt_state *state, const pt_scene_def *def, const pt_change *change,
                        pt_scene **scene, pt_error *error);

/* The scene whose state the simulation last started from. */
static inline const pt_scene *pt_base_scene(const pt_sim *sim) {
    return sim->reloaded != NULL ? sim->reloaded : sim->origin;
}

/* reload.c. The simulation goes on with that scene. */
pt_status pt_reload(pt_sim *sim, const pt_scene_def *def, const pt_change *change, pt_error *error);

/* reload.c. Likewise, but the particles then have the velocities and spins that were seen before, or new ones
 * their own. */
pt_status pt_change_particles(pt_sim *sim, pt_change change, pt_error *error);

/* tables.c. In the draft's arena, with space for one more. NULL if there is no memory. */
void *pt_copy_table(pt_scene *draft, const void *from, size_t count, size_t size);

/* tables.c. The simulation takes the scene, or goes back to its origin for NULL, with no draft. The engine is
 * not told. A failure changes nothing. */
bool pt_take_scene(pt_sim *sim, pt_scene *reloaded, pt_error *error);
void pt_set_ledger(pt_sim *sim, const pt_ledger *ledger); /* takes a copy */

/* status.c. Fills the error from the device's failure or the engine's fault. */
pt_status pt_sim_failure(pt_sim *sim, pt_error *error);

/* pinch.c. Whether the particle of the engine's fault, which is at `place`, is crushed between two things
 * that cannot give way. Each is a wall's index, or the number of walls for frozen particles; the lower comes
 * first. */
bool pt_find_pinch(pt_sim *sim, const double place[3], uint32_t jaws[2]);

/* memory.c. `text` has no data if the source could not be read. `count` is as in pt_scene_def. */
void pt_explain_failed_load(const pt_scene *scene, const char *source, pt_bytes text, uint64_t count,
                            double program_bytes, pt_error *error);
double pt_program_bytes(void); /* the address space in use, and the stacks of the threads to come */
bool pt_could_hold_source(const char *path);     /* as pt_could_hold, for a snapshot and its decoded copy */
double pt_expected_bytes(const pt_scene *scene); /* the engine's, once all is a settled bed */
double pt_expected_spheres(const pt_scene *scene);
double pt_main_memory_of_run(double engine_bytes, bool on_gpu);
bool pt_might_fit(pt_device *device, const pt_scene *scene); /* if it plainly cannot, the device fails */
void pt_explain_shortage(const pt_sim *sim, pt_shortage shortage, pt_error *error);
pt_status pt_sim_lacks(const pt_sim *sim, size_t bytes, pt_error *error); /* main memory, but can go on */

/* wall_states.c. Fills `wall_states`, once the simulation is observed. */
void pt_read_wall_states(pt_sim *sim);

/* wall_loads.c. Fills `wall_loads` and `mean_loads`, once the simulation is observed. */
bool pt_read_wall_loads(pt_sim *sim);

/* probe_readings.c. Fills `probes`, once the simulation is observed. */
bool pt_read_probes(pt_sim *sim);

/* readings.c */
bool pt_observe_sim(pt_sim *sim);
void pt_forget_observed(pt_sim *sim);

/* Fills the simulation's table, unless that is up to date. */
bool pt_fetch_particles(pt_sim *sim, pt_error *error);

/* Puts a copy in the order of the ids, on any thread. False if there is no memory. The table keeps its memory
 * for the next call. */
bool pt_order_particles(const pt_observed *seen, pt_particle_table *table);

/* columns.c. A column of the simulation, with its count but no data. */
typedef struct pt_found_column {
    pt_column column;
    uint32_t source; /* as in pt_column_args */
} pt_found_column;

bool pt_find_sim_column(const pt_sim *sim, const char *name, pt_found_column *found, pt_error *error);

/* contacts.c. As pt_order_particles, but NULL if there is no memory, and the caller frees them. */
pt_contact_force *pt_order_contacts(pt_contact_record *records, uint32_t count);

/* edit.c. An edit is made between steps, in a draft: a copy that then replaces the scene. It has its own
 * materials, pairs and walls, with space for one more wall, and shares all else. */
bool pt_draft_scene(const pt_scene *from, pt_scene *draft, pt_error *error);

/* The base scene, but with the present gravity and coefficients. */
bool pt_draft_start(const pt_sim *sim, pt_scene *draft, pt_error *error);

/* Resolves the draft and makes it the simulation's scene, or frees it. The device is not told. */
bool pt_adopt_draft(pt_sim *sim, pt_scene *draft, pt_error *error);

/* Puts the driven walls of the simulation's scene where the engine has them. */
void pt_note_drives(pt_sim *sim);

bool pt_check_vector(const char *what, const double vector[3], pt_error *error);

/* Puts the engine in a state, and takes a copy of the ledger. */
pt_status pt_restore(pt_sim *sim, const pt_state *state, const pt_ledger *ledger, pt_error *error);

/* export.c */
typedef struct pt_format {
    const char *name;
    unsigned flag; /* 0 for a format that only an export writes */
    const char *extension;
    pt_frame_writer *write;
} pt_format;

/* The first so many are tables of particles. The rest have only a name and a flag. */
#define PT_FORMAT_COUNT 4
extern const pt_format pt_formats[];

bool pt_write_particles(const pt_format *format, const pt_scene *scene, const pt_particle_table *table,
                        const char *path, pt_error *error);

#endif
