/* What libFuzzer calls. It keeps the command line to itself, so `./dev fuzz` gives the rest in the
 * environment. */
#include "tests/fuzz/readers.h"

#include <stdlib.h>
#include <string.h>

static const reader *choose_reader(void) {
    const char *name = getenv("PARTICLES_FUZZ_READER");
    const char *folder = getenv("PARTICLES_FUZZ_SCRATCH");
    work_in(folder);
    for (size_t k = 0; name != NULL && folder != NULL && k < READER_COUNT; k++)
        if (strcmp(name, readers[k].name) == 0)
            return &readers[k];
    fputs("Set PARTICLES_FUZZ_READER to a reader's name, and PARTICLES_FUZZ_SCRATCH to a folder.\n", stderr);
    _Exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const reader *chosen;
    if (chosen == NULL)
        chosen = choose_reader();
    char *text = calloc(size + 1, 1); /* the bytes of a file end in a NUL */
    if (text != NULL)
        try_reader(chosen, (pt_bytes){memcpy(text, data, size), size});
    free(text);
    return 0;
}
