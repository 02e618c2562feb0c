/* The power cell of a sphere among others: the convex region in which it, and no other, counts for their
 * union. Two cells meet in the plane of the circle where their spheres do. */
#ifndef PT_MESH_POWER_CELL_H
#define PT_MESH_POWER_CELL_H

#include "kernels/physics/vec3.h"
#include "sim/base/bounds.h"

typedef struct pt_shape_sphere {
    double centre[3], radius;
} pt_shape_sphere;

static inline double pt_distance_squared(const double a[3], const double b[3]) {
    double apart[3];
    pt_sub3(a, b, apart);
    return pt_dot3(apart, apart);
}

/* Its corners run anticlockwise about the normal, which points out. */
typedef struct pt_cell_face {
    double normal[3], offset;
    size_t first, count; /* among the corners */
} pt_cell_face;

/* From the sphere's centre, in its radii. A zeroed one is ready for use, and its memory serves again. */
typedef struct pt_power_cell {
    pt_cell_face *faces;
    double (*corners)[3];
    size_t face_count, corner_count, face_capacity, corner_capacity;
    pt_bounds bounds;
    bool lacks_memory;
} pt_power_cell;

/* As much of it as lies in a cube around the sphere. Of two equal spheres, both get the whole cell. */
void pt_find_power_cell(const pt_shape_sphere *spheres, uint32_t count, uint32_t own, pt_power_cell *cell);
void pt_free_power_cell(pt_power_cell *cell);

#endif
