/* What is summed over the steps, as the host holds it: loads, maps and fields. */
#ifndef PT_ENGINE_MEASURES_H
#define PT_ENGINE_MEASURES_H

#include "kernels/passes/mean_fields.h"
#include "kernels/passes/wall_sums.h"

/* The sums of each wall's load over so many steps, with their bins carried. Those of the walls' heat follow.
 */
typedef struct pt_load_totals {
    uint64_t steps;
    size_t row_count;
    pt_exact_sum (*sums)[PT_LOAD_PARTS]; /* NULL for none */
} pt_load_totals;

/* A map or a field, in the model. */
typedef struct pt_measure {
    double from, until;          /* s */
    uint32_t every;              /* the longest stretch of steps that one sample stands for; 1 for a map */
    size_t first_sum, sum_count; /* among those of all */
    pt_chart chart;              /* of a map */
    pt_field_grid grid;          /* of a field */
} pt_measure;

/* In the time step that it began with. Another time step, after a restart, is a whole number of ticks too. */
#define PT_TICKS_PER_STEP 0x1p20

/* The same, in the state. */
typedef struct pt_measure_state {
    uint64_t name, key; /* checksums: of its name, and of all that gives its sums their meaning */
    uint64_t sum_count;
    double quantum;     /* of every sum, in SI units */
    double began, tick; /* s */
    uint64_t ticks;     /* that it covers */
} pt_measure_state;

typedef struct pt_measurements {
    size_t count, sum_count; /* the second is 0 while every sum is */
    pt_measure_state *at;
    uint64_t *low, *high; /* as in pt_fixed_sums */
} pt_measurements;

#endif
