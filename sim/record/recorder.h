#ifndef PT_RECORDER_H
#define PT_RECORDER_H

#include "sim/record/frames.h"
#include "sim/record/stats.h"

struct pt_recorder {
    pt_sim *sim;
    char *folder;
    pt_recorder_def def;
    pt_recorder_info info;
    uint32_t wall_count;
    int lock;
    pt_queue *queue;
    pt_frame_slots slots;
    bool was_checkpointed;
    uint64_t checkpoint_after; /* so many jobs, the last one is written */

    /* While there are jobs, only they change these, one at a time. */
    pt_stats_file stats;
    pt_index index;
    uint64_t synced_to; /* the frames before this step are on the disk */
};

static inline pt_folder pt_folder_of(const pt_recorder *recorder) {
    return (pt_folder){&recorder->def, recorder->sim->scene, recorder->def.formats};
}

static inline bool pt_make_frames_folder(const pt_recorder *recorder, pt_error *error) {
    return recorder->def.formats == 0 || pt_make_folder(recorder->folder, PT_FRAMES_FOLDER "/", error);
}

/* checkpoint.c */
bool pt_queue_checkpoint(pt_recorder *recorder, pt_error *error);
bool pt_write_final(pt_recorder *recorder, pt_error *error);

/* Puts the simulation and the folder as they were at one of its snapshots. A refusal changes no file. */
bool pt_return_to(pt_recorder *recorder, const char *name, pt_error *error);

#endif
