/* A probe, and the volume of a sphere that lies in its region.
 *
 * Where the region's surface cuts a sphere, the chords through both are exact, and Gauss's rule sums them
 * over the other two directions. Each sum spans only what the two share, so a region may be as thin as it
 * likes. */
#ifndef PT_PROBE_H
#define PT_PROBE_H

#include "kernels/physics/region.h"
#include "kernels/physics/shapes.h"

#define PT_ANY_MATERIAL 0xFFFFFFFFU
#define PT_ANY_GROUP 0xFFFFFFFFU
#define PT_GAUSS_POINTS 16

/* What the domain and one period hold of a region: the part of a box that is also in a sphere or a cone.
 * Lengths count from the region's middle. */
typedef struct pt_probed_space {
    double middle[3];
    double repeat[3];   /* as in pt_region, but 0 where the box is endless */
    pt_interval box[3]; /* endless along a periodic axis that changes nothing in the region */
    double axes[3][3];  /* of the chords, of the rows of chords, and of the cone */
    pt_interval ends;   /* of a cone; endless if they are faces of the box */
    double radius;      /* at the middle; infinite for a box */
    double slope;
    bool is_sphere, is_whole_sphere; /* the second if the box cuts nothing off */
} pt_probed_space;

typedef struct pt_probe {
    pt_region region;
    pt_probed_space space;
    double volume;    /* of that, in all tiles */
    double middle[3]; /* positions are summed from here, to keep their digits */
    double fold[3]; /* where not 0, a position counts in the copy of the region at `middle`, at this pitch */
    uint32_t material, group;
} pt_probe;

PT_SHARED double pt_positive_part(double value) {
    return value > 0.0 ? value : 0.0;
}

PT_SHARED pt_interval pt_common_part(pt_interval a, pt_interval b) {
    const pt_interval both = {a.low > b.low ? a.low : b.low, a.high < b.high ? a.high : b.high};
    return both;
}

/* Through a circle with its centre at `middle`, given the squares of its radius and of the line's distance.
 */
PT_SHARED pt_interval pt_chord(double middle, double radius_squared, double distance_squared) {
    const double half = sqrt(pt_positive_part(radius_squared - distance_squared));
    const pt_interval chord = {middle - half, middle + half};
    return chord;
}

/* The first of the space's axes that is not at right angles to an axis of the world. */
PT_SHARED int pt_first_across(const pt_probed_space *space, int axis) {
    return space->axes[0][axis] != 0.0 ? 0 : space->axes[1][axis] != 0.0 ? 1 : 2;
}

/* Shortens an interval along one of the space's axes, by the box's faces that no earlier axis meets. `v` and
 * `w` place it along the later ones. */
PT_SHARED pt_interval pt_within_box(const pt_probed_space *space, int along, pt_interval interval, double v,
                                    double w) {
    for (int axis = 0; axis < 3; axis++) {
        if (pt_first_across(space, axis) != along)
            continue;
        const double start = v * space->axes[1][axis] + w * space->axes[2][axis];
        const double a = (space->box[axis].low - start) / space->axes[along][axis];
        const double b = (space->box[axis].high - start) / space->axes[along][axis];
        const pt_interval between = {a < b ? a : b, a < b ? b : a};
        interval = pt_common_part(interval, between);
    }
    return interval;
}

/* The kth point of Gauss's rule, repeated over so many equal parts of an interval. */
PT_SHARED double pt_gauss_point(pt_interval interval, int parts, int k, double *weight) {
    static const double rule[PT_GAUSS_POINTS / 2][2] = {
        {0.0950125098376374, 0.1894506104550685}, {0.2816035507792589, 0.1826034150449236},
        {0.4580167776572274, 0.1691565193950025}, {0.6178762444026438, 0.1495959888165767},
        {0.7554044083550030, 0.1246289712555339}, {0.8656312023878318, 0.0951585116824928},
        {0.9445750230732326, 0.0622535239386479}, {0.9894009349916499, 0.0271524594117541}};
    const double half = 0.5 * (interval.high - interval.low) / parts;
    const int part = k / PT_GAUSS_POINTS;
    const double *point = rule[k % PT_GAUSS_POINTS / 2];
    *weight = half * point[1];
    return interval.low + half * (2 * part + 1 + (k % 2 == 0 ? point[0] : -point[0]));
}

/* A sphere, in the space's axes. */
typedef struct pt_cut_sphere {
    double centre[3], radius;
    double gap_squared[3]; /* from its centre to the box: along the first axis, the first two, and all */
} pt_cut_sphere;

PT_SHARED double pt_area_inside(const pt_probed_space *space, const pt_cut_sphere *sphere, double w,
                                int parts) {
    const double *centre = sphere->centre;
    const double own = sphere->radius * sphere->radius - (w - centre[2]) * (w - centre[2]);
    const double flank = space->radius + space->slope * w;
    const double other = flank * flank - (space->is_sphere ? w * w : 0.0);
    const pt_interval rows = pt_within_box(
        space, 1, pt_common_part(pt_chord(centre[1], own, sphere->gap_squared[0]), pt_chord(0.0, other, 0.0)),
        0.0, w);
    double area = 0.0;
    for (int k = 0; k < parts * PT_GAUSS_POINTS && rows.low < rows.high; k++) {
        double weight;
        const double v = pt_gauss_point(rows, parts, k, &weight);
        const pt_interval in_both = pt_common_part(
            pt_chord(centre[0], own, (v - centre[1]) * (v - centre[1])), pt_chord(0.0, other, v * v));
        const pt_interval chord = pt_within_box(space, 0, in_both, v, w);
        area += weight * pt_positive_part(chord.high - chord.low);
    }
    return area;
}

PT_SHARED pt_cut_sphere pt_sphere_in(const pt_probed_space *space, const double offset[3], double radius) {
    pt_cut_sphere sphere = {{0.0, 0.0, 0.0}, radius, {0.0, 0.0, 0.0}};
    for (int axis = 0; axis < 3; axis++) {
        const double gap = pt_positive_part(space->box[axis].low - offset[axis]) +
                           pt_positive_part(offset[axis] - space->box[axis].high);
        sphere.centre[axis] = pt_dot3(offset, space->axes[axis]);
        sphere.gap_squared[0] += space->axes[1][axis] == 0.0 && space->axes[2][axis] == 0.0 ? gap * gap : 0.0;
        sphere.gap_squared[1] += space->axes[2][axis] == 0.0 ? gap * gap : 0.0;
        sphere.gap_squared[2] += gap * gap;
    }
    return sphere;
}

PT_SHARED double pt_distance_from_axis(const pt_cut_sphere *sphere) {
    return sqrt(sphere->centre[0] * sphere->centre[0] + sphere->centre[1] * sphere->centre[1]);
}

PT_SHARED double pt_sum_of_chords(const pt_probed_space *space, const pt_cut_sphere *sphere, int parts) {
    const double widest =
        space->radius + space->slope * sphere->centre[2] + fabs(space->slope) * sphere->radius;
    const double gap = pt_positive_part(pt_distance_from_axis(sphere) - widest);
    const pt_interval reached =
        pt_chord(sphere->centre[2], sphere->radius * sphere->radius,
                 gap * gap > sphere->gap_squared[1] ? gap * gap : sphere->gap_squared[1]);
    const pt_interval slices = pt_within_box(space, 2, pt_common_part(reached, space->ends), 0.0, 0.0);
    double volume = 0.0;
    for (int k = 0; k < parts * PT_GAUSS_POINTS && slices.low < slices.high; k++) {
        double weight;
        const double w = pt_gauss_point(slices, parts, k, &weight);
        volume += weight * pt_area_inside(space, sphere, w, parts);
    }
    return volume;
}

/* How far a centre is inside the sphere or the cone, or at least how far outside. */
PT_SHARED double pt_depth_in_round_part(const pt_probed_space *space, const pt_cut_sphere *sphere) {
    if (space->is_sphere)
        return space->radius - sqrt(pt_dot3(sphere->centre, sphere->centre));
    const double w = sphere->centre[2];
    const double in_flank = (space->radius + space->slope * w - pt_distance_from_axis(sphere)) /
                            sqrt(1.0 + space->slope * space->slope);
    const double in_ends =
        w - space->ends.low < space->ends.high - w ? w - space->ends.low : space->ends.high - w;
    return in_flank < in_ends ? in_flank : in_ends;
}

/* What two spheres that overlap have in common. */
PT_SHARED double pt_lens_volume(double a, double b, double distance) {
    const double smaller = a < b ? a : b;
    if (distance <= fabs(a - b))
        return 4.0 / 3.0 * PT_PI * smaller * smaller * smaller;
    const double overlap = a + b - distance;
    return PT_PI * overlap * overlap * (distance * (distance + 2.0 * (a + b)) - 3.0 * (a - b) * (a - b)) /
           (12.0 * distance);
}

/* In the copy of the space that `offset` leads from. A lens and a slab have closed forms. */
PT_SHARED double pt_volume_in_copy(const pt_probed_space *space, const double offset[3], double radius) {
    pt_interval kept = {-radius, radius};
    int cut_axes = 0;
    for (int axis = 0; axis < 3; axis++) {
        const pt_interval faces = {space->box[axis].low - offset[axis], space->box[axis].high - offset[axis]};
        if (faces.low >= radius || faces.high <= -radius || faces.low >= faces.high)
            return 0.0;
        cut_axes += faces.low > -radius || faces.high < radius ? 1 : 0;
        kept = pt_common_part(kept, faces);
    }
    const pt_cut_sphere sphere = pt_sphere_in(space, offset, radius);
    const double depth = pt_depth_in_round_part(space, &sphere);
    if (depth <= -radius || sphere.gap_squared[2] >= radius * radius)
        return 0.0;
    if (space->is_whole_sphere)
        return pt_lens_volume(space->radius, radius, space->radius - depth);
    if (depth < radius || cut_axes > 1)
        return pt_sum_of_chords(space, &sphere, 1);
    return PT_PI * (kept.high - kept.low) *
           (radius * radius - (kept.low * kept.low + kept.low * kept.high + kept.high * kept.high) / 3.0);
}

PT_SHARED double pt_volume_inside(const pt_probed_space *space, const double centre[3], double radius) {
    double arm[3];
    pt_sub3(centre, space->middle, arm);
    for (int axis = 0; axis < 3; axis++)
        arm[axis] -= space->repeat[axis] > 0.0 ? pt_whole_periods(arm[axis], space->repeat[axis]) : 0.0;
    const uint32_t seams = pt_seams_near(space->repeat, arm, radius);
    double volume = 0.0;
    for (uint32_t image = 0; image != PT_NO_IMAGE; image = pt_next_image(image, seams)) {
        double offset[3];
        pt_image_offset(space->repeat, NULL, arm, image, offset);
        volume += pt_volume_in_copy(space, offset, radius);
    }
    return volume;
}

#endif
