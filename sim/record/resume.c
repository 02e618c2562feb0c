/* Putting a simulation and its folder back as they were at one of the run's snapshots. */
#include "sim/record/recording.h"
#include "sim/snapshot/snapshot.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>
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

/* A final snapshot becomes the checkpoint, since its run is being made longer. Until it is gone, the run
 * counts as ended. */
static bool reopen_run(const pt_recorder *recorder, const pt_snapshot *read, const char *final,
                       pt_error *error) {
    const pt_path checkpoint = pt_path_in(recorder->def.folder, PT_CHECKPOINT_FILE);
    if (read->state.loads.sums == NULL)
        return rename(final, checkpoint.text) == 0 || pt_cannot_write(checkpoint.text, error);
    return pt_write_snapshot(recorder->sim->scene, &read->state, &read->ledger, checkpoint.text, error) &&
           (unlink(final) == 0 || pt_cannot_write(final, error));
}

/* The new date of the scene tells a replay that frames which it has listed may be gone. */
static bool take_back(pt_recorder *recorder, uint64_t first, off_t stats_size, const off_t *log_sizes,
                      pt_error *error) {
    const pt_folder folder = pt_folder_of(recorder);
    const pt_path scene = pt_path_in(recorder->def.folder, PT_SCENE_FILE);
    const uint64_t step = recorder->sim->engine.step;
    return (utime(scene.text, NULL) == 0 || pt_cannot_write(scene.text, error)) &&
           pt_trim_folder(&folder, step, error) && pt_continue_stats(recorder, stats_size, error) &&
           pt_continue_logs(recorder, log_sizes, error) && pt_relist_frames(recorder, first, step, error);
}

/* `final` is the snapshot's path, or NULL for a checkpoint. All refusals come before the first change. */
static bool go_on(pt_recorder *recorder, pt_snapshot *read, const char *final, off_t stats_size,
                  pt_error *error) {
    pt_sim *sim = recorder->sim;
    const uint64_t first = sim->engine.step;
    const size_t rows = pt_load_rows(sim->scene->model.features, sim->scene->wall_count);
    off_t *log_sizes = pt_arena_take(&recorder->arena, recorder->logs.count, sizeof *log_sizes);
    return (log_sizes != NULL || PT_NO_MEMORY(error)) &&
           pt_measure_logs(recorder, &read->state, log_sizes, error) &&
           (final == NULL || rows == 0 ||
            pt_read_last_loads(recorder->def.folder, rows, &read->state, error)) &&
           pt_restore(sim, &read->state, &read->ledger, error) == PT_OK &&
           (final == NULL || reopen_run(recorder, read, final, error)) &&
           take_back(recorder, first, stats_size, log_sizes, error);
}

static bool resume_from(pt_recorder *recorder, pt_snapshot *read, const char *path, bool is_final,
                        pt_error *error) {
    const uint64_t first = recorder->sim->engine.step;
    const uint64_t step = read->state.step;
    if (step < first || step > recorder->def.last_step)
        return PT_REFUSE_AT(error, ((pt_where){path, 0}),
                            "is at step %" PRIu64 ", so a run from step %" PRIu64 " to %" PRIu64
                            " cannot be resumed from it",
                            step, first, recorder->def.last_step);
    const bool is_at_end = is_final && step == recorder->def.last_step;
    pt_kept_rows kept = {0};
    if ((!is_at_end || recorder->until.is_given) && !pt_measure_stats(recorder, first, step, &kept, error))
        return false;
    recorder->info.resumed = recorder->syncs_folder = true;
    recorder->until.is_met = is_final && kept.next_meets_until;
    recorder->info.finished = is_at_end || recorder->until.is_met;
    if (!recorder->info.finished)
        return go_on(recorder, read, is_final ? path : NULL, kept.size, error);
    return pt_restore(recorder->sim, &read->state, &read->ledger, error) == PT_OK &&
           pt_drop_checkpoint(recorder, error);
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
            : pt_restore(sim, &pt_base_scene(sim)->state, &pt_base_scene(sim)->ledger, error);
    pt_free_state(&read.state);
    pt_arena_free(&arena);
    return status;
}
