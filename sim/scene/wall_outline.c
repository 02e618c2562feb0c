/* The walls at a step, as flat convex polygons, spheres and sheets. One that has no end stops at the
 * domain's. */
#include "sim/scene/scene.h"

/* In periods. It keeps rounding from throwing a wall whose middle is on a periodic face from side to side. */
#define SEAM_SLACK 1e-9

/* The cosine of the steepest slope at which a box's upper face is its lid. */
#define LID_SLOPE 0.7

/* One copy of a wall, where it is. */
typedef struct placed {
    uint32_t index;
    const pt_wall *wall;
    pt_pose pose;
} placed;

static size_t copies_along(const pt_scene *scene, const pt_wall *wall, int axis) {
    return wall->repeat[axis] == pt_tile_length(scene, axis) ? (size_t)scene->replicate[axis] : 1;
}

/* Along such an axis a box or a tube is longer than the period, and one period of it is shown. */
static bool is_endless(const pt_wall *wall, int axis) {
    return wall->shape == PT_BOX ? wall->half_size[axis] == wall->repeat[axis]
                                 : pt_is_endless_tube(wall, axis);
}

/* The copies start in the domain's first tile, wherever along a period the wall was given or has gone. */
static placed copy_of(const pt_scene *scene, placed at, size_t copy) {
    for (int axis = 0; axis < 3; axis++) {
        const double pitch = at.wall->repeat[axis];
        const size_t copies = copies_along(scene, at.wall, axis);
        double *middle = &at.pose.point[axis];
        if (pitch > 0 && is_endless(at.wall, axis))
            *middle = scene->domain_min[axis] + pitch / 2;
        else if (pitch > 0)
            *middle -= pitch * floor((*middle - scene->domain_min[axis]) / pitch + SEAM_SLACK);
        *middle += (double)(copy % copies) * pitch;
        copy /= copies;
    }
    return at;
}

/* From the wall's own frame to the world. */
static void visit_patch(const placed *at, pt_patch *patch, const pt_wall_visitor *visitor) {
    for (size_t k = 0; k < patch->corner_count; k++) {
        const double own[3] = {patch->corners[k][0], patch->corners[k][1], patch->corners[k][2]};
        for (int axis = 0; axis < 3; axis++)
            patch->corners[k][axis] = at->pose.point[axis] + pt_dot3(at->pose.rotation[axis], own);
    }
    patch->wall = at->index;
    visitor->patch(patch, visitor->context);
}

static pt_patch rectangle(const double middle[3], const double u[3], const double v[3]) {
    static const double signs[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    pt_patch polygon = {.corner_count = 4};
    for (int k = 0; k < 4; k++)
        for (int axis = 0; axis < 3; axis++)
            polygon.corners[k][axis] = middle[axis] + signs[k][0] * u[axis] + signs[k][1] * v[axis];
    return polygon;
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
    const pt_patch whole = rectangle(middle, sides[0], sides[1]);
    const pt_patch above = cut(&whole, up, -1, scene->domain_min[up]);
    const pt_patch within = cut(&above, up, 1, pt_domain_end(scene, up));
    return within.corner_count >= 3 ? within : whole;
}

static void visit_plane(const pt_scene *scene, const placed *at, const pt_wall_visitor *visitor) {
    double normal[3];
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = pt_dot3(at->pose.rotation[axis], at->wall->normal);
    pt_patch patch = plane_patch(scene, at->pose.point, normal);
    patch.wall = at->index;
    visitor->patch(&patch, visitor->context);
}

static void visit_box(const placed *at, const pt_wall_visitor *visitor) {
    for (int face = 0; face < 6; face++) {
        const int across = face / 2;
        const double outward = face % 2 == 0 ? -1 : 1;
        if (is_endless(at->wall, across))
            continue;
        double middle[3] = {0};
        double sides[2][3] = {{0}};
        middle[across] = outward * at->wall->half_size[across];
        for (int k = 0; k < 2; k++) {
            const int axis = (across + 1 + k) % 3;
            sides[k][axis] = at->wall->half_size[axis] / (is_endless(at->wall, axis) ? 2 : 1);
        }
        pt_patch patch = rectangle(middle, sides[0], sides[1]);
        patch.is_lid = outward * at->pose.rotation[2][across] > LID_SLOPE;
        visit_patch(at, &patch, visitor);
    }
}

static void visit_sphere(const pt_scene *scene, const placed *at, const pt_wall_visitor *visitor) {
    pt_patch patch = {.radius = at->wall->half_size[0], .is_ball = at->index == pt_ball_of(scene)};
    memcpy(patch.centre, at->pose.point, sizeof patch.centre);
    visit_patch(at, &patch, visitor);
}

static void visit_sheet(const pt_scene *scene, const placed *at, const pt_wall_visitor *visitor) {
    pt_sheet sheet = pt_sheet_of(scene, at->index);
    for (int axis = 0; axis < 3; axis++) {
        sheet.origin[axis] = at->pose.point[axis];
        for (int own = 0; own < 3; own++)
            sheet.axes[own][axis] = at->pose.rotation[axis][own];
    }
    if (visitor->sheet != NULL) {
        visitor->sheet(&sheet, visitor->context);
        return;
    }
    pt_patch patch = {.corner_count = 3};
    for (size_t k = 0; visitor->patch != NULL && k < sheet.triangle_count; k++) {
        pt_sheet_triangle(scene, &sheet, k, patch.corners);
        visit_patch(at, &patch, visitor);
    }
}

static void visit_copy(const pt_scene *scene, const placed *at, const pt_wall_visitor *visitor) {
    const pt_wall_shape shape = at->wall->shape;
    if (shape == PT_CONE || shape == PT_MESH)
        visit_sheet(scene, at, visitor);
    else if (visitor->patch == NULL)
        return;
    else if (shape == PT_PLANE)
        visit_plane(scene, at, visitor);
    else if (shape == PT_BOX)
        visit_box(at, visitor);
    else
        visit_sphere(scene, at, visitor);
}

void pt_scene_walls(const pt_scene *scene, uint64_t step, const pt_wall_visitor *visitor) {
    const pt_model *model = &scene->model;
    const double event_time = pt_event_time(model, step);
    for (uint32_t k = 0; k < scene->wall_count; k++) {
        const pt_wall *wall = &model->walls[k];
        if (!pt_is_during(event_time, wall->from, wall->until))
            continue;
        const pt_track *track = wall->pose != PT_STILL ? &model->tracks[wall->pose] : &(const pt_track){0};
        const placed first = {k, wall, pt_pose_at(track, wall, pt_model_time(model, step), event_time)};
        const size_t copies =
            copies_along(scene, wall, 0) * copies_along(scene, wall, 1) * copies_along(scene, wall, 2);
        for (size_t copy = 0; copy < copies; copy++) {
            const placed at = copy_of(scene, first, copy);
            visit_copy(scene, &at, visitor);
        }
    }
}

void pt_scene_patches(const pt_scene *scene, void (*visit)(const pt_patch *patch, void *context),
                      void *context) {
    pt_scene_walls(scene, scene->state.step, &(pt_wall_visitor){.patch = visit, .context = context});
}
