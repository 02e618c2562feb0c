#include "sim/base/pages.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#define FEWEST_BYTES (4U << 20)

void pt_advise_huge_pages(void *data, size_t bytes) {
    if (data == NULL || bytes < FEWEST_BYTES)
        return;
    /* From the start of its first page: a mapping that advice has split cannot grow without a copy. */
    const size_t before = (uintptr_t)data % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)data - before, before + bytes, MADV_HUGEPAGE);
}

bool pt_can_allocate(size_t bytes) {
    void *room = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return room != MAP_FAILED && munmap(room, bytes) == 0;
}
