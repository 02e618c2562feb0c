/* The entry `path` of a wall's motion. Its poses come from a file or a list, and are written as a list. */
#ifndef PT_WALL_PATH_H
#define PT_WALL_PATH_H

#include "sim/scene/scene.h"

/* Given the wall's shape. */
bool pt_read_wall_path(pt_scene *scene, const pt_node *map, const pt_wall_def *wall, pt_move *move,
                       pt_error *error);
void pt_put_wall_path(FILE *stream, const pt_move *move);

#endif
