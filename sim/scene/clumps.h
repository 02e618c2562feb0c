/* What the rest of a scene needs to know of its clumps. */
#ifndef PT_SCENE_CLUMPS_H
#define PT_SCENE_CLUMPS_H

#include "sim/scene/particle_shapes.h"

/* The radius of the sphere that needs as short a time step, in units of the particle's own. A clump may touch
 * with all of its members at once, so each has only its share of the mass. */
double pt_stepping_radius(const pt_scene *scene, uint32_t shape);

/* How far from a sphere's surface the branch of a contact or bond can reach, given the largest frozen radius.
 */
double pt_longest_branch(const pt_scene *scene, double largest_frozen);

#endif
