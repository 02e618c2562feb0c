#include "tests/viewing/plain_rays.h"

#include "sim/base/numbers.h"

#include <float.h>

/* A cast works in single precision from the eye, so it may misplace a surface by a few roundings of its
 * distance. Each sphere is thus tried a little larger and a little smaller, and the cast must lie between. */
#define ROUNDING (4 * FLT_EPSILON)
#define PICKS 150

typedef struct ball {
    double centre[3]; /* from the eye */
    double radius, slack;
    uint32_t id;
} ball;

typedef struct world {
    size_t count;
    ball *balls;
} world;

typedef struct sight {
    double nearest, furthest; /* depths; infinite for a miss */
    bool is_certain;          /* that the ray meets `first`, and nothing before it */
    const ball *first;
} sight;

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static world world_of(pt_frame frame, const pt_cast_def *def) {
    world all = {0, take(frame.count, sizeof(ball))};
    for (const pt_particle *grain = frame.particles; grain < frame.particles + frame.count; grain++) {
        ball next = {.radius = grain->radius, .id = grain->id};
        double beyond = 0;
        for (int axis = 0; axis < 3; axis++) {
            next.centre[axis] = grain->position[axis] - def->camera.eye[axis];
            beyond += (grain->position[axis] - def->view.clip_point[axis]) * def->view.clip_normal[axis];
        }
        next.slack = ROUNDING * sqrt(dot(next.centre, next.centre));
        if (!def->view.clipped || beyond <= 0)
            all.balls[all.count++] = next;
    }
    return all;
}

/* The first root of the quadratic. A sphere that holds the eye is not seen. */
static double depth_along(const double ray[3], const ball *target, double growth) {
    const double radius = target->radius + growth * target->slack;
    const double a = dot(ray, ray);
    const double b = dot(ray, target->centre);
    const double discriminant = b * b - a * (dot(target->centre, target->centre) - radius * radius);
    const double depth = discriminant > 0 ? (b - sqrt(discriminant)) / a : 0;
    return depth > 0 ? depth : INFINITY;
}

static sight look_along(const double ray[3], world all) {
    sight found = {.nearest = INFINITY, .furthest = INFINITY};
    double second = INFINITY;
    for (const ball *target = all.balls; target < all.balls + all.count; target++) {
        const double depth = depth_along(ray, target, 1);
        if (isinf(depth))
            continue;
        second = fmin(second, fmax(depth, found.nearest));
        found.first = depth < found.nearest ? target : found.first;
        found.nearest = fmin(found.nearest, depth);
        found.furthest = fmin(found.furthest, depth_along(ray, target, -1));
    }
    found.is_certain = second > found.furthest;
    return found;
}

static void check_surface(const pt_cast_def *def, const double ray[3], const ball *target, uint64_t sample) {
    const double along = dot(ray, target->centre) / dot(ray, ray);
    const float *const axes[2] = {def->camera.right, def->camera.up};
    for (int up = 0; up < 2; up++) {
        double miss = 0;
        for (int axis = 0; axis < 3; axis++)
            miss += (along * ray[axis] - target->centre[axis]) * axes[up][axis];
        assert_near(miss_of(sample, up), miss / target->radius, 1.0 / 1023 + target->slack / target->radius);
    }
    assert_int_equal(is_chosen(sample), target->id == def->chosen_id);
}

static void check_sample(picture seen, world all, uint32_t x, uint32_t y) {
    double ray[3];
    ray_through(&seen.def.camera, x + 0.5, y + 0.5, ray);
    const sight expected = look_along(ray, all);
    const uint64_t sample = seen.def.samples[(size_t)y * seen.def.camera.width + x];
    const double depth = depth_of(sample);
    if (!(depth >= expected.nearest && depth <= expected.furthest))
        give_up("the depth at (%u, %u) is %.9g; expected %.9g to %.9g", x, y, depth, expected.nearest,
                expected.furthest);
    const uint32_t *covered = seen.cast.covered;
    assert_true(sample == NO_HIT || (x >= covered[0] && y >= covered[1] && x < covered[2] && y < covered[3]));
    if (expected.is_certain && expected.first != NULL)
        check_surface(&seen.def, ray, expected.first, sample);
}

static void check_pick(trial run, picture seen, world all, double x, double y) {
    double ray[3];
    uint32_t id = 0;
    ray_through(&seen.def.camera, x, y, ray);
    const sight expected = look_along(ray, all);
    MUST(pt_sim_pick, run.sim, &seen.def, x, y, &id);
    bool possible = id == PT_NO_PARTICLE && isinf(expected.furthest);
    for (const ball *target = all.balls; target < all.balls + all.count; target++)
        possible |= target->id == id && depth_along(ray, target, 1) < expected.furthest;
    if (!possible)
        give_up("the pick at (%g, %g) is %u, which is not the nearest there", x, y, id);
}

static void check_bounds(picture seen, world all) {
    for (int axis = 0; axis < 3; axis++) {
        const double eye = seen.def.camera.eye[axis];
        double low = INFINITY;
        double high = -INFINITY;
        double slack = 0;
        for (const ball *target = all.balls; target < all.balls + all.count; target++) {
            low = fmin(low, target->centre[axis] - target->radius);
            high = fmax(high, target->centre[axis] + target->radius);
            slack = fmax(slack, target->slack + ROUNDING * target->radius);
        }
        if (all.count == 0) {
            assert_true(seen.cast.bounds.min[axis] > seen.cast.bounds.max[axis]);
            continue;
        }
        assert_near(seen.cast.bounds.min[axis], eye + low, slack);
        assert_near(seen.cast.bounds.max[axis], eye + high, slack);
    }
}

void check_against_plain_rays(trial run, picture seen) {
    const pt_camera *camera = &seen.def.camera;
    const world all = world_of(frame_of(run), &seen.def);
    for (uint32_t y = 0; y < camera->height; y++)
        for (uint32_t x = 0; x < camera->width; x++)
            check_sample(seen, all, x, y);
    for (uint64_t k = 0; k < PICKS; k++)
        check_pick(run, seen, all, (float)(camera->width * pt_uniform(1, k)),
                   (float)(camera->height * pt_uniform(2, k)));
    check_bounds(seen, all);
}
