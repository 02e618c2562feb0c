#include "sim/base/file.h"

#include "sim/base/pages.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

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
