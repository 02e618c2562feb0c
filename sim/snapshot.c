#include "sim/snapshot.h"

#include "sim/base/output.h"

#include <assert.h>
#include <stdlib.h>
#include <xxhash.h>

#define MAGIC "PTSNAP\r\n"
#define MAGIC_SIZE 8U
#define FORMAT_VERSION 2U

typedef struct header {
    char magic[MAGIC_SIZE];
    uint64_t version;
    uint64_t step, lost, highest_id, origin_step;
    double origin_time, last_dt, unit[3];
    uint64_t scene_bytes, grain_count, history_count;
    uint64_t emitted, removed, history_size, feed_count, sink_count, mesh_count; /* not in format 1 */
} header;

/* A history is stored only as far as any has content. */
#define SHEAR_ONLY offsetof(pt_history, roll)
#define WITH_ROLL offsetof(pt_history, normal)

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the format is little-endian");
static_assert(sizeof(header) == 160 && sizeof(pt_grain) == 64 && sizeof(pt_history) == 44 &&
                  sizeof(pt_feed) == 40,
              "the format has no padding");

bool pt_is_snapshot(pt_bytes file) {
    return file.size >= MAGIC_SIZE && memcmp(file.data, MAGIC, MAGIC_SIZE) == 0;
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
    char *yaml, *grains, *histories, *feeds, *sinks;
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
        head->history_size != sizeof(pt_history))
        return false;
    at->yaml = take(&left, head->scene_bytes, 1);
    at->grains = take(&left, head->grain_count, sizeof(pt_grain));
    at->histories = take(&left, head->history_count, head->history_size);
    at->feeds = take(&left, head->feed_count, sizeof(pt_feed));
    at->sinks = take(&left, head->sink_count, sizeof(pt_exact_sum));
    at->meshes = left;
    uint32_t triangles = 0;
    for (uint64_t k = 0; k < head->mesh_count && left.data != NULL; k++)
        take_mesh(&left, &triangles);
    return left.data != NULL && left.size == 0 && head->grain_count <= PT_MAX_PARTICLES;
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
    const size_t grain_bytes = head->grain_count * sizeof(pt_grain);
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
                        .grain_count = head->grain_count,
                        .history_count = head->history_count,
                        .grains = copy_into(malloc(grain_bytes + 1), at->grains, grain_bytes),
                        .histories = calloc(head->history_count + 1, sizeof(pt_history)),
                        .sunk_mass = copy_into(malloc(sink_bytes + 1), at->sinks, sink_bytes)};
    for (size_t k = 0; state->histories != NULL && k < state->history_count; k++)
        memcpy(&state->histories[k], at->histories + k * head->history_size, head->history_size);
    return parts->feeds != NULL && state->grains != NULL && state->histories != NULL &&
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
    if (head->version > FORMAT_VERSION)
        return PT_REFUSE_AT(error, ((pt_where){scene->snapshot, 0}),
                            "the snapshot has format %llu, from a newer version of particles; this one reads "
                            "formats up to %u",
                            (unsigned long long)head->version, FORMAT_VERSION);
    if (!lay_out((pt_bytes){file.data, size}, &at))
        return refuse_damaged(scene, "it is cut off, or longer than its header says", error);
    if (XXH3_64bits(file.data, size) != checksum)
        return refuse_damaged(scene, "its checksum is wrong", error);
    if (!(head->last_dt >= 0 && head->unit[0] > 0 && head->unit[1] > 0 && head->unit[2] > 0))
        return refuse_damaged(scene, "its header is not valid", error);
    return copy_parts(scene, &at, parts) || PT_NO_MEMORY(error);
}

bool pt_check_snapshot(const pt_scene *stored, const pt_stored *parts, const pt_state *state,
                       pt_error *error) {
    if (parts->feed_count != stored->emitter_count || parts->sink_count != stored->sink_count)
        return refuse_damaged(stored, "its emitters or sinks are not those of its scene", error);
    for (size_t i = 0; i < state->grain_count; i++) {
        const pt_grain *grain = &state->grains[i];
        if (grain->id > PT_MAX_ID || (i > 0 && grain->id <= grain[-1].id) ||
            grain->material >= stored->material_count ||
            !(grain->radius > 0 && grain->radius <= PT_RADII.high))
            return refuse_damaged(stored, "a particle is not valid", error);
    }
    size_t owner = 0; /* both are in the order of ids, so it only moves on */
    for (size_t k = 0; k < state->history_count; k++) {
        const pt_history *history = &state->histories[k];
        while (owner < state->grain_count && state->grains[owner].id < history->owner)
            owner++;
        const bool has_partner =
            history->partner & PT_WALL_PARTNER
                ? (history->partner & ~PT_WALL_PARTNER) / PT_FACES_PER_WALL < stored->wall_count
                : pt_find_grain(state, history->partner) != PT_NONE;
        if (!has_partner || owner == state->grain_count || state->grains[owner].id != history->owner)
            return refuse_damaged(stored, "a contact is not valid", error);
    }
    return true;
}

typedef struct hashed_file {
    pt_output output;
    XXH3_state_t *hash;
} hashed_file;

static void put(hashed_file *file, const void *data, size_t size) {
    if (size == 0)
        return;
    XXH3_64bits_update(file->hash, data, size);
    fwrite(data, 1, size, file->output.stream);
}

static void put_parts(hashed_file *file, const header *head, const char *yaml, const pt_scene *scene,
                      const pt_state *state, const pt_ledger *ledger) {
    XXH3_64bits_reset(file->hash);
    put(file, head, sizeof *head);
    put(file, yaml, head->scene_bytes);
    put(file, state->grains, state->grain_count * sizeof(pt_grain));
    for (size_t k = 0; k < state->history_count; k++)
        put(file, &state->histories[k], head->history_size);
    put(file, ledger->feeds, head->feed_count * sizeof(pt_feed));
    put(file, state->sunk_mass, head->sink_count * sizeof(pt_exact_sum));
    for (const pt_wall_def *wall = scene->walls; wall < scene->walls + scene->wall_count; wall++) {
        const pt_facets *facets = &wall->mesh.facets;
        put(file, &facets->count, wall->shape == PT_MESH ? sizeof facets->count : 0);
        put(file, facets->corners, facets->count * sizeof *facets->corners);
    }
    const uint64_t checksum = XXH3_64bits_digest(file->hash);
    fwrite(&checksum, sizeof checksum, 1, file->output.stream);
}

static size_t history_size_for(const pt_state *state) {
    size_t size = SHEAR_ONLY;
    for (size_t k = 0; k < state->history_count; k++) {
        if (!pt_is_blank(state->histories[k].normal))
            return sizeof(pt_history);
        size = pt_is_blank(state->histories[k].roll) ? size : WITH_ROLL;
    }
    return size;
}

bool pt_write_snapshot(const pt_scene *scene, const pt_state *state, const pt_ledger *ledger,
                       const char *path, pt_error *error) {
    pt_bytes yaml = {0};
    FILE *stream = open_memstream(&yaml.data, &yaml.size);
    if (stream == NULL)
        return PT_NO_MEMORY(error);
    locale_t before = pt_enter_c_locale();
    pt_write_stored_scene(scene, stream);
    pt_leave_c_locale(before);
    bool done = fclose(stream) == 0 || PT_NO_MEMORY(error);

    header head = {.version = FORMAT_VERSION,
                   .step = state->step,
                   .lost = state->lost,
                   .highest_id = ledger->highest_id,
                   .origin_step = scene->model.clock.origin_step,
                   .origin_time = scene->model.clock.origin_time,
                   .last_dt = state->last_dt,
                   .scene_bytes = yaml.size,
                   .grain_count = state->grain_count,
                   .history_count = state->history_count,
                   .emitted = ledger->emitted,
                   .removed = state->removed,
                   .history_size = history_size_for(state),
                   .feed_count = scene->emitter_count,
                   .sink_count = scene->sink_count};
    for (uint32_t k = 0; k < scene->wall_count; k++)
        head.mesh_count += scene->walls[k].shape == PT_MESH;
    memcpy(head.magic, MAGIC, sizeof head.magic);
    memcpy(head.unit, scene->model.space.unit, sizeof head.unit);
    hashed_file file = {.hash = XXH3_createState()};
    done = done && (file.hash != NULL || PT_NO_MEMORY(error)) && pt_begin_output(&file.output, path, error);
    if (done) {
        put_parts(&file, &head, yaml.data, scene, state, ledger);
        done = pt_finish_output(&file.output, true, error);
    }
    XXH3_freeState(file.hash);
    free(yaml.data);
    return done;
}
