/* The particle fields: what a particle carries besides the records that every step reads. A row here is
 * sorted, copied, saved and compared with no other code. */
#ifndef PT_PASSES_FIELDS_H
#define PT_PASSES_FIELDS_H

#include "kernels/physics/portable.h"

/* X(value, name, type, width, unit, default, whether frames and colours show it: true, false or as_age) */
#define PT_PARTICLE_FIELDS(X)                                                                                \
    X(PT_GROUP, group, uint32_t, 1, "", 0, true)                                                             \
    X(PT_BIRTH_TIME, birth_time, double, 1, "s", 0, as_age)

typedef enum pt_particle_field {
    PT_PARTICLE_FIELDS(PT_ENUMERATOR) PT_PARTICLE_FIELD_COUNT
} pt_particle_field;

/* An array for each field, on the host or on the device. It is NULL while every particle has the default, so
 * a field that a scene does not use takes no memory. */
typedef struct pt_fields {
    void *at[PT_PARTICLE_FIELD_COUNT];
} pt_fields;

/* As in pt_group_at(fields, i). In a wider field, particle i starts at i times the width. */
#define PT_FIELD_READER(value, name, type, width, unit, fallback, in_frames)                                 \
    PT_SHARED type pt_##name##_at(const pt_fields *fields, size_t k) {                                       \
        return fields->at[value] != NULL ? ((const type *)fields->at[value])[k] : (type)(fallback);          \
    }
PT_PARTICLE_FIELDS(PT_FIELD_READER)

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
