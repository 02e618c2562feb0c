/* What the readers and the writer of snapshots agree on. */
#ifndef PT_SNAPSHOT_FORMAT_H
#define PT_SNAPSHOT_FORMAT_H

#include "sim/base/column.h"
#include "sim/snapshot/snapshot.h"

#include <assert.h>

#define FORMAT_VERSION 3U
#define MOST_COLUMNS 128U

/* Rows that stay in the cache while each of their columns is visited. */
#define BLOCK_ROWS 256U

typedef struct header {
    char magic[8];
    uint64_t version, file_size, column_count;
} header;

/* A line of the directory. */
typedef struct entry {
    char name[48], unit[16];
    uint32_t type, required;
    uint64_t width, count, offset;
} entry;

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(size_t) == 8,
              "the format is little-endian, with 64-bit counts");
static_assert(sizeof(header) == 32 && sizeof(entry) == 96, "the format has no padding");

/* Returns how many there are. The particle fields come first, in their order. A scalar has stride 0, and an
 * array that does not exist has no data. */
size_t pt_list_columns(const pt_snapshot *snapshot, pt_strided columns[MOST_COLUMNS]);

entry pt_entry_of(const pt_column *column, uint64_t offset);

/* Makes zeroed arrays for the snapshot's counts, but none for the fields. */
bool pt_allocate_snapshot(pt_snapshot *snapshot, pt_arena *arena, pt_error *error);

static inline size_t rows_from(size_t first, size_t count, size_t most) {
    return count - first < most ? count - first : most;
}

#define WRONG_LENGTH "it is cut off, or longer than its header says"
#define REFUSE_DAMAGED(error, path, ...)                                                                     \
    PT_REFUSE_AT(error, ((pt_where){path, 0}), "the snapshot is damaged: " __VA_ARGS__)

/* check_ties.c. The first comes before the others. */
bool pt_has_valid_shapes(const pt_state *state, const pt_scene *stored);
bool pt_is_member_of(const pt_state *state, const pt_scene *stored, size_t i, uint32_t member);
bool pt_has_valid_bonds(const pt_state *state, const pt_scene *stored);

/* A law may square its values, so that must be finite too. */
static inline bool pt_is_finite_history(pt_history history, pt_vec3 normal) {
    float values[sizeof history / sizeof(float)];
    memcpy(values, &history, sizeof values);
    float squares = pt_dot(normal, normal);
    for (size_t k = 0; k < PT_COUNT_OF(values); k++)
        squares += values[k] * values[k];
    return isfinite(squares);
}

/* old_formats.c. `body` is the file without its checksum. */
bool pt_decode_old_snapshot(pt_bytes body, const char *path, pt_arena *arena, pt_snapshot *snapshot,
                            pt_error *error);

#endif
