/* Fills with `pattern: lattice`. */
#include "sim/base/numbers.h"
#include "sim/insert/places.h"

#define JITTER_TRIES 8U

/* The box around a particle of radius 1, however its group may turn it. */
typedef struct cell {
    double middle[3], half[3];
    double widest; /* of the halves */
    double slack;
} cell;

static cell cell_of(const pt_scene *scene, const pt_group *group) {
    const pt_posed_shape posed = pt_pose_shape(scene, group->shape, (const double[3]){0}, 1,
                                               pt_draw_orientation(&group->orientation, 0));
    const double reach = pt_bounding_sphere(&posed).radius;
    const pt_bounds bounds = group->orientation.is_random
                                 ? (pt_bounds){{-reach, -reach, -reach}, {reach, reach, reach}}
                                 : pt_posed_bounds(&posed);
    cell box = {.widest = pt_longest_side(bounds.min, bounds.max) / 2, .slack = pt_slack_of(&posed)};
    for (int axis = 0; axis < 3; axis++) {
        box.middle[axis] = (bounds.min[axis] + bounds.max[axis]) / 2;
        box.half[axis] = (bounds.max[axis] - bounds.min[axis]) / 2;
    }
    return box;
}

/* A spacing is that along the cell's longest side, and this share of it along another. */
static double aspect_of(const cell *box, int axis) {
    return box->half[axis] / box->widest;
}

/* A hair under the largest particle's, so that rounding does not cost a row. */
static double tightest_spacing(const pt_group *group, const cell *box) {
    return 2 * group->sizes.largest * box->widest * (1 - (group->shape == PT_SPHERE ? 1e-9 : 1e-5));
}

typedef struct lattice {
    cell box;
    double first[3], pitch[3], sites[3];
    float largest; /* radius */
} lattice;

/* Sites about `spacing` apart, each in the middle of a cell of the region. Where the region fits the lattice
 * exactly, radii shrink by some millionths, so as not to touch. */
static lattice lattice_in(const pt_extent *extent, const pt_group *group, const cell *box, double spacing) {
    const double tightest = tightest_spacing(group, box);
    lattice grid = {.box = *box};
    double pitch = INFINITY;
    double clearance = PT_CLEARANCE * PT_CLEARANCE;
    for (int axis = 0; axis < 3; axis++) {
        const double length = extent->max[axis] - extent->min[axis];
        const double aspect = aspect_of(box, axis);
        grid.sites[axis] = length < tightest * aspect ? 0 : fmax(1, floor(length / (spacing * aspect)));
        grid.pitch[axis] = length / fmax(1, grid.sites[axis]);
        grid.first[axis] = extent->min[axis] + grid.pitch[axis] / 2;
        pitch = fmin(pitch, grid.pitch[axis] / aspect);
        clearance = fmax(clearance, PT_CLEARANCE * PT_CLEARANCE + box->slack / box->half[axis]);
    }
    grid.largest = (float)(fmax(pitch, tightest) / 2 / box->widest / clearance);
    return grid;
}

static double site_count(const lattice *grid) {
    return grid->sites[0] * grid->sites[1] * grid->sites[2];
}

static bool is_too_fine_to_search(const lattice *grid, double particles) {
    return site_count(grid) > PT_TRIES_PER_PARTICLE * particles + PT_MOST_TRIES_FOR_ONE;
}

/* Sites are numbered from the bottom up. */
static void move_to_site(const lattice *grid, uint64_t site, double radius, double centre[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t along = (uint64_t)grid->sites[axis];
        centre[axis] =
            grid->first[axis] + (double)(site % along) * grid->pitch[axis] - radius * grid->box.middle[axis];
        site /= along;
    }
}

double pt_lattice_capacity(const pt_scene *scene, const pt_group *group, double wanted) {
    const cell box = cell_of(scene, group);
    const pt_extent extent = pt_placing_of(scene, group).extent;
    const lattice grid = lattice_in(&extent, group, &box, tightest_spacing(group, &box));
    if (is_too_fine_to_search(&grid, wanted))
        return wanted;
    const double radius = fminf((float)group->sizes.largest, grid.largest);
    pt_posed_shape largest = pt_pose_shape(scene, group->shape, (const double[3]){0}, radius,
                                           pt_draw_orientation(&group->orientation, 0));
    if (group->orientation.is_random)
        largest = (pt_posed_shape){pt_bounding_sphere(&largest), .count = 1};
    double capacity = 0;
    for (uint64_t site = 0; capacity < wanted && site < (uint64_t)site_count(&grid); site++) {
        move_to_site(&grid, site, radius, largest.whole.centre);
        capacity += pt_is_open(scene, &scene->first_walls, &extent, &largest);
    }
    return capacity;
}

/* Returns how many candidates found a free site. */
static size_t try_lattice(const pt_insertion_grid *grid, const pt_extent *extent, const lattice *sites,
                          uint32_t first, size_t count) {
    pt_candidate *candidates = grid->candidates->at + first;
    for (size_t k = 0; k < count; k++)
        if (candidates[k].radius > sites->largest)
            candidates[k].radius = sites->largest;
    uint32_t placed = 0;
    for (uint64_t site = 0; placed < count && site < (uint64_t)site_count(sites); site++) {
        move_to_site(sites, site, candidates[placed].radius, candidates[placed].position);
        placed += pt_is_free(grid, extent, first + placed);
    }
    return placed;
}

/* Exact columns would stand for ever. Each particle stays in its own cell, so it cannot meet its neighbours;
 * one that would meet anything else tries other shifts, and then stays on its site. */
static void jitter_site(const pt_insertion_grid *grid, const pt_extent *extent, const lattice *sites,
                        double jitter, uint64_t key, uint32_t index) {
    pt_candidate *candidate = &grid->candidates->at[index];
    const pt_candidate on_site = *candidate;
    for (uint64_t try = 0; try < JITTER_TRIES; try++) {
        for (int axis = 0; axis < 3; axis++) {
            const double width = 2 * candidate->radius * (sites->box.half[axis] + sites->box.slack);
            const double gap = fmax(0, sites->pitch[axis] - width * PT_CLEARANCE);
            candidate->position[axis] += jitter * gap * (pt_uniform(key, 3 * try + (uint64_t)axis) - 0.5);
        }
        if (pt_is_free(grid, extent, index))
            return;
        *candidate = on_site;
    }
}

/* The widest lattice that holds them all, so that they spread through the region. */
size_t pt_place_on_lattice(const pt_insertion_grid *grid, const pt_group *group, const pt_extent *extent,
                           uint64_t key, uint32_t first, size_t count) {
    const cell box = cell_of(grid->scene, group);
    const double tightest = tightest_spacing(group, &box);
    double spacing = tightest;
    for (int axis = 0; axis < 3; axis++)
        spacing = fmax(spacing, (extent->max[axis] - extent->min[axis]) / aspect_of(&box, axis));
    double tried = 0;
    size_t placed = 0;
    bool last = false;
    while (placed < count && !last) {
        const lattice tried_lattice = lattice_in(extent, group, &box, spacing);
        const double sites = site_count(&tried_lattice);
        last = spacing == tightest || is_too_fine_to_search(&tried_lattice, (double)count);
        spacing = fmax(tightest, spacing * 0.99);
        if (!last && (sites < (double)count || sites < 1.1 * tried))
            continue;
        placed = try_lattice(grid, extent, &tried_lattice, first, count);
        tried = sites;
        for (uint32_t k = 0; placed == count && group->jitter > 0 && k < count; k++)
            jitter_site(grid, extent, &tried_lattice, group->jitter, pt_subkey(key, k), first + k);
    }
    return placed;
}
