/* What a sweep needs of a whole run, besides the public call. */
#ifndef PT_RUN_H
#define PT_RUN_H

#include "sim/base/error.h"

bool pt_check_run_def(const pt_run_def *def, pt_error *error);

/* The def's `output`, with its last step and intervals. */
pt_recorder_def pt_plan_output(const pt_scene *scene, const pt_run_def *def);

/* How many steps are taken at once. They double while they take less than `seconds`. */
typedef struct pt_strides {
    uint64_t first, longest;
    double seconds;
} pt_strides;

pt_status pt_run_in_strides(pt_sim *sim, const pt_run_def *def, pt_strides strides, pt_run_info *info,
                            pt_error *error);

#endif
