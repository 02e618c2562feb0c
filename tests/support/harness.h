/* What every test program shares: its command line, its files and a few assertions. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include "sim/base/arena.h"
#include "sim/base/file.h"

#include <math.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define SKIPPED 77

/* A cmocka test that has no fixture. */
#define TEST(name) static void name(__attribute__((unused)) void **fixture)

typedef struct subject {
    const char *name;
    int (*run)(void); /* returns the number of failures, or SKIPPED */
    bool only_when_named;
} subject;

/* The main function of `PROGRAM cpu|cuda [SUBJECT]`. */
int run_subjects(int argc, char **argv, const subject *subjects, size_t count);

pt_backend tested_backend(void);

/* For a long run of code that shorter tests take too. Under the sanitizers it would cost up to a minute. */
void skip_if_sanitized(void);

_Noreturn void give_up(const char *format, ...) PT_PRINTF(1);

/* Zeroed memory, text and file contents from these last until the subject ends. */
void *take(size_t count, size_t size);
const char *text(const char *format, ...) PT_PRINTF(1);
pt_bytes read_bytes(const char *path);

void write_bytes(const char *path, pt_bytes bytes);
void write_text(const char *path, const char *content);
bool same_bytes(pt_bytes a, pt_bytes b);

/* In test-data beside the program, or in $PARTICLES_TEST_DATA. */
const char *data_path(const char *name);

/* In a folder that is removed when the program ends. */
const char *scratch_path(const char *name);

/* The same order for the same seed. */
void shuffle(void *items, size_t count, size_t size, uint64_t seed);

void check_near(double actual, double expected, double tolerance, const char *what, const char *file,
                int line);
void assert_contains(const char *message, const char *part);

#define assert_near(actual, expected, tolerance)                                                             \
    check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define assert_relative(actual, expected, fraction)                                                          \
    assert_near(actual, expected, fabs((double)(expected)) * (fraction))

#endif
