/* The scenes on which exactness is tested, and all that can be seen of a run at one step. */
#ifndef TESTS_OUTCOME_H
#define TESTS_OUTCOME_H

#include "tests/support/trial.h"

#define SAMPLE_COUNT 7
#define SAMPLE_STEPS 1000

const char *sample_name(size_t sample);
pt_scene *load_sample(size_t sample);

typedef struct outcome {
    pt_bytes snapshot, wall_loads;
    pt_stats stats;
} outcome;

outcome outcome_of(trial run);

/* Steps on to SAMPLE_STEPS, and stops the run. */
outcome finish(trial run);

/* One CPU thread, with default settings. */
pt_sim_def plain_def(void);
outcome plain_outcome(size_t sample);

void assert_same_outcome(outcome actual, outcome expected, const char *what);

#endif
