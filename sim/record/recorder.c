/* Writing a run's frames, statistics and snapshots into its folder. */
#include "sim/record/recording.h"

#include <stdlib.h>
#include <unistd.h>

#define MOST_WAITING_EXITS 65536U

pt_recorder_def pt_default_recorder_def(void) {
    return (pt_recorder_def){.formats = PT_FORMAT_VTP};
}

static bool check_def(const pt_recorder_def *def, pt_error *error) {
    if ((def->formats & PT_FORMAT_PNG) != 0 && def->draw == NULL)
        return PT_FAIL(error, PT_BAD_INPUT, "PNG frames need a function that draws them");
    if (def->resume && (def->frame_every == 0 || def->stats_every == 0))
        return PT_FAIL(error, PT_BAD_INPUT,
                       "to resume, a recorder needs the intervals of its frames and rows");
    return pt_check_folder_name(def->folder, error);
}

static bool save_scene(const pt_recorder *recorder, const pt_claim *claim, pt_error *error) {
    pt_text_stream heading;
    if (!pt_open_text_stream(&heading, error))
        return false;
    fprintf(heading.stream, PT_SCENE_HEADING " " PT_VERSION ", with its defaults filled in.\n%s",
            claim->text);
    pt_list_named_files(&recorder->files, heading.stream);
    const bool done = pt_close_text_stream(&heading, error) &&
                      pt_save_scene(recorder->sim->scene, heading.text.data,
                                    pt_path_in(recorder->def.folder, PT_SCENE_FILE).text, error);
    free(heading.text.data);
    return done;
}

/* The claim is written after the old files are gone and before any output, so it never describes another
 * run's files. */
static bool begin(pt_recorder *recorder, const pt_claim *claim, const pt_claim *found, bool may_replace,
                  pt_error *error) {
    pt_folder folder = pt_folder_of(recorder);
    folder.formats |= pt_claimed_formats(found);
    if (!pt_read_named_files(pt_path_in(recorder->def.folder, PT_SCENE_FILE).text, &recorder->arena,
                             &folder.earlier_files))
        return PT_NO_MEMORY(error);
    return pt_check_folder(&folder, may_replace, error) && pt_clear_folder(&folder, error) &&
           save_scene(recorder, claim, error) && pt_begin_stats(recorder, error) &&
           pt_begin_logs(recorder, error);
}

/* `replace` never removes a run that could be resumed or made longer. Nor does it remove one whose final
 * snapshot is this run's input, or each repeat of the command would run further. */
static bool resume_or_begin(pt_recorder *recorder, const pt_claim *claim, const pt_claim *found,
                            pt_error *error) {
    const pt_path final = pt_path_in(recorder->def.folder, PT_FINAL_FILE);
    const bool has_checkpoint = pt_is_in_folder(recorder->def.folder, PT_CHECKPOINT_FILE);
    const bool starts_from_final = pt_is_same_file(final.text, recorder->sim->scene->snapshot);
    const bool has_final = !starts_from_final && pt_is_in_folder(recorder->def.folder, PT_FINAL_FILE);
    const char *snapshot = has_final ? PT_FINAL_FILE : has_checkpoint ? PT_CHECKPOINT_FILE : NULL;
    if (pt_check_claim(claim, found, recorder->def.folder, error))
        return snapshot != NULL ? pt_resume(recorder, snapshot, error)
                                : begin(recorder, claim, found, true, error);
    const bool is_old = pt_is_old_claim(found);
    if (is_old)
        pt_refuse_old_folder(&recorder->def, found, snapshot, error);
    const bool could_resume = has_checkpoint || (has_final && (is_old || pt_have_same_start(claim, found)));
    const bool may_begin = found->text[0] == '\0' || (recorder->def.replace && !starts_from_final);
    return !could_resume && may_begin && begin(recorder, claim, found, recorder->def.replace, error);
}

static bool name_files(pt_recorder *recorder) {
    const pt_named_files *files = &recorder->files;
    if (!pt_name_files(recorder->sim->scene, &recorder->arena, &recorder->files))
        return false;
    for (size_t k = files->count; k > 0 && files->at[k - 1].kind == PT_SINK_LOG; k--)
        recorder->logs = (pt_named_files){recorder->logs.count + 1, &files->at[k - 1]};
    return true;
}

static bool start(pt_recorder *recorder, const pt_recorder_def *def, pt_error *error) {
    if (!check_def(def, error) ||
        !pt_find_named_columns(recorder->sim->scene, def->until, &recorder->until, error))
        return false;
    recorder->wall_count = recorder->sim->scene->wall_count;
    recorder->rearrangements = recorder->sim->rearrangements;
    recorder->def = *def;
    recorder->def.folder = strdup(def->folder);
    recorder->stats_path = pt_path_in(def->folder, PT_STATS_FILE);
    recorder->queue = pt_open_queue(def->background);
    if (recorder->def.folder == NULL || recorder->queue == NULL || !name_files(recorder))
        return PT_NO_MEMORY(error);
    pt_claim claim;
    const pt_sim *sim = recorder->sim;
    if (!pt_make_claim(def, sim->scene, pt_base_scene(sim), sim->engine.step, &claim, error) ||
        !pt_make_folder(def->folder, "", error) || !pt_lock_folder(def->folder, &recorder->lock_file, error))
        return false;
    const pt_claim found = pt_read_claim(def->folder);
    return def->resume ? resume_or_begin(recorder, &claim, &found, error)
                       : begin(recorder, &claim, &found, def->replace, error);
}

pt_status pt_recorder_open(pt_sim *sim, const pt_recorder_def *def, pt_recorder **recorder, pt_error *error) {
    *recorder = malloc(sizeof **recorder);
    if (*recorder == NULL)
        return pt_status_of(PT_NO_MEMORY(error), error);
    **recorder = (pt_recorder){.sim = sim, .lock_file = -1, .stats_file = -1};
    if (start(*recorder, def, error)) {
        (*recorder)->takes_exits = (*recorder)->logs.count > 0;
        sim->engine.logs_exits |= (*recorder)->takes_exits;
        return PT_OK;
    }
    pt_error later;
    pt_recorder_close(*recorder, &later);
    *recorder = NULL;
    return error->status;
}

pt_recorder_info pt_recorder_describe(const pt_recorder *recorder) {
    pt_recorder_info info = recorder->info;
    info.has_checkpoint = pt_is_in_folder(recorder->def.folder, PT_CHECKPOINT_FILE);
    info.has_met_until = recorder->until.is_met;
    return info;
}

static bool check_unfinished(const pt_recorder *recorder, pt_error *error) {
    if (recorder->rearrangements != recorder->sim->rearrangements)
        return PT_FAIL(
            error, PT_BAD_INPUT,
            "an edit has changed the scene's columns or files, so the run in %s cannot go on; record "
            "the rest in another folder",
            recorder->def.folder);
    return !recorder->info.finished ||
           PT_FAIL(error, PT_BAD_INPUT, "the run in %s has ended, so nothing is left to record",
                   recorder->def.folder);
}

/* Waits for the jobs after a failure, since theirs would be the earlier one to report. Also waits if they
 * read an edited scene, which the next edit would change under them. */
static pt_status settle(pt_recorder *recorder, bool queued, bool reads_scene, pt_error *error) {
    const bool waits = !queued || (reads_scene && recorder->sim->is_edited);
    return pt_status_of((!waits || pt_finish_jobs(recorder->queue, error)) && queued, error);
}

pt_status pt_record_frame(pt_recorder *recorder, pt_error *error) {
    const bool queued = check_unfinished(recorder, error) && pt_queue_frame(recorder, error) &&
                        pt_queue_exits(recorder, error);
    return settle(recorder, queued, true, error);
}

static bool check_columns(const pt_recorder *recorder, pt_error *error) {
    return recorder->sim->scene->wall_count == recorder->wall_count ||
           PT_FAIL(error, PT_BAD_INPUT,
                   "the ball has come or gone, so the columns of " PT_STATS_FILE " no longer fit");
}

pt_status pt_record_stats(pt_recorder *recorder, pt_error *error) {
    const bool queued = check_unfinished(recorder, error) && check_columns(recorder, error) &&
                        pt_queue_row(recorder, error) && pt_queue_exits(recorder, error);
    return settle(recorder, queued, recorder->logs.count > 0, error);
}

pt_status pt_record_checkpoint(pt_recorder *recorder, pt_error *error) {
    recorder->syncs_folder = true;
    const bool queued =
        check_unfinished(recorder, error) && pt_queue_snapshot(recorder, PT_CHECKPOINT_FILE, error);
    return settle(recorder, queued, true, error);
}

static bool write_last_snapshot(pt_recorder *recorder, const char *name, pt_error *error) {
    const bool queued = check_unfinished(recorder, error) && pt_queue_snapshot(recorder, name, error);
    return pt_finish_jobs(recorder->queue, error) && queued;
}

pt_status pt_record_final(pt_recorder *recorder, pt_error *error) {
    return pt_status_of(
        write_last_snapshot(recorder, PT_FINAL_FILE, error) && pt_drop_checkpoint(recorder, error), error);
}

pt_status pt_record_failed(pt_recorder *recorder, pt_error *error) {
    return pt_status_of(write_last_snapshot(recorder, PT_FAILED_FILE, error), error);
}

pt_status pt_recorder_check(pt_recorder *recorder, pt_error *error) {
    if (recorder->logs.count > 0 && recorder->sim->engine.exits.count >= MOST_WAITING_EXITS)
        return settle(recorder, check_unfinished(recorder, error) && pt_queue_exits(recorder, error), true,
                      error);
    return pt_status_of(pt_check_jobs(recorder->queue, error), error);
}

pt_status pt_recorder_wait(pt_recorder *recorder, pt_error *error) {
    return pt_status_of(pt_finish_jobs(recorder->queue, error), error);
}

pt_status pt_recorder_close(pt_recorder *recorder, pt_error *error) {
    if (recorder == NULL)
        return PT_OK;
    pt_error unreported;
    bool done = recorder->queue == NULL || pt_finish_jobs(recorder->queue, error);
    /* With nothing left to write and no logs, the simulation may have been freed already. */
    if (recorder->indexed_count < recorder->frame_count)
        done &= pt_write_index(recorder, recorder->sim->scene, done ? error : &unreported);
    if (recorder->stats_file >= 0 && close(recorder->stats_file) != 0 && done)
        done = pt_cannot_write(recorder->stats_path.text, error);
    if (recorder->takes_exits)
        recorder->sim->engine.logs_exits = false;
    pt_close_queue(recorder->queue);
    pt_unlock_folder(recorder->def.folder, recorder->lock_file);
    for (pt_frame_slot *slot = recorder->slots; slot < recorder->slots + PT_WRITERS; slot++) {
        pt_free_observed(&slot->seen);
        free(slot->drives);
        pt_free_particle_table(&slot->frame);
    }
    free((char *)recorder->def.folder);
    free(recorder->frames);
    pt_arena_free(&recorder->arena);
    free(recorder);
    return pt_status_of(done, error);
}
