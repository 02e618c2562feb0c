/* The particle fields: what a particle carries besides the records that every step reads. A row here is
 * sorted, copied, saved and compared with no other code. */
#ifndef PT_PASSES_FIELDS_H
#define PT_PASSES_FIELDS_H

#include "kernels/physics/orientation.h"

/* X(value, name, type, width, unit, default, how frames and colours show it). The last is true, false, or the
 * name of a row of its own in sim/scene/columns.c. The default is that of the first part, and any others are
 * 0. */
#define PT_SAVED_FIELDS(X)                                                                                   \
    X(PT_GROUP, group, uint32_t, 1, "", 0, as_group)                                                         \
    X(PT_BIRTH_TIME, birth_time, double, 1, "s", 0, as_age)                                                  \
    X(PT_SHAPE, shape, uint32_t, 1, "", 0, as_shape)                                                         \
    X(PT_ORIENTATION, orientation, float, 4, "", 1, as_quaternion)                                           \
    X(PT_REMAINDER, remainder, uint32_t, 2, "", 0, false) /* see pt_clump */                                 \
    X(PT_MOMENTUM, momentum, float, 3, "1/s", 0, false)                                                      \
    X(PT_EXTERNAL_FORCE, external_force, float, 3, "N", 0, false)                                            \
    X(PT_EXTERNAL_TORQUE, external_torque, float, 3, "N m", 0, false)                                        \
    X(PT_TEMPERATURE, temperature, double, 1, "K", 0, with_heat) /* see conduction.h */

/* The engine makes these from the rest, so a state and a snapshot have none. */
#define PT_DERIVED_FIELDS(X)                                                                                 \
    X(PT_FRAGMENT, fragment, uint32_t, 1, "", 0, with_bonds)                                                 \
    X(PT_FRAGMENT_MASS, fragment_mass, float, 1, "kg", 0, with_bonds)

#define PT_PARTICLE_FIELDS(X) PT_SAVED_FIELDS(X) PT_DERIVED_FIELDS(X)

typedef enum pt_particle_field {
    PT_PARTICLE_FIELDS(PT_ENUMERATOR) PT_PARTICLE_FIELD_COUNT
} pt_particle_field;

#define PT_SAVED_FIELD_COUNT PT_FRAGMENT

/* An array for each field, on the host or on the device. It is NULL while every particle has the default, so
 * a field that a scene does not use takes no memory. */
typedef struct pt_fields {
    void *at[PT_PARTICLE_FIELD_COUNT];
} pt_fields;

/* As in pt_group_at(fields, i). In a wider field, particle i starts at i times the width. */
#define PT_FIELD_READER(value, name, type, width, unit, fallback, in_frames)                                 \
    PT_SHARED type pt_##name##_at(const pt_fields *fields, size_t k) {                                       \
        return fields->at[value] != NULL ? ((const type *)fields->at[value])[k]                              \
                                         : (type)(k % (width) == 0 ? (fallback) : 0);                        \
    }
PT_PARTICLE_FIELDS(PT_FIELD_READER)

PT_SHARED pt_orientation pt_orientation_of(const pt_fields *fields, size_t i) {
    const pt_orientation *all = (const pt_orientation *)fields->at[PT_ORIENTATION];
    return all != NULL ? all[i] : pt_unturned();
}

/* Particle i's value, or the length of a wider one. */
PT_SHARED float pt_field_value(const pt_fields *fields, pt_particle_field field, size_t i) {
    float sum = 0.0F;
#define PT_ADD_PARTS(value, name, type, width, ...)                                                          \
    for (size_t part = 0; field == (value) && part < (width); part++) {                                      \
        const float number = (float)pt_##name##_at(fields, i * (width) + part);                              \
        if ((width) == 1)                                                                                    \
            return number;                                                                                   \
        sum += number * number;                                                                              \
    }
    PT_PARTICLE_FIELDS(PT_ADD_PARTS)
    return sqrtf(sum);
}

/* The two must have the same arrays. */
PT_SHARED void pt_copy_fields(const pt_fields *from, size_t i, const pt_fields *to, size_t k) {
#define PT_COPY(value, name, type, width, ...)                                                               \
    for (size_t part = 0; from->at[value] != NULL && part < (width); part++)                                 \
        ((type *)to->at[value])[k * (width) + part] = ((const type *)from->at[value])[i * (width) + part];
    PT_PARTICLE_FIELDS(PT_COPY)
}

#endif
