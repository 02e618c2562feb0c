/* The state of a recorder, which recorder.c shares with the files that it calls. A job is given the scene as
 * it was when the job was added, since an edit replaces the simulation's. */
#ifndef PT_RECORDING_H
#define PT_RECORDING_H

#include "sim/record/folder.h"
#include "sim/record/queue.h"
#include "sim/record/rows.h"
#include "sim/record/until.h"
#include "sim/run/sim.h"

#include <sys/types.h>
#include <time.h>

#define PT_INDEXED_FORMATS (PT_FORMAT_VTP | PT_FORMAT_CONTACTS)

/* All that the jobs of one frame read. It starts zeroed, and keeps its large arrays for the next frame. */
typedef struct pt_frame_slot {
    uint64_t free_after; /* so many jobs */
    pt_recorder *recorder;
    const pt_scene *scene;
    pt_scene posed;         /* a copy, for a scene whose driven walls the next step moves */
    pt_drive_state *drives; /* of that */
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
    uint64_t rearrangements; /* the simulation's, when this began */
    pt_path stats_path;
    int lock_file, stats_file; /* -1 until they are open */
    pt_queue *queue;
    pt_frame_slot slots[PT_WRITERS];
    bool syncs_folder; /* a run too short for a checkpoint does not wait for its frames to reach the disk */
    uint64_t checkpoint_after; /* the count of jobs after which the last checkpoint is written */
    pt_until until;

    pt_arena arena;
    pt_named_files files, logs; /* the second are the last of the first */
    uint64_t logged_before;     /* the step from which on no exit has been given to a job */
    uint64_t exits_after;       /* the count of jobs when it last waited for earlier exits to be written */
    size_t queued_exits;        /* since then */
    bool takes_exits;           /* it has told the engine to keep them */

    /* While there are jobs, only they change these, one at a time. */
    pt_indexed_frame *frames;
    size_t frame_count, indexed_count; /* the second are in frames.pvd, which may lag if it is long */
    time_t indexed_at;
    uint64_t synced_to; /* the frames before this step are on the disk */
};

/* A job outlasts the first edit, which changes `scene` under it. After that, each is waited for. */
static inline const pt_scene *pt_scene_for_jobs(const pt_sim *sim) {
    return sim->is_edited ? sim->scene : sim->origin;
}

static inline pt_folder pt_folder_of(const pt_recorder *recorder) {
    return (pt_folder){&recorder->def, pt_scene_for_jobs(recorder->sim), recorder->def.formats,
                       .files = recorder->files};
}

/* lock.c. The second takes -1 for a folder that was not locked. */
bool pt_lock_folder(const char *folder, int *lock_file, pt_error *error);
void pt_unlock_folder(const char *folder, int lock_file);

/* removal.c. Of whatever run a folder has. The user's files stay, and only for them the folder. */
bool pt_check_run_may_go(const char *folder, bool may_replace, pt_error *error);
bool pt_remove_run(const char *folder, pt_error *error);

/* frames.c. Copies the frame, and adds the jobs that write and list it. Waits while no slot is free. */
bool pt_queue_frame(pt_recorder *recorder, pt_error *error);

/* index.c. The first is for a frame whose other files are whole, the second for those of an earlier process.
 */
bool pt_add_to_index(pt_recorder *recorder, const pt_scene *scene, uint64_t step, pt_error *error);
bool pt_relist_frames(pt_recorder *recorder, uint64_t first, uint64_t end, pt_error *error);
bool pt_write_index(pt_recorder *recorder, const pt_scene *scene, pt_error *error);

/* figures.c. Refuses a result that names a column which this first line of stats.csv lacks. */
bool pt_check_results(const pt_scene *scene, const char *header, pt_error *error);

/* stats.c. The first is for the results and the condition, which may be NULL. It changes no file. */
bool pt_find_named_columns(const pt_scene *scene, const char *until, pt_until *condition, pt_error *error);
bool pt_begin_stats(pt_recorder *recorder, pt_error *error);
bool pt_queue_row(pt_recorder *recorder, pt_error *error);

typedef struct pt_kept_rows {
    off_t size; /* with the header */
    bool next_meets_until;
} pt_kept_rows;

/* Judges the rows before step `end`. Refuses a file that lacks any of them, or in which one ends the run. */
bool pt_measure_stats(pt_recorder *recorder, uint64_t first, uint64_t end, pt_kept_rows *kept,
                      pt_error *error);
bool pt_continue_stats(pt_recorder *recorder, off_t size, pt_error *error); /* after that many bytes */

/* logs.c */
bool pt_begin_logs(const pt_recorder *recorder, pt_error *error);
bool pt_queue_exits(pt_recorder *recorder, pt_error *error);

/* The bytes of each log up to a state's step. Refuses one that lacks any of those rows. */
bool pt_measure_logs(const pt_recorder *recorder, const pt_state *state, off_t *sizes, pt_error *error);
bool pt_continue_logs(pt_recorder *recorder, const off_t *sizes, pt_error *error);

/* measure_files.c. The jobs of the last call must be over. */
bool pt_queue_measure_files(pt_recorder *recorder, pt_error *error);

/* last_loads.c. Of the state's `loads`. */
bool pt_write_last_loads(const char *folder, const pt_state *state, pt_error *error);
bool pt_read_last_loads(const char *folder, size_t row_count, pt_state *state, pt_error *error);

/* checkpoint.c. The logs, maps and fields go first. */
bool pt_queue_snapshot(pt_recorder *recorder, const char *name, pt_error *error);
bool pt_drop_checkpoint(const pt_recorder *recorder, pt_error *error); /* unless it is to be kept */

/* claim.c. What a run must share with the one in a folder to resume it. Empty if it cannot be resumed. */
typedef struct pt_claim {
    char text[1024];
} pt_claim;

/* Of a run that begins at `step`. `origin` has the first state. */
bool pt_make_claim(const pt_recorder_def *def, const pt_scene *scene, const pt_scene *origin, uint64_t step,
                   pt_claim *claim, pt_error *error);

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
