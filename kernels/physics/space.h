/* Positions are 64-bit fixed point, so they are as fine far from the origin as near it.
 *
 * A span, 2^32 units, is 8 to 16 of the largest diameters. The wrapped difference of two nearby low words is
 * therefore their exact separation, and a step needs nothing else. A period is a whole number of spans (one,
 * if it is short), so the same subtraction also reaches across a periodic face. */
#ifndef PT_SPACE_H
#define PT_SPACE_H

#include "kernels/physics/vec3.h"

#define PT_SPAN ((int64_t)1 << 32)
#define PT_COARSE_SHIFT 30

typedef struct pt_space {
    double origin[3];  /* m */
    double unit[3];    /* m */
    int64_t period[3]; /* 0 on an axis that is not periodic */
    int64_t lowest[3]; /* the domain, inclusive */
    int64_t highest[3];
} pt_space;

/* The part of a position that steps read and write. */
typedef struct pt_place {
    alignas(16) uint32_t low[3];
    float radius; /* NaN once the particle is removed, so that it touches nothing */
} pt_place;

/* The part that only a rebuild writes. */
typedef struct pt_identity {
    alignas(16) int32_t coarse[3]; /* its reference position, in quarter spans */
    uint32_t id;
} pt_identity;

PT_SHARED pt_vec3 pt_units_per_metre(const pt_space *space) {
    return pt_vec((float)(1.0 / space->unit[0]), (float)(1.0 / space->unit[1]),
                  (float)(1.0 / space->unit[2]));
}

PT_SHARED bool pt_is_removed(pt_place place) {
    return place.radius != place.radius;
}

/* From b to a, in metres. Valid only for particles known to be near each other. */
PT_SHARED pt_vec3 pt_separation(pt_place a, pt_place b, pt_vec3 unit) {
    return pt_vec((float)(int32_t)(a.low[0] - b.low[0]) * unit.x,
                  (float)(int32_t)(a.low[1] - b.low[1]) * unit.y,
                  (float)(int32_t)(a.low[2] - b.low[2]) * unit.z);
}

PT_SHARED bool pt_touching(pt_place a, pt_place b, pt_vec3 unit) {
    const pt_vec3 apart = pt_separation(a, b, unit);
    const float reach = a.radius + b.radius;
    return pt_dot(apart, apart) < reach * reach;
}

/* The exact position, inside the period. It does not depend on when the last rebuild was. */
PT_SHARED void pt_whole_position(const pt_space *space, pt_place place, pt_identity identity,
                                 int64_t whole[3]) {
    PT_FOR_UNROLLED (axis, 3) {
        const int64_t base = (int64_t)identity.coarse[axis] * ((int64_t)1 << PT_COARSE_SHIFT);
        const int64_t at = base + (int32_t)(place.low[axis] - (uint32_t)base);
        const int64_t period = space->period[axis];
        whole[axis] = at < 0 ? at + period : at >= period ? at - period : at;
    }
}

PT_SHARED void pt_to_metres(const pt_space *space, const int64_t whole[3], double metres[3]) {
    PT_FOR_UNROLLED (axis, 3)
        metres[axis] = (double)whole[axis] * space->unit[axis] + space->origin[axis];
}

PT_SHARED void pt_centre(const pt_space *space, pt_place place, pt_identity identity, double metres[3]) {
    int64_t whole[3];
    pt_whole_position(space, place, identity, whole);
    pt_to_metres(space, whole, metres);
}

/* Whether a position is within `margin` metres of leaving the domain, or has left it. */
PT_SHARED bool pt_near_edge(const pt_space *space, const int64_t whole[3], double margin) {
    bool near = false;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t below = whole[axis] - space->lowest[axis];
        const int64_t above = space->highest[axis] - whole[axis];
        const int64_t to_edge = below < above ? below : above;
        near = near || (space->period[axis] == 0 && (double)to_edge * space->unit[axis] < margin);
    }
    return near;
}

#endif
