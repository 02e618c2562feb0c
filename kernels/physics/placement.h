/* Rotations as unit quaternions, with the real part first, and rigid placements. */
#ifndef PT_PLACEMENT_H
#define PT_PLACEMENT_H

#include "kernels/physics/vec3.h"

/* A rotation about the world's origin, and then a translation. */
typedef struct pt_placement {
    double turn[4];
    double shift[3];
} pt_placement;

PT_SHARED bool pt_is_turn(const double turn[4]) {
    return fabs(turn[0] * turn[0] + pt_dot3(turn + 1, turn + 1) - 1) < 1e-9;
}

/* The result may be the same array as the vector. */
PT_SHARED void pt_turn_vector(const double turn[4], const double vector[3], double turned[3]) {
    double once[3];
    double twice[3];
    pt_cross3(turn + 1, vector, once);
    pt_cross3(turn + 1, once, twice);
    for (int axis = 0; axis < 3; axis++)
        turned[axis] = vector[axis] + 2 * (turn[0] * once[axis] + twice[axis]);
}

PT_SHARED void pt_invert_turn(const double turn[4], double inverse[4]) {
    for (int k = 0; k < 4; k++)
        inverse[k] = k == 0 ? turn[k] : 0 - turn[k];
}

PT_SHARED void pt_turn_back(const double turn[4], const double vector[3], double turned[3]) {
    double inverse[4];
    pt_invert_turn(turn, inverse);
    pt_turn_vector(inverse, vector, turned);
}

/* The result may be the same array as either. */
PT_SHARED void pt_join_turns(const double later[4], const double earlier[4], double both[4]) {
    double product[4];
    product[0] = later[0] * earlier[0] - pt_dot3(later + 1, earlier + 1);
    pt_cross3(later + 1, earlier + 1, product + 1);
    for (int k = 1; k < 4; k++)
        product[k] += later[0] * earlier[k] + earlier[0] * later[k];
    both[0] = product[0];
    pt_copy3(product + 1, both + 1);
}

/* `turn`, and then a spin for so many seconds. The angle must be small, as that of a step is. */
PT_SHARED void pt_spin_on(const double turn[4], const double spin[3], double seconds, double turned[4]) {
    const double half_squared = 0.25 * seconds * seconds * pt_dot3(spin, spin);
    const double sine = 0.5 * seconds * (1 - half_squared * (1.0 / 6 - half_squared * (1.0 / 120)));
    const double step[4] = {1 - half_squared * (0.5 - half_squared * (1.0 / 24)), sine * spin[0],
                            sine * spin[1], sine * spin[2]};
    pt_join_turns(step, turn, turned);
    /* One round of Newton's method keeps its length at 1. */
    const double scale = 1.5 - 0.5 * (turned[0] * turned[0] + pt_dot3(turned + 1, turned + 1));
    for (int k = 0; k < 4; k++)
        turned[k] *= scale;
}

/* Half of a turn, the way round that is short for `near`. */
PT_SHARED void pt_halve_turn(const double turn[4], const double near[4], double half[4]) {
    const double sign = near[0] < 0 ? -1 : 1;
    const double scale = 1 / sqrt(2 + 2 * sign * turn[0]);
    half[0] = scale * (1 + sign * turn[0]);
    for (int k = 1; k < 4; k++)
        half[k] = sign * scale * turn[k];
}

/* The axis times the angle in radians, the short way round. */
PT_SHARED void pt_rotation_vector(const double turn[4], double angles[3]) {
    double scale =
        (turn[0] < 0 ? -1 : 1) / (1 + fabs(turn[0])); /* to the tangent of a quarter of the angle */
    double squared = scale * scale * pt_dot3(turn + 1, turn + 1);
    for (int halving = 0; halving < 3; halving++) {
        const double factor = 1 / (1 + sqrt(1 + squared));
        scale *= 2 * factor;
        squared *= factor * factor;
    }
    double series = 0; /* of the arc tangent */
    PT_FOR_UNROLLED (k, 7)
        series = 1.0 / (13 - 2 * k) - series * squared;
    for (int axis = 0; axis < 3; axis++)
        angles[axis] = 4 * series * scale * turn[1 + axis];
}

/* From loads on the parts of a turn's rotation vector to the torque that does the same work. */
PT_SHARED void pt_torque_of_loads(const double turn[4], const double angles[3], double load[3]) {
    const double squared = pt_dot3(angles, angles);
    const double along = 2 * pt_dot3(angles, turn + 1);
    double once[3];
    double twice[3];
    pt_cross3(angles, load, once);
    pt_cross3(angles, once, twice);
    pt_scale_add3(once, 0.5, load, load);
    pt_scale_add3(twice, squared > 1e-8 ? (along - turn[0] * squared) / (along * squared) : 0, load, load);
}

PT_SHARED void pt_place_point(const pt_placement *placement, const double point[3], double placed[3]) {
    pt_turn_vector(placement->turn, point, placed);
    pt_scale_add3(placed, 1, placement->shift, placed);
}

PT_SHARED pt_placement pt_placed_after(pt_placement later, pt_placement earlier) {
    pt_placement both;
    pt_join_turns(later.turn, earlier.turn, both.turn);
    pt_place_point(&later, earlier.shift, both.shift);
    return both;
}

PT_SHARED pt_placement pt_undone(pt_placement placement) {
    const double origin[3] = {0, 0, 0};
    pt_placement inverse;
    pt_invert_turn(placement.turn, inverse.turn);
    pt_turn_vector(inverse.turn, placement.shift, inverse.shift);
    pt_sub3(origin, inverse.shift, inverse.shift);
    return inverse;
}

/* A point that a wall's motion carries along: how it is turned, where it is, and how fast it goes. */
typedef struct pt_carriage {
    double turn[4], point[3], velocity[3], spin[3];
} pt_carriage;

#endif
