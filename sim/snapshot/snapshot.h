/* The snapshot file; docs/output.md has its layout. */
#ifndef PT_SNAPSHOT_H
#define PT_SNAPSHOT_H

#include "sim/base/file.h"
#include "sim/scene/scene.h"

#define PT_SNAPSHOT_MARK "PTSNAP\r\n"

bool pt_is_snapshot(pt_bytes file);

/* What a snapshot holds for the scene that it was stored with. */
typedef struct pt_stored {
    pt_bytes yaml; /* within the file */
    pt_feed *feeds;
    uint64_t feed_count, sink_count;
} pt_stored;

/* Fills in the scene's state, clock, units and stored meshes. */
bool pt_decode_snapshot(pt_scene *scene, pt_bytes file, pt_stored *parts, pt_error *error);

/* check.c: checks what was decoded into `scene` against the scene that it was stored with. */
bool pt_check_snapshot(const pt_scene *scene, const pt_scene *stored, const pt_stored *parts,
                       pt_error *error);

bool pt_write_snapshot(const pt_scene *scene, const pt_state *state, const pt_ledger *ledger,
                       const char *path, pt_error *error);

/* The one that such a snapshot would end in. It stands for the scene and the state. */
bool pt_snapshot_checksum(const pt_scene *scene, const pt_state *state, const pt_ledger *ledger,
                          uint64_t *checksum, pt_error *error);

/* restart.c: fits the stored state to `scene`, which is the stored scene with overrides. */
bool pt_restart_from_stored(pt_scene *scene, const pt_scene *stored, const pt_feed *stored_feeds,
                            pt_error *error);

/* restart.c: renumbers a state's wall contacts from one scene's walls to another's. */
void pt_match_wall_histories(const pt_scene *scene, const pt_scene *before, pt_state *state);

#endif
