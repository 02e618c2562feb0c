/* The pass after each step, in a scene with heat. It warms each particle by what the step found that its
 * spheres get from others, and by what they get from walls. */
#ifndef PT_PASSES_HEAT_H
#define PT_PASSES_HEAT_H

#include "kernels/passes/wall_sums.h"

typedef struct pt_heat_args {
    pt_force_args forces;
    const float *from_pairs;
    const double *heat_capacities; /* of each material, in J/(kg K) */
    double dt;
    pt_load_stripes loads;
    uint32_t first_row; /* of the walls' heat, among the loads */
} pt_heat_args;

/* Also adds it to their sums. */
PT_SELDOM float pt_heat_from_walls(const pt_heat_args *args, uint32_t j, float temperature) {
    const pt_force_args *forces = &args->forces;
    const pt_near_walls near = pt_walls_near(forces, j, pt_load_state(forces->now.states, j));
    float total = 0.0F;
    for (uint32_t k = near.first; pt_reach_used_slot(near.list, &k, near.end); k++) {
        const pt_wall_slot *slot = &near.list.slots[k];
        const uint32_t wall = slot->face / PT_FACES_PER_WALL;
        const float alone = pt_heat_flow(slot->conductance, temperature, forces->walls.at[wall].temperature);
        if (alone == 0.0F)
            continue;
        const float flow = alone * pt_wall_share(&near, k);
        pt_sum_part(&args->loads, pt_row_in_stripe(&args->loads, j, args->first_row), wall, flow);
        total += flow;
    }
    return total;
}

PT_SHARED float pt_heat_into_sphere(const pt_heat_args *args, uint32_t j, uint32_t tag, float temperature) {
    return args->from_pairs[j] +
           ((tag & PT_TAG_NEAR_WALL) != 0 ? pt_heat_from_walls(args, j, temperature) : 0.0F);
}

PT_SHARED void pt_warm_particle(const pt_heat_args *args, uint32_t i) {
    const pt_arrays *now = &args->forces.now;
    double *temperatures = (double *)now->fields.at[PT_TEMPERATURE];
    const uint32_t tag = now->states.rotation[i].tag;
    const float inverse_mass = now->states.motion[i].inverse_mass;
    const double temperature = temperatures[i];
    if (args->forces.age >= args->forces.control->stop_age || pt_is_member(tag) || inverse_mass == 0.0F)
        return;
    float flow = 0.0F;
    for (uint32_t k = 0; k < pt_count_spheres(now, i); k++) {
        const uint32_t j = pt_sphere_of(now, i, k);
        flow += pt_heat_into_sphere(args, j, now->states.rotation[j].tag, (float)temperature);
    }
    temperatures[i] =
        pt_warmed(temperature, flow, inverse_mass, args->heat_capacities[tag & PT_TAG_MATERIAL], args->dt);
}

#endif
