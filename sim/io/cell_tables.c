/* Each number has 0 added to it, which drops the sign of a zero. */
#include "sim/io/cell_tables.h"

#include "sim/io/vtk_arrays.h"

#include <stdlib.h>

/* An array of a field: some doubles of each cell. */
typedef struct quantity {
    const char *name;
    size_t width;
    size_t offsets[6];
} quantity;

#define OF_FIELD(member) offsetof(pt_mean_field_cell, member)

static const quantity of_field[] = {
    {"packing", 1, {OF_FIELD(packing)}},
    {"vx", 1, {OF_FIELD(velocity[0])}},
    {"vy", 1, {OF_FIELD(velocity[1])}},
    {"vz", 1, {OF_FIELD(velocity[2])}},
    {"granular_temperature", 1, {OF_FIELD(granular_temperature)}},
    {"sxx", 1, {OF_FIELD(stress[0])}},
    {"syy", 1, {OF_FIELD(stress[1])}},
    {"szz", 1, {OF_FIELD(stress[2])}},
    {"sxy", 1, {OF_FIELD(stress[3])}},
    {"sxz", 1, {OF_FIELD(stress[4])}},
    {"syz", 1, {OF_FIELD(stress[5])}},
    {"velocity", 3, {OF_FIELD(velocity[0]), OF_FIELD(velocity[1]), OF_FIELD(velocity[2])}},
    /* VTK has yz before xz. */
    {"stress",
     6,
     {OF_FIELD(stress[0]), OF_FIELD(stress[1]), OF_FIELD(stress[2]), OF_FIELD(stress[3]), OF_FIELD(stress[5]),
      OF_FIELD(stress[4])}}};

/* ---- CSV ---- */

static void write_position(const double position[3], FILE *stream) {
    fprintf(stream, "\n%.12g,%.12g,%.12g", position[0] + 0.0, position[1] + 0.0, position[2] + 0.0);
}

static void write_values(const double *values, size_t count, FILE *stream) {
    for (size_t k = 0; k < count; k++)
        fprintf(stream, ",%.9g", values[k] + 0.0);
}

void pt_write_map_csv(const pt_wall_map *map, FILE *stream) {
    fputs(PT_MAP_HEADER ",traction_x,traction_y,traction_z", stream);
    for (const pt_map_cell *cell = map->cells; cell < map->cells + map->count; cell++) {
        write_position(cell->position, stream);
        write_values(&cell->area, 1, stream);
        write_values(cell->value, PT_MAP_QUANTITIES, stream);
        write_values(cell->traction, 3, stream);
    }
    fputc('\n', stream);
}

void pt_write_field_csv(const pt_mean_field *field, FILE *stream) {
    fputs(PT_FIELD_HEADER, stream);
    for (const pt_mean_field_cell *cell = field->cells; cell < field->cells + field->count; cell++) {
        write_position(cell->position, stream);
        write_values(&cell->packing, 1, stream);
        write_values(cell->velocity, 3, stream);
        write_values(&cell->granular_temperature, 1, stream);
        write_values(cell->stress, 6, stream);
    }
    fputc('\n', stream);
}

/* ---- VTK ---- */

static pt_vtk_array array_of(const char *element, const char *name, pt_type type, size_t width,
                             size_t count) {
    return (pt_vtk_array){element, .rows.column = {name, "", type, width, count, NULL}};
}

static void put_double(double value, FILE *stream) {
    fwrite_unlocked(&(double){value + 0.0}, sizeof value, 1, stream);
}

static void put_index(uint64_t value, FILE *stream) {
    fwrite_unlocked(&value, sizeof value, 1, stream);
}

static void put_quantity(const quantity *wanted, const void *cell, FILE *stream) {
    for (size_t k = 0; k < wanted->width; k++)
        put_double(*(const double *)((const char *)cell + wanted->offsets[k]), stream);
}

void pt_write_field_vti(const pt_mean_field_info *info, const pt_mean_field *field, FILE *stream) {
    const pt_short_text extent =
        pt_print("0 %zu 0 %zu 0 %zu", info->cells[0], info->cells[1], info->cells[2]);
    pt_vtk_array arrays[PT_COUNT_OF(of_field)];
    for (size_t k = 0; k < PT_COUNT_OF(of_field); k++)
        arrays[k] = array_of("CellData Scalars=\"packing\" Vectors=\"velocity\" Tensors=\"stress\"",
                             of_field[k].name, PT_FLOAT64, of_field[k].width, field->count);
    fprintf(stream,
            PT_VTI_START
            "<ImageData WholeExtent=\"%s\" Origin=\"%.17g %.17g %.17g\" Spacing=\"%.17g %.17g %.17g\">\n",
            extent.text, info->min[0] + 0.0, info->min[1] + 0.0, info->min[2] + 0.0, info->cell_size[0],
            info->cell_size[1], info->cell_size[2]);
    pt_begin_vtk_fields("seconds", field->seconds, stream);
    fprintf(stream, "</FieldData>\n<Piece Extent=\"%s\">\n", extent.text);
    pt_declare_vtk_arrays(arrays, PT_COUNT_OF(arrays), stream);
    fputs("</Piece>\n</ImageData>\n" PT_VTK_DATA_START, stream);
    for (size_t k = 0; k < PT_COUNT_OF(of_field); k++) {
        pt_write_vtk_size(&arrays[k], stream);
        for (size_t i = 0; i < field->count; i++)
            put_quantity(&of_field[k], &field->cells[i], stream);
    }
    fputs(PT_VTK_END, stream);
}

/* The arrays of a map, after one for each pt_map_quantity. */
enum { TRACTION = PT_MAP_QUANTITIES, AREA, CELL, POINTS, CONNECTIVITY, OFFSETS, MAP_ARRAYS };

static double twice_area_of(const pt_map_info *info, const pt_map_polygon *polygon) {
    const double(*corners)[3] = &info->corners[polygon->first_corner];
    double sum = 0;
    for (uint32_t k = 2; k < polygon->corner_count; k++) {
        double sides[2][3];
        double normal[3];
        pt_sub3(corners[k - 1], corners[0], sides[0]);
        pt_sub3(corners[k], corners[0], sides[1]);
        pt_cross3(sides[0], sides[1], normal);
        sum += sqrt(pt_dot3(normal, normal));
    }
    return sum;
}

/* A cell's polygons share out its area, which on a curved or tiled wall is more than theirs. `drawn` has
 * twice the area of all the polygons of each cell. */
static void put_polygons(const pt_map_info *info, const pt_wall_map *map, const double *drawn, int array,
                         FILE *stream) {
    uint64_t corners = 0;
    for (size_t p = 0; p < info->polygon_count; p++) {
        const pt_map_polygon *polygon = &info->polygons[p];
        const pt_map_cell *cell = &map->cells[polygon->cell];
        const double whole = drawn[polygon->cell];
        corners += polygon->corner_count;
        if (array < PT_MAP_QUANTITIES)
            put_double(cell->value[array], stream);
        for (int axis = 0; array == TRACTION && axis < 3; axis++)
            put_double(cell->traction[axis], stream);
        if (array == AREA)
            put_double(whole > 0 ? cell->area * (twice_area_of(info, polygon) / whole) : 0, stream);
        if (array == CELL || array == OFFSETS)
            put_index(array == CELL ? polygon->cell : corners, stream);
        for (uint32_t k = 0; array == CONNECTIVITY && k < polygon->corner_count; k++)
            put_index(polygon->first_corner + k, stream);
    }
}

static void put_points(const pt_map_info *info, FILE *stream) {
    for (size_t k = 0; k < info->corner_count; k++)
        for (int axis = 0; axis < 3; axis++)
            put_double(info->origin[axis] + info->corners[k][axis], stream);
}

static void describe_map(const pt_map_info *info, size_t corners, pt_vtk_array arrays[MAP_ARRAYS]) {
    const char *data = "CellData Scalars=\"pressure\" Vectors=\"traction\"";
    const size_t polygons = info->polygon_count;
    for (pt_map_quantity k = 0; k < PT_MAP_QUANTITIES; k++)
        arrays[k] = array_of(data, pt_map_quantity_describe(k).name, PT_FLOAT64, 1, polygons);
    arrays[TRACTION] = array_of(data, "traction", PT_FLOAT64, 3, polygons);
    arrays[AREA] = array_of(data, "area", PT_FLOAT64, 1, polygons);
    arrays[CELL] = array_of(data, "cell", PT_INT64, 1, polygons);
    arrays[POINTS] = array_of("Points", "position", PT_FLOAT64, 3, info->corner_count);
    arrays[CONNECTIVITY] = array_of("Polys", "connectivity", PT_INT64, 1, corners);
    arrays[OFFSETS] = array_of("Polys", "offsets", PT_INT64, 1, polygons);
}

bool pt_write_map_vtp(const pt_map_info *info, const pt_wall_map *map, FILE *stream) {
    double *drawn = calloc(map->count + 1, sizeof *drawn);
    if (drawn == NULL)
        return false;
    size_t corners = 0;
    for (size_t p = 0; p < info->polygon_count; p++) {
        drawn[info->polygons[p].cell] += twice_area_of(info, &info->polygons[p]);
        corners += info->polygons[p].corner_count;
    }
    pt_vtk_array arrays[MAP_ARRAYS];
    describe_map(info, corners, arrays);
    fputs(PT_VTP_START, stream);
    pt_begin_vtk_fields("seconds", map->seconds, stream);
    fputs("</FieldData>\n", stream);
    pt_write_vtk_piece(arrays, MAP_ARRAYS, stream);
    for (int k = 0; k < MAP_ARRAYS; k++) {
        pt_write_vtk_size(&arrays[k], stream);
        if (k == POINTS)
            put_points(info, stream);
        else
            put_polygons(info, map, drawn, k, stream);
    }
    fputs(PT_VTK_END, stream);
    free(drawn);
    return true;
}
