#ifndef PT_OLD_FOLDER_H
#define PT_OLD_FOLDER_H

#include "sim/record/claim.h"

/* Fills the error. `snapshot` is the name of the one to restart from, or NULL if the folder has none. */
void pt_refuse_old_folder(const pt_recorder_def *def, const pt_claim *found, const char *snapshot,
                          pt_error *error);

#endif
