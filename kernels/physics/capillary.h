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

/* The gap that the liquid is squeezed through, which rough surfaces never close. */
PT_SHARED float pt_viscous_gap(pt_law law, pt_kinematics at) {
    const float least = law.viscous_gap * at.smaller_radius;
    return -at.overlap > least ? -at.overlap : least;
}

/* In N s/m, for a pair that has a bridge. */
PT_SHARED float pt_bridge_damping(pt_law law, pt_kinematics at) {
    return law.viscous * at.radius * at.radius / pt_viscous_gap(law, at);
}

/* Along the normal. */
PT_SHARED float pt_bridge_force(pt_law law, pt_kinematics at) {
    const float size = pt_bridge_size(law, at.smaller_radius);
    const float gap = at.overlap < 0.0F ? -at.overlap : 0.0F;
    const float x = 2.0F * at.radius * gap * pt_inverse_root(2.0F * at.radius * size * (size * size));
    const float pull = law.capillary * at.radius / fmaf(fmaf(2.5F, x, 1.05F), x, 1.0F);
    return -fmaf(pt_bridge_damping(law, at), at.normal_speed, pull);
}

#endif
