#ifndef PT_SIM_H
#define PT_SIM_H

#include "kernels/engine/engine.h"
#include "sim/base/file.h"
#include "sim/base/pages.h"
#include "sim/scene/columns.h"

typedef struct pt_steering {
    bool moving;
    double to[3];
    double displacement, clearance; /* m */
    bool held;                      /* by particles that cannot give way */
} pt_steering;

struct pt_sim {
    const pt_scene *origin;
    const pt_scene *scene; /* the origin, until there is an edit */
    pt_scene edited;
    pt_steering ball;
    pt_engine engine;
    pt_ledger ledger;
    uint64_t first_blocked_step;
    uint32_t first_blocked;
    pt_no_gpu no_gpu;

    /* What was last observed, so that a frame and a row of statistics at one step cost one pass. */
    bool observed;
    pt_totals totals;
    pt_wall_load *wall_loads;
    double *sink_masses;
    pt_probe_tally *probe_tallies;
    pt_probe_reading *probes;
    pt_emitted *emitted;
    pt_particle_table table;
    void *columns[PT_MAX_COLUMNS]; /* that pt_sim_column has given */
    pt_contact_force *contacts;
    pt_arena arena; /* for the tables whose sizes the scene fixes */
};

/* Fills the error from the device's failure or the engine's fault. */
pt_status pt_sim_failure(const pt_sim *sim, pt_error *error);

/* memory.c. `text` has no data if the source could not be read. `count` is as in pt_scene_def. */
void pt_explain_failed_load(const pt_scene *scene, const char *source, pt_bytes text, uint64_t count,
                            double program_bytes, pt_error *error);
double pt_program_bytes(void); /* the address space in use, and the stacks of the threads to come */
bool pt_could_hold_source(const char *path); /* as pt_could_hold, for a snapshot and its decoded copy */
bool pt_might_fit(pt_device *device, const pt_scene *scene); /* if it plainly cannot, the device fails */
void pt_explain_shortage(const pt_sim *sim, pt_shortage shortage, pt_error *error);
pt_status pt_sim_lacks(const pt_sim *sim, size_t bytes, pt_error *error); /* main memory, but can go on */

/* steering.c. Whether a sphere is in the domain and `clearance` away from the walls, the ball apart. */
bool pt_is_clear_of_walls(const pt_sim *sim, const double centre[3], double radius, double clearance);

/* One step, in which the ball moves. */
bool pt_step_with_ball(pt_sim *sim);

/* readings.c */
bool pt_observe_sim(pt_sim *sim);
void pt_forget_observed(pt_sim *sim);

/* Fills the simulation's table, unless that is up to date. */
bool pt_fetch_particles(pt_sim *sim, pt_error *error);

/* These put copies in the order of the ids, on any thread. False or NULL if there is no memory. The table
 * keeps its memory for the next call, and the caller frees the contacts. */
bool pt_order_particles(const pt_observed *seen, pt_particle_table *table);
pt_contact_force *pt_order_contacts(pt_contact_record *records, uint32_t count);

#endif
