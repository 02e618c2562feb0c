#ifndef PT_GRIDS_H
#define PT_GRIDS_H

#include "kernels/passes/grid.h"

/* The radii of an array of structs. */
typedef struct pt_radii {
    const void *records;
    size_t count, record_size, offset;
} pt_radii;

static inline float pt_radius_in(pt_radii radii, size_t index) {
    float radius = 0;
    memcpy(&radius, (const char *)radii.records + index * radii.record_size + radii.offset, sizeof radius);
    return radius;
}

/* A grid for each class of sizes. They have no cells until they are laid out. */
pt_grids pt_class_sizes(const bool periodic[3], pt_radii radii);

/* Over a domain, with cells that are wider than their largest particles by the margin. */
void pt_lay_out_grids(pt_grids *grids, const double lengths[3], double margin);

#endif
