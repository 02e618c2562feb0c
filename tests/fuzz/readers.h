/* The readers of files, as functions of any bytes. libFuzzer calls them, and so do the tests that replay what
 * it found. They abort where the library breaks a promise. */
#ifndef TESTS_FUZZ_READERS_H
#define TESTS_FUZZ_READERS_H

#include "sim/base/file.h"

typedef struct reader {
    const char *name;
    bool (*takes)(pt_bytes input); /* false if the input is refused */
} reader;

#define READER_COUNT 9
extern const reader readers[READER_COUNT];

/* Call it first. The readers write in this folder, and can read no file outside it. */
void work_in(const char *folder);

bool try_reader(const reader *chosen, pt_bytes input);

#endif
