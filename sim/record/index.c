/* frames.pvd, and the files of walls that it lists. */
#include "sim/io/formats.h"
#include "sim/record/recording.h"

#include <stdlib.h>

/* The index is rewritten whole, so a long one is brought up to date once a second and not at every frame. */
#define SHORT_INDEX 500U

static bool walls_ever_change(const pt_scene *scene) {
    bool change = scene->model.track_count > 0;
    for (const pt_wall_def *wall = scene->walls; wall < scene->walls + scene->wall_count; wall++)
        change |= wall->from > 0 || isfinite(wall->until);
    return change;
}

static bool walls_differ(const pt_model *model, uint64_t earlier, uint64_t later) {
    for (const pt_wall *wall = model->walls; wall < model->walls + model->wall_count; wall++) {
        const bool is_present = pt_is_during(pt_event_time(model, later), wall->from, wall->until);
        if (is_present != pt_is_during(pt_event_time(model, earlier), wall->from, wall->until))
            return true;
        if (wall->driver != PT_NO_DRIVER)
            return true;
        const pt_track *track = is_present && wall->pose != PT_STILL ? &model->tracks[wall->pose] : NULL;
        for (uint32_t k = 0; track != NULL && k < track->move_count; k++) {
            const pt_placement before = pt_placement_at(&track->moves[k], pt_model_time(model, earlier));
            const pt_placement after = pt_placement_at(&track->moves[k], pt_model_time(model, later));
            if (!pt_is_same_placement(&before, &after))
                return true;
        }
    }
    return false;
}

static pt_short_text part_name(const char *prefix, uint64_t step) {
    return pt_print(PT_PART_FILE, prefix, (unsigned long long)step);
}

static pt_short_text walls_name(const pt_scene *scene, uint64_t step) {
    return walls_ever_change(scene) ? part_name(PT_WALLS_PREFIX, step) : (pt_short_text){PT_WALLS_FILE};
}

static bool write_walls(const pt_recorder *recorder, const pt_scene *scene, uint64_t step, pt_error *error) {
    const pt_path path = pt_path_in(recorder->def.folder, "%s", walls_name(scene, step).text);
    pt_output output;
    if (!pt_begin_output(&output, path.text, error))
        return false;
    pt_write_walls_vtp(scene, step, output.stream);
    return pt_finish_output(&output, false, error);
}

static void write_entry(const pt_recorder *recorder, const pt_scene *scene, pt_indexed_frame frame,
                        FILE *stream) {
    const struct {
        bool is_written;
        const char *name;
        pt_short_text file;
    } parts[] = {
        {(recorder->def.formats & PT_FORMAT_VTP) != 0, "particles", part_name(PT_FRAME_PREFIX, frame.step)},
        {recorder->wall_count > 0, "walls", walls_name(scene, frame.walls_step)},
        {(recorder->def.formats & PT_FORMAT_CONTACTS) != 0, "contacts",
         part_name(PT_CONTACTS_PREFIX, frame.step)}};
    for (size_t k = 0, number = 0; k < PT_COUNT_OF(parts); k++)
        if (parts[k].is_written)
            fprintf(stream, "<DataSet timestep=\"%.15g\" part=\"%zu\" name=\"%s\" file=\"%s\"/>\n",
                    pt_time_at(scene, frame.step), number++, parts[k].name, parts[k].file.text);
}

bool pt_write_index(pt_recorder *recorder, const pt_scene *scene, pt_error *error) {
    const pt_path path = pt_path_in(recorder->def.folder, PT_INDEX_FILE);
    pt_output output;
    if (!pt_begin_output(&output, path.text, error))
        return false;
    fputs(PT_INDEX_START, output.stream);
    for (size_t k = 0; k < recorder->frame_count; k++)
        write_entry(recorder, scene, recorder->frames[k], output.stream);
    fputs("</Collection>\n</VTKFile>\n", output.stream);
    recorder->indexed_count = recorder->frame_count;
    recorder->indexed_at = time(NULL);
    return pt_finish_output(&output, false, error);
}

static bool list(pt_recorder *recorder, const pt_scene *scene, uint64_t step, bool reuses_walls,
                 pt_error *error) {
    const size_t count = recorder->frame_count;
    pt_indexed_frame *frames = realloc(recorder->frames, (count + 1) * sizeof *frames);
    if (frames == NULL)
        return PT_NO_MEMORY(error);
    recorder->frames = frames;
    const bool has_new_walls = count == 0 || walls_differ(&scene->model, frames[count - 1].walls_step, step);
    const bool is_written =
        reuses_walls && pt_is_in_folder(recorder->def.folder, walls_name(scene, step).text);
    if (has_new_walls && recorder->wall_count > 0 && !is_written &&
        !write_walls(recorder, scene, step, error))
        return false;
    frames[recorder->frame_count++] =
        (pt_indexed_frame){step, has_new_walls ? step : frames[count - 1].walls_step};
    return true;
}

bool pt_add_to_index(pt_recorder *recorder, const pt_scene *scene, uint64_t step, pt_error *error) {
    return list(recorder, scene, step, false, error) &&
           ((recorder->frame_count > SHORT_INDEX && time(NULL) == recorder->indexed_at) ||
            pt_write_index(recorder, scene, error));
}

static bool has_part(const pt_recorder_def *def, unsigned format, const char *prefix, uint64_t step) {
    return (def->formats & format) == 0 || pt_is_in_folder(def->folder, part_name(prefix, step).text);
}

/* Other walls can be written again, from the time alone. */
static bool lacks_driven_walls(const pt_recorder *recorder, uint64_t step) {
    return recorder->sim->scene->model.driver_count > 0 &&
           !has_part(&recorder->def, PT_INDEXED_FORMATS, PT_WALLS_PREFIX, step);
}

/* Frames may have been removed to free disk space, which is no reason to refuse the run. */
bool pt_relist_frames(pt_recorder *recorder, uint64_t first, uint64_t end, pt_error *error) {
    const pt_recorder_def *def = &recorder->def;
    if ((def->formats & PT_INDEXED_FORMATS) == 0)
        return true;
    for (uint64_t step = first; step < end; step = pt_next_recorded_step(step, def->frame_every)) {
        if (!has_part(def, PT_FORMAT_VTP, PT_FRAME_PREFIX, step) ||
            !has_part(def, PT_FORMAT_CONTACTS, PT_CONTACTS_PREFIX, step) ||
            lacks_driven_walls(recorder, step))
            recorder->info.missing_frames++;
        else if (!list(recorder, recorder->sim->scene, step, true, error))
            return false;
    }
    return pt_write_index(recorder, recorder->sim->scene, error);
}
