#include "sim/io/tables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool read_table(pt_owned_table *read, const char *path, pt_error *error) {
    const char *extension = strrchr(path, '.');
    const bool is_vtp = extension != NULL && strcasecmp(extension, ".vtp") == 0;
    read->table.time = NAN;
    return pt_read_input(path, &read->file, error) &&
           (is_vtp ? pt_read_vtp_table : pt_read_csv_table)(read, path, error);
}

pt_status pt_table_read(const char *path, pt_table **table, pt_error *error) {
    pt_owned_table *read = calloc(1, sizeof *read);
    locale_t before = pt_enter_c_locale();
    const bool done = (read != NULL || PT_NO_MEMORY(error)) && read_table(read, path, error);
    pt_leave_c_locale(before);
    *table = done ? &read->table : NULL;
    if (!done)
        pt_table_free((pt_table *)read);
    return pt_status_of(done, error);
}

void pt_table_free(pt_table *table) {
    pt_owned_table *read = (pt_owned_table *)table;
    if (read == NULL)
        return;
    pt_arena_free(&read->arena);
    free(read->file.data);
    free(read);
}
