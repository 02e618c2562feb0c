/* Edits, between steps. One that is refused changes nothing, and snapshots hold those made. */
#ifndef PARTICLES_EDIT_H
#define PARTICLES_EDIT_H

#include "sim.h"

/* The scene with the edits so far. Valid until the next edit. */
const pt_scene *pt_sim_scene(const pt_sim *sim);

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

/* Back to the scene's first state and walls. Gravity and coefficients stay as edited. */
pt_status pt_sim_rewind(pt_sim *sim, pt_error *error);

#endif
