/* Finding free space among the particles, for the ball or a batch of new particles. */
#include "sim/view/free_space.h"

#include "sim/scene/posed_shapes.h"

#include <stdlib.h>

#define POINTS_ALONG 17
#define POINTS ((size_t)POINTS_ALONG * POINTS_ALONG * POINTS_ALONG)
#define SHRINKING 0.8
#define SAMPLED_PARTICLES 256
#define LARGE_PRIME 2147483647U

/* The k-th particle in a scattered order, so that the first few are a fair sample. */
static pt_posed_shape pose_scattered(const pt_scene *scene, const pt_state *state, size_t k) {
    return pt_pose_particle(scene, state, k * LARGE_PRIME % state->particle_count);
}

/* The walls as they are now. `given` is a copy, in which every mesh has its closed parts. */
typedef struct closed_walls {
    pt_walls now;
    pt_wall_def *given;
} closed_walls;

static bool find_closed_walls(const pt_sim *sim, pt_arena *arena, closed_walls *walls) {
    walls->now = pt_engine_walls(&sim->engine);
    walls->given = pt_arena_take(arena, walls->now.count, sizeof *walls->given);
    bool done = walls->given != NULL;
    for (uint32_t k = 0; done && k < walls->now.count; k++) {
        walls->given[k] = sim->scene->walls[k];
        done = pt_find_solid_of(arena, &walls->given[k]);
    }
    return done;
}

/* 0 while the wall is absent. */
static unsigned side_of(const closed_walls *walls, uint32_t k, const double point[3]) {
    const pt_wall *wall = &walls->now.at[k];
    return pt_is_during(walls->now.time, wall->from, wall->until)
               ? pt_side_of_wall(&walls->given[k], wall, pt_pose_of(walls->now.poses, wall), point)
               : 0;
}

/* False for a point in a solid, or one that closed walls part from the particles, as inside an obstacle.
 * Until there are particles, it must be where the first emitter may put them. */
static bool is_among_particles(const pt_scene *scene, const closed_walls *walls, const pt_state *state,
                               const double point[3]) {
    const uint32_t count = walls->now.count;
    const uint32_t group =
        state->particle_count == 0 && scene->emitter_count > 0 ? scene->emitters[0].group : PT_NONE;
    for (uint32_t wall = 0; wall < count; wall++)
        if ((side_of(walls, wall, point) & pt_barred_sides(&walls->given[wall], group)) != 0)
            return false;
    for (size_t k = 0; k < state->particle_count && k < SAMPLED_PARTICLES; k++) {
        const pt_posed_shape particle = pose_scattered(scene, state, k);
        const pt_shape_sphere sphere = pt_posed_sphere(&particle, 0);
        uint32_t wall = 0;
        while (wall < count && side_of(walls, wall, sphere.centre) == side_of(walls, wall, point))
            wall++;
        if (wall == count)
            return true;
    }
    return state->particle_count == 0;
}

static bool touches(const pt_wall *space, pt_shape_sphere sphere) {
    double offset[3];
    pt_wall_offset(space, NULL, sphere.centre, offset);
    const double reach = space->half_size[0] + sphere.radius;
    return pt_dot3(offset, offset) < reach * reach;
}

static bool is_empty(const pt_scene *scene, const pt_state *state, const pt_wall *space) {
    for (size_t i = 0; i < state->particle_count; i++) {
        const pt_posed_shape particle = pose_scattered(scene, state, i);
        if (!touches(space, pt_bounding_sphere(&particle)))
            continue;
        for (uint32_t k = 0; k < particle.count; k++)
            if (touches(space, pt_posed_sphere(&particle, k)))
                return false;
    }
    return true;
}

static bool is_clear_of_ball(const pt_scene *scene, const pt_walls *walls, const double centre[3],
                             double radius) {
    const uint32_t ball = pt_ball_of(scene);
    if (ball == PT_NONE)
        return true;
    const pt_pose *pose = pt_pose_of(walls->poses, &walls->at[ball]);
    return pt_is_outside(&walls->at[ball], pose, centre) &&
           pt_faces_within(&walls->at[ball], pose, centre, radius) == 0;
}

typedef struct candidate {
    double centre[3], distance_squared;
} candidate;

/* Ties go by place, since qsort may order equal items as it likes. */
static int by_distance(const void *first, const void *second) {
    const candidate *a = first;
    const candidate *b = second;
    if (a->distance_squared != b->distance_squared)
        return a->distance_squared < b->distance_squared ? -1 : 1;
    for (int axis = 0; axis < 3; axis++)
        if (a->centre[axis] != b->centre[axis])
            return a->centre[axis] < b->centre[axis] ? -1 : 1;
    return 0;
}

/* The wanted point itself, and a lattice through the stage, nearest first. */
static void list_candidates(const pt_bounds *stage, const double near[3], double inset,
                            candidate candidates[POINTS + 1]) {
    candidates[POINTS] = (candidate){{near[0], near[1], near[2]}, 0};
    for (int k = 0; k < (int)POINTS; k++) {
        candidates[k].distance_squared = 0;
        for (int axis = 0, rest = k; axis < 3; axis++, rest /= POINTS_ALONG) {
            const double share = (double)(rest % POINTS_ALONG) / (POINTS_ALONG - 1);
            const double at =
                stage->min[axis] + inset + share * (stage->max[axis] - stage->min[axis] - 2 * inset);
            candidates[k].centre[axis] = at;
            candidates[k].distance_squared += (at - near[axis]) * (at - near[axis]);
        }
    }
    qsort(candidates, POINTS + 1, sizeof *candidates, by_distance);
}

static bool is_within(const pt_bounds *stage, const double centre[3]) {
    bool within = true;
    for (int axis = 0; axis < 3; axis++)
        within = within && centre[axis] >= stage->min[axis] && centre[axis] <= stage->max[axis];
    return within;
}

bool pt_begin_placing(pt_sim *sim, const double near[3], pt_state *state, pt_error *error) {
    if (!pt_check_vector("the point", near, error))
        return false;
    if (sim->scene->info.particles == sim->scene->info.frozen && sim->scene->emitter_count == 0)
        return PT_FAIL(error, PT_BAD_INPUT, "the scene starts with no particles that can move");
    return pt_download_state(&sim->engine, state) || pt_sim_failure(sim, error) == PT_OK;
}

static bool search(const pt_sim *sim, const closed_walls *walls, const pt_state *state, pt_space_wanted wish,
                   double centre[3], double *radius) {
    const pt_scene *scene = sim->scene;
    const pt_bounds stage = pt_scene_view(scene).stage;
    pt_wall sphere = {0}; /* only its bounds and its period */
    for (int axis = 0; axis < 3; axis++) {
        if (!scene->periodic[axis])
            continue;
        sphere.repeat[axis] = pt_domain_length(scene, axis);
        wish.radius = fmin(wish.radius, sphere.repeat[axis] / 2 - wish.clearance / 2);
    }
    candidate candidates[POINTS + 1];
    *radius = wish.radius;
    while (*radius >= wish.least_radius) {
        list_candidates(&stage, wish.near, 1.001 * (*radius + wish.clearance), candidates);
        sphere.half_size[0] = *radius;
        for (const candidate *at = candidates; at <= candidates + POINTS; at++) {
            memcpy(sphere.point, at->centre, sizeof sphere.point);
            if (is_within(&stage, at->centre) &&
                pt_is_clear_of_walls(&scene->model.space, &walls->now, pt_ball_of(scene), at->centre, *radius,
                                     wish.clearance) &&
                is_clear_of_ball(scene, &walls->now, at->centre, *radius) &&
                is_among_particles(scene, walls, state, at->centre) && is_empty(scene, state, &sphere)) {
                memcpy(centre, at->centre, sizeof at->centre);
                return true;
            }
        }
        *radius *= SHRINKING;
    }
    return false;
}

bool pt_find_free_space(const pt_sim *sim, const pt_state *state, pt_space_wanted wish, double centre[3],
                        double *radius) {
    pt_arena arena = {0};
    closed_walls walls;
    const bool is_found =
        find_closed_walls(sim, &arena, &walls) && search(sim, &walls, state, wish, centre, radius);
    pt_arena_free(&arena);
    return is_found;
}
