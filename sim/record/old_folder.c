/* A folder of release 0.2 cannot be resumed, since its frames and snapshots have other columns. Its run can
 * be restarted in another folder, and the refusal gives the command for that. */
#include "sim/record/recording.h"
#include "sim/snapshot/snapshot.h"

#include <inttypes.h>
#include <stdlib.h>

#define PLAIN_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+=./,"
#define DEFAULT_COLOR " --color of the scene"

#define APPEND(error, ...) pt_append((error)->message, sizeof(error)->message, __VA_ARGS__)

/* Quoted for a shell. */
static void append_word(pt_error *error, const char *word) {
    const char *quote = word[strspn(word, PLAIN_LETTERS)] == '\0' ? "" : "'";
    APPEND(error, " %s", quote);
    for (; *word != '\0'; word++)
        APPEND(error, *word == '\'' ? "'\\''" : "%c", *word);
    APPEND(error, "%s", quote);
}

/* The folder's name with an ending, in a form that is not taken for an option. */
static void append_path(pt_error *error, const char *folder, const char *ending) {
    size_t length = strlen(folder);
    while (length > 1 && folder[length - 1] == '/')
        length--;
    pt_path path;
    snprintf(path.text, sizeof path.text, "%s%.*s%s", folder[0] == '-' ? "./" : "", (int)length, folder,
             ending);
    append_word(error, path.text);
}

static void append_options(pt_error *error, pt_claim claim) {
    char *options = strstr(claim.text, "--format");
    char *color = strstr(claim.text, DEFAULT_COLOR);
    if (color != NULL)
        *color = '\0';
    for (const char *word; options != NULL && (word = strsep(&options, "# \n")) != NULL;)
        if (word[0] != '\0')
            append_word(error, word);
}

static bool read_step(const char *path, uint64_t *step, pt_error *error) {
    pt_bytes file;
    pt_arena arena = {0};
    pt_snapshot read = {0};
    const bool done =
        pt_read_input(path, &file, error) && pt_decode_snapshot(file, path, &arena, &read, error);
    *step = read.state.step;
    pt_free_state(&read.state);
    pt_arena_free(&arena);
    free(file.data);
    return done;
}

void pt_refuse_old_folder(const pt_recorder_def *def, const pt_claim *found, const char *snapshot,
                          pt_error *error) {
    uint64_t step = 0;
    if (snapshot != NULL && !read_step(pt_path_in(def->folder, "%s", snapshot).text, &step, error))
        return;
    pt_set_error(error, PT_BAD_INPUT,
                 "cannot resume in %s: release 0.2 wrote it, and this version writes other columns. Nothing "
                 "was changed. ",
                 def->folder);
    if (snapshot == NULL) {
        APPEND(error, "Its run has no checkpoint, so start it again in another folder");
        return;
    }
    const bool has_ended = strcmp(snapshot, PT_FINAL_FILE) == 0;
    APPEND(error, "Its %s step %" PRIu64,
           has_ended ? "run, whose scene was not compared with this one, has ended, at" : "checkpoint is at",
           step);
    if (step > def->last_step || (has_ended && step == def->last_step)) {
        APPEND(error, ", so there is nothing to run up to step %" PRIu64, def->last_step);
        return;
    }
    APPEND(error,
           ". To go on from there to step %" PRIu64 " in another folder, with the scene and options of that "
           "run in place of those given now, run:\n  particles",
           def->last_step);
    append_path(error, def->folder, has_ended ? "/" PT_FINAL_FILE : "/" PT_CHECKPOINT_FILE);
    const bool is_nameless = strspn(def->folder, "./") == strlen(def->folder); /* as . and .. are */
    APPEND(error, " --steps %" PRIu64 " --out", def->last_step - step);
    append_path(error, def->folder, is_nameless ? "/continued" : "-continued");
    append_options(error, *found);
    APPEND(error, " --resume");
    if (strlen(error->message) + 1 == sizeof error->message) /* part of a command would be worse than none */
        pt_set_error(error, PT_BAD_INPUT,
                     "cannot resume a folder of release 0.2; give its %s as the scene, with another folder",
                     snapshot);
}
