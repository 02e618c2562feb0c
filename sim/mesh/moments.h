/* The moments of a volume, and the places where a line enters and leaves it. */
#ifndef PT_MESH_MOMENTS_H
#define PT_MESH_MOMENTS_H

#include "kernels/physics/vec3.h"

/* The integral of p pᵀ with p = (x, y, z, 1), so the last entry is the volume. */
typedef struct pt_moments {
    double of[4][4];
} pt_moments;

/* `last` is 1 for a mass at a point, and 0 for a spread along a direction. */
void pt_add_moments(pt_moments *sum, double weight, const double vector[3], double last);

typedef struct pt_line {
    double point[3], way[3]; /* `way` is a unit vector along no axis */
} pt_line;

/* What changes at a place on a line: whether there is material, and how often the moments count it. */
typedef struct pt_crossing {
    double at, counted;
    int material;
    uint32_t number; /* breaks ties */
} pt_crossing;

typedef struct pt_crossings {
    pt_crossing *list;
    size_t count, capacity;
    bool lacks_memory;
} pt_crossings;

void pt_add_crossing(pt_crossings *found, pt_crossing crossing);
void pt_add_chord(pt_crossings *found, double from, double to); /* of a convex shape, if `from` is less */
void pt_sort_crossings(pt_crossings *found, size_t first);

#endif
