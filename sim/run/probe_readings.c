/* What the probes read: from their tallies, and from the passes that only some of them need. */
#include "sim/run/slope.h"
#include "sim/scene/clumps.h"
#include "sim/scene/probes.h"

#include <stdlib.h>

static double mean(double sum, double weight) {
    return weight > 0 ? sum / weight : NAN;
}

static pt_probe_reading read_tally(const pt_probe *probe, const pt_probe_tally *tally) {
    pt_probe_reading reading = {.count = tally->count,
                                .mass = pt_sum_value(&tally->mass),
                                .packing = mean(pt_sum_value(&tally->volume), probe->volume),
                                .coordination = mean((double)tally->contacts, (double)tally->mobile),
                                .stress = {NAN, NAN, NAN, NAN, NAN, NAN},
                                .lacey = NAN,
                                .slope = NAN,
                                .temperature =
                                    mean(pt_sum_value(&tally->heat), pt_sum_value(&tally->heat_capacity))};
    for (int axis = 0; axis < 3; axis++) {
        reading.position[axis] = probe->middle[axis] + mean(pt_sum_value(&tally->moment[axis]), reading.mass);
        reading.velocity[axis] = mean(pt_sum_value(&tally->moment[3 + axis]), reading.mass);
    }
    return reading;
}

static bool read_stress(pt_sim *sim, uint32_t probe, pt_probe_reading *reading) {
    const pt_vec3 velocity = reading->mass > 0 ? pt_narrow(reading->velocity) : pt_zero();
    double moments[PT_STRESS_PARTS];
    if (!pt_sum_stress(&sim->engine, probe, velocity,
                       (float)pt_longest_branch(sim->scene, sim->scene->info.max_radius), moments))
        return false;
    for (int k = 0; k < PT_STRESS_PARTS; k++)
        reading->stress[k] = mean(moments[k], sim->scene->model.probes[probe].volume);
    return true;
}

/* With a of the kind and b others in a cell, a b / (a + b) is 0 where the kinds are apart, and on average
 * p (1 - p) (a + b - 1) in a random mix. The index is the ratio of the two sums. */
static double lacey_index(pt_cell_sums cells) {
    const double unit = 0x1p-32; /* the cells come in no order, so the sums are of integers */
    uint64_t mixed = 0;
    uint64_t of_kind = 0;
    uint64_t all = 0;
    for (size_t k = 0; k < cells.count; k++) {
        const uint64_t count = cells.at[k].sum / PT_ONE_PARTICLE;
        const uint64_t a = cells.at[k].sum % PT_ONE_PARTICLE;
        mixed += (uint64_t)rint((double)(a * (count - a)) / (double)count / unit);
        of_kind += a;
        all += count;
    }
    if (of_kind == 0 || of_kind == all)
        return NAN;
    const double share = (double)of_kind / (double)all;
    return (double)mixed * unit / (share * (1 - share) * (double)(all - cells.count));
}

/* A particle that is alone in its cell says nothing of the mix. */
static bool read_mixing(pt_sim *sim, uint32_t probe, pt_probe_reading *reading) {
    const pt_mixing_grid grid = pt_mixing_grid_of(sim->scene, &sim->scene->probes[probe]);
    pt_cell_sums cells = {0};
    const bool done = pt_count_kinds(&sim->engine, probe, &grid, 2 * PT_ONE_PARTICLE, &cells);
    if (done)
        reading->lacey = lacey_index(cells);
    free(cells.at);
    return done;
}

bool pt_read_probes(pt_sim *sim) {
    const pt_scene *scene = sim->scene;
    for (uint32_t k = 0; k < scene->probe_count; k++) {
        const pt_zone *given = &scene->probes[k];
        pt_probe_reading *reading = &sim->probes[k];
        *reading = read_tally(&scene->model.probes[k], &sim->probe_tallies[k]);
        if ((given->has_stress && !read_stress(sim, k, reading)) ||
            (pt_has_mixing(given) && !read_mixing(sim, k, reading)) ||
            (given->slope != PT_NO_SLOPE && !pt_read_slope(sim, k, reading)))
            return false;
    }
    return true;
}
