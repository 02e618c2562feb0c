/* Writing a file so that it appears whole or not at all. */
#ifndef PT_OUTPUT_H
#define PT_OUTPUT_H

#include "sim/base/error.h"
#include "sim/base/text.h"

#include <limits.h>
#include <stdio.h>

/* Ends a file's name until it is whole. */
#define PT_PARTIAL ".partial"

/* It must not move between its beginning and its end. */
typedef struct pt_output {
    FILE *stream;
    const char *path;
    char partial_path[PATH_MAX];
    int file;
    int failure;   /* the errno of the first write that failed */
    uint64_t size; /* counted on after a failure, to say how much space it needs */
    locale_t locale_before;
} pt_output;

bool pt_begin_output(pt_output *output, const char *path, pt_error *error);

/* Reports any write that failed on the way. A durable file is on the disk before it takes its name. */
bool pt_finish_output(pt_output *output, bool durable, pt_error *error);

void pt_abandon_output(pt_output *output);

/* False with errno set, as is the next. */
bool pt_write_all(int file, const char *data, size_t size);

/* Puts a file, or a folder's list of names, on the disk. */
bool pt_sync(const char *path);

/* These give errno as the cause. For lack of space, the second adds what is needed and what is free. */
bool pt_cannot_write(const char *path, pt_error *error);
bool pt_cannot_store(const char *path, uint64_t size, pt_error *error);

#endif
