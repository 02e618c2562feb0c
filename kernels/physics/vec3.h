/* Single-precision vectors. Negating an argument negates the result exactly, which is what gives the two
 * sides of a contact exactly opposite forces. */
#ifndef PT_VEC3_H
#define PT_VEC3_H

#include "kernels/physics/portable.h"

typedef struct pt_vec3 {
    float x, y, z;
} pt_vec3;

typedef struct pt_interval {
    double low, high;
} pt_interval;

PT_SHARED pt_vec3 pt_vec(float x, float y, float z) {
    pt_vec3 v = {x, y, z};
    return v;
}

PT_SHARED pt_vec3 pt_zero(void) {
    return pt_vec(0.0F, 0.0F, 0.0F);
}

PT_SHARED pt_vec3 pt_narrow(const double v[3]) {
    return pt_vec((float)v[0], (float)v[1], (float)v[2]);
}

PT_SHARED pt_vec3 pt_add(pt_vec3 a, pt_vec3 b) {
    return pt_vec(a.x + b.x, a.y + b.y, a.z + b.z);
}

PT_SHARED pt_vec3 pt_sub(pt_vec3 a, pt_vec3 b) {
    return pt_vec(a.x - b.x, a.y - b.y, a.z - b.z);
}

PT_SHARED pt_vec3 pt_scale(pt_vec3 a, float s) {
    return pt_vec(a.x * s, a.y * s, a.z * s);
}

/* a s + b */
PT_SHARED pt_vec3 pt_scale_add(pt_vec3 a, float s, pt_vec3 b) {
    return pt_vec(fmaf(a.x, s, b.x), fmaf(a.y, s, b.y), fmaf(a.z, s, b.z));
}

PT_SHARED float pt_dot(pt_vec3 a, pt_vec3 b) {
    return fmaf(a.x, b.x, fmaf(a.y, b.y, a.z * b.z));
}

PT_SHARED float pt_length(pt_vec3 v) {
    return sqrtf(pt_dot(v, v));
}

PT_SHARED float pt_chord_squared(pt_vec3 a, pt_vec3 b) {
    const pt_vec3 chord = pt_sub(a, b);
    return pt_dot(chord, chord);
}

PT_SHARED pt_vec3 pt_no_longer_than(pt_vec3 v, float limit) {
    const float squared = pt_dot(v, v);
    return squared > limit * limit ? pt_scale(v, limit * pt_inverse_root(squared)) : v;
}

PT_SHARED float pt_within(float value, float limit) {
    const float below = value < limit ? value : limit;
    return below > -limit ? below : -limit;
}

PT_SHARED bool pt_equal3(const double a[3], const double b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

PT_SHARED double pt_dot3(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

PT_SHARED void pt_normalise(const double vector[3], double unit[3]) {
    const double length = sqrt(pt_dot3(vector, vector));
    for (int axis = 0; axis < 3; axis++)
        unit[axis] = vector[axis] / length;
}

PT_SHARED void pt_cross3(const double a[3], const double b[3], double product[3]) {
    product[0] = a[1] * b[2] - a[2] * b[1];
    product[1] = a[2] * b[0] - a[0] * b[2];
    product[2] = a[0] * b[1] - a[1] * b[0];
}

/* On a GPU, memcpy goes byte by byte. */
PT_SHARED void pt_copy3(const double from[3], double to[3]) {
    for (int axis = 0; axis < 3; axis++)
        to[axis] = from[axis];
}

PT_SHARED void pt_sub3(const double a[3], const double b[3], double difference[3]) {
    for (int axis = 0; axis < 3; axis++)
        difference[axis] = a[axis] - b[axis];
}

/* a s + b */
PT_SHARED void pt_scale_add3(const double a[3], double s, const double b[3], double sum[3]) {
    for (int axis = 0; axis < 3; axis++)
        sum[axis] = a[axis] * s + b[axis];
}

/* The whole number of periods that is nearest to a length, as a length. */
PT_SHARED double pt_whole_periods(double length, double period) {
    return period * rint(length / period);
}

PT_SHARED double pt_clamp_to_unit(double value) {
    return value < 0.0 ? 0.0 : value > 1.0 ? 1.0 : value;
}

PT_SHARED pt_vec3 pt_cross(pt_vec3 a, pt_vec3 b) {
    return pt_vec(fmaf(a.y, b.z, -a.z * b.y), fmaf(a.z, b.x, -a.x * b.z), fmaf(a.x, b.y, -a.y * b.x));
}

/* a x b + c */
PT_SHARED pt_vec3 pt_cross_add(pt_vec3 a, pt_vec3 b, pt_vec3 c) {
    return pt_vec(fmaf(a.y, b.z, fmaf(-a.z, b.y, c.x)), fmaf(a.z, b.x, fmaf(-a.x, b.z, c.y)),
                  fmaf(a.x, b.y, fmaf(-a.y, b.x, c.z)));
}

/* The part of a at right angles to a unit normal. */
PT_SHARED pt_vec3 pt_in_plane(pt_vec3 a, pt_vec3 normal) {
    return pt_scale_add(normal, -pt_dot(a, normal), a);
}

PT_SHARED pt_vec3 pt_unsigned_zeros(pt_vec3 a) {
    return pt_vec(pt_unsigned_zero(a.x), pt_unsigned_zero(a.y), pt_unsigned_zero(a.z));
}

/* True for +0 in every component, and not for -0. */
PT_SHARED bool pt_is_blank(pt_vec3 a) {
    return (pt_float_bits(a.x) | pt_float_bits(a.y) | pt_float_bits(a.z)) == 0;
}

#endif
