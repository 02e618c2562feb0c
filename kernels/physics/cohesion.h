/* JKR cohesion. With y = sqrt(a / R*) for the contact radius a, and k^2 = pi gamma / (E* R*), the overlap is
 * R* (y^4 - 2 k y) and the elastic force (4/3) E* R*^2 y^3 (y^3 - 3 k). */
#ifndef PT_COHESION_H
#define PT_COHESION_H

#include "kernels/physics/history.h"

/* Forces are in units of 4/3 E*. */
typedef struct pt_jkr_contact {
    float radius, push, pull_off;
    float depth; /* the contact's area over its rate of growth with the overlap */
} pt_jkr_contact;

/* Whether a contact that has formed survives at this overlap. It breaks where the pull is strongest. */
PT_SHARED bool pt_jkr_holds(float adhesion, float radius, float overlap) {
    const float gap = -overlap / radius;
    const float k_squared = adhesion / radius;
    return gap * gap * gap < 0.1875F * k_squared * k_squared;
}

/* Within 4 %, from a third of the exponent. */
PT_SHARED float pt_rough_cube_root(float value) {
    return pt_bits_float(pt_float_bits(value) / 3 + 0x2A5137A0U);
}

/* For a contact that holds. Newton's method starts within a sixth of the root, and so needs four rounds. */
PT_SHARED pt_jkr_contact pt_jkr_contact_of(float adhesion, float radius, float overlap) {
    const float k = sqrtf(adhesion / radius);
    const float depth = overlap / radius;
    const float unloaded = pt_rough_cube_root(2.0F * k);
    float y = sqrtf(sqrtf(fmaf(unloaded * unloaded, unloaded * unloaded, depth > 0.0F ? depth : 0.0F)));
    for (int round = 0; round < 4; round++) {
        const float cube = y * y * y;
        y = fmaf(3.0F * cube, y, depth) / fmaf(4.0F, cube, -2.0F * k);
    }
    const float cube = y * y * y;
    pt_jkr_contact contact = {radius * y * y, radius * radius * cube * fmaf(-3.0F, k, cube),
                              2.25F * adhesion * radius, radius * y * fmaf(-0.5F, k, cube)};
    return contact;
}

/* The bodies overlap, or a neck still joins them. */
PT_SHARED bool pt_has_neck(pt_law law, pt_kinematics kinematics, pt_history history) {
    return (kinematics.overlap > 0.0F) |
           (pt_has_formed(history) & pt_jkr_holds(law.adhesion, kinematics.radius, kinematics.overlap));
}

#endif
