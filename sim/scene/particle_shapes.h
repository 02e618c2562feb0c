/* The entries of `shapes`: particles that are made of several spheres. */
#ifndef PT_SCENE_PARTICLE_SHAPES_H
#define PT_SCENE_PARTICLE_SHAPES_H

#include "sim/mesh/fit.h"
#include "sim/scene/mass.h"

#define PT_MAX_SHAPES 1024U
#define PT_MAX_SPHERES_OF_SHAPES (PT_MOST_MEMBER_ROWS - 1) /* of all together */

/* A scene's first is the plain sphere, PT_SPHERE, whose name is "sphere" and whose radius is 1. */
struct pt_particle_shape {
    const pt_node *node;
    const char *name;
    const char *path; /* of its CSV or mesh, or NULL */
    uint32_t count;
    pt_shape_sphere *spheres; /* as typed or fitted, in metres */
    uint32_t web_count;       /* further ones after those, which span a hole and serve only to place it */

    uint32_t bonds; /* the entry of `bonds` that holds it together, or PT_NONE for a rigid clump */
    size_t link_count;
    uint32_t (*links)[2]; /* the spheres that those bonds join, the lower first, in order */

    /* Of the union of a clump's spheres, or the sum of a bonded shape's, which keep their whole masses. */
    pt_mass_properties mass;
    double radius; /* of a sphere of that volume */
    /* In those radii: from the centre of mass to the furthest point, and the radii of its spheres. */
    double reach, smallest, largest;
    double face_contacts; /* the most that it has at once with one of its like */

    /* Of a fit. The mesh of any other shape has no facets. */
    double volume_error, inertia_error; /* as in pt_shape_info */
    pt_mesh_def mesh;
    pt_bounds mesh_bounds;
};

static inline bool pt_is_clump(const pt_scene *scene, uint32_t shape) {
    return shape != PT_SPHERE && scene->shapes[shape].bonds == PT_NONE;
}

/* What one particle of a shape takes of PT_MAX_PARTICLES: its spheres, and a clump's centre. */
static inline uint32_t pt_slots_of(const pt_scene *scene, uint32_t shape) {
    return scene->shapes[shape].count + (pt_is_clump(scene, shape) ? 1 : 0);
}

/* A shape's spheres as they are read, with where each was written. */
typedef struct pt_given_spheres {
    pt_cluster cluster;
    pt_where places[PT_MAX_SHAPE_SPHERES];
} pt_given_spheres;

/* read_shapes.c. The first needs the scene's `bonds`. */
bool pt_read_shapes(pt_scene *scene, pt_error *error);
void pt_write_shapes(const pt_scene *scene, FILE *stream);

/* shape_names.c */
uint32_t pt_find_shape(const pt_scene *scene, const char *name); /* PT_NONE if there is none */
const char *pt_nearest_shape(const pt_scene *scene, const char *typed);
bool pt_read_shape_name(const pt_scene *scene, const pt_node *node, uint32_t *shape,
                        pt_error *error); /* if given */

/* sphere_file.c */
bool pt_read_sphere_file(pt_scene *scene, pt_particle_shape *shape, pt_given_spheres *given, pt_error *error);

/* fit_shape.c. It also resolves the shape. */
bool pt_fit_shape(pt_scene *scene, pt_particle_shape *shape, pt_given_spheres *given, pt_error *error);

/* shapes/mesh.c. Reads, places and indexes the triangles, once the keys of `map` are read. */
bool pt_read_mesh(pt_scene *scene, const pt_node *map, pt_wall_def *wall, pt_error *error);

/* resolve_shape.c. Fills in the rest, given its `bonds`. */
bool pt_resolve_shape(pt_scene *scene, pt_particle_shape *shape, const pt_given_spheres *given,
                      pt_error *error);

#endif
