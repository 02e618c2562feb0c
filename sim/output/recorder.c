/* Writing a run's frames, statistics and final snapshot into its folder. */
#include "sim/output/export.h"
#include "sim/output/folder.h"
#include "sim/sim.h"

#include <stdlib.h>
#include <time.h>

/* The index is rewritten whole, so a long one is brought up to date once a second and not at every frame. */
#define SHORT_INDEX 500U

struct pt_recorder {
    pt_sim *sim;
    char *folder;
    pt_recorder_def def;
    uint32_t wall_count;
    FILE *stats;
    uint64_t *frame_steps;
    size_t frame_count, indexed_count;
    time_t indexed_at;
};

pt_recorder_def pt_default_recorder_def(void) {
    return (pt_recorder_def){.formats = PT_FORMAT_VTP};
}

static void write_scene_as_run(const pt_scene *scene, FILE *stream) {
    fprintf(stream, PT_SCENE_HEADING " %s, with its defaults filled in.\n", pt_version());
    pt_write_scene(scene, false, stream);
}

static bool write_file(const pt_recorder *recorder, const char *name, void (*write)(const pt_scene *, FILE *),
                       pt_error *error) {
    const pt_path path = pt_path_in(recorder->folder, "%s", name);
    pt_output output;
    if (!pt_begin_output(&output, path.text, error))
        return false;
    write(recorder->sim->scene, output.stream);
    return pt_finish_output(&output, false, error);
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
    if (recorder->folder == NULL)
        return PT_NO_MEMORY(error);
    const bool draws_walls = (def->formats & PT_FORMAT_VTP) != 0 && scene->wall_count > 0;
    if (!write_file(recorder, PT_SCENE_FILE, write_scene_as_run, error) ||
        !write_file(recorder, PT_STATS_FILE, pt_write_stats_header, error) ||
        (draws_walls && !write_file(recorder, PT_WALLS_FILE, pt_write_walls_vtp, error)))
        return false;
    const pt_path stats = pt_path_in(recorder->folder, PT_STATS_FILE);
    recorder->stats = fopen(stats.text, "a");
    return recorder->stats != NULL || pt_cannot_write(stats.text, error);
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

static bool write_index(pt_recorder *recorder, pt_error *error) {
    const pt_scene *scene = recorder->sim->scene;
    const pt_path path = pt_path_in(recorder->folder, PT_INDEX_FILE);
    pt_output output;
    if (!pt_begin_output(&output, path.text, error))
        return false;
    fputs("<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\" "
          "byte_order=\"LittleEndian\">\n<Collection>\n",
          output.stream);
    for (size_t k = 0; k < recorder->frame_count; k++) {
        const double seconds = pt_time_at(scene, recorder->frame_steps[k]);
        fprintf(output.stream,
                "<DataSet timestep=\"%.15g\" part=\"0\" name=\"particles\" file=\"" PT_FRAME_FILE "\"/>\n",
                seconds, (unsigned long long)recorder->frame_steps[k], ".vtp");
        if (scene->wall_count > 0)
            fprintf(output.stream,
                    "<DataSet timestep=\"%.15g\" part=\"1\" name=\"walls\" file=\"" PT_WALLS_FILE "\"/>\n",
                    seconds);
    }
    fputs("</Collection>\n</VTKFile>\n", output.stream);
    recorder->indexed_count = recorder->frame_count;
    recorder->indexed_at = time(NULL);
    return pt_finish_output(&output, false, error);
}

static bool add_to_index(pt_recorder *recorder, uint64_t step, pt_error *error) {
    uint64_t *steps = realloc(recorder->frame_steps, (recorder->frame_count + 1) * sizeof *steps);
    if (steps == NULL)
        return PT_NO_MEMORY(error);
    recorder->frame_steps = steps;
    steps[recorder->frame_count++] = step;
    return (recorder->frame_count > SHORT_INDEX && time(NULL) == recorder->indexed_at) ||
           write_index(recorder, error);
}

pt_status pt_record_frame(pt_recorder *recorder, pt_error *error) {
    const uint64_t step = recorder->sim->engine.step;
    for (size_t k = 0; k < PT_FORMAT_COUNT; k++) {
        const pt_path path =
            pt_path_in(recorder->folder, PT_FRAME_FILE, (unsigned long long)step, pt_formats[k].extension);
        if ((recorder->def.formats & pt_formats[k].flag) != 0 &&
            pt_sim_export(recorder->sim, path.text, error) != PT_OK)
            return error->status;
    }
    const pt_path picture = pt_path_in(recorder->folder, PT_FRAME_FILE, (unsigned long long)step, ".png");
    if ((recorder->def.formats & PT_FORMAT_PNG) != 0 &&
        recorder->def.draw(recorder->def.draw_context, recorder->sim, picture.text, error) != PT_OK)
        return error->status;
    return pt_status_of((recorder->def.formats & PT_FORMAT_VTP) == 0 || add_to_index(recorder, step, error),
                        error);
}

/* Rows are appended and flushed one at a time, so that a run can be watched. */
pt_status pt_record_stats(pt_recorder *recorder, pt_error *error) {
    pt_stats stats;
    if (recorder->sim->scene->wall_count != recorder->wall_count)
        return pt_status_of(PT_FAIL(error, PT_BAD_INPUT,
                                    "the ball has come or gone, so the columns of " PT_STATS_FILE
                                    " no longer fit"),
                            error);
    if (pt_sim_stats(recorder->sim, &stats, error) != PT_OK)
        return error->status;
    locale_t before = pt_enter_c_locale();
    pt_write_stats_row(recorder->sim->scene, &stats, recorder->stats);
    pt_leave_c_locale(before);
    const bool written = fflush(recorder->stats) == 0 && !ferror(recorder->stats);
    return pt_status_of(written || pt_cannot_write(pt_path_in(recorder->folder, PT_STATS_FILE).text, error),
                        error);
}

pt_status pt_record_final(pt_recorder *recorder, pt_error *error) {
    return pt_sim_save(recorder->sim, pt_path_in(recorder->folder, PT_FINAL_FILE).text, error);
}

pt_status pt_recorder_close(pt_recorder *recorder, pt_error *error) {
    if (recorder == NULL)
        return PT_OK;
    bool done = recorder->indexed_count == recorder->frame_count || write_index(recorder, error);
    if (recorder->stats != NULL && fclose(recorder->stats) != 0)
        done = pt_cannot_write(pt_path_in(recorder->folder, PT_STATS_FILE).text, error);
    free(recorder->folder);
    free(recorder->frame_steps);
    free(recorder);
    return pt_status_of(done, error);
}
