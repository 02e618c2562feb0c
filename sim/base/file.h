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

#define PT_MAX_FILE_BYTES ((size_t)256 << 30)

/* The most bytes that a file with this start may have. */
typedef size_t pt_size_limit(pt_bytes start);
pt_size_limit pt_any_file_limit;

/* A pipe will do. False with errno set; after EFBIG, `bytes->size` is the limit that was passed. */
bool pt_read_file_within(const char *path, pt_size_limit *limit, pt_bytes *bytes);

/* For a file of any kind, with a refusal that names the file and the cause. */
bool pt_read_input(const char *path, pt_bytes *bytes, pt_error *error);

/* In words, from the errno and the bytes of a read that failed. */
pt_short_text pt_why_unread(int cause, pt_bytes bytes);

/* 0 for a pipe, or a file that is missing. */
size_t pt_file_size(const char *path);

/* By whatever paths. Either may be NULL. */
bool pt_is_same_file(const char *a, const char *b);

#endif
