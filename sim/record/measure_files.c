/* Maps and fields on their way from the device to their files, which each snapshot of the run renews. */
#include "sim/io/cell_tables.h"
#include "sim/record/recording.h"

#include <stdlib.h>

typedef struct cells_job {
    const pt_recorder *recorder;
    const pt_scene *scene;
    const pt_named_file *file; /* the CSV */
    const pt_named_file *vtk_file;
    double seconds;
    size_t count;
    void *cells;
} cells_job;

/* False if there is no memory. */
static bool write_cells(const cells_job *job, const pt_named_file *file, FILE *stream) {
    const pt_scene_info *info = &job->scene->info;
    const pt_wall_map map = {job->seconds, job->count, job->cells};
    const pt_mean_field field = {job->seconds, job->count, job->cells};
    if (file->kind == PT_MAP_VTP)
        return pt_write_map_vtp(&info->maps[file->index], &map, stream);
    if (file->kind == PT_MAP_CSV)
        pt_write_map_csv(&map, stream);
    else if (file->kind == PT_FIELD_CSV)
        pt_write_field_csv(&field, stream);
    else
        pt_write_field_vti(&info->mean_fields[file->index], &field, stream);
    return true;
}

static bool write_file(const cells_job *job, const pt_named_file *file, pt_error *error) {
    const pt_path path = pt_path_in(job->recorder->def.folder, "%s", file->path);
    pt_output output;
    if (!pt_begin_output(&output, path.text, error))
        return false;
    if (write_cells(job, file, output.stream))
        return pt_finish_output(&output, false, error);
    pt_abandon_output(&output);
    return PT_NO_MEMORY(error);
}

static bool write_files(void *context, pt_error *error) {
    const cells_job *job = context;
    return write_file(job, job->file, error) && write_file(job, job->vtk_file, error);
}

static void free_job(void *context) {
    cells_job *job = context;
    free(job->cells);
    free(job);
}

/* `fetched` lacks its cells, which are copied. */
static bool queue_copy(pt_recorder *recorder, cells_job fetched, const void *cells, size_t cell_size,
                       pt_error *error) {
    const size_t bytes = fetched.count * cell_size;
    cells_job *job = malloc(sizeof *job);
    fetched.cells = malloc(bytes + 1);
    if (job == NULL || fetched.cells == NULL) {
        free(job);
        free(fetched.cells);
        return pt_sim_lacks(recorder->sim, bytes, error) == PT_OK;
    }
    memcpy(fetched.cells, cells, bytes);
    *job = fetched;
    return pt_add_job(recorder->queue, (pt_job){.write = write_files, .release = free_job, .context = job},
                      error);
}

static bool queue_map(pt_recorder *recorder, const pt_named_file *file, pt_error *error) {
    const pt_scene *scene = pt_scene_for_jobs(recorder->sim);
    pt_wall_map map;
    return pt_sim_wall_map(recorder->sim, file->index, &map, error) == PT_OK &&
           queue_copy(
               recorder,
               (cells_job){recorder, scene, file, file + scene->info.map_count, map.seconds, map.count, NULL},
               map.cells, sizeof *map.cells, error);
}

static bool queue_field(pt_recorder *recorder, const pt_named_file *file, pt_error *error) {
    const pt_scene *scene = pt_scene_for_jobs(recorder->sim);
    pt_mean_field field;
    return pt_sim_mean_field(recorder->sim, file->index, &field, error) == PT_OK &&
           queue_copy(recorder,
                      (cells_job){recorder, scene, file, file + scene->info.mean_field_count, field.seconds,
                                  field.count, NULL},
                      field.cells, sizeof *field.cells, error);
}

bool pt_queue_measure_files(pt_recorder *recorder, pt_error *error) {
    bool done = true;
    for (size_t k = 0; done && k < recorder->files.count; k++) {
        const pt_named_file *file = &recorder->files.at[k];
        done = file->kind == PT_MAP_CSV ? queue_map(recorder, file, error)
                                        : file->kind != PT_FIELD_CSV || queue_field(recorder, file, error);
    }
    return done;
}
