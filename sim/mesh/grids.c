/* Cells in rows: on a rectangle, and in rings about an axis. */
#include "kernels/engine/motion.h"
#include "sim/mesh/division.h"

/* A curved cell is drawn as flat polygons, each of which spans no more of a turn. */
#define WIDEST_POLYGON (1.0 / 48)

/* How many cells go along a strip. Those of a narrow one are longer, so as not to be tiny. */
static double cells_along(const pt_division *division, double along, double across) {
    const double cells = along / division->cell;
    return fmax(1, fmin(rint(cells), floor(cells * (across / division->cell) / PT_SMALLEST_CELL)));
}

/* Adds to the estimate, and says whether the cells are to be built. */
static bool builds(pt_division *division, double cells, double polygons_each) {
    division->estimate.cells += cells;
    division->estimate.polygons += cells * polygons_each;
    division->has_failed |= cells > INT32_MAX;
    return !division->only_counts && !division->has_failed;
}

static double between(pt_interval range, double share) {
    return range.low + share * (range.high - range.low);
}

static void rectangle_point(const pt_slab *rectangle, double along, double across, double point[3]) {
    const double shares[3] = {along, across, 0.5};
    for (int axis = 0; axis < 3; axis++)
        point[axis] = between((pt_interval){rectangle->min[axis], rectangle->max[axis]}, shares[axis]);
    pt_leave_slab(rectangle, point, point);
}

void pt_divide_rectangle(pt_division *division, uint32_t node, const pt_slab *rectangle, double area,
                         double rim) {
    const pt_interval along = {rectangle->min[0], rectangle->max[0]};
    const pt_interval across = {rectangle->min[1], rectangle->max[1]};
    const double columns = cells_along(division, along.high - along.low, across.high - across.low);
    const double rows = cells_along(division, across.high - across.low, along.high - along.low);
    if (!builds(division, rows * columns, 1))
        return;
    const uint32_t first_row =
        pt_slice_into_nodes(division, node, rectangle->axes[1], across, (uint32_t)rows);
    pt_piece outline = {.count = 4};
    for (uint32_t row = 0; row < rows && !division->has_failed; row++) {
        pt_slice_into_cells(division, first_row + row, rectangle->axes[0], along, (uint32_t)columns);
        for (uint32_t column = 0; column < columns; column++) {
            double centre[3];
            rectangle_point(rectangle, (column + 0.5) / columns, (row + 0.5) / rows, centre);
            const double border =
                ((row == 0) + (row + 1 == rows)) * (along.high - along.low) / columns +
                ((column == 0) + (column + 1 == columns)) * (across.high - across.low) / rows;
            pt_add_cell(division, centre, area / (rows * columns) + rim * border);
            for (int k = 0; k < 4; k++)
                rectangle_point(rectangle, (column + (k == 1 || k == 2)) / columns, (row + (k >= 2)) / rows,
                                outline.corners[k]);
            pt_add_polygon(division, &outline);
        }
    }
}

static void rim_point(const pt_profile *profile, pt_rim rim, double turns, double point[3]) {
    double sine = 0;
    double cosine = 0;
    double aside[3];
    pt_sine_and_cosine(turns, &sine, &cosine);
    pt_cross3(profile->axis, profile->across, aside);
    for (int axis = 0; axis < 3; axis++)
        point[axis] = rim.along * profile->axis[axis] +
                      rim.radius * (cosine * profile->across[axis] + sine * aside[axis]);
}

/* Between two rims and two angles. It is a triangle where a rim is a point. */
static void add_facet(pt_division *division, const pt_profile *profile, const pt_rim rims[2],
                      pt_interval turns) {
    pt_piece facet = {0};
    for (int end = 0; end < 2; end++) {
        rim_point(profile, rims[end], end == 0 ? turns.low : turns.high, facet.corners[facet.count++]);
        if (rims[end].radius > 0)
            rim_point(profile, rims[end], end == 0 ? turns.high : turns.low, facet.corners[facet.count++]);
    }
    pt_add_polygon(division, &facet);
}

static pt_interval part_of(pt_interval range, uint32_t part, double parts) {
    return (pt_interval){between(range, part / parts), between(range, (part + 1) / parts)};
}

static double polygons_over(double turns) {
    return fmax(1, ceil(turns / WIDEST_POLYGON - 1e-9));
}

static void add_sector(pt_division *division, const pt_profile *profile, pt_interval shares,
                       pt_interval turns, double area) {
    double centre[3];
    rim_point(profile, profile->rim_at(profile->shape, between(shares, 0.5)), between(turns, 0.5), centre);
    pt_add_cell(division, centre, area);
    const double bands = polygons_over(profile->turns * (shares.high - shares.low));
    const double facets = polygons_over(turns.high - turns.low);
    for (uint32_t band = 0; band < bands; band++) {
        const pt_interval part = part_of(shares, band, bands);
        const pt_rim rims[2] = {profile->rim_at(profile->shape, part.low),
                                profile->rim_at(profile->shape, part.high)};
        for (uint32_t facet = 0; facet < facets; facet++)
            add_facet(division, profile, rims, part_of(turns, facet, facets));
    }
}

static double area_over(const pt_profile *profile, pt_interval shares) {
    return profile->rim_at(profile->shape, shares.high).area -
           profile->rim_at(profile->shape, shares.low).area;
}

static void divide_ring(pt_division *division, uint32_t node, const pt_profile *profile, pt_interval shares) {
    const double area = area_over(profile, shares);
    const double width = profile->length * (shares.high - shares.low);
    const double sectors = cells_along(division, area / width, width);
    pt_slice_into_cells(division, node, (const double[3]){0, 1, 0}, (pt_interval){-PT_PI, PT_PI},
                        (uint32_t)sectors);
    for (uint32_t sector = 0; sector < sectors; sector++)
        add_sector(division, profile, shares, part_of((pt_interval){-0.5, 0.5}, sector, sectors),
                   area / sectors);
}

void pt_divide_rings(pt_division *division, uint32_t node, const pt_profile *profile) {
    const pt_interval shares = {profile->first, profile->last};
    const double length = profile->length * (shares.high - shares.low);
    const double girth = area_over(profile, shares) / length;
    const double rings = cells_along(division, length, girth);
    const double sectors = cells_along(division, girth, length);
    if (!builds(division, rings * sectors,
                polygons_over(1 / sectors) * polygons_over(profile->turns / rings)))
        return;
    const uint32_t first_ring =
        pt_slice_into_nodes(division, node, (const double[3]){1, 0, 0}, shares, (uint32_t)rings);
    for (uint32_t ring = 0; ring < rings && !division->has_failed; ring++)
        divide_ring(division, first_ring + ring, profile, part_of(shares, ring, rings));
}
