#define _GNU_SOURCE /* NOLINT: the C library's own switch, for fopencookie */
#include "sim/base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

static const char *folder_of(const char *path, char copy[PATH_MAX]) {
    snprintf(copy, PATH_MAX, "%s", path);
    return dirname(copy);
}

static pt_short_text format_bytes(double bytes) {
    static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < PT_COUNT_OF(units); unit++)
        bytes /= 1000;
    return pt_print("%.3g %s", bytes, units[unit]);
}

bool pt_cannot_write(const char *path, pt_error *error) {
    return PT_FAIL(error, PT_FAILED, "cannot write %s: %s", path, strerror(errno));
}

bool pt_cannot_store(const char *path, uint64_t size, pt_error *error) {
    const int cause = errno;
    char copy[PATH_MAX];
    struct statvfs disk;
    pt_cannot_write(path, error);
    if (cause == ENOSPC || cause == EDQUOT || cause == EFBIG)
        pt_append(error->message, sizeof error->message, "; it needs %s", format_bytes((double)size).text);
    if (cause == ENOSPC && statvfs(folder_of(path, copy), &disk) == 0)
        pt_append(error->message, sizeof error->message, ", with %s free",
                  format_bytes((double)disk.f_bavail * (double)disk.f_frsize).text);
    return false;
}

bool pt_write_all(int file, const char *data, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(file, data + done, size - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

/* EINVAL comes from a file system that has no such thing. */
static bool sync_file(int file) {
    return fsync(file) == 0 || errno == EINVAL;
}

bool pt_sync(const char *path) {
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    const bool done = file >= 0 && sync_file(file);
    const int cause = errno;
    if (file >= 0)
        close(file);
    errno = cause;
    return done;
}

static void note_failure(pt_output *output, bool done) {
    if (!done && output->failure == 0)
        output->failure = errno;
}

static ssize_t write_counted(void *context, const char *data, size_t size) {
    pt_output *output = context;
    output->size += size;
    note_failure(output, output->failure != 0 || pt_write_all(output->file, data, size));
    return (ssize_t)size;
}

bool pt_begin_output(pt_output *output, const char *path, pt_error *error) {
    *output = (pt_output){.path = path};
    errno = ENAMETOOLONG;
    const bool fits = snprintf(output->partial_path, PATH_MAX, "%s" PT_PARTIAL, path) < PATH_MAX;
    output->file = fits ? open(output->partial_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666) : -1;
    if (output->file < 0)
        return pt_cannot_write(path, error);
    output->stream = fopencookie(output, "w", (cookie_io_functions_t){.write = write_counted});
    if (output->stream == NULL) {
        close(output->file);
        remove(output->partial_path);
        return PT_NO_MEMORY(error);
    }
    output->locale_before = pt_enter_c_locale();
    return true;
}

bool pt_finish_output(pt_output *output, bool durable, pt_error *error) {
    const bool is_whole = !ferror(output->stream);
    note_failure(output, fclose(output->stream) == 0 && is_whole);
    note_failure(output, output->failure != 0 || !durable || sync_file(output->file));
    note_failure(output, close(output->file) == 0);
    note_failure(output, output->failure != 0 || rename(output->partial_path, output->path) == 0);
    pt_leave_c_locale(output->locale_before);
    if (output->failure != 0) {
        remove(output->partial_path);
        errno = output->failure;
        return pt_cannot_store(output->path, output->size, error);
    }
    /* The file is whole either way, and a folder that may be written need not be one that may be read. */
    char copy[PATH_MAX];
    if (durable)
        (void)pt_sync(folder_of(output->path, copy));
    return true;
}

void pt_abandon_output(pt_output *output) {
    fclose(output->stream);
    close(output->file);
    remove(output->partial_path);
    pt_leave_c_locale(output->locale_before);
}
