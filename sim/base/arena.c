#include "sim/base/arena.h"

#include <stdio.h>
#include <stdlib.h>

union pt_arena_block {
    union pt_arena_block *older;
    max_align_t alignment;
};

void *pt_arena_take(pt_arena *arena, size_t count, size_t size) {
    union pt_arena_block *block = calloc(1, sizeof *block + count * size);
    if (block == NULL)
        return NULL;
    block->older = arena->newest;
    arena->newest = block;
    return block + 1;
}

char *pt_arena_print(pt_arena *arena, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    va_end(values);
    char *text = pt_arena_take(arena, size, 1);
    if (text != NULL) {
        va_start(values, format);
        vsnprintf(text, size, format, values);
        va_end(values);
    }
    return text;
}

void pt_arena_free(pt_arena *arena) {
    while (arena->newest != NULL) {
        union pt_arena_block *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
}
