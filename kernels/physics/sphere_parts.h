/* The volume that a sphere of radius 1 shares with a box, in closed form. Lengths count from its centre. */
#ifndef PT_SPHERE_PARTS_H
#define PT_SPHERE_PARTS_H

#include "kernels/physics/portable.h"

/* Beyond x = a. */
PT_SHARED float pt_cap_volume(float a) {
    return (float)(PT_PI / 3) * (1.0F - a) * (1.0F - a) * (2.0F + a);
}

/* Beyond both x = a and y = b, neither of them negative. */
PT_SHARED float pt_wedge_volume(float a, float b) {
    const float squared = 1.0F - (a * a + b * b);
    if (squared <= 0.0F)
        return 0.0F;
    const float half_edge = sqrtf(squared);
    const float flat_faces =
        a * (3.0F - a * a) * pt_angle_of(b, half_edge) + b * (3.0F - b * b) * pt_angle_of(a, half_edge);
    return (2.0F * (a * b * half_edge + pt_angle_of(a * b, half_edge)) - flat_faces) * (1.0F / 3.0F);
}

/* In the box between the centre and a corner, with the sign of x y z. Each is from -1 to 1. */
PT_SELDOM float pt_volume_to_corner(float x, float y, float z) {
    if (x * x + y * y + z * z <= 1.0F)
        return x * y * z;
    const float a = fabsf(x);
    const float b = fabsf(y);
    const float c = fabsf(z);
    const float volume = (float)(PT_PI / 6) -
                         0.25F * (pt_cap_volume(a) + pt_cap_volume(b) + pt_cap_volume(c)) +
                         0.5F * (pt_wedge_volume(a, b) + pt_wedge_volume(a, c) + pt_wedge_volume(b, c));
    return ((x < 0.0F) != (y < 0.0F)) != (z < 0.0F) ? -volume : volume;
}

typedef struct pt_layer {
    float low, high;
} pt_layer;

/* In the column that two layers share, from the height of the centre to z. */
PT_SHARED float pt_volume_in_column(pt_layer x, pt_layer y, float z) {
    return (pt_volume_to_corner(x.high, y.high, z) - pt_volume_to_corner(x.low, y.high, z)) -
           (pt_volume_to_corner(x.high, y.low, z) - pt_volume_to_corner(x.low, y.low, z));
}

PT_SHARED float pt_layer_distance_squared(pt_layer layer) {
    const float distance = layer.low > 0.0F ? layer.low : layer.high < 0.0F ? layer.high : 0.0F;
    return distance * distance;
}

#endif
