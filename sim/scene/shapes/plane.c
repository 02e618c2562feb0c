#include "sim/scene/shapes.h"

#define SLACK_IN_DOMAINS 0.02

/* A prime, and a step through it that keeps the phases of two moves apart. */
#define POSES 257U
#define POSE_STRIDE 100U

static const pt_key plane[] = {
    {"point", PT_KEY_VECTOR, PT_GIVEN(point)}, {"normal", PT_KEY_DIRECTION, PT_GIVEN(normal)}, {0}};
static const pt_key keys[] = {{"plane", PT_KEY_MAP, .keys = plane}, {0}};

static bool finish(pt_scene *scene, const pt_node *map, pt_wall_def *wall, pt_error *error) {
    for (int axis = 0; axis < 3; axis++)
        if (scene->periodic[axis] && wall->normal[axis] != 0)
            return PT_REFUSE(
                error, pt_child(map, "normal"),
                "%c is periodic, so a plane must run along it; make the normal's %c zero, or tilt "
                "gravity for a slope",
                "xyz"[axis], "xyz"[axis]);
    return true;
}

static void resolve(const pt_wall_def *given, pt_wall *wall) {
    memcpy(wall->point, given->point, sizeof wall->point);
    pt_normalise(given->normal, wall->plane.normal);
    memcpy(wall->axis, wall->plane.normal, sizeof wall->axis);
}

static bool check(pt_scene *scene, uint32_t index, pt_error *error) {
    return pt_check_turns(scene, index, INFINITY, error);
}

/* Over the domain's extent in the two axes that the plane most nearly follows. It is cut off in the third,
 * unless it leaves the domain there by less than `slack`. */
static pt_piece part_in_domain(const pt_scene *scene, const double point[3], const double normal[3],
                               double slack) {
    int up = 0;
    for (int axis = 1; axis < 3; axis++)
        up = fabs(normal[axis]) > fabs(normal[up]) ? axis : up;
    double middle[3];
    double sides[2][3] = {{0}};
    middle[up] = point[up];
    for (int k = 0; k < 2; k++) {
        const int axis = (up + 1 + k) % 3;
        const double slope = -normal[axis] / normal[up];
        sides[k][axis] = (pt_domain_end(scene, axis) - scene->domain_min[axis]) / 2;
        sides[k][up] = slope * sides[k][axis];
        middle[axis] = scene->domain_min[axis] + sides[k][axis];
        middle[up] += slope * (middle[axis] - point[axis]);
    }
    pt_piece whole = {.count = 4};
    memcpy(whole.corners, pt_rectangle(middle, sides[0], sides[1]).corners, sizeof(double[4][3]));
    pt_piece within = whole;
    const double rise = fabs(sides[0][up]) + fabs(sides[1][up]);
    if (middle[up] - rise < scene->domain_min[up] - slack)
        pt_cut_piece(&within, up, -1, scene->domain_min[up]);
    if (middle[up] + rise > pt_domain_end(scene, up) + slack)
        pt_cut_piece(&within, up, 1, pt_domain_end(scene, up));
    double vector[3];
    const double least = PT_ROUNDING * pt_piece_area(&whole, vector);
    return pt_piece_area(&within, vector) > least ? within : whole;
}

static void patches(const pt_wall_copy *copy) {
    double normal[3];
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = pt_dot3(copy->pose.rotation[axis], copy->wall->plane.normal);
    const pt_piece part = part_in_domain(copy->scene, copy->pose.point, normal, 0);
    pt_patch patch = {.wall = copy->index};
    patch.corner_count = pt_least(part.count, PT_COUNT_OF(patch.corners));
    memcpy(patch.corners, part.corners, sizeof patch.corners);
    copy->visitor->patch(&patch, copy->visitor->context);
}

/* Particles still reach a plane that dips a little out of the domain, so its map is not cut off there. */
static void divide_fixed(const pt_scene *scene, const pt_wall *wall, pt_division *division) {
    const double slack = SLACK_IN_DOMAINS * pt_longest_side(scene->domain_min, scene->domain_max);
    pt_piece part = part_in_domain(scene, wall->point, wall->plane.normal, slack);
    pt_bounds bounds = PT_NO_BOUNDS;
    for (uint32_t k = 0; k < part.count; k++)
        pt_include(&bounds, part.corners[k], 0);
    for (int axis = 0; axis < 3; axis++) {
        const double middle = (bounds.min[axis] + bounds.max[axis]) / 2;
        division->chart.middle[axis] = middle - wall->point[axis];
        for (uint32_t k = 0; k < part.count; k++)
            part.corners[k][axis] -= middle;
        if (scene->periodic[axis])
            pt_wrap_chart(division, (const double[3]){axis == 0, axis == 1, axis == 2},
                          pt_domain_length(scene, axis));
    }
    pt_add_piece(division, &part);
    pt_divide_pieces(division, pt_add_nodes(division, 1));
}

/* One of POSES placements, which together sample every turn and swing. Translations stay at their start. */
static pt_placement sampled_placement(const pt_wall_def *given, uint32_t sample) {
    pt_placement all = PT_UNMOVED;
    for (const pt_move *move = given->moves; move < given->moves + given->move_count; move++) {
        const double start = fmax(move->from, move->origin_time);
        const double seconds = fmax(0, fmin(pt_cycle_of(move), move->until - start));
        all = pt_placed_after(pt_placement_at(move, start + seconds * sample / (POSES - 1)), all);
        sample = sample * POSE_STRIDE % POSES;
    }
    return all;
}

/* Of the domain along one of the wall's own directions, from its point, as the wall moves. */
static pt_interval swept_range(const pt_scene *scene, uint32_t index, const double direction[3]) {
    pt_interval swept = {INFINITY, -INFINITY};
    for (uint32_t sample = 0; sample < POSES; sample++) {
        pt_placement placement = sampled_placement(&scene->walls[index], sample);
        double point[3];
        double turned[3];
        pt_place_point(&placement, scene->model.walls[index].point, point);
        memset(placement.shift, 0, sizeof placement.shift);
        pt_place_point(&placement, direction, turned);
        const pt_bounds domain = pt_domain_from(scene, point, 0);
        const pt_interval range = pt_interval_along(&domain, turned);
        swept = (pt_interval){fmin(swept.low, range.low), fmax(swept.high, range.high)};
    }
    return swept;
}

/* Likewise, but one period if the direction stays along a periodic axis. */
static pt_interval mapped_range(const pt_scene *scene, uint32_t index, const double direction[3]) {
    const pt_bounds domain = pt_domain_from(scene, scene->model.walls[index].point, 0);
    for (int axis = 0; axis < 3; axis++)
        if (scene->periodic[axis] && fabs(direction[axis]) > 1 - PT_ROUNDING &&
            pt_keeps_axis(&scene->walls[index], axis))
            return pt_interval_along(&domain, direction);
    return swept_range(scene, index, direction);
}

/* A rectangle that recurs, so that a plane which slides along itself never runs out of cells. */
static void divide_moving(const pt_scene *scene, uint32_t index, pt_division *division) {
    const double *normal = scene->model.walls[index].plane.normal;
    int flattest = 0;
    for (int axis = 1; axis < 3; axis++)
        flattest = scene->periodic[axis] || fabs(normal[axis]) < fabs(normal[flattest]) ? axis : flattest;
    pt_slab rectangle =
        pt_slab_facing(normal, (const double[3]){flattest == 0, flattest == 1, flattest == 2});
    for (int k = 0; k < 2; k++) {
        const pt_interval range = mapped_range(scene, index, rectangle.axes[k]);
        pt_scale_add3(rectangle.axes[k], (range.low + range.high) / 2, division->chart.middle,
                      division->chart.middle);
        rectangle.max[k] = (range.high - range.low) / 2;
        rectangle.min[k] = -rectangle.max[k];
        pt_wrap_chart(division, rectangle.axes[k], range.high - range.low);
    }
    pt_divide_rectangle(division, pt_add_nodes(division, 1), &rectangle, pt_slab_area(&rectangle), 0);
}

static void divide(const pt_scene *scene, uint32_t index, pt_division *division) {
    if (pt_is_fixed(&scene->walls[index]))
        divide_fixed(scene, &scene->model.walls[index], division);
    else
        divide_moving(scene, index, division);
}

/* It runs along every axis that has tiles. */
static double area(const pt_scene *scene, const pt_wall *wall) {
    const pt_piece part = part_in_domain(scene, wall->point, wall->plane.normal, 0);
    double vector[3];
    return pt_piece_area(&part, vector) / pt_tile_count(scene);
}

const pt_shape_traits pt_plane_traits = {keys,   finish, resolve, check, patches, NULL, NULL,
                                         divide, NULL,   area,    NULL,  NULL,    false};
