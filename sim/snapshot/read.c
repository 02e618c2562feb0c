/* Reading a snapshot. Columns are matched by name. */
#include "sim/snapshot/format.h"

#include <inttypes.h>
#include <stdlib.h>
#include <xxhash.h>

typedef struct reader {
    pt_bytes body; /* the file without its checksum */
    const char *path;
    header head;
    const char *found[MOST_COLUMNS]; /* the values of each known column, or NULL if the file has none */
} reader;

bool pt_is_snapshot(pt_bytes file) {
    const size_t size = strlen(PT_SNAPSHOT_MARK);
    return file.size >= size && memcmp(file.data, PT_SNAPSHOT_MARK, size) == 0;
}

static bool fits(const reader *from, const entry *line, const pt_column *column) {
    const entry expected = pt_entry_of(column, line->offset);
    return strcmp(line->unit, expected.unit) == 0 && line->type == expected.type &&
           line->width == expected.width && line->count == expected.count &&
           line->offset <= from->body.size &&
           line->count <= (from->body.size - line->offset) / pt_row_size(column);
}

/* Finds the scalars, or else the arrays. */
static bool find_columns(reader *from, const pt_snapshot *snapshot, bool scalars, pt_error *error) {
    pt_strided columns[MOST_COLUMNS];
    const size_t count = pt_list_columns(snapshot, columns);
    memset((void *)from->found, 0, sizeof from->found);
    for (uint64_t index = 0; index < from->head.column_count; index++) {
        entry line;
        memcpy(&line, from->body.data + sizeof(header) + index * sizeof line, sizeof line);
        line.name[sizeof line.name - 1] = line.unit[sizeof line.unit - 1] = '\0';
        size_t k = 0;
        while (k < count && strncmp(line.name, columns[k].column.name, sizeof line.name - 1) != 0)
            k++;
        if (k == count && line.required)
            return PT_REFUSE_AT(error, ((pt_where){from->path, 0}),
                                "the snapshot needs a newer version of particles, for its column '%s'",
                                pt_excerpt(line.name).text);
        if (k == count || (columns[k].stride == 0) != scalars)
            continue;
        if (from->found[k] != NULL || !fits(from, &line, &columns[k].column))
            return REFUSE_DAMAGED(error, from->path, "its column '%s' is not valid", line.name);
        from->found[k] = from->body.data + line.offset;
    }
    return true;
}

static void copy_found(const reader *from, const pt_snapshot *snapshot) {
    pt_strided columns[MOST_COLUMNS];
    const size_t count = pt_list_columns(snapshot, columns);
    bool has_more = true;
    for (size_t first = 0; has_more; first += BLOCK_ROWS) {
        has_more = false;
        for (size_t k = 0; k < count; k++) {
            const pt_column *column = &columns[k].column;
            if (from->found[k] == NULL || column->data == NULL || first >= column->count)
                continue;
            pt_unpack_rows(from->found[k] + first * pt_row_size(column), first,
                           rows_from(first, column->count, BLOCK_ROWS), &columns[k]);
            has_more = true;
        }
    }
}

/* Every row takes some of the file, so a forged count cannot ask for memory without bound. */
static bool check_counts(const reader *from, const pt_snapshot *snapshot, pt_error *error) {
    pt_strided columns[MOST_COLUMNS];
    bool valid = snapshot->state.particle_count <= PT_MAX_PARTICLES;
    for (size_t k = pt_list_columns(snapshot, columns); k-- > 0;)
        valid = valid && columns[k].column.count <= from->body.size;
    return valid || REFUSE_DAMAGED(error, from->path, "a count of rows is not valid");
}

static bool allocate_fields(const reader *from, pt_state *state, pt_error *error) {
    for (pt_particle_field field = 0; field < PT_SAVED_FIELD_COUNT; field++) {
        if (from->found[field] == NULL)
            continue;
        state->fields.at[field] = malloc((state->particle_count + 1) * pt_field_size(field));
        if (state->fields.at[field] == NULL)
            return PT_NO_MEMORY(error);
    }
    if (from->found[PT_SHAPE] == NULL)
        return true;
    state->history_members = calloc(state->history_count + 1, sizeof *state->history_members);
    return state->history_members != NULL || PT_NO_MEMORY(error);
}

/* The scalars come first, since they give the sizes of the arrays. */
static bool decode(reader *from, pt_arena *arena, pt_snapshot *snapshot, pt_error *error) {
    if (!find_columns(from, snapshot, true, error))
        return false;
    copy_found(from, snapshot);
    if (!check_counts(from, snapshot, error) || !find_columns(from, snapshot, false, error) ||
        !pt_allocate_snapshot(snapshot, arena, error) || !allocate_fields(from, &snapshot->state, error))
        return false;
    copy_found(from, snapshot);
    return true;
}

static bool join_meshes(const reader *from, pt_arena *arena, pt_snapshot *snapshot, pt_error *error) {
    double(*exact)[3][3] = pt_arena_take(arena, snapshot->triangle_count, sizeof *exact);
    if (exact == NULL)
        return PT_NO_MEMORY(error);
    for (size_t t = 0; t < snapshot->triangle_count; t++)
        for (int k = 0; k < 9; k++)
            exact[t][k / 3][k % 3] =
                snapshot->corners[t][k / 3][k % 3] + snapshot->remainders[t][k / 3][k % 3];
    size_t triangles = 0;
    for (size_t k = 0; k < snapshot->mesh_count && triangles <= snapshot->triangle_count; k++) {
        snapshot->meshes[k].corners = exact + triangles;
        triangles += snapshot->meshes[k].count;
    }
    return triangles == snapshot->triangle_count || REFUSE_DAMAGED(error, from->path, "a mesh is not valid");
}

bool pt_decode_snapshot(pt_bytes file, const char *path, pt_arena *arena, pt_snapshot *snapshot,
                        pt_error *error) {
    *snapshot = (pt_snapshot){0};
    uint64_t checksum = 0;
    if (!pt_is_snapshot(file))
        return PT_REFUSE_AT(error, ((pt_where){path, 0}), "is not a snapshot, or its start is damaged");
    if (file.size < sizeof(header) + sizeof checksum)
        return REFUSE_DAMAGED(error, path, "it is cut off");
    reader from = {.body = {file.data, file.size - sizeof checksum}, .path = path};
    const header *head = memcpy(&from.head, file.data, sizeof *head);
    memcpy(&checksum, file.data + from.body.size, sizeof checksum);
    const bool is_intact = XXH3_64bits(file.data, from.body.size) == checksum;
    if (head->version > FORMAT_VERSION)
        return PT_REFUSE_AT(error, ((pt_where){path, 0}),
                            "the snapshot has format %" PRIu64
                            ", from a newer version of particles%s; this one reads formats up to %u",
                            head->version, is_intact ? "" : ", unless it is damaged", FORMAT_VERSION);
    const bool is_old = head->version < FORMAT_VERSION;
    if (is_old && !pt_decode_old_snapshot(from.body, path, arena, snapshot, error))
        return false;
    if (!is_old && (head->file_size != file.size ||
                    head->column_count > (from.body.size - sizeof *head) / sizeof(entry)))
        return REFUSE_DAMAGED(error, path, WRONG_LENGTH);
    if (!is_intact)
        return REFUSE_DAMAGED(error, path, "its checksum is wrong");
    return (is_old || decode(&from, arena, snapshot, error)) && join_meshes(&from, arena, snapshot, error);
}
