/* Where walls coincide or meet in a seam, a particle feels one surface. Each contact keeps its own history,
 * and gives way to the others by a share of its force. */
#ifndef PT_PHYSICS_SEAMS_H
#define PT_PHYSICS_SEAMS_H

#include "kernels/physics/vec3.h"

/* In radii, and in radians. It covers the rounding of a mesh file. */
#define PT_FLUSH 1e-3F

/* A contact with a wall, in the world's axes. */
typedef struct pt_seam_side {
    pt_vec3 normal;
    float overlap;
    float depth; /* the overlap plus the reach of cohesion, so above 0 */
} pt_seam_side;

PT_SHARED float pt_chord_squared(pt_seam_side a, pt_seam_side b) {
    const pt_vec3 chord = pt_sub(a.normal, b.normal);
    return pt_dot(chord, chord);
}

PT_SHARED bool pt_are_parallel(pt_seam_side a, pt_seam_side b) {
    return pt_chord_squared(a, b) <= PT_FLUSH * PT_FLUSH;
}

/* Beside a parallel contact that takes precedence, one acts only as far as its wall stands proud. */
PT_SHARED float pt_share_beside(pt_seam_side own, pt_seam_side first, float radius) {
    const float proud = own.depth - first.depth - PT_FLUSH * radius;
    return proud > 0.0F ? proud / own.depth : 0.0F;
}

/* A contact acts as far as its point rises above the other's tangent plane. The edge of a flush neighbour
 * does not, the two sides of a shallow groove share one force, and those of a corner each give all of theirs.
 */
PT_SHARED float pt_share_across(pt_seam_side own, pt_seam_side other, float radius) {
    const float versine = 0.5F * pt_chord_squared(own, other);
    const float rise = fmaf(radius - own.overlap, versine, own.overlap - other.overlap);
    const float both_rises = (2.0F * radius - own.overlap - other.overlap) * versine;
    const float full = both_rises < own.depth ? both_rises : own.depth;
    return rise >= full ? 1.0F : rise > 0.0F ? rise / full : 0.0F;
}

#endif
