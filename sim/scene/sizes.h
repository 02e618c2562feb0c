/* The sizes of the particles of a group or an emitter. */
#ifndef PT_SIZES_H
#define PT_SIZES_H

#include "sim/yaml/values.h"

#include <stdio.h>

/* One size is a uniform range with no width. */
typedef enum pt_sizes_kind {
    PT_SIZES_UNIFORM,
    PT_SIZES_LOGNORMAL,
    PT_SIZES_DISCRETE,
    PT_SIZES_SIEVE
} pt_sizes_kind;

/* A class of particles: those of this radius or, for a sieve, those between the row before and this one. */
typedef struct pt_size_row {
    double radius;
    double fraction; /* of the mass: in the class or, for a sieve, passing */
    double share;    /* by number, among the particles of this class and the finer ones */
} pt_size_row;

typedef struct pt_sizes {
    double smallest, largest; /* radii; no particle is outside them */
    pt_sizes_kind kind;
    double median, sigma; /* lognormal */
    pt_size_row *rows;    /* discrete and sieve; the finest is first */
    size_t row_count;
} pt_sizes;

/* From the `radius` or `diameter` of an entry. */
bool pt_read_sizes(pt_arena *arena, const pt_node *entry, pt_sizes *sizes, pt_error *error);

/* As "radius: ..." or "diameter: ...", on one line with no line end, to read back to the same bits. */
void pt_write_sizes(const pt_sizes *sizes, FILE *stream);

/* The radius of the particle with this number. `key` is the stream of its group, for pt_subkey. */
float pt_draw_radius(const pt_sizes *sizes, uint64_t key, uint64_t index);

static inline bool pt_has_classes(const pt_sizes *sizes) {
    return sizes->row_count > 1;
}

/* For sizes in classes: the radius that this share of the particles, by number, exceeds. */
float pt_radius_exceeded_by(const pt_sizes *sizes, double share);

/* The fewest particles among which each class has one. Sieve classes with little mass count together. */
double pt_least_count(const pt_sizes *sizes);

/* The mean of the radius cubed, by number. */
double pt_mean_cube(const pt_sizes *sizes);

/* For --count. It changes the rows in place, which copies of the struct share. */
void pt_scale_sizes(pt_sizes *sizes, double factor);

#endif
