/* The lines of stats.csv, as text and as names and numbers. */
#ifndef PT_STATS_ROW_H
#define PT_STATS_ROW_H

#include "sim/base/arena.h"
#include "sim/base/file.h"

/* The header, if there are no values. Free the line either way. */
bool pt_format_stats_line(const pt_scene *scene, const pt_stats *values, pt_bytes *line, pt_error *error);

/* Fills all but the values. */
bool pt_name_stats(const pt_scene *scene, pt_arena *arena, pt_stats_row *row, pt_error *error);

/* Fills the values of a row that has its names. */
bool pt_parse_stats(const char *line, pt_arena *arena, pt_stats_row *row, pt_error *error);

#endif
