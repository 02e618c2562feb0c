/* Walls as glass and lines, in front of the samples of a cast. All places are in eye space. */
#include "sim/view/glazing.h"

#define LINE_OPACITY 0.45
#define NEAREST_SHARE 2e-3 /* of the view's distance: the depth at which lines are cut off */

typedef struct drawing {
    const pt_scene *scene;
    const pt_view *view;
    pt_layers layers;
    double nearest, half_width; /* of lines; the width is in samples */
    pt_tracing tracing;         /* which serves all copies of its wall */
    size_t traced_wall;
    bool had_memory;
} drawing;

/* Samples from `first` up to, but without, `end`. */
typedef struct span {
    uint32_t first, end;
} span;

/* Those whose middles lie from `low` up to `high`, so that spans which abut share none. */
static span span_of(double low, double high, uint32_t samples) {
    return (span){(uint32_t)fmin(fmax(ceil(low - 0.5), 0), samples),
                  (uint32_t)fmin(fmax(ceil(high - 0.5), 0), samples)};
}

static void project(const pt_camera *camera, const double place[3], double point[2]) {
    point[0] = 0.5 * camera->width + camera->focal * place[0] / place[2];
    point[1] = 0.5 * camera->height + camera->focal * place[1] / place[2];
}

static void add_glass(const pt_layers *layers, size_t sample, double depth, double opacity) {
    pt_glaze *glaze = &layers->glazes[sample];
    if (depth > 0 && depth <= pt_sample_depth(layers->samples[sample]))
        glaze->opacity += (1 - glaze->opacity) * (float)opacity;
}

static void add_floor(const pt_layers *layers, size_t sample, float depth) {
    pt_glaze *glaze = &layers->glazes[sample];
    if (depth > 0 && depth <= pt_sample_depth(layers->samples[sample]) &&
        (glaze->floor_depth == 0 || depth < glaze->floor_depth))
        glaze->floor_depth = depth;
}

/* It steps along the picture's axis that it follows best. One over the depth is linear on the way. */
static void draw_line(const drawing *work, const double from[3], const double to[3]) {
    const pt_camera *camera = &work->layers.camera;
    const uint32_t size[2] = {camera->width, camera->height};
    if (from[2] < work->nearest && to[2] < work->nearest)
        return;
    double way[3];
    double ends[2][2];
    double nearness[2];
    pt_sub3(to, from, way);
    for (int k = 0; k < 2; k++) {
        const double *end = k == 0 ? from : to;
        double cut[3];
        pt_scale_add3(way, end[2] < work->nearest ? (work->nearest - end[2]) / way[2] : 0, end, cut);
        project(camera, cut, ends[k]);
        nearness[k] = 1 / cut[2];
    }
    const double run[2] = {ends[1][0] - ends[0][0], ends[1][1] - ends[0][1]};
    const int along = fabs(run[1]) > fabs(run[0]);
    const span steps =
        span_of(fmin(ends[0][along], ends[1][along]), fmax(ends[0][along], ends[1][along]), size[along]);
    const double reach = work->half_width * hypot(1, run[!along] / run[along]) + 0.5;
    for (uint32_t step = steps.first; step < steps.end; step++) {
        const double share = (step + 0.5 - ends[0][along]) / run[along];
        const double middle = ends[0][!along] + share * run[!along];
        const double depth = 1 / (nearness[0] + share * (nearness[1] - nearness[0]));
        const span across = span_of(middle - reach, middle + reach, size[!along]);
        for (uint32_t aside = across.first; aside < across.end; aside++)
            add_glass(&work->layers, along == 0 ? aside * size[0] + step : step * size[0] + aside, depth,
                      LINE_OPACITY * pt_clamp_to_unit(reach - fabs(aside + 0.5 - middle)));
    }
}

/* All of them if it reaches behind the eye. */
static span rows_of(const pt_camera *camera, const double *const corners[3]) {
    pt_interval heights = {INFINITY, -INFINITY};
    int in_front = 0;
    for (int k = 0; k < 3; k++) {
        double point[2];
        project(camera, corners[k], point);
        heights = (pt_interval){fmin(heights.low, point[1]), fmax(heights.high, point[1])};
        in_front += corners[k][2] > 0;
    }
    return in_front == 3 ? span_of(heights.low, heights.high, camera->height)
                         : (span){0, in_front > 0 ? camera->height : 0};
}

/* Where the rays of a row are on the inner side of three planes through the eye. */
static span columns_of(const pt_camera *camera, double inwards[3][3], uint32_t row) {
    double ray[3];
    pt_camera_ray(camera, 0, row + 0.5, ray);
    pt_interval inside = {0, camera->width};
    for (int k = 0; k < 3; k++) {
        const double at_left = pt_dot3(inwards[k], ray);
        const double crossing = -at_left * camera->focal / inwards[k][0];
        if (inwards[k][0] > 0)
            inside.low = fmax(inside.low, crossing);
        else if (inwards[k][0] < 0)
            inside.high = fmin(inside.high, crossing);
        else if (at_left < 0 || (at_left == 0 && inwards[k][1] < 0))
            inside.high = 0;
    }
    return span_of(inside.low, inside.high, camera->width);
}

typedef enum face { FLOOR, PANE, SHEET } face;

/* A sheet takes enough light to show its shape. `normal` and `ray` are unit vectors that oppose each other.
 */
static double opacity_of(face kind, const double normal[3], const double ray[3]) {
    const double grazing = 1 + pt_dot3(normal, ray);
    const double lamp = pt_clamp_to_unit(pt_dot3(normal, PT_TO_LAMP));
    return kind == SHEET ? 0.035 + 0.13 * lamp * lamp + 0.1 * grazing * grazing
                         : 0.02 + 0.04 * grazing * grazing;
}

/* Rays are tested against the planes through its edges and the eye, so it needs no clipping. */
static void draw_triangle(const pt_layers *layers, const double *const corners[3], face kind) {
    const pt_camera *camera = &layers->camera;
    const span rows = rows_of(camera, corners);
    double inwards[3][3];
    pt_cross3(corners[0], corners[1], inwards[0]);
    const double volume = pt_dot3(inwards[0], corners[2]);
    if (rows.first >= rows.end || volume == 0)
        return;
    double plane[3] = {0}; /* whose product with a ray is one over the depth */
    for (int k = 0; k < 3; k++) {
        pt_cross3(corners[volume > 0 ? k : (k + 1) % 3], corners[volume > 0 ? (k + 1) % 3 : k], inwards[k]);
        pt_scale_add3(inwards[k], 1 / fabs(volume), plane, plane);
    }
    double normal[3];
    pt_normalise((const double[]){-plane[0], -plane[1], -plane[2]}, normal);
    for (uint32_t y = rows.first; y < rows.end; y++) {
        const span columns = columns_of(camera, inwards, y);
        for (uint32_t x = columns.first; x < columns.end; x++) {
            const size_t sample = (size_t)y * camera->width + x;
            double ray[3];
            pt_camera_ray(camera, x + 0.5, y + 0.5, ray);
            const double depth = 1 / pt_dot3(plane, ray);
            if (kind == FLOOR) {
                add_floor(layers, sample, (float)depth);
                continue;
            }
            pt_normalise(ray, ray);
            const bool veils = kind == SHEET && layers->samples[sample] != UINT64_MAX;
            add_glass(layers, sample, depth, (veils ? 0.3 : 1) * opacity_of(kind, normal, ray));
        }
    }
}

/* Glass with a bright rim. The ball is denser. */
static void draw_sphere(const drawing *work, const pt_patch *patch) {
    const pt_camera *camera = &work->layers.camera;
    const pt_lens lens = {.focal = camera->focal, .width = camera->width, .height = camera->height};
    float centre[3];
    pt_place_from_eye(camera, patch->centre, centre);
    const pt_sphere sphere = {pt_vec(centre[0], centre[1], centre[2]), (float)patch->radius};
    const pt_window window = pt_window_of(&lens, sphere);
    const double rim = 2 * work->half_width * pt_length(sphere.centre) / (patch->radius * camera->focal);
    const double density = patch->is_ball ? 4 : work->view->walls == PT_WALLS_GLASS;
    for (uint32_t y = window.bottom; y < window.top; y++)
        for (uint32_t x = window.left; x < window.right; x++) {
            const pt_vec3 ray = pt_ray_through(&lens, (float)x + 0.5F, (float)y + 0.5F);
            const pt_hit hit = pt_intersect(sphere, ray);
            const double grazing = 1 - hit.inset * pt_length(ray);
            const double opacity = pt_length(hit.miss) > 1 - rim
                                       ? LINE_OPACITY * 0.6
                                       : density * (0.025 + 0.1 * grazing * grazing);
            for (int side = 0; hit.inset > 0 && side < 2; side++)
                add_glass(&work->layers, (size_t)y * camera->width + x,
                          hit.depth + 2.0 * side * hit.inset * sphere.radius, opacity);
        }
}

static void widen(const float narrow[3], double wide[3]) {
    for (int axis = 0; axis < 3; axis++)
        wide[axis] = narrow[axis];
}

static void draw_polygon(const drawing *work, const pt_patch *patch) {
    const pt_camera *camera = &work->layers.camera;
    double corners[PT_COUNT_OF(patch->corners)][3];
    float place[3];
    for (size_t k = 0; k < patch->corner_count; k++) {
        pt_place_from_eye(camera, patch->corners[k], place);
        widen(place, corners[k]);
    }
    for (size_t k = 0; k < patch->corner_count; k++)
        draw_line(work, corners[k], corners[(k + 1) % patch->corner_count]);

    double sides[2][3];
    double across[3];
    float normal[3];
    pt_sub3(patch->corners[1], patch->corners[0], sides[0]);
    pt_sub3(patch->corners[2], patch->corners[1], sides[1]);
    pt_cross3(sides[0], sides[1], across);
    pt_normalise(across, across);
    pt_turn_to_eye(camera, across, normal);
    const face kind = !patch->is_lid && pt_is_floor(camera, place, normal) ? FLOOR : PANE;
    for (size_t k = 2; work->view->walls == PT_WALLS_GLASS && k < patch->corner_count; k++)
        draw_triangle(&work->layers, (const double *const[]){corners[0], corners[k - 1], corners[k]}, kind);
}

static void draw_patch(const pt_patch *patch, void *context) {
    const drawing *work = context;
    if (work->view->walls == PT_WALLS_HIDDEN && !patch->is_ball)
        return;
    if (patch->corner_count >= 3)
        draw_polygon(work, patch);
    else if (patch->radius > 0)
        draw_sphere(work, patch);
}

/* Of a sheet. */
typedef struct frame {
    float axes[3][3], origin[3];
} frame;

static void turn(const frame *own, const float vector[3], float turned[3]) {
    for (int axis = 0; axis < 3; axis++)
        turned[axis] =
            own->axes[0][axis] * vector[0] + own->axes[1][axis] * vector[1] + own->axes[2][axis] * vector[2];
}

static void place_points(const frame *own, const pt_tracing *tracing, const uint32_t *points, int count,
                         double places[][3]) {
    for (int k = 0; k < count; k++) {
        float turned[3];
        turn(own, tracing->points[points[k]], turned);
        for (int axis = 0; axis < 3; axis++)
            places[k][axis] = (double)own->origin[axis] + turned[axis];
    }
}

/* An edge shows unless its two triangles lie on opposite sides of it in the picture. */
static void draw_edge(const drawing *work, const frame *own, pt_edge edge) {
    double places[4][3];
    double side[3];
    place_points(own, &work->tracing, (const uint32_t[]){edge.from, edge.to, edge.beside, edge.other_beside},
                 4, places);
    pt_cross3(places[0], places[1], side);
    if (edge.beside == edge.from || pt_dot3(side, places[2]) * pt_dot3(side, places[3]) >= 0)
        draw_line(work, places[0], places[1]);
}

static void draw_sheet(const pt_sheet *sheet, void *context) {
    drawing *work = context;
    const pt_camera *camera = &work->layers.camera;
    pt_tracing *tracing = &work->tracing;
    if (work->had_memory && work->view->walls != PT_WALLS_HIDDEN && work->traced_wall != sheet->wall) {
        pt_free_tracing(tracing);
        work->had_memory = pt_trace_sheet(work->scene, sheet, tracing);
        work->traced_wall = sheet->wall;
    }
    if (!work->had_memory || work->traced_wall != sheet->wall)
        return;
    frame own;
    float normal[3];
    for (int k = 0; k < 3; k++)
        pt_turn_to_eye(camera, sheet->axes[k], own.axes[k]);
    pt_place_from_eye(camera, sheet->origin, own.origin);
    turn(&own, tracing->normal, normal);
    const bool is_floor =
        pt_is_floor(camera, own.origin, normal) && sheet->origin[2] < pt_lowest_lid(work->view);
    for (size_t k = 0; work->view->walls == PT_WALLS_GLASS && k < tracing->triangle_count; k++) {
        double corners[3][3];
        place_points(&own, tracing, tracing->triangles[k], 3, corners);
        draw_triangle(&work->layers, (const double *const[]){corners[0], corners[1], corners[2]},
                      is_floor ? FLOOR : SHEET);
    }
    for (size_t k = 0; k < tracing->edge_count; k++)
        draw_edge(work, &own, tracing->edges[k]);
}

bool pt_glaze_walls(const pt_scene *scene, uint64_t step, const pt_view *view, const pt_layers *layers,
                    pt_error *error) {
    const pt_size size = {(int)layers->camera.width, (int)layers->camera.height};
    drawing work = {.scene = scene,
                    .view = view,
                    .layers = *layers,
                    .nearest = NEAREST_SHARE * pt_view_distance(view, size),
                    .half_width = fmax(1, size.height / 1500.0),
                    .traced_wall = SIZE_MAX,
                    .had_memory = true};
    pt_scene_walls(scene, step, &(pt_wall_visitor){draw_patch, draw_sheet, &work});
    pt_free_tracing(&work.tracing);
    return work.had_memory || PT_NO_MEMORY(error);
}
