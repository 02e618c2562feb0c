/* The material of a mesh: its closed parts, which may overlap, less their cavities. */
#ifndef PT_MESH_SOLID_H
#define PT_MESH_SOLID_H

#include "sim/mesh/moments.h"
#include "sim/mesh/parts.h"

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
const pt_parts *pt_parts_of(const pt_solid *solid);

/* For a triangle of a part: 1 if its normal points out of the part or into a cavity, -1 if the other way, and
 * 0 if it bounds nothing. Triangles that lie on each other share that. */
double pt_facing_of(const pt_solid *solid, uint32_t triangle);

/* Adds the line's crossings, which count as `facings` says. It has none if it slips through a crack. */
void pt_pierce_solid(const pt_solid *solid, const double *facings, const pt_line *line, pt_crossings *found);

#endif
