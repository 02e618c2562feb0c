#include "sim/base/file.h"

#include "sim/base/pages.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define FIRST_BYTES ((size_t)1 << 16)
#define MOST_FROM_A_DEVICE ((size_t)1 << 24) /* a terminal gives less, and most others never end */

size_t pt_any_file_limit(pt_bytes start) {
    (void)start;
    return PT_MAX_FILE_BYTES;
}

/* Until it has `capacity` bytes, or the file ends. */
static bool read_up_to(FILE *file, size_t capacity, pt_bytes *bytes) {
    char *grown = realloc(bytes->data, capacity + 1);
    if (grown == NULL)
        return false;
    pt_advise_huge_pages(grown, capacity + 1);
    bytes->data = grown;
    bytes->size += fread(grown + bytes->size, 1, capacity - bytes->size, file);
    grown[bytes->size] = '\0';
    return !ferror(file);
}

static size_t lesser(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool read_stream(FILE *file, pt_size_limit *limit, pt_bytes *bytes) {
    struct stat status;
    size_t capacity = FIRST_BYTES;
    if (fstat(fileno(file), &status) != 0 || !read_up_to(file, capacity, bytes))
        return false;
    const size_t most = lesser(limit(*bytes), S_ISCHR(status.st_mode) ? MOST_FROM_A_DEVICE : SIZE_MAX);
    const size_t known = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    while (bytes->size == capacity && bytes->size <= most && known <= most) {
        /* One byte more than is there shows the end. */
        capacity = known >= capacity ? known + 1 : lesser(capacity + capacity / 4, most + 1);
        if (!read_up_to(file, capacity, bytes))
            return false;
    }
    if (bytes->size <= most && known <= most)
        return true;
    bytes->size = most;
    errno = EFBIG;
    return false;
}

bool pt_read_file_within(const char *path, pt_size_limit *limit, pt_bytes *bytes) {
    *bytes = (pt_bytes){0};
    FILE *file = fopen(path, "rb");
    if (file == NULL)
        return false;
    const bool whole = read_stream(file, limit, bytes);
    const int cause = errno;
    fclose(file);
    if (!whole) {
        free(bytes->data);
        *bytes = (pt_bytes){NULL, cause == EFBIG ? bytes->size : 0};
    }
    errno = cause;
    return whole;
}

pt_short_text pt_why_unread(int cause, pt_bytes bytes) {
    if (cause != EFBIG)
        return pt_print("%s", strerror(cause));
    return pt_print("it is larger than the limit of %zu MiB%s", bytes.size >> 20,
                    bytes.size == MOST_FROM_A_DEVICE ? " for a device" : "");
}

bool pt_read_input(const char *path, pt_bytes *bytes, pt_error *error) {
    if (pt_read_file_within(path, pt_any_file_limit, bytes))
        return true;
    return errno == ENOMEM ? PT_FAIL(error, PT_FAILED, "%s: out of main memory; reading it needs %s", path,
                                     pt_format_memory((double)pt_file_size(path)).text)
                           : PT_REFUSE_AT(error, ((pt_where){path, 0}), "cannot be read: %s",
                                          pt_why_unread(errno, *bytes).text);
}

size_t pt_file_size(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
}

bool pt_is_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return a != NULL && b != NULL && stat(a, &first) == 0 && stat(b, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}
