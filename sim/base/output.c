#include "sim/base/output.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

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
