/* Reading formats 1 and 2, which are a header and then arrays of fixed records. */
#include "sim/snapshot/format.h"

#define UNGROUPED "ungrouped"

typedef struct old_header {
    char magic[8];
    uint64_t version;
    uint64_t step, lost, highest_id, origin_step;
    double origin_time, last_dt, unit[3];
    uint64_t scene_bytes, particle_count, history_count;
    uint64_t emitted, removed, history_size, feed_count, sink_count, mesh_count; /* not in format 1 */
} old_header;

/* The file has each as far as `history_size`. */
typedef struct old_history {
    uint32_t owner, partner;
    pt_vec3 shear, roll, normal;
} old_history;

static_assert(sizeof(pt_particle_record) == 64 && sizeof(pt_feed) == 40 && sizeof(pt_exact_sum) == 256,
              "these are copied as they lie in the file");

/* Skips `count` items. If the file has less left, this and all later calls fail. */
static bool skip(pt_bytes *left, uint64_t count, size_t size) {
    const bool fits = left->data != NULL && count <= left->size / size;
    *left = fits ? (pt_bytes){left->data + count * size, left->size - count * size} : (pt_bytes){0};
    return fits;
}

static bool take_into(void *to, pt_bytes *left, size_t size) {
    const char *start = left->data;
    const bool fits = skip(left, size, 1);
    if (fits)
        memcpy(to, start, size);
    return fits;
}

static bool take_header(pt_bytes *left, old_header *head) {
    *head = (old_header){.history_size = offsetof(old_history, roll)};
    take_into(head, left, offsetof(old_header, emitted));
    if (head->version != 1)
        take_into(&head->emitted, left, sizeof *head - offsetof(old_header, emitted));
    return head->history_size == offsetof(old_history, roll) ||
           head->history_size == offsetof(old_history, normal) || head->history_size == sizeof(old_history);
}

/* Whether the arrays add up to the rest of the file. Counts the triangles on the way. */
static bool arrays_fit(pt_bytes left, const old_header *head, size_t *triangle_count) {
    skip(&left, head->scene_bytes, 1);
    skip(&left, head->particle_count, sizeof(pt_particle_record));
    skip(&left, head->history_count, head->history_size);
    skip(&left, head->feed_count, sizeof(pt_feed));
    skip(&left, head->sink_count, sizeof(pt_exact_sum));
    uint32_t triangles = 0;
    for (uint64_t k = 0; k < head->mesh_count && take_into(&triangles, &left, sizeof triangles); k++) {
        skip(&left, triangles, sizeof(float[3][3]));
        *triangle_count += triangles;
    }
    return left.data != NULL && left.size == 0 && head->particle_count <= PT_MAX_PARTICLES;
}

static void copy_arrays(pt_bytes left, size_t history_size, pt_snapshot *snapshot) {
    pt_state *state = &snapshot->state;
    take_into(snapshot->yaml.data, &left, snapshot->yaml.size);
    take_into(state->particles, &left, state->particle_count * sizeof *state->particles);
    old_history old = {0};
    for (size_t k = 0; k < state->history_count; k++) {
        take_into(&old, &left, history_size);
        state->histories[k] =
            (pt_stored_history){old.owner, old.partner, {.shear = old.shear, .roll = old.roll}, old.normal};
    }
    take_into(snapshot->ledger.feeds, &left, snapshot->feed_count * sizeof(pt_feed));
    take_into(state->sunk_mass, &left, snapshot->sink_count * sizeof *state->sunk_mass);
    size_t first = 0;
    for (pt_facets *mesh = snapshot->meshes; mesh < snapshot->meshes + snapshot->mesh_count; mesh++) {
        take_into(&mesh->count, &left, sizeof mesh->count);
        take_into(snapshot->corners + first, &left, mesh->count * sizeof *snapshot->corners);
        first += mesh->count;
    }
}

/* Format 1 spells out this default, which must give way to the point of a rotation that is added. */
static void drop_default_torque_points(char *yaml) {
    static const char line[] = "torque_about: [0, 0, 0]\n";
    for (char *at = strstr(yaml, line); at != NULL; at = strstr(at, line))
        memset(at, ' ', strlen(line) - 1);
}

static uint64_t particles_ever(const pt_state *state) {
    return state->particle_count + state->lost + state->removed;
}

/* All particles are in group 0. That is the emitter's only if the ledger shows that it gave every one. */
static bool name_the_group(pt_snapshot *snapshot, pt_arena *arena, pt_error *error) {
    static const char before_name[] = "\nemitters:\n  - name: ";
    const uint64_t ever = particles_ever(&snapshot->state);
    const char *emitter = strstr(snapshot->yaml.data, before_name);
    const bool gave_all = emitter != NULL && snapshot->feed_count > 0 && snapshot->ledger.emitted == ever &&
                          snapshot->ledger.feeds[0].given.count == ever;
    const char *name = gave_all ? emitter + strlen(before_name) : UNGROUPED;
    char *yaml = pt_arena_print(arena, "%s\ngroup_names:\n  - %.*s\n", snapshot->yaml.data,
                                (int)strcspn(name, "\n"), name);
    snapshot->yaml = (pt_bytes){yaml, yaml != NULL ? strlen(yaml) : 0};
    return yaml != NULL || PT_NO_MEMORY(error);
}

bool pt_decode_old_snapshot(pt_bytes body, const char *path, pt_arena *arena, pt_snapshot *snapshot,
                            pt_error *error) {
    old_header head;
    size_t triangles = 0;
    if (!take_header(&body, &head) || !arrays_fit(body, &head, &triangles))
        return REFUSE_DAMAGED(error, path, WRONG_LENGTH);
    *snapshot = (pt_snapshot){.state = {.step = head.step,
                                        .lost = head.lost,
                                        .removed = head.removed,
                                        .last_dt = head.last_dt,
                                        .particle_count = head.particle_count,
                                        .history_count = head.history_count},
                              .ledger = {.highest_id = head.highest_id, .emitted = head.emitted},
                              .clock = {head.origin_step, head.origin_time},
                              .unit = {head.unit[0], head.unit[1], head.unit[2]},
                              .yaml.size = head.scene_bytes,
                              .feed_count = head.feed_count,
                              .sink_count = head.sink_count,
                              .mesh_count = head.mesh_count,
                              .triangle_count = triangles};
    if (!pt_allocate_snapshot(snapshot, arena, error))
        return false;
    copy_arrays(body, head.history_size, snapshot);
    if (head.version == 1)
        drop_default_torque_points(snapshot->yaml.data);
    /* A NUL in the scene is left for its parser to refuse. */
    return strlen(snapshot->yaml.data) < snapshot->yaml.size || name_the_group(snapshot, arena, error);
}

/* No emitter gives particles at time 0, so where emitters gave them all, that time stands for none. */
bool pt_predates_fields(const pt_scene *scene, size_t i) {
    const pt_fields *fields = &scene->state.fields;
    return pt_group_at(fields, i) == 0 && pt_birth_time_at(fields, i) == 0 &&
           (strcmp(scene->group_names[0], UNGROUPED) == 0 ||
            scene->ledger.emitted == particles_ever(&scene->state));
}
