/* The snapshot file; docs/output.md has its layout. */
#ifndef PT_SNAPSHOT_H
#define PT_SNAPSHOT_H

#include "sim/base/file.h"
#include "sim/scene/scene.h"

#define PT_SNAPSHOT_MARK "PTSNAP\r\n"

/* What a snapshot holds. The state has arrays of its own, and the others lie in an arena. */
typedef struct pt_snapshot {
    pt_state state;
    pt_ledger ledger;
    pt_clock clock;
    double unit[3];      /* of the positions */
    double largest_ever; /* as in the scene, if a law acts across gaps */
    pt_bytes yaml;
    size_t feed_count, sink_count, mesh_count, triangle_count;
    pt_facets *meshes;
    float (*corners)[3][3];     /* of all meshes, in their order */
    double (*remainders)[3][3]; /* what rounding to floats took from those */
    pt_flow_grid flow;
} pt_snapshot;

/* read.c. The caller frees the state, even after a failure. */
bool pt_is_snapshot(pt_bytes file);
bool pt_decode_snapshot(pt_bytes file, const char *path, pt_arena *arena, pt_snapshot *snapshot,
                        pt_error *error);

/* check.c. `stored` is the scene that it was stored with, and has its clock and time step. */
bool pt_check_snapshot(const pt_snapshot *snapshot, const pt_scene *stored, const char *path,
                       pt_error *error);

/* write.c */
bool pt_write_snapshot(const pt_scene *scene, const pt_state *state, const pt_ledger *ledger,
                       const char *path, pt_error *error);

/* What reading such a snapshot would give, with no file. It borrows the ledger and those meshes that are the
 * lender's, and takes the state even if it fails. */
bool pt_snapshot_in_memory(const pt_scene *scene, const pt_scene *lender, const pt_state *state,
                           const pt_ledger *ledger, pt_arena *arena, pt_snapshot *snapshot, pt_error *error);

/* A checksum of all that such a snapshot would hold. */
bool pt_fingerprint(const pt_scene *scene, const pt_state *state, const pt_ledger *ledger, uint64_t *checksum,
                    pt_error *error);

/* Refuses a snapshot that was stored with any other scene. */
bool pt_check_stored_with(const pt_snapshot *snapshot, const pt_scene *scene, const char *path,
                          pt_error *error);

/* old_formats.c. Whether particle i once passed through a snapshot that had no fields. */
bool pt_predates_fields(const pt_scene *scene, size_t i);

/* restart.c. Fits the state in `scene`, which is `stored` with overrides, to that scene. */
bool pt_restart_from_stored(pt_scene *scene, const pt_scene *stored, pt_error *error);

/* restart.c. Readies the groups that overrides have added to a snapshot's tree. */
bool pt_name_new_groups(pt_arena *arena, const pt_scene *stored, pt_node *root, pt_error *error);

/* Renumbers a state's wall contacts from one scene's walls to another's. */
void pt_match_wall_histories(const pt_scene *scene, const pt_scene *before, pt_state *state);

#endif
