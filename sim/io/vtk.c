/* VTK's XML PolyData, with raw appended arrays and 64-bit sizes. */
#include "sim/io/formats.h"

typedef struct column {
    const char *opens, *closes; /* the XML elements around it */
    const char *name, *type;
    size_t components, bytes_each;
    size_t offset;       /* in a record */
    int64_t first, step; /* for a column of numbers that count up; otherwise the step is 0 */
} column;

#define OF_PARTICLE(field) .offset = offsetof(pt_particle, field)
#define OF_CONTACT(field) .offset = offsetof(pt_contact_force, field)

static const column columns[] = {
    {"<PointData Scalars=\"radius\" Vectors=\"velocity\">\n", "", "id", "Int32", 1, 4, OF_PARTICLE(id)},
    {"", "", "radius", "Float32", 1, 4, OF_PARTICLE(radius)},
    {"", "", "material", "Int32", 1, 4, OF_PARTICLE(material)},
    {"", "", "frozen", "UInt8", 1, 1, OF_PARTICLE(frozen)},
    {"", "", "velocity", "Float32", 3, 12, OF_PARTICLE(velocity)},
    {"", "</PointData>\n", "spin", "Float32", 3, 12, OF_PARTICLE(spin)},
    {"<Points>\n", "</Points>\n", "position", "Float64", 3, 24, OF_PARTICLE(position)},
    {"<Verts>\n", "", "connectivity", "Int64", 1, 8, .first = 0, .step = 1},
    {"", "</Verts>\n", "offsets", "Int64", 1, 8, .first = 1, .step = 1},
};

static const column contact_columns[] = {
    {"<CellData Scalars=\"force\" Vectors=\"normal_force\">\n", "", "id", "Int32", 1, 4, OF_CONTACT(id)},
    {"", "", "partner", "Int32", 1, 4, OF_CONTACT(partner)},
    {"", "", "wall", "Int32", 1, 4, OF_CONTACT(wall)},
    {"", "", "point", "Float64", 3, 24, OF_CONTACT(point)},
    {"", "", "overlap", "Float32", 1, 4, OF_CONTACT(overlap)},
    {"", "", "force", "Float32", 1, 4, OF_CONTACT(force)},
    {"", "", "normal_force", "Float32", 3, 12, OF_CONTACT(normal_force)},
    {"", "</CellData>\n", "tangential_force", "Float32", 3, 12, OF_CONTACT(tangential_force)},
    {"<Points>\n", "</Points>\n", "position", "Float64", 3, 48, OF_CONTACT(ends)},
    {"<Lines>\n", "", "connectivity", "Int64", 1, 16, .first = 0, .step = 1},
    {"", "</Lines>\n", "offsets", "Int64", 1, 8, .first = 2, .step = 2},
};

/* Records that each make one cell. */
typedef struct table {
    const column *columns;
    size_t column_count;
    const char *cells; /* their kind */
    size_t points_each;
    const void *records;
    size_t count, record_size;
} table;

static inline void copy_each(char *to, const char *from, size_t stride, size_t count, size_t size) {
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * size, from + i * stride, size);
}

/* A copy of a size that the compiler knows is a move or two, and of any other a call. */
static void copy_field(char *to, const char *from, size_t stride, size_t count, size_t size) {
    if (size == 1)
        copy_each(to, from, stride, count, 1);
    else if (size == 4)
        copy_each(to, from, stride, count, 4);
    else if (size == 12)
        copy_each(to, from, stride, count, 12);
    else if (size == 24)
        copy_each(to, from, stride, count, 24);
    else
        copy_each(to, from, stride, count, size);
}

static void write_column(const table *all, const column *array, FILE *stream) {
    const uint64_t size = all->count * array->bytes_each;
    const size_t item_size = array->step != 0 ? sizeof(int64_t) : array->bytes_each;
    const size_t items = size / item_size;
    fwrite(&size, sizeof size, 1, stream);
    int64_t chunk[1 << 14];
    const size_t capacity = sizeof chunk / item_size;
    for (size_t first = 0; first < items; first += capacity) {
        const size_t count = items - first < capacity ? items - first : capacity;
        if (array->step == 0)
            copy_field((char *)chunk, (const char *)all->records + first * all->record_size + array->offset,
                       all->record_size, count, item_size);
        else
            for (size_t i = 0; i < count; i++)
                chunk[i] = array->first + array->step * (int64_t)(first + i);
        fwrite(chunk, item_size, count, stream);
    }
}

static void write_table(const table *all, double time, FILE *stream) {
    fprintf(stream,
            PT_VTP_START "<FieldData>\n<DataArray type=\"Float64\" Name=\"TimeValue\" NumberOfTuples=\"1\" "
                         "format=\"ascii\">%.15g</DataArray>\n</FieldData>\n"
                         "<Piece NumberOfPoints=\"%zu\" NumberOf%s=\"%zu\">\n",
            time, all->points_each * all->count, all->cells, all->count);
    size_t offset = 0;
    for (const column *array = all->columns; array < all->columns + all->column_count; array++) {
        fprintf(stream,
                "%s<DataArray type=\"%s\" Name=\"%s\" NumberOfComponents=\"%zu\" format=\"appended\" "
                "offset=\"%zu\"/>\n%s",
                array->opens, array->type, array->name, array->components, offset, array->closes);
        offset += sizeof(uint64_t) + all->count * array->bytes_each;
    }
    fputs("</Piece>\n</PolyData>\n" PT_VTP_DATA_START, stream);
    for (size_t k = 0; k < all->column_count; k++)
        write_column(all, &all->columns[k], stream);
    fputs(PT_VTP_END, stream);
}

void pt_write_vtp(const pt_scene *scene, const pt_frame *frame, FILE *stream) {
    (void)scene;
    const table all = {columns,      PT_COUNT_OF(columns), "Verts", 1, frame->particles,
                       frame->count, sizeof(pt_particle)};
    write_table(&all, frame->time, stream);
}

void pt_write_contacts_vtp(const pt_contact_forces *forces, double time, FILE *stream) {
    const table all = {contact_columns, PT_COUNT_OF(contact_columns), "Lines", 2, forces->contacts,
                       forces->count,   sizeof(pt_contact_force)};
    write_table(&all, time, stream);
}
