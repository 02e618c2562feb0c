/* A flow's `file`: a CSV with a row for each point of a regular grid. */
#ifndef PT_FLOW_FILE_H
#define PT_FLOW_FILE_H

#include "kernels/physics/flow.h"
#include "sim/scene/scene.h"

#define PT_MOST_FLOW_POINTS (1U << 24)

/* The points lie in the scene's arena. */
bool pt_read_flow_file(pt_scene *scene, const pt_node *file, pt_flow_grid *grid, pt_error *error);

/* So that it reads back to the same bits. */
void pt_write_flow_file(const pt_flow_grid *grid, FILE *stream);

#define PT_FLOW_HEADER "x,y,z,vx,vy,vz\n" /* what the writer starts with */

#endif
