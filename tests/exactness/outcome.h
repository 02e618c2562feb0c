/* The scenes on which exactness is tested, and all that can be seen of a run at one step. */
#ifndef TESTS_OUTCOME_H
#define TESTS_OUTCOME_H

#include "sim/run/sim.h"
#include "tests/support/trial.h"

#define SAMPLE_COUNT 19
#define SAMPLE_STEPS 1000

const char *sample_name(size_t sample);
pt_scene *load_sample(size_t sample);
pt_scene *load_sample_with(size_t sample, const char *const *overrides);
pt_scene *load_changed_sample(size_t sample, const char *override);

typedef struct outcome {
    pt_bytes snapshot, wall_loads, wall_states, sink_masses, probes, emitters, bonds, contacts;
    pt_stats stats; /* its tables are the copies above */
} outcome;

pt_contact_forces contacts_of(trial run);
outcome outcome_of(trial run);

/* All that the sinks have taken, as text. The engine must log its exits from the start. */
pt_bytes exits_of(trial run);

/* Steps on so far, and stops the run. */
outcome end_after(trial run, uint64_t steps);

/* Stops the run, and goes on from its snapshot. */
trial restart(trial run, pt_sim_def def);

/* Steps on to SAMPLE_STEPS, and stops the run. */
outcome finish(trial run);

/* One CPU thread, with default settings. */
pt_sim_def plain_def(void);
outcome plain_outcome(size_t sample);

void assert_same_outcome(outcome actual, outcome expected, const char *what);

#endif
