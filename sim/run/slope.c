/* Lays a grid over a probe's particles, and turns the fit to their surface into an angle. The grid follows
 * from the present particles and gravity alone, so a restart reads the same. */
#include "sim/run/slope.h"

#include "sim/base/numbers.h"
#include "sim/scene/probes.h"

#include <stdlib.h>

#define RESOLVED_PARTICLES 30000 /* more get a coarser grid, so that the host's work stays the same */
#define LEAST_PACKING 0.15       /* of a bed. One that is a single particle thick reaches it */
#define EMPTY_NODE 0.01

/* Against gravity. In a periodic chute, columns that followed it would leave by the periodic faces, so for a
 * plane they stand along those. */
static void choose_up(const pt_scene *scene, pt_slope_kind kind, double up[3]) {
    double upright[3];
    for (int axis = 0; axis < 3; axis++) {
        up[axis] = -scene->gravity[axis];
        upright[axis] = scene->periodic[axis] ? 0 : up[axis];
    }
    if (kind == PT_PLANE_SLOPE && 4 * pt_dot3(upright, upright) > pt_dot3(up, up))
        memcpy(up, upright, sizeof upright);
}

/* How far to move the ends of a period, as a part of it, so that they do not cut through a heap. */
static double shift_to_gap(const uint64_t counts[PT_PARTS_OF_PERIOD]) {
    int emptiest = 0;
    for (int part = 1; part < PT_PARTS_OF_PERIOD; part++)
        emptiest = counts[part] < counts[emptiest] ? part : emptiest;
    const bool is_cut =
        2 * counts[emptiest] < counts[0] && 2 * counts[emptiest] < counts[PT_PARTS_OF_PERIOD - 1];
    return is_cut ? (emptiest + 0.5) / PT_PARTS_OF_PERIOD : 0;
}

/* Between the means by surface and by volume, so that neither fines nor a few boulders decide it. */
static double mean_radius(const pt_bed_survey *survey) {
    return sqrt(pt_sum_value(&survey->fourth_powers) / pt_sum_value(&survey->squares));
}

/* A layer's height, in mean diameters. */
static double coarseness_of(const pt_scene *scene, const pt_bed_survey *survey) {
    const double radius = mean_radius(survey);
    const double particles = pt_sum_value(&survey->cubes) / (radius * radius * radius) / pt_tile_count(scene);
    return fmax(1, pt_cube_root(particles / RESOLVED_PARTICLES));
}

static pt_bed_grid lay_grid(const pt_scene *scene, pt_slope_kind kind, const pt_bed_survey *survey,
                            const double middle[3]) {
    const double layer = 2 * mean_radius(survey) * coarseness_of(scene, survey);
    pt_bed_grid grid = {.tiles = pt_tile_count(scene),
                        .spacing = {PT_COLUMN_WIDTH * layer, PT_COLUMN_WIDTH * layer, layer}};
    double up[3];
    choose_up(scene, kind, up);
    pt_axes_around(up, grid.axes);
    for (int axis = 0; axis < 3; axis++)
        grid.middle[axis] = middle[axis] + shift_to_gap(survey->counts[axis]) * pt_tile_length(scene, axis);
    for (int k = 0; k < 3; k++)
        grid.first[k] =
            rint(pt_dot3(grid.middle, grid.axes[k]) / grid.spacing[k]) - (double)PT_NODES_ACROSS / 2;
    return grid;
}

static double degrees_from_level(const pt_scene *scene, const pt_bed_grid *grid, const double gradient[2]) {
    double normal[3];
    double across[3];
    pt_scale_add3(grid->axes[0], -gradient[0], grid->axes[2], normal);
    pt_scale_add3(grid->axes[1], -gradient[1], normal, normal);
    pt_cross3(normal, scene->gravity, across);
    const double gravity = sqrt(pt_dot3(scene->gravity, scene->gravity));
    const float angle = pt_angle_of((float)(-pt_dot3(normal, scene->gravity) / gravity),
                                    (float)(sqrt(pt_dot3(across, across)) / gravity));
    return (double)angle * 180 / PT_PI;
}

/* Of the particles; along a periodic axis, of the region or the first tile. */
static void find_middle(const pt_scene *scene, const pt_probe *probe, const double mean[3],
                        double middle[3]) {
    for (int axis = 0; axis < 3; axis++)
        middle[axis] = !scene->periodic[axis]  ? mean[axis]
                       : probe->fold[axis] > 0 ? probe->middle[axis]
                                               : (scene->domain_min[axis] + scene->domain_max[axis]) / 2;
}

/* Other particles may hold up the bed of one material or group. */
static bool has_unseen_neighbours(const pt_sim *sim, uint32_t index, const pt_probe_reading *reading) {
    const pt_probe *probe = &sim->scene->model.probes[index];
    return (probe->material != PT_NONE || probe->group != PT_NONE) &&
           reading->count < pt_living(&sim->engine);
}

bool pt_read_slope(pt_sim *sim, uint32_t probe, pt_probe_reading *reading) {
    const pt_scene *scene = sim->scene;
    const pt_slope_kind kind = scene->probes[probe].slope;
    if (!(reading->mass > 0) || !isnormal(pt_dot3(scene->gravity, scene->gravity)))
        return true;
    double middle[3];
    pt_bed_survey survey;
    find_middle(scene, &scene->model.probes[probe], reading->position, middle);
    if (!pt_survey_probed_bed(&sim->engine, probe, middle, &survey))
        return false;
    const pt_bed_grid grid = lay_grid(scene, kind, &survey, middle);
    pt_cell_sums nodes = {0};
    pt_surface surface = {0};
    const bool done =
        pt_spread_volumes(&sim->engine, probe, &grid, (uint64_t)(EMPTY_NODE * PT_FULL_NODE), &nodes) &&
        pt_find_free_surface(sim->engine.device, nodes, LEAST_PACKING / coarseness_of(scene, &survey),
                             &surface);
    double gradient[2];
    if (done && kind == PT_HEAP_SLOPE && !has_unseen_neighbours(sim, probe, reading) &&
        pt_ends_in_cliff(sim, &scene->model.probes[probe], &grid, surface))
        reading->slope = 90;
    else if (done && pt_fit_surface(surface, kind, gradient))
        reading->slope = degrees_from_level(scene, &grid, gradient);
    free(nodes.at);
    free(surface.points);
    return done;
}
