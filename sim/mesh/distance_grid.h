/* The signed distance from a solid's surface, negative inside it, on a grid along its principal axes. */
#ifndef PT_MESH_DISTANCE_GRID_H
#define PT_MESH_DISTANCE_GRID_H

#include "sim/mesh/solid.h"

/* Points count from the first node along the axes, and all lengths are in cells. */
typedef struct pt_distance_grid {
    double origin[3], axes[3][3], cell; /* in the mesh's frame */
    size_t size[3], node_count;
    float *distances;
} pt_distance_grid;

/* Given its `axes`, and a `cell` that grows if the nodes would be too many. False if there is no memory. */
bool pt_fill_distance_grid(pt_arena *arena, const pt_mesh *mesh, const pt_solid *solid,
                           pt_distance_grid *grid);

void pt_node_of_grid(const pt_distance_grid *grid, size_t node, double point[3]);
void pt_leave_grid(const pt_distance_grid *grid, const double point[3], double in_mesh[3]);

/* Anywhere, though beyond the grid only roughly. */
double pt_signed_distance(const pt_distance_grid *grid, const double point[3]);
void pt_distance_gradient(const pt_distance_grid *grid, const double point[3], double gradient[3]);

/* A gap of under two cells may go unseen. False if there is no memory. */
bool pt_count_pieces(pt_arena *arena, const pt_distance_grid *grid, uint32_t *count);

#endif
