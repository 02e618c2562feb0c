/* A straight line revolved about an axis: a tube, a cone or a disk.
 *
 * A particle that is seated in a hole or a cone touches it all round. Four contacts hold it still, where a
 * single one would hop about the axis: with the nearest line, the two at right angles, and the opposite. */
#ifndef PT_SHAPES_CONE_H
#define PT_SHAPES_CONE_H

#include "kernels/physics/sheet.h"

/* Within this of the axis the four lines stay put, or they would whirl about with the slightest move. */
#define PT_SEAT_IN_RADII 1e-4
#define PT_CONE_LINES 4

/* Its ends are `half_length` either way along the axis. */
typedef struct pt_cone_shape {
    double axis[3], across[3]; /* unit, at right angles */
    double half_length, radius[2];
} pt_cone_shape;

/* A point in the half-plane through the axis, from the line's first end. */
typedef struct pt_cone_point {
    double along, out, radius;
    double outward[3]; /* as long as the radius */
} pt_cone_point;

PT_SHARED pt_cone_point pt_cone_point_of(const pt_cone_shape *cone, const double offset[3]) {
    pt_cone_point point;
    const double along = pt_dot3(offset, cone->axis);
    pt_scale_add3(cone->axis, -along, offset, point.outward);
    point.radius = sqrt(pt_dot3(point.outward, point.outward));
    point.along = along + cone->half_length;
    point.out = point.radius - cone->radius[0];
    return point;
}

/* How far along the line a point's foot is: 0 to 1 between the ends. */
PT_SHARED double pt_cone_share(const pt_cone_shape *cone, pt_cone_point point) {
    const double length = 2.0 * cone->half_length;
    const double flare = cone->radius[1] - cone->radius[0];
    return (point.along * length + point.out * flare) / (length * length + flare * flare);
}

/* From one of the four lines, which count from `across` for a seated centre and otherwise from the nearest.
 * The curvature is the mean curvature: 1 / (2 r) on the flank, and 0 on a rim or disk. */
PT_SHARED pt_gap pt_cone_gap(const pt_cone_shape *cone, const double offset[3], int line, bool is_seated) {
    pt_cone_point point = pt_cone_point_of(cone, offset);
    pt_vec3 outward = pt_narrow(cone->across);
    double radial = point.radius;
    double sideways = 0.0;
    if (is_seated || point.radius == 0.0) {
        double third[3];
        pt_cross3(cone->axis, cone->across, third);
        radial = pt_dot3(point.outward, cone->across);
        sideways = pt_dot3(point.outward, third);
    } else {
        outward = pt_scale(pt_narrow(point.outward), 1.0F / (float)point.radius);
    }
    const double cosine = line == 0 ? 1.0 : line == 3 ? -1.0 : 0.0;
    const double sine = line == 1 ? 1.0 : line == 2 ? -1.0 : 0.0;
    const double beside = sideways * cosine - radial * sine;
    point.out = radial * cosine + sideways * sine - cone->radius[0];

    const double share = pt_clamp_to_unit(pt_cone_share(cone, point));
    const double widening = share * (cone->radius[1] - cone->radius[0]);
    const double along = point.along - share * 2.0 * cone->half_length;
    const double out = point.out - widening;
    const double distance = sqrt(along * along + out * out + beside * beside);
    const double per_metre = distance > 0.0 ? 1.0 / distance : 0.0;
    const pt_vec3 axis = pt_narrow(cone->axis);
    const pt_vec3 flat =
        pt_scale_add(outward, (float)((out * cosine - beside * sine) * per_metre),
                     pt_scale(pt_cross(axis, outward), (float)((out * sine + beside * cosine) * per_metre)));
    const bool on_flank = cone->half_length > 0.0 && share > 0.0 && share < 1.0;
    const pt_gap gap = {distance, pt_scale_add(axis, (float)(along * per_metre), flat),
                        on_flank ? (out < 0.0 ? -0.5F : 0.5F) / (float)(cone->radius[0] + widening) : 0.0F, 0,
                        0};
    return gap;
}

PT_SHARED double pt_cone_side(const pt_cone_shape *cone, pt_cone_point point) {
    return point.out * 2.0 * cone->half_length - point.along * (cone->radius[1] - cone->radius[0]);
}

PT_SHARED bool pt_changes_cone_side(const pt_cone_shape *cone, const double offset[3],
                                    const double displacement[3], double first_share, double last_share) {
    double at[3];
    pt_scale_add3(displacement, first_share, offset, at);
    const double before = pt_cone_side(cone, pt_cone_point_of(cone, at));
    pt_scale_add3(displacement, last_share, offset, at);
    const double after = pt_cone_side(cone, pt_cone_point_of(cone, at));
    if (before * after > 0.0 || before == after)
        return false;
    pt_scale_add3(displacement, first_share + (last_share - first_share) * before / (before - after), offset,
                  at);
    const double share = pt_cone_share(cone, pt_cone_point_of(cone, at));
    return share >= 0.0 && share <= 1.0;
}

/* The path is split where it is nearest to the axis, since it may pass right through a thin tube. */
PT_SHARED bool pt_cone_is_crossed(const pt_cone_shape *cone, const double offset[3],
                                  const double displacement[3]) {
    const double split = pt_closest_share(pt_cone_point_of(cone, offset).outward,
                                          pt_cone_point_of(cone, displacement).outward);
    return pt_changes_cone_side(cone, offset, displacement, 0.0, split) ||
           pt_changes_cone_side(cone, offset, displacement, split, 1.0);
}

PT_SHARED uint32_t pt_cone_most_contacts(const pt_cone_shape *cone, const double offset[3], double reach) {
    if (pt_cone_gap(cone, offset, 0, false).distance < reach)
        return pt_cone_gap(cone, offset, 1, false).distance < 1.001 * reach ? PT_CONE_LINES : 1U;
    return 0;
}

/* Another copy ends at the seam, so that a wide disk does not cover its neighbour's hole. */
PT_SHARED bool pt_overhangs_seam(const pt_sheet_search *search, pt_gap gap) {
    const pt_vec3 normal = pt_to_world_axes(search->pose, gap.normal);
    const double away[3] = {normal.x, normal.y, normal.z};
    bool overhangs = false;
    for (int axis = 0; axis < 3; axis++)
        overhangs |= (gap.image >> axis & 1U) != 0 && fabs(search->arm[axis] - gap.distance * away[axis]) <
                                                          0.5 * search->repeat[axis] - 1e-3 * search->radius;
    return overhangs;
}

PT_SHARED void pt_cone_find_contacts(const pt_cone_shape *cone, pt_sheet_search *search) {
    for (uint32_t image = 0; image != PT_NO_IMAGE; image = pt_next_image(image, search->seams)) {
        double offset[3];
        double earlier[3];
        pt_image_offset(search->repeat, search->pose, search->arm, image, offset);
        pt_sub3(offset, search->travel, earlier);
        const double from_axis = pt_cone_point_of(cone, offset).radius;
        const bool is_seated = from_axis < PT_SEAT_IN_RADII * search->radius;
        const int lines = from_axis < search->reach ? PT_CONE_LINES : 1;
        for (int line = 0; line < lines && search->found.count < PT_MOST_SHEET_CONTACTS; line++) {
            pt_gap gap = pt_cone_gap(cone, offset, line, is_seated);
            gap.image = image;
            if (gap.distance >= search->reach && !is_seated)
                break;
            const double way[3] = {gap.distance * gap.normal.x, gap.distance * gap.normal.y,
                                   gap.distance * gap.normal.z};
            if (gap.distance < search->reach && (image == 0 || !pt_overhangs_seam(search, gap)) &&
                (search->found.count == 0 ||
                 (!pt_is_behind_contact(search, way) &&
                  (search->seeks_bridges ? pt_may_bridge(search, gap) : pt_excess_at(search, gap) > 0.0F))))
                pt_add_sheet_contact(search, gap, pt_cone_gap(cone, earlier, line, is_seated).normal);
        }
    }
}

/* The share of the way along the line, and the angle from `across`. */
PT_SHARED pt_chart_point pt_cone_chart_point(const pt_cone_shape *cone, uint32_t face,
                                             const pt_contact_geometry *geometry, const double point[3]) {
    (void)face, (void)geometry;
    double third[3];
    pt_cross3(cone->axis, cone->across, third);
    const float share = (float)pt_cone_share(cone, pt_cone_point_of(cone, point));
    const float angle = pt_angle_of((float)pt_dot3(point, cone->across), (float)pt_dot3(point, third));
    const pt_chart_point found = {0, pt_vec(share, angle, 0.0F)};
    return found;
}

#endif
