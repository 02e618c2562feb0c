/* Named columns where they lie in memory. Frames, statistics and snapshots are all written from these. */
#ifndef PT_BASE_COLUMN_H
#define PT_BASE_COLUMN_H

#include "kernels/engine/state.h"
#include "sim/base/error.h"

/* Its rows are `stride` bytes apart, as in an array of structs. */
typedef struct pt_strided {
    pt_column column;
    size_t stride;
} pt_strided;

#define PT_TYPE_OF(type) _Generic((type)0, uint32_t : PT_UINT32, float : PT_FLOAT32, double : PT_FLOAT64)

size_t pt_type_size(pt_type type);

static inline size_t pt_row_size(const pt_column *column) {
    return column->width * pt_type_size(column->type);
}

/* A member of each of `count` structs, which sets the width. `records` must not be NULL. */
#define PT_MEMBER_COLUMN(name, unit, type, records, count, member)                                           \
    ((pt_strided){                                                                                           \
        {name, unit, type, sizeof(records)->member / pt_type_size(type), count, &(records)->member},         \
        sizeof *(records)})

/* Its data is NULL while every particle has the default. */
pt_strided pt_field_column(const pt_fields *fields, pt_particle_field field, size_t count);

/* Copy rows `first` and on, to or from memory in which they have no gaps. */
void pt_pack_rows(const pt_strided *from, size_t first, size_t count, void *to);
void pt_unpack_rows(const void *from, size_t first, size_t count, const pt_strided *to);

#endif
