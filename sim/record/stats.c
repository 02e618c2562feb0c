/* stats.csv, which grows by whole rows. */
#include "sim/record/recording.h"
#include "sim/record/stats_row.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct row_job {
    const pt_recorder *recorder;
    pt_bytes line;
} row_job;

bool pt_find_named_columns(const pt_scene *scene, const char *until, pt_until *condition, pt_error *error) {
    pt_bytes header = {0};
    const bool done =
        pt_format_stats_line(scene, NULL, &header, error) && pt_check_results(scene, header.data, error) &&
        (until == NULL || pt_read_until(until, (pt_where){"--until", 0}, header.data, condition, error));
    free(header.data);
    return done;
}

static bool open_to_append(pt_recorder *recorder, pt_error *error) {
    recorder->stats_file = open(recorder->stats_path.text, O_WRONLY | O_APPEND | O_CLOEXEC);
    return recorder->stats_file >= 0 || pt_cannot_write(recorder->stats_path.text, error);
}

bool pt_begin_stats(pt_recorder *recorder, pt_error *error) {
    pt_output output;
    if (!pt_begin_output(&output, recorder->stats_path.text, error))
        return false;
    pt_write_stats_line(recorder->sim->scene, NULL, output.stream);
    return pt_finish_output(&output, false, error) && open_to_append(recorder, error);
}

static bool read_row_of(FILE *stream, uint64_t step, pt_bytes *line) {
    return pt_read_row(stream, line) && strtoull(line->data, NULL, 10) == step;
}

static bool skip_rows(pt_recorder *recorder, FILE *stream, uint64_t step, uint64_t end, pt_error *error) {
    const char *path = recorder->stats_path.text;
    const uint64_t every = recorder->def.stats_every;
    pt_bytes line = {0};
    bool done = true;
    for (size_t number = 2; done && step < end; step = pt_next_recorded_step(step, every), number++) {
        done = read_row_of(stream, step, &line) ||
               pt_refuse_changed(path, number, pt_print("the row of step %" PRIu64 " is missing", step).text,
                                 error);
        if (done)
            pt_judge_row(&recorder->until, line.data);
        if (recorder->until.is_met)
            done = PT_REFUSE_AT(
                error, ((pt_where){path, number}),
                "this row meets --until at step %" PRIu64 ", but the run has gone on to step %" PRIu64
                " and cannot go back. Resume it without that condition, or choose another folder",
                step, end);
    }
    free(line.data);
    return done;
}

/* The row is not kept, so it leaves the recorder's verdict as it is. */
static bool next_row_meets(pt_until until, FILE *stream, uint64_t step) {
    pt_bytes line = {0};
    if (read_row_of(stream, step, &line))
        pt_judge_row(&until, line.data);
    free(line.data);
    return until.is_met;
}

bool pt_measure_stats(pt_recorder *recorder, uint64_t first, uint64_t end, pt_kept_rows *kept,
                      pt_error *error) {
    const char *path = recorder->stats_path.text;
    FILE *stream = fopen(path, "rbe");
    if (stream == NULL)
        return pt_refuse_changed(path, 0, strerror(errno), error);
    pt_bytes header = {0};
    const bool done = pt_format_stats_line(recorder->sim->scene, NULL, &header, error) &&
                      pt_check_header(stream, path, header.data, error) &&
                      skip_rows(recorder, stream, first, end, error);
    kept->size = ftello(stream);
    kept->next_meets_until = done && next_row_meets(recorder->until, stream, end);
    free(header.data);
    fclose(stream);
    return done;
}

bool pt_continue_stats(pt_recorder *recorder, off_t size, pt_error *error) {
    return open_to_append(recorder, error) &&
           (ftruncate(recorder->stats_file, size) == 0 || pt_cannot_write(recorder->stats_path.text, error));
}

static bool append_row(void *context, pt_error *error) {
    const row_job *row = context;
    return pt_append_rows(row->recorder->stats_file, row->recorder->stats_path.text, row->line, error);
}

static void free_row(void *context) {
    row_job *row = context;
    free(row->line.data);
    free(row);
}

/* A row waits its turn behind the frames, since a replay takes a second row to mean that the first frame is
 * listed. */
bool pt_queue_row(pt_recorder *recorder, pt_error *error) {
    pt_stats values;
    if (pt_sim_stats(recorder->sim, &values, error) != PT_OK)
        return false;
    row_job *row = calloc(1, sizeof *row);
    if (row == NULL)
        return PT_NO_MEMORY(error);
    row->recorder = recorder;
    if (!pt_format_stats_line(recorder->sim->scene, &values, &row->line, error)) {
        free_row(row);
        return false;
    }
    pt_judge_row(&recorder->until, row->line.data);
    if (!pt_add_job(recorder->queue, (pt_job){.publish = append_row, .release = free_row, .context = row},
                    error))
        return false;
    pt_sim_restart_means(recorder->sim);
    return true;
}
