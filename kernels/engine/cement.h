/* Bonding the spheres of a packing where they lie. */
#ifndef PT_ENGINE_CEMENT_H
#define PT_ENGINE_CEMENT_H

#include "kernels/engine/engine.h"

typedef struct pt_cement {
    uint32_t law;
    double gap;                     /* the widest that it bridges, in diameters of the smaller sphere */
    uint32_t material[2], group[2]; /* of the two sides; or PT_ANY_MATERIAL and PT_ANY_GROUP */
} pt_cement;

/* Rounding must not part spheres that just touch. */
static inline bool pt_is_within_gap(double gap, double distance, double radius, double other) {
    return distance <= (radius + other + 2 * gap * fmin(radius, other)) * (1 + 1e-6);
}

/* Adds a bond for each such pair that has none, and is not of one clump. False if there is no memory. */
bool pt_cement_state(const pt_model *model, pt_state *state, pt_cement cement, size_t main_memory);

bool pt_cement_engine(pt_engine *engine, pt_cement cement);

#endif
