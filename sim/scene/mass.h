/* The volume, centre, inertia and area of walls. They need only the walls' geometry, and change nothing. */
#ifndef PT_SCENE_MASS_H
#define PT_SCENE_MASS_H

#include "sim/mesh/moments.h"
#include "sim/scene/scene.h"

/* For a density of 1. The inertia is about the centre and in the world's axes, before any motion. */
typedef struct pt_mass_properties {
    double volume, center[3], inertia[3][3];
} pt_mass_properties;

/* From moments that are taken about `origin`, and have a volume. */
pt_mass_properties pt_mass_from_moments(pt_moments moments, const double origin[3]);

/* Of the union of the closed shapes among these walls. Open ones add nothing, so all is 0 if none is closed.
 * Tells which are, in `is_closed`. False if there is no memory. */
bool pt_mass_of_walls(pt_scene *scene, const uint32_t *walls, uint32_t count, pt_mass_properties *found,
                      bool *is_closed);

/* One side of its surface, in one tile. For a plane, about that of its section of the first tile. */
double pt_area_of_wall(const pt_scene *scene, uint32_t wall);

#endif
