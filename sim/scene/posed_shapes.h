/* A shape at one size, orientation and place, and the spheres that it then has. */
#ifndef PT_SCENE_POSED_SHAPES_H
#define PT_SCENE_POSED_SHAPES_H

#include "sim/scene/particle_shapes.h"

typedef struct pt_posed_shape {
    pt_shape_sphere whole;          /* the particle's position and radius */
    const pt_particle_shape *shape; /* NULL for a plain sphere */
    uint32_t count;
    double turn[4];
} pt_posed_shape;

/* A plain sphere ignores the orientation. */
static inline pt_posed_shape pt_pose_shape(const pt_scene *scene, uint32_t shape, const double centre[3],
                                           double radius, pt_orientation q) {
    pt_posed_shape posed = {{{centre[0], centre[1], centre[2]}, radius}, .count = 1};
    if (shape == PT_SPHERE)
        return posed;
    const double turn[4] = {q.w, q.v.x, q.v.y, q.v.z};
    const double shrink = 1 / sqrt(turn[0] * turn[0] + pt_dot3(turn + 1, turn + 1));
    for (int k = 0; k < 4; k++)
        posed.turn[k] = shrink * turn[k];
    posed.shape = &scene->shapes[shape];
    posed.count = posed.shape->count;
    return posed;
}

pt_posed_shape pt_pose_particle(const pt_scene *scene, const pt_state *state, size_t i);

static inline pt_shape_sphere pt_posed_sphere(const pt_posed_shape *posed, uint32_t k) {
    const pt_particle_shape *shape = posed->shape;
    if (shape == NULL)
        return posed->whole;
    const double scale = posed->whole.radius / shape->radius;
    pt_shape_sphere sphere = {.radius = scale * shape->spheres[k].radius};
    double arm[3];
    pt_sub3(shape->spheres[k].centre, shape->mass.center, arm);
    pt_turn_vector(posed->turn, arm, arm);
    pt_scale_add3(arm, scale, posed->whole.centre, sphere.centre);
    return sphere;
}

/* Those that must be clear where it is placed: its own, and then its web's. */
static inline uint32_t pt_count_with_web(const pt_posed_shape *posed) {
    return posed->count + (posed->shape != NULL ? posed->shape->web_count : 0);
}

static inline pt_shape_sphere pt_bounding_sphere(const pt_posed_shape *posed) {
    pt_shape_sphere sphere = posed->whole;
    sphere.radius *= posed->shape != NULL ? posed->shape->reach : 1;
    return sphere;
}

void pt_include_posed(pt_bounds *bounds, const pt_posed_shape *posed);

static inline pt_bounds pt_posed_bounds(const pt_posed_shape *posed) {
    pt_bounds bounds = PT_NO_BOUNDS;
    pt_include_posed(&bounds, posed);
    return bounds;
}

/* The one given, or else one of the stream `key`, with all equally likely. */
pt_orientation pt_draw_orientation(const pt_orientation_def *given, uint64_t key);

/* The first in the stream `key` at which the shape is no wider than the extent, and its bounds about its
 * centre. False if there is none, or hardly any. */
bool pt_orient_to_fit(const pt_scene *scene, uint32_t shape, double radius, const pt_orientation_def *given,
                      const pt_extent *extent, uint64_t key, pt_orientation *found, pt_bounds *bounds);

/* Refuses the region at `node` if that fails. */
bool pt_check_shape_fits(const pt_scene *scene, uint32_t shape, double radius,
                         const pt_orientation_def *given, const pt_extent *extent, const pt_node *node,
                         pt_error *error);

/* The particles of a state that one of this shape becomes. */
static inline uint32_t pt_particles_in(const pt_scene *scene, uint32_t shape) {
    return scene->shapes[shape].bonds != PT_NONE ? scene->shapes[shape].count : 1;
}

/* The radius of the largest of those. */
static inline double pt_largest_in(const pt_scene *scene, uint32_t shape, double radius) {
    return scene->shapes[shape].bonds != PT_NONE ? radius * scene->shapes[shape].largest : radius;
}

#endif
