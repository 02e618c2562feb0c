/* Cutting a polygon into triangles. */
#ifndef PT_SIM_MESH_POLYGON_H
#define PT_SIM_MESH_POLYGON_H

#include "sim/base/arena.h"

#include <stdint.h>

/* Twice a triangle's area, as a vector along its normal. */
void pt_area_vector(const double a[3], const double b[3], const double c[3], double area[3]);

/* A corner from which a fan of triangles covers the polygon; or `count`, if it needs pt_clip_ears. */
uint32_t pt_hub_of_fan(double (*corners)[3], uint32_t count);

typedef struct pt_ears {
    uint32_t (*corners)[3]; /* numbered as in the polygon; NULL when out of memory */
    uint32_t count;
} pt_ears;

/* False if the polygon crosses itself. It may touch itself, as along a seam to a hole. */
bool pt_clip_ears(pt_arena *scratch, double (*corners)[3], uint32_t count, pt_ears *ears);

#endif
