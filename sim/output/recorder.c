/* Writing a run's frames, statistics and final snapshot into its folder. */
#include "sim/output/formats.h"
#include "sim/output/frames.h"
#include "sim/snapshot.h"

#include <stdlib.h>
#include <unistd.h>

struct pt_recorder {
    pt_sim *sim;
    char *folder;
    pt_recorder_def def;
    uint32_t wall_count;
    pt_queue *queue;
    pt_frame_slots slots;

    /* While there are jobs, only they change these, one at a time. */
    FILE *stats;
    pt_index index;
};

typedef struct stats_row {
    const pt_recorder *recorder;
    char *text;
    size_t size;
} stats_row;

pt_recorder_def pt_default_recorder_def(void) {
    return (pt_recorder_def){.formats = PT_FORMAT_VTP};
}

static bool start(pt_recorder *recorder, const pt_recorder_def *def, pt_error *error) {
    const pt_scene *scene = recorder->sim->scene;
    if ((def->formats & PT_FORMAT_PNG) != 0 && def->draw == NULL)
        return PT_FAIL(error, PT_BAD_INPUT, "PNG frames need a function that draws them");
    if (!pt_prepare_folder(def, scene, error))
        return false;
    recorder->def = *def;
    recorder->wall_count = scene->wall_count;
    recorder->folder = strdup(def->folder);
    recorder->def.folder = recorder->folder;
    recorder->index =
        (pt_index){.folder = recorder->folder, .formats = def->formats, .has_walls = scene->wall_count > 0};
    recorder->queue = pt_open_queue(def->background);
    if (recorder->folder == NULL || recorder->queue == NULL)
        return PT_NO_MEMORY(error);
    const pt_path stats = pt_path_in(recorder->folder, PT_STATS_FILE);
    pt_output output;
    if (!pt_save_scene(scene, PT_SCENE_HEADING " " PT_VERSION ", with its defaults filled in.\n",
                       pt_path_in(recorder->folder, PT_SCENE_FILE).text, error) ||
        !pt_begin_output(&output, stats.text, error))
        return false;
    pt_write_stats_header(scene, output.stream);
    if (!pt_finish_output(&output, false, error))
        return false;
    recorder->stats = fopen(stats.text, "a");
    return (recorder->stats != NULL && setvbuf(recorder->stats, NULL, _IONBF, 0) == 0) ||
           pt_cannot_write(stats.text, error);
}

pt_status pt_recorder_open(pt_sim *sim, const pt_recorder_def *def, pt_recorder **recorder, pt_error *error) {
    *recorder = calloc(1, sizeof **recorder);
    if (*recorder == NULL)
        return pt_status_of(PT_NO_MEMORY(error), error);
    (*recorder)->sim = sim;
    if (start(*recorder, def, error))
        return PT_OK;
    pt_recorder_close(*recorder, error);
    *recorder = NULL;
    return error->status;
}

pt_status pt_record_frame(pt_recorder *recorder, pt_error *error) {
    pt_sim *sim = recorder->sim;
    bool done =
        pt_queue_frame(recorder->queue, &recorder->slots, sim, &recorder->def, &recorder->index, error);
    /* The jobs read the scene. One that is edited changes with the next edit, or as the ball moves. */
    if (!done || sim->scene != sim->origin)
        done = pt_finish_jobs(recorder->queue, error) && done;
    return pt_status_of(done, error);
}

/* Rows are not buffered, so that a run can be watched. Part of one would read as wrong numbers, so it is cut
 * off again. */
static bool append_row(void *context, pt_error *error) {
    const stats_row *row = context;
    FILE *stats = row->recorder->stats;
    const off_t whole_rows = lseek(fileno(stats), 0, SEEK_END);
    if (fwrite(row->text, 1, row->size, stats) == row->size)
        return true;
    pt_cannot_write(pt_path_in(row->recorder->folder, PT_STATS_FILE).text, error);
    (void)!ftruncate(fileno(stats), whole_rows); /* the write's failure is the one to report */
    return false;
}

static void free_row(void *context) {
    stats_row *row = context;
    free(row->text);
    free(row);
}

static bool format_row(const pt_scene *scene, const pt_stats *stats, stats_row *row) {
    FILE *stream = open_memstream(&row->text, &row->size);
    if (stream == NULL)
        return false;
    locale_t before = pt_enter_c_locale();
    pt_write_stats_row(scene, stats, stream);
    pt_leave_c_locale(before);
    const bool whole = !ferror(stream);
    return fclose(stream) == 0 && whole && row->text != NULL;
}

/* A row waits its turn behind the frames, since a replay takes a second row to mean that the first frame is
 * listed. */
static bool queue_row(pt_recorder *recorder, pt_error *error) {
    pt_stats stats;
    if (recorder->sim->scene->wall_count != recorder->wall_count)
        return PT_FAIL(error, PT_BAD_INPUT,
                       "the ball has come or gone, so the columns of " PT_STATS_FILE " no longer fit");
    if (pt_sim_stats(recorder->sim, &stats, error) != PT_OK)
        return false;
    stats_row *row = calloc(1, sizeof *row);
    if (row == NULL)
        return PT_NO_MEMORY(error);
    row->recorder = recorder;
    if (!format_row(recorder->sim->scene, &stats, row)) {
        free_row(row);
        return PT_NO_MEMORY(error);
    }
    return pt_add_job(recorder->queue, (pt_job){.publish = append_row, .release = free_row, .context = row},
                      error);
}

pt_status pt_record_stats(pt_recorder *recorder, pt_error *error) {
    if (queue_row(recorder, error))
        return PT_OK;
    pt_finish_jobs(recorder->queue, error); /* a job's failure came first, and so is the one to report */
    return error->status;
}

/* The snapshot marks a run as finished, so it comes last. Its download overlaps the last frames. */
pt_status pt_record_final(pt_recorder *recorder, pt_error *error) {
    pt_sim *sim = recorder->sim;
    pt_state state = {0};
    const bool copied = (pt_observe_sim(sim) && pt_download_state(&sim->engine, &state)) ||
                        pt_sim_failure(sim, error) == PT_OK;
    const bool done = pt_finish_jobs(recorder->queue, error) && copied &&
                      pt_write_snapshot(sim->scene, &state, &sim->ledger,
                                        pt_path_in(recorder->folder, PT_FINAL_FILE).text, error);
    pt_free_state(&state);
    return pt_status_of(done, error);
}

pt_status pt_recorder_check(pt_recorder *recorder, pt_error *error) {
    return pt_status_of(pt_check_jobs(recorder->queue, error), error);
}

pt_status pt_recorder_wait(pt_recorder *recorder, pt_error *error) {
    return pt_status_of(pt_finish_jobs(recorder->queue, error), error);
}

pt_status pt_recorder_close(pt_recorder *recorder, pt_error *error) {
    if (recorder == NULL)
        return PT_OK;
    const bool jobs_done = recorder->queue == NULL || pt_finish_jobs(recorder->queue, error);
    pt_error unreported;
    pt_error *later = jobs_done ? error : &unreported;
    pt_index *index = &recorder->index;
    bool done =
        index->written_count == index->frame_count || pt_write_index(index, recorder->sim->scene, later);
    if (recorder->stats != NULL && fclose(recorder->stats) != 0)
        done = pt_cannot_write(pt_path_in(recorder->folder, PT_STATS_FILE).text, later);
    pt_close_queue(recorder->queue);
    pt_free_frame_slots(&recorder->slots);
    free(recorder->folder);
    free(index->frames);
    free(recorder);
    return pt_status_of(jobs_done && done, error);
}
