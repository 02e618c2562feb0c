/* Reading a whole file. */
#ifndef PT_FILE_H
#define PT_FILE_H

#include "sim/base/error.h"
#include "sim/base/text.h"

#include <limits.h>
#include <stdio.h>

typedef struct pt_bytes {
    char *data; /* followed by a NUL; the caller frees it */
    size_t size;
} pt_bytes;

/* False with errno set. */
bool pt_read_file(const char *path, pt_bytes *bytes);

/* The same, with a refusal that names the file and the cause. */
bool pt_read_input(const char *path, pt_bytes *bytes, pt_error *error);

#endif
