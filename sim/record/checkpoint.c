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

/* The file is of this scene if this scene, in its state, would give the same file. */
static bool check_is_ours(const pt_scene *own, const pt_scene *read, const pt_stored *parts, pt_bytes file,
                          pt_error *error) {
    uint64_t checksum = 0;
    bool is_ours = parts->feed_count == own->emitter_count && parts->sink_count == own->sink_count;
    if (is_ours && !pt_snapshot_checksum(own, &read->state, &read->ledger, &checksum, error))
        return false;
    is_ours = is_ours && memcmp(&checksum, file.data + file.size - sizeof checksum, sizeof checksum) == 0;
    if (!is_ours)
        return PT_REFUSE_AT(error, ((pt_where){read->snapshot, 0}),
                            "is of another scene, so the run cannot be resumed from it");
    return pt_check_snapshot(read, own, parts, error);
}

/* Only the state and the ledger are taken from it. The scene stays, and with it the pictures' view. */
static bool read_state(const pt_sim *sim, pt_scene *read, pt_error *error) {
    pt_bytes file;
    pt_stored parts = {0};
    if (!pt_read_input(read->snapshot, &file, error))
        return false;
    bool done = (pt_is_snapshot(file) || PT_REFUSE_AT(error, ((pt_where){read->snapshot, 0}),
                                                      "is not a snapshot, or its start is damaged")) &&
                pt_decode_snapshot(read, file, &parts, error);
    read->ledger.feeds = parts.feeds;
    done = done && check_is_ours(sim->scene, read, &parts, file, error);
    if (!done && error->status == PT_FAILED) /* only memory can fail here */
        pt_sim_lacks(sim, 2 * file.size, error);
    free(file.data);
    return done;
}

static bool check_step(const pt_recorder *recorder, const pt_scene *read, pt_error *error) {
    const uint64_t first = recorder->sim->engine.step;
    return (read->state.step >= first && read->state.step <= recorder->def.last_step) ||
           PT_REFUSE_AT(error, ((pt_where){read->snapshot, 0}),
                        "is at step %" PRIu64 ", so a run from step %" PRIu64 " to %" PRIu64
                        " cannot be resumed from it",
                        read->state.step, first, recorder->def.last_step);
}

static bool restore(pt_sim *sim, const pt_scene *read, pt_error *error) {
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

static bool go_on_from(pt_recorder *recorder, const pt_scene *read, bool is_final, pt_error *error) {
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
           restore(recorder->sim, read, error) && make_checkpoint_of(recorder, read->snapshot, error) &&
           touch_scene(recorder, error) && pt_make_frames_folder(recorder, error) &&
           pt_trim_folder(&folder, step, error) && pt_continue_stats(&recorder->stats, kept, error) &&
           relist_frames(recorder, first, step, error);
}

bool pt_return_to(pt_recorder *recorder, const char *name, pt_error *error) {
    const pt_path path = pt_path_in(recorder->folder, "%s", name);
    pt_scene read = {.snapshot = path.text};
    const bool done = read_state(recorder->sim, &read, error) && check_step(recorder, &read, error) &&
                      go_on_from(recorder, &read, strcmp(name, PT_FINAL_FILE) == 0, error);
    pt_free_state(&read.state);
    pt_arena_free(&read.arena);
    return done;
}
