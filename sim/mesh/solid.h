/* The material of a mesh: its closed parts, which may overlap, less their cavities. */
#ifndef PT_MESH_SOLID_H
#define PT_MESH_SOLID_H

#include "kernels/physics/mesh.h"
#include "sim/base/arena.h"

/* Bits, so that they make sets. Where parts overlap, one may be an obstacle and the other its vessel. */
typedef enum pt_side { PT_OUTSIDE = 1, PT_IN_ONE_PART = 2, PT_IN_OVERLAP = 4, PT_IN_CAVITY = 8 } pt_side;
#define PT_IN_MATERIAL ((unsigned)(PT_IN_ONE_PART | PT_IN_OVERLAP))
#define PT_ALL_SIDES (PT_OUTSIDE | PT_IN_MATERIAL | PT_IN_CAVITY)

typedef struct pt_solid pt_solid;

/* `size` is the mesh's longest side. Gives NULL if no part is closed, and false if there is no memory. */
bool pt_find_solid(pt_arena *arena, const pt_mesh *mesh, double size, const pt_solid **solid);

/* Points are in the mesh's own frame. Threads may share a solid. */
pt_side pt_side_of_solid(const pt_solid *solid, const double point[3]);
pt_bounds pt_solid_bounds(const pt_solid *solid);

#endif
