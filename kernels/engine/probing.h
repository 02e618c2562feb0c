/* What only some probes read. Valid after pt_observe_engine, until the next step. */
#ifndef PT_ENGINE_PROBING_H
#define PT_ENGINE_PROBING_H

#include "kernels/engine/engine.h"

/* The stress times the volume. No branch reaches further from a sphere's surface than `longest_branch`. */
bool pt_sum_stress(pt_engine *engine, uint32_t probe, pt_vec3 mean_velocity, float longest_branch,
                   double moments[PT_STRESS_PARTS]);

bool pt_survey_probed_bed(pt_engine *engine, uint32_t probe, const double middle[3], pt_bed_survey *survey);

/* In no order. The caller frees `at` either way. */
typedef struct pt_cell_sums {
    pt_cell_sum *at;
    size_t count;
} pt_cell_sums;

/* Each gives the cells or nodes whose sums reach `least`. */
bool pt_count_kinds(pt_engine *engine, uint32_t probe, const pt_mixing_grid *grid, uint64_t least,
                    pt_cell_sums *cells);
bool pt_spread_volumes(pt_engine *engine, uint32_t probe, const pt_bed_grid *grid, uint64_t least,
                       pt_cell_sums *nodes);

#endif
