#include "sim/csv/text.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

/* A spreadsheet's "Unicode text". What cannot be converted stays, and is refused for its NULs. */
static void convert_utf16(pt_bytes *file) {
    if (strncmp(file->data, "\xFF\xFE", 2) != 0 && strncmp(file->data, "\xFE\xFF", 2) != 0)
        return;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return;
    pt_bytes from = *file;
    size_t room = 2 * file->size;
    char *text = calloc(room + 1, 1);
    char *end = text;
    if (text != NULL && iconv(converter, &from.data, &from.size, &end, &room) == 0) {
        free(file->data);
        *file = (pt_bytes){text, (size_t)(end - text)};
    } else {
        free(text);
    }
    iconv_close(converter);
}

bool pt_start_csv(pt_bytes *file, const char *path, pt_csv_cursor *cursor, pt_error *error) {
    convert_utf16(file);
    const bool has_byte_order_mark = strncmp(file->data, "\uFEFF", 3) == 0;
    *cursor = (pt_csv_cursor){.text = file->data + (has_byte_order_mark ? 3 : 0), .line = 1};
    return strlen(file->data) == file->size ||
           PT_REFUSE_AT(error, ((pt_where){path, 1}), "is not UTF-8 text; save it as CSV with that encoding");
}
