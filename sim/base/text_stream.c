#include "sim/base/text_stream.h"

bool pt_open_text_stream(pt_text_stream *text, pt_error *error) {
    text->text = (pt_bytes){0};
    text->stream = open_memstream(&text->text.data, &text->text.size);
    if (text->stream == NULL)
        return PT_NO_MEMORY(error);
    text->locale_before = pt_enter_c_locale();
    return true;
}

bool pt_close_text_stream(pt_text_stream *text, pt_error *error) {
    pt_leave_c_locale(text->locale_before);
    const bool whole = !ferror(text->stream);
    return (fclose(text->stream) == 0 && whole && text->text.data != NULL) || PT_NO_MEMORY(error);
}
