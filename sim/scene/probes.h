/* Probes, as given and as the engine takes them. */
#ifndef PT_SCENE_PROBES_H
#define PT_SCENE_PROBES_H

#include "sim/scene/zones.h"

/* Once the particles are known. */
bool pt_resolve_probes(pt_scene *scene, pt_error *error);

/* The keys that only a probe has, each after `before`. */
void pt_put_probe(FILE *stream, const char *before, const pt_scene *scene, const pt_zone *probe);

#endif
