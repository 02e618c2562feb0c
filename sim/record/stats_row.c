#include "sim/record/stats_row.h"

#include "sim/record/rows.h"
#include "sim/run/sim.h"

#include <stdlib.h>

typedef struct owned_row {
    pt_stats_row row;
    pt_arena arena;
} owned_row;

bool pt_format_stats_line(const pt_scene *scene, const pt_stats *values, pt_bytes *line, pt_error *error) {
    pt_text_stream text;
    if (!pt_open_text_stream(&text, error))
        return false;
    pt_write_stats_line(scene, values, text.stream);
    const bool done = pt_close_text_stream(&text, error);
    *line = text.text;
    return done;
}

static bool split_header(const pt_scene *scene, const char *header, pt_arena *arena, pt_stats_row *row) {
    const size_t count = pt_mark_counts_in_stats(scene, NULL);
    char *cursor = pt_arena_print(arena, "%s", header);
    const char **names = pt_arena_take(arena, count, sizeof *names);
    bool *are_counts = pt_arena_take(arena, count, sizeof *are_counts);
    if (cursor == NULL || names == NULL || are_counts == NULL)
        return false;
    pt_mark_counts_in_stats(scene, are_counts);
    for (size_t k = 0; k < count; k++)
        names[k] = pt_take_heading(&cursor);
    *row = (pt_stats_row){count, names, NULL, are_counts};
    return true;
}

bool pt_name_stats(const pt_scene *scene, pt_arena *arena, pt_stats_row *row, pt_error *error) {
    pt_bytes header = {0};
    const bool done = pt_format_stats_line(scene, NULL, &header, error) &&
                      (split_header(scene, header.data, arena, row) || PT_NO_MEMORY(error));
    free(header.data);
    return done;
}

bool pt_parse_stats(const char *line, pt_arena *arena, pt_stats_row *row, pt_error *error) {
    double *values = pt_arena_take(arena, row->count, sizeof *values);
    if (values == NULL)
        return PT_NO_MEMORY(error);
    for (size_t k = 0; k < row->count; k++, line = pt_cell_in(line, 1))
        values[k] = pt_number_in(line, 0);
    row->values = values;
    return true;
}

static bool read_row(pt_sim *sim, owned_row *owned, pt_error *error) {
    pt_stats values;
    pt_bytes line = {0};
    const bool done = pt_sim_stats(sim, &values, error) == PT_OK &&
                      pt_format_stats_line(sim->scene, &values, &line, error) &&
                      pt_name_stats(sim->scene, &owned->arena, &owned->row, error) &&
                      pt_parse_stats(line.data, &owned->arena, &owned->row, error);
    free(line.data);
    return done;
}

pt_status pt_sim_stats_row(pt_sim *sim, pt_stats_row **row, pt_error *error) {
    owned_row *owned = calloc(1, sizeof *owned);
    *row = (pt_stats_row *)owned;
    if ((owned != NULL || PT_NO_MEMORY(error)) && read_row(sim, owned, error))
        return PT_OK;
    pt_stats_row_free(*row);
    *row = NULL;
    return error->status;
}

void pt_stats_row_free(pt_stats_row *row) {
    if (row != NULL)
        pt_arena_free(&((owned_row *)row)->arena);
    free(row);
}
