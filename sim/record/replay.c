/* Reading an output folder back. */
#include "sim/record/folder.h"
#include "sim/run/sim.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

struct pt_replay {
    char *folder;
    FILE *held_scene; /* open, so that no later run's scene file can get its inode */
    struct stat scene_file, index_file, stats_file; /* as last read */
    pt_scene *first;
    pt_replay_info info;
};

static bool is_unchanged(const struct stat *now, const struct stat *before) {
    return now->st_ino == before->st_ino && now->st_size == before->st_size &&
           now->st_mtim.tv_sec == before->st_mtim.tv_sec && now->st_mtim.tv_nsec == before->st_mtim.tv_nsec;
}

/* With one item of `size` bytes for each line. Both are NULL if the file is missing or unchanged. */
static bool read_if_changed(const char *path, struct stat *before, size_t size, pt_bytes *file, void **items,
                            pt_error *error) {
    struct stat now;
    *file = (pt_bytes){0};
    *items = NULL;
    if (stat(path, &now) != 0 || is_unchanged(&now, before))
        return true;
    if (!pt_read_input(path, file, error))
        return false;
    size_t lines = 1;
    for (size_t k = 0; k < file->size; k++)
        lines += file->data[k] == '\n' || file->data[k] == '\r';
    *before = now;
    *items = calloc(lines, size);
    return *items != NULL || PT_NO_MEMORY(error);
}

static const char *after(const char *text, const char *mark) {
    const char *found = strstr(text, mark);
    return found != NULL ? found + strlen(mark) : NULL;
}

static bool read_index(pt_replay *replay, pt_error *error) {
    pt_bytes file;
    void *items = NULL;
    const bool done = read_if_changed(pt_path_in(replay->folder, PT_INDEX_FILE).text, &replay->index_file,
                                      sizeof(pt_replay_frame), &file, &items, error);
    if (items != NULL) {
        pt_replay_frame *frames = items;
        free((void *)replay->info.frames);
        replay->info.frames = frames;
        replay->info.frame_count = 0;
        char *cursor = file.data;
        for (const char *line = pt_take_line(&cursor); line != NULL; line = pt_take_line(&cursor)) {
            const char *time = after(line, "timestep=\"");
            const char *step = after(line, PT_FRAMES_FOLDER "/" PT_FRAME_PREFIX);
            if (time != NULL && step != NULL)
                frames[replay->info.frame_count++] =
                    (pt_replay_frame){strtoull(step, NULL, 10), strtod(time, NULL)};
        }
    }
    free(file.data);
    return done;
}

/* Finds the time and the kinetic energy in a row, by the header. False unless both are there whole. */
static bool read_energy(const char *header, char *line, double row[2]) {
    static const char *const names[2] = {"time", "kinetic_energy"};
    int found = 0;
    while (line != NULL && *header != '\0' && found < 2) {
        const char *cell = strsep(&line, ",");
        const size_t length = strcspn(header, ",");
        for (int k = 0; k < 2; k++)
            if (length == strlen(names[k]) && strncmp(header, names[k], length) == 0)
                found += pt_parse_number(cell, &row[k]);
        header += length + (header[length] == ',');
    }
    return found == 2 && (line != NULL || *header == '\0');
}

/* For the plot alone, so a row that is cut off or was saved in another form is passed over. */
static bool read_energies(pt_replay *replay, pt_error *error) {
    pt_bytes file;
    void *items = NULL;
    const bool done = read_if_changed(pt_path_in(replay->folder, PT_STATS_FILE).text, &replay->stats_file,
                                      2 * sizeof(double), &file, &items, error);
    if (items != NULL) {
        double(*rows)[2] = items;
        free((void *)replay->info.energies);
        replay->info.energies = (const double(*)[2])rows;
        replay->info.row_count = 0;
        char *cursor = file.data;
        const char *header = pt_take_line(&cursor);
        for (char *line = pt_take_line(&cursor); line != NULL; line = pt_take_line(&cursor))
            replay->info.row_count += read_energy(header, line, rows[replay->info.row_count]);
    }
    free(file.data);
    return done;
}

static bool load_frame(const pt_replay *replay, size_t index, pt_scene **scene, pt_error *error) {
    const pt_replay_frame at = replay->info.frames[index];
    const pt_path path = pt_path_in(replay->folder, PT_FRAME_FILE, (unsigned long long)at.step, ".vtp");
    return pt_load_with_frame(pt_path_in(replay->folder, PT_SCENE_FILE).text,
                              &(pt_frame){.step = at.step, .time = at.time}, path.text, replay->first, scene,
                              error);
}

static bool is_same_run(const pt_replay *replay, pt_error *error) {
    struct stat now;
    return (stat(pt_path_in(replay->folder, PT_SCENE_FILE).text, &now) == 0 &&
            is_unchanged(&now, &replay->scene_file)) ||
           PT_FAIL(error, PT_BAD_INPUT, "%s has been removed, or taken over by another run", replay->folder);
}

static bool refresh(pt_replay *replay, pt_error *error) {
    /* The index is read last, so that it has the frames that came before the end, or before any row. */
    const bool finished = pt_is_in_folder(replay->folder, PT_FINAL_FILE);
    if (!is_same_run(replay, error) || !read_energies(replay, error) || !read_index(replay, error) ||
        (replay->first == NULL && replay->info.frame_count > 0 &&
         !load_frame(replay, 0, &replay->first, error)))
        return false;
    replay->info.scene = replay->first;
    replay->info.finished = finished;
    /* A run's second row of statistics comes after its first frame. */
    const bool has_none = replay->info.frame_count == 0 &&
                          (replay->info.row_count > 1 || (finished && replay->info.row_count > 0));
    return !has_none ||
           PT_FAIL(error, PT_BAD_INPUT, "%s has no .vtp frames to replay; include vtp in the run's --format",
                   replay->folder);
}

pt_status pt_replay_refresh(pt_replay *replay, pt_error *error) {
    locale_t before = pt_enter_c_locale();
    const bool done = refresh(replay, error);
    pt_leave_c_locale(before);
    return pt_status_of(done, error);
}

static bool start(pt_replay *replay, const char *folder, pt_error *error) {
    replay->folder = strdup(folder);
    if (replay->folder == NULL)
        return PT_NO_MEMORY(error);
    replay->held_scene = fopen(pt_path_in(folder, PT_SCENE_FILE).text, "rbe");
    if (replay->held_scene == NULL || fstat(fileno(replay->held_scene), &replay->scene_file) != 0)
        return PT_FAIL(error, PT_BAD_INPUT, "%s is not the output folder of a run: %s/" PT_SCENE_FILE ": %s",
                       folder, folder, strerror(errno));
    return pt_replay_refresh(replay, error) == PT_OK;
}

pt_status pt_replay_open(const char *folder, pt_replay **replay, pt_error *error) {
    *replay = calloc(1, sizeof **replay);
    if ((*replay != NULL || PT_NO_MEMORY(error)) && start(*replay, folder, error))
        return PT_OK;
    pt_replay_close(*replay);
    *replay = NULL;
    return error->status;
}

void pt_replay_close(pt_replay *replay) {
    if (replay == NULL)
        return;
    if (replay->held_scene != NULL)
        fclose(replay->held_scene);
    pt_scene_free(replay->first);
    free((void *)replay->info.frames);
    free((void *)replay->info.energies);
    free(replay->folder);
    free(replay);
}

pt_replay_info pt_replay_describe(const pt_replay *replay) {
    return replay->info;
}

pt_status pt_replay_load(const pt_replay *replay, size_t index, pt_scene **scene, pt_error *error) {
    *scene = NULL;
    if (index >= replay->info.frame_count)
        return pt_status_of(PT_FAIL(error, PT_BAD_INPUT, "%s has no frame %zu", replay->folder, index),
                            error);
    return pt_status_of(is_same_run(replay, error) && load_frame(replay, index, scene, error), error);
}
