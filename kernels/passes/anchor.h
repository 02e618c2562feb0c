/* Lists hold until a particle is half a skin from the place that it was listed for. That place, its anchor,
 * is kept to ten bits an axis, since every step reads it. */
#ifndef PT_ANCHOR_H
#define PT_ANCHOR_H

#include "kernels/physics/body.h"

#define PT_ANCHOR_BITS 10

/* The few particles that are far faster than the rest have a skin, a leash and grids of their own. */
enum { PT_USUAL, PT_FAST, PT_PACES };

PT_SHARED uint32_t pt_pace_of(pt_rotation rotation) {
    return (rotation.tag & PT_TAG_FAST) != 0 ? PT_FAST : PT_USUAL;
}

typedef struct pt_leash {
    uint32_t shift[3]; /* an anchor counts in 2^shift units, and reaches twice the length each way */
    pt_vec3 quantum;   /* m */
    float length_squared;
} pt_leash;

PT_SHARED uint32_t pt_make_anchor(const pt_leash *leash, pt_place place) {
    uint32_t anchor = 0;
    for (int axis = 0; axis < 3; axis++)
        anchor |= (place.low[axis] >> leash->shift[axis]) % (1U << PT_ANCHOR_BITS) << (axis * PT_ANCHOR_BITS);
    return anchor;
}

PT_SHARED float pt_quanta_from_anchor(const pt_leash *leash, pt_place place, uint32_t anchor, int axis) {
    const uint32_t moved = (place.low[axis] >> leash->shift[axis]) - (anchor >> (axis * PT_ANCHOR_BITS));
    return (float)((int32_t)(moved << (32 - PT_ANCHOR_BITS)) >> (32 - PT_ANCHOR_BITS));
}

/* A last stride longer than the leash counts too, as it could have wrapped the ten bits around. */
PT_SHARED bool pt_has_strayed(const pt_leash *leash, pt_place place, uint32_t anchor, float stride_squared) {
    const pt_vec3 moved = pt_vec(pt_quanta_from_anchor(leash, place, anchor, 0) * leash->quantum.x,
                                 pt_quanta_from_anchor(leash, place, anchor, 1) * leash->quantum.y,
                                 pt_quanta_from_anchor(leash, place, anchor, 2) * leash->quantum.z);
    return pt_dot(moved, moved) > leash->length_squared || stride_squared > leash->length_squared;
}

#endif
