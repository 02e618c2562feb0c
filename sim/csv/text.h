/* The text of a CSV, in the encodings that spreadsheets save. */
#ifndef PT_CSV_TEXT_H
#define PT_CSV_TEXT_H

#include "sim/base/file.h"
#include "sim/csv/rows.h"

/* Turns the file into UTF-8, and puts the cursor at its first line. */
bool pt_start_csv(pt_bytes *file, const char *path, pt_csv_cursor *cursor, pt_error *error);

#endif
