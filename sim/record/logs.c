/* The logs of sinks, which grow by whole rows. A file is open only while it is written, since there may be
 * thousands. */
#include "sim/io/cell_tables.h"
#include "sim/io/cells.h"
#include "sim/record/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#define TIME_FORMAT "%.15g"
#define MASS_COLUMN 3
#define MOST_QUEUED_EXITS 262144U

static pt_path path_of(const pt_recorder *recorder, const pt_named_file *log) {
    return pt_path_in(recorder->def.folder, "%s", log->path);
}

static const char *header_for(const pt_scene *scene) {
    return pt_has_heat(scene) ? PT_LOG_HEADER ",temperature\n" : PT_LOG_HEADER "\n";
}

static bool begin_log(const pt_scene *scene, const char *path, pt_error *error) {
    pt_output output;
    if (!pt_begin_output(&output, path, error))
        return false;
    fputs(header_for(scene), output.stream);
    return pt_finish_output(&output, false, error);
}

bool pt_begin_logs(const pt_recorder *recorder, pt_error *error) {
    for (size_t k = 0; k < recorder->logs.count; k++)
        if (!begin_log(recorder->sim->scene, path_of(recorder, &recorder->logs.at[k]).text, error))
            return false;
    return true;
}

/* ---- Appending ---- */

typedef struct exits_job {
    const pt_recorder *recorder;
    const pt_scene *scene;
    uint64_t first_step; /* earlier exits are in the files already */
    size_t count;
    pt_exit *exits;
} exits_job;

/* The mass is the very float that the sink has added up, so a resumed run can tell that no row is missing. */
static void write_row(const pt_scene *scene, const pt_exit *gone, FILE *stream) {
    const pt_particle particle = pt_particle_of(&scene->model.space, &gone->particle);
    const double time = pt_time_at(scene, gone->step);
    const float mass = (float)pt_sphere_mass(pt_density_of(scene, particle.material), particle.radius);
    fprintf(stream, TIME_FORMAT ",%u,%.9g,%.9g", time, particle.id, particle.radius, mass);
    pt_write_name_cell(scene->materials[particle.material].name, "", stream);
    pt_write_name_cell(gone->group < scene->group_name_count ? scene->group_names[gone->group] : "", "",
                       stream);
    fprintf(stream, "," TIME_FORMAT, time - gone->birth_time);
    for (int axis = 0; axis < 3; axis++)
        fprintf(stream, ",%.12g", particle.position[axis] + 0.0);
    for (int axis = 0; axis < 3; axis++)
        fprintf(stream, ",%.9g", pt_unsigned_zero(particle.velocity[axis]));
    if (pt_has_heat(scene))
        fprintf(stream, ",%.10g", gone->temperature);
    fputc('\n', stream);
}

static bool append_to(const char *path, pt_bytes rows, pt_error *error) {
    const int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0)
        return pt_cannot_write(path, error);
    const bool done = pt_append_rows(file, path, rows, error);
    return (close(file) == 0 || !done || pt_cannot_write(path, error)) && done;
}

static bool append_exits(const exits_job *job, const pt_named_file *log, size_t first, size_t end,
                         pt_error *error) {
    pt_text_stream rows;
    if (!pt_open_text_stream(&rows, error))
        return false;
    for (size_t k = first; k < end; k++)
        if (job->exits[k].step >= job->first_step)
            write_row(job->scene, &job->exits[k], rows.stream);
    const bool done =
        pt_close_text_stream(&rows, error) && append_to(path_of(job->recorder, log).text, rows.text, error);
    free(rows.text.data);
    return done;
}

static bool append_to_logs(void *context, pt_error *error) {
    const exits_job *job = context;
    const pt_named_files *logs = &job->recorder->logs;
    size_t end = 0;
    for (const pt_named_file *log = logs->at; log < logs->at + logs->count; log++) {
        const size_t first = end;
        while (end < job->count && job->exits[end].sink == log->index)
            end++;
        if (end > first && !append_exits(job, log, first, end, error))
            return false;
    }
    return true;
}

static void free_job(void *context) {
    exits_job *job = context;
    free(job->exits);
    free(job);
}

/* Keeps the steps from running far ahead of a slow disk. */
static void bound_memory(pt_recorder *recorder, size_t count) {
    recorder->queued_exits += count;
    if (recorder->queued_exits < MOST_QUEUED_EXITS)
        return;
    pt_wait_for_jobs(recorder->queue, recorder->exits_after);
    recorder->exits_after = pt_jobs_added(recorder->queue);
    recorder->queued_exits = 0;
}

bool pt_queue_exits(pt_recorder *recorder, pt_error *error) {
    pt_sim *sim = recorder->sim;
    if (recorder->logs.count == 0)
        return true;
    exits_job *job = malloc(sizeof *job);
    if (job == NULL)
        return PT_NO_MEMORY(error);
    *job = (exits_job){recorder, pt_scene_for_jobs(sim), .first_step = recorder->logged_before};
    job->count = pt_take_exits(&sim->engine, &job->exits);
    if (sim->engine.step >= recorder->logged_before)
        recorder->logged_before = sim->engine.step + 1;
    if (job->count == 0) {
        free_job(job);
        return true;
    }
    bound_memory(recorder, job->count);
    return pt_add_job(recorder->queue,
                      (pt_job){.publish = append_to_logs, .release = free_job, .context = job}, error);
}

/* ---- Resuming ---- */

static float mass_in(const char *row) {
    return strtof(pt_cell_in(row, MASS_COLUMN), NULL);
}

/* Adds the masses of the rows up to a time, and gives the bytes up to their end. */
static off_t skip_rows(FILE *stream, off_t size, double until, pt_exact_sum *mass) {
    pt_bytes line = {0};
    while (pt_read_row(stream, &line) && strtod(line.data, NULL) <= until) {
        pt_accumulate(mass, mass_in(line.data));
        size += (off_t)strlen(line.data);
    }
    free(line.data);
    return size;
}

static pt_exact_sum sunk_in(const pt_state *state, size_t sink) {
    return state->sunk_mass != NULL ? state->sunk_mass[sink] : (pt_exact_sum){0};
}

static bool has_rows(const pt_recorder *recorder, const pt_state *state, size_t sink, FILE *stream,
                     off_t *size) {
    const pt_sim *sim = recorder->sim;
    pt_exact_sum logged = sunk_in(&pt_base_scene(sim)->state, sink);
    pt_exact_sum sunk = sunk_in(state, sink);
    locale_t before = pt_enter_c_locale();
    const double until = strtod(pt_print(TIME_FORMAT, pt_time_at(sim->scene, state->step)).text, NULL);
    *size = skip_rows(stream, ftello(stream), until, &logged);
    pt_leave_c_locale(before);
    pt_carry_bins(&logged);
    pt_carry_bins(&sunk);
    return memcmp(&logged, &sunk, sizeof sunk) == 0;
}

static bool measure_log(const pt_recorder *recorder, const pt_named_file *log, const pt_state *state,
                        off_t *size, pt_error *error) {
    const pt_path path = path_of(recorder, log);
    FILE *stream = fopen(path.text, "rbe");
    if (stream == NULL)
        return pt_refuse_changed(path.text, 0, strerror(errno), error);
    const pt_short_text lack =
        pt_print("its rows up to step %" PRIu64 " do not add up to the mass that the sink took", state->step);
    const bool done = pt_check_header(stream, path.text, header_for(recorder->sim->scene), error) &&
                      (has_rows(recorder, state, log->index, stream, size) ||
                       pt_refuse_changed(path.text, 0, lack.text, error));
    fclose(stream);
    return done;
}

bool pt_measure_logs(const pt_recorder *recorder, const pt_state *state, off_t *sizes, pt_error *error) {
    for (size_t k = 0; k < recorder->logs.count; k++)
        if (!measure_log(recorder, &recorder->logs.at[k], state, &sizes[k], error))
            return false;
    return true;
}

bool pt_continue_logs(pt_recorder *recorder, const off_t *sizes, pt_error *error) {
    recorder->logged_before = recorder->sim->engine.step + 1;
    for (size_t k = 0; k < recorder->logs.count; k++) {
        const pt_path path = path_of(recorder, &recorder->logs.at[k]);
        if (truncate(path.text, sizes[k]) != 0)
            return pt_cannot_write(path.text, error);
    }
    return true;
}
