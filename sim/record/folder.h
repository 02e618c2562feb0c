/* The names in an output folder, and telling a run's files from others. */
#ifndef PT_FOLDER_H
#define PT_FOLDER_H

#include "sim/base/output.h"
#include "sim/record/named_files.h"

#define PT_FINAL_FILE "final.snap"
#define PT_CHECKPOINT_FILE "checkpoint.snap"
#define PT_FAILED_FILE "failed.snap"
#define PT_LOADS_FILE "final.loads"
#define PT_STATS_FILE "stats.csv"
#define PT_SCENE_FILE "scene.yaml"
#define PT_INDEX_FILE "frames.pvd"
#define PT_LOCK_FILE "run.lock"
#define PT_FRAMES_FOLDER "frames"
#define PT_WALLS_FILE "frames/walls.vtp"
#define PT_FRAME_PREFIX "step_"
#define PT_FRAME_FILE PT_FRAMES_FOLDER "/" PT_FRAME_PREFIX "%010llu%s"
#define PT_WALLS_PREFIX "walls_" /* for walls that move, come or go */
#define PT_CONTACTS_PREFIX "contacts_"
#define PT_PART_FILE PT_FRAMES_FOLDER "/%s%010llu.vtp"

/* Tells a run's scene.yaml from one that the user wrote. */
#define PT_SCENE_HEADING "# The scene as run by particles"
#define PT_LOADS_MARK "PTLOAD\r\n"

typedef struct pt_path {
    char text[PATH_MAX];
} pt_path;

pt_path pt_path_in(const char *folder, const char *format, ...) PT_PRINTF(2);

bool pt_check_folder_name(const char *folder, pt_error *error);
bool pt_is_in_folder(const char *folder, const char *name);
bool pt_file_starts_with(const char *path, const char *mark);

/* With those that it lies in. `within` is "", or ends in a slash. */
bool pt_make_folder(const char *folder, const char *within, pt_error *error);

typedef struct pt_folder {
    const pt_recorder_def *def;
    const pt_scene *scene;
    unsigned formats; /* of this run and of the one there; a frame in any other is the user's */
    pt_named_files files, earlier_files; /* of this run, and of one that it replaces */
} pt_folder;

/* Refuses a folder in which a new run would replace the user's files, or an earlier run's unless it may. */
bool pt_check_folder(const pt_folder *folder, bool may_replace, pt_error *error);

/* Removes an earlier run's files, but for the scene's input. Like the next, it leaves the folders that the
 * run needs. */
bool pt_clear_folder(const pt_folder *folder, pt_error *error);

/* Removes the frames from a step on, the state before a failure, the loads of an end, and files that were
 * left half written. */
bool pt_trim_folder(const pt_folder *folder, uint64_t step, pt_error *error);

/* Puts the run's files on the disk, but for frames before a step. */
bool pt_sync_folder(const pt_folder *folder, uint64_t step, pt_error *error);

#endif
