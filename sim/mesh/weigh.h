/* The moments of a mesh's closed parts, by the divergence theorem. */
#ifndef PT_MESH_WEIGH_H
#define PT_MESH_WEIGH_H

#include "sim/mesh/solid.h"

/* Adds each part and takes off each cavity, so an overlap counts twice. `facings` gets the weight that each
 * triangle had. Returns whether the sum is surely that of the material. */
bool pt_weigh_solid(const pt_solid *solid, const pt_mesh *mesh, double *facings, pt_moments *sum);

#endif
