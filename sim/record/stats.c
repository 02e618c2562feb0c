/* stats.csv, which grows by whole rows. */
#include "sim/io/formats.h"
#include "sim/record/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct row_job {
    const pt_recorder *recorder;
    pt_bytes line;
} row_job;

/* The header, if there are no values. Free the line either way. */
static bool format_line(const pt_scene *scene, const pt_stats *values, pt_bytes *line, pt_error *error) {
    FILE *stream = open_memstream(&line->data, &line->size);
    if (stream == NULL)
        return PT_NO_MEMORY(error);
    locale_t before = pt_enter_c_locale();
    pt_write_stats_line(scene, values, stream);
    pt_leave_c_locale(before);
    const bool whole = !ferror(stream);
    return (fclose(stream) == 0 && whole && line->data != NULL) || PT_NO_MEMORY(error);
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

static bool refuse_changed(const pt_recorder *recorder, size_t line, const char *lack, pt_error *error) {
    return PT_REFUSE_AT(
        error, ((pt_where){recorder->stats_path.text, line}),
        "%s, so the run cannot be resumed here. Put the file back as the run left it, or give "
        "the checkpoint as the scene, with another folder",
        lack);
}

static bool skip_rows(const pt_recorder *recorder, FILE *stream, const char *header, uint64_t step,
                      uint64_t end, pt_error *error) {
    const uint64_t every = recorder->def.stats_every;
    pt_bytes line = {0};
    bool done = (getline(&line.data, &line.size, stream) > 0 && strcmp(line.data, header) == 0) ||
                refuse_changed(recorder, 1, "the header has changed", error);
    for (size_t number = 2; done && step < end; step = pt_next_recorded_step(step, every), number++) {
        char lack[64];
        snprintf(lack, sizeof lack, "the row of step %" PRIu64 " is missing", step);
        const ssize_t size = getline(&line.data, &line.size, stream);
        done = (size > 0 && line.data[size - 1] == '\n' && strlen(line.data) == (size_t)size &&
                strtoull(line.data, NULL, 10) == step) ||
               refuse_changed(recorder, number, lack, error);
    }
    free(line.data);
    return done;
}

bool pt_measure_stats(const pt_recorder *recorder, uint64_t first, uint64_t end, off_t *size,
                      pt_error *error) {
    FILE *stream = fopen(recorder->stats_path.text, "rbe");
    if (stream == NULL)
        return refuse_changed(recorder, 0, strerror(errno), error);
    pt_bytes header = {0};
    const bool done = format_line(recorder->sim->scene, NULL, &header, error) &&
                      skip_rows(recorder, stream, header.data, first, end, error);
    *size = ftello(stream);
    free(header.data);
    fclose(stream);
    return done;
}

bool pt_continue_stats(pt_recorder *recorder, off_t size, pt_error *error) {
    return open_to_append(recorder, error) &&
           (ftruncate(recorder->stats_file, size) == 0 || pt_cannot_write(recorder->stats_path.text, error));
}

/* Rows are not buffered, so that a run can be watched. Part of one would read as wrong numbers, so it is cut
 * off again. */
static bool append_row(void *context, pt_error *error) {
    const row_job *row = context;
    const int file = row->recorder->stats_file;
    const off_t whole_rows = lseek(file, 0, SEEK_END);
    if (pt_write_all(file, row->line.data, row->line.size))
        return true;
    pt_cannot_store(row->recorder->stats_path.text, (uint64_t)whole_rows + row->line.size, error);
    (void)!ftruncate(file, whole_rows); /* the write's failure is the one to report */
    return false;
}

static void free_row(void *context) {
    row_job *row = context;
    free(row->line.data);
    free(row);
}

/* A row waits its turn behind the frames, since a replay takes a second row to mean that the first frame is
 * listed. */
bool pt_queue_row(const pt_recorder *recorder, pt_error *error) {
    pt_stats values;
    if (pt_sim_stats(recorder->sim, &values, error) != PT_OK)
        return false;
    row_job *row = calloc(1, sizeof *row);
    if (row == NULL)
        return PT_NO_MEMORY(error);
    row->recorder = recorder;
    if (!format_line(recorder->sim->scene, &values, &row->line, error)) {
        free_row(row);
        return false;
    }
    return pt_add_job(recorder->queue, (pt_job){.publish = append_row, .release = free_row, .context = row},
                      error);
}
