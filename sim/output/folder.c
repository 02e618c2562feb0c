#include "sim/output/folder.h"

#include "sim/output/export.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#define LONGEST_NAME_WITHIN 64

pt_path pt_path_in(const char *folder, const char *format, ...) {
    pt_path path;
    snprintf(path.text, sizeof path.text, "%s/", folder);
    const size_t used = strlen(path.text);
    va_list values;
    va_start(values, format);
    vsnprintf(path.text + used, sizeof path.text - used, format, values);
    va_end(values);
    return path;
}

/* `path` ends in a slash. */
static bool make_folders(pt_path path, pt_error *error) {
    for (char *slash = strchr(path.text + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        struct stat found;
        *slash = '\0';
        const bool exists = stat(path.text, &found) == 0;
        if (exists && !S_ISDIR(found.st_mode))
            return PT_FAIL(error, PT_BAD_INPUT, "%s is a file, so it cannot hold the output", path.text);
        if (!exists && mkdir(path.text, 0777) != 0 && errno != EEXIST)
            return pt_cannot_write(path.text, error);
        *slash = '/';
    }
    return true;
}

static bool is_frame(const char *name) {
    const size_t prefix = strlen(PT_FRAME_PREFIX);
    const size_t digits =
        strncmp(name, PT_FRAME_PREFIX, prefix) == 0 ? strspn(name + prefix, "0123456789") : 0;
    for (size_t k = 0; digits >= 10 && k < PT_FORMAT_COUNT; k++)
        if (pt_formats[k].flag != 0 && strcmp(name + prefix + digits, pt_formats[k].extension) == 0)
            return true;
    return false;
}

static bool is_users_own(const char *scene_path) {
    char start[sizeof PT_SCENE_HEADING] = "";
    FILE *file = fopen(scene_path, "r");
    if (file == NULL)
        return false;
    const bool ours = fgets(start, sizeof start, file) != NULL && strcmp(start, PT_SCENE_HEADING) == 0;
    fclose(file);
    return !ours;
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return b != NULL && stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

typedef bool (*file_visitor)(const pt_recorder_def *def, const pt_scene *scene, const char *path,
                             pt_error *error);

static bool check_may_go(const pt_recorder_def *def, const pt_scene *scene, const char *path,
                         pt_error *error) {
    for (uint32_t g = 0; g < scene->group_count; g++)
        if (is_same_file(path, scene->groups[g].path))
            return PT_FAIL(error, PT_BAD_INPUT,
                           "%s is this scene's input, and would be replaced; choose another folder", path);
    return def->replace ||
           PT_FAIL(error, PT_BAD_INPUT,
                   "%s is from an earlier run; choose another folder, or add --force to replace that run",
                   path);
}

static bool clear(const pt_recorder_def *def, const pt_scene *scene, const char *path, pt_error *error) {
    (void)def;
    return is_same_file(path, scene->snapshot) || remove(path) == 0 || pt_cannot_write(path, error);
}

static bool visit_earlier_run(const pt_recorder_def *def, const pt_scene *scene, file_visitor visit,
                              pt_error *error) {
    static const char *const names[] = {PT_FINAL_FILE, PT_STATS_FILE, PT_SCENE_FILE, PT_INDEX_FILE,
                                        PT_WALLS_FILE};
    bool done = true;
    for (size_t k = 0; done && k < PT_COUNT_OF(names); k++) {
        const pt_path path = pt_path_in(def->folder, "%s", names[k]);
        done = access(path.text, F_OK) != 0 || visit(def, scene, path.text, error);
    }
    DIR *frames = opendir(pt_path_in(def->folder, PT_FRAMES_FOLDER).text);
    if (frames == NULL)
        return done;
    for (const struct dirent *entry = readdir(frames); done && entry != NULL; entry = readdir(frames))
        if (is_frame(entry->d_name))
            done =
                visit(def, scene, pt_path_in(def->folder, PT_FRAMES_FOLDER "/%s", entry->d_name).text, error);
    closedir(frames);
    return done;
}

bool pt_prepare_folder(const pt_recorder_def *def, const pt_scene *scene, pt_error *error) {
    const char *folder = def->folder;
    if (folder == NULL || folder[0] == '\0' || strlen(folder) > PATH_MAX - LONGEST_NAME_WITHIN)
        return PT_FAIL(error, PT_BAD_INPUT, "the output folder's name is empty or too long");
    if (is_users_own(pt_path_in(folder, PT_SCENE_FILE).text))
        return PT_FAIL(error, PT_BAD_INPUT,
                       "%s/" PT_SCENE_FILE
                       " was not written by a run, and would be replaced; choose another folder",
                       folder);
    return visit_earlier_run(def, scene, check_may_go, error) &&
           visit_earlier_run(def, scene, clear, error) &&
           make_folders(pt_path_in(folder, "%s", def->formats != 0 ? PT_FRAMES_FOLDER "/" : ""), error);
}
