#include "sim/base/column.h"

/* Each row of an array of structs is a cache line, which the processor does not prefetch soon enough. */
#define ROWS_AHEAD 128

size_t pt_type_size(pt_type type) {
    return type == PT_UINT8 ? 1 : type == PT_INT32 || type == PT_UINT32 || type == PT_FLOAT32 ? 4 : 8;
}

#define FIELD_COLUMN(value, name, type, width, unit, ...) {#name, unit, PT_TYPE_OF(type), width, 0, NULL},

pt_strided pt_field_column(const pt_fields *fields, pt_particle_field field, size_t count) {
    static const pt_column columns[] = {PT_PARTICLE_FIELDS(FIELD_COLUMN)};
    pt_strided found = {columns[field], pt_field_size(field)};
    found.column.count = count;
    found.column.data = fields->at[field];
    return found;
}

static inline void copy_each(char *to, size_t to_stride, const char *from, size_t from_stride, size_t count,
                             size_t size) {
    for (size_t i = 0; i < count; i++) {
        if (i + ROWS_AHEAD < count)
            __builtin_prefetch(from + (i + ROWS_AHEAD) * from_stride);
        memcpy(to + i * to_stride, from + i * from_stride, size);
    }
}

/* A copy of a size that the compiler knows is a move or two, and of any other a call. */
static void copy_rows(char *to, size_t to_stride, const char *from, size_t from_stride, size_t count,
                      size_t size) {
    if (size == 1)
        copy_each(to, to_stride, from, from_stride, count, 1);
    else if (size == 4)
        copy_each(to, to_stride, from, from_stride, count, 4);
    else if (size == 8)
        copy_each(to, to_stride, from, from_stride, count, 8);
    else if (size == 12)
        copy_each(to, to_stride, from, from_stride, count, 12);
    else if (size == 24)
        copy_each(to, to_stride, from, from_stride, count, 24);
    else
        copy_each(to, to_stride, from, from_stride, count, size);
}

void pt_pack_rows(const pt_strided *from, size_t first, size_t count, void *to) {
    const size_t size = pt_row_size(&from->column);
    copy_rows(to, size, (const char *)from->column.data + first * from->stride, from->stride, count, size);
}

void pt_unpack_rows(const void *from, size_t first, size_t count, const pt_strided *to) {
    const size_t size = pt_row_size(&to->column);
    copy_rows((char *)to->column.data + first * to->stride, to->stride, from, size, count, size);
}
