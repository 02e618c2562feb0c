/* Frames that show a clump as its member spheres. Each has a row with its own centre, radius and velocity,
 * and the clump's other columns. They follow one another in the shape's order, and no period parts them. */
#ifndef PT_IO_MEMBERS_H
#define PT_IO_MEMBERS_H

#include "sim/scene/columns.h"

/* False if there is no memory. Free `spheres` either way. */
bool pt_split_clumps(const pt_scene *scene, const pt_particle_table *whole, pt_particle_table *spheres);

/* The reverse, in place, and to within rounding. Gives the id of a particle whose rows are not those of one
 * of the scene's shapes in `damaged`, and false. */
bool pt_gather_clumps(const pt_scene *scene, pt_particle_table *table, uint32_t *damaged);

#endif
