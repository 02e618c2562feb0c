/* The quantity that colours a particle, and its shade: a number from 0 to 255. */
#ifndef PT_SHADE_H
#define PT_SHADE_H

#include "kernels/passes/contact_walk.h"
#include "kernels/raycast/lens.h"

typedef enum pt_quantity {
    PT_SHOW_ID,
    PT_SHOW_POSITION,
    PT_SHOW_RADIUS,
    PT_SHOW_VELOCITY,
    PT_SHOW_SPIN,
    PT_SHOW_MATERIAL,
    PT_SHOW_FROZEN,
    PT_SHOW_FIELD,
    PT_SHOW_AGE,
    PT_SHOW_START_HEIGHT,
    PT_SHOW_LOAD
} pt_quantity;

#define PT_WHOLE 3 /* as the part of a vector: its length */

typedef struct pt_shown {
    pt_quantity quantity;
    int part;                /* of a position, velocity or spin */
    pt_particle_field field; /* for PT_SHOW_FIELD */
} pt_shown;

typedef struct pt_colouring {
    pt_shown shown;
    float low, high; /* the values of the first and last shade */
    bool logarithmic;
    bool categorical; /* the value is the shade */
    double time;      /* at which ages are taken */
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

/* The sum of the normal forces on a sphere. */
PT_SHARED float pt_contact_load(const pt_force_args *forces, uint32_t i) {
    float load = 0.0F;
    pt_contact_walk walk = pt_contacts_of(forces, i);
    for (pt_contact contact; pt_next_contact(forces, &walk, &contact);)
        load += contact.bond != PT_NONE ? fabsf(pt_dot(contact.bond_load.force, contact.kinematics.normal))
                                        : fabsf(pt_force_of_model(forces->features, contact.law,
                                                                  contact.kinematics, 0.0F, &contact.history)
                                                    .normal);
    return load;
}

/* A particle that came later counts as the top layer. */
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

PT_SHARED float pt_part_of(pt_vec3 vector, int part) {
    return part == PT_WHOLE ? pt_length(vector) : part == 0 ? vector.x : part == 1 ? vector.y : vector.z;
}

/* A member shows the value of its clump, but for the load. */
PT_SHARED float pt_shown_value(const pt_force_args *forces, const pt_colouring *colouring,
                               pt_start_heights starts, uint32_t sphere, const double centre[3]) {
    const pt_arrays *now = &forces->now;
    const pt_shown shown = colouring->shown;
    const uint32_t i = pt_whole_of(now, sphere);
    switch (shown.quantity) {
    case PT_SHOW_ID:
        return (float)now->identity[i].id;
    case PT_SHOW_POSITION:
        return pt_part_of(pt_sub(pt_narrow(centre), pt_arm_at(forces, forces->features, sphere)), shown.part);
    case PT_SHOW_RADIUS:
        return now->states.place[i].radius;
    case PT_SHOW_VELOCITY:
        return pt_part_of(now->states.motion[i].velocity, shown.part);
    case PT_SHOW_SPIN:
        return pt_part_of(now->states.rotation[i].spin, shown.part);
    case PT_SHOW_MATERIAL:
        return (float)(now->states.rotation[i].tag & PT_TAG_MATERIAL);
    case PT_SHOW_FROZEN:
        return pt_is_mobile(now->states.motion[i]) ? 0.0F : 1.0F;
    case PT_SHOW_FIELD:
        if (shown.field == PT_FRAGMENT) /* an id has more bits than a float */
            return (float)(pt_fragment_at(&now->fields, i) * PT_GOLDEN_WORD >> 24);
        return pt_field_value(&now->fields, shown.field, i);
    case PT_SHOW_AGE:
        return (float)(colouring->time - pt_birth_time_at(&now->fields, i));
    case PT_SHOW_START_HEIGHT:
        return pt_start_height_of(starts, now->identity[i].id, colouring->high);
    case PT_SHOW_LOAD:
        return pt_contact_load(forces, sphere);
    }
    return NAN;
}

PT_SHARED uint32_t pt_shade_of(const pt_colouring *colouring, float value) {
    if (colouring->categorical)
        return (uint32_t)value % 256U;
    const float low = colouring->logarithmic ? pt_rough_log2(colouring->low) : colouring->low;
    const float high = colouring->logarithmic ? pt_rough_log2(colouring->high) : colouring->high;
    const float at = colouring->logarithmic ? pt_rough_log2(value) : value;
    return (uint32_t)pt_clamp(255.0F * (at - low) / (high - low) + 0.5F, 0.0F, 255.0F);
}

#endif
