/* Putting narrower CPU passes where the library looks for the widest. */
#ifndef TESTS_FORCED_PASSES_H
#define TESTS_FORCED_PASSES_H

#include <stdbool.h>
#include <stdint.h>

typedef enum pass_set { BASELINE_PASSES, AVX2_PASSES, WIDEST_PASSES } pass_set;

/* False where the processor runs only the baseline passes, and forcing changes nothing. */
bool can_force_passes(void);

/* For the simulations that start from now on. Returns the steps that the last forced passes took. */
uint64_t force_passes(pass_set set);

#endif
