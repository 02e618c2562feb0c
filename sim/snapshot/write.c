/* Writing a snapshot. */
#define _GNU_SOURCE /* NOLINT: the C library's own switch, for fallocate */
#include "sim/base/output.h"
#include "sim/base/text_stream.h"
#include "sim/snapshot/format.h"

#include <fcntl.h>
#include <stdlib.h>
#include <xxhash.h>

#define BUFFER_BYTES ((size_t)1 << 20)

static bool describe_scene(const pt_scene *scene, pt_arena *arena, pt_snapshot *snapshot) {
    pt_text_stream yaml;
    pt_error unused;
    if (!pt_open_text_stream(&yaml, &unused))
        return false;
    pt_write_stored_scene(scene, yaml.stream);
    if (pt_close_text_stream(&yaml, &unused))
        snapshot->yaml = (pt_bytes){pt_arena_print(arena, "%s", yaml.text.data), yaml.text.size};
    free(yaml.text.data);
    return snapshot->yaml.data != NULL;
}

static bool gather_meshes(const pt_scene *scene, pt_arena *arena, pt_snapshot *snapshot) {
    size_t triangles = 0;
    for (uint32_t k = 0; k < scene->wall_count; k++)
        triangles += scene->walls[k].mesh.facets.count;
    snapshot->meshes = pt_arena_take(arena, scene->wall_count, sizeof *snapshot->meshes);
    snapshot->corners = pt_arena_take(arena, triangles, sizeof *snapshot->corners);
    snapshot->remainders = pt_arena_take(arena, triangles, sizeof *snapshot->remainders);
    if (snapshot->meshes == NULL || snapshot->corners == NULL || snapshot->remainders == NULL)
        return false;
    for (const pt_wall_def *wall = scene->walls; wall < scene->walls + scene->wall_count; wall++) {
        if (!pt_has_triangles(wall->shape))
            continue;
        const pt_facets mesh = snapshot->meshes[snapshot->mesh_count++] = wall->mesh.facets;
        for (uint32_t t = 0; t < mesh.count; t++, snapshot->triangle_count++)
            for (int k = 0; k < 9; k++) {
                const double exact = mesh.corners[t][k / 3][k % 3];
                snapshot->corners[snapshot->triangle_count][k / 3][k % 3] = (float)exact;
                snapshot->remainders[snapshot->triangle_count][k / 3][k % 3] = exact - (float)exact;
            }
    }
    return true;
}

static bool gather_settings(const pt_scene *scene, pt_arena *arena, pt_snapshot *snapshot) {
    *snapshot = (pt_snapshot){.clock = scene->model.clock,
                              .feed_count = scene->emitter_count,
                              .sink_count = scene->sink_count,
                              .flow = scene->fluid.grid};
    snapshot->largest_ever = scene->model.reach.fixed > 0 ? scene->largest_ever : 0;
    memcpy(snapshot->unit, scene->model.space.unit, sizeof snapshot->unit);
    return describe_scene(scene, arena, snapshot);
}

/* The scene's part of a snapshot. False if there is no memory. */
static bool gather(const pt_scene *scene, pt_arena *arena, pt_snapshot *snapshot) {
    return gather_settings(scene, arena, snapshot) && gather_meshes(scene, arena, snapshot);
}

static bool copy_meshes(const pt_scene *scene, const pt_scene *lender, pt_arena *arena,
                        pt_snapshot *snapshot) {
    snapshot->meshes = pt_arena_take(arena, scene->wall_count, sizeof *snapshot->meshes);
    if (snapshot->meshes == NULL)
        return false;
    for (const pt_wall_def *wall = scene->walls; wall < scene->walls + scene->wall_count; wall++) {
        if (!pt_has_triangles(wall->shape))
            continue;
        pt_facets *mesh = &snapshot->meshes[snapshot->mesh_count++];
        *mesh = (pt_facets){.count = wall->mesh.facets.count, .corners = wall->mesh.facets.corners};
        if (pt_wall_with_facets(lender, *mesh) != NULL)
            continue;
        void *corners = pt_arena_take(arena, mesh->count, sizeof *mesh->corners);
        if (corners == NULL)
            return false;
        mesh->corners = memcpy(corners, mesh->corners, mesh->count * sizeof *mesh->corners);
    }
    return true;
}

static bool copy_flow(const pt_scene *lender, pt_arena *arena, pt_flow_grid *flow) {
    const size_t points = pt_flow_point_count(flow);
    if (points == 0 || (lender != NULL && flow->at == lender->fluid.grid.at))
        return true;
    void *copy = pt_arena_take(arena, points, sizeof *flow->at);
    flow->at = copy != NULL ? memcpy(copy, flow->at, points * sizeof *flow->at) : NULL;
    return copy != NULL;
}

bool pt_snapshot_in_memory(const pt_scene *scene, const pt_scene *lender, const pt_state *state,
                           const pt_ledger *ledger, pt_arena *arena, pt_snapshot *snapshot, pt_error *error) {
    const bool has_scene = gather_settings(scene, arena, snapshot) &&
                           copy_meshes(scene, lender, arena, snapshot) &&
                           copy_flow(lender, arena, &snapshot->flow);
    snapshot->state = *state;
    snapshot->ledger = *ledger;
    return has_scene || PT_NO_MEMORY(error);
}

typedef struct writer {
    const pt_output *output; /* NULL if only the checksum is wanted */
    XXH3_state_t *hash;
    char *buffer;
} writer;

static void put(const writer *to, const void *data, size_t size) {
    XXH3_64bits_update(to->hash, data, size);
    if (to->output != NULL)
        fwrite(data, 1, size, to->output->stream);
}

static void put_column(const writer *to, const pt_strided *from) {
    const size_t size = pt_row_size(&from->column);
    for (size_t first = 0; first < from->column.count; first += BUFFER_BYTES / size) {
        const size_t rows = rows_from(first, from->column.count, BUFFER_BYTES / size);
        pt_pack_rows(from, first, rows, to->buffer);
        put(to, to->buffer, rows * size);
    }
}

/* Whether a block of column k has only the default, which is zero unless a field's row gives another. */
static bool is_default_block(const pt_strided *columns, size_t k, size_t first, char *buffer) {
    const size_t size = pt_row_size(&columns[k].column);
    const size_t rows = rows_from(first, columns[k].column.count, BLOCK_ROWS);
    pt_pack_rows(&columns[k], first, rows, buffer);
    const bool is_field = k < PT_SAVED_FIELD_COUNT;
    const size_t period = is_field ? size : 1;
    return (is_field ? pt_is_default((pt_particle_field)k, buffer) : buffer[0] == 0) &&
           memcmp(buffer, buffer + period, rows * size - period) == 0;
}

/* So equal states give equal files, whichever arrays they happen to have. Returns how many are left. */
static size_t drop_default_columns(pt_strided *columns, size_t count, char *buffer) {
    bool is_needed[MOST_COLUMNS] = {false};
    bool has_more = true;
    for (size_t first = 0; has_more; first += BLOCK_ROWS) {
        has_more = false;
        for (size_t k = 0; k < count; k++) {
            if (is_needed[k] || columns[k].column.data == NULL || first >= columns[k].column.count)
                continue;
            is_needed[k] = !is_default_block(columns, k, first, buffer);
            has_more = true;
        }
    }
    size_t kept = 0;
    for (size_t k = 0; k < count; k++)
        if (is_needed[k])
            columns[kept++] = columns[k];
    return kept;
}

/* Returns the checksum. */
static uint64_t put_snapshot(const writer *to, const pt_snapshot *snapshot) {
    pt_strided columns[MOST_COLUMNS];
    entry directory[MOST_COLUMNS];
    const size_t count = drop_default_columns(columns, pt_list_columns(snapshot, columns), to->buffer);
    uint64_t offset = sizeof(header) + count * sizeof(entry);
    for (size_t k = 0; k < count; k++) {
        directory[k] = pt_entry_of(&columns[k].column, offset);
        offset += columns[k].column.count * pt_row_size(&columns[k].column);
    }
    header head = {"", FORMAT_VERSION, offset + sizeof(uint64_t), count};
    memcpy(head.magic, PT_SNAPSHOT_MARK, sizeof head.magic);
    if (to->output != NULL) /* only for speed, so it may fail */
        (void)fallocate(to->output->file, 0, 0, (off_t)head.file_size);
    XXH3_64bits_reset(to->hash);
    put(to, &head, sizeof head);
    put(to, directory, count * sizeof(entry));
    for (size_t k = 0; k < count; k++)
        put_column(to, &columns[k]);
    const uint64_t checksum = XXH3_64bits_digest(to->hash);
    put(to, &checksum, sizeof checksum);
    return checksum;
}

static bool encode(const pt_scene *scene, const pt_state *state, const pt_ledger *ledger,
                   const pt_output *output, uint64_t *checksum, pt_error *error) {
    pt_arena arena = {0};
    pt_snapshot snapshot;
    const writer to = {output, XXH3_createState(), pt_arena_take(&arena, BUFFER_BYTES, 1)};
    const bool done = to.hash != NULL && to.buffer != NULL && gather(scene, &arena, &snapshot);
    snapshot.state = *state;
    snapshot.ledger = *ledger;
    if (done)
        *checksum = put_snapshot(&to, &snapshot);
    XXH3_freeState(to.hash);
    pt_arena_free(&arena);
    return done || PT_NO_MEMORY(error);
}

/* The particle records are hashed as they lie, which saves a pass over them for each column. */
bool pt_fingerprint(const pt_scene *scene, const pt_state *state, const pt_ledger *ledger, uint64_t *checksum,
                    pt_error *error) {
    pt_state rest = *state;
    rest.particles = NULL;
    if (!encode(scene, &rest, ledger, NULL, checksum, error))
        return false;
    *checksum =
        XXH3_64bits_withSeed(state->particles, state->particle_count * sizeof *state->particles, *checksum);
    return true;
}

bool pt_write_snapshot(const pt_scene *scene, const pt_state *state, const pt_ledger *ledger,
                       const char *path, pt_error *error) {
    pt_output output;
    uint64_t checksum = 0;
    if (!pt_begin_output(&output, path, error))
        return false;
    if (encode(scene, state, ledger, &output, &checksum, error))
        return pt_finish_output(&output, true, error);
    pt_abandon_output(&output);
    return false;
}

static bool is_same(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static bool has_same_measures(const pt_measurements *a, const pt_measurements *b) {
    bool same = a->count == b->count;
    for (size_t k = 0; same && k < a->count; k++)
        same = a->at[k].key == b->at[k].key && a->at[k].sum_count == b->at[k].sum_count;
    return same;
}

static bool has_same_flow(const pt_flow_grid *a, const pt_flow_grid *b) {
    bool same = pt_equal3(a->min, b->min) && pt_equal3(a->max, b->max) &&
                is_same(a->points, b->points, sizeof a->points);
    for (size_t k = 0; same && k < pt_flow_point_count(a); k++)
        same = is_same(&a->at[k].velocity, &b->at[k].velocity, sizeof(pt_vec3));
    return same;
}

bool pt_check_stored_with(const pt_snapshot *snapshot, const pt_scene *scene, const char *path,
                          pt_error *error) {
    pt_arena arena = {0};
    pt_snapshot own;
    const bool has_own = gather(scene, &arena, &own) || PT_NO_MEMORY(error);
    const bool same =
        has_own && strcmp(own.yaml.data, snapshot->yaml.data) == 0 &&
        is_same(&own.clock, &snapshot->clock, sizeof own.clock) &&
        is_same(own.unit, snapshot->unit, sizeof own.unit) &&
        has_same_measures(&scene->state.measured, &snapshot->state.measured) &&
        has_same_flow(&own.flow, &snapshot->flow) && own.triangle_count == snapshot->triangle_count &&
        is_same(own.corners, snapshot->corners, own.triangle_count * sizeof *own.corners) &&
        is_same(own.remainders, snapshot->remainders, own.triangle_count * sizeof *own.remainders);
    pt_arena_free(&arena);
    return same || (has_own && PT_REFUSE_AT(error, ((pt_where){path, 0}),
                                            "is of another scene, so the run cannot be resumed from it"));
}
