/* The orientation of a particle: a unit quaternion in single precision, from its own axes to the world's. */
#ifndef PT_ORIENTATION_H
#define PT_ORIENTATION_H

#include "kernels/physics/particle.h"

/* Of the squared length. Correcting mere rounding at every step would drown a slow spin. */
#define PT_LENGTH_TOLERANCE 0x1p-21F

typedef struct pt_orientation {
    alignas(16) float w;
    pt_vec3 v;
} pt_orientation;

PT_SHARED pt_orientation pt_unturned(void) {
    const pt_orientation none = {1.0F, {0.0F, 0.0F, 0.0F}};
    return none;
}

PT_SHARED pt_orientation pt_conjugate(pt_orientation q) {
    const pt_orientation conjugate = {q.w, {-q.v.x, -q.v.y, -q.v.z}};
    return conjugate;
}

/* The turn b, and then a. */
PT_SHARED pt_orientation pt_product(pt_orientation a, pt_orientation b) {
    const pt_orientation product = {fmaf(a.w, b.w, -pt_dot(a.v, b.v)),
                                    pt_scale_add(b.v, a.w, pt_cross_add(a.v, b.v, pt_scale(a.v, b.w)))};
    return product;
}

PT_SHARED pt_vec3 pt_rotate(pt_orientation q, pt_vec3 own) {
    const pt_vec3 once = pt_cross(q.v, own);
    return pt_scale_add(pt_cross_add(q.v, once, pt_scale(once, q.w)), 2.0F, own);
}

PT_SHARED pt_vec3 pt_rotate_back(pt_orientation q, pt_vec3 world) {
    return pt_rotate(pt_conjugate(q), world);
}

/* What a spin adds in so many seconds, by Cayley's map: q + spin q seconds / 2, brought back to a length
 * of 1. That is the turn which leapfrog gives to points that circle at this spin, so a spinning body of
 * bonded spheres is not strained. */
PT_SHARED pt_orientation pt_change_by_spin(pt_orientation q, pt_vec3 spin, float seconds) {
    const pt_orientation half = {0.0F, pt_scale(spin, 0.5F * seconds)};
    const pt_orientation turn = pt_product(half, q);
    const float error = fmaf(q.w, q.w, fmaf(q.v.x, q.v.x, fmaf(q.v.y, q.v.y, fmaf(q.v.z, q.v.z, -1.0F))));
    const float excess = (fabsf(error) > PT_LENGTH_TOLERANCE ? error : 0.0F) + pt_dot(half.v, half.v);
    const float shrink = excess * fmaf(0.375F, excess, -0.5F);
    const pt_orientation change = {fmaf(q.w + turn.w, shrink, turn.w),
                                   pt_scale_add(pt_add(q.v, turn.v), shrink, turn.v)};
    return change;
}

/* For a bonded sphere, whose bonds take up the rounding. The dither keeps a slow spin from being lost. */
PT_SHARED pt_orientation pt_spun(pt_orientation q, pt_vec3 spin, float seconds, float dither) {
    const pt_orientation change = pt_change_by_spin(q, spin, seconds);
    const pt_orientation spun = {pt_dithered_add(q.w, change.w, dither),
                                 pt_dithered_sum(q.v, change.v, dither)};
    return spun;
}

#endif
