#include "sim/snapshot.h"

#include <assert.h>
#include <stdlib.h>
#include <xxhash.h>

#define MAGIC "PTSNAP\r\n"
#define MAGIC_SIZE 8U
#define FORMAT_VERSION 1U

typedef struct header {
    char magic[MAGIC_SIZE];
    uint64_t version;
    uint64_t step, lost, highest_id, origin_step;
    double origin_time, last_dt, unit[3];
    uint64_t scene_bytes, grain_count, history_count;
} header;

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the format is little-endian");
static_assert(sizeof(header) == 112 && sizeof(pt_grain) == 64 && sizeof(pt_history) == 20,
              "the format has no padding");

bool pt_is_snapshot(pt_bytes file) {
    return file.size >= MAGIC_SIZE && memcmp(file.data, MAGIC, MAGIC_SIZE) == 0;
}

static bool refuse_damaged(const pt_scene *scene, const char *sign, pt_error *error) {
    return PT_REFUSE_AT(error, ((pt_where){scene->snapshot, 0}), "the snapshot is damaged: %s", sign);
}

bool pt_decode_snapshot(pt_scene *scene, pt_bytes file, pt_bytes *yaml, pt_error *error) {
    header head;
    uint64_t checksum = 0;
    if (file.size < sizeof head + sizeof checksum)
        return refuse_damaged(scene, "it is cut off", error);
    const size_t size = file.size - sizeof checksum;
    memcpy(&head, file.data, sizeof head);
    memcpy(&checksum, file.data + size, sizeof checksum);
    if (head.version > FORMAT_VERSION)
        return PT_REFUSE_AT(
            error, ((pt_where){scene->snapshot, 0}),
            "the snapshot has format %llu, from a newer version of particles; this one reads format %u",
            (unsigned long long)head.version, FORMAT_VERSION);
    const size_t grain_bytes = head.grain_count * sizeof(pt_grain);
    const size_t history_bytes = head.history_count * sizeof(pt_history);
    if (head.scene_bytes > size || head.grain_count > PT_MAX_PARTICLES || head.history_count > size ||
        sizeof head + head.scene_bytes + grain_bytes + history_bytes != size)
        return refuse_damaged(scene, "it is cut off, or longer than its header says", error);
    if (XXH3_64bits(file.data, size) != checksum)
        return refuse_damaged(scene, "its checksum is wrong", error);
    if (!(head.last_dt >= 0 && head.unit[0] > 0 && head.unit[1] > 0 && head.unit[2] > 0))
        return refuse_damaged(scene, "its header is not valid", error);

    *yaml = (pt_bytes){file.data + sizeof head, head.scene_bytes};
    scene->clock = (pt_clock){head.origin_step, head.origin_time};
    scene->highest_id = head.highest_id;
    memcpy(scene->model.space.unit, head.unit, sizeof head.unit);
    scene->state = (pt_state){.step = head.step,
                              .lost = head.lost,
                              .last_dt = head.last_dt,
                              .grain_count = head.grain_count,
                              .history_count = head.history_count,
                              .grains = malloc(grain_bytes + 1),
                              .histories = malloc(history_bytes + 1)};
    if (scene->state.grains == NULL || scene->state.histories == NULL)
        return PT_NO_MEMORY(error);
    memcpy(scene->state.grains, yaml->data + yaml->size, grain_bytes);
    memcpy(scene->state.histories, yaml->data + yaml->size + grain_bytes, history_bytes);
    return true;
}

bool pt_check_snapshot(const pt_scene *stored, const pt_state *state, pt_error *error) {
    for (size_t i = 0; i < state->grain_count; i++) {
        const pt_grain *grain = &state->grains[i];
        if (grain->id > PT_MAX_ID || (i > 0 && grain->id <= grain[-1].id) ||
            grain->material >= stored->material_count ||
            !(grain->radius > 0 && grain->radius <= PT_RADII.high))
            return refuse_damaged(stored, "a particle is not valid", error);
    }
    for (size_t k = 0; k < state->history_count; k++) {
        const pt_history *history = &state->histories[k];
        const bool has_partner =
            history->partner & PT_WALL_PARTNER
                ? (history->partner & ~PT_WALL_PARTNER) / PT_FACES_PER_WALL < stored->wall_count
                : pt_find_grain(state, history->partner) != PT_NONE;
        if (!has_partner || pt_find_grain(state, history->owner) == PT_NONE ||
            (k > 0 && history->owner < history[-1].owner))
            return refuse_damaged(stored, "a contact is not valid", error);
    }
    return true;
}

static bool write_parts(const header *head, const char *yaml, const pt_state *state, const char *path,
                        pt_error *error) {
    const struct {
        const void *data;
        size_t size;
    } parts[] = {{head, sizeof *head},
                 {yaml, head->scene_bytes},
                 {state->grains, state->grain_count * sizeof(pt_grain)},
                 {state->histories, state->history_count * sizeof(pt_history)}};
    XXH3_state_t *hash = XXH3_createState();
    pt_output output;
    bool done = (hash != NULL || PT_NO_MEMORY(error)) && pt_begin_output(&output, path, error);
    if (done) {
        XXH3_64bits_reset(hash);
        for (size_t k = 0; k < PT_COUNT_OF(parts); k++) {
            XXH3_64bits_update(hash, parts[k].data, parts[k].size);
            fwrite(parts[k].data, 1, parts[k].size, output.stream);
        }
        const uint64_t checksum = XXH3_64bits_digest(hash);
        fwrite(&checksum, sizeof checksum, 1, output.stream);
        done = pt_finish_output(&output, true, error);
    }
    XXH3_freeState(hash);
    return done;
}

bool pt_write_snapshot(const pt_scene *scene, const pt_state *state, const char *path, pt_error *error) {
    pt_bytes yaml = {0};
    FILE *stream = open_memstream(&yaml.data, &yaml.size);
    if (stream == NULL)
        return PT_NO_MEMORY(error);
    locale_t before = pt_enter_c_locale();
    pt_write_scene(scene, true, stream);
    pt_leave_c_locale(before);
    bool done = fclose(stream) == 0 || PT_NO_MEMORY(error);

    header head = {.version = FORMAT_VERSION,
                   .step = state->step,
                   .lost = state->lost,
                   .highest_id = scene->highest_id,
                   .origin_step = scene->clock.origin_step,
                   .origin_time = scene->clock.origin_time,
                   .last_dt = state->last_dt,
                   .scene_bytes = yaml.size,
                   .grain_count = state->grain_count,
                   .history_count = state->history_count};
    memcpy(head.magic, MAGIC, sizeof head.magic);
    memcpy(head.unit, scene->model.space.unit, sizeof head.unit);
    done = done && write_parts(&head, yaml.data, state, path, error);
    free(yaml.data);
    return done;
}
