/* The walls at a step, as flat convex polygons, spheres and sheets; and where their maps are. */
#include "sim/scene/map_cells.h"
#include "sim/scene/shapes.h"

/* In periods. It keeps rounding from throwing a wall whose middle is on a periodic face from side to side. */
#define SEAM_SLACK 1e-9

pt_pose pt_wall_pose(const pt_scene *scene, uint32_t index, double time, double event_time) {
    const pt_wall *wall = &scene->model.walls[index];
    const pt_track *track = wall->pose != PT_STILL ? &scene->model.tracks[wall->pose] : &(const pt_track){0};
    pt_pose pose = pt_pose_at(track, wall, time, event_time);
    if (wall->driver != PT_NO_DRIVER)
        pt_place_pose(&scene->drives[wall->driver].departure, &pose);
    return pose;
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

static double in_first_tile(const pt_scene *scene, int axis, double pitch, double place) {
    return place - pitch * floor((place - scene->domain_min[axis]) / pitch + SEAM_SLACK);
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
            *middle = in_first_tile(scene, axis, pitch, *middle);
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

static void frame_of(const pt_pose *pose, double axes[3][3], double origin[3]) {
    for (int axis = 0; axis < 3; axis++) {
        origin[axis] = pose->point[axis];
        for (int own = 0; own < 3; own++)
            axes[own][axis] = pose->rotation[axis][own];
    }
}

static void visit_sheet(const pt_wall_def *given, const pt_wall_copy *at) {
    const pt_wall_visitor *visitor = at->visitor;
    pt_sheet sheet = given->traits->sheet(given, at->wall);
    sheet.wall = at->index;
    frame_of(&at->pose, sheet.axes, sheet.origin);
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

/* Copies of a map in a line, given as shifts of its origin. */
typedef struct row {
    double direction[3], first, pitch;
    size_t count;
} row;

static row row_of_tiles(const pt_scene *scene, const pt_wall *wall, int axis, double middle) {
    const double pitch = wall->repeat[axis];
    return (row){{axis == 0, axis == 1, axis == 2},
                 pitch > 0 ? in_first_tile(scene, axis, pitch, middle) - middle : 0,
                 pitch,
                 copies_along(scene, wall, axis)};
}

/* Cells that recur, as on an endless wall, cover the domain wherever the wall has slid to. */
static row row_across_domain(const pt_scene *scene, const pt_pose *pose, const pt_chart *chart,
                             pt_chart_wrap wrap) {
    row line = {.pitch = wrap.period};
    double middle[3];
    pt_to_world(pose, chart->middle, middle);
    for (int axis = 0; axis < 3; axis++)
        line.direction[axis] = pt_dot3(pose->rotation[axis], wrap.direction);
    const pt_bounds domain = pt_domain_from(scene, middle, 0);
    const pt_interval wanted = pt_interval_along(&domain, line.direction);
    const double first = floor(wanted.low / wrap.period + 0.5 + SEAM_SLACK);
    line.first = first * wrap.period;
    line.count = (size_t)fmax(1, ceil(wanted.high / wrap.period + 0.5 - SEAM_SLACK) - first);
    return line;
}

/* A row of recurring cells takes the place of the tiles along its axis, and ends with the domain. */
static void lay_out_map(const pt_scene *scene, const pt_pose *pose, pt_placed_map *map, row rows[3]) {
    const pt_chart *chart = &scene->map_cells[map->map].chart;
    for (int axis = 0; axis < 3; axis++) {
        rows[axis] = row_of_tiles(scene, &scene->model.walls[map->wall], axis, pose->point[axis]);
        map->shown.min[axis] = -INFINITY;
        map->shown.max[axis] = INFINITY;
    }
    bool is_taken[3] = {false};
    for (uint32_t k = 0; k < chart->wrap_count; k++) {
        const row line = row_across_domain(scene, pose, chart, chart->wraps[k]);
        int nearest = -1;
        for (int axis = 0; axis < 3; axis++) {
            const double share = fabs(line.direction[axis]);
            if (!is_taken[axis] && (nearest < 0 || share > fabs(line.direction[nearest])))
                nearest = axis;
            map->shown.min[axis] = share > PT_ROUNDING ? scene->domain_min[axis] : map->shown.min[axis];
            map->shown.max[axis] = share > PT_ROUNDING ? pt_domain_end(scene, axis) : map->shown.max[axis];
        }
        rows[nearest] = line;
        is_taken[nearest] = true;
    }
}

static void visit_map(const pt_scene *scene, uint32_t index, const pt_pose *pose,
                      void (*visit)(const pt_placed_map *map, void *context), void *context) {
    pt_placed_map map = {.wall = index, .map = scene->walls[index].map.number};
    row rows[3];
    lay_out_map(scene, pose, &map, rows);
    for (size_t copy = 0; copy < rows[0].count * rows[1].count * rows[2].count; copy++) {
        size_t rest = copy;
        frame_of(pose, map.axes, map.origin);
        for (const row *line = rows; line < rows + 3; line++) {
            pt_scale_add3(line->direction, line->first + (double)(rest % line->count) * line->pitch,
                          map.origin, map.origin);
            rest /= line->count;
        }
        visit(&map, context);
    }
}

void pt_scene_maps(const pt_scene *scene, uint64_t step,
                   void (*visit)(const pt_placed_map *map, void *context), void *context) {
    const pt_model *model = &scene->model;
    const double event_time = pt_event_time(model, step);
    for (uint32_t k = 0; scene->info.map_count > 0 && k < scene->wall_count; k++) {
        if (scene->walls[k].map.cell > 0 &&
            pt_is_during(event_time, model->walls[k].from, model->walls[k].until)) {
            const pt_pose pose = pt_wall_pose(scene, k, pt_model_time(model, step), event_time);
            visit_map(scene, k, &pose, visit, context);
        }
    }
}
