/* The state of a recorder, which recorder.c shares with the files that it calls. A job is given the scene as
 * it was when the job was added, since an edit replaces the simulation's. */
#ifndef PT_RECORDING_H
#define PT_RECORDING_H

#include "sim/record/folder.h"
#include "sim/record/queue.h"
#include "sim/run/sim.h"

#include <sys/types.h>
#include <time.h>

#define PT_INDEXED_FORMATS (PT_FORMAT_VTP | PT_FORMAT_CONTACTS)

/* All that the jobs of one frame read. It starts zeroed, and keeps its large arrays for the next frame. */
typedef struct pt_frame_slot {
    uint64_t free_after; /* so many jobs */
    pt_recorder *recorder;
    const pt_scene *scene;
    pt_observed seen;
    pt_particle_table frame;
    pt_contact_record *records;
    uint32_t record_count;
} pt_frame_slot;

typedef struct pt_indexed_frame {
    uint64_t step;
    uint64_t walls_step; /* of the file that has its walls */
} pt_indexed_frame;

struct pt_recorder {
    pt_sim *sim;
    pt_recorder_def def; /* with its own copy of the folder's name */
    pt_recorder_info info;
    uint32_t wall_count;
    pt_path stats_path;
    int lock_file, stats_file; /* -1 until they are open */
    pt_queue *queue;
    pt_frame_slot slots[PT_WRITERS];
    bool syncs_folder; /* a run too short for a checkpoint does not wait for its frames to reach the disk */
    uint64_t checkpoint_after; /* the count of jobs after which the last checkpoint is written */

    /* While there are jobs, only they change these, one at a time. */
    pt_indexed_frame *frames;
    size_t frame_count, indexed_count; /* the second are in frames.pvd, which may lag if it is long */
    time_t indexed_at;
    uint64_t synced_to; /* the frames before this step are on the disk */
};

static inline pt_folder pt_folder_of(const pt_recorder *recorder) {
    return (pt_folder){&recorder->def, recorder->sim->scene, recorder->def.formats};
}

/* lock.c */
bool pt_lock_folder(pt_recorder *recorder, pt_error *error);
void pt_unlock_folder(const pt_recorder *recorder);

/* frames.c. Copies the frame, and adds the jobs that write and list it. Waits while no slot is free. */
bool pt_queue_frame(pt_recorder *recorder, pt_error *error);

/* index.c. The first is for a frame whose other files are whole, the second for those of an earlier process.
 */
bool pt_add_to_index(pt_recorder *recorder, const pt_scene *scene, uint64_t step, pt_error *error);
bool pt_relist_frames(pt_recorder *recorder, uint64_t first, uint64_t end, pt_error *error);
bool pt_write_index(pt_recorder *recorder, const pt_scene *scene, pt_error *error);

/* stats.c */
bool pt_begin_stats(pt_recorder *recorder, pt_error *error);
bool pt_queue_row(const pt_recorder *recorder, pt_error *error);

/* The bytes of the header and of the rows before step `end`. Refuses a file that lacks any of them. */
bool pt_measure_stats(const pt_recorder *recorder, uint64_t first, uint64_t end, off_t *size,
                      pt_error *error);
bool pt_continue_stats(pt_recorder *recorder, off_t size, pt_error *error); /* after that many bytes */

/* checkpoint.c */
bool pt_queue_snapshot(pt_recorder *recorder, const char *name, pt_error *error);
bool pt_drop_checkpoint(const pt_recorder *recorder, pt_error *error); /* unless it is to be kept */

/* claim.c. What a run must share with the one in a folder to resume it. Empty if it cannot be resumed. */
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

/* resume.c. `name` is a snapshot in the folder. A refusal changes no file. */
bool pt_resume(pt_recorder *recorder, const char *name, pt_error *error);

#endif
