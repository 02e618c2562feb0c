/* Finding free room among the grains, for the ball or a clump. */
#include "sim/view/free_space.h"

#include <stdlib.h>

#define SITES_ALONG 17
#define SITES ((size_t)SITES_ALONG * SITES_ALONG * SITES_ALONG)
#define SHRINKING 0.8
#define PARTICLES_ASKED_THE_WAY 256
#define LARGE_PRIME 2147483647U

/* A scattered order, so that a few grains stand for all. */
static const pt_particle_record *locate_scattered(const pt_scene *scene, const pt_state *state, size_t k,
                                                  double centre[3]) {
    const pt_particle_record *particle = &state->particles[k * LARGE_PRIME % state->particle_count];
    pt_to_metres(&scene->model.space, particle->position, centre);
    return particle;
}

/* The empty inside of an obstacle is no place to play. */
static bool is_among_particles(const pt_sim *sim, const pt_state *state, const double point[3]) {
    const pt_walls walls = pt_engine_walls(&sim->engine);
    for (size_t k = 0; k < state->particle_count && k < PARTICLES_ASKED_THE_WAY; k++) {
        double centre[3];
        locate_scattered(sim->scene, state, k, centre);
        uint32_t wall = 0;
        while (wall < walls.count &&
               pt_is_outside(&walls, wall, centre) == pt_is_outside(&walls, wall, point))
            wall++;
        if (wall == walls.count)
            return true;
    }
    return state->particle_count == 0;
}

static bool is_empty(const pt_scene *scene, const pt_state *state, const pt_wall *sphere) {
    for (size_t k = 0; k < state->particle_count; k++) {
        double centre[3];
        double offset[3];
        const pt_particle_record *particle = locate_scattered(scene, state, k, centre);
        pt_wall_offset(sphere, NULL, centre, offset);
        const double reach = sphere->half_size[0] + particle->radius;
        if (pt_dot3(offset, offset) < reach * reach)
            return false;
    }
    return true;
}

static bool is_clear_of_ball(const pt_scene *scene, const double centre[3], double radius) {
    const uint32_t ball = pt_ball_of(scene);
    return ball == PT_NONE || (pt_is_outside(&scene->first_walls, ball, centre) &&
                               pt_faces_within(&scene->model.walls[ball], NULL, centre, radius) == 0);
}

typedef struct site {
    double centre[3], distance_squared;
} site;

/* Ties go by place, since qsort may order equal items as it likes. */
static int by_distance(const void *first, const void *second) {
    const site *a = first;
    const site *b = second;
    if (a->distance_squared != b->distance_squared)
        return a->distance_squared < b->distance_squared ? -1 : 1;
    for (int axis = 0; axis < 3; axis++)
        if (a->centre[axis] != b->centre[axis])
            return a->centre[axis] < b->centre[axis] ? -1 : 1;
    return 0;
}

/* The wished-for point itself, and a lattice through the stage. */
static void list_sites(const pt_bounds *stage, const double near[3], double inset, site sites[SITES + 1]) {
    sites[SITES] = (site){{near[0], near[1], near[2]}, 0};
    for (int k = 0; k < (int)SITES; k++) {
        sites[k].distance_squared = 0;
        for (int axis = 0, rest = k; axis < 3; axis++, rest /= SITES_ALONG) {
            const double share = (double)(rest % SITES_ALONG) / (SITES_ALONG - 1);
            const double at =
                stage->min[axis] + inset + share * (stage->max[axis] - stage->min[axis] - 2 * inset);
            sites[k].centre[axis] = at;
            sites[k].distance_squared += (at - near[axis]) * (at - near[axis]);
        }
    }
    qsort(sites, SITES + 1, sizeof *sites, by_distance);
}

static bool is_within(const pt_bounds *stage, const double centre[3]) {
    bool within = true;
    for (int axis = 0; axis < 3; axis++)
        within = within && centre[axis] >= stage->min[axis] && centre[axis] <= stage->max[axis];
    return within;
}

bool pt_find_free_space(const pt_sim *sim, const pt_state *state, pt_space_wanted wish, double centre[3],
                        double *radius) {
    const pt_scene *scene = sim->scene;
    const pt_bounds stage = pt_scene_view(scene).stage;
    pt_wall sphere = {.shape = PT_SPHERE};
    for (int axis = 0; axis < 3; axis++) {
        if (!scene->periodic[axis])
            continue;
        sphere.repeat[axis] = pt_domain_length(scene, axis);
        wish.radius = fmin(wish.radius, sphere.repeat[axis] / 2 - wish.clearance / 2);
    }
    site sites[SITES + 1];
    *radius = wish.radius;
    while (*radius >= wish.least_radius) {
        list_sites(&stage, wish.near, 1.001 * (*radius + wish.clearance), sites);
        sphere.half_size[0] = *radius;
        for (const site *at = sites; at <= sites + SITES; at++) {
            memcpy(sphere.point, at->centre, sizeof sphere.point);
            if (is_within(&stage, at->centre) &&
                pt_is_clear_of_walls(sim, at->centre, *radius, wish.clearance) &&
                is_clear_of_ball(scene, at->centre, *radius) && is_among_particles(sim, state, at->centre) &&
                is_empty(scene, state, &sphere)) {
                memcpy(centre, at->centre, sizeof at->centre);
                return true;
            }
        }
        *radius *= SHRINKING;
    }
    return false;
}
