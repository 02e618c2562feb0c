/* Telling a column of sticky grains that stands by itself from a level bed in a vessel. Both have a flat top,
 * and sides too steep to have a surface. */
#include "kernels/passes/steering.h"
#include "sim/run/slope.h"

#define LOWEST_CLIFF 5              /* layers */
#define REACH (2 * PT_COLUMN_WIDTH) /* from a column of the rim to what holds it */

static void place_of(const pt_bed_grid *grid, const double at[3], double place[3]) {
    place[0] = place[1] = place[2] = 0;
    for (int k = 0; k < 3; k++)
        pt_scale_add3(grid->axes[k],
                      at[k] * grid->spacing[2] +
                          (grid->first[k] + (double)PT_NODES_ACROSS / 2) * grid->spacing[k],
                      place, place);
}

/* The bed may go on beyond the probe's region or the one period that the grid shows. */
static bool is_seen(const pt_scene *scene, const pt_probe *probe, const pt_bed_grid *grid,
                    const double at[3]) {
    double place[3];
    place_of(grid, at, place);
    for (int axis = 0; axis < 3; axis++)
        if (scene->periodic[axis] && 2 * fabs(place[axis] - grid->middle[axis]) > pt_tile_length(scene, axis))
            return false;
    return pt_region_holds(&probe->region, place, 0);
}

static bool stands_free(const pt_sim *sim, const pt_probe *probe, const pt_bed_grid *grid,
                        const pt_surface_point *point) {
    const double above_floor = fmax(point->depth / 2, REACH + 1);
    const double at[3] = {point->x, point->y, point->height - point->depth + above_floor};
    for (int side = 0; side < 4; side++) {
        double beside[3] = {at[0], at[1], at[2]};
        beside[side / 2] += side % 2 == 0 ? REACH : -REACH;
        if (!is_seen(sim->scene, probe, grid, beside))
            return false;
    }
    const pt_walls walls = pt_engine_walls(&sim->engine);
    double place[3];
    place_of(grid, at, place);
    return pt_is_clear_of_walls(&sim->scene->model.space, &walls, PT_NONE, place, 0,
                                REACH * grid->spacing[2]);
}

static bool is_deep(const pt_surface_point *point, double radius, double top) {
    return point->is_on_rim && point->depth > fmax(LOWEST_CLIFF, fmax(radius / 2, top - point->height));
}

bool pt_ends_in_cliff(const pt_sim *sim, const pt_probe *probe, const pt_bed_grid *grid, pt_surface surface) {
    const pt_surface_point *end = surface.points + surface.count;
    const double radius = PT_COLUMN_WIDTH * sqrt((double)surface.count / PT_PI);
    double top = -INFINITY;
    for (const pt_surface_point *point = surface.points; point < end; point++)
        top = fmax(top, point->height);
    size_t rim = 0;
    size_t deep = 0;
    for (const pt_surface_point *point = surface.points; point < end; point++) {
        rim += point->is_on_rim;
        deep += is_deep(point, radius, top);
    }
    if (5 * deep <= 4 * rim) /* a flank that comes down to a toe is the slope, whatever its sides are */
        return false;
    size_t free = 0;
    for (const pt_surface_point *point = surface.points; point < end; point++)
        free += is_deep(point, radius, top) && stands_free(sim, probe, grid, point);
    return 4 * free > rim;
}
