/* The fixed-point space and the walls, as the engine takes them. */
#include "sim/base/numbers.h"
#include "sim/scene/scene.h"

#define DIAMETERS_PER_SPAN 8
#define MOST_UNITS 0x1p59
#define ROUNDING 1e-9

uint32_t pt_find_wall(const pt_scene *scene, const char *name) {
    for (uint32_t k = 0; k < scene->wall_count; k++)
        if (strcmp(scene->walls[k].name, name) == 0)
            return k;
    return PT_NONE;
}

uint32_t pt_ball_of(const pt_scene *scene) {
    const uint32_t wall = pt_find_wall(scene, PT_BALL_NAME);
    return wall != PT_NONE && scene->walls[wall].shape == PT_SPHERE ? wall : PT_NONE;
}

bool pt_resolve_walls(pt_scene *scene, pt_error *error) {
    const char **names = pt_arena_take(&scene->arena, scene->wall_count, sizeof *names);
    scene->info.wall_names = names;
    scene->info.wall_count = scene->model.wall_count = scene->wall_count;
    scene->model.walls = pt_arena_take(&scene->arena, scene->wall_count, sizeof(pt_wall));
    if (scene->model.walls == NULL || names == NULL)
        return PT_NO_MEMORY(error);
    const uint32_t ball = pt_ball_of(scene);
    for (uint32_t k = 0; k < scene->wall_count; k++) {
        const pt_wall_def *given = &scene->walls[k];
        pt_wall *wall = &scene->model.walls[k];
        const bool is_ball = k == ball; /* of which there is one, not one in each tile */
        names[k] = given->name;
        wall->shape = given->shape;
        wall->material = given->material;
        for (int axis = 0; axis < 3; axis++) {
            wall->torque_about[axis] = given->torque_about[axis];
            wall->repeat[axis] = scene->periodic[axis] && given->shape != PT_PLANE
                                     ? (is_ball ? pt_domain_length(scene, axis) : pt_tile_length(scene, axis))
                                     : 0;
            if (given->shape == PT_PLANE) {
                wall->point[axis] = given->point[axis];
                wall->normal[axis] = given->normal[axis] / sqrt(pt_dot3(given->normal, given->normal));
            } else if (given->shape == PT_SPHERE) {
                wall->point[axis] = given->point[axis];
                wall->half_size[axis] = given->radius;
            } else {
                wall->point[axis] = (given->min[axis] + given->max[axis]) / 2;
                wall->half_size[axis] = (given->max[axis] - given->min[axis]) / 2;
                /* A box longer than the period has no ends: they go where no grain can reach them. */
                if (scene->periodic[axis] && 2 * wall->half_size[axis] > wall->repeat[axis] * (1 + ROUNDING))
                    wall->half_size[axis] = wall->repeat[axis];
            }
        }
    }
    return true;
}

uint32_t pt_wall_behind(const pt_scene *scene, const double centre[3]) {
    for (uint32_t k = 0; k < scene->wall_count; k++)
        if (pt_faces_within(&scene->model.walls[k], centre, 0x1p-1022) != 0)
            return k;
    return PT_NONE;
}

/* The largest diameter among the mobile grains on one side of a box or sphere. */
static double largest_on_side(const pt_scene *scene, const pt_wall *wall, bool outside) {
    double diameter = 0;
    for (size_t i = 0; i < scene->state.grain_count; i++) {
        const pt_grain *grain = &scene->state.grains[i];
        double centre[3];
        pt_to_metres(&scene->model.space, grain->position, centre);
        if (!grain->frozen && pt_is_outside(wall, centre) == outside)
            diameter = fmax(diameter, 2.0 * grain->radius);
    }
    return diameter;
}

static bool check_sphere(const pt_scene *scene, const pt_wall_def *given, const pt_wall *wall,
                         pt_error *error) {
    for (int axis = 0; axis < 3; axis++)
        if (wall->repeat[axis] > 0 && 2 * given->radius > wall->repeat[axis])
            return PT_REFUSE(error, given->node, "is wider than the period along %c, %g m", "xyz"[axis],
                             wall -> repeat[axis]);
    return largest_on_side(scene, wall, false) < 2 * given->radius ||
           PT_REFUSE(error, given->node, "is no larger than a particle whose centre is inside it");
}

/* A grain meets only the nearest copy of a wall, so none may be able to touch two. */
bool pt_check_wall_room(const pt_scene *scene, pt_error *error) {
    for (uint32_t k = 0; k < scene->wall_count; k++) {
        const pt_wall *wall = &scene->model.walls[k];
        if (wall->shape == PT_SPHERE && !check_sphere(scene, &scene->walls[k], wall, error))
            return false;
        for (int axis = 0; axis < 3; axis++) {
            const double gap = wall->repeat[axis] - 2 * wall->half_size[axis];
            const bool is_joined = wall->shape == PT_BOX && gap <= ROUNDING * wall->repeat[axis];
            const bool has_slot = !is_joined && wall->repeat[axis] > 0 && gap < wall->repeat[axis] / 2;
            if (has_slot && gap < largest_on_side(scene, wall, true) * (1 - 1e-6))
                return PT_REFUSE(
                    error, scene->walls[k].node,
                    "leaves a slot of %g m to its next copy along %c, narrower than a particle; %s", gap,
                    "xyz"[axis],
                    wall -> shape == PT_BOX
                                ? "make it as long as the period, or make the period hold two such boxes"
                                : "make it smaller, or the period longer");
        }
    }
    return true;
}

bool pt_choose_units(pt_scene *scene, double largest_diameter, pt_error *error) {
    if (largest_diameter == 0) /* with no particles, any units will do */
        largest_diameter =
            fmin(pt_tile_length(scene, 0), fmin(pt_tile_length(scene, 1), pt_tile_length(scene, 2))) / 2;
    const double span = DIAMETERS_PER_SPAN * largest_diameter;
    for (int axis = 0; axis < 3; axis++) {
        const double tile = pt_tile_length(scene, axis);
        const double period = pt_domain_length(scene, axis);
        /* The allowance is for radii rounded to single precision. */
        if (scene->periodic[axis] && tile < 2 * largest_diameter * (1 - 1e-7))
            return PT_REFUSE(
                error, pt_child(scene->root, "domain"),
                "the period along %c is %g m; it must be at least two of the largest diameters, %g m",
                "xyz"[axis], tile, 2 * largest_diameter);
        /* Where the period leaves the choice free, a power of two converts to and from metres exactly. */
        int exponent = 0;
        frexp(span, &exponent);
        scene->model.space.unit[axis] =
            (scene->periodic[axis] ? period / fmax(1, floor(period / span)) : ldexp(1, exponent)) /
            (double)PT_SPAN;
    }
    return true;
}

bool pt_resolve_space(pt_scene *scene, pt_error *error) {
    pt_space *space = &scene->model.space;
    for (int axis = 0; axis < 3; axis++) {
        space->origin[axis] = scene->periodic[axis] ? scene->domain_min[axis] : 0;
        const double low = (scene->domain_min[axis] - space->origin[axis]) / space->unit[axis];
        const double high = (pt_domain_end(scene, axis) - space->origin[axis]) / space->unit[axis];
        if (fmax(fabs(low), fabs(high)) > MOST_UNITS)
            return PT_REFUSE(
                error, pt_child(scene->root, "domain"),
                "is too large for these particles: along %c it must stay within %.3g m of the origin",
                "xyz"[axis], MOST_UNITS * space -> unit[axis]);
        space->period[axis] = scene->periodic[axis] ? llrint(high / (double)PT_SPAN) * PT_SPAN : 0;
        space->lowest[axis] = llrint(low);
        space->highest[axis] = scene->periodic[axis] ? space->period[axis] - 1 : llrint(high);
    }
    return true;
}
