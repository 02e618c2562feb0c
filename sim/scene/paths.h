/* The files that a scene names. */
#ifndef PT_PATHS_H
#define PT_PATHS_H

#include "sim/base/file.h"
#include "sim/scene/scene.h"

/* The path that a `file` stands for, in the scene's arena. NULL when out of memory. */
const char *pt_path_of(pt_scene *scene, const pt_node *file);

/* Refuses at the node. */
bool pt_read_named_file(const pt_node *file, const char *path, pt_size_limit *limit, pt_bytes *bytes,
                        pt_error *error);

#endif
