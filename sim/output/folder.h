/* The names in an output folder, and making it ready for a run. */
#ifndef PT_FOLDER_H
#define PT_FOLDER_H

#include "sim/base/output.h"
#include "sim/scene/scene.h"

#define PT_FINAL_FILE "final.snap"
#define PT_STATS_FILE "stats.csv"
#define PT_SCENE_FILE "scene.yaml"
#define PT_INDEX_FILE "frames.pvd"
#define PT_FRAMES_FOLDER "frames"
#define PT_WALLS_FILE "frames/walls.vtp"
#define PT_FRAME_PREFIX "step_"
#define PT_FRAME_FILE PT_FRAMES_FOLDER "/" PT_FRAME_PREFIX "%010llu%s"
#define PT_WALLS_PREFIX "walls_" /* for walls that move, come or go */
#define PT_CONTACTS_PREFIX "contacts_"
#define PT_PART_FILE PT_FRAMES_FOLDER "/%s%010llu.vtp"

/* Tells a run's scene.yaml from one that the user wrote. */
#define PT_SCENE_HEADING "# The scene as run by particles"

typedef struct pt_path {
    char text[PATH_MAX];
} pt_path;

pt_path pt_path_in(const char *folder, const char *format, ...) PT_PRINTF(2);

/* Creates the folder, and refuses or removes an earlier run's files, but never one that the scene came from.
 */
bool pt_prepare_folder(const pt_recorder_def *def, const pt_scene *scene, pt_error *error);

#endif
