/* Memory that is freed all at once, with the scene that owns it. */
#ifndef PT_ARENA_H
#define PT_ARENA_H

#include "sim/base/error.h"

typedef struct pt_arena {
    union pt_arena_block *newest;
} pt_arena;

/* Zeroed. Each returns NULL when out of memory. */
void *pt_arena_take(pt_arena *arena, size_t count, size_t size);
char *pt_arena_print(pt_arena *arena, const char *format, ...) PT_PRINTF(2);

void pt_arena_free(pt_arena *arena);

#endif
