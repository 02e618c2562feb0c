/* Writing a file so that it appears whole or not at all. */
#ifndef PT_OUTPUT_H
#define PT_OUTPUT_H

#include "sim/base/error.h"
#include "sim/base/text.h"

#include <limits.h>
#include <stdio.h>

typedef struct pt_output {
    FILE *stream;
    const char *path;
    char partial_path[PATH_MAX];
    locale_t locale_before;
} pt_output;

bool pt_begin_output(pt_output *output, const char *path, pt_error *error);

/* Reports any write that failed on the way. A durable file is on the disk before it takes its name. */
bool pt_finish_output(pt_output *output, bool durable, pt_error *error);

void pt_abandon_output(pt_output *output);

bool pt_cannot_write(const char *path, pt_error *error);

#endif
