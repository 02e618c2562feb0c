/* Distances to the simple shapes, from an offset in the shape's own frame. They are taken in double
 * precision, because a wall may be far larger than a grain. */
#ifndef PT_SHAPES_H
#define PT_SHAPES_H

#include "kernels/physics/vec3.h"

/* The way from a face to a centre, in the wall's own axes. */
typedef struct pt_gap {
    double distance; /* on a plane, box or sphere, not above 0 once the centre has crossed */
    pt_vec3 normal;
    float curvature; /* the curvature towards the centre, in 1/m */
    uint32_t image;  /* the copy of a sheet; see pt_seams_near */
} pt_gap;

PT_SHARED double pt_box_outside_distance(const double half_size[3], const double offset[3], pt_vec3 *normal) {
    double beyond[3];
    for (int axis = 0; axis < 3; axis++) {
        const double half = half_size[axis];
        beyond[axis] = offset[axis] > half    ? offset[axis] - half
                       : offset[axis] < -half ? offset[axis] + half
                                              : 0.0;
    }
    const double distance = sqrt(pt_dot3(beyond, beyond));
    *normal = distance > 0.0 ? pt_scale(pt_narrow(beyond), 1.0F / (float)distance) : pt_zero();
    return distance;
}

/* Anywhere along the displacement, since a box may be thinner than one. */
PT_SHARED bool pt_enters_box(const double half_size[3], const double offset[3],
                             const double displacement[3]) {
    double enters = 0.0;
    double leaves = 1.0;
    for (int axis = 0; axis < 3; axis++) {
        const double from = displacement[axis] < 0.0 ? -offset[axis] : offset[axis];
        const double length = fabs(displacement[axis]);
        const double half = half_size[axis];
        if (from > half || from + length < -half)
            return false;
        if (-half - from > enters * length)
            enters = (-half - from) / length;
        if (half - from < leaves * length)
            leaves = (half - from) / length;
    }
    return enters <= leaves;
}

PT_SHARED double pt_sphere_distance(double radius, bool outside, const double offset[3], pt_vec3 *normal) {
    const double length = sqrt(pt_dot3(offset, offset));
    *normal =
        length > 0.0 ? pt_scale(pt_narrow(offset), (outside ? 1.0F : -1.0F) / (float)length) : pt_zero();
    return outside ? length - radius : radius - length;
}

/* The share of a displacement after which it is nearest to the origin. */
PT_SHARED double pt_closest_share(const double offset[3], const double displacement[3]) {
    const double length_squared = pt_dot3(displacement, displacement);
    return length_squared > 0.0 ? pt_clamp_to_unit(-pt_dot3(offset, displacement) / length_squared) : 0.0;
}

PT_SHARED bool pt_enters_sphere(double radius, const double offset[3], const double displacement[3]) {
    double nearest[3];
    pt_scale_add3(displacement, pt_closest_share(offset, displacement), offset, nearest);
    return sqrt(pt_dot3(nearest, nearest)) <= radius;
}

/* A straight line turned about an axis: a tube, a cone or a disk. Its ends are `half_length` either way along
 * the axis. */
typedef struct pt_cone {
    double axis[3], across[3]; /* unit, at right angles */
    double half_length, radius[2];
} pt_cone;

/* A point in the half-plane through the axis, from the line's first end. */
typedef struct pt_cone_point {
    double along, out, radius;
    double outward[3]; /* as long as the radius */
} pt_cone_point;

PT_SHARED pt_cone_point pt_cone_point_of(const pt_cone *cone, const double offset[3]) {
    pt_cone_point point;
    const double along = pt_dot3(offset, cone->axis);
    pt_scale_add3(cone->axis, -along, offset, point.outward);
    point.radius = sqrt(pt_dot3(point.outward, point.outward));
    point.along = along + cone->half_length;
    point.out = point.radius - cone->radius[0];
    return point;
}

/* How far along the line a point's foot is: 0 to 1 between the ends. */
PT_SHARED double pt_cone_share(const pt_cone *cone, pt_cone_point point) {
    const double length = 2.0 * cone->half_length;
    const double flare = cone->radius[1] - cone->radius[0];
    return (point.along * length + point.out * flare) / (length * length + flare * flare);
}

/* From the line on the centre's side of the axis, or from the one `opposite`, which is never nearer. The
 * curvature is the mean curvature: 1 / (2 r) on the flank, and 0 on a rim or disk. */
PT_SHARED pt_gap pt_cone_gap(const pt_cone *cone, const double offset[3], bool opposite) {
    pt_cone_point point = pt_cone_point_of(cone, offset);
    if (opposite)
        point.out = -point.radius - cone->radius[0];
    const double share = pt_clamp_to_unit(pt_cone_share(cone, point));
    const double widening = share * (cone->radius[1] - cone->radius[0]);
    const double along = point.along - share * 2.0 * cone->half_length;
    const double out = point.out - widening;
    const double distance = sqrt(along * along + out * out);
    const double per_metre = distance > 0.0 ? 1.0 / distance : 0.0;
    const bool on_axis =
        point.radius <= 1e-9 * distance; /* where rounding would give `outward` its direction */
    const pt_vec3 outward =
        on_axis ? pt_narrow(cone->across) : pt_scale(pt_narrow(point.outward), 1.0F / (float)point.radius);
    const bool on_flank = cone->half_length > 0.0 && share > 0.0 && share < 1.0;
    const pt_gap gap = {distance,
                        pt_scale_add(pt_narrow(cone->axis), (float)(along * per_metre),
                                     pt_scale(outward, (float)((opposite ? -out : out) * per_metre))),
                        on_flank ? (out < 0.0 ? -0.5F : 0.5F) / (float)(cone->radius[0] + widening) : 0.0F,
                        0};
    return gap;
}

PT_SHARED double pt_cone_side(const pt_cone *cone, pt_cone_point point) {
    return point.out * 2.0 * cone->half_length - point.along * (cone->radius[1] - cone->radius[0]);
}

PT_SHARED bool pt_changes_cone_side(const pt_cone *cone, const double offset[3], const double displacement[3],
                                    double first_share, double last_share) {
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

/* In two parts, split where the path is nearest to the axis, since a tube may be thinner than a displacement.
 */
PT_SHARED bool pt_crosses_cone(const pt_cone *cone, const double offset[3], const double displacement[3]) {
    const double split = pt_closest_share(pt_cone_point_of(cone, offset).outward,
                                          pt_cone_point_of(cone, displacement).outward);
    return pt_changes_cone_side(cone, offset, displacement, 0.0, split) ||
           pt_changes_cone_side(cone, offset, displacement, split, 1.0);
}

#endif
