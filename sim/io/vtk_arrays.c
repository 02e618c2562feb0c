#include "sim/io/vtk_arrays.h"

#include <stdlib.h>

const char *pt_vtk_type(pt_type type) {
    static const char *const names[] = {
        [PT_UINT8] = "UInt8",   [PT_INT32] = "Int32",     [PT_UINT32] = "UInt32",  [PT_INT64] = "Int64",
        [PT_UINT64] = "UInt64", [PT_FLOAT32] = "Float32", [PT_FLOAT64] = "Float64"};
    return names[type];
}

void pt_begin_vtk_fields(const char *name, double value, FILE *stream) {
    fprintf(stream,
            "<FieldData>\n<DataArray type=\"Float64\" Name=\"%s\" NumberOfTuples=\"1\" "
            "format=\"ascii\">%.15g</DataArray>\n",
            name, value);
}

void pt_declare_vtk_arrays(const pt_vtk_array *arrays, size_t count, FILE *stream) {
    const pt_vtk_array *last = &arrays[count - 1];
    size_t offset = 0;
    for (const pt_vtk_array *array = arrays; array <= last; array++) {
        const pt_column *column = &array->rows.column;
        if (array == arrays || strcmp(array->element, array[-1].element) != 0)
            fprintf(stream, "<%s>\n", array->element);
        fprintf(stream,
                "<DataArray type=\"%s\" Name=\"%s\" NumberOfComponents=\"%zu\" format=\"appended\" "
                "offset=\"%zu\"/>\n",
                pt_vtk_type(column->type), column->name,
                strcmp(array->element, "Points") == 0 ? 3 : column->width, offset);
        if (array == last || strcmp(array->element, array[1].element) != 0)
            fprintf(stream, "</%.*s>\n", (int)strcspn(array->element, " "), array->element);
        offset += sizeof(uint64_t) + column->count * pt_row_size(column);
    }
}

void pt_write_vtk_piece(const pt_vtk_array *arrays, size_t count, FILE *stream) {
    const pt_column *points = &arrays[count - 3].rows.column;
    const pt_vtk_array *last = &arrays[count - 1];
    fprintf(stream, "<Piece NumberOfPoints=\"%zu\" NumberOf%s=\"%zu\">\n", points->count * points->width / 3,
            last->element, last->rows.column.count);
    pt_declare_vtk_arrays(arrays, count, stream);
    fputs("</Piece>\n</PolyData>\n" PT_VTK_DATA_START, stream);
}

void pt_write_vtk_size(const pt_vtk_array *array, FILE *stream) {
    const pt_column *column = &array->rows.column;
    fwrite(&(uint64_t){column->count * pt_row_size(column)}, sizeof(uint64_t), 1, stream);
}

bool pt_split_vtk(pt_bytes file, pt_bytes *data) {
    char *xml_end = strstr(file.data, PT_VTK_DATA_START);
    if (xml_end == NULL || strcmp(file.data + file.size - strlen(PT_VTK_END), PT_VTK_END) != 0)
        return false;
    char *start = xml_end + strlen(PT_VTK_DATA_START);
    *data = (pt_bytes){start, (size_t)(file.data + file.size - start)};
    *xml_end = '\0';
    return true;
}

size_t pt_vtk_number(const char *text, const char *mark) {
    const char *found = strstr(text, mark);
    return found != NULL ? strtoull(found + strlen(mark), NULL, 10) : SIZE_MAX;
}

const char *pt_vtk_rows(const char *tag, const pt_column *column, size_t count, pt_bytes data) {
    const pt_short_text type = pt_print(" type=\"%s\"", pt_vtk_type(column->type));
    const uint64_t size = count * pt_row_size(column);
    const size_t offset = pt_vtk_number(tag, " offset=\"");
    const bool is_whole = offset <= data.size && sizeof size + size <= data.size - offset &&
                          memcmp(data.data + offset, &size, sizeof size) == 0;
    return is_whole && strstr(tag, type.text) != NULL ? data.data + offset + sizeof size : NULL;
}
