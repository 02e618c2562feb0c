/* One column of the particles, in the order of their ids. */
#ifndef PT_PASSES_COLUMNS_H
#define PT_PASSES_COLUMNS_H

#include "kernels/passes/records.h"

#define PT_DIGIT_BITS 5U

/* Ids are distinct, so a rank is the number of bits before its own in a bitmap of the ids. Where they are
 * sparse, ranks are found for their leading digits first, and each next digit has a word only for the leading
 * ones that occur. */
typedef struct pt_rank_args {
    pt_arrays now;
    uint32_t shift; /* of the digit */
    bool is_first;
    uint32_t *ranks; /* by the digits so far; PT_NONE for a particle with no row */
    uint32_t *bits, *before;
} pt_rank_args;

PT_SHARED uint32_t pt_digit_bit(const pt_rank_args *args, uint32_t i) {
    return 1U << (args->now.identity[i].id >> args->shift) % 32;
}

PT_SHARED void pt_mark_id(const pt_rank_args *args, uint32_t i) {
    if (args->is_first) {
        const uint32_t id = pt_listed_id(&args->now, i);
        args->ranks[i] = id != PT_NONE ? id >> args->shift >> PT_DIGIT_BITS : PT_NONE;
    }
    if (args->ranks[i] != PT_NONE)
        pt_atomic_or(&args->bits[args->ranks[i]], pt_digit_bit(args, i));
}

PT_SHARED void pt_count_ids(const pt_rank_args *args, uint32_t word) {
    args->before[word] = pt_count_bits(args->bits[word]);
}

PT_SHARED void pt_rank_id(const pt_rank_args *args, uint32_t i) {
    const uint32_t word = args->ranks[i];
    if (word != PT_NONE)
        args->ranks[i] = args->before[word] + pt_count_bits(args->bits[word] & (pt_digit_bit(args, i) - 1));
}

#define PT_FIELD_SOURCE(field) ((uint32_t)PT_MEMBER_COLUMNS + (uint32_t)(field))
#define PT_MASS_SOURCE PT_FIELD_SOURCE(PT_PARTICLE_FIELD_COUNT)
#define PT_COLUMN_SOURCES (PT_MASS_SOURCE + 1)

typedef struct pt_column_args {
    pt_arrays now;
    pt_space space;
    const double *densities;
    double time;
    uint32_t source; /* one of a record's columns, from PT_FIELD_SOURCE, or PT_MASS_SOURCE */
    const uint32_t *ranks;
    void *rows;
} pt_column_args;

PT_SHARED void pt_write_member(const pt_column_args *args, uint32_t i, size_t row) {
    const pt_particle_record record = pt_pack_particle(&args->space, &args->now, i);
    const uint32_t source = args->source;
    if (source == PT_POSITION_COLUMN)
        pt_to_metres(&args->space, record.position, (double *)args->rows + 3 * row);
    else if (source == PT_VELOCITY_COLUMN || source == PT_SPIN_COLUMN)
        ((pt_vec3 *)args->rows)[row] = source == PT_VELOCITY_COLUMN ? record.velocity : record.spin;
    else if (source == PT_RADIUS_COLUMN)
        ((float *)args->rows)[row] = record.radius;
    else if (source == PT_FROZEN_COLUMN)
        ((uint8_t *)args->rows)[row] = (uint8_t)record.frozen;
    else
        ((uint32_t *)args->rows)[row] = source == PT_ID_COLUMN ? record.id : record.material;
}

PT_SHARED void pt_write_field(const pt_column_args *args, size_t i, size_t row) {
#define PT_WRITE_PARTS(value, name, type, width, ...)                                                        \
    for (size_t part = 0; args->source == PT_FIELD_SOURCE(value) && part < (width); part++)                  \
        ((type *)args->rows)[row * (width) + part] = pt_##name##_at(&args->now.fields, i * (width) + part);
    PT_PARTICLE_FIELDS(PT_WRITE_PARTS)
}

PT_SHARED void pt_write_row(const pt_column_args *args, uint32_t i) {
    const uint32_t row = args->ranks[i];
    if (row == PT_NONE)
        return;
    if (args->source < PT_MEMBER_COLUMNS)
        pt_write_member(args, i, row);
    else if (args->source == PT_FIELD_SOURCE(PT_BIRTH_TIME))
        ((double *)args->rows)[row] = pt_age_at(&args->now.fields, i, args->time);
    else if (args->source == PT_MASS_SOURCE)
        ((float *)args->rows)[row] = (float)pt_mass_of(args->densities, pt_load_state(args->now.states, i));
    else
        pt_write_field(args, i, row);
}

#endif
