/* What the system grants of main memory. */
#ifndef PT_PAGES_H
#define PT_PAGES_H

#include <stdbool.h>
#include <stddef.h>

/* A large array on huge pages is quicker to touch first and to read at random. `data` may be NULL. */
void pt_advise_huge_pages(void *data, size_t bytes);

/* Grows an array on the heap, if need be, to hold `wanted` items. NULL if it cannot, and `items` is kept. */
void *pt_with_capacity(void *items, size_t *capacity, size_t wanted, size_t item_size);

/* The most that the machine, or a cluster's job, lets the process fill. 0 if that is not known. */
size_t pt_main_memory(void);

/* The address space that a new thread takes. */
size_t pt_stack_bytes(void);

/* False if the main memory is less. A job would be killed, with no allocation failing. */
bool pt_could_hold(double bytes);

#endif
