/* The walls at a step, as flat convex polygons, spheres and sheets. */
#include "sim/scene/shapes.h"

/* In periods. It keeps rounding from throwing a wall whose middle is on a periodic face from side to side. */
#define SEAM_SLACK 1e-9

pt_pose pt_wall_pose(const pt_scene *scene, uint32_t index, double time, double event_time) {
    const pt_wall *wall = &scene->model.walls[index];
    const pt_track *track = wall->pose != PT_STILL ? &scene->model.tracks[wall->pose] : &(const pt_track){0};
    return pt_pose_at(track, wall, time, event_time);
}

pt_bounds pt_wall_bounds(const pt_scene *scene, uint32_t index, const pt_pose *pose) {
    pt_bounds bounds = PT_NO_BOUNDS;
    for (int corner = 0; corner < 8; corner++) {
        double at[3];
        pt_wall_corner(&scene->model.space, &scene->model.walls[index], pose, corner, at);
        pt_include(&bounds, at, 0);
    }
    return bounds;
}

static size_t copies_along(const pt_scene *scene, const pt_wall *wall, int axis) {
    return wall->repeat[axis] == pt_tile_length(scene, axis) ? (size_t)scene->replicate[axis] : 1;
}

/* The copies start in the domain's first tile, wherever along a period the wall was given or has gone. */
static pt_wall_copy copy_of(const pt_scene *scene, pt_wall_copy at, size_t copy) {
    for (int axis = 0; axis < 3; axis++) {
        const double pitch = at.wall->repeat[axis];
        const size_t copies = copies_along(scene, at.wall, axis);
        double *middle = &at.pose.point[axis];
        if (at.wall->is_endless[axis])
            *middle = scene->domain_min[axis] + pitch / 2;
        else if (pitch > 0)
            *middle -= pitch * floor((*middle - scene->domain_min[axis]) / pitch + SEAM_SLACK);
        *middle += (double)(copy % copies) * pitch;
        copy /= copies;
    }
    return at;
}

void pt_visit_patch(const pt_wall_copy *copy, pt_patch *patch) {
    for (size_t k = 0; k < patch->corner_count; k++)
        pt_to_world(&copy->pose, patch->corners[k], patch->corners[k]);
    patch->wall = copy->index;
    copy->visitor->patch(patch, copy->visitor->context);
}

pt_patch pt_rectangle(const double middle[3], const double u[3], const double v[3]) {
    static const double signs[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    pt_patch polygon = {.corner_count = 4};
    for (int k = 0; k < 4; k++)
        for (int axis = 0; axis < 3; axis++)
            polygon.corners[k][axis] = middle[axis] + signs[k][0] * u[axis] + signs[k][1] * v[axis];
    return polygon;
}

void pt_sheet_triangle(const pt_scene *scene, const pt_sheet *sheet, size_t index, double corners[3][3]) {
    scene->walls[sheet->wall].traits->triangle(&scene->model.walls[sheet->wall], index, corners);
}

static void visit_sheet(const pt_wall_def *given, const pt_wall_copy *at) {
    const pt_wall_visitor *visitor = at->visitor;
    pt_sheet sheet = given->traits->sheet(given, at->wall);
    sheet.wall = at->index;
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
        given->traits->triangle(at->wall, k, patch.corners);
        pt_visit_patch(at, &patch);
    }
}

void pt_scene_walls(const pt_scene *scene, uint64_t step, const pt_wall_visitor *visitor) {
    const pt_model *model = &scene->model;
    const double event_time = pt_event_time(model, step);
    for (uint32_t k = 0; k < scene->wall_count; k++) {
        const pt_wall *wall = &model->walls[k];
        if (!pt_is_during(event_time, wall->from, wall->until))
            continue;
        const pt_wall_copy first = {scene, k, wall,
                                    pt_wall_pose(scene, k, pt_model_time(model, step), event_time), visitor};
        const size_t copies =
            copies_along(scene, wall, 0) * copies_along(scene, wall, 1) * copies_along(scene, wall, 2);
        for (size_t copy = 0; copy < copies; copy++) {
            const pt_wall_copy at = copy_of(scene, first, copy);
            if (pt_is_sheet(wall->shape))
                visit_sheet(&scene->walls[k], &at);
            else if (visitor->patch != NULL)
                scene->walls[k].traits->patches(&at);
        }
    }
}

void pt_scene_patches(const pt_scene *scene, void (*visit)(const pt_patch *patch, void *context),
                      void *context) {
    pt_scene_walls(scene, scene->state.step, &(pt_wall_visitor){.patch = visit, .context = context});
}
