#include "sim/base/file.h"

#include "sim/base/pages.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool pt_read_file(const char *path, pt_bytes *bytes) {
    *bytes = (pt_bytes){0};
    FILE *file = fopen(path, "rb");
    if (file == NULL)
        return false;
    bool whole = false;
    for (size_t room = 1 << 16; !whole; room *= 2) {
        char *grown = realloc(bytes->data, room + 1);
        if (grown == NULL)
            break;
        pt_advise_huge_pages(grown, room + 1);
        bytes->data = grown;
        bytes->size += fread(grown + bytes->size, 1, room - bytes->size, file);
        grown[bytes->size] = '\0';
        if (ferror(file))
            break;
        whole = bytes->size < room;
    }
    const int cause = errno;
    fclose(file);
    if (!whole) {
        free(bytes->data);
        *bytes = (pt_bytes){0};
    }
    errno = cause;
    return whole;
}

bool pt_read_input(const char *path, pt_bytes *bytes, pt_error *error) {
    return pt_read_file(path, bytes) ||
           PT_REFUSE_AT(error, ((pt_where){path, 0}), "cannot be read: %s", strerror(errno));
}

bool pt_cannot_write(const char *path, pt_error *error) {
    return PT_FAIL(error, PT_FAILED, "cannot write %s: %s", path, strerror(errno));
}

bool pt_begin_output(pt_output *output, const char *path, pt_error *error) {
    output->path = path;
    errno = ENAMETOOLONG;
    const bool fits = snprintf(output->partial_path, PATH_MAX, "%s.partial", path) < PATH_MAX;
    output->stream = fits ? fopen(output->partial_path, "wb") : NULL;
    if (output->stream == NULL)
        return pt_cannot_write(path, error);
    output->locale_before = pt_enter_c_locale();
    return true;
}

bool pt_finish_output(pt_output *output, bool durable, pt_error *error) {
    FILE *stream = output->stream;
    bool done = fflush(stream) == 0 && !ferror(stream) && (!durable || fsync(fileno(stream)) == 0);
    done = fclose(stream) == 0 && done && rename(output->partial_path, output->path) == 0;
    if (!done) {
        pt_cannot_write(output->path, error);
        remove(output->partial_path);
    }
    pt_leave_c_locale(output->locale_before);
    return done;
}

void pt_abandon_output(pt_output *output) {
    fclose(output->stream);
    remove(output->partial_path);
    pt_leave_c_locale(output->locale_before);
}
