/* libparticles: the discrete element method on a GPU or a CPU, with the same bits from both.
 *
 *   pt_scene   what to simulate, and its particles at the first step. Read-only once loaded.
 *   pt_sim     a scene in motion. It borrows its scene, and shares nothing with other simulations.
 *
 * Units are SI. The library never prints or exits: a call that can fail returns a status and fills the
 * caller's pt_error. Start a definition from its pt_default_ function, so that fields added later are set. */
#ifndef PARTICLES_H
#define PARTICLES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

const char *pt_version(void);

typedef enum pt_status {
    PT_OK,
    PT_BAD_INPUT, /* a scene, file or option was refused */
    PT_UNSTABLE,  /* the run cannot go on; only pt_sim_free is left to call */
    PT_FAILED     /* memory, disk or GPU */
} pt_status;

typedef struct pt_error {
    pt_status status;
    char message[2048];
} pt_error;

/* ---- Scenes ---- */

typedef struct pt_builtin {
    const char *name;
    const char *yaml; /* its first line is a comment that describes it */
} pt_builtin;

/* NULL past the last. The first is the default scene. */
const pt_builtin *pt_builtin_at(size_t index);
const pt_builtin *pt_builtin_named(const char *name);

typedef struct pt_scene pt_scene;

typedef struct pt_scene_def {
    const char *source;           /* a built-in name, a YAML file or a snapshot; NULL for the default scene */
    const char *yaml;             /* if set, the scene's text, and `source` only names it in messages */
    const char *const *overrides; /* "PATH=VALUE", applied in order */
    size_t override_count;
    uint64_t count; /* resize the grains of the fills to give about this many particles; 0 leaves them */
} pt_scene_def;

pt_scene_def pt_default_scene_def(void);
pt_status pt_scene_load(const pt_scene_def *def, pt_scene **scene, pt_error *error);
void pt_scene_free(pt_scene *scene);

/* Things that are allowed but probably not meant. NULL past the last. */
const char *pt_scene_warning(const pt_scene *scene, size_t index);

typedef struct pt_material_info {
    const char *name;
    uint64_t particles;
    double mass;
} pt_material_info;

/* Two materials that can meet, with the coefficients that their contacts use. */
typedef struct pt_pair_info {
    const char *between[2];
    size_t count;
    const char *keys[8];
    double values[8];
} pt_pair_info;

typedef struct pt_scene_info {
    const char *model; /* "hertz" or "linear" */
    uint64_t step, particles, frozen;
    double time, mass, min_radius, max_radius;
    double dt, dt_limit;     /* the limit is infinite with no mobile particle */
    double expected_speed;   /* of the fastest particle, after the longest fall */
    double expected_overlap; /* in diameters, in a head-on impact at that speed */
    double memory_bytes;     /* an estimate for a settled bed, on the device that runs it */
    size_t material_count, pair_count, wall_count;
    const pt_material_info *materials;
    const pt_pair_info *pairs;
    const char *const *wall_names;
} pt_scene_info;

/* Lives as long as the scene. */
const pt_scene_info *pt_scene_describe(const pt_scene *scene);

/* ---- Simulations ---- */

typedef enum pt_backend { PT_BACKEND_AUTO, PT_BACKEND_CUDA, PT_BACKEND_CPU } pt_backend;

/* These change the speed of a run, and never its result. */
typedef struct pt_sim_def {
    pt_backend backend;
    int device;     /* which GPU */
    int threads;    /* on the CPU; 0 takes every core */
    int block_size; /* particles handed out at once: 32 to 256 in steps of 32, or 0 for the default */
    double skin;    /* neighbour margin, 0 to 2 mean diameters; negative for the default */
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
} pt_sim_info;

pt_sim_info pt_sim_describe(const pt_sim *sim);

/* The load of the grains on a wall, in world axes. */
typedef struct pt_wall_load {
    double force[3], torque[3];
} pt_wall_load;

typedef struct pt_stats {
    uint64_t step, count, contacts, emitted, removed, lost;
    double time, mass, kinetic_energy, rotational_energy;
    double max_overlap; /* between particles, in diameters of the smaller */
    double max_speed;
    const pt_wall_load *wall_loads; /* in scene order; valid until the simulation is next used */
} pt_stats;

pt_status pt_sim_stats(pt_sim *sim, pt_stats *stats, pt_error *error);

typedef struct pt_particle {
    double position[3];
    float velocity[3], spin[3]; /* at the same instant as the position */
    float radius;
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

/* ---- Files. Each appears whole, by a rename. ---- */

/* A snapshot, from which pt_scene_load goes on. */
pt_status pt_sim_save(pt_sim *sim, const char *path, pt_error *error);

/* The particles as .csv, .vtp, .data or .dump, by the extension. */
pt_status pt_sim_export(pt_sim *sim, const char *path, pt_error *error);

typedef struct pt_comparison {
    bool same;
    char report[1024]; /* names the worst particle and field */
} pt_comparison;

/* With a negative tolerance, every bit of state must agree. Otherwise positions may differ by that many
 * diameters, and velocities and rim speeds by that fraction of the rms speed. */
pt_status pt_compare(const pt_scene *a, const pt_scene *b, double tolerance, pt_comparison *result,
                     pt_error *error);

enum { PT_FORMAT_VTP = 1, PT_FORMAT_CSV = 2, PT_FORMAT_DUMP = 4 };

/* Writes the output folder of one run. */
typedef struct pt_recorder pt_recorder;

typedef struct pt_recorder_def {
    const char *folder;
    unsigned formats; /* PT_FORMAT_ flags */
    bool replace;     /* an earlier run's files; otherwise a folder that has any is refused */
} pt_recorder_def;

pt_recorder_def pt_default_recorder_def(void);
pt_status pt_recorder_open(pt_sim *sim, const pt_recorder_def *def, pt_recorder **recorder, pt_error *error);
pt_status pt_record_frame(pt_recorder *recorder, pt_error *error);
pt_status pt_record_stats(pt_recorder *recorder, pt_error *error);
pt_status pt_record_final(pt_recorder *recorder, pt_error *error);

/* Completes the index of frames and frees the recorder. Call it after a failure too. */
pt_status pt_recorder_close(pt_recorder *recorder, pt_error *error);

#ifdef __cplusplus
}
#endif

#endif
