/* Removing a run that no other replaces, as with the cases of an earlier sweep. */
#include "sim/record/recording.h"

#include <errno.h>
#include <unistd.h>

typedef bool folder_action(const pt_folder *folder, pt_error *error);

/* As a run of nothing would find it. */
static bool act_on(const char *name, bool may_replace, folder_action *action, pt_error *error) {
    static const pt_scene nothing;
    const pt_recorder_def def = {.folder = name, .replace = may_replace};
    const pt_claim found = pt_read_claim(name);
    pt_folder folder = {&def, &nothing, .formats = pt_claimed_formats(&found)};
    pt_arena arena = {0};
    int lock_file = -1;
    const bool done =
        pt_make_folder(name, "", error) && pt_lock_folder(name, &lock_file, error) &&
        (pt_read_named_files(pt_path_in(name, PT_SCENE_FILE).text, &arena, &folder.earlier_files) ||
         PT_NO_MEMORY(error)) &&
        action(&folder, error);
    pt_unlock_folder(name, lock_file);
    pt_arena_free(&arena);
    return done;
}

static bool check(const pt_folder *folder, pt_error *error) {
    return pt_check_folder(folder, folder->def->replace, error);
}

/* The scene goes last, since it tells which files are the run's. */
static bool clear(const pt_folder *folder, pt_error *error) {
    const pt_path scene = pt_path_in(folder->def->folder, PT_SCENE_FILE);
    return pt_clear_folder(folder, error) &&
           (unlink(scene.text) == 0 || errno == ENOENT || pt_cannot_write(scene.text, error));
}

bool pt_check_run_may_go(const char *folder, bool may_replace, pt_error *error) {
    return act_on(folder, may_replace, check, error);
}

bool pt_remove_run(const char *folder, pt_error *error) {
    if (!act_on(folder, true, clear, error))
        return false;
    rmdir(pt_path_in(folder, PT_FRAMES_FOLDER).text);
    rmdir(folder);
    return true;
}
