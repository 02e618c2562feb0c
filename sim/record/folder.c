#include "sim/record/folder.h"

#include "sim/run/sim.h"
#include "sim/snapshot/snapshot.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define NO_STEP UINT64_MAX
#define LONGEST_NAME_WITHIN 256

/* The chunk that follows the header in the program's own pictures. */
#define PNG_MARK "tEXtSoftware\0particles"
#define PNG_MARK_AT 37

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

bool pt_check_folder_name(const char *folder, pt_error *error) {
    return (folder != NULL && folder[0] != '\0' && strlen(folder) <= PATH_MAX - LONGEST_NAME_WITHIN) ||
           PT_FAIL(error, PT_BAD_INPUT, "the output folder's name is empty or too long");
}

bool pt_is_in_folder(const char *folder, const char *name) {
    return access(pt_path_in(folder, "%s", name).text, F_OK) == 0;
}

bool pt_make_folder(const char *folder, const char *within, pt_error *error) {
    pt_path path = pt_path_in(folder, "%s", within);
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

static bool starts_with_mark(const char *path, const char *mark, size_t at, size_t size) {
    char start[256] = "";
    FILE *file = fopen(path, "rb");
    if (file == NULL)
        return false;
    const bool found = fread(start, 1, at + size, file) == at + size && memcmp(start + at, mark, size) == 0;
    fclose(file);
    return found;
}

bool pt_file_starts_with(const char *path, const char *mark) {
    return starts_with_mark(path, mark, 0, strlen(mark));
}

static bool is_our_picture(const char *path) {
    return starts_with_mark(path, PNG_MARK, PNG_MARK_AT, sizeof PNG_MARK - 1);
}

/* ---- The files that have a run's names ---- */

typedef struct run_file {
    pt_path path;
    char name[NAME_MAX + 1]; /* without PT_PARTIAL */
    bool is_partial;
    uint64_t step; /* of a frame, or NO_STEP */
    uint64_t wall; /* of a mesh copy, counted from 1; or 0 */
    bool is_flow;  /* the copy of one */
    bool is_named; /* a map, field or log, whose content shows that a run wrote it */
} run_file;

/* Snapshots first, so that a folder that is only half cleared never has one. */
static const char *const fixed_names[] = {PT_CHECKPOINT_FILE, PT_FINAL_FILE, PT_FAILED_FILE, PT_LOADS_FILE,
                                          PT_STATS_FILE,      PT_SCENE_FILE, PT_INDEX_FILE,  PT_WALLS_FILE};

/* A prefix, a number of at least so many digits, and an extension. */
static bool is_numbered(const char *name, const char *prefix, size_t least_digits, const char *extension,
                        uint64_t *number) {
    const size_t length = strlen(prefix);
    const size_t digits = strncmp(name, prefix, length) == 0 ? strspn(name + length, "0123456789") : 0;
    if (digits < least_digits || strcmp(name + length + digits, extension) != 0)
        return false;
    *number = strtoull(name + length, NULL, 10);
    return true;
}

/* Other programs save pictures of frames too, so a PNG counts only with our mark, or if this run draws. */
static bool is_frame(const pt_folder *folder, run_file *file) {
    for (size_t k = 0; k < PT_FORMAT_COUNT; k++)
        if ((pt_formats[k].flag & folder->formats) != 0 &&
            is_numbered(file->name, PT_FRAME_PREFIX, 10, pt_formats[k].extension, &file->step))
            return true;
    if (is_numbered(file->name, PT_FRAME_PREFIX, 10, ".png", &file->step))
        return (folder->def->formats & PT_FORMAT_PNG) != 0 ||
               ((folder->formats & PT_FORMAT_PNG) != 0 &&
                (file->is_partial || is_our_picture(file->path.text)));
    return is_numbered(file->name, PT_WALLS_PREFIX, 10, ".vtp", &file->step) ||
           is_numbered(file->name, PT_CONTACTS_PREFIX, 10, ".vtp", &file->step);
}

static const char *mark_of_mesh(const char *path) {
    return pt_file_starts_with(path, PT_TEXT_STL_MARK) ? PT_TEXT_STL_MARK : PT_STL_MARK;
}

static bool is_mesh_copy(run_file *file) {
    return is_numbered(file->name, PT_SCENE_FILE PT_MESH_INFIX, 1, ".stl", &file->wall) &&
           (file->is_partial || pt_file_starts_with(file->path.text, mark_of_mesh(file->path.text)));
}

static bool is_flow_copy(run_file *file) {
    file->is_flow = strcmp(file->name, PT_SCENE_FILE PT_FLOW_SUFFIX) == 0;
    return file->is_flow && (file->is_partial || pt_file_starts_with(file->path.text, PT_FLOW_MARK));
}

typedef struct visitor {
    const pt_folder *folder;
    bool (*visit)(const struct visitor *self, const run_file *file, pt_error *error);
    uint64_t step;
    bool has_run, may_replace;
} visitor;

static run_file file_named(const pt_folder *folder, const char *within, const char *name,
                           const char *ending) {
    run_file file = {.path = pt_path_in(folder->def->folder, "%s%s%s", within, name, ending),
                     .step = NO_STEP};
    snprintf(file.name, sizeof file.name, "%s%s", name, ending);
    char *extension = strrchr(file.name, '.');
    file.is_partial = extension != NULL && strcmp(extension, PT_PARTIAL) == 0;
    if (file.is_partial)
        *extension = '\0';
    return file;
}

static bool visit_listed(const visitor *with, bool in_frames, pt_error *error) {
    const char *within = in_frames ? PT_FRAMES_FOLDER "/" : "";
    DIR *list = opendir(pt_path_in(with->folder->def->folder, "%s", within).text);
    if (list == NULL)
        return true;
    bool done = true;
    for (const struct dirent *entry = readdir(list); done && entry != NULL; entry = readdir(list)) {
        run_file file = file_named(with->folder, within, entry->d_name, "");
        if (in_frames ? is_frame(with->folder, &file) : is_mesh_copy(&file) || is_flow_copy(&file))
            done = with->visit(with, &file, error);
    }
    closedir(list);
    return done;
}

/* An empty one may be all that a power cut left of it. */
static bool is_our_named_file(const char *path, pt_file_kind kind) {
    return pt_file_starts_with(path, pt_file_kinds[kind].mark) || pt_file_size(path) == 0;
}

static bool visit_named(const visitor *with, pt_named_files files, pt_error *error) {
    bool done = true;
    for (size_t k = 0; done && k < 2 * files.count; k++) {
        const pt_named_file *named = &files.at[k / 2];
        run_file file = file_named(with->folder, "", named->path, k % 2 == 0 ? "" : PT_PARTIAL);
        file.is_named = true;
        if (access(file.path.text, F_OK) == 0 &&
            (file.is_partial || is_our_named_file(file.path.text, named->kind)))
            done = with->visit(with, &file, error);
    }
    return done;
}

static bool visit_files(visitor with, pt_error *error) {
    bool done = true;
    for (size_t k = 0; done && k < 2 * PT_COUNT_OF(fixed_names); k++) {
        const run_file file = file_named(with.folder, "", fixed_names[k / 2], k % 2 == 0 ? "" : PT_PARTIAL);
        done = access(file.path.text, F_OK) != 0 || with.visit(&with, &file, error);
    }
    return done && visit_listed(&with, false, error) && visit_listed(&with, true, error) &&
           visit_named(&with, with.folder->files, error) &&
           visit_named(&with, with.folder->earlier_files, error);
}

/* ---- What is done with them ---- */

static bool refuse_to_replace(const char *path, pt_error *error) {
    return PT_FAIL(error, PT_BAD_INPUT,
                   "%s was not written by a run, and would be replaced; choose another folder", path);
}

static bool check_not_users(pt_path path, const char *our_mark, pt_error *error) {
    return access(path.text, R_OK) != 0 || pt_file_starts_with(path.text, our_mark) ||
           refuse_to_replace(path.text, error);
}

static bool has_mesh(const pt_scene *scene, uint64_t number) {
    return number > 0 && number <= scene->wall_count && pt_has_triangles(scene->walls[number - 1].shape);
}

/* A final snapshot does not count, since it stays until the run replaces it. */
static bool is_input(const pt_scene *scene, const run_file *file) {
    bool found = (strcmp(file->name, PT_CHECKPOINT_FILE) == 0 || strcmp(file->name, PT_FAILED_FILE) == 0) &&
                 pt_is_same_file(file->path.text, scene->snapshot);
    for (uint32_t g = 0; g < scene->group_count; g++)
        found |= pt_is_same_file(file->path.text, scene->groups[g].path);
    return found;
}

/* In a folder with no run's scene, a file's name does not show that a run wrote it. */
static bool looks_like_ours(const char *path) {
    static const char *const marks[] = {PT_SNAPSHOT_MARK, PT_STL_MARK,   PT_STATS_COLUMNS, PT_VTP_START,
                                        PT_INDEX_START,   PT_CSV_HEADER, PT_DUMP_START,    PT_TEXT_STL_MARK,
                                        PT_LOADS_MARK,    PT_FLOW_MARK};
    for (size_t k = 0; k < PT_COUNT_OF(marks); k++)
        if (pt_file_starts_with(path, marks[k]))
            return true;
    return is_our_picture(path);
}

static bool check_may_go(const visitor *self, const run_file *file, pt_error *error) {
    const pt_folder *folder = self->folder;
    const char *path = file->path.text;
    /* A run writes its meshes and flow before its scene, and may have died between them. */
    const bool is_own_copy =
        file->is_flow ? folder->scene->fluid.grid.at != NULL : has_mesh(folder->scene, file->wall);
    if (file->is_partial || (!self->has_run && folder->def->resume && is_own_copy))
        return true;
    if (is_input(folder->scene, file))
        return PT_FAIL(error, PT_BAD_INPUT,
                       "%s is this scene's input, and would be replaced; choose another folder", path);
    if (!self->has_run && !file->is_named && !looks_like_ours(path))
        return refuse_to_replace(path, error);
    const bool can_resume = strcmp(file->name, PT_CHECKPOINT_FILE) == 0 && self->has_run;
    return self->may_replace ||
           PT_FAIL(error, PT_BAD_INPUT,
                   "%s is from an earlier run; %schoose another folder, or add --force to replace that run",
                   path, can_resume ? "add --resume to go on with it, " : "");
}

static bool is_listed(pt_named_files files, const char *path) {
    for (size_t k = 0; k < files.count; k++)
        if (strcmp(files.at[k].path, path) == 0)
            return true;
    return false;
}

/* Beside an earlier run, one that it does not list is the user's copy. */
static bool check_named_not_users(const pt_folder *folder, bool has_run, pt_error *error) {
    for (size_t k = 0; k < folder->files.count; k++) {
        const pt_named_file *file = &folder->files.at[k];
        const pt_path path = pt_path_in(folder->def->folder, "%s", file->path);
        if (access(path.text, F_OK) == 0 &&
            !(has_run
                  ? is_listed(folder->earlier_files, file->path) && is_our_named_file(path.text, file->kind)
                  : pt_file_starts_with(path.text, pt_file_kinds[file->kind].mark)))
            return refuse_to_replace(path.text, error);
    }
    return true;
}

bool pt_check_folder(const pt_folder *folder, bool may_replace, pt_error *error) {
    const char *name = folder->def->folder;
    for (uint32_t k = 1; k <= folder->scene->wall_count; k++) {
        const pt_path copy = pt_path_in(name, PT_SCENE_FILE PT_MESH_INFIX "%u.stl", k);
        if (has_mesh(folder->scene, k) && !check_not_users(copy, mark_of_mesh(copy.text), error))
            return false;
    }
    const bool has_run = pt_is_in_folder(name, PT_SCENE_FILE);
    return check_not_users(pt_path_in(name, PT_SCENE_FILE), PT_SCENE_HEADING, error) &&
           (folder->scene->fluid.grid.at == NULL ||
            check_not_users(pt_path_in(name, PT_SCENE_FILE PT_FLOW_SUFFIX), PT_FLOW_MARK, error)) &&
           check_named_not_users(folder, has_run, error) &&
           visit_files((visitor){folder, check_may_go, .has_run = has_run, .may_replace = may_replace},
                       error);
}

/* A partial file that cannot be removed matters only to a later write, which reports it. */
static bool remove_file(const run_file *file, pt_error *error) {
    return unlink(file->path.text) == 0 || file->is_partial || pt_cannot_write(file->path.text, error);
}

static bool has_kind(pt_named_files files, pt_file_kind kind) {
    for (size_t k = 0; k < files.count; k++)
        if (files.at[k].kind == kind)
            return true;
    return false;
}

static bool make_folders(const pt_folder *folder, pt_error *error) {
    const char *name = folder->def->folder;
    for (pt_file_kind kind = 0; kind < PT_FILE_KINDS; kind++)
        if (has_kind(folder->files, kind) && !pt_make_folder(name, pt_file_kinds[kind].folder, error))
            return false;
    return folder->def->formats == 0 || pt_make_folder(name, PT_FRAMES_FOLDER "/", error);
}

/* One that still holds anything stays. */
static void remove_earlier_folders(const pt_folder *folder) {
    for (pt_file_kind kind = 0; kind < PT_FILE_KINDS; kind++)
        if (has_kind(folder->earlier_files, kind) && !has_kind(folder->files, kind))
            rmdir(pt_path_in(folder->def->folder, "%s", pt_file_kinds[kind].folder).text);
}

/* The scene and its meshes stay until they are overwritten, since they may be this run's input. */
static bool clear(const visitor *self, const run_file *file, pt_error *error) {
    const pt_scene *scene = self->folder->scene;
    const bool stays = strcmp(file->name, PT_SCENE_FILE) == 0 || has_mesh(scene, file->wall) ||
                       pt_is_same_file(file->path.text, scene->snapshot);
    return stays || remove_file(file, error);
}

bool pt_clear_folder(const pt_folder *folder, pt_error *error) {
    if (!make_folders(folder, error) || !visit_files((visitor){folder, .visit = clear}, error))
        return false;
    remove_earlier_folders(folder);
    return true;
}

static bool trim(const visitor *self, const run_file *file, pt_error *error) {
    const bool goes = file->is_partial || strcmp(file->name, PT_FAILED_FILE) == 0 ||
                      strcmp(file->name, PT_LOADS_FILE) == 0 ||
                      (file->step != NO_STEP && file->step >= self->step);
    return !goes || remove_file(file, error);
}

bool pt_trim_folder(const pt_folder *folder, uint64_t step, pt_error *error) {
    return visit_files((visitor){folder, trim, .step = step}, error) && make_folders(folder, error);
}

/* Users may move frames away while the run goes on. */
static bool sync_if_there(const char *path, pt_error *error) {
    return pt_sync(path) || errno == ENOENT || pt_cannot_write(path, error);
}

static bool sync_recent(const visitor *self, const run_file *file, pt_error *error) {
    return file->is_partial || file->step < self->step || sync_if_there(file->path.text, error);
}

bool pt_sync_folder(const pt_folder *folder, uint64_t step, pt_error *error) {
    const char *name = folder->def->folder;
    bool done = visit_files((visitor){folder, sync_recent, .step = step}, error);
    for (pt_file_kind kind = 0; done && kind < PT_FILE_KINDS; kind++)
        done = !has_kind(folder->files, kind) ||
               sync_if_there(pt_path_in(name, "%s", pt_file_kinds[kind].folder).text, error);
    return done && sync_if_there(pt_path_in(name, PT_FRAMES_FOLDER).text, error) &&
           sync_if_there(name, error);
}

uint64_t pt_next_recorded_step(uint64_t step, uint64_t every) {
    return (step / every + 1) * every;
}
