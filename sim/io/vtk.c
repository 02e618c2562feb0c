/* Particles and contacts as VTK files. */
#include "sim/io/vtk.h"

const char *pt_vtk_type(pt_type type) {
    static const char *const names[] = {
        [PT_UINT8] = "UInt8",   [PT_INT32] = "Int32",     [PT_UINT32] = "UInt32",  [PT_INT64] = "Int64",
        [PT_UINT64] = "UInt64", [PT_FLOAT32] = "Float32", [PT_FLOAT64] = "Float64"};
    return names[type];
}

void pt_write_vtp_piece(const pt_vtk_array *arrays, size_t count, FILE *stream) {
    const pt_vtk_array *points = &arrays[count - 3];
    const pt_vtk_array *last = &arrays[count - 1];
    fprintf(stream, "<Piece NumberOfPoints=\"%zu\" NumberOf%s=\"%zu\">\n",
            points->rows.column.count * points->rows.column.width / 3, last->element,
            last->rows.column.count);
    size_t offset = 0;
    for (const pt_vtk_array *array = arrays; array <= last; array++) {
        const pt_column *column = &array->rows.column;
        if (array == arrays || strcmp(array->element, array[-1].element) != 0)
            fprintf(stream, "<%s>\n", array->element);
        fprintf(stream,
                "<DataArray type=\"%s\" Name=\"%s\" NumberOfComponents=\"%zu\" format=\"appended\" "
                "offset=\"%zu\"/>\n",
                pt_vtk_type(column->type), column->name, array == points ? 3 : column->width, offset);
        if (array == last || strcmp(array->element, array[1].element) != 0)
            fprintf(stream, "</%.*s>\n", (int)strcspn(array->element, " "), array->element);
        offset += sizeof(uint64_t) + column->count * pt_row_size(column);
    }
    fputs("</Piece>\n</PolyData>\n" PT_VTP_DATA_START, stream);
}

/* An array with no data of its own counts up from `start`, by its stride. */
static void write_array(const pt_vtk_array *array, const pt_particle_table *table, size_t start,
                        FILE *stream) {
    const pt_column *column = &array->rows.column;
    const size_t row_size = pt_row_size(column);
    fwrite(&(uint64_t){column->count * row_size}, sizeof(uint64_t), 1, stream);
    uint64_t chunk[1 << 14];
    const size_t capacity = sizeof chunk / row_size;
    for (size_t first = 0; first < column->count; first += capacity) {
        const size_t count = column->count - first < capacity ? column->count - first : capacity;
        if (array->def != NULL)
            array->def->get(array->def, table, first, count, chunk);
        else if (column->data != NULL)
            pt_pack_rows(&array->rows, first, count, chunk);
        else
            for (size_t k = 0; k < count; k++)
                chunk[k] = start + array->rows.stride * (first + k);
        fwrite(chunk, row_size, count, stream);
    }
}

/* With one cell for each row of the last array, which holds its points. Adds two arrays to the `count`. */
static void write_cells(pt_vtk_array *arrays, size_t count, const char *cells, const pt_particle_table *table,
                        FILE *stream) {
    const size_t rows = arrays[count - 1].rows.column.count;
    const size_t points_each = arrays[count - 1].rows.column.width / 3;
    arrays[count++] =
        (pt_vtk_array){cells, .rows = {{"connectivity", "", PT_INT64, 1, rows * points_each, NULL}, 1}};
    arrays[count++] = (pt_vtk_array){cells, .rows = {{"offsets", "", PT_INT64, 1, rows, NULL}, points_each}};
    fputs("</FieldData>\n", stream);
    pt_write_vtp_piece(arrays, count, stream);
    for (size_t k = 0; k < count; k++)
        write_array(&arrays[k], table, k + 1 < count ? 0 : points_each, stream);
    fputs(PT_VTP_END, stream);
}

/* Leaves the field data open. */
static void write_time(double time, FILE *stream) {
    fprintf(stream,
            PT_VTP_START "<FieldData>\n<DataArray type=\"Float64\" Name=\"TimeValue\" NumberOfTuples=\"1\" "
                         "format=\"ascii\">%.15g</DataArray>\n",
            time);
}

/* VTK spells a string as the numbers of its bytes and a 0, so no name needs escaping. */
static void write_names(const pt_scene *scene, const pt_column_def *def, FILE *stream) {
    size_t count = 0;
    while (def->name_of(scene, count) != NULL)
        count++;
    fprintf(stream, "<Array type=\"String\" Name=\"%s_names\" NumberOfTuples=\"%zu\" format=\"ascii\">",
            def->column.name, count);
    for (size_t k = 0; k < count; k++) {
        for (const char *letter = def->name_of(scene, k); *letter != '\0'; letter++)
            fprintf(stream, "%d ", (signed char)*letter);
        fputs("0 ", stream);
    }
    fputs("</Array>\n", stream);
}

void pt_write_vtp(const pt_scene *scene, const pt_particle_table *table, FILE *stream) {
    static const size_t members[PT_MEMBER_COLUMNS - 1] = {PT_ID_COLUMN,       PT_RADIUS_COLUMN,
                                                          PT_MATERIAL_COLUMN, PT_FROZEN_COLUMN,
                                                          PT_VELOCITY_COLUMN, PT_SPIN_COLUMN};
    pt_vtk_array arrays[PT_MAX_COLUMNS + 2];
    write_time(table->time, stream);
    for (size_t k = 0; k < pt_column_count; k++) {
        const bool is_last = k + 1 == pt_column_count;
        const pt_column_def *def = &pt_columns[is_last                    ? PT_POSITION_COLUMN
                                               : k < PT_COUNT_OF(members) ? members[k]
                                                                          : k + 1];
        arrays[k] = (pt_vtk_array){is_last ? "Points" : "PointData Scalars=\"radius\" Vectors=\"velocity\"",
                                   {.column = def->column},
                                   def};
        arrays[k].rows.column.count = table->count;
        if (def->name_of != NULL)
            write_names(scene, def, stream);
    }
    write_cells(arrays, pt_column_count, "Verts", table, stream);
}

#define OF_CONTACT(element, name, type, member)                                                              \
    { element, PT_MEMBER_COLUMN(name, "", type, forces->contacts, forces->count, member), NULL }
#define CELL_DATA(member, type)                                                                              \
    OF_CONTACT("CellData Scalars=\"force\" Vectors=\"normal_force\"", #member, type, member)

void pt_write_contacts_vtp(const pt_contact_forces *forces, double time, FILE *stream) {
    pt_vtk_array arrays[] = {CELL_DATA(id, PT_INT32),
                             CELL_DATA(partner, PT_INT32),
                             CELL_DATA(wall, PT_INT32),
                             CELL_DATA(point, PT_FLOAT64),
                             CELL_DATA(overlap, PT_FLOAT32),
                             CELL_DATA(force, PT_FLOAT32),
                             CELL_DATA(normal_force, PT_FLOAT32),
                             CELL_DATA(tangential_force, PT_FLOAT32),
                             OF_CONTACT("Points", "position", PT_FLOAT64, ends),
                             {0},
                             {0}};
    write_time(time, stream);
    write_cells(arrays, PT_COUNT_OF(arrays) - 2, "Lines", NULL, stream);
}
