/* Reading back a frame that vtk.c wrote, in this release or another. */
#include "sim/base/file.h"
#include "sim/io/vtk.h"

#include <stdlib.h>

/* The XML tag of an array. Empty if there is none of that name. */
static pt_short_text tag_of(const char *xml, const char *name) {
    const char *start = strstr(xml, pt_print(" Name=\"%s\"", name).text);
    if (start == NULL)
        return (pt_short_text){""};
    while (start > xml && *start != '<')
        start--;
    return pt_print("%.*s", (int)strcspn(start, ">"), start);
}

static size_t number_after(const char *text, const char *mark) {
    const char *found = strstr(text, mark);
    return found != NULL ? strtoull(found + strlen(mark), NULL, 10) : SIZE_MAX;
}

/* NULL unless the array has the column's type and size, and is there whole. */
static const char *rows_of(const char *tag, const pt_column *column, size_t count, pt_bytes data) {
    const pt_short_text type = pt_print(" type=\"%s\"", pt_vtk_type(column->type));
    const uint64_t size = count * pt_row_size(column);
    const size_t offset = number_after(tag, " offset=\"");
    const bool is_whole = offset <= data.size && sizeof size + size <= data.size - offset &&
                          memcmp(data.data + offset, &size, sizeof size) == 0;
    return is_whole && strstr(tag, type.text) != NULL ? data.data + offset + sizeof size : NULL;
}

static bool are_flags(const char *rows, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (rows[i] != 0 && rows[i] != 1)
            return false;
    return true;
}

static bool read_columns(pt_bytes file, pt_where where, pt_particle_table *table, pt_error *error) {
    char *xml_end = strstr(file.data, PT_VTP_DATA_START);
    const size_t count = number_after(file.data, "NumberOfPoints=\"");
    if (xml_end == NULL || count > file.size || count > PT_MAX_PARTICLES ||
        strcmp(file.data + file.size - strlen(PT_VTP_END), PT_VTP_END) != 0)
        return PT_REFUSE_AT(error, where, "is cut off, or is not a frame as a run writes it");
    char *start = xml_end + strlen(PT_VTP_DATA_START);
    const pt_bytes data = {start, (size_t)(file.data + file.size - start)};
    *xml_end = '\0';
    table->count = count;
    table->particles = calloc(count + 1, sizeof *table->particles);
    if (table->particles == NULL)
        return PT_NO_MEMORY(error);
    for (size_t k = 0; k < pt_column_count; k++) {
        const pt_column_def *def = &pt_columns[k];
        const pt_short_text tag = tag_of(file.data, def->column.name);
        if (def->set == NULL || (tag.text[0] == '\0' && k >= PT_MEMBER_COLUMNS))
            continue;
        const char *rows = rows_of(tag.text, &def->column, count, data);
        if (rows == NULL || (k == PT_FROZEN_COLUMN && !are_flags(rows, count)))
            return PT_REFUSE_AT(error, where, "its array '%s' is missing, or is not as a run writes it",
                                def->column.name);
        if (!def->set(def, table, rows))
            return PT_NO_MEMORY(error);
    }
    return true;
}

bool pt_read_vtp(const char *path, pt_particle_table *table, pt_error *error) {
    pt_bytes file;
    if (!pt_read_input(path, &file, error))
        return false;
    const bool done = read_columns(file, (pt_where){path, 0}, table, error);
    free(file.data);
    return done;
}
