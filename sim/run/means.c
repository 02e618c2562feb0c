/* The loads on walls: at an instant, and as means over the steps. */
#include "sim/run/sim.h"

bool pt_read_wall_loads(pt_sim *sim) {
    for (uint32_t k = 0; k < sim->scene->wall_count; k++) {
        memcpy(&sim->wall_loads[k], sim->loads[k], sizeof(pt_wall_load));
        memcpy(&sim->mean_loads[k], sim->loads[k], sizeof(pt_mean_load));
    }
    return true;
}
