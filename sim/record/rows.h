/* What stats.csv and the logs of sinks share: they grow by whole rows, and a resumed run reads them back. */
#ifndef PT_ROWS_H
#define PT_ROWS_H

#include "sim/base/text_stream.h"
#include "sim/yaml/tree.h"

/* All of them, or none. */
bool pt_append_rows(int file, const char *path, pt_bytes rows, pt_error *error);

/* As getline, but false for a line that is not whole. */
bool pt_read_row(FILE *stream, pt_bytes *line);

/* The rest of a row from one of its cells on, which must follow only numbers. Empty past the last. */
const char *pt_cell_in(const char *row, size_t column);
double pt_number_in(const char *row, size_t column); /* NaN if that cell has none */

/* Cuts the next heading from a line, as it would be typed: with no quotes, and no apostrophe against
 * spreadsheets. NULL after the last. */
char *pt_take_heading(char **cursor);

/* By the name that a user would type. */
bool pt_find_stats_column(const pt_node *typed, const char *header, size_t *column, pt_error *error);

/* Reads the first line, and refuses any other than this. */
bool pt_check_header(FILE *stream, const char *path, const char *header, pt_error *error);

bool pt_refuse_changed(const char *path, size_t line, const char *lack, pt_error *error);

#endif
