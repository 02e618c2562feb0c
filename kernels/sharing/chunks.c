#include "kernels/sharing/chunks.h"

#include <stdint.h>
#include <stdlib.h>

void *pt_cut_from_chunks(pt_chunk *first, size_t bytes) {
    for (pt_chunk *chunk = first; chunk != NULL; chunk = chunk->next) {
        if (bytes > chunk->bytes - chunk->used)
            continue;
        chunk->buffers++;
        chunk->used += bytes;
        return chunk->base + chunk->used - bytes;
    }
    return NULL;
}

/* A large buffer has its own, which no small one then keeps from being freed. */
size_t pt_chunk_bytes_for(size_t bytes) {
    return bytes > PT_CHUNK_BYTES / 4 ? bytes : PT_CHUNK_BYTES;
}

bool pt_add_chunk(pt_chunk **first, char *base, size_t bytes) {
    pt_chunk *chunk = malloc(sizeof *chunk);
    if (chunk == NULL)
        return false;
    *chunk = (pt_chunk){.bytes = bytes, .next = *first};
    chunk->base = base;
    *first = chunk;
    return true;
}

void *pt_return_to_chunks(pt_chunk **first, const void *data) {
    while ((uintptr_t)data - (uintptr_t)(*first)->base >= (*first)->bytes)
        first = &(*first)->next;
    pt_chunk *chunk = *first;
    if (--chunk->buffers > 0)
        return NULL;
    void *base = chunk->base;
    *first = chunk->next;
    free(chunk);
    return base;
}
