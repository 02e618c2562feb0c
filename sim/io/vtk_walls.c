/* Walls as VTK polygons. They are gone through once for each array, so even a large mesh takes no memory. */
#include "sim/io/vtk.h"

#include <xxhash.h>

#define SPHERE_RINGS 16
#define REMEMBERED_POINTS 4096

typedef enum array { WALL, POINTS, CONNECTIVITY, OFFSETS, NO_ARRAY } array;

typedef struct numbered_point {
    double place[3];
    size_t wall;
    uint64_t next_number; /* 0 for none */
} numbered_point;

typedef struct pass {
    array wanted;
    FILE *stream;
    uint64_t polygons, corners, points;
    numbered_point recent[REMEMBERED_POINTS];
} pass;

static void put(const pass *work, array owner, const void *value, size_t size) {
    if (work->wanted == owner)
        fwrite(value, size, 1, work->stream);
}

/* Neighbours in a mesh mostly come close together, so sharing recent points halves the file. */
static void add_corner(pass *work, size_t wall, const double place[3]) {
    numbered_point *known = &work->recent[XXH3_64bits(place, sizeof known->place) % REMEMBERED_POINTS];
    if (known->next_number == 0 || known->wall != wall || known->place[0] != place[0] ||
        known->place[1] != place[1] || known->place[2] != place[2]) {
        *known = (numbered_point){{place[0], place[1], place[2]}, wall, ++work->points};
        put(work, POINTS, place, sizeof known->place);
    }
    put(work, CONNECTIVITY, &(uint64_t){known->next_number - 1}, sizeof(uint64_t));
}

static void add_polygon(pass *work, const pt_patch *patch) {
    for (size_t k = 0; work->wanted != WALL && work->wanted != OFFSETS && k < patch->corner_count; k++)
        add_corner(work, patch->wall, patch->corners[k]);
    work->polygons++;
    work->corners += patch->corner_count;
    put(work, WALL, &(int32_t){(int32_t)patch->wall}, sizeof(int32_t));
    put(work, OFFSETS, &work->corners, sizeof work->corners);
}

static pt_patch sphere_facet(const pt_patch *sphere, int ring, int sector) {
    static const int onward[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    pt_patch facet = {.corner_count = 4, .wall = sphere->wall};
    for (int k = 0; k < 4; k++) {
        const double down = PT_PI * (ring + onward[k][0]) / SPHERE_RINGS;
        const double around = PT_PI * (sector + onward[k][1]) / SPHERE_RINGS;
        const double outward[3] = {sin(down) * cos(around), sin(down) * sin(around), cos(down)};
        pt_scale_add3(outward, sphere->radius, sphere->centre, facet.corners[k]);
    }
    return facet;
}

static void add_patch(const pt_patch *patch, void *context) {
    if (patch->corner_count > 0)
        add_polygon(context, patch);
    for (int k = 0; patch->corner_count == 0 && k < 2 * SPHERE_RINGS * SPHERE_RINGS; k++) {
        const pt_patch facet = sphere_facet(patch, k % SPHERE_RINGS, k / SPHERE_RINGS);
        add_polygon(context, &facet);
    }
}

static void go_through(const pt_scene *scene, uint64_t step, array wanted, FILE *stream, pass *work) {
    memset(work, 0, sizeof *work);
    work->wanted = wanted;
    work->stream = stream;
    pt_scene_walls(scene, step, &(pt_wall_visitor){.patch = add_patch, .context = work});
}

void pt_write_walls_vtp(const pt_scene *scene, uint64_t step, FILE *stream) {
    pass work;
    go_through(scene, step, NO_ARRAY, stream, &work);
    const pt_vtk_array arrays[NO_ARRAY] = {
        [WALL] = {"CellData", .rows.column = {"wall", "", PT_INT32, 1, work.polygons, NULL}},
        [POINTS] = {"Points", .rows.column = {"position", "m", PT_FLOAT64, 3, work.points, NULL}},
        [CONNECTIVITY] = {"Polys", .rows.column = {"connectivity", "", PT_INT64, 1, work.corners, NULL}},
        [OFFSETS] = {"Polys", .rows.column = {"offsets", "", PT_INT64, 1, work.polygons, NULL}}};
    fputs(PT_VTP_START, stream);
    pt_write_vtp_piece(arrays, NO_ARRAY, stream);
    for (array k = WALL; k < NO_ARRAY; k++) {
        const pt_column *column = &arrays[k].rows.column;
        fwrite(&(uint64_t){column->count * pt_row_size(column)}, sizeof(uint64_t), 1, stream);
        go_through(scene, step, k, stream, &work);
    }
    fputs(PT_VTP_END, stream);
}
