/* What a run must share with the one in a folder to resume it. Snapshots hold none of this, so it stands in
 * comments at the top of the folder's scene. */
#ifndef PT_CLAIM_H
#define PT_CLAIM_H

#include "sim/record/folder.h"
#include "sim/run/sim.h"

/* Empty for a run that cannot be resumed. */
typedef struct pt_claim {
    char text[1024];
} pt_claim;

/* Of a run that begins where the simulation is. */
bool pt_make_claim(const pt_recorder_def *def, const pt_sim *sim, pt_claim *claim, pt_error *error);

/* Empty too if no run has begun there. */
pt_claim pt_read_claim(const char *folder);

/* PT_FORMAT_ flags; all of them, if the claim is empty. */
unsigned pt_claimed_formats(const pt_claim *claim);

bool pt_is_old_claim(const pt_claim *claim); /* of release 0.2 */
bool pt_have_same_start(const pt_claim *a, const pt_claim *b);

/* Refuses another run's claim, and says how it differs. */
bool pt_check_claim(const pt_claim *own, const pt_claim *found, const char *folder, pt_error *error);

/* old_folder.c. Fills the error. `snapshot` names the one to restart from, or is NULL if there is none. */
void pt_refuse_old_folder(const pt_recorder_def *def, const pt_claim *found, const char *snapshot,
                          pt_error *error);

#endif
