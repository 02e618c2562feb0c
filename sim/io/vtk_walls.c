/* Walls as VTK polygons. They are gone through once for each array, so even a large mesh takes no memory. */
#include "sim/io/formats.h"

#include <inttypes.h>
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
    static const char *const around[NO_ARRAY][2] = {
        {"<CellData>\n<DataArray type=\"Int32\" Name=\"wall\"", "</CellData>\n"},
        {"<Points>\n<DataArray type=\"Float64\" NumberOfComponents=\"3\"", "</Points>\n"},
        {"<Polys>\n<DataArray type=\"Int64\" Name=\"connectivity\"", ""},
        {"<DataArray type=\"Int64\" Name=\"offsets\"", "</Polys>\n"}};
    pass work;
    go_through(scene, step, NO_ARRAY, stream, &work);
    const uint64_t sizes[NO_ARRAY] = {sizeof(int32_t) * work.polygons, sizeof(double[3]) * work.points,
                                      sizeof(int64_t) * work.corners, sizeof(int64_t) * work.polygons};
    fprintf(stream, PT_VTP_START "<Piece NumberOfPoints=\"%" PRIu64 "\" NumberOfPolys=\"%" PRIu64 "\">\n",
            work.points, work.polygons);
    uint64_t offset = 0;
    for (array k = WALL; k < NO_ARRAY; k++) {
        fprintf(stream, "%s format=\"appended\" offset=\"%" PRIu64 "\"/>\n%s", around[k][0], offset,
                around[k][1]);
        offset += sizeof sizes[k] + sizes[k];
    }
    fputs("</Piece>\n</PolyData>\n" PT_VTP_DATA_START, stream);
    for (array k = WALL; k < NO_ARRAY; k++) {
        fwrite(&sizes[k], sizeof sizes[k], 1, stream);
        go_through(scene, step, k, stream, &work);
    }
    fputs(PT_VTP_END, stream);
}
