/* What sinks, probes and fields share. */
#ifndef PT_SCENE_ZONES_H
#define PT_SCENE_ZONES_H

#include "sim/scene/scene.h"

/* read_flow.c. Reads the name, region, times, material and group of an entry whose keys are checked. */
bool pt_read_zone(pt_scene *scene, const pt_node *entry, bool is_sink, pt_zone *zone, pt_error *error);

/* One length, or three. */
bool pt_read_cell_size(const pt_node *node, double cell[3], pt_error *error);

#endif
