/* Inside the renderer, a function that can fail returns false and fills the error. */
#ifndef PT_RENDER_ERRORS_H
#define PT_RENDER_ERRORS_H

#include "sim/particles.h"

#include <stdio.h>

#define PT_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define PT_FAIL(error, cause, ...)                                                                           \
    ((error)->status = (cause), snprintf((error)->message, sizeof(error)->message, __VA_ARGS__), false)
#define PT_NO_MEMORY(error) PT_FAIL(error, PT_FAILED, "out of main memory")

static inline pt_status pt_status_of(bool done, const pt_error *error) {
    return done ? PT_OK : error->status;
}

#endif
