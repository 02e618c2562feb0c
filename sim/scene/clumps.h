/* What the rest of a scene needs to know of its clumps. */
#ifndef PT_SCENE_CLUMPS_H
#define PT_SCENE_CLUMPS_H

#include "sim/scene/particle_shapes.h"

/* Makes the model's tables, once the shapes are read. */
bool pt_resolve_clumps(pt_scene *scene, pt_error *error);

/* The radius of the sphere that needs as short a time step, in units of the particle's own. A clump may touch
 * with all of its members at once, so each has only its share of the mass. */
double pt_stepping_radius(const pt_scene *scene, uint32_t shape);

/* Notes how hard the contacts of one face can brake a mobile particle of this shape. */
void pt_note_faces(const pt_scene *scene, uint32_t shape, pt_usage *used);

/* How far from a sphere's surface a contact's or bond's branch can reach, given the largest frozen radius. */
double pt_longest_branch(const pt_scene *scene, double largest_frozen);

#endif
