#include "sim/record/stats.h"

#include "sim/base/file.h"
#include "sim/io/formats.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct row_job {
    const pt_stats_file *stats;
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

static bool open_to_append(pt_stats_file *stats, pt_error *error) {
    stats->file = open(stats->path.text, O_WRONLY | O_APPEND | O_CLOEXEC);
    return stats->file >= 0 || pt_cannot_write(stats->path.text, error);
}

bool pt_begin_stats(pt_stats_file *stats, const pt_scene *scene, pt_error *error) {
    pt_output output;
    if (!pt_begin_output(&output, stats->path.text, error))
        return false;
    pt_write_stats_line(scene, NULL, output.stream);
    return pt_finish_output(&output, false, error) && open_to_append(stats, error);
}

static bool refuse_changed(const pt_stats_file *stats, size_t line, const char *lack, pt_error *error) {
    return PT_REFUSE_AT(
        error, ((pt_where){stats->path.text, line}),
        "%s, so the run cannot be resumed here. Put the file back as the run left it, or give "
        "the checkpoint as the scene, with another folder",
        lack);
}

static bool skip_rows(const pt_stats_file *stats, FILE *stream, const char *header, uint64_t step,
                      uint64_t every, uint64_t end, pt_error *error) {
    pt_bytes line = {0};
    bool done = (getline(&line.data, &line.size, stream) > 0 && strcmp(line.data, header) == 0) ||
                refuse_changed(stats, 1, "the header has changed", error);
    for (size_t number = 2; done && step < end; step = pt_next_recorded_step(step, every), number++) {
        char lack[64];
        snprintf(lack, sizeof lack, "the row of step %" PRIu64 " is missing", step);
        const ssize_t size = getline(&line.data, &line.size, stream);
        done = (size > 0 && line.data[size - 1] == '\n' && strlen(line.data) == (size_t)size &&
                strtoull(line.data, NULL, 10) == step) ||
               refuse_changed(stats, number, lack, error);
    }
    free(line.data);
    return done;
}

bool pt_measure_stats(const pt_stats_file *stats, const pt_scene *scene, uint64_t first, uint64_t every,
                      uint64_t end, off_t *size, pt_error *error) {
    FILE *stream = fopen(stats->path.text, "rbe");
    if (stream == NULL)
        return refuse_changed(stats, 0, strerror(errno), error);
    pt_bytes header = {0};
    const bool done = format_line(scene, NULL, &header, error) &&
                      skip_rows(stats, stream, header.data, first, every, end, error);
    *size = ftello(stream);
    free(header.data);
    fclose(stream);
    return done;
}

bool pt_continue_stats(pt_stats_file *stats, off_t size, pt_error *error) {
    return open_to_append(stats, error) &&
           (ftruncate(stats->file, size) == 0 || pt_cannot_write(stats->path.text, error));
}

/* Rows are not buffered, so that a run can be watched. Part of one would read as wrong numbers, so it is cut
 * off again. */
static bool append_row(void *context, pt_error *error) {
    const row_job *row = context;
    const int file = row->stats->file;
    const off_t whole_rows = lseek(file, 0, SEEK_END);
    if (pt_write_all(file, row->line.data, row->line.size))
        return true;
    pt_cannot_store(row->stats->path.text, (uint64_t)whole_rows + row->line.size, error);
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
bool pt_queue_row(pt_queue *queue, const pt_stats_file *stats, pt_sim *sim, pt_error *error) {
    pt_stats values;
    if (pt_sim_stats(sim, &values, error) != PT_OK)
        return false;
    row_job *row = calloc(1, sizeof *row);
    if (row == NULL)
        return PT_NO_MEMORY(error);
    row->stats = stats;
    if (!format_line(pt_sim_scene(sim), &values, &row->line, error)) {
        free_row(row);
        return false;
    }
    return pt_add_job(queue, (pt_job){.publish = append_row, .release = free_row, .context = row}, error);
}

bool pt_close_stats(const pt_stats_file *stats, pt_error *error) {
    return stats->file < 0 || close(stats->file) == 0 || pt_cannot_write(stats->path.text, error);
}
