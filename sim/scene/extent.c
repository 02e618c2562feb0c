/* Where in a region a grain may lie. */
#include "sim/base/numbers.h"
#include "sim/scene/scene.h"

static double axis_of(const pt_region *region, double axis[3]) {
    for (int k = 0; k < 3; k++)
        axis[k] = region->to[k] - region->from[k];
    const double length = sqrt(pt_dot3(axis, axis));
    for (int k = 0; k < 3; k++)
        axis[k] = length > 0 ? axis[k] / length : 0;
    return length;
}

pt_extent pt_extent_of(const pt_scene *scene, const pt_region *region) {
    pt_extent extent = {.region = region};
    double axis[3];
    axis_of(region, axis);
    for (int k = 0; k < 3; k++) {
        const double across = sqrt(fmax(0, 1 - axis[k] * axis[k]));
        const double min =
            fmin(region->from[k] - across * region->radius[0], region->to[k] - across * region->radius[1]);
        const double max =
            fmax(region->from[k] + across * region->radius[0], region->to[k] + across * region->radius[1]);
        const double rounding = 1e-9 * pt_tile_length(scene, k);
        extent.min[k] = fmax(min, scene->domain_min[k]);
        extent.max[k] = fmin(max, scene->domain_max[k]);
        extent.wraps[k] =
            scene->periodic[k] && extent.max[k] - extent.min[k] >= pt_tile_length(scene, k) - rounding;
        extent.clipped |=
            !extent.wraps[k] && (min < extent.min[k] - rounding || max > extent.max[k] + rounding);
    }
    return extent;
}

bool pt_extent_holds(const pt_extent *extent, const double centre[3], double radius) {
    const pt_region *region = extent->region;
    if (region->shape == PT_REGION_BOX)
        return true;
    const double offset[3] = {centre[0] - region->from[0], centre[1] - region->from[1],
                              centre[2] - region->from[2]};
    if (region->shape == PT_REGION_SPHERE)
        return sqrt(pt_dot3(offset, offset)) + radius <= region->radius[0];

    double axis[3];
    const double length = axis_of(region, axis);
    const double along = pt_dot3(offset, axis);
    const double out = sqrt(fmax(0, pt_dot3(offset, offset) - along * along));
    const double slope = (region->radius[1] - region->radius[0]) / length;
    bool along_an_axis = false; /* then the room's bounds are the ends */
    for (int k = 0; k < 3; k++)
        along_an_axis = along_an_axis || fabs(axis[k]) == 1;
    return (along_an_axis || (along >= radius && along <= length - radius)) &&
           out + radius * sqrt(1 + slope * slope) <= region->radius[0] + slope * along;
}
