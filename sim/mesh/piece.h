/* A flat convex polygon: what cuts leave of a triangle, or the outline of a cell. */
#ifndef PT_MESH_PIECE_H
#define PT_MESH_PIECE_H

#include "kernels/physics/vec3.h"
#include "sim/base/bounds.h"

#define PT_MOST_PIECE_CORNERS 20 /* a hexagon that two boxes have cut has 18 */

typedef struct pt_piece {
    uint32_t count;
    double corners[PT_MOST_PIECE_CORNERS][3];
} pt_piece;

/* Keeps the part where `sign` times the coordinate is at most `sign` times the bound. */
void pt_cut_piece(pt_piece *piece, int axis, double sign, double bound);

/* Returns its area. `vector` is that along the normal about which the corners run anticlockwise. */
double pt_piece_area(const pt_piece *piece, double vector[3]);

void pt_add_moment(const pt_piece *piece, double moment[3]); /* its area times its centroid */

/* If some point of it is nearer to `point` than `nearest` is, that takes its place. */
void pt_find_nearer(const pt_piece *piece, const double point[3], double nearest[3]);

/* The convex hull of points as seen along z, less the corners whose triangles have under `least_area`. It
 * sorts the points, and is false if the hull has too many corners. */
bool pt_find_hull(double (*points)[3], size_t count, double least_area, pt_piece *hull);

#endif
