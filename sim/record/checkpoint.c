/* Writing a run's snapshots. Each is written only once all that was recorded before its step is complete, and
 * a resumed run records the rest again. So a run can be killed at any moment. */
#include "sim/record/recording.h"
#include "sim/snapshot/snapshot.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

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

/* Only a checkpoint holds the loads since the last row, so that other snapshots do not depend on the rows. */
static bool write_snapshot(const copy *taken, pt_error *error) {
    const char *folder = taken->folder.def->folder;
    pt_state state = taken->state;
    if (strcmp(taken->name, PT_FINAL_FILE) == 0 && state.loads.sums != NULL &&
        !pt_write_last_loads(folder, &state, error))
        return false;
    if (strcmp(taken->name, PT_CHECKPOINT_FILE) != 0)
        state.loads = (pt_load_totals){0};
    return pt_write_snapshot(taken->folder.scene, &state, &taken->ledger,
                             pt_path_in(folder, "%s", taken->name).text, error);
}

static bool publish(void *context, pt_error *error) {
    const copy *taken = context;
    pt_recorder *recorder = taken->recorder;
    const pt_folder folder = taken->folder;
    if ((recorder->indexed_count < recorder->frame_count && !pt_write_index(recorder, folder.scene, error)) ||
        (taken->syncs_folder && !pt_sync_folder(&folder, recorder->synced_to, error)))
        return false;
    if (taken->syncs_folder)
        recorder->synced_to = taken->state.step;
    return write_snapshot(taken, error);
}

static bool queue_state(pt_recorder *recorder, const char *name, pt_error *error) {
    pt_sim *sim = recorder->sim;
    const size_t feed_bytes = sim->scene->emitter_count * sizeof(pt_feed);
    copy *taken = calloc(1, sizeof *taken + feed_bytes);
    if (taken == NULL)
        return PT_NO_MEMORY(error);
    *taken = (copy){recorder, pt_folder_of(recorder), name, recorder->syncs_folder, .ledger = sim->ledger};
    taken->ledger.feeds = memcpy(taken->feeds, sim->ledger.feeds, feed_bytes);
    const bool can_resume = recorder->def.frame_every > 0 && recorder->def.stats_every > 0;
    if (!pt_download_state(&sim->engine, &taken->state) ||
        (can_resume && sim->scene->wall_count > 0 && !pt_download_loads(&sim->engine, &taken->state.loads))) {
        free_copy(taken);
        return pt_sim_failure(sim, error) == PT_OK;
    }
    return pt_add_job(recorder->queue, (pt_job){.publish = publish, .release = free_copy, .context = taken},
                      error);
}

/* Observing first means that a state with a fault is never saved as if it were sound. */
bool pt_queue_snapshot(pt_recorder *recorder, const char *name, pt_error *error) {
    pt_wait_for_jobs(recorder->queue, recorder->checkpoint_after); /* one copy at a time */
    if (!pt_observe_sim(recorder->sim))
        return pt_sim_failure(recorder->sim, error) == PT_OK;
    const bool done = pt_queue_exits(recorder, error) && pt_queue_measure_files(recorder, error) &&
                      queue_state(recorder, name, error);
    recorder->checkpoint_after = pt_jobs_added(recorder->queue);
    return done;
}

bool pt_drop_checkpoint(const pt_recorder *recorder, pt_error *error) {
    const pt_path path = pt_path_in(recorder->def.folder, PT_CHECKPOINT_FILE);
    return recorder->def.keep_checkpoint || unlink(path.text) == 0 || errno == ENOENT ||
           pt_cannot_write(path.text, error);
}
