/* Files. Each appears whole, by a rename. */
#ifndef PARTICLES_FILES_H
#define PARTICLES_FILES_H

#include "sim.h"

/* A snapshot, from which pt_scene_load goes on. */
pt_status pt_sim_save(pt_sim *sim, const char *path, pt_error *error);

/* The scene as YAML, with its edited gravity and coefficients, and this view. It starts where the scene did.
 * If that was a snapshot, its particles go to a file of the same name with .csv added, and its times count
 * from there. Meshes go beside it too. */
pt_status pt_sim_save_scene(const pt_sim *sim, const pt_view *view, const char *path, pt_error *error);

/* The particles as .csv, .vtp, .data or .dump, by the extension. */
pt_status pt_sim_export(pt_sim *sim, const char *path, pt_error *error);

/* Any file, such as a picture for a recorder. */
pt_status pt_save_bytes(const void *data, size_t size, const char *path, pt_error *error);

typedef struct pt_comparison {
    bool same;
    char report[1024]; /* names the worst particle and field */
} pt_comparison;

/* With a negative tolerance, every bit of state must agree. Otherwise positions, of every point of a clump
 * too, may differ by that many diameters, and velocities and rim speeds by that fraction of the rms speed. */
pt_status pt_compare(const pt_scene *a, const pt_scene *b, double tolerance, pt_comparison *result,
                     pt_error *error);

#endif
