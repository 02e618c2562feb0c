/* A run's own VTP as columns. */
#include "sim/base/column.h"
#include "sim/io/tables.h"
#include "sim/io/vtk_arrays.h"

#include <stdlib.h>

#define MOST_ARRAYS 64U

static const char *name_in(pt_arena *arena, const char *tag) {
    const char *name = strstr(tag, " Name=\"");
    name = name != NULL ? name + strlen(" Name=\"") : "";
    return pt_arena_print(arena, "%.*s", (int)strcspn(name, "\""), name);
}

static bool find_array(const char *tag, pt_bytes data, pt_column *column) {
    const size_t offset = pt_vtk_number(tag, " offset=\"");
    uint64_t size = 0;
    column->width = pt_vtk_number(tag, " NumberOfComponents=\"");
    if (data.size < sizeof size || offset > data.size - sizeof size || column->width < 1 ||
        column->width > PT_MAX_COLUMN_WIDTH)
        return false;
    memcpy(&size, data.data + offset, sizeof size);
    for (column->type = 0; size <= data.size && column->type <= PT_FLOAT64; column->type++) {
        column->count = size / pt_row_size(column);
        column->data = pt_vtk_rows(tag, column, column->count, data);
        if (column->data != NULL)
            return true;
    }
    return false;
}

/* Each is spelt as the numbers of its bytes and a 0. False if there is no memory. */
static bool read_names(pt_arena *arena, const char *xml, pt_table_column *column) {
    const char *at = strstr(xml, pt_print(" Name=\"%s_names\"", column->column.name).text);
    at = at != NULL ? strchr(at, '>') : NULL;
    if (at == NULL)
        return true;
    const size_t most = strcspn(at++, "<");
    char *letters = pt_arena_take(arena, most, 1);
    const char **names = pt_arena_take(arena, most, sizeof *names);
    if (letters == NULL || names == NULL)
        return false;
    column->names = names;
    names[0] = letters;
    for (char *end = NULL;; at = end) {
        *letters = (char)strtol(at, &end, 10);
        if (end == at)
            return true;
        if (*letters++ == '\0')
            names[++column->name_count] = letters;
    }
}

/* In the file they lie at any byte. False if there is no memory. */
static bool align(pt_arena *arena, pt_column *column) {
    if ((uintptr_t)column->data % pt_type_size(column->type) == 0)
        return true;
    void *copy = pt_arena_take(arena, column->count, pt_row_size(column));
    column->data = copy != NULL ? memcpy(copy, column->data, column->count * pt_row_size(column)) : NULL;
    return copy != NULL;
}

bool pt_read_vtp_table(pt_owned_table *read, const char *path, pt_error *error) {
    const pt_where where = {path, 0};
    const char *xml = read->file.data;
    pt_bytes data;
    if (!pt_split_vtk(read->file, &data))
        return PT_REFUSE_AT(error, where, PT_NOT_A_FRAME);
    pt_table_column *columns = pt_arena_take(&read->arena, MOST_ARRAYS, sizeof *columns);
    if (columns == NULL)
        return PT_NO_MEMORY(error);
    const char *time = strstr(xml, " Name=\"TimeValue\"");
    time = time != NULL ? strchr(time, '>') : NULL;
    read->table = (pt_table){0, columns, time != NULL ? strtod(time + 1, NULL) : NAN};

    /* The arrays after the points only say which points make each cell. */
    const char *end = strstr(xml, "</Points>");
    const char *at = strstr(xml, "<Piece ");
    if (end == NULL || at == NULL)
        return PT_REFUSE_AT(error, where, PT_NOT_A_FRAME);
    while ((at = strstr(at + 1, "<DataArray ")) != NULL && at < end) {
        const pt_short_text tag = pt_print("%.*s", (int)strcspn(at, ">"), at);
        pt_table_column column = {.column = {name_in(&read->arena, tag.text), .unit = ""}};
        if (column.column.name == NULL)
            return PT_NO_MEMORY(error);
        if (read->table.column_count == MOST_ARRAYS || !find_array(tag.text, data, &column.column))
            return PT_REFUSE_AT(error, where, "its array '%s' is not as a run writes it", column.column.name);
        if (!align(&read->arena, &column.column) || !read_names(&read->arena, xml, &column))
            return PT_NO_MEMORY(error);
        columns[read->table.column_count++] = column;
    }
    return true;
}
