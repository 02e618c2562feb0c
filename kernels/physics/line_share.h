/* The share of a short line that lies in a probe's region. */
#ifndef PT_LINE_SHARE_H
#define PT_LINE_SHARE_H

#include "kernels/physics/probe.h"

/* A line that is within this part of its length of a face lies in that face. */
#define PT_IN_FACE 1e-5

/* A line is middle + t along, for t from -1/2 to 1/2. This gives the t at which one coordinate is in range.
 */
PT_SHARED pt_interval pt_line_within(pt_interval range, double middle, double along) {
    const double a = (range.low - middle) / along;
    const double b = (range.high - middle) / along;
    const pt_interval between = {a < b ? a : b, a < b ? b : a};
    return between;
}

PT_SHARED double pt_share_above(double height, double tolerance) {
    return height > tolerance ? 1.0 : height < -tolerance ? 0.0 : 0.5;
}

/* Shortens `part` to what is between two faces. Returns the share of that which counts: a half for a line
 * in a face, as the rows of a lattice can be. */
PT_SHARED double pt_clip_line(pt_interval faces, double middle, double along, double tolerance,
                              pt_interval *part) {
    if (fabs(along) <= tolerance)
        return pt_share_above(middle - faces.low, tolerance) - pt_share_above(middle - faces.high, tolerance);
    *part = pt_common_part(*part, pt_line_within(faces, middle, along));
    return 1.0;
}

PT_SHARED double pt_nearest_in(pt_interval interval, double value) {
    return value < interval.low ? interval.low : value > interval.high ? interval.high : value;
}

/* The length of the part of an interval in which a t^2 + 2 b t + c is not above 0. */
PT_SHARED double pt_length_below_zero(pt_interval part, double a, double b, double c) {
    const double root = sqrt(pt_positive_part(b * b - a * c));
    const double q = b < 0.0 ? root - b : -root - b;
    const double one = a != 0.0 ? pt_nearest_in(part, q / a) : part.low;
    const double other = q != 0.0 ? pt_nearest_in(part, c / q) : part.low;
    const double cuts[4] = {part.low, one < other ? one : other, one < other ? other : one, part.high};
    double length = 0.0;
    for (int k = 0; k < 3; k++) {
        const double t = 0.5 * (cuts[k] + cuts[k + 1]);
        length += (a * t + 2.0 * b) * t + c <= 0.0 ? cuts[k + 1] - cuts[k] : 0.0;
    }
    return length;
}

/* In the copy of the space that `offset` leads from. */
PT_SHARED double pt_line_share_in_copy(const pt_probed_space *space, const double offset[3],
                                       const double along[3], double tolerance) {
    pt_interval part = {-0.5, 0.5};
    double share = 1.0;
    double at[3];
    double step[3];
    for (int axis = 0; axis < 3; axis++) {
        share *= pt_clip_line(space->box[axis], offset[axis], along[axis], tolerance, &part);
        at[axis] = pt_dot3(offset, space->axes[axis]);
        step[axis] = pt_dot3(along, space->axes[axis]);
    }
    share *= pt_clip_line(space->ends, at[2], step[2], tolerance, &part);
    if (share == 0.0 || part.low >= part.high)
        return 0.0;
    if (space->radius == (double)INFINITY)
        return share * (part.high - part.low);
    const double flank = space->radius + space->slope * at[2];
    const double widening = space->slope * step[2];
    if (!space->is_sphere)
        at[2] = step[2] = 0.0;
    return share * pt_length_below_zero(part, pt_dot3(step, step) - widening * widening,
                                        pt_dot3(at, step) - flank * widening,
                                        pt_dot3(at, at) - flank * flank);
}

/* Of the line between two points, which count from `centre`. */
PT_SHARED double pt_line_share(const pt_probed_space *space, const double centre[3], pt_vec3 from,
                               pt_vec3 to) {
    const double start[3] = {from.x, from.y, from.z};
    const double end[3] = {to.x, to.y, to.z};
    double along[3];
    double arm[3];
    pt_sub3(end, start, along);
    for (int axis = 0; axis < 3; axis++) {
        arm[axis] = centre[axis] - space->middle[axis] + 0.5 * (start[axis] + end[axis]);
        arm[axis] -= space->repeat[axis] > 0.0 ? pt_whole_periods(arm[axis], space->repeat[axis]) : 0.0;
    }
    const double length = sqrt(pt_dot3(along, along));
    const uint32_t seams = pt_seams_near(space->repeat, arm, 0.5 * length);
    double share = 0.0;
    for (uint32_t image = 0; image != PT_NO_IMAGE; image = pt_next_image(image, seams)) {
        double offset[3];
        pt_image_offset(space->repeat, NULL, arm, image, offset);
        share += pt_line_share_in_copy(space, offset, along, PT_IN_FACE * length);
    }
    return share;
}

#endif
