/* The state of a recorder, which recorder.c shares with the files that it calls. */
#ifndef PT_RECORDING_H
#define PT_RECORDING_H

#include "sim/record/frames.h"
#include "sim/record/stats.h"

struct pt_recorder {
    pt_sim *sim;
    pt_recorder_def def; /* with its own copy of the folder's name */
    pt_recorder_info info;
    uint32_t wall_count;
    int lock;
    pt_queue *queue;
    pt_frame_slots slots;
    bool was_checkpointed;
    uint64_t checkpoint_after; /* the count of jobs after which the last checkpoint is written */

    /* While there are jobs, only they change these, one at a time. */
    pt_stats_file stats;
    pt_index index;
    uint64_t synced_to; /* the frames before this step are on the disk */
};

static inline pt_folder pt_folder_of(const pt_recorder *recorder) {
    return (pt_folder){&recorder->def, recorder->sim->scene, recorder->def.formats};
}

/* checkpoint.c */
bool pt_queue_checkpoint(pt_recorder *recorder, pt_error *error);
bool pt_write_final(pt_recorder *recorder, pt_error *error);
bool pt_drop_checkpoint(const pt_recorder *recorder, pt_error *error); /* unless it is to be kept */

/* resume.c. `name` is a snapshot in the folder. A refusal changes no file. */
bool pt_resume(pt_recorder *recorder, const char *name, pt_error *error);

#endif
