/* What the reader and the writer of snapshots agree on; docs/output.md has the whole layout. */
#ifndef PT_SNAPSHOT_FORMAT_H
#define PT_SNAPSHOT_FORMAT_H

#include "sim/snapshot/snapshot.h"

#include <assert.h>

#define MAGIC_SIZE 8U
#define FORMAT_VERSION 2U

typedef struct header {
    char magic[MAGIC_SIZE];
    uint64_t version;
    uint64_t step, lost, highest_id, origin_step;
    double origin_time, last_dt, unit[3];
    uint64_t scene_bytes, particle_count, history_count;
    uint64_t emitted, removed, history_size, feed_count, sink_count, mesh_count; /* not in format 1 */
} header;

/* A history is stored only as far as any has content. */
#define SHEAR_ONLY offsetof(pt_stored_history, values.roll)
#define WITH_ROLL offsetof(pt_stored_history, normal)

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the format is little-endian");
static_assert(sizeof(header) == 160 && sizeof(pt_particle_record) == 64 && sizeof(pt_stored_history) == 44 &&
                  sizeof(pt_feed) == 40,
              "the format has no padding");

#endif
