/* Text that is put together in memory, with decimal points. It must not move meanwhile. */
#ifndef PT_TEXT_STREAM_H
#define PT_TEXT_STREAM_H

#include "sim/base/file.h"

typedef struct pt_text_stream {
    FILE *stream;
    pt_bytes text; /* the caller frees it, even after a failure */
    locale_t locale_before;
} pt_text_stream;

bool pt_open_text_stream(pt_text_stream *text, pt_error *error);
bool pt_close_text_stream(pt_text_stream *text, pt_error *error);

#endif
