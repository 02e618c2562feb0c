/* What the parts of a restart share. `stored` is the snapshot's scene without the overrides. */
#ifndef PT_RESTART_H
#define PT_RESTART_H

#include "sim/snapshot/snapshot.h"

#define CONTRADICTS "cannot change when going on from a snapshot, "

/* The scene's wall that goes on from one of an earlier scene, or PT_NONE. */
static inline uint32_t pt_heir_of(const pt_scene *scene, const pt_wall_def *was) {
    const uint32_t wall = pt_find_wall(scene, was->name);
    return wall != PT_NONE && scene->walls[wall].key == was->key ? wall : PT_NONE;
}

/* match_moves.c. The first sets the origins of a wall's moves so that it starts where the stored moves have
 * brought it by `now`. The second inserts a resting move. */
void pt_match_moves(pt_moves *moves, const pt_move *stored, uint32_t count, double now);
void pt_hold_wall(pt_moves *moves, uint32_t place, pt_placement placement, double now);

/* match_drives.c. Resolves the equipment, with each driven wall where the snapshot left it. */
bool pt_match_drives(pt_scene *scene, const pt_scene *stored, pt_error *error);

/* match_ties.c */
bool pt_match_shapes(pt_scene *scene, const pt_scene *stored, pt_error *error);
bool pt_match_bonds(pt_scene *scene, const pt_scene *stored, pt_error *error);

#endif
