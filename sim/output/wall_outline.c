#include "sim/output/formats.h"

#define SPHERE_RINGS ((size_t)16)
#define SPHERE_FACETS (2 * SPHERE_RINGS * SPHERE_RINGS)

/* Along such an axis the box is longer than the period, and has no end faces. */
static bool is_endless(const pt_wall *box, size_t axis) {
    return box->half_size[axis] == box->repeat[axis];
}

/* Lists the axes across which the box has a pair of faces, and returns their number. */
static size_t faced_axes(const pt_wall *box, size_t axes[3]) {
    size_t count = 0;
    for (size_t axis = 0; axis < 3; axis++)
        if (!is_endless(box, axis))
            axes[count++] = axis;
    return count;
}

static size_t copies_along(const pt_scene *scene, const pt_wall *wall, int axis) {
    return wall->repeat[axis] == pt_tile_length(scene, axis) ? (size_t)scene->replicate[axis] : 1;
}

size_t pt_copy_count(const pt_scene *scene, const pt_wall *wall) {
    return copies_along(scene, wall, 0) * copies_along(scene, wall, 1) * copies_along(scene, wall, 2);
}

size_t pt_polygon_count(const pt_scene *scene, const pt_wall *wall) {
    size_t axes[3];
    const size_t each = wall->shape == PT_SPHERE ? SPHERE_FACETS : 2 * faced_axes(wall, axes);
    return wall->shape == PT_PLANE ? 1 : each * pt_copy_count(scene, wall);
}

/* The copies start in the domain's first tile, wherever along a period the wall was given. */
void pt_wall_middle(const pt_scene *scene, const pt_wall *wall, size_t copy, double middle[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const double pitch = wall->repeat[axis];
        const double first = pitch > 0 ? -floor((wall->point[axis] - scene->domain_min[axis]) / pitch) : 0;
        middle[axis] = wall->point[axis] + (first + (double)(copy % copies_along(scene, wall, axis))) * pitch;
        copy /= copies_along(scene, wall, axis);
    }
}

static pt_polygon sphere_facet(const pt_scene *scene, const pt_wall *wall, size_t index) {
    static const size_t onward[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    double middle[3];
    pt_wall_middle(scene, wall, index / SPHERE_FACETS, middle);
    pt_polygon polygon = {.count = 4};
    for (int k = 0; k < 4; k++) {
        const size_t ring = index % SPHERE_RINGS + onward[k][0];
        const size_t sector = index % SPHERE_FACETS / SPHERE_RINGS + onward[k][1];
        const double down = PT_PI * (double)ring / SPHERE_RINGS;
        const double around = PT_PI * (double)sector / SPHERE_RINGS;
        const double outward[3] = {sin(down) * cos(around), sin(down) * sin(around), cos(down)};
        for (int axis = 0; axis < 3; axis++)
            polygon.corner[k][axis] = middle[axis] + wall->half_size[axis] * outward[axis];
    }
    return polygon;
}

static pt_polygon rectangle(const double middle[3], const double u[3], const double v[3]) {
    static const double signs[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    pt_polygon polygon = {.count = 4};
    for (int k = 0; k < 4; k++)
        for (int axis = 0; axis < 3; axis++)
            polygon.corner[k][axis] = middle[axis] + signs[k][0] * u[axis] + signs[k][1] * v[axis];
    return polygon;
}

/* Keeps the part where `sign` times the coordinate is at most `sign` times the bound. */
static pt_polygon cut(const pt_polygon *whole, int axis, double sign, double bound) {
    pt_polygon kept = {0};
    for (size_t k = 0; k < whole->count && kept.count < PT_COUNT_OF(kept.corner); k++) {
        const double *from = whole->corner[k];
        const double *to = whole->corner[(k + 1) % whole->count];
        const double from_beyond = sign * (from[axis] - bound);
        const double to_beyond = sign * (to[axis] - bound);
        if (from_beyond <= 0)
            memcpy(kept.corner[kept.count++], from, sizeof kept.corner[0]);
        if (from_beyond * to_beyond < 0 && kept.count < PT_COUNT_OF(kept.corner)) {
            for (int a = 0; a < 3; a++)
                kept.corner[kept.count][a] =
                    from[a] + (to[a] - from[a]) * from_beyond / (from_beyond - to_beyond);
            kept.count++;
        }
    }
    return kept;
}

/* Over the domain's extent in the two axes that the plane most nearly follows, then cut off in the third. */
static pt_polygon plane_polygon(const pt_scene *scene, const pt_wall *wall) {
    int up = 0;
    for (int axis = 1; axis < 3; axis++)
        up = fabs(wall->normal[axis]) > fabs(wall->normal[up]) ? axis : up;
    double middle[3];
    double sides[2][3] = {{0}};
    middle[up] = wall->point[up];
    for (int k = 0; k < 2; k++) {
        const int axis = (up + 1 + k) % 3;
        const double slope = -wall->normal[axis] / wall->normal[up];
        sides[k][axis] = (pt_domain_end(scene, axis) - scene->domain_min[axis]) / 2;
        sides[k][up] = slope * sides[k][axis];
        middle[axis] = scene->domain_min[axis] + sides[k][axis];
        middle[up] += slope * (middle[axis] - wall->point[axis]);
    }
    const pt_polygon whole = rectangle(middle, sides[0], sides[1]);
    const pt_polygon above = cut(&whole, up, -1, scene->domain_min[up]);
    const pt_polygon within = cut(&above, up, 1, pt_domain_end(scene, up));
    return within.count >= 3 ? within : whole;
}

pt_polygon pt_wall_polygon(const pt_scene *scene, const pt_wall *wall, size_t index) {
    if (wall->shape == PT_PLANE)
        return plane_polygon(scene, wall);
    if (wall->shape == PT_SPHERE)
        return sphere_facet(scene, wall, index);
    size_t axes[3];
    const size_t axis_count = faced_axes(wall, axes);
    if (axis_count == 0)
        return (pt_polygon){0};
    const size_t across = axes[index / 2 % axis_count];
    double middle[3];
    double sides[2][3] = {{0}};
    pt_wall_middle(scene, wall, index / 2 / axis_count, middle);
    middle[across] += (index % 2 == 0 ? -1 : 1) * wall->half_size[across];
    for (size_t k = 0; k < 2; k++) {
        const size_t axis = (across + 1 + k) % 3;
        sides[k][axis] = wall->half_size[axis] / (is_endless(wall, axis) ? 2 : 1);
    }
    return rectangle(middle, sides[0], sides[1]);
}
