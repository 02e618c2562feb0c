#include "sim/base/error.h"

#include <stdio.h>
#include <string.h>

void pt_set_error(pt_error *error, pt_status status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    error->status = status;
    vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
}

void pt_set_error_at(pt_error *error, pt_where where, const char *format, ...) {
    if (where.line > 0)
        pt_set_error(error, PT_BAD_INPUT, "%s:%zu: ", where.source, where.line);
    else
        pt_set_error(error, PT_BAD_INPUT, "%s: ", where.source);
    const size_t used = strlen(error->message);
    va_list values;
    va_start(values, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, values);
    va_end(values);
}
