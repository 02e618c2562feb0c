/* The neighbour lists are valid until a particle is half a skin from its reference position, the one that it
 * was listed for. That position is kept to ten bits an axis, since every step reads it. */
#ifndef PT_DISPLACEMENT_H
#define PT_DISPLACEMENT_H

#include "kernels/physics/particle.h"

#define PT_REFERENCE_BITS 10

/* Speed classes. The few particles that are far faster than the rest have a skin, a displacement limit and
 * grids of their own. */
enum { PT_USUAL, PT_FAST, PT_SPEED_CLASSES };

PT_SHARED uint32_t pt_speed_class_of(pt_rotation rotation) {
    return (rotation.tag & PT_TAG_FAST) != 0 ? PT_FAST : PT_USUAL;
}

typedef struct pt_displacement_limit {
    uint32_t shift[3]; /* a reference position counts in 2^shift units, and spans twice the limit each way */
    pt_vec3 quantum;   /* m */
    float length_squared;
} pt_displacement_limit;

PT_SHARED uint32_t pt_pack_reference(const pt_displacement_limit *limit, pt_place place) {
    uint32_t reference = 0;
    for (int axis = 0; axis < 3; axis++)
        reference |= (place.low[axis] >> limit->shift[axis]) % (1U << PT_REFERENCE_BITS)
                     << (axis * PT_REFERENCE_BITS);
    return reference;
}

PT_SHARED float pt_quanta_moved(const pt_displacement_limit *limit, pt_place place, uint32_t reference,
                                int axis) {
    const uint32_t moved =
        (place.low[axis] >> limit->shift[axis]) - (reference >> (axis * PT_REFERENCE_BITS));
    return (float)((int32_t)(moved << (32 - PT_REFERENCE_BITS)) >> (32 - PT_REFERENCE_BITS));
}

/* One step's displacement that is over the limit counts too, as it could have wrapped the ten bits around. */
PT_SHARED bool pt_exceeds_limit(const pt_displacement_limit *limit, pt_place place, uint32_t reference,
                                float moved_squared) {
    const pt_vec3 moved = pt_vec(pt_quanta_moved(limit, place, reference, 0) * limit->quantum.x,
                                 pt_quanta_moved(limit, place, reference, 1) * limit->quantum.y,
                                 pt_quanta_moved(limit, place, reference, 2) * limit->quantum.z);
    return pt_dot(moved, moved) > limit->length_squared || moved_squared > limit->length_squared;
}

#endif
