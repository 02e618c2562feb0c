#ifndef PT_SNAPSHOT_MOVES_H
#define PT_SNAPSHOT_MOVES_H

#include "sim/scene/scene.h"

static inline bool is_same_vector(const double a[3], const double b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

/* Sets the origins of the wall's moves so that it starts where the stored moves have brought it by `now`. */
void pt_match_moves(pt_wall_def *wall, const pt_move *stored, uint32_t count, double now);

#endif
