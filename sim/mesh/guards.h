/* Guards against what Assimp 5.2 gets wrong in silence. Above all, it takes a cut-off file for a whole one,
 * or hangs on it. */
#ifndef PT_SIM_MESH_GUARDS_H
#define PT_SIM_MESH_GUARDS_H

#include "sim/base/file.h"

/* Returns why the file is refused, or NULL. It may change the file, which must be followed by two NULs. Where
 * a fault has a place, `*at` is set to it. */
typedef const char *pt_mesh_guard(pt_bytes *file, char **at);

pt_mesh_guard pt_guard_stl, pt_guard_obj, pt_guard_ply;

/* The line of the file as given, for a place in the guarded copy that starts at `guarded`. */
size_t pt_line_in_mesh(pt_bytes given, const char *guarded, const char *at);

#endif
