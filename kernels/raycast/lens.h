/* Rays from an eye, and what one of them sees of a sphere.
 *
 * Eye space has x to the right, y up and z forward. The ray through a sample is (x, y, 1), so a distance
 * along it is a depth. As with the physics, only exact operations are used: every back end gives the same
 * picture. */
#ifndef PT_LENS_H
#define PT_LENS_H

#include "kernels/physics/vec3.h"

typedef struct pt_lens {
    double eye[3];
    pt_vec3 right, up, forward;
    float focal; /* in samples */
    uint32_t width, height;
} pt_lens;

/* In eye space. */
typedef struct pt_sphere {
    alignas(16) pt_vec3 centre;
    float radius; /* 0 for one that is not drawn */
} pt_sphere;

/* Samples from (left, bottom) up to, but without, (right, top). */
typedef struct pt_window {
    uint32_t left, bottom, right, top;
} pt_window;

PT_SHARED pt_vec3 pt_to_eye_space(const pt_lens *lens, pt_vec3 v) {
    return pt_vec(pt_dot(v, lens->right), pt_dot(v, lens->up), pt_dot(v, lens->forward));
}

PT_SHARED pt_vec3 pt_ray_through(const pt_lens *lens, float x, float y) {
    const float pitch = 1.0F / lens->focal;
    return pt_vec((x - 0.5F * (float)lens->width) * pitch, (y - 0.5F * (float)lens->height) * pitch, 1.0F);
}

PT_SHARED float pt_clamp(float value, float low, float high) {
    return value > low ? (value < high ? value : high) : low;
}

/* The samples along one axis between the two tangents from the eye. Empty if `*first` is not below `*end`. */
PT_SHARED void pt_span_of(float across, float depth, float radius, float focal, uint32_t samples,
                          uint32_t *first, uint32_t *end) {
    const float half = 0.5F * (float)samples;
    const float tangent_squared = fmaf(across, across, (depth - radius) * (depth + radius));
    float low = 0.0F;
    float high = (float)samples;
    if (tangent_squared > 0.0F) {
        /* A tangent that points behind the eye sets no bound. */
        const float tangent = sqrtf(tangent_squared);
        const float low_depth = depth * tangent + across * radius;
        const float high_depth = depth * tangent - across * radius;
        if (low_depth > 0.0F)
            low = half + focal * (across * tangent - depth * radius) / low_depth;
        if (high_depth > 0.0F)
            high = half + focal * (across * tangent + depth * radius) / high_depth;
        if (low_depth <= 0.0F && high_depth <= 0.0F)
            high = 0.0F;
    }
    *first = (uint32_t)pt_clamp(low + 0.49F, 0.0F, (float)samples);
    *end = (uint32_t)pt_clamp(high + 0.51F, 0.0F, (float)samples);
}

PT_SHARED pt_window pt_window_of(const pt_lens *lens, pt_sphere sphere) {
    pt_window window;
    pt_span_of(sphere.centre.x, sphere.centre.z, sphere.radius, lens->focal, lens->width, &window.left,
               &window.right);
    pt_span_of(sphere.centre.y, sphere.centre.z, sphere.radius, lens->focal, lens->height, &window.bottom,
               &window.top);
    return window;
}

PT_SHARED uint32_t pt_window_area(pt_window window) {
    const bool empty = window.left >= window.right || window.bottom >= window.top;
    return empty ? 0 : (window.right - window.left) * (window.top - window.bottom);
}

typedef struct pt_hit {
    float depth;  /* not above 0 for a miss, or with the eye inside the sphere */
    pt_vec3 miss; /* from the centre to the nearest point of the ray, in radii */
    float inset;  /* from that point back to the surface, in radii for each length of the ray */
} pt_hit;

/* Through the ray's nearest point, since the usual quadratic cancels to nothing for a small, far sphere. */
PT_SHARED pt_hit pt_intersect(pt_sphere sphere, pt_vec3 ray) {
    const float inverse_squared = 1.0F / pt_dot(ray, ray);
    const float along = pt_dot(sphere.centre, ray) * inverse_squared;
    pt_hit hit = {
        0.0F, pt_scale(pt_scale_add(ray, along, pt_scale(sphere.centre, -1.0F)), 1.0F / sphere.radius), 0.0F};
    const float half_chord_squared = 1.0F - pt_dot(hit.miss, hit.miss);
    if (half_chord_squared > 0.0F) {
        hit.inset = sqrtf(half_chord_squared * inverse_squared);
        hit.depth = along - hit.inset * sphere.radius;
    }
    return hit;
}

/* How much of a sample, from 0 to 1, lies under an arrow that curls around the spin axis. It runs along the
 * circle that faces the eye best, and points the way the surface moves. `reach` is the tangent of a quarter
 * of its length as an angle, and `blur` is a sample's width in radii. */
PT_SHARED float pt_spin_mark(pt_vec3 normal, pt_vec3 axis, pt_vec3 to_eye, float reach, float blur) {
    const float facing = pt_dot(axis, to_eye);
    const pt_vec3 leaning = pt_in_plane(pt_add(to_eye, pt_vec(0.0F, 0.01F, 0.0F)), axis);
    const pt_vec3 front = pt_scale(leaning, 1.0F / sqrtf(pt_dot(leaning, leaning) + 1e-12F));
    const float x = pt_dot(normal, front);
    const float y = pt_dot(normal, pt_cross(axis, front));
    const float girth = sqrtf(x * x + y * y);
    const float along = y / (girth + x + 1e-6F);

    const float height = 0.8F * facing;
    const float aside = fabsf(pt_dot(normal, axis) * sqrtf(1.0F - height * height) - girth * height);
    const float length_per_along = 2.0F * girth / (1.0F + reach * reach);
    const float to_tip = (reach - along) * length_per_along;
    const float to_tail = (reach + along) * length_per_along;
    const float head = to_tip < 0.28F ? 0.55F * to_tip : 0.045F;
    const float inside = (head < to_tail ? head : to_tail) - aside;
    return pt_clamp(inside / blur + 0.5F, 0.0F, 1.0F);
}

#endif
