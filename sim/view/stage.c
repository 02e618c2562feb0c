#include "sim/view/stage.h"

#include "sim/scene/shapes.h"

#define POSES_A_CYCLE 8
#define POINTS_OF_A_FLIGHT 8
#define MARGIN_IN_DIAGONALS 1.5
#define SPREAD_IN_FALLS 0.75

static bool is_empty(const pt_bounds *bounds) {
    return bounds->min[0] > bounds->max[0];
}

static void merge(pt_bounds *bounds, pt_bounds more) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->min[axis] = fmin(bounds->min[axis], more.min[axis]);
        bounds->max[axis] = fmax(bounds->max[axis], more.max[axis]);
    }
}

static pt_bounds region_bounds(const pt_scene *scene, const pt_region *region) {
    const pt_extent extent = pt_extent_of(scene, region);
    return (pt_bounds){{extent.min[0], extent.min[1], extent.min[2]},
                       {extent.max[0], extent.max[1], extent.max[2]}};
}

/* A sheet counts by its triangles, since the box around a drum would grow as it turns. */
static void include_posed(const pt_scene *scene, uint32_t index, double time, pt_bounds *bounds) {
    const pt_wall_def *given = &scene->walls[index];
    const pt_wall *wall = &scene->model.walls[index];
    const pt_pose pose = pt_wall_pose(scene, index, time, time);
    if (!pt_is_sheet(wall->shape)) {
        merge(bounds, pt_wall_bounds(scene, index, &pose));
        return;
    }
    const size_t count = given->traits->sheet(given, wall).triangle_count;
    for (size_t k = 0; k < count; k++) {
        double corners[3][3];
        given->traits->triangle(wall, k, corners);
        for (int corner = 0; corner < 3; corner++) {
            pt_to_world(&pose, corners[corner], corners[corner]);
            pt_include(bounds, corners[corner], 0);
        }
    }
}

/* Where a wall is now, and over one cycle of each turn or swing. */
static pt_bounds swept_bounds(const pt_scene *scene, uint32_t index) {
    const pt_wall_def *given = &scene->walls[index];
    pt_bounds bounds = PT_NO_BOUNDS;
    include_posed(scene, index, scene->info.time, &bounds);
    for (const pt_move *move = given->moves; move < given->moves + given->move_count; move++)
        for (int k = 1; pt_cycle_of(move) > 0 && k < POSES_A_CYCLE; k++)
            include_posed(scene, index,
                          fmax(scene->info.time, move->from) + pt_cycle_of(move) * k / POSES_A_CYCLE,
                          &bounds);
    return bounds;
}

/* False for a wall that vanishes or translates without end, and so does not keep its particles. */
static bool stays(const pt_wall_def *given) {
    for (uint32_t k = 0; k < given->move_count; k++)
        if (given->moves[k].kind == PT_TRANSLATE && isinf(given->moves[k].until))
            return false;
    return isinf(given->until) && (given->free & ~PT_ANGLE_BITS) == 0;
}

/* Whether the particles lie within `around`. With `open_top`, they may also be above it. */
static bool holds(const pt_scene *scene, const pt_bounds *around, const pt_bounds *particles, bool open_top) {
    const double slack = scene->info.max_radius;
    const double steep = sqrt(pt_dot3(scene->gravity, scene->gravity)) / 2;
    bool all = !is_empty(around);
    for (int axis = 0; axis < 3; axis++) {
        const bool low =
            (open_top && scene->gravity[axis] > steep) || around->min[axis] <= particles->min[axis] + slack;
        const bool high =
            (open_top && scene->gravity[axis] < -steep) || around->max[axis] >= particles->max[axis] - slack;
        all = all && (scene->periodic[axis] || (low && high));
    }
    return all;
}

typedef struct flight {
    double from[3], velocity[3];
} flight;

/* The time until a flight comes down through a plane; infinite if it never does. */
static double seconds_to(const pt_scene *scene, const flight *path, const double point[3],
                         const double normal[3]) {
    const double height = fmax(0, pt_dot3(path->from, normal) - pt_dot3(point, normal));
    const double rise = pt_dot3(path->velocity, normal);
    const double squared = rise * rise - 2 * pt_dot3(scene->gravity, normal) * height;
    return squared >= 0 && sqrt(squared) > rise ? 2 * height / (sqrt(squared) - rise) : INFINITY;
}

static double seconds_in_flight(const pt_scene *scene, const flight *path, bool to_the_edge) {
    double soonest = INFINITY;
    for (const pt_wall *wall = scene->model.walls; wall < scene->model.walls + scene->wall_count; wall++)
        if (pt_is_unbounded(wall->shape) && isinf(wall->until))
            soonest = fmin(soonest, seconds_to(scene, path, wall->point, wall->axis));
    for (int face = 0; to_the_edge && face < 6; face++) {
        double inward[3] = {0, 0, 0};
        inward[face / 2] = face % 2 == 0 ? 1 : -1;
        if (!scene->periodic[face / 2])
            soonest =
                fmin(soonest,
                     seconds_to(scene, path, face % 2 == 0 ? scene->domain_min : scene->domain_max, inward));
    }
    return soonest;
}

/* The path from the middle of a source, and space for a heap where it ends. */
static void include_flight(const pt_scene *scene, const pt_bounds *source, const double velocity[3],
                           bool to_the_edge, double spread, pt_bounds *bounds) {
    flight path;
    for (int axis = 0; axis < 3; axis++) {
        path.from[axis] = (source->min[axis] + source->max[axis]) / 2;
        path.velocity[axis] = velocity[axis];
    }
    const double *gravity = scene->gravity;
    const double strength = pt_dot3(gravity, gravity);
    const double seconds = seconds_in_flight(scene, &path, to_the_edge);
    if (isinf(seconds))
        return;
    double at[3];
    for (int k = 1; k <= POINTS_OF_A_FLIGHT; k++) {
        const double time = seconds * k / POINTS_OF_A_FLIGHT;
        for (int axis = 0; axis < 3; axis++)
            at[axis] = path.from[axis] + time * (velocity[axis] + time * gravity[axis] / 2);
        pt_include(bounds, at, 0);
    }
    const double fall = fabs(pt_dot3(at, gravity) - pt_dot3(path.from, gravity));
    for (int axis = 0; strength > 0 && axis < 3; axis++) {
        const double aside =
            spread * fall / strength * sqrt(fmax(0, strength - gravity[axis] * gravity[axis]));
        bounds->min[axis] = fmin(bounds->min[axis], at[axis] - aside);
        bounds->max[axis] = fmax(bounds->max[axis], at[axis] + aside);
    }
}

/* With no vessel, particles may scatter well beyond where they start and land. */
static pt_bounds way_of_particles(const pt_scene *scene, const pt_bounds *particles, bool is_vessel) {
    pt_bounds way = *particles;
    if (is_empty(particles))
        return way;
    double size[3];
    pt_sub3(particles->max, particles->min, size);
    include_flight(scene, particles, (const double[3]){0, 0, 0}, false, is_vessel ? SPREAD_IN_FALLS : 0,
                   &way);
    for (int axis = 0; !is_vessel && axis < 3; axis++) {
        way.min[axis] -= MARGIN_IN_DIAGONALS * sqrt(pt_dot3(size, size));
        way.max[axis] += MARGIN_IN_DIAGONALS * sqrt(pt_dot3(size, size));
    }
    return way;
}

/* As far as the domain reaches, and all of it along a period or where nothing else is left. */
static pt_bounds within_domain(const pt_scene *scene, pt_bounds bounds) {
    for (int axis = 0; axis < 3; axis++) {
        bounds.min[axis] = fmax(bounds.min[axis], scene->domain_min[axis]);
        bounds.max[axis] = fmin(bounds.max[axis], scene->domain_max[axis]);
        if (scene->periodic[axis] || !(bounds.min[axis] < bounds.max[axis])) {
            bounds.min[axis] = scene->domain_min[axis];
            bounds.max[axis] = pt_domain_end(scene, axis);
        }
    }
    return bounds;
}

/* The box that holds the particles and emitters, if one does. Otherwise those, where their particles go, and
 * the equipment: walls that are round, meshed, moving or mapped, and sinks. */
pt_stage pt_stage_of(const pt_scene *scene, pt_bounds particles) {
    pt_bounds sources = particles;
    for (uint32_t k = 0; k < scene->emitter_count; k++)
        merge(&sources, region_bounds(scene, &scene->emitters[k].region));
    pt_bounds box = PT_NO_BOUNDS;
    pt_bounds vessel = PT_NO_BOUNDS;
    pt_bounds shown = sources;
    for (uint32_t k = 0; k < scene->wall_count; k++) {
        const pt_wall *wall = &scene->model.walls[k];
        if (pt_is_unbounded(wall->shape) || wall->until <= scene->first_walls.time)
            continue;
        const pt_bounds swept = swept_bounds(scene, k);
        if (scene->walls[k].traits->fills_bounds && stays(&scene->walls[k]) &&
            holds(scene, &swept, &sources, false))
            box = swept;
        if (pt_is_sheet(wall->shape) && stays(&scene->walls[k]))
            merge(&vessel, swept);
        if (pt_is_sheet(wall->shape) || wall->pose != PT_STILL || scene->walls[k].map.cell > 0)
            merge(&shown, swept);
    }
    if (is_empty(&sources) || !is_empty(&box))
        return (pt_stage){within_domain(scene, is_empty(&sources) ? shown : box), false};

    const bool is_vessel = holds(scene, &vessel, &sources, true);
    merge(&shown, way_of_particles(scene, &particles, is_vessel));
    for (const pt_emitter *emitter = scene->emitters; emitter < scene->emitters + scene->emitter_count;
         emitter++) {
        const pt_bounds region = region_bounds(scene, &emitter->region);
        include_flight(scene, &region, emitter->launch.velocity, !is_vessel, SPREAD_IN_FALLS, &shown);
    }
    for (uint32_t k = 0; k < scene->sink_count; k++)
        merge(&shown, region_bounds(scene, &scene->sinks[k].region));
    return (pt_stage){within_domain(scene, shown), is_vessel};
}
