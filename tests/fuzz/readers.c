#include "tests/fuzz/readers.h"

#include "sim/insert/insert.h"
#include "sim/io/formats.h"
#include "sim/run/sim.h"
#include "sim/scene/flow_file.h"
#include "tests/fuzz/exercise.h"

#include <errno.h>
#include <stdlib.h>
#include <xxhash.h>

#define RESIZED_COUNT 40
#define GUESSED_FILE_ROWS 10

#define HOST_START                                                                                           \
    "domain: {min: [-1, -1, -1], max: [1, 1, 1], periodic: [x]}\n"                                           \
    "materials:\n"                                                                                           \
    "  sand: {density: 2500, young: 1e7, poisson: 0.3, restitution: 0.5, friction: 0.5,\n"                   \
    "         conductivity: 1, heat_capacity: 800}\n"                                                        \
    "  steel: {density: 7800, young: 1e8, poisson: 0.3, restitution: 0.8, friction: 0.2,\n"                  \
    "          conductivity: 50, heat_capacity: 450}\n"

/* What particle files and frames are read into. A list of groups follows. */
#define HOST_SCENE                                                                                           \
    HOST_START "walls: [{material: steel, plane: {point: [0, 0, -0.9], normal: [0, 0, 1]}}]\nparticles:\n"

/* What meshes and paths are read into. Its walls follow. */
#define WALL_HOST_SCENE                                                                                      \
    HOST_START "particles: [{material: sand, radius: 0.05, positions: [[0.1, 0.1, -0.0499]]}]\n"

typedef struct path {
    char text[PATH_MAX];
} path;

static const char *scratch;
static bool is_confined;

void work_in(const char *folder) {
    scratch = folder;
}

static path path_of(const char *name) {
    path joined;
    snprintf(joined.text, sizeof joined.text, "%s/%s", scratch, name);
    return joined;
}

static bool is_in_scratch(const char *name) {
    const size_t length = strlen(scratch);
    return strncmp(name, scratch, length) == 0 && name[length] == '/' && strstr(name + length, "..") == NULL;
}

/* The linker puts this in the place of fopen, since a scene may name any file, /dev/stdin too. */
FILE *open_confined(const char *name, const char *mode) __asm__("__wrap_fopen");
FILE *open_freely(const char *name, const char *mode) __asm__("__real_fopen");

FILE *open_confined(const char *name, const char *mode) {
    const bool is_finding = mode[0] == 'w'; /* libFuzzer writes one in the midst of the input's run */
    if (!is_confined || is_finding || is_in_scratch(name))
        return open_freely(name, mode);
    errno = EACCES;
    return NULL;
}

static path put(const char *name, pt_bytes content, pt_bytes ending) {
    const path file = path_of(name);
    FILE *stream = fopen(file.text, "wb");
    if (stream == NULL || fwrite(content.data, 1, content.size, stream) != content.size ||
        fwrite(ending.data, 1, ending.size, stream) != ending.size || fclose(stream) != 0)
        report_broken("The scratch folder can be written", strerror(errno));
    return file;
}

static pt_bytes bytes_of(const char *text) {
    return (pt_bytes){(char *)text, strlen(text)};
}

static bool takes_file(path file, uint64_t count) {
    pt_scene_def def = pt_default_scene_def();
    def.source = file.text;
    def.count = count;
    pt_scene *scene = NULL;
    pt_error error;
    if (!is_taken(pt_scene_load(&def, &scene, &error), &error))
        return false;
    exercise(scene, path_of("saved.snap").text);
    return true;
}

/* Found without placing any. */
static double grains_asked_for(pt_bytes yaml) {
    pt_scene scene = {.folder = "", .skips_meshes = true};
    pt_node *root = NULL;
    pt_error error;
    double count = 0;
    if (pt_parse_yaml(&scene.arena, yaml.data, yaml.size, (pt_where){"scene", 1}, &root, &error) &&
        pt_name_entries(&scene.arena, root, &error) && pt_read_scene(&scene, root, &error))
        for (uint32_t k = 0; k < scene.group_count; k++) {
            const pt_group *group = &scene.groups[k];
            count += group->source == PT_FROM_FILE        ? GUESSED_FILE_ROWS
                     : group->source == PT_FROM_POSITIONS ? (double)group->position_count
                     : isnan(group->count)
                         ? group->mass / pt_mean_mass(&scene, group->material, &group->sizes)
                         : group->count;
        }
    pt_arena_free(&scene.arena);
    return count * pt_tile_count(&scene);
}

/* A scene may rightly ask for millions of grains, so a large one is resized as by --count. */
static bool takes_scene(pt_bytes input) {
    return takes_file(put("scene.yaml", input, bytes_of("")),
                      grains_asked_for(input) > MOST_GRAINS ? RESIZED_COUNT : 0);
}

/* With the checksum mended, or no change would get past it. */
static bool takes_snapshot(pt_bytes input) {
    const size_t size = input.size - (input.size < sizeof(uint64_t) ? 0 : sizeof(uint64_t));
    uint64_t checksum = XXH3_64bits(input.data, size);
    return takes_file(
        put("input.snap", (pt_bytes){input.data, size}, (pt_bytes){(char *)&checksum, input.size - size}), 0);
}

static bool takes_group(const char *group) {
    return takes_file(put("host.yaml", bytes_of(HOST_SCENE), bytes_of(group)), 0);
}

/* As particles_dem reads a run's own files. */
static void read_as_table(path file) {
    pt_table *table = NULL;
    pt_error error;
    if (!is_taken(pt_table_read(file.text, &table, &error), &error))
        return;
    for (const pt_table_column *at = table->columns; at < table->columns + table->column_count; at++) {
        const uint32_t *codes = at->column.data;
        for (size_t row = 0; at->is_text && row < at->column.count; row++)
            if (codes[row] >= at->name_count)
                report_broken("Every cell of text has a name", at->column.name);
    }
    pt_table_free(table);
}

static bool takes_csv(pt_bytes input) {
    read_as_table(put("grains.csv", input, bytes_of("")));
    return takes_group("  - {file: grains.csv}\n") || takes_group("  - {file: grains.csv, material: sand}\n");
}

static bool takes_lammps(pt_bytes input) {
    put("grains.data", input, bytes_of(""));
    return takes_group("  - {file: grains.data, frozen_types: [2]}\n") ||
           takes_group("  - {file: grains.data, material: sand}\n");
}

/* As a replay loads a frame. */
static bool takes_vtp(pt_bytes input) {
    const path file = put("frame.vtp", input, bytes_of(""));
    const path host = put("host.yaml", bytes_of("dt: 1e-7\n" HOST_SCENE), bytes_of("  []\n"));
    read_as_table(file);
    const pt_frame frame = {.step = 1000, .time = 1e-4};
    pt_scene *scene = NULL;
    pt_error error;
    const bool loaded = pt_load_with_frame(host.text, &frame, file.text, NULL, &scene, &error);
    if (!is_taken(pt_status_of(loaded, &error), &error))
        return false;
    exercise(scene, NULL);
    return true;
}

/* The name gives the format, so each is tried. */
static bool takes_mesh(pt_bytes input) {
    static const char *const names[] = {"wall.stl", "wall.obj", "wall.ply"};
    bool is_any_taken = false;
    for (size_t k = 0; k < PT_COUNT_OF(names); k++) {
        put(names[k], input, bytes_of(""));
        const pt_short_text wall = pt_print("walls: [{material: steel, mesh: {file: %s}}]\n", names[k]);
        is_any_taken |= takes_file(put("host.yaml", bytes_of(WALL_HOST_SCENE), bytes_of(wall.text)), 0);
    }
    return is_any_taken;
}

static bool takes_path(pt_bytes input) {
    const char *wall = "walls: [{material: steel, box: {min: [0, 0, 0], max: [0.2, 0.2, 0.1]}, "
                       "motion: {path: {file: poses.csv}}}]\n";
    put("poses.csv", input, bytes_of(""));
    return takes_file(put("host.yaml", bytes_of(WALL_HOST_SCENE), bytes_of(wall)), 0);
}

static bool takes_shape(pt_bytes input) {
    put("spheres.csv", input, bytes_of(""));
    return takes_file(
        put("host.yaml", bytes_of(WALL_HOST_SCENE), bytes_of("shapes: {rock: {file: spheres.csv}}\n")), 0);
}

static bool takes_flow(pt_bytes input) {
    const path file = put("flow.csv", input, bytes_of(""));
    const pt_node node = {.kind = PT_NODE_TEXT, .text = file.text, .where = {"scene", 1}};
    pt_scene scene = {.folder = ""};
    pt_flow_grid grid;
    pt_error error;
    const bool read = pt_read_flow_file(&scene, &node, &grid, &error);
    pt_arena_free(&scene.arena);
    return is_taken(pt_status_of(read, &error), &error);
}

const reader readers[READER_COUNT] = {
    {"scene", takes_scene},   {"snapshot", takes_snapshot}, {"csv", takes_csv},
    {"lammps", takes_lammps}, {"vtp", takes_vtp},           {"mesh", takes_mesh},
    {"path", takes_path},     {"shape", takes_shape},       {"flow", takes_flow},
};

bool try_reader(const reader *chosen, pt_bytes input) {
    is_confined = true;
    const bool taken = chosen->takes(input);
    is_confined = false;
    return taken;
}
