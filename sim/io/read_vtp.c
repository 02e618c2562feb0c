/* Reading back a frame as vtk.c writes it. */
#include "sim/base/file.h"
#include "sim/io/formats.h"

#include <stdlib.h>

typedef struct column {
    size_t bytes_each;
    size_t offset;  /* in a particle */
    bool is_unused; /* it only makes cells of the points */
} column;

#define OF_PARTICLE(field)                                                                                   \
    .bytes_each = sizeof(((pt_particle *)NULL)->field), .offset = offsetof(pt_particle, field)

/* In the file's order. */
static const column columns[] = {
    {OF_PARTICLE(id)},
    {OF_PARTICLE(radius)},
    {OF_PARTICLE(material)},
    {OF_PARTICLE(frozen)},
    {OF_PARTICLE(velocity)},
    {OF_PARTICLE(spin)},
    {OF_PARTICLE(position)},
    {.bytes_each = sizeof(int64_t), .is_unused = true},
    {.bytes_each = sizeof(int64_t), .is_unused = true},
};

/* Returns what follows the column, or NULL if it is not there whole. */
static const char *read_column(const column *array, const char *at, const char *end, pt_particle *particles,
                               size_t count) {
    uint64_t size = 0;
    if ((size_t)(end - at) < sizeof size + count * array->bytes_each)
        return NULL;
    memcpy(&size, at, sizeof size);
    at += sizeof size;
    for (size_t i = 0; array->offset == offsetof(pt_particle, frozen) && i < count; i++)
        if (at[i] != 0 && at[i] != 1) /* no other byte is a bool */
            return NULL;
    for (size_t i = 0; !array->is_unused && i < count; i++)
        memcpy((char *)&particles[i] + array->offset, at + i * array->bytes_each, array->bytes_each);
    return size == count * array->bytes_each ? at + size : NULL;
}

bool pt_read_vtp(const char *path, pt_frame *frame, pt_error *error) {
    static const char count_mark[] = "NumberOfPoints=\"";
    const pt_where where = {path, 0};
    pt_bytes file;
    if (!pt_read_input(path, &file, error))
        return false;
    const char *count = strstr(file.data, count_mark);
    const char *at = strstr(file.data, PT_VTP_DATA_START);
    frame->count = count != NULL ? strtoull(count + strlen(count_mark), NULL, 10) : SIZE_MAX;
    at = at != NULL && frame->count < file.size && frame->count <= PT_MAX_PARTICLES
             ? at + strlen(PT_VTP_DATA_START)
             : NULL;
    pt_particle *particles = calloc(at != NULL ? frame->count + 1 : 1, sizeof *particles);
    for (size_t k = 0; particles != NULL && at != NULL && k < PT_COUNT_OF(columns); k++)
        at = read_column(&columns[k], at, file.data + file.size, particles, frame->count);
    frame->particles = particles;
    const bool done =
        (particles != NULL || PT_NO_MEMORY(error)) &&
        (at != NULL || PT_REFUSE_AT(error, where, "is cut off, or is not a frame as a run writes it"));
    free(file.data);
    return done;
}
