/* Probes, as the engine takes them. */
#include "sim/scene/probes.h"

#define PARTS_FOR_A_REGION 16 /* of Gauss's rule, each way */
#define MOST_CELLS 0x1p53     /* that a double can count */

static const pt_interval endless = {-INFINITY, INFINITY};

/* The first is at right angles to the world's axis that is furthest from the vector. So a vector along an
 * axis gets the world's own axes, exactly. */
void pt_axes_around(const double along[3], double axes[3][3]) {
    int furthest = 0;
    for (int axis = 1; axis < 3; axis++)
        furthest = fabs(along[axis]) < fabs(along[furthest]) ? axis : furthest;
    pt_cross3((double[]){furthest == 0, furthest == 1, furthest == 2}, along, axes[0]);
    pt_cross3(along, axes[0], axes[1]);
    memcpy(axes[2], along, sizeof axes[2]);
    for (int k = 0; k < 3; k++)
        pt_normalise(axes[k], axes[k]);
}

/* All of a region, with a box that just holds it. */
static pt_probed_space whole_space(const pt_region *region) {
    pt_probed_space space = {.ends = endless, .is_sphere = region->shape == PT_REGION_SPHERE};
    const bool is_cone = region->shape == PT_REGION_CYLINDER;
    double sides[3];
    pt_sub3(region->to, region->from, sides);
    pt_scale_add3(sides, 0.5, region->from, space.middle);
    memcpy(space.repeat, region->repeat, sizeof space.repeat);
    pt_axes_around(is_cone ? sides : (double[]){0, 0, 1}, space.axes);
    space.radius = region->shape == PT_REGION_BOX ? INFINITY : (region->radius[0] + region->radius[1]) / 2;
    const double length = sqrt(pt_dot3(sides, sides));
    if (is_cone) {
        space.slope = (region->radius[1] - region->radius[0]) / length;
        space.ends = (pt_interval){-length / 2, length / 2};
    }
    const double widest = region->shape == PT_REGION_BOX ? 0 : fmax(region->radius[0], region->radius[1]);
    for (int axis = 0; axis < 3; axis++) {
        const double cosine = is_cone ? space.axes[2][axis] : 0;
        const double half = fabs(sides[axis]) / 2 + widest * sqrt(pt_positive_part(1 - cosine * cosine));
        space.box[axis] = (pt_interval){-half, half};
    }
    return space;
}

/* For a space whose box is finite. It is the volume inside a sphere around that box. */
static double volume_of(pt_probed_space space) {
    double centre[3];
    double half[3];
    double reach = 0;
    for (int axis = 0; axis < 3; axis++) {
        centre[axis] = (space.box[axis].low + space.box[axis].high) / 2;
        half[axis] = (space.box[axis].high - space.box[axis].low) / 2;
        reach += half[axis] * fabs(space.axes[2][axis]);
        if (half[axis] <= 0)
            return 0;
    }
    const pt_cut_sphere around = pt_sphere_in(&space, centre, sqrt(pt_dot3(half, half)));
    space.ends =
        pt_common_part(space.ends, (pt_interval){around.centre[2] - reach, around.centre[2] + reach});
    return pt_sum_of_chords(&space, &around, PARTS_FOR_A_REGION);
}

static void resolve_space(const pt_scene *scene, pt_probe *probe) {
    pt_probed_space *space = &probe->space;
    *space = whole_space(&probe->region);
    bool is_uniform[3]; /* whether its cross-section stays the same along that axis */
    bool has_closed_form = true;
    for (int axis = 0; axis < 3; axis++) {
        const double half_period = space->repeat[axis] / 2;
        const pt_interval held = half_period > 0
                                     ? (pt_interval){-half_period, half_period}
                                     : (pt_interval){scene->domain_min[axis] - space->middle[axis],
                                                     scene->domain_max[axis] - space->middle[axis]};
        const bool is_own_axis = !space->is_sphere && pt_first_across(space, axis) == 2;
        is_uniform[axis] = probe->region.shape == PT_REGION_BOX || (is_own_axis && space->slope == 0);
        has_closed_form &=
            is_uniform[axis] || (space->box[axis].low >= held.low && space->box[axis].high <= held.high);
        space->box[axis] = pt_common_part(space->box[axis], held);
        space->ends = is_own_axis ? endless : space->ends;
    }
    space->is_whole_sphere = space->is_sphere && has_closed_form;
    probe->volume = pt_tile_count(scene) *
                    (has_closed_form ? pt_region_volume(scene, &probe->region) : volume_of(*space));
    for (int axis = 0; axis < 3; axis++) {
        if (is_uniform[axis] && space->repeat[axis] > 0 &&
            2 * space->box[axis].high >= space->repeat[axis] * (1 - PT_ROUNDING)) {
            space->box[axis] = endless;
            space->repeat[axis] = 0;
        }
    }
}

static pt_probe resolve_probe(const pt_scene *scene, const pt_zone *given) {
    pt_probe probe = {
        .region = pt_repeated(scene, given->region), .material = given->material, .group = given->group};
    for (int axis = 0; axis < 3; axis++) {
        if (!given->has_region) { /* wider than the domain, so that rounding leaves out no centre */
            probe.region.from[axis] = scene->domain_min[axis] - pt_tile_length(scene, axis);
            probe.region.to[axis] = scene->domain_max[axis] + pt_tile_length(scene, axis);
        }
        const double middle = (probe.region.from[axis] + probe.region.to[axis]) / 2;
        const double repeat = probe.region.repeat[axis];
        const bool is_part =
            fabs(probe.region.to[axis] - probe.region.from[axis]) < repeat * (1 - PT_ROUNDING);
        probe.fold[axis] = is_part ? repeat : 0;
        probe.middle[axis] =
            is_part ? middle : fmin(fmax(middle, scene->domain_min[axis]), scene->domain_max[axis]);
    }
    resolve_space(scene, &probe);
    return probe;
}

/* It starts at the region's lower corner, less the cells that lie outside the domain. */
pt_mixing_grid pt_mixing_grid_of(const pt_scene *scene, const pt_zone *probe) {
    pt_mixing_grid grid = {.material = probe->mixed.material, .group = probe->mixed.group};
    pt_region region = probe->region;
    if (!probe->has_region) {
        memcpy(region.from, scene->domain_min, sizeof region.from);
        memcpy(region.to, scene->domain_max, sizeof region.to);
    }
    const pt_probed_space space = whole_space(&region);
    const pt_extent extent = pt_extent_of(scene, &region);
    for (int axis = 0; axis < 3; axis++) {
        const double cell = probe->cell[axis];
        const double corner =
            region.shape == PT_REGION_BOX ? region.from[axis] : space.middle[axis] + space.box[axis].low;
        grid.cell[axis] = cell;
        grid.corner[axis] = corner + cell * floor((extent.min[axis] - corner) / cell + PT_ROUNDING);
        const double length =
            scene->periodic[axis] ? pt_tile_length(scene, axis) : extent.max[axis] - grid.corner[axis];
        grid.cells[axis] = fmax(1, ceil(length / cell - PT_ROUNDING));
        grid.tiles[axis] = scene->replicate[axis];
    }
    return grid;
}

/* 0 if the scene has no particles. */
static double smallest_diameter(const pt_scene *scene) {
    double radius = scene->state.particle_count > 0 ? scene->info.min_radius : INFINITY;
    for (uint32_t k = 0; k < scene->emitter_count; k++)
        radius = fmin(radius, scene->emitters[k].sizes.smallest);
    return isfinite(radius) ? 2 * radius : 0;
}

/* A snapshot may have lost its smallest particles, and must load all the same. */
static bool check_mixing(const pt_scene *scene, const pt_zone *probe, pt_error *error) {
    const pt_node *node = pt_child(pt_child(probe->node, "mixing"), "cell");
    const bool is_stored = scene->snapshot != NULL && pt_is_all_from(node, scene->snapshot);
    const double diameter = smallest_diameter(scene);
    if (!is_stored && pt_dot3(probe->cell, probe->cell) < diameter * diameter)
        return PT_REFUSE(error, node,
                         "is too small to hold two particles, since the smallest is %g m across; try %g",
                         diameter, 4 * diameter);
    const pt_mixing_grid grid = pt_mixing_grid_of(scene, probe);
    const double cells = grid.cells[0] * grid.cells[1] * grid.cells[2] * pt_tile_count(scene);
    return (cells <= MOST_CELLS && isfinite(pt_dot3(grid.corner, grid.corner))) ||
           PT_REFUSE(error, node, "makes more than %.1g cells; give larger ones, or a smaller region",
                     MOST_CELLS);
}

bool pt_resolve_probes(pt_scene *scene, pt_error *error) {
    pt_model *model = &scene->model;
    model->probe_count = scene->probe_count;
    model->probes = pt_arena_take(&scene->arena, scene->probe_count, sizeof(pt_probe));
    if (model->probes == NULL)
        return PT_NO_MEMORY(error);
    for (uint32_t k = 0; k < scene->probe_count; k++) {
        if (pt_has_mixing(&scene->probes[k]) && !check_mixing(scene, &scene->probes[k], error))
            return false;
        model->probes[k] = resolve_probe(scene, &scene->probes[k]);
    }
    return true;
}
