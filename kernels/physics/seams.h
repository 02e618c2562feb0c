/* Where walls coincide or meet in a seam, a particle feels one surface. Each contact keeps its own history,
 * and gives way to the others by a share of its force. */
#ifndef PT_PHYSICS_SEAMS_H
#define PT_PHYSICS_SEAMS_H

#include "kernels/physics/contact.h"
#include "kernels/physics/shapes.h"

#define PT_PARALLEL_CHORD 1e-3F
#define PT_MOST_HALVINGS 15U
#define PT_FLUSH_RECOIL 0.05F /* m/s */

/* Facets that stand PT_FLUSH_IN_RADII proud of a tube of 11 radii are this far aslant at their edges. */
#define PT_FACET_CHORD 0.03F

/* A contact with a wall, in the world's axes. */
typedef struct pt_seam_side {
    pt_vec3 normal;
    float overlap;
    float depth; /* the overlap plus the reach of cohesion */
    float stiffness;
} pt_seam_side;

/* Walls coincide if the step between them is PT_FLUSH_IN_RADII, halved this often. A particle sinks that far
 * into the one that gives way, and is thrown out where the other ends, so a stiff one is allowed less. */
PT_SHARED uint32_t pt_flush_halvings(pt_loading loading, float stiffness, float radius, float inverse_mass) {
    const float step = (float)PT_FLUSH_IN_RADII * radius;
    float recoil_squared = stiffness * inverse_mass * pt_stiffening(loading, 1.0F, step) * step * step;
    uint32_t halvings = 0;
    for (; recoil_squared > PT_FLUSH_RECOIL * PT_FLUSH_RECOIL && halvings < PT_MOST_HALVINGS; halvings++)
        recoil_squared *= 0.25F * pt_stiffening(loading, 1.0F, 0.5F);
    return halvings;
}

PT_SHARED float pt_flush_step(float radius, uint32_t halvings) {
    return (float)PT_FLUSH_IN_RADII * radius * pt_bits_float(pt_float_bits(1.0F) - (halvings << 23));
}

/* The force at a part of a depth, over that at the whole. */
PT_SHARED float pt_force_at_part(pt_loading loading, float part) {
    return part * pt_stiffening(loading, 1.0F, part);
}

/* Beside a parallel contact that takes precedence, one acts only as far as its wall stands proud. */
PT_SHARED float pt_share_beside(pt_loading loading, pt_seam_side own, pt_seam_side first, float flush_step) {
    const float covered = first.depth + flush_step;
    if (covered >= own.depth)
        return 0.0F;
    return covered > 0.0F ? 1.0F - pt_force_at_part(loading, covered / own.depth) : 1.0F;
}

/* Two contacts both count the part of their energy that lies where their tangent planes meet, so that of a
 * contact with this line is taken off, and with it this part of one's force. The edge of a flush neighbour is
 * thereby not felt, the sides of a shallow groove share one force, and those of a corner give all of theirs.
 */
PT_SHARED float pt_covered_part(pt_loading loading, pt_seam_side own, pt_seam_side other, float radius) {
    const float versine = 0.5F * pt_chord_squared(own.normal, other.normal);
    const float distance = radius - own.overlap;
    /* Of each point, above the other's plane. */
    const float own_rise = fmaf(distance, versine, own.overlap - other.overlap);
    const float other_rise = fmaf(radius - other.overlap, versine, other.overlap - own.overlap);
    if (versine >= 1.0F || other_rise <= 0.0F || other.depth <= 0.0F)
        return 0.0F;
    if (own_rise <= 0.0F)
        return 1.0F;
    if (own.depth <= 0.0F)
        return 0.0F;
    const float sine_squared = versine * (2.0F - versine);
    const float aside_squared = own_rise * own_rise / sine_squared;
    const float to_line = sqrtf(fmaf(distance, distance, aside_squared));
    const float kept = 1.0F - aside_squared / ((distance + to_line) * own.depth); /* of the depth */
    return kept > 0.0F ? fminf(pt_force_at_part(loading, kept) * other_rise / (sine_squared * to_line), 1.0F)
                       : 0.0F;
}

/* What two contacts both count is in the softer material. */
PT_SHARED float pt_softer_part(pt_seam_side own, pt_seam_side other) {
    return other.stiffness < own.stiffness ? other.stiffness / own.stiffness : 1.0F;
}

#endif
