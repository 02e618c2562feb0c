/* A member's device memory, cut from a few large chunks. A simulation has a hundred buffers, which grow now
 * and then, and a call to the driver for each would hold up the launches of all members. */
#ifndef PT_SHARING_CHUNKS_H
#define PT_SHARING_CHUNKS_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PT_CHUNK_BYTES ((size_t)4 << 20)

/* No part of one is handed out twice, so a buffer may be returned while queued launches still use it. */
typedef struct pt_chunk {
    char *base;
    size_t bytes, used, buffers;
    struct pt_chunk *next;
} pt_chunk;

/* NULL if none has room. `bytes` keeps the alignment of the next. */
void *pt_cut_from_chunks(pt_chunk *first, size_t bytes);

/* Of the chunk to add for such a buffer. */
size_t pt_chunk_bytes_for(size_t bytes);

/* False if there is no main memory. */
bool pt_add_chunk(pt_chunk **first, char *base, size_t bytes);

/* After the last buffer of a chunk, returns its base for the caller to free; otherwise NULL. */
void *pt_return_to_chunks(pt_chunk **first, const void *data);

#ifdef __cplusplus
}
#endif

#endif
