/* Capillary bridges: Willett's force, Lian's rupture gap, and the viscous drag of the liquid. A bridge forms
 * where two bodies touch. */
#ifndef PT_PHYSICS_CAPILLARY_H
#define PT_PHYSICS_CAPILLARY_H

#include "kernels/physics/history.h"

PT_SHARED bool pt_is_wet(pt_law law) {
    return law.rupture_in_sizes > 0.0F;
}

/* The cube root of its volume. */
PT_SHARED float pt_bridge_size(pt_law law, float smaller_radius) {
    return fmaf(law.bridge_size_in_radii, smaller_radius, law.bridge_size);
}

/* 0 for a dry pair. */
PT_SHARED float pt_rupture_gap(pt_law law, float smaller_radius) {
    return law.rupture_in_sizes * pt_bridge_size(law, smaller_radius);
}

PT_SHARED bool pt_has_bridge(pt_law law, float smaller_radius, float overlap, pt_history history) {
    return pt_is_wet(law) & ((overlap > 0.0F) | pt_has_formed(history)) &
           (-overlap < pt_rupture_gap(law, smaller_radius));
}

/* In N s/m, for a pair that has a bridge. Rough surfaces never close the gap that the liquid is squeezed
 * through. */
PT_SHARED float pt_bridge_damping(pt_law law, pt_kinematics at) {
    const float least = law.viscous_gap * at.smaller_radius;
    const float root = at.radius * pt_inverse_root(-at.overlap > least ? -at.overlap : least);
    return law.viscous * root * root;
}

/* Along the normal. An inverse root is cheaper than a division. */
PT_SHARED float pt_bridge_force(pt_law law, pt_kinematics at) {
    const float size = pt_bridge_size(law, at.smaller_radius);
    const float gap = at.overlap < 0.0F ? -at.overlap : 0.0F;
    const float x = 2.0F * at.radius * gap * pt_inverse_root(2.0F * at.radius * size * (size * size));
    const float root = pt_inverse_root(fmaf(fmaf(2.5F, x, 1.05F), x, 1.0F));
    return -fmaf(pt_bridge_damping(law, at), at.normal_speed, law.capillary * at.radius * (root * root));
}

#endif
