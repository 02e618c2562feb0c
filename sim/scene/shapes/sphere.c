/* A spherical wall, which the viewer's ball is too. */
#include "sim/scene/shapes.h"

static const pt_key sphere[] = {
    {"center", PT_KEY_VECTOR, PT_GIVEN(point)}, {"radius", PT_KEY_LENGTH, PT_GIVEN(radius)}, {0}};
static const pt_key keys[] = {{"sphere", PT_KEY_MAP, .keys = sphere}, {0}};

pt_wall_def pt_new_ball(uint32_t material) {
    return (pt_wall_def){.name = PT_BALL_NAME,
                         .shape = PT_SPHERE_WALL,
                         .traits = &pt_sphere_traits,
                         .key = keys,
                         .material = material,
                         .solid = PT_SOLID,
                         .own_until = INFINITY};
}

uint32_t pt_ball_of(const pt_scene *scene) {
    const uint32_t wall = pt_find_wall(scene, PT_BALL_NAME);
    const pt_wall_def *ball = wall != PT_NONE ? &scene->walls[wall] : NULL;
    return ball != NULL && ball->shape == PT_SPHERE_WALL && ball->own_moves.count == 0 &&
                   ball->body == NULL && pt_child(ball->node, "with") == NULL && !ball->has_parts &&
                   ball->own_from == 0 && isinf(ball->own_until) && ball->map.cell == 0
               ? wall
               : PT_NONE;
}

static void resolve(const pt_wall_def *given, pt_wall *wall) {
    memcpy(wall->point, given->point, sizeof wall->point);
    wall->sphere.radius = wall->half_size[0] = wall->half_size[1] = wall->half_size[2] = given->radius;
}

static bool check(pt_scene *scene, uint32_t index, pt_error *error) {
    const pt_wall_def *given = &scene->walls[index];
    for (int axis = 0; axis < 3; axis++) {
        const double period = scene->model.walls[index].repeat[axis];
        if (period > 0 && 2 * given->radius > period)
            return PT_REFUSE(error, given->node, "is wider than the period along %c, %g m", "xyz"[axis],
                             period);
    }
    if (given->from <= scene->first_walls.time && pt_mobile_sizes(scene).largest >= given->radius &&
        pt_largest_on_side(scene, index, false) >= 2 * given->radius)
        return PT_REFUSE(error, given->node, "is no larger than a particle whose centre is inside it");
    for (int axis = 0; axis < 3; axis++)
        if (!pt_check_slot(scene, index, axis, "make it smaller, or the period longer", error))
            return false;
    return true;
}

static void patches(const pt_wall_copy *copy) {
    pt_patch patch = {.radius = copy->wall->sphere.radius, .is_ball = copy->index == pt_ball_of(copy->scene)};
    memcpy(patch.centre, copy->pose.point, sizeof patch.centre);
    pt_visit_patch(copy, &patch);
}

static double largest_contact_radius(const pt_wall_def *given, double radius) {
    return given->radius > radius ? radius / (1 - radius / given->radius) : radius;
}

static pt_rim parallel_at(const void *sphere_shape, double share) {
    const double radius = ((const pt_sphere_shape *)sphere_shape)->radius;
    double sine = 0;
    double cosine = 0;
    pt_sine_and_cosine(share / 2, &sine, &cosine);
    return (pt_rim){-radius * cosine, radius * sine, 2 * PT_PI * radius * radius * (1 - cosine)};
}

static void divide(const pt_scene *scene, uint32_t index, pt_division *division) {
    const pt_sphere_shape *shape = &scene->model.walls[index].sphere;
    const pt_profile meridian = {parallel_at,         shape,     .axis = {0, 0, 1},
                                 .across = {1, 0, 0}, .last = 1, .length = PT_PI * shape->radius,
                                 .turns = 0.5};
    pt_divide_rings(division, pt_add_nodes(division, 1), &meridian);
}

static double area(const pt_scene *scene, const pt_wall *wall) {
    (void)scene;
    return 4 * PT_PI * wall->sphere.radius * wall->sphere.radius;
}

static bool weigh(pt_weighing *work, pt_lump *lump) {
    const double radius = lump->wall->sphere.radius;
    const double volume = lump->moments.of[3][3] = area(work->scene, lump->wall) * radius / 3;
    for (int axis = 0; axis < 3; axis++)
        lump->moments.of[axis][axis] = volume * radius * radius / 5;
    return true;
}

static void pierce(const pt_lump *lump, const pt_line *line, pt_crossings *found) {
    const double radius = lump->wall->sphere.radius;
    const double middle = -pt_dot3(line->point, line->way);
    const double half = sqrt(fmax(0, radius * radius + middle * middle - pt_dot3(line->point, line->point)));
    pt_add_chord(found, middle - half, middle + half);
}

const pt_shape_traits pt_sphere_traits = {
    keys, NULL,  resolve, check, patches, NULL, NULL, divide, largest_contact_radius,
    area, weigh, pierce,  false};
