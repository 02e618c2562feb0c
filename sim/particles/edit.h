/* Edits, between steps. One that is refused changes nothing, and snapshots hold those made. */
#ifndef PARTICLES_EDIT_H
#define PARTICLES_EDIT_H

#include "sim.h"

/* The scene with the edits so far. Valid until the next edit. */
const pt_scene *pt_sim_scene(const pt_sim *sim);

/* Applies "PATH=VALUE" in order, as saving a snapshot and loading it with these overrides would. Any warnings
 * are those of pt_sim_scene. */
pt_status pt_sim_set(pt_sim *sim, const char *const *overrides, size_t count, pt_error *error);

/* What such a path now leads to, as JSON; "" gives the whole scene. Valid until the next call of this. */
pt_status pt_sim_get(pt_sim *sim, const char *path, const char **json, pt_error *error);

/* Sets a whole column, ordered by id: "position", "velocity", "spin", "orientation", "radius", "material",
 * "frozen", "group", "external_force" or "external_torque". The last two act until they are set again. The
 * type, width and count must be those of pt_sim_describe_column. */
pt_status pt_sim_set_column(pt_sim *sim, const pt_column *column, pt_error *error);

/* Likewise from the memory of the simulation's back end, where all writing to the data must have ended. */
pt_status pt_sim_set_device_column(pt_sim *sim, const pt_column *column, pt_error *error);

/* Each array has a row for each particle. All but the positions may be NULL. */
typedef struct pt_particles_def {
    size_t count;
    const double (*positions)[3];
    const double *radii; /* needed, unless a shape gives its own size */
    const double (*velocities)[3], (*spins)[3];
    const double (*orientations)[4]; /* of a shape: quaternions, with the real part first */
    const char *material;            /* may be NULL if the scene's particles are all of one */
    const char *shape;               /* one of the scene's `shapes`, or NULL for spheres */
    const char *group;               /* a new name or an old one */
    bool frozen;
    const double *temperatures; /* in kelvin, in a scene with heat */
} pt_particles_def;

/* Ids that follow one another. A bonded shape takes one for each of its spheres. */
typedef struct pt_id_range {
    uint32_t first, count;
} pt_id_range;

pt_particles_def pt_default_particles_def(void); /* in the group "added" */

/* They are checked as a scene's own are, and count as `emitted` in pt_stats. No id is given twice. `ids` may
 * be NULL. */
pt_status pt_sim_add_particles(pt_sim *sim, const pt_particles_def *def, pt_id_range *ids, pt_error *error);

/* In any order. They count as `removed` in pt_stats. An id that no particle has is refused. */
pt_status pt_sim_remove_particles(pt_sim *sim, const int64_t *ids, size_t count, pt_error *error);

/* These two leave the particles on the device. `key` is "friction" or "restitution". With no material named,
 * every material and pair gets the value. */
pt_status pt_sim_set_gravity(pt_sim *sim, const double gravity[3], pt_error *error);
pt_status pt_sim_set_coefficient(pt_sim *sim, const char *material, const char *key, double value,
                                 pt_error *error);

/* Adds up to `count` particles like the scene's own, at rest, in the free space nearest to a point. Their
 * group is "added". */
pt_status pt_sim_add_clump(pt_sim *sim, const double near[3], uint32_t count, pt_error *error);

/* The ball is a spherical wall named "dragged_ball". It appears in the free space nearest to a point, and is
 * smaller than asked if it must be. */
pt_status pt_sim_add_ball(pt_sim *sim, const double near[3], double radius, pt_error *error);
pt_status pt_sim_remove_ball(pt_sim *sim, pt_error *error);

/* False if there is none. */
bool pt_sim_ball(const pt_sim *sim, double centre[3], double *radius);

/* The steps that follow move the ball towards a point, to arrive in so many seconds. It goes no faster than
 * the particles can bear, keeps clear of other walls, and stops at a jam. In a snapshot, it is at rest. */
pt_status pt_sim_steer_ball(pt_sim *sim, const double to[3], double seconds, pt_error *error);

/* Back to the scene's first state and walls. Gravity and coefficients stay as their own two calls set
 * them, unless there has been an edit that restarts: see docs/library.md. */
pt_status pt_sim_rewind(pt_sim *sim, pt_error *error);

#endif
