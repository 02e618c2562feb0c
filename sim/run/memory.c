/* How much memory a scene needs to load and to run, and what to say when there is too little. The figures err
 * on the high side, so that a job which asks for them gets through. */
#include "sim/insert/insert.h"
#include "sim/run/sim.h"
#include "sim/scene/bonds.h"
#include "sim/scene/particle_shapes.h"
#include "sim/scene/paths.h"
#include "sim/snapshot/snapshot.h"

#include <omp.h>
#include <sys/resource.h>

#define BYTES_PER_VALUE 170 /* of YAML: a node and its text */
#define BYTES_PER_PLACING                                                                                    \
    56 /* the insertion grid and the sort keys, less the particle that comes after them */
#define BYTES_PER_TRIANGLE 240 /* as read, placed and indexed */
#define BYTES_PER_INDEXING 170
#define BYTES_PER_FLOW_ROW 112 /* its sample, in a list that doubles, and what sorts it */
#define LEAST_STORED_BYTES 32  /* of a particle in a snapshot: its id, position and radius */
#define STORED_GROWTH 2.2      /* the most by which a particle or a history is larger in memory than stored */
#define BONDS_IN_A_BED 3       /* for each sphere */
#define SPARE_BYTES 20e6
#define SAMPLE_BYTES (1 << 15)

/* Given the engine's bytes. Frames and snapshots are written from copies, which take half as much again. */
double pt_main_memory_of_run(double engine_bytes, bool on_gpu) {
    return engine_bytes * (on_gpu ? 1.5 : 2.5);
}

/* ---- Loading ---- */

typedef struct demand {
    double particles; /* as the engine counts them: a clump's spheres too */
    double kept;      /* bytes that the loaded scene holds */
    double temporary; /* the most that one stage of loading takes besides */
} demand;

static void add_stage(demand *sum, double particles, double kept, double temporary) {
    *sum = (demand){sum->particles + particles, sum->kept + kept, fmax(sum->temporary, temporary)};
}

/* A pipe has no size, and is left unread. */
static pt_bytes start_of(const char *path, char buffer[SAMPLE_BYTES]) {
    FILE *file = pt_file_size(path) > 0 ? fopen(path, "rb") : NULL;
    const pt_bytes start = {buffer, file != NULL ? fread(buffer, 1, SAMPLE_BYTES, file) : 0};
    if (file != NULL)
        fclose(file);
    return start;
}

/* In a text of `size` bytes, judged by its start. */
static double count_of(const char *letters, pt_bytes start, double size) {
    size_t count = 0;
    for (; *letters != '\0'; letters++)
        for (size_t k = 0; k < start.size; k++)
            count += start.data[k] == *letters;
    return (double)count * size / fmax(1, (double)start.size);
}

bool pt_could_hold_source(const char *path) {
    char buffer[SAMPLE_BYTES];
    const size_t size = pt_file_size(path);
    return size > PT_MAX_FILE_BYTES || pt_could_hold(2 * (double)size) ||
           !pt_is_snapshot(start_of(path, buffer));
}

static void add_meshes(demand *sum, pt_scene *survey) {
    for (uint32_t k = 0; k < survey->wall_count; k++) {
        const pt_node *file = pt_child(pt_child(survey->walls[k].node, "mesh"), "file");
        const char *path = file != NULL && file->text != NULL ? pt_path_of(survey, file) : NULL;
        if (path == NULL)
            continue;
        const size_t size = pt_file_size(path);
        const pt_mesh_cost cost = pt_cost_of_mesh(path, size);
        add_stage(sum, 0, cost.triangles * BYTES_PER_TRIANGLE, (double)size + cost.bytes);
    }
}

static void add_flow(demand *sum, pt_scene *survey) {
    char buffer[SAMPLE_BYTES];
    const pt_node *file = pt_child(pt_child(survey->root, "fluid"), "file");
    const char *path = file != NULL && file->text != NULL ? pt_path_of(survey, file) : NULL;
    if (path == NULL)
        return;
    const double size = (double)pt_file_size(path);
    const double rows = count_of("\n", start_of(path, buffer), size);
    add_stage(sum, 0, rows * sizeof(pt_flow_point), size + rows * BYTES_PER_FLOW_ROW);
}

static void add_groups(demand *sum, const pt_scene *survey, uint64_t count) {
    char buffer[SAMPLE_BYTES];
    double in_tile = 0;
    double with_spheres = 0;
    double largest_file = 0;
    for (const pt_group *group = survey->groups; group < survey->groups + survey->group_count; group++) {
        const double size = group->source == PT_FROM_FILE ? (double)pt_file_size(group->path) : 0;
        const double given = group->source == PT_FROM_FILL ? pt_expected_count(survey, group)
                             : group->source == PT_FROM_FILE
                                 ? count_of("\n", start_of(group->path, buffer), size)
                                 : (double)group->position_count;
        in_tile += given;
        with_spheres += given * pt_slots_of(survey, group->shape);
        largest_file = fmax(largest_file, size);
    }
    const double particles =
        fmin(count > 0 ? (double)count : in_tile * pt_tile_count(survey), PT_MAX_PARTICLES);
    const double candidates = particles / fmax(1, pt_tile_count(survey));
    const double stored = in_tile > 0 ? particles * (with_spheres / in_tile) : particles;
    add_stage(sum, stored, stored * sizeof(pt_particle_record),
              largest_file + candidates * (sizeof(pt_candidate) + BYTES_PER_PLACING));
}

static demand demand_of(const pt_scene *scene, pt_bytes start, double size, uint64_t count) {
    demand sum = {0};
    if (pt_is_snapshot(start)) {
        const size_t known = scene->state.particle_count;
        add_stage(&sum, known > 0 ? (double)known : size / LEAST_STORED_BYTES, STORED_GROWTH * size, 0);
    } else { /* a position that is not yet parsed also becomes a candidate and a particle */
        add_stage(&sum, 0, (scene->root == NULL ? 1.5 : 1) * BYTES_PER_VALUE * count_of(",\n[{", start, size),
                  0);
    }
    for (uint32_t k = 0; scene->stored_meshes != NULL && k < scene->stored_mesh_count; k++) {
        const double triangles = scene->stored_meshes[k].count;
        add_stage(&sum, 0, triangles * BYTES_PER_TRIANGLE, triangles * BYTES_PER_INDEXING);
    }
    if (scene->root == NULL)
        return sum;
    /* Read again with no meshes, since memory may have run out before the particles were reached. */
    pt_scene survey = {.folder = scene->folder, .snapshot = scene->snapshot, .skips_meshes = true};
    pt_error unused;
    pt_read_scene(&survey, scene->root, &unused);
    add_meshes(&sum, &survey);
    add_flow(&sum, &survey);
    add_groups(&sum, survey.group_count >= scene->group_count ? &survey : scene, count);
    pt_arena_free(&survey.arena);
    return sum;
}

double pt_program_bytes(void) {
    return (double)pt_process_memory().mapped + (double)pt_stack_bytes() * omp_get_max_threads() +
           SPARE_BYTES;
}

void pt_explain_failed_load(const pt_scene *scene, const char *source, pt_bytes text, uint64_t count,
                            double program_bytes, pt_error *error) {
    char buffer[SAMPLE_BYTES];
    const double size = (double)(text.data != NULL ? text.size : pt_file_size(source));
    const demand sum = demand_of(scene, text.data != NULL ? text : start_of(source, buffer), size, count);
    const double engine = pt_estimate_bytes(&(pt_model){0}, sum.particles, PT_NEIGHBOURS_IN_A_BED);
    const double tiles = scene->snapshot != NULL ? 1 : fmax(1, pt_tile_count(scene));
    const double loading =
        size + fmax(sum.temporary, pt_may_recoil(scene) ? pt_main_memory_of_run(engine, true) / tiles : 0);
    const double running = pt_main_memory_of_run(engine, false);
    pt_set_error(error, PT_FAILED, "%s: out of main memory; loading it needs about %s", source,
                 pt_format_memory(program_bytes + sum.kept + loading).text);
    if (running > loading)
        pt_append(error->message, sizeof error->message, ", and a run on the CPU about %s",
                  pt_format_memory(program_bytes + sum.kept + running).text);
}

/* ---- Running ---- */

typedef struct census {
    double spheres, clumps, bonds;
} census;

static void add_particles(census *sum, const pt_scene *scene, uint32_t shape, double count) {
    sum->spheres += count * scene->shapes[shape].count;
    sum->clumps += pt_is_clump(scene, shape) ? count : 0;
    sum->bonds += count * (double)scene->shapes[shape].link_count;
}

/* The first state, and what is to come of emitters that stop and of cementing. */
static census take_census(const pt_scene *scene) {
    census sum = {.bonds = (double)scene->state.bond_count};
    for (size_t i = 0; i < scene->state.particle_count; i++)
        add_particles(&sum, scene, pt_shape_at(&scene->state.fields, i), 1);
    for (uint32_t k = 0; k < scene->emitter_count; k++) {
        const double total = pt_emitter_total(scene, &scene->emitters[k]) * pt_tile_count(scene);
        if (isfinite(total))
            add_particles(&sum, scene, scene->emitters[k].shape,
                          fmax(0, total - (double)scene->ledger.feeds[k].given.count));
    }
    for (uint32_t k = 0; k < scene->bond_count; k++)
        if (pt_is_yet_to_cement(scene, &scene->bonds[k]))
            sum.bonds = fmax(sum.bonds, BONDS_IN_A_BED * sum.spheres);
    return sum;
}

double pt_expected_spheres(const pt_scene *scene) {
    return take_census(scene).spheres;
}

/* What clumps and bonds add to each sphere and centre. Sorting needs two copies of a field. */
static double bytes_for_ties(bool has_clumps, bool has_bonds) {
    size_t bytes = has_clumps || has_bonds ? 2 * pt_field_size(PT_ORIENTATION) + sizeof(pt_added_load) : 0;
    if (has_clumps)
        bytes += 2 * (pt_field_size(PT_SHAPE) + pt_field_size(PT_REMAINDER) + pt_field_size(PT_MOMENTUM));
    if (has_bonds)
        bytes += 2 * (pt_field_size(PT_FRAGMENT) + pt_field_size(PT_FRAGMENT_MASS) + sizeof(uint32_t));
    return (double)bytes;
}

double pt_expected_bytes(const pt_scene *scene) {
    const census sum = take_census(scene);
    const double slots = sum.spheres + sum.clumps;
    const double neighbours =
        PT_NEIGHBOURS_IN_A_BED * (1 - sum.clumps / fmax(1, slots)); /* a centre has none */
    return pt_estimate_bytes(&scene->model, slots, neighbours) +
           slots * bytes_for_ties(sum.clumps > 0, scene->bond_count > 0) +
           sum.bonds * 4 * sizeof(pt_bond_end); /* two copies of both ends */
}

/* With no neighbours, so that no run is refused on a guess. */
bool pt_might_fit(pt_device *device, const pt_scene *scene) {
    const size_t least = (size_t)pt_estimate_bytes(&scene->model, (double)scene->state.particle_count, 0);
    if (!device->is_gpu && !pt_can_fill(device, least))
        pt_device_lacks(device, false, least);
    return !pt_device_failed(device);
}

static bool has_endless_emitter(const pt_scene *scene) {
    for (uint32_t k = 0; k < scene->emitter_count; k++)
        if (!isfinite(pt_emitter_total(scene, &scene->emitters[k])))
            return true;
    return false;
}

static double whole_need(const pt_sim *sim, pt_shortage shortage) {
    const pt_state *first = &sim->scene->state;
    const bool is_gpu = sim->engine.device->is_gpu;
    const double engine = fmax(sim->scene->info.memory_bytes,
                               (double)(shortage.held + (shortage.on_gpu == is_gpu ? shortage.wanted : 0)));
    const size_t scene = first->particle_count * sizeof(pt_particle_record) +
                         first->history_count * sizeof(pt_stored_history) +
                         first->bond_count * sizeof(pt_stored_bond);
    return shortage.on_gpu ? engine : (double)scene + pt_main_memory_of_run(engine, is_gpu);
}

static void describe_supply(const pt_device *device, pt_shortage shortage, char *text, size_t size) {
    struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &space);
    if (shortage.on_gpu && shortage.gpu_total > 0)
        snprintf(text, size, "GPU %d has %s free of %s", device->gpu,
                 pt_format_memory((double)shortage.free).text,
                 pt_format_memory((double)shortage.gpu_total).text);
    else if (shortage.on_gpu)
        snprintf(text, size, "GPU %d has less free", device->gpu);
    else if (space.rlim_cur < device->main_memory)
        snprintf(text, size, "ulimit -v allows %s, from which libraries and threads take their share",
                 pt_format_memory((double)space.rlim_cur).text);
    else
        snprintf(text, size, "the machine or the job has %s",
                 pt_format_memory((double)device->main_memory).text);
}

void pt_explain_shortage(const pt_sim *sim, pt_shortage shortage, pt_error *error) {
    const pt_device *device = sim->engine.device;
    char supply[PT_DEVICE_TEXT];
    describe_supply(device, shortage, supply, sizeof supply);
    pt_set_error(error, PT_FAILED,
                 "out of %s memory at step %llu: %s more could not be had, with %s in use by the %s back "
                 "end. The whole run needs %s %s, and %s. Use %sfewer particles, a thinner --skin, or %s",
                 shortage.on_gpu ? "GPU" : "main", (unsigned long long)sim->engine.step,
                 shortage.wanted > 0 ? pt_format_memory((double)shortage.wanted).text : "some",
                 pt_format_memory((double)shortage.held).text, device->is_gpu ? "CUDA" : "CPU",
                 has_endless_emitter(sim->scene) ? "at least" : "about",
                 pt_format_memory(whole_need(sim, shortage)).text, supply,
                 sim->scene->model.measure_count > 0 ? "a larger cell for maps and fields, " : "",
                 shortage.on_gpu ? "--backend cpu" : "more memory");
}

pt_status pt_sim_lacks(const pt_sim *sim, size_t bytes, pt_error *error) {
    pt_explain_shortage(sim, (pt_shortage){.wanted = bytes, .held = sim->engine.device->bytes}, error);
    return error->status;
}
