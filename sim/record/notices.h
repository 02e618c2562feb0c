/* What a run tells its caller. */
#ifndef PT_NOTICES_H
#define PT_NOTICES_H

#include "sim/base/error.h"

void pt_say(const pt_run_def *def, pt_notice kind, const char *format, ...) PT_PRINTF(3);

/* Warns of a cut, a loss and a blocked emitter, unless `are_said` has that kind. */
void pt_warn_of_mishaps(const pt_run_def *def, const pt_sim_info *info, bool are_said[PT_NOTICES]);

/* In a quiet run, this is the only warning of them. `is_cut_short` if no closing line will give them. */
void pt_say_losses(const pt_run_def *def, const pt_sim_info *info, bool is_cut_short);

/* At the last step: of emitters that are behind, and of maps and fields that cover no time. */
bool pt_warn_of_lacks(const pt_run_def *def, pt_sim *sim, pt_error *error);

#endif
