/* The loads on walls: at an instant, and as means over the steps. */
#include "sim/run/sim.h"

_Static_assert(offsetof(pt_mean_load, heat) == sizeof(double[PT_LOAD_PARTS]), "a member for each part");

bool pt_read_wall_loads(pt_sim *sim) {
    const pt_load_totals *totals = pt_collect_loads(&sim->engine);
    for (uint32_t k = 0; totals != NULL && k < sim->scene->wall_count; k++) {
        double mean[PT_LOAD_PARTS];
        for (int part = 0; part < PT_LOAD_PARTS; part++)
            mean[part] = totals->steps > 0 ? pt_sum_value(&totals->sums[k][part]) / (double)totals->steps
                                           : sim->loads[k][part];
        memcpy(&sim->wall_loads[k], sim->loads[k], sizeof(pt_wall_load));
        memcpy(&sim->mean_loads[k], mean, sizeof mean);
        if (pt_has_heat(sim->scene))
            sim->mean_loads[k].heat =
                totals->steps > 0
                    ? pt_sum_value(
                          &totals->sums[sim->scene->wall_count + k / PT_LOAD_PARTS][k % PT_LOAD_PARTS]) /
                          (double)totals->steps
                    : sim->wall_heat[k];
    }
    return totals != NULL;
}

void pt_sim_restart_means(pt_sim *sim) {
    sim->engine.loads.is_closed = true;
}
