/* The regions of fills, emitters, sinks and probes: their keys, volumes and extents. */
#include "sim/scene/scene.h"

#define AT(member) .offset = offsetof(pt_region, member)
static const pt_key box[] = {{"min", PT_KEY_VECTOR, AT(from)}, {"max", PT_KEY_MAX, AT(to)}, {0}};
static const pt_key cylinder[] = {
    {"from", PT_KEY_VECTOR, AT(from)}, {"to", PT_KEY_END, AT(to)}, {"radius", PT_KEY_RADII, AT(radius)}, {0}};
static const pt_key sphere[] = {
    {"center", PT_KEY_VECTOR, AT(from)}, {"radius", PT_KEY_LENGTH, AT(radius)}, {0}};
static const pt_key shapes[] = {[PT_REGION_BOX] = {"box", PT_KEY_MAP, .keys = box},
                                [PT_REGION_CYLINDER] = {"cylinder", PT_KEY_MAP, .keys = cylinder},
                                [PT_REGION_SPHERE] = {"sphere", PT_KEY_MAP, .keys = sphere},
                                {0}};

bool pt_read_region(const pt_node *map, pt_region *region, pt_error *error) {
    if (!pt_check_keys(map, "", pt_key_names(shapes, false).text, error) ||
        !pt_read_one_key(map, shapes, region, &region->shape, error))
        return false;
    if (region->shape == PT_REGION_SPHERE) {
        memcpy(region->to, region->from, sizeof region->to);
        region->radius[1] = region->radius[0];
    }
    return true;
}

void pt_put_region(FILE *stream, const char *before, const pt_region *region) {
    fputs(before, stream);
    pt_put_key(stream, "{", &shapes[region->shape], region);
    fputc('}', stream);
}

pt_region pt_repeated(const pt_scene *scene, pt_region region) {
    for (int axis = 0; axis < 3; axis++)
        region.repeat[axis] = scene->periodic[axis] ? pt_tile_length(scene, axis) : 0;
    return region;
}

/* A box, or a straight cylinder along an axis, counts only as far as the domain or the period reaches. */
double pt_region_volume(const pt_scene *scene, const pt_region *region) {
    const double *radius = region->radius;
    if (region->shape == PT_REGION_SPHERE)
        return pt_sphere_mass(1, radius[0]);
    double sides[3];
    double within[3];
    pt_sub3(region->to, region->from, sides);
    double length = sqrt(pt_dot3(sides, sides));
    for (int axis = 0; axis < 3; axis++) {
        const double low = fmax(fmin(region->from[axis], region->to[axis]), scene->domain_min[axis]);
        const double high = fmin(fmax(region->from[axis], region->to[axis]), scene->domain_max[axis]);
        within[axis] = scene->periodic[axis] ? fmin(fabs(sides[axis]), pt_tile_length(scene, axis))
                                             : fmax(0, high - low);
        if (sides[(axis + 1) % 3] == 0 && sides[(axis + 2) % 3] == 0 && radius[0] == radius[1])
            length = within[axis];
    }
    return region->shape == PT_REGION_BOX
               ? within[0] * within[1] * within[2]
               : PT_PI / 3 * length * (radius[0] * radius[0] + radius[0] * radius[1] + radius[1] * radius[1]);
}

static double axis_of(const pt_region *region, double axis[3]) {
    pt_sub3(region->to, region->from, axis);
    const double length = sqrt(pt_dot3(axis, axis));
    for (int k = 0; k < 3; k++)
        axis[k] = length > 0 ? axis[k] / length : 0;
    return length;
}

pt_extent pt_extent_of(const pt_scene *scene, const pt_region *region) {
    pt_extent extent = {.region = region, .group = PT_NONE, .inside = PT_NONE};
    double axis[3];
    axis_of(region, axis);
    for (int k = 0; k < 3; k++) {
        const double across = sqrt(fmax(0, 1 - axis[k] * axis[k]));
        const double min =
            fmin(region->from[k] - across * region->radius[0], region->to[k] - across * region->radius[1]);
        const double max =
            fmax(region->from[k] + across * region->radius[0], region->to[k] + across * region->radius[1]);
        const double length = pt_tile_length(scene, k);
        const double rounding = 1e-9 * length;
        extent.min[k] = fmax(min, scene->domain_min[k]);
        extent.max[k] = fmin(max, scene->domain_max[k]);
        extent.wraps[k] = scene->periodic[k] && max - min >= length - rounding;
        const bool is_cut = min < extent.min[k] - rounding || max > extent.max[k] + rounding;
        extent.clipped |= is_cut && !scene->periodic[k];
        if (is_cut && scene->periodic[k] &&
            extent.max[k] - extent.min[k] < length - rounding) { /* it recurs */
            const double excess = fmax(0, max - min - length) / 2;
            extent.min[k] = min + excess;
            extent.max[k] = max - excess;
        }
    }
    return extent;
}

bool pt_extent_holds(const pt_extent *extent, const double centre[3], double radius) {
    const pt_region *region = extent->region;
    if (region->shape == PT_REGION_BOX)
        return true;
    radius *= 1 - 4e-7; /* a particle as wide as the region fits, however its radius was rounded */
    double offset[3];
    pt_sub3(centre, region->from, offset);
    if (region->shape == PT_REGION_SPHERE)
        return sqrt(pt_dot3(offset, offset)) + radius <= region->radius[0];

    double axis[3];
    const double length = axis_of(region, axis);
    const double along = pt_dot3(offset, axis);
    const double out = sqrt(fmax(0, pt_dot3(offset, offset) - along * along));
    const double slope = (region->radius[1] - region->radius[0]) / length;
    bool along_an_axis = false; /* then the extent's bounds are the ends */
    for (int k = 0; k < 3; k++)
        along_an_axis = along_an_axis || fabs(axis[k]) == 1;
    return (along_an_axis || (along >= radius && along <= length - radius)) &&
           out + radius * sqrt(1 + slope * slope) <= region->radius[0] + slope * along;
}
