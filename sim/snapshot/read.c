/* Reading a snapshot. */
#include "sim/snapshot/format.h"

#include <stdlib.h>
#include <xxhash.h>

bool pt_is_snapshot(pt_bytes file) {
    return file.size >= MAGIC_SIZE && memcmp(file.data, PT_SNAPSHOT_MARK, MAGIC_SIZE) == 0;
}

static bool refuse_damaged(const pt_scene *scene, const char *sign, pt_error *error) {
    return PT_REFUSE_AT(error, ((pt_where){scene->snapshot, 0}), "the snapshot is damaged: %s", sign);
}

/* NULL, as for all that follow, if the file has less left. */
static char *take(pt_bytes *left, uint64_t count, size_t size) {
    char *start = left->data;
    *left = start != NULL && count <= left->size / size
                ? (pt_bytes){start + count * size, left->size - count * size}
                : (pt_bytes){0};
    return left->data != NULL ? start : NULL;
}

static const char *take_mesh(pt_bytes *left, uint32_t *count) {
    const char *start = take(left, 1, sizeof *count);
    if (start != NULL)
        memcpy(count, start, sizeof *count);
    return take(left, *count, sizeof(float[3][3]));
}

typedef struct layout {
    header head;
    char *yaml, *particles, *histories, *feeds, *sinks;
    pt_bytes meshes;
} layout;

/* False unless the parts add up to the file. */
static bool lay_out(pt_bytes left, layout *at) {
    header *head = &at->head;
    const size_t header_size = head->version == 1 ? offsetof(header, emitted) : sizeof *head;
    const char *start = take(&left, 1, header_size);
    head->history_size = SHEAR_ONLY;
    if (start != NULL)
        memcpy(head, start, header_size);
    if (head->history_size != SHEAR_ONLY && head->history_size != WITH_ROLL &&
        head->history_size != sizeof(pt_stored_history))
        return false;
    at->yaml = take(&left, head->scene_bytes, 1);
    at->particles = take(&left, head->particle_count, sizeof(pt_particle_record));
    at->histories = take(&left, head->history_count, head->history_size);
    at->feeds = take(&left, head->feed_count, sizeof(pt_feed));
    at->sinks = take(&left, head->sink_count, sizeof(pt_exact_sum));
    at->meshes = left;
    uint32_t triangles = 0;
    for (uint64_t k = 0; k < head->mesh_count && left.data != NULL; k++)
        take_mesh(&left, &triangles);
    return left.data != NULL && left.size == 0 && head->particle_count <= PT_MAX_PARTICLES;
}

static void *copy_into(void *to, const char *from, size_t bytes) {
    return to != NULL ? memcpy(to, from, bytes) : NULL;
}

static bool copy_meshes(pt_scene *scene, layout *at) {
    scene->stored_mesh_count = (uint32_t)at->head.mesh_count;
    scene->stored_meshes = pt_arena_take(&scene->arena, scene->stored_mesh_count, sizeof(pt_facets));
    bool done = scene->stored_meshes != NULL;
    for (uint32_t k = 0; done && k < scene->stored_mesh_count; k++) {
        pt_facets *mesh = &scene->stored_meshes[k];
        const char *corners = take_mesh(&at->meshes, &mesh->count);
        const size_t bytes = mesh->count * sizeof *mesh->corners;
        mesh->corners =
            corners != NULL ? copy_into(pt_arena_take(&scene->arena, bytes, 1), corners, bytes) : NULL;
        done = mesh->corners != NULL;
    }
    return done;
}

static bool copy_parts(pt_scene *scene, layout *at, pt_stored *parts) {
    const header *head = &at->head;
    const size_t particle_bytes = head->particle_count * sizeof(pt_particle_record);
    const size_t sink_bytes = head->sink_count * sizeof(pt_exact_sum);
    const size_t feed_bytes = head->feed_count * sizeof(pt_feed);
    *parts = (pt_stored){{at->yaml, head->scene_bytes},
                         copy_into(pt_arena_take(&scene->arena, feed_bytes, 1), at->feeds, feed_bytes),
                         head->feed_count,
                         head->sink_count};
    scene->snapshot_format = head->version;
    scene->model.clock = (pt_clock){head->origin_step, head->origin_time};
    scene->ledger = (pt_ledger){.highest_id = head->highest_id, .emitted = head->emitted};
    memcpy(scene->model.space.unit, head->unit, sizeof head->unit);
    pt_state *state = &scene->state;
    *state = (pt_state){.step = head->step,
                        .lost = head->lost,
                        .removed = head->removed,
                        .last_dt = head->last_dt,
                        .particle_count = head->particle_count,
                        .history_count = head->history_count,
                        .particles = copy_into(malloc(particle_bytes + 1), at->particles, particle_bytes),
                        .histories = calloc(head->history_count + 1, sizeof(pt_stored_history)),
                        .sunk_mass = copy_into(malloc(sink_bytes + 1), at->sinks, sink_bytes)};
    for (size_t k = 0; state->histories != NULL && k < state->history_count; k++)
        memcpy(&state->histories[k], at->histories + k * head->history_size, head->history_size);
    return parts->feeds != NULL && state->particles != NULL && state->histories != NULL &&
           state->sunk_mass != NULL && copy_meshes(scene, at);
}

bool pt_decode_snapshot(pt_scene *scene, pt_bytes file, pt_stored *parts, pt_error *error) {
    layout at = {0};
    const header *head = &at.head;
    uint64_t checksum = 0;
    if (file.size < offsetof(header, emitted) + sizeof checksum)
        return refuse_damaged(scene, "it is cut off", error);
    const size_t size = file.size - sizeof checksum;
    memcpy(&at.head, file.data, offsetof(header, emitted));
    memcpy(&checksum, file.data + size, sizeof checksum);
    const bool is_intact = XXH3_64bits(file.data, size) == checksum;
    if (head->version > FORMAT_VERSION)
        return PT_REFUSE_AT(
            error, ((pt_where){scene->snapshot, 0}),
            "the snapshot has format %llu, from a newer version of particles%s; this one reads "
            "formats up to %u",
            (unsigned long long)head->version, is_intact ? "" : ", unless it is damaged", FORMAT_VERSION);
    if (!lay_out((pt_bytes){file.data, size}, &at))
        return refuse_damaged(scene, "it is cut off, or longer than its header says", error);
    if (!is_intact)
        return refuse_damaged(scene, "its checksum is wrong", error);
    return copy_parts(scene, &at, parts) || PT_NO_MEMORY(error);
}
