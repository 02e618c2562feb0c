/* Inside the library, a function that can fail returns false and fills the error. */
#ifndef PT_ERROR_H
#define PT_ERROR_H

#include "sim/particles.h"

#include <stdarg.h>

#define PT_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define PT_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Where some input came from. Line 0 means that the source has no lines, as with an option. */
typedef struct pt_where {
    const char *source;
    size_t line;
} pt_where;

void pt_set_error(pt_error *error, pt_status status, const char *format, ...) PT_PRINTF(3);
void pt_set_error_at(pt_error *error, pt_where where, const char *format, ...) PT_PRINTF(3);

/* Macros, so that compilers and analysers see the false. */
#define PT_FAIL(error, status, ...) (pt_set_error(error, status, __VA_ARGS__), false)
#define PT_REFUSE_AT(error, where, ...) (pt_set_error_at(error, where, __VA_ARGS__), false)
#define PT_NO_MEMORY(error) PT_FAIL(error, PT_FAILED, "out of main memory")

static inline pt_status pt_status_of(bool done, const pt_error *error) {
    return done ? PT_OK : error->status;
}

#endif
