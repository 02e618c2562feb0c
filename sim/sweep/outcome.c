/* What a case gave. It is read from its folder, so one that ended in an earlier process gives the same. */
#include "sim/record/recording.h"
#include "sim/record/stats_row.h"
#include "sim/sweep/sweep.h"

#include <errno.h>
#include <stdlib.h>

static bool keep_row(pt_case *one, const char *row, pt_error *error) {
    one->stats = one->layout->stats;
    if (!pt_parse_stats(row, &one->arena, &one->stats, error))
        return false;
    one->last_row = pt_arena_print(&one->arena, "%s", row);
    return one->last_row != NULL || PT_NO_MEMORY(error);
}

bool pt_read_last_row(pt_case *one, const pt_scene *scene, const char *until, pt_error *error) {
    const pt_path path = pt_path_in(one->folder, PT_STATS_FILE);
    pt_until condition = {0};
    one->last_row = NULL;
    if (!pt_find_named_columns(scene, until, &condition, error))
        return false;
    FILE *stream = fopen(path.text, "rbe");
    if (stream == NULL)
        return PT_FAIL(error, PT_FAILED, "cannot read %s: %s", path.text, strerror(errno));
    pt_bytes lines[2] = {{0}};
    size_t count = 0;
    for (; pt_read_row(stream, &lines[count % 2]); count++)
        pt_judge_row(&condition, lines[count % 2].data);
    one->has_met_until = condition.is_met;
    const bool done = count < 2 || keep_row(one, lines[(count - 1) % 2].data, error);
    free(lines[0].data);
    free(lines[1].data);
    fclose(stream);
    return done;
}

static bool copy_text(pt_arena *arena, const char **text) {
    return *text == NULL || (*text = pt_arena_print(arena, "%s", *text)) != NULL;
}

static void warn_if_none(pt_case *one, const pt_result *result) {
    char text[1024];
    if (result->is_too_early)
        snprintf(text, sizeof text,
                 "there is no '%s', as the run ended too soon; it needs a --time above %.9g", result->name,
                 result->seconds_needed);
    else if (result->why_void != NULL)
        snprintf(text, sizeof text, "there is no '%s', as %s", result->name, result->why_void);
    else
        return;
    pt_note_warning(one, text);
}

bool pt_read_results(pt_case *one, const pt_scene *scene, pt_error *error) {
    pt_result *results = pt_arena_take(&one->arena, scene->result_count, sizeof *results);
    if (results == NULL)
        return PT_NO_MEMORY(error);
    for (size_t k = 0; k < scene->result_count; k++) {
        pt_result *result = &results[k];
        if (pt_scene_result(scene, k, one->folder, result, error) != PT_OK)
            return false;
        result->name = one->layout->result_names[k];
        if (!copy_text(&one->arena, &result->unit) || !copy_text(&one->arena, &result->why_void))
            return PT_NO_MEMORY(error);
        warn_if_none(one, result);
    }
    one->results = results;
    return true;
}
