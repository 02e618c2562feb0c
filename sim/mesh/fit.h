/* Fits spheres to a solid. All lengths are in the cells of its grid, and all results are the same on every
 * machine. */
#ifndef PT_MESH_FIT_H
#define PT_MESH_FIT_H

#include "sim/base/numbers.h"
#include "sim/mesh/distance_grid.h"
#include "sim/mesh/sphere_union.h"

#define PT_MAX_SHAPE_SPHERES 4096U

typedef struct pt_fit_target {
    pt_distance_grid grid;
    double volume;
    size_t point_count;
    double (*points)[3]; /* spread evenly through it */
} pt_fit_target;

typedef struct pt_cluster {
    uint32_t count;
    pt_shape_sphere spheres[PT_MAX_SHAPE_SPHERES];
} pt_cluster;

static inline double pt_radius_of_volume(double volume) {
    return pt_cube_root(volume / PT_UNIT_SPHERE_VOLUME);
}

/* fit_clump.c. At most so many overlapping spheres, in one piece, whose union is like the solid and has about
 * its volume. False if there is no memory. */
bool pt_fit_clump(pt_arena *arena, const pt_fit_target *target, uint32_t most, pt_cluster *cluster);

/* fit_packing.c. So many equal spheres that fill the solid, pressed slightly together. */
void pt_fit_packing(const pt_fit_target *target, uint32_t count, pt_cluster *cluster);

/* fit_joints.c. Moves spheres until they are one piece, in which neighbours' centres are at most `reach`
 * times the sum of their radii apart. */
void pt_join_cluster(pt_cluster *cluster, double reach);

#endif
