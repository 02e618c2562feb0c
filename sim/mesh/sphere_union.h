/* The moments of a union of spheres, exact but for rounding. */
#ifndef PT_MESH_SPHERE_UNION_H
#define PT_MESH_SPHERE_UNION_H

#include "sim/mesh/moments.h"
#include "sim/mesh/power_cell.h"

#define PT_UNIT_SPHERE_VOLUME 4.1887902047863905

/* Adds them, about `origin`. No two spheres may be equal. False if there is no memory. */
bool pt_weigh_union(const pt_shape_sphere *spheres, uint32_t count, const double origin[3], pt_moments *sum);

/* Takes out the spheres that lie within another, and returns how many are left. */
uint32_t pt_drop_hidden_spheres(pt_shape_sphere *spheres, uint32_t count);

#endif
