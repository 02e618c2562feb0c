/* The cells of a wall's map. */
#ifndef PT_SCENE_MAP_CELLS_H
#define PT_SCENE_MAP_CELLS_H

#include "kernels/physics/chart.h"
#include "sim/scene/scene.h"

typedef struct pt_map_cells {
    pt_chart chart;
    pt_map_info info;           /* all but its name */
    const double (*centres)[3]; /* on the surface, in the wall's frame */
    const double *areas;        /* of the true surface, in all copies of the wall together */
} pt_map_cells;

/* All these need the equipment. The estimates allocate nothing, and take any `cell` above 0. */
double pt_estimate_cells(const pt_scene *scene, uint32_t index, double cell);
double pt_estimate_map_bytes(const pt_scene *scene, uint32_t index,
                             double cell); /* at the peak of dividing */

/* Into cells about `cell` across, which live in the scene's arena. They do not depend on the scene's step. */
bool pt_divide_wall(pt_scene *scene, uint32_t index, double cell, pt_map_cells *cells, pt_error *error);

#endif
