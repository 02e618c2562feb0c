/* Particles, contacts and walls as VTK's PolyData. */
#include "sim/base/file.h"
#include "sim/io/vtk_arrays.h"
#include "sim/io/vtk_drives.h"

#include <stdlib.h>
#include <xxhash.h>

#define SPHERE_BANDS 16
#define REMEMBERED_POINTS 4096

/* An array with no data of its own counts up from `start`, by its stride. */
static void write_array(const pt_vtk_array *array, const pt_particle_table *table, size_t start,
                        FILE *stream) {
    const pt_column *column = &array->rows.column;
    const size_t row_size = pt_row_size(column);
    pt_write_vtk_size(array, stream);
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

/* The last array has the points, a row for each cell. `arrays` needs space for two more than `count`. */
static void write_cells(pt_vtk_array *arrays, size_t count, const char *cells, const pt_particle_table *table,
                        FILE *stream) {
    const size_t rows = arrays[count - 1].rows.column.count;
    const size_t points_each = arrays[count - 1].rows.column.width / 3;
    arrays[count++] =
        (pt_vtk_array){cells, .rows = {{"connectivity", "", PT_INT64, 1, rows * points_each, NULL}, 1}};
    arrays[count++] = (pt_vtk_array){cells, .rows = {{"offsets", "", PT_INT64, 1, rows, NULL}, points_each}};
    fputs("</FieldData>\n", stream);
    pt_write_vtk_piece(arrays, count, stream);
    for (size_t k = 0; k < count; k++)
        write_array(&arrays[k], table, k + 1 < count ? 0 : points_each, stream);
    fputs(PT_VTK_END, stream);
}

/* Leaves the field data open. */
static void write_time(double time, FILE *stream) {
    fputs(PT_VTP_START, stream);
    pt_begin_vtk_fields("TimeValue", time, stream);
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
    const pt_column_list columns = pt_columns_of(scene);
    pt_vtk_array arrays[PT_MAX_COLUMNS + 2];
    write_time(table->time, stream);
    for (size_t k = 0; k < columns.count; k++) {
        const bool is_last = k + 1 == columns.count;
        const pt_column_def *def = &pt_columns[is_last                    ? PT_POSITION_COLUMN
                                               : k < PT_COUNT_OF(members) ? members[k]
                                                                          : columns.at[k + 1]];
        arrays[k] = (pt_vtk_array){is_last ? "Points" : "PointData Scalars=\"radius\" Vectors=\"velocity\"",
                                   {.column = def->column},
                                   def};
        arrays[k].rows.column.count = table->count;
        if (def->name_of != NULL)
            write_names(scene, def, stream);
    }
    pt_write_vtk_drives(scene, stream);
    write_cells(arrays, columns.count, "Verts", table, stream);
}

#define OF_CONTACT(element, name, type, member)                                                              \
    { element, PT_MEMBER_COLUMN(name, "", type, forces->contacts, forces->count, member), NULL }
#define CELL_DATA(member, type)                                                                              \
    OF_CONTACT("CellData Scalars=\"force\" Vectors=\"normal_force\"", #member, type, member)

void pt_write_contacts_vtp(const pt_scene *scene, const pt_contact_forces *forces, double time,
                           FILE *stream) {
    pt_vtk_array arrays[] = {CELL_DATA(id, PT_INT32),
                             CELL_DATA(partner, PT_INT32),
                             CELL_DATA(wall, PT_INT32),
                             CELL_DATA(point, PT_FLOAT64),
                             CELL_DATA(overlap, PT_FLOAT32),
                             CELL_DATA(force, PT_FLOAT32),
                             CELL_DATA(normal_force, PT_FLOAT32),
                             CELL_DATA(tangential_force, PT_FLOAT32),
                             CELL_DATA(bond, PT_INT32),
                             {0},
                             {0},
                             {0}};
    size_t count = PT_COUNT_OF(arrays) - 3;
    count -= scene->bond_count == 0; /* leaves out `bond` */
    arrays[count++] = (pt_vtk_array)OF_CONTACT("Points", "position", PT_FLOAT64, ends);
    write_time(time, stream);
    write_cells(arrays, count, "Lines", NULL, stream);
}

/* Walls are gone through once for each array, so even a large mesh takes no memory. */
typedef enum wall_array { WALL, POINTS, CONNECTIVITY, OFFSETS, NO_ARRAY } wall_array;

typedef struct numbered_point {
    double place[3];
    size_t wall;
    uint64_t next_number; /* 0 for none */
} numbered_point;

typedef struct wall_pass {
    wall_array wanted;
    FILE *stream;
    uint64_t polygons, corners, points;
    numbered_point recent[REMEMBERED_POINTS];
} wall_pass;

static void put(const wall_pass *work, wall_array owner, const void *value, size_t size) {
    if (work->wanted == owner)
        fwrite(value, size, 1, work->stream);
}

/* Neighbours in a mesh mostly come close together, so sharing recent points halves the file. */
static void add_corner(wall_pass *work, size_t wall, const double place[3]) {
    numbered_point *known = &work->recent[XXH3_64bits(place, sizeof known->place) % REMEMBERED_POINTS];
    if (known->next_number == 0 || known->wall != wall || known->place[0] != place[0] ||
        known->place[1] != place[1] || known->place[2] != place[2]) {
        *known = (numbered_point){{place[0], place[1], place[2]}, wall, ++work->points};
        put(work, POINTS, place, sizeof known->place);
    }
    put(work, CONNECTIVITY, &(uint64_t){known->next_number - 1}, sizeof(uint64_t));
}

static void add_polygon(wall_pass *work, const pt_patch *patch) {
    for (size_t k = 0; work->wanted != WALL && work->wanted != OFFSETS && k < patch->corner_count; k++)
        add_corner(work, patch->wall, patch->corners[k]);
    work->polygons++;
    work->corners += patch->corner_count;
    put(work, WALL, &(int32_t){(int32_t)patch->wall}, sizeof(int32_t));
    put(work, OFFSETS, &work->corners, sizeof work->corners);
}

static pt_patch sphere_facet(const pt_patch *sphere, int band, int sector) {
    static const int onward[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    pt_patch facet = {.corner_count = 4, .wall = sphere->wall};
    for (int k = 0; k < 4; k++) {
        const double down = PT_PI * (band + onward[k][0]) / SPHERE_BANDS;
        const double around = PT_PI * (sector + onward[k][1]) / SPHERE_BANDS;
        const double outward[3] = {sin(down) * cos(around), sin(down) * sin(around), cos(down)};
        pt_scale_add3(outward, sphere->radius, sphere->centre, facet.corners[k]);
    }
    return facet;
}

static void add_patch(const pt_patch *patch, void *context) {
    if (patch->corner_count > 0)
        add_polygon(context, patch);
    for (int k = 0; patch->corner_count == 0 && k < 2 * SPHERE_BANDS * SPHERE_BANDS; k++) {
        const pt_patch facet = sphere_facet(patch, k % SPHERE_BANDS, k / SPHERE_BANDS);
        add_polygon(context, &facet);
    }
}

static void go_through(const pt_scene *scene, uint64_t step, wall_array wanted, FILE *stream,
                       wall_pass *work) {
    memset(work, 0, sizeof *work);
    work->wanted = wanted;
    work->stream = stream;
    pt_scene_walls(scene, step, &(pt_wall_visitor){.patch = add_patch, .context = work});
}

void pt_write_walls_vtp(const pt_scene *scene, uint64_t step, FILE *stream) {
    wall_pass work;
    go_through(scene, step, NO_ARRAY, stream, &work);
    const pt_vtk_array arrays[NO_ARRAY] = {
        [WALL] = {"CellData", .rows.column = {"wall", "", PT_INT32, 1, work.polygons, NULL}},
        [POINTS] = {"Points", .rows.column = {"position", "m", PT_FLOAT64, 3, work.points, NULL}},
        [CONNECTIVITY] = {"Polys", .rows.column = {"connectivity", "", PT_INT64, 1, work.corners, NULL}},
        [OFFSETS] = {"Polys", .rows.column = {"offsets", "", PT_INT64, 1, work.polygons, NULL}}};
    fputs(PT_VTP_START, stream);
    pt_write_vtk_piece(arrays, NO_ARRAY, stream);
    for (wall_array k = WALL; k < NO_ARRAY; k++) {
        pt_write_vtk_size(&arrays[k], stream);
        go_through(scene, step, k, stream, &work);
    }
    fputs(PT_VTK_END, stream);
}

/* The XML tag of an array. Empty if there is none of that name. */
static pt_short_text tag_of(const char *xml, const char *name) {
    const char *start = strstr(xml, pt_print(" Name=\"%s\"", name).text);
    if (start == NULL)
        return (pt_short_text){""};
    while (start > xml && *start != '<')
        start--;
    return pt_print("%.*s", (int)strcspn(start, ">"), start);
}

static bool are_flags(const char *rows, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (rows[i] != 0 && rows[i] != 1)
            return false;
    return true;
}

static bool read_columns(pt_bytes file, pt_where where, pt_particle_table *table, pt_error *error) {
    pt_bytes data;
    const size_t count = pt_vtk_number(file.data, "NumberOfPoints=\"");
    if (!pt_split_vtk(file, &data) || count > file.size || count > PT_MAX_PARTICLES)
        return PT_REFUSE_AT(error, where, PT_NOT_A_FRAME);
    table->count = count;
    table->particles = calloc(count + 1, sizeof *table->particles);
    if (table->particles == NULL)
        return PT_NO_MEMORY(error);
    for (size_t k = 0; k < pt_column_count; k++) {
        const pt_column_def *def = &pt_columns[k];
        const pt_short_text tag = tag_of(file.data, def->column.name);
        if (def->set == NULL || (tag.text[0] == '\0' && k >= PT_MEMBER_COLUMNS))
            continue;
        const char *rows = pt_vtk_rows(tag.text, &def->column, count, data);
        if (rows == NULL || (k == PT_FROZEN_COLUMN && !are_flags(rows, count)))
            return PT_REFUSE_AT(error, where, "its array '%s' is missing, or is not as a run writes it",
                                def->column.name);
        if (!def->set(def, table, rows))
            return PT_NO_MEMORY(error);
    }
    return pt_read_vtk_drives(file.data, where, table, error);
}

bool pt_read_vtp(const char *path, pt_particle_table *table, pt_error *error) {
    pt_bytes file;
    if (!pt_read_input(path, &file, error))
        return false;
    const bool done = read_columns(file, (pt_where){path, 0}, table, error);
    free(file.data);
    return done;
}
