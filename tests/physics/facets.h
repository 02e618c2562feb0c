/* Meshes that a test builds, in millimetres. */
#ifndef TESTS_FACETS_H
#define TESTS_FACETS_H

#include "sim/mesh/mesh.h"
#include "tests/support/trial.h"

/* Start one with zeros. */
void add_triangle(pt_facets *mesh, const double a[3], const double b[3], const double c[3]);
void add_quad(pt_facets *mesh, const double a[3], const double b[3], const double c[3], const double d[3]);

/* Squares in the plane z = 0, `across` each way from the origin, each cut along the same diagonal. */
pt_facets flat_grid(int across, double side);

/* A closed box about the origin. */
pt_facets box_mesh(const double half_size[3]);

/* An open tube about the y axis, with a crease at the bottom. */
pt_facets faceted_drum(int sides, double radius, double length);

/* Writes a scratch file, and returns the keys of a wall that is this mesh. */
const char *mesh_keys(pt_facets mesh);

/* Likewise, as the override that makes it the wall `floor`. */
const char *mesh_wall(pt_facets mesh);

/* Likewise for a cone of 5 mm in radius, with its tip at the origin. */
const char *faceted_cone(int sides, double base_height);

#endif
