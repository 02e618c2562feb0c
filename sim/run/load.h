#ifndef PT_RUN_LOAD_H
#define PT_RUN_LOAD_H

#include "sim/scene/scene.h"

/* The scene of a YAML file with the particles of a .vtp file in place of its own, at the step and time of
 * `frame`. It borrows the meshes of `first`, if that is given. */
bool pt_load_with_frame(const char *path, const pt_frame *frame, const char *frame_path,
                        const pt_scene *first, pt_scene **scene, pt_error *error);

#endif
