/* Reading a run's own files back, as named columns. */
#ifndef PT_IO_TABLES_H
#define PT_IO_TABLES_H

#include "sim/base/arena.h"
#include "sim/base/file.h"

typedef struct pt_owned_table {
    pt_table table; /* first, since it is what the caller gets */
    pt_bytes file;  /* a reader may change it, and point into it */
    pt_arena arena;
} pt_owned_table;

bool pt_read_csv_table(pt_owned_table *read, const char *path, pt_error *error);
bool pt_read_vtp_table(pt_owned_table *read, const char *path, pt_error *error);

#endif
