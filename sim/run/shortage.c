/* The figures err on the high side, so that a job which asks for them gets through. */
#include "sim/run/shortage.h"

#include "kernels/engine/engine.h"
#include "sim/insert/insert.h"
#include "sim/scene/paths.h"
#include "sim/snapshot/snapshot.h"

#include <omp.h>
#include <pthread.h>

#define BYTES_PER_VALUE 170    /* a node and its text */
#define BYTES_PER_PLACING 120  /* the insertion grid and the sort keys, beside a candidate */
#define BYTES_PER_TRIANGLE 240 /* as read, placed and indexed */
#define BYTES_PER_INDEXING 170

#define SPARE_BYTES 20e6

static double count_of(const char *letters, const char *text, size_t size) {
    size_t count = 0;
    for (; *letters != '\0'; letters++)
        for (size_t k = 0; k < size; k++)
            count += text[k] == *letters;
    return (double)count;
}

typedef struct file_start {
    char data[1 << 15];
    size_t size;
} file_start;

/* A pipe has no size, and is left alone. */
static void read_start(const char *path, file_start *start) {
    FILE *file = pt_file_size(path) > 0 ? fopen(path, "rb") : NULL;
    start->size = file != NULL ? fread(start->data, 1, sizeof start->data, file) : 0;
    if (file != NULL)
        fclose(file);
}

/* Judged by its start. */
static double count_in_file(const char *letters, const char *path) {
    file_start start;
    read_start(path, &start);
    return count_of(letters, start.data, start.size) * (double)pt_file_size(path) /
           fmax(1, (double)start.size);
}

static bool is_snapshot_file(const char *path) {
    file_start start;
    read_start(path, &start);
    return pt_is_snapshot((pt_bytes){start.data, start.size});
}

bool pt_could_hold_source(const char *path) {
    const size_t size = pt_file_size(path);
    return size > PT_MAX_FILE_BYTES || pt_could_hold(2 * (double)size) || !is_snapshot_file(path);
}

static void add_triangles(pt_demand *demand, double triangles) {
    demand->kept += triangles * BYTES_PER_TRIANGLE;
    demand->passing = fmax(demand->passing, triangles * BYTES_PER_INDEXING);
}

static void add_meshes(pt_demand *demand, pt_scene *survey) {
    for (uint32_t k = 0; k < survey->wall_count; k++) {
        const pt_node *file = pt_child(pt_child(survey->walls[k].node, "mesh"), "file");
        const char *path = file != NULL && file->text != NULL ? pt_path_of(survey, file) : NULL;
        if (path == NULL)
            continue;
        const size_t size = pt_file_size(path);
        const pt_mesh_cost cost = pt_cost_of_mesh(path, size);
        add_triangles(demand, cost.triangles);
        demand->passing = fmax(demand->passing, (double)size + cost.bytes);
    }
}

static void add_groups(pt_demand *demand, const pt_scene *survey, uint64_t count) {
    double candidates = 0;
    double largest_file = 0;
    for (const pt_group *group = survey->groups; group < survey->groups + survey->group_count; group++) {
        if (group->source == PT_FROM_FILL) {
            candidates += pt_expected_count(survey, group);
        } else if (group->source == PT_FROM_POSITIONS) {
            candidates += (double)group->position_count;
        } else {
            candidates += count_in_file("\n", group->path);
            largest_file = fmax(largest_file, (double)pt_file_size(group->path));
        }
    }
    const double particles =
        fmin(count > 0 ? (double)count : candidates * pt_tile_count(survey), PT_MAX_PARTICLES);
    candidates = particles / fmax(1, pt_tile_count(survey));
    const double records = particles * sizeof(pt_particle_record);
    /* Candidates grow by doubling, and the particles come only after they are placed. */
    const double gathering = largest_file + 2 * candidates * sizeof(pt_candidate);
    const double placing = candidates * (sizeof(pt_candidate) + BYTES_PER_PLACING);
    const double tiling = candidates * (sizeof(pt_candidate) + sizeof(uint64_t));
    demand->particles += particles;
    demand->kept += records;
    demand->passing = fmax(demand->passing, fmax(fmax(gathering, placing) - records, tiling));
}

/* A stored history is as little as half of one in memory. */
static pt_demand demand_of_snapshot(double size) {
    return (pt_demand){.particles = size / sizeof(pt_particle_record), .kept = 2.2 * size, .passing = size};
}

pt_demand pt_demand_of_unread(const char *path) {
    const double size = (double)pt_file_size(path);
    return is_snapshot_file(path)
               ? demand_of_snapshot(size)
               : (pt_demand){.kept = BYTES_PER_VALUE * count_in_file(",\n[{", path), .passing = size};
}

pt_demand pt_demand_of(const pt_scene *scene, pt_bytes source, uint64_t count) {
    pt_demand demand = {.passing = (double)source.size};
    if (pt_is_snapshot(source)) {
        demand.particles = (double)scene->state.particle_count;
        demand.kept = (double)(scene->state.particle_count * sizeof(pt_particle_record) +
                               scene->state.history_count * sizeof(pt_stored_history));
        for (uint32_t k = 0; scene->stored_meshes != NULL && k < scene->stored_mesh_count; k++)
            add_triangles(&demand, scene->stored_meshes[k].count);
    } else {
        demand.kept = BYTES_PER_VALUE * count_of(",\n[{", source.data, source.size);
    }
    if (scene->root == NULL) /* each position is a line or a list, and has three more values */
        return (pt_demand){demand.particles, 1.5 * demand.kept, demand.passing};
    /* Read again with no meshes, since memory may have run out before the particles were reached. */
    pt_scene survey = {.folder = scene->folder, .snapshot = scene->snapshot, .skips_meshes = true};
    pt_error unused;
    pt_read_scene(&survey, scene->root, &unused);
    add_meshes(&demand, &survey);
    add_groups(&demand, survey.group_count >= scene->group_count ? &survey : scene, count);
    demand.passing += (double)source.size;
    pt_arena_free(&survey.arena);
    return demand;
}

double pt_program_bytes(void) {
    size_t stack = 0;
    pthread_attr_t defaults;
    if (pthread_attr_init(&defaults) == 0) {
        pthread_attr_getstacksize(&defaults, &stack);
        pthread_attr_destroy(&defaults);
    }
    return (double)pt_process_memory().mapped + (double)stack * omp_get_max_threads() + SPARE_BYTES;
}

void pt_report_shortage(const char *source, double program_bytes, pt_demand demand, pt_error *error) {
    const double held = program_bytes + demand.kept;
    const double running = pt_main_memory_of_run(
        pt_estimate_bytes(&(pt_model){0}, demand.particles, PT_NEIGHBOURS_IN_A_BED), false);
    pt_set_error(error, PT_FAILED, "%s: out of main memory; loading it needs about %s", source,
                 pt_format_memory(held + demand.passing).text);
    if (running > demand.passing)
        pt_append(error->message, sizeof error->message, ", and a run on the CPU about %s",
                  pt_format_memory(held + running).text);
}
