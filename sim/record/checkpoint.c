/* A run's snapshots: writing one, and returning to it.
 *
 * Each vouches for the folder: all that was recorded before its step is whole. Whatever lies beyond is taken
 * back and made again, so a run may die at any moment. */
#include "sim/record/recorder.h"
#include "sim/snapshot/snapshot.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>
#include <utime.h>

/* ---- Writing ---- */

typedef struct copy {
    pt_recorder *recorder;
    pt_folder folder; /* with the scene as it was then */
    const char *name;
    bool syncs_folder;
    pt_state state;
    pt_ledger ledger;
    pt_feed feeds[];
} copy;

static void free_copy(void *context) {
    copy *taken = context;
    pt_free_state(&taken->state);
    free(taken);
}

static bool publish(void *context, pt_error *error) {
    const copy *taken = context;
    pt_recorder *recorder = taken->recorder;
    const pt_folder folder = taken->folder;
    if (!pt_complete_index(&recorder->index, folder.scene, error) ||
        (taken->syncs_folder && !pt_sync_folder(&folder, recorder->synced_to, error)))
        return false;
    if (taken->syncs_folder)
        recorder->synced_to = taken->state.step;
    return pt_write_snapshot(folder.scene, &taken->state, &taken->ledger,
                             pt_path_in(recorder->folder, "%s", taken->name).text, error);
}

/* Observing first means that a state with a fault is never saved as if it were sound. */
static bool queue_snapshot(pt_recorder *recorder, const char *name, bool syncs_folder, pt_error *error) {
    pt_sim *sim = recorder->sim;
    const size_t feed_bytes = sim->scene->emitter_count * sizeof(pt_feed);
    pt_wait_for_jobs(recorder->queue, recorder->checkpoint_after); /* one copy at a time */
    copy *taken = calloc(1, sizeof *taken + feed_bytes);
    if (taken == NULL)
        return PT_NO_MEMORY(error);
    *taken = (copy){recorder, pt_folder_of(recorder), name, syncs_folder, .ledger = sim->ledger};
    taken->ledger.feeds = memcpy(taken->feeds, sim->ledger.feeds, feed_bytes);
    if (!pt_observe_sim(sim) || !pt_download_state(&sim->engine, &taken->state)) {
        free_copy(taken);
        return pt_sim_failure(sim, error) == PT_OK;
    }
    const bool done = pt_add_job(recorder->queue,
                                 (pt_job){.publish = publish, .release = free_copy, .context = taken}, error);
    recorder->checkpoint_after = pt_jobs_added(recorder->queue);
    return done;
}

bool pt_queue_checkpoint(pt_recorder *recorder, pt_error *error) {
    recorder->was_checkpointed = true;
    return queue_snapshot(recorder, PT_CHECKPOINT_FILE, true, error);
}

static bool drop_checkpoint(const pt_recorder *recorder, pt_error *error) {
    const pt_path path = pt_path_in(recorder->folder, PT_CHECKPOINT_FILE);
    return recorder->def.keep_checkpoint || unlink(path.text) == 0 || errno == ENOENT ||
           pt_cannot_write(path.text, error);
}

/* A run too short for a checkpoint does not wait for its frames to reach the disk. */
bool pt_write_final(pt_recorder *recorder, pt_error *error) {
    const bool queued =
        queue_snapshot(recorder, PT_FINAL_FILE, recorder->was_checkpointed || recorder->info.resumed, error);
    return pt_finish_jobs(recorder->queue, error) && queued && drop_checkpoint(recorder, error);
}

/* ---- Returning ---- */

/* Only its state and ledger are used. The scene stays, and with it the pictures' view. */
static bool read_snapshot(const pt_sim *sim, const char *path, pt_arena *arena, pt_snapshot *read,
                          pt_error *error) {
    pt_bytes file;
    if (!pt_read_input(path, &file, error))
        return false;
    const bool done = pt_decode_snapshot(file, path, arena, read, error) &&
                      pt_check_stored_with(read, sim->scene, path, error) &&
                      pt_check_snapshot(read, sim->scene, path, error);
    if (!done && error->status == PT_FAILED) /* only memory can fail here */
        pt_sim_lacks(sim, 2 * file.size, error);
    free(file.data);
    return done;
}

static bool check_step(const pt_recorder *recorder, const pt_snapshot *read, const char *path,
                       pt_error *error) {
    const uint64_t first = recorder->sim->engine.step;
    return (read->state.step >= first && read->state.step <= recorder->def.last_step) ||
           PT_REFUSE_AT(error, ((pt_where){path, 0}),
                        "is at step %" PRIu64 ", so a run from step %" PRIu64 " to %" PRIu64
                        " cannot be resumed from it",
                        read->state.step, first, recorder->def.last_step);
}

static bool restore(pt_sim *sim, const pt_snapshot *read, pt_error *error) {
    pt_feed *feeds = memcpy(sim->ledger.feeds, read->ledger.feeds, sim->scene->emitter_count * sizeof *feeds);
    sim->ledger = read->ledger;
    sim->ledger.feeds = feeds;
    pt_forget_observed(sim);
    return pt_restart_engine(&sim->engine, &read->state) || pt_sim_failure(sim, error) == PT_OK;
}

static bool has_frame(const pt_recorder *recorder, unsigned long long step) {
    const char *folder = recorder->folder;
    const unsigned formats = recorder->def.formats;
    return ((formats & PT_FORMAT_VTP) == 0 ||
            access(pt_path_in(folder, PT_FRAME_FILE, step, ".vtp").text, F_OK) == 0) &&
           ((formats & PT_FORMAT_CONTACTS) == 0 ||
            access(pt_path_in(folder, PT_PART_FILE, PT_CONTACTS_PREFIX, step).text, F_OK) == 0);
}

/* Frames may have been removed to make room on the disk, which is no reason to give the run up. */
static bool relist_frames(pt_recorder *recorder, uint64_t first, uint64_t end, pt_error *error) {
    const pt_scene *scene = recorder->sim->scene;
    if ((recorder->def.formats & PT_INDEXED_FORMATS) == 0)
        return true;
    for (uint64_t step = first; step < end; step = pt_next_multiple(step, recorder->def.frame_every)) {
        if (!has_frame(recorder, step))
            recorder->info.missing_frames++;
        else if (!pt_relist(&recorder->index, scene, step, error))
            return false;
    }
    return pt_write_index(&recorder->index, scene, error);
}

/* A run that is made longer is no longer finished. */
static bool make_checkpoint_of(const pt_recorder *recorder, const char *path, pt_error *error) {
    const pt_path checkpoint = pt_path_in(recorder->folder, PT_CHECKPOINT_FILE);
    return rename(path, checkpoint.text) == 0 || pt_cannot_write(checkpoint.text, error);
}

/* That tells a replay that the frames which it has listed may be gone. */
static bool touch_scene(const pt_recorder *recorder, pt_error *error) {
    const pt_path path = pt_path_in(recorder->folder, PT_SCENE_FILE);
    return utime(path.text, NULL) == 0 || pt_cannot_write(path.text, error);
}

static bool go_on_from(pt_recorder *recorder, const pt_snapshot *read, const char *path, bool is_final,
                       pt_error *error) {
    const pt_folder folder = pt_folder_of(recorder);
    const uint64_t first = recorder->sim->engine.step;
    const uint64_t step = read->state.step;
    off_t kept = 0;
    recorder->info.resumed = true;
    recorder->info.finished = is_final && step == recorder->def.last_step;
    if (recorder->info.finished)
        return restore(recorder->sim, read, error) && drop_checkpoint(recorder, error);
    return pt_measure_stats(&recorder->stats, folder.scene, first, recorder->def.stats_every, step, &kept,
                            error) &&
           restore(recorder->sim, read, error) && make_checkpoint_of(recorder, path, error) &&
           touch_scene(recorder, error) && pt_make_frames_folder(recorder, error) &&
           pt_trim_folder(&folder, step, error) && pt_continue_stats(&recorder->stats, kept, error) &&
           relist_frames(recorder, first, step, error);
}

bool pt_return_to(pt_recorder *recorder, const char *name, pt_error *error) {
    const pt_path path = pt_path_in(recorder->folder, "%s", name);
    pt_arena arena = {0};
    pt_snapshot read = {0};
    const bool done = read_snapshot(recorder->sim, path.text, &arena, &read, error) &&
                      check_step(recorder, &read, path.text, error) &&
                      go_on_from(recorder, &read, path.text, strcmp(name, PT_FINAL_FILE) == 0, error);
    pt_free_state(&read.state);
    pt_arena_free(&arena);
    return done;
}
