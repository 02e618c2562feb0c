/* The figures of a scene's `results`. They are taken from the text of stats.csv, so a run that was resumed
 * gives those of one that was not. */
#include "sim/record/recording.h"
#include "sim/scene/results.h"

#include <errno.h>
#include <stdlib.h>

#define TIME_COLUMN 1
#define STEPS_OF_SLACK 0.501 /* a run's length is rounded to whole steps, and a row's time to its digits */

typedef struct tally {
    const pt_result_def *def;
    size_t column, over;
    pt_until unless, once;
    bool is_void;        /* `unless` held in a row that counts */
    bool has_held;       /* `once` did */
    double slack;        /* in seconds */
    double began, ended; /* the times of the first row and of the latest; NaN before any */
    bool has_rows;       /* from `from` on */
    double value;        /* of `last` and `peak` */
    double sum, divisor; /* of `mean` */
} tally;

static bool read_condition(const pt_node *node, const char *header, pt_until *condition, pt_error *error) {
    return node == NULL || pt_read_until(node->text, node->where, header, condition, error);
}

static bool find_columns(const char *header, tally *sums, pt_error *error) {
    const pt_result_def *def = sums->def;
    return pt_find_stats_column(def->column, header, &sums->column, error) &&
           (def->over == NULL || pt_find_stats_column(def->over, header, &sums->over, error)) &&
           read_condition(def->unless, header, &sums->unless, error) &&
           read_condition(def->once, header, &sums->once, error);
}

bool pt_check_results(const pt_scene *scene, const char *header, pt_error *error) {
    for (uint32_t k = 0; k < scene->result_count; k++)
        if (!find_columns(header, &(tally){.def = &scene->results[k]}, error))
            return false;
    return true;
}

/* In a mean, a row stands for the time since the row before, as a wall's mean load does. */
static void add_row(tally *sums, const char *row) {
    const pt_result_def *def = sums->def;
    const double time = pt_number_in(row, TIME_COLUMN);
    const double seconds = isnan(sums->ended) ? 0 : time - fmax(sums->ended, def->from);
    sums->began = fmin(sums->began, time);
    sums->ended = time;
    if (def->kind == PT_RESULT_MEAN ? seconds <= 0 : time < def->from - sums->slack)
        return;
    sums->has_rows = true;
    sums->is_void = pt_holds_in(&sums->unless, row) || (sums->is_void && def->kind != PT_RESULT_LAST);
    sums->has_held |= def->once == NULL || pt_holds_in(&sums->once, row);
    const double above = def->factor * pt_number_in(row, sums->column);
    const double below = def->over != NULL ? pt_number_in(row, sums->over) : 1;
    if (def->kind == PT_RESULT_LAST) {
        sums->value = above / below;
    } else if (def->kind == PT_RESULT_PEAK) {
        sums->value = isfinite(above / below) ? fmax(sums->value, above / below) : sums->value;
    } else if (!isnan(above) && !isnan(below)) {
        sums->sum += above * seconds;
        sums->divisor += below * seconds;
        sums->value = sums->sum / sums->divisor;
    }
}

static bool add_rows(const char *path, tally *sums, pt_error *error) {
    FILE *stream = fopen(path, "rbe");
    if (stream == NULL)
        return PT_REFUSE_AT(error, ((pt_where){path, 0}), "cannot be read for the results: %s",
                            strerror(errno));
    pt_bytes line = {0};
    const bool has_header = pt_read_row(stream, &line);
    const bool done = has_header && find_columns(line.data, sums, error);
    while (done && pt_read_row(stream, &line))
        add_row(sums, line.data);
    const bool is_whole = !ferror(stream) && !isnan(sums->ended);
    free(line.data);
    fclose(stream);
    if (has_header && !done)
        return false;
    return is_whole || PT_REFUSE_AT(error, ((pt_where){path, 0}), "has no rows to take the results from");
}

pt_status pt_scene_result(const pt_scene *scene, size_t index, const char *folder, pt_result *result,
                          pt_error *error) {
    if (index >= scene->result_count)
        return pt_status_of(PT_FAIL(error, PT_BAD_INPUT, "the scene has no result %zu", index), error);
    const pt_result_def *def = &scene->results[index];
    tally sums = {
        .def = def, .slack = STEPS_OF_SLACK * scene->model.dt, .began = NAN, .ended = NAN, .value = NAN};
    if (!add_rows(pt_path_in(folder, PT_STATS_FILE).text, &sums, error))
        return error->status;
    sums.is_void |= sums.has_rows && !sums.has_held;
    const double value = sums.value / (def->area > 0 ? def->area * pt_tile_count(scene) : 1);
    *result =
        (pt_result){.name = def->name,
                    .unit = def->unit,
                    .value = isfinite(value) && !sums.is_void ? value + 0.0 : NAN, /* no negative zero */
                    .why_void = sums.is_void ? def->reason : NULL,
                    .is_too_early = !sums.has_rows,
                    .seconds_needed = fmax(0, def->from - sums.began)};
    return PT_OK;
}
