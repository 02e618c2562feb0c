/* The snapshot file; docs/output.md has its layout. */
#ifndef PT_SNAPSHOT_H
#define PT_SNAPSHOT_H

#include "sim/base/file.h"
#include "sim/scene/scene.h"

bool pt_is_snapshot(pt_bytes file);

/* Fills in the scene's state, clock and units, and points `yaml` at the scene's text within `file`. */
bool pt_decode_snapshot(pt_scene *scene, pt_bytes file, pt_bytes *yaml, pt_error *error);

/* Checks the state against the scene that it was stored with, so that no index in it is out of range. */
bool pt_check_snapshot(const pt_scene *stored, const pt_state *state, pt_error *error);

bool pt_write_snapshot(const pt_scene *scene, const pt_state *state, const char *path, pt_error *error);

/* resume.c: fits the stored state to `scene`, which is the stored scene with overrides. */
bool pt_resume(pt_scene *scene, const pt_scene *stored, pt_error *error);

#endif
