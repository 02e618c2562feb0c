#ifndef PT_PAGES_H
#define PT_PAGES_H

#include <stdbool.h>
#include <stddef.h>

/* A large array on huge pages is quicker to touch first and to read at random. `data` may be NULL. */
void pt_advise_huge_pages(void *data, size_t bytes);

/* Whether this much more memory could be had now. */
bool pt_can_allocate(size_t bytes);

#endif
