#include "sim/scene/shapes.h"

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

/* Keeps the part where `sign` times the coordinate is at most `sign` times the bound. */
static pt_patch cut(const pt_patch *whole, int axis, double sign, double bound) {
    pt_patch kept = {0};
    for (size_t k = 0; k < whole->corner_count && kept.corner_count < PT_COUNT_OF(kept.corners); k++) {
        const double *from = whole->corners[k];
        const double *to = whole->corners[(k + 1) % whole->corner_count];
        const double from_beyond = sign * (from[axis] - bound);
        const double to_beyond = sign * (to[axis] - bound);
        if (from_beyond <= 0)
            memcpy(kept.corners[kept.corner_count++], from, sizeof kept.corners[0]);
        if (from_beyond * to_beyond < 0 && kept.corner_count < PT_COUNT_OF(kept.corners)) {
            for (int a = 0; a < 3; a++)
                kept.corners[kept.corner_count][a] =
                    from[a] + (to[a] - from[a]) * from_beyond / (from_beyond - to_beyond);
            kept.corner_count++;
        }
    }
    return kept;
}

/* Over the domain's extent in the two axes that the plane most nearly follows, then cut off in the third. */
static pt_patch plane_patch(const pt_scene *scene, const double point[3], const double normal[3]) {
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
    const pt_patch whole = pt_rectangle(middle, sides[0], sides[1]);
    const pt_patch above = cut(&whole, up, -1, scene->domain_min[up]);
    const pt_patch within = cut(&above, up, 1, pt_domain_end(scene, up));
    return within.corner_count >= 3 ? within : whole;
}

static void patches(const pt_wall_copy *copy) {
    double normal[3];
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = pt_dot3(copy->pose.rotation[axis], copy->wall->plane.normal);
    pt_patch patch = plane_patch(copy->scene, copy->pose.point, normal);
    patch.wall = copy->index;
    copy->visitor->patch(&patch, copy->visitor->context);
}

const pt_shape_traits pt_plane_traits = {keys, finish, resolve, check, patches, NULL, NULL, NULL, false};
