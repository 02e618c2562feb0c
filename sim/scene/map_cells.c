#include "sim/scene/map_cells.h"

#include "sim/scene/shapes.h"

/* No particle reaches further out of the domain, in its longest side. */
#define REACH_IN_DOMAINS 0.5

/* At the peak, while the growing lists are copied. */
#define BYTES_PER_CELL 40
#define BYTES_PER_POLYGON 220
#define BYTES_PER_MESH_CELL 250 /* more, for its nodes and further polygons */
#define BYTES_PER_TRIANGLE 700

pt_bounds pt_domain_from(const pt_scene *scene, const double origin[3], double margin) {
    pt_bounds domain;
    for (int axis = 0; axis < 3; axis++) {
        domain.min[axis] = scene->domain_min[axis] - origin[axis] - margin;
        domain.max[axis] = pt_domain_end(scene, axis) - origin[axis] + margin;
    }
    return domain;
}

bool pt_overhangs_period(const pt_scene *scene, uint32_t index, int axis) {
    const pt_wall *wall = &scene->model.walls[index];
    return wall->repeat[axis] > 0 && 2 * wall->half_size[axis] > wall->repeat[axis] * (1 + PT_ROUNDING) &&
           pt_keeps_axis(&scene->walls[index], axis);
}

/* An endless wall is mapped over the domain's first tile. If `is_trimmed`, what no particle can reach is left
 * out. */
static pt_division divided(const pt_scene *scene, uint32_t index, pt_division division, bool is_trimmed) {
    const pt_wall *wall = &scene->model.walls[index];
    const double reach = REACH_IN_DOMAINS * pt_longest_side(scene->domain_min, scene->domain_max);
    const bool trims = is_trimmed && !pt_is_unbounded(wall->shape) && pt_is_fixed(&scene->walls[index]);
    division.window = pt_domain_from(scene, wall->point, trims ? reach : INFINITY);
    for (int axis = 0; axis < 3; axis++) {
        if (wall->is_endless[axis]) {
            division.chart.middle[axis] =
                scene->domain_min[axis] + wall->repeat[axis] / 2 - wall->point[axis];
            pt_keep_one_period(&division, axis, wall->repeat[axis]);
        } else if (scene->periodic[axis]) {
            division.window.min[axis] = -INFINITY;
            division.window.max[axis] = INFINITY;
        }
    }
    scene->walls[index].traits->divide(scene, index, &division);
    return division;
}

static pt_division counted(const pt_scene *scene, uint32_t index, double cell) {
    return divided(scene, index, (pt_division){.cell = cell, .only_counts = true}, true);
}

double pt_estimate_cells(const pt_scene *scene, uint32_t index, double cell) {
    return fmax(1, counted(scene, index, cell).estimate.cells);
}

double pt_estimate_map_bytes(const pt_scene *scene, uint32_t index, double cell) {
    const pt_division division = counted(scene, index, cell);
    const double triangles = scene->model.walls[index].mesh.triangle_count;
    return division.estimate.cells * (BYTES_PER_CELL + (triangles > 0 ? BYTES_PER_MESH_CELL : 0)) +
           division.estimate.polygons * BYTES_PER_POLYGON + triangles * BYTES_PER_TRIANGLE;
}

/* Moves a list into the arena. */
static void *kept(pt_arena *arena, pt_list *list, size_t item_size) {
    void *copy = pt_arena_take(arena, list->count, item_size);
    if (copy != NULL && list->count > 0)
        memcpy(copy, list->items, list->count * item_size);
    pt_free_list(list);
    return copy;
}

static bool keep(pt_arena *arena, pt_division *division, pt_map_cells *cells) {
    *cells = (pt_map_cells){division->chart, .info = {.cell_count = division->areas.count,
                                                      .polygon_count = division->polygons.count,
                                                      .corner_count = division->corners.count}};
    cells->chart.bytes = division->nodes.count * sizeof(pt_chart_node);
    cells->chart.data = kept(arena, &division->nodes, sizeof(pt_chart_node));
    cells->areas = kept(arena, &division->areas, sizeof *cells->areas);
    cells->centres = kept(arena, &division->centres, sizeof *cells->centres);
    cells->info.polygons = kept(arena, &division->polygons, sizeof *cells->info.polygons);
    cells->info.corners = kept(arena, &division->corners, sizeof *cells->info.corners);
    return cells->chart.data != NULL && cells->areas != NULL && cells->centres != NULL &&
           cells->info.polygons != NULL && cells->info.corners != NULL;
}

bool pt_divide_wall(pt_scene *scene, uint32_t index, double cell, pt_map_cells *cells, pt_error *error) {
    const pt_wall *wall = &scene->model.walls[index];
    pt_division blank = {.cell = cell, .copies = 1};
    for (int axis = 0; axis < 3; axis++)
        blank.copies *= wall->repeat[axis] > 0 ? scene->replicate[axis] : 1;
    pt_division division = divided(scene, index, blank, true);
    if (!division.has_failed &&
        division.areas.count == 0) { /* all of it is out of reach, so a few cells do */
        pt_free_division(&division);
        blank.cell = fmax(cell, sqrt(pt_dot3(wall->half_size, wall->half_size)));
        division = divided(scene, index, blank, false);
    }
    const bool done = !division.has_failed && keep(&scene->arena, &division, cells);
    pt_free_division(&division);
    memcpy(cells->info.origin, wall->point, sizeof cells->info.origin);
    return (done || PT_NO_MEMORY(error)) &&
           (cells->info.cell_count > 0 || PT_REFUSE(error, scene->walls[index].node,
                                                    "lies wholly beyond the periodic faces, so it cannot "
                                                    "have a map; move its parts into one period"));
}
