/* Putting a simulation and its folder back as they were at one of the run's snapshots. */
#include "sim/record/recording.h"
#include "sim/snapshot/snapshot.h"

#include <inttypes.h>
#include <stdlib.h>
#include <utime.h>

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

/* A final snapshot becomes the checkpoint, since its run is being made longer. The new date of the scene
 * tells a replay that frames which it has listed may be gone. */
static bool reopen_run(const pt_recorder *recorder, const char *snapshot, pt_error *error) {
    const pt_path checkpoint = pt_path_in(recorder->def.folder, PT_CHECKPOINT_FILE);
    const pt_path scene = pt_path_in(recorder->def.folder, PT_SCENE_FILE);
    return (rename(snapshot, checkpoint.text) == 0 || pt_cannot_write(checkpoint.text, error)) &&
           (utime(scene.text, NULL) == 0 || pt_cannot_write(scene.text, error));
}

static bool resume_from(pt_recorder *recorder, const pt_snapshot *read, const char *path, bool is_final,
                        pt_error *error) {
    const pt_folder folder = pt_folder_of(recorder);
    const uint64_t first = recorder->sim->engine.step;
    const uint64_t step = read->state.step;
    if (step < first || step > recorder->def.last_step)
        return PT_REFUSE_AT(error, ((pt_where){path, 0}),
                            "is at step %" PRIu64 ", so a run from step %" PRIu64 " to %" PRIu64
                            " cannot be resumed from it",
                            step, first, recorder->def.last_step);
    off_t kept = 0;
    recorder->info.resumed = recorder->syncs_folder = true;
    recorder->info.finished = is_final && step == recorder->def.last_step;
    if (recorder->info.finished)
        return pt_restore(recorder->sim, &read->state, &read->ledger, error) == PT_OK &&
               pt_drop_checkpoint(recorder, error);
    return pt_measure_stats(recorder, first, step, &kept, error) &&
           pt_restore(recorder->sim, &read->state, &read->ledger, error) == PT_OK &&
           reopen_run(recorder, path, error) && pt_trim_folder(&folder, step, error) &&
           pt_continue_stats(recorder, kept, error) && pt_relist_frames(recorder, first, step, error);
}

bool pt_resume(pt_recorder *recorder, const char *name, pt_error *error) {
    const pt_path path = pt_path_in(recorder->def.folder, "%s", name);
    pt_arena arena = {0};
    pt_snapshot read = {0};
    const bool done = read_snapshot(recorder->sim, path.text, &arena, &read, error) &&
                      resume_from(recorder, &read, path.text, strcmp(name, PT_FINAL_FILE) == 0, error);
    pt_free_state(&read.state);
    pt_arena_free(&arena);
    return done;
}

/* A step overwrites the contact histories, so the state before a fault can only be reached again. */
pt_status pt_recorder_step_back(pt_recorder *recorder, pt_error *error) {
    pt_sim *sim = recorder->sim;
    if (!pt_finish_jobs(recorder->queue, error))
        return error->status;
    const pt_path path = pt_path_in(recorder->def.folder, PT_CHECKPOINT_FILE);
    pt_arena arena = {0};
    pt_snapshot read = {0};
    pt_error unused;
    const pt_status status =
        read_snapshot(sim, path.text, &arena, &read, &unused) && read.state.step < sim->engine.fault.step
            ? pt_restore(sim, &read.state, &read.ledger, error)
            : pt_restore(sim, &sim->origin->state, &sim->origin->ledger, error);
    pt_free_state(&read.state);
    pt_arena_free(&arena);
    return status;
}
