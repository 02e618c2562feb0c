/* Probes, as given and as the engine takes them. */
#ifndef PT_SCENE_PROBES_H
#define PT_SCENE_PROBES_H

#include "kernels/passes/probing.h"
#include "sim/scene/zones.h"

static inline bool pt_has_mixing(const pt_zone *probe) {
    return probe->cell[0] > 0;
}

/* probes.c. Once the particles are known. */
bool pt_resolve_probes(pt_scene *scene, pt_error *error);

pt_mixing_grid pt_mixing_grid_of(const pt_scene *scene, const pt_zone *probe);

/* Three axes at right angles, of which the last is along a vector. */
void pt_axes_around(const double along[3], double axes[3][3]);

/* probe_keys.c. The keys that only a probe has, each after `before`. */
void pt_put_probe(FILE *stream, const char *before, const pt_scene *scene, const pt_zone *probe);

#endif
