/* Writing a snapshot. */
#include "sim/base/output.h"
#include "sim/snapshot/format.h"

#include <stdlib.h>
#include <xxhash.h>

#define HISTORIES_AT_ONCE 1024U

typedef struct hashed_file {
    FILE *stream; /* NULL if only the checksum is wanted */
    XXH3_state_t *hash;
} hashed_file;

static void put(hashed_file *file, const void *data, size_t size) {
    if (size == 0)
        return;
    XXH3_64bits_update(file->hash, data, size);
    if (file->stream != NULL)
        fwrite(data, 1, size, file->stream);
}

/* Many to a call, since there are several for each particle. */
static void put_histories(hashed_file *file, const pt_state *state, size_t size) {
    char packed[HISTORIES_AT_ONCE * sizeof(pt_stored_history)];
    for (size_t k = 0; k < state->history_count;) {
        size_t used = 0;
        for (; k < state->history_count && used + size <= sizeof packed; used += size)
            memcpy(packed + used, &state->histories[k++], size);
        put(file, packed, used);
    }
}

static void put_parts(hashed_file *file, const header *head, const char *yaml, const pt_scene *scene,
                      const pt_state *state, const pt_ledger *ledger) {
    XXH3_64bits_reset(file->hash);
    put(file, head, sizeof *head);
    put(file, yaml, head->scene_bytes);
    put(file, state->particles, state->particle_count * sizeof(pt_particle_record));
    put_histories(file, state, head->history_size);
    put(file, ledger->feeds, head->feed_count * sizeof(pt_feed));
    put(file, state->sunk_mass, head->sink_count * sizeof(pt_exact_sum));
    for (const pt_wall_def *wall = scene->walls; wall < scene->walls + scene->wall_count; wall++) {
        const pt_facets *facets = &wall->mesh.facets;
        put(file, &facets->count, wall->shape == PT_MESH ? sizeof facets->count : 0);
        put(file, facets->corners, facets->count * sizeof *facets->corners);
    }
}

static size_t history_size_for(const pt_state *state) {
    size_t size = SHEAR_ONLY;
    for (size_t k = 0; k < state->history_count; k++) {
        if (!pt_is_blank(state->histories[k].normal))
            return sizeof(pt_stored_history);
        size = pt_is_blank(state->histories[k].values.roll) ? size : WITH_ROLL;
    }
    return size;
}

/* All but the checksum. */
static bool encode(const pt_scene *scene, const pt_state *state, const pt_ledger *ledger, FILE *to,
                   uint64_t *checksum, pt_error *error) {
    pt_bytes yaml = {0};
    FILE *stream = open_memstream(&yaml.data, &yaml.size);
    if (stream == NULL)
        return PT_NO_MEMORY(error);
    locale_t before = pt_enter_c_locale();
    pt_write_stored_scene(scene, stream);
    pt_leave_c_locale(before);
    const bool is_whole = !ferror(stream);
    const bool has_yaml = fclose(stream) == 0 && is_whole && yaml.data != NULL;

    header head = {.version = FORMAT_VERSION,
                   .step = state->step,
                   .lost = state->lost,
                   .highest_id = ledger->highest_id,
                   .origin_step = scene->model.clock.origin_step,
                   .origin_time = scene->model.clock.origin_time,
                   .last_dt = state->last_dt,
                   .scene_bytes = yaml.size,
                   .particle_count = state->particle_count,
                   .history_count = state->history_count,
                   .emitted = ledger->emitted,
                   .removed = state->removed,
                   .history_size = history_size_for(state),
                   .feed_count = scene->emitter_count,
                   .sink_count = scene->sink_count};
    for (uint32_t k = 0; k < scene->wall_count; k++)
        head.mesh_count += scene->walls[k].shape == PT_MESH;
    memcpy(head.magic, PT_SNAPSHOT_MARK, sizeof head.magic);
    memcpy(head.unit, scene->model.space.unit, sizeof head.unit);
    hashed_file file = {to, XXH3_createState()};
    const bool done = has_yaml && file.hash != NULL;
    if (done) {
        put_parts(&file, &head, yaml.data, scene, state, ledger);
        *checksum = XXH3_64bits_digest(file.hash);
    }
    XXH3_freeState(file.hash);
    free(yaml.data);
    return done || PT_NO_MEMORY(error);
}

bool pt_snapshot_checksum(const pt_scene *scene, const pt_state *state, const pt_ledger *ledger,
                          uint64_t *checksum, pt_error *error) {
    return encode(scene, state, ledger, NULL, checksum, error);
}

bool pt_write_snapshot(const pt_scene *scene, const pt_state *state, const pt_ledger *ledger,
                       const char *path, pt_error *error) {
    pt_output output;
    uint64_t checksum = 0;
    if (!pt_begin_output(&output, path, error))
        return false;
    if (!encode(scene, state, ledger, output.stream, &checksum, error)) {
        pt_abandon_output(&output);
        return false;
    }
    fwrite(&checksum, sizeof checksum, 1, output.stream);
    return pt_finish_output(&output, true, error);
}
