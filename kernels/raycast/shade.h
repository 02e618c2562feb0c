/* The quantity that colours a grain, and its shade: a number from 0 to 255. */
#ifndef PT_SHADE_H
#define PT_SHADE_H

#include "kernels/passes/forces.h"
#include "kernels/raycast/lens.h"

/* In the order of the public pt_field. */
typedef enum pt_quantity {
    PT_SHOW_SPEED,
    PT_SHOW_START_HEIGHT,
    PT_SHOW_RADIUS,
    PT_SHOW_MATERIAL,
    PT_SHOW_SPIN,
    PT_SHOW_LOAD
} pt_quantity;

typedef struct pt_colouring {
    pt_quantity quantity;
    float low, high; /* the values of the first and last shade */
    bool logarithmic;
} pt_colouring;

typedef struct pt_start_height {
    uint32_t id;
    float height;
} pt_start_height;

typedef struct pt_start_heights {
    const pt_start_height *at; /* by id */
    uint32_t count;
} pt_start_heights;

/* Within 0.01, which is far less than one shade. */
PT_SHARED float pt_rough_log2(float value) {
    const uint32_t bits = pt_float_bits(value);
    const float fraction = (float)(bits & 0x7FFFFFU) * 0x1p-23F;
    return (float)((int32_t)(bits >> 23) - 127) + fraction + 0.346F * fraction * (1.0F - fraction);
}

/* The sum of the normal forces on a particle. */
PT_SHARED float pt_contact_load(const pt_force_args *forces, uint32_t i) {
    float load = 0.0F;
    pt_contact_walk walk = pt_contacts_of(forces, i);
    for (pt_contact contact; pt_next_contact(forces, &walk, &contact);)
        load +=
            fabsf(pt_force_of_model(forces->features, contact.law, contact.kinematics, 0.0F, &contact.history)
                      .normal);
    return load;
}

/* A grain that came later counts as the top layer. */
PT_SHARED float pt_start_height_of(pt_start_heights starts, uint32_t id, float top) {
    if (starts.count == 0)
        return top;
    uint32_t low = pt_least(id - starts.at[0].id, starts.count - 1); /* right, unless ids have gaps */
    if (starts.at[low].id != id) {
        uint32_t high = low;
        for (low = 0; low < high;) {
            const uint32_t middle = low + (high - low) / 2;
            if (starts.at[middle].id < id)
                low = middle + 1;
            else
                high = middle;
        }
    }
    return starts.at[low].id == id ? starts.at[low].height : top;
}

PT_SHARED float pt_shown_value(const pt_force_args *forces, const pt_colouring *colouring,
                               pt_start_heights starts, uint32_t i) {
    const pt_arrays *now = &forces->now;
    switch (colouring->quantity) {
    case PT_SHOW_SPEED:
        return pt_length(now->states.motion[i].velocity);
    case PT_SHOW_START_HEIGHT:
        return pt_start_height_of(starts, now->identity[i].id, colouring->high);
    case PT_SHOW_RADIUS:
        return now->states.place[i].radius;
    case PT_SHOW_MATERIAL:
        return (float)(now->states.rotation[i].tag & PT_TAG_MATERIAL);
    case PT_SHOW_SPIN:
        return pt_length(now->states.rotation[i].spin);
    default:
        return pt_contact_load(forces, i);
    }
}

PT_SHARED uint32_t pt_shade_of(const pt_colouring *colouring, float value) {
    const float low = colouring->logarithmic ? pt_rough_log2(colouring->low) : colouring->low;
    const float high = colouring->logarithmic ? pt_rough_log2(colouring->high) : colouring->high;
    const float at = colouring->logarithmic ? pt_rough_log2(value) : value;
    return (uint32_t)pt_clamp(255.0F * (at - low) / (high - low) + 0.5F, 0.0F, 255.0F);
}

#endif
