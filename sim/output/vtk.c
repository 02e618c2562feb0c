/* VTK's XML PolyData, with raw appended arrays and 64-bit sizes. */
#include "sim/base/file.h"
#include "sim/output/formats.h"

#include <stdlib.h>

#define VTP_START                                                                                            \
    "<?xml version=\"1.0\"?>\n"                                                                              \
    "<VTKFile type=\"PolyData\" version=\"1.0\" byte_order=\"LittleEndian\" "                                \
    "header_type=\"UInt64\">\n<PolyData>\n"

#define DATA_START "<AppendedData encoding=\"raw\">\n_"

typedef struct column {
    const char *opens, *closes; /* the XML elements around it */
    const char *name, *type;
    size_t components, bytes_each;
    size_t offset;       /* in a pt_particle */
    int64_t counts_from; /* for a column of consecutive numbers; otherwise -1 */
} column;

static const column columns[] = {
    {"<PointData Scalars=\"radius\" Vectors=\"velocity\">\n", "", "id", "Int32", 1, 4,
     offsetof(pt_particle, id), -1},
    {"", "", "radius", "Float32", 1, 4, offsetof(pt_particle, radius), -1},
    {"", "", "material", "Int32", 1, 4, offsetof(pt_particle, material), -1},
    {"", "", "frozen", "UInt8", 1, 1, offsetof(pt_particle, frozen), -1},
    {"", "", "velocity", "Float32", 3, 12, offsetof(pt_particle, velocity), -1},
    {"", "</PointData>\n", "spin", "Float32", 3, 12, offsetof(pt_particle, spin), -1},
    {"<Points>\n", "</Points>\n", "position", "Float64", 3, 24, offsetof(pt_particle, position), -1},
    {"<Verts>\n", "", "connectivity", "Int64", 1, 8, 0, 0},
    {"", "</Verts>\n", "offsets", "Int64", 1, 8, 0, 1},
};

static void write_column(const column *array, const pt_frame *frame, FILE *stream) {
    const uint64_t size = frame->count * array->bytes_each;
    fwrite(&size, sizeof size, 1, stream);
    char chunk[1 << 16];
    size_t used = 0;
    for (size_t i = 0; i < frame->count; i++) {
        const int64_t number = array->counts_from + (int64_t)i;
        const void *value = array->counts_from < 0 ? (const char *)&frame->particles[i] + array->offset
                                                   : (const char *)&number;
        memcpy(chunk + used, value, array->bytes_each);
        used += array->bytes_each;
        if (used + array->bytes_each > sizeof chunk || i + 1 == frame->count) {
            fwrite(chunk, 1, used, stream);
            used = 0;
        }
    }
}

void pt_write_vtp(const pt_scene *scene, const pt_frame *frame, FILE *stream) {
    (void)scene;
    fprintf(stream,
            VTP_START "<FieldData>\n<DataArray type=\"Float64\" Name=\"TimeValue\" NumberOfTuples=\"1\" "
                      "format=\"ascii\">%.15g</DataArray>\n</FieldData>\n"
                      "<Piece NumberOfPoints=\"%zu\" NumberOfVerts=\"%zu\">\n",
            frame->time, frame->count, frame->count);
    size_t offset = 0;
    for (const column *array = columns; array < columns + PT_COUNT_OF(columns); array++) {
        fprintf(stream,
                "%s<DataArray type=\"%s\" Name=\"%s\" NumberOfComponents=\"%zu\" format=\"appended\" "
                "offset=\"%zu\"/>\n%s",
                array->opens, array->type, array->name, array->components, offset, array->closes);
        offset += sizeof(uint64_t) + frame->count * array->bytes_each;
    }
    fputs("</Piece>\n</PolyData>\n" DATA_START, stream);
    for (size_t k = 0; k < PT_COUNT_OF(columns); k++)
        write_column(&columns[k], frame, stream);
    fputs("\n</AppendedData>\n</VTKFile>\n", stream);
}

/* Returns what follows the column, or NULL if it is not there whole. */
static const char *read_column(const column *array, const char *at, const char *end, pt_particle *particles,
                               size_t count) {
    uint64_t size = 0;
    if ((size_t)(end - at) < sizeof size + count * array->bytes_each)
        return NULL;
    memcpy(&size, at, sizeof size);
    at += sizeof size;
    for (size_t i = 0; array->counts_from < 0 && i < count; i++)
        memcpy((char *)&particles[i] + array->offset, at + i * array->bytes_each, array->bytes_each);
    return size == count * array->bytes_each ? at + size : NULL;
}

bool pt_read_vtp(const char *path, pt_frame *frame, pt_error *error) {
    static const char count_mark[] = "NumberOfPoints=\"";
    const pt_where where = {path, 0};
    pt_bytes file;
    if (!pt_read_input(path, &file, error))
        return false;
    const char *count = strstr(file.data, count_mark);
    const char *at = strstr(file.data, DATA_START);
    frame->count = count != NULL ? strtoull(count + strlen(count_mark), NULL, 10) : SIZE_MAX;
    at = at != NULL && frame->count < file.size && frame->count <= PT_MAX_PARTICLES ? at + strlen(DATA_START)
                                                                                    : NULL;
    pt_particle *particles = calloc(at != NULL ? frame->count + 1 : 1, sizeof *particles);
    for (size_t k = 0; particles != NULL && at != NULL && k < PT_COUNT_OF(columns); k++)
        at = read_column(&columns[k], at, file.data + file.size, particles, frame->count);
    frame->particles = particles;
    const bool done =
        (particles != NULL || PT_NO_MEMORY(error)) &&
        (at != NULL || PT_REFUSE_AT(error, where, "is cut off, or is not a frame as a run writes it"));
    free(file.data);
    return done;
}

static void write_wall_piece(const pt_scene *scene, uint32_t index, FILE *stream) {
    const pt_wall *wall = &scene->model.walls[index];
    const size_t polygons = pt_polygon_count(scene, wall);
    const size_t corners = pt_wall_polygon(scene, wall, 0).count; /* the same for all of one wall */
    fprintf(stream,
            "<Piece NumberOfPoints=\"%zu\" NumberOfPolys=\"%zu\">\n"
            "<CellData>\n<DataArray type=\"Int32\" Name=\"wall\" format=\"ascii\">",
            polygons * corners, polygons);
    for (size_t k = 0; k < polygons; k++)
        fprintf(stream, " %u", index);
    fputs("</DataArray>\n</CellData>\n<Points>\n<DataArray type=\"Float64\" NumberOfComponents=\"3\" "
          "format=\"ascii\">\n",
          stream);
    for (size_t k = 0; k < polygons; k++) {
        const pt_polygon polygon = pt_wall_polygon(scene, wall, k);
        for (size_t c = 0; c < polygon.count; c++)
            fprintf(stream, "%.15g %.15g %.15g\n", polygon.corner[c][0], polygon.corner[c][1],
                    polygon.corner[c][2]);
    }
    fputs(
        "</DataArray>\n</Points>\n<Polys>\n<DataArray type=\"Int64\" Name=\"connectivity\" format=\"ascii\">",
        stream);
    for (size_t k = 0; k < polygons * corners; k++)
        fprintf(stream, " %zu", k);
    fputs("</DataArray>\n<DataArray type=\"Int64\" Name=\"offsets\" format=\"ascii\">", stream);
    for (size_t k = 1; k <= polygons; k++)
        fprintf(stream, " %zu", k * corners);
    fputs("</DataArray>\n</Polys>\n</Piece>\n", stream);
}

void pt_write_walls_vtp(const pt_scene *scene, FILE *stream) {
    fputs(VTP_START, stream);
    for (uint32_t k = 0; k < scene->wall_count; k++)
        write_wall_piece(scene, k, stream);
    fputs("</PolyData>\n</VTKFile>\n", stream);
}
