/* Brings velocities to the instant of the positions and totals the statistics. It writes only to spare
 * arrays, so looking at a run never changes it. */
#ifndef PT_OBSERVE_H
#define PT_OBSERVE_H

#include "kernels/passes/branches.h"
#include "kernels/passes/step.h"

/* Totals are kept in several copies, so that threads seldom wait for one another. */
#define PT_STRIPES 64U

typedef struct pt_tally {
    pt_exact_sum mass, kinetic_energy, rotational_energy;
    uint64_t contacts;
    uint64_t max_overlap, max_speed_squared; /* bits of floats, which order as the floats do */
} pt_tally;

typedef struct pt_probe_tally {
    pt_exact_sum volume; /* that lies in the region. The rest are of the particles whose centres do */
    pt_exact_sum mass;
    pt_exact_sum moment[6];           /* mass times position, then times velocity */
    pt_exact_sum heat_capacity, heat; /* of those that have a temperature */
    uint64_t count, mobile, contacts;
} pt_probe_tally;

typedef struct pt_observe_args {
    pt_force_args forces;
    pt_particle_states seen;
    pt_added_load *left; /* by members, for their clumps */
    pt_tally *tallies;   /* [PT_STRIPES] */
    pt_exact_sum (*wall_loads)[PT_LOAD_PARTS];
    pt_exact_sum *wall_heat;
    const double *heat_capacities; /* NULL without heat */
    uint32_t probe_count;
    const pt_probe *probes;
    pt_probe_tally *probe_tallies;
} pt_observe_args;

/* Of the two sides of a pair, the one that stands for it. */
PT_SHARED bool pt_owns_pair(const pt_arrays *now, uint32_t i, uint32_t j) {
    return pt_id_of(now, i) < pt_id_of(now, j) || !pt_is_mobile(now->states.motion[j]);
}

PT_SHARED pt_tally *pt_tally_of(const pt_observe_args *args, uint32_t i) {
    return &args->tallies[i / PT_SLICE % PT_STRIPES];
}

PT_SHARED void pt_observe_wall_contact(const pt_observe_args *args, const pt_contact_walk *walk,
                                       pt_response response) {
    const pt_force_args *forces = &args->forces;
    const pt_wall_slot *slot = &forces->now.walls.slots[walk->partner];
    const uint32_t wall = slot->face / PT_FACES_PER_WALL;
    const pt_load load = pt_load_on_wall(forces, true, forces->walls.poses, slot, walk->centre,
                                         walk->own.place.radius, response.wrench);
    for (int k = 0; k < PT_LOAD_PARTS; k++)
        pt_accumulate(&args->wall_loads[wall][k], load.part[k]);
    if (pt_uses(forces->features, PT_HEAT))
        pt_accumulate(&args->wall_heat[wall],
                      pt_heat_flow(response.conductance,
                                   pt_temperature_for(forces, forces->features, walk->index),
                                   forces->walls.at[wall].temperature));
}

/* `neighbours` counts the particles that it touches. A clump's members lie in a row in a list. */
PT_SHARED pt_wrench pt_observe_contacts(const pt_observe_args *args, uint32_t i, pt_contact_walk *walk,
                                        pt_tally *tally, uint32_t *neighbours) {
    const pt_force_args *forces = &args->forces;
    pt_wrench total = pt_no_wrench();
    uint32_t owned = 0;
    uint32_t last_partner = PT_NONE;
    float deepest = 0.0F;
    for (pt_contact contact; pt_next_contact(forces, walk, &contact);) {
        if (contact.bond != PT_NONE) {
            total = pt_add_wrench(total, contact.bond_load);
            continue;
        }
        const pt_response response = pt_response_of(forces, forces->features, &contact);
        const uint32_t j = walk->partner;
        total = pt_add_wrench(total, response.wrench);
        if (contact.kinematics.is_wall) {
            pt_observe_wall_contact(args, walk, response);
            continue;
        }
        if (pt_is_too_deep(contact.kinematics))
            pt_report_overlap(forces, forces->features, i, j);
        const float depth = contact.kinematics.overlap / (2.0F * contact.kinematics.smaller_radius);
        deepest = depth > deepest ? depth : deepest;
        if (pt_whole_of(&forces->now, j) == last_partner)
            continue;
        last_partner = pt_whole_of(&forces->now, j);
        owned += pt_owns_pair(&forces->now, i, j) ? 1 : 0;
        ++*neighbours;
    }
    if (owned > 0 && !pt_is_member(walk->own.rotation.tag))
        pt_atomic_add(&tally->contacts, owned);
    if (owned > 0)
        pt_atomic_max(&tally->max_overlap, pt_float_bits(deepest));
    return total;
}

/* In two terms, so that a bed at one temperature reads just that. */
PT_SHARED void pt_tally_heat(pt_probe_tally *tally, double heat_capacity, double temperature) {
    const float weight = temperature > 0.0 ? (float)heat_capacity : 0.0F;
    const double heat = (double)weight * temperature;
    pt_accumulate(&tally->heat_capacity, weight);
    pt_accumulate(&tally->heat, (float)heat);
    pt_accumulate(&tally->heat, (float)(heat - (double)(float)heat));
}

/* A clump has its volume from its members, and all else from its centre. */
PT_SHARED void pt_add_to_probes(const pt_observe_args *args, pt_particle_state state, uint32_t i,
                                const double centre[3], uint32_t neighbours) {
    const double mass = pt_mass_of(args->forces.densities, state);
    const double velocity[3] = {state.motion.velocity.x, state.motion.velocity.y, state.motion.velocity.z};
    for (uint32_t k = 0; k < args->probe_count; k++) {
        const pt_probe *probe = &args->probes[k];
        pt_probe_tally *tally = &args->probe_tallies[k];
        if (!pt_is_counted(&args->forces.now, i, probe->material, probe->group))
            continue;
        if (!pt_is_centre(state.rotation.tag))
            pt_accumulate(&tally->volume,
                          (float)(pt_solid_share(&args->forces, state.rotation.tag) *
                                  pt_volume_inside(&probe->space, centre, (double)state.place.radius)));
        if (pt_is_member(state.rotation.tag) || !pt_region_holds(&probe->region, centre, 0.0))
            continue;
        pt_atomic_add(&tally->count, 1);
        pt_atomic_add(&tally->mobile, pt_is_mobile(state.motion) ? 1 : 0);
        pt_atomic_add(&tally->contacts, neighbours);
        pt_accumulate(&tally->mass, (float)mass);
        if (args->heat_capacities != NULL)
            pt_tally_heat(tally, mass * args->heat_capacities[state.rotation.tag & PT_TAG_MATERIAL],
                          pt_temperature_at(&args->forces.now.fields, i));
        for (int axis = 0; axis < 3; axis++) {
            const double fold = probe->fold[axis];
            const double offset = centre[axis] - probe->middle[axis];
            const double folded = fold > 0.0 ? offset - pt_whole_periods(offset, fold) : offset;
            pt_accumulate(&tally->moment[axis], (float)(mass * folded));
            pt_accumulate(&tally->moment[3 + axis], (float)(mass * velocity[axis]));
        }
    }
}

/* `spin_energy` is the rotational energy over the mass and the radius squared. */
PT_SHARED void pt_tally_particle(const pt_observe_args *args, uint32_t i, pt_particle_state state,
                                 const double centre[3], double spin_energy, uint32_t neighbours) {
    pt_store_state(args->seen, i, state);
    if (pt_is_removed(state.place))
        return;
    pt_add_to_probes(args, state, i, centre, neighbours);
    if (pt_is_member(state.rotation.tag))
        return;
    if (!pt_is_finite(state))
        pt_report_fault(&args->forces, PT_FAULT_NOT_FINITE, args->forces.now.identity[i].id, 0);
    pt_tally *tally = pt_tally_of(args, i);
    const double radius = (double)state.place.radius;
    const double mass = pt_mass_of(args->forces.densities, state);
    const float speed_squared = pt_dot(state.motion.velocity, state.motion.velocity);
    pt_accumulate(&tally->mass, (float)mass);
    pt_accumulate(&tally->kinetic_energy, (float)(0.5 * mass * (double)speed_squared));
    pt_accumulate(&tally->rotational_energy, (float)(mass * radius * radius * spin_energy));
    pt_atomic_max(&tally->max_speed_squared, pt_float_bits(speed_squared));
}

PT_SHARED void pt_observe_sphere(const pt_observe_args *args, uint32_t i) {
    const pt_force_args *forces = &args->forces;
    pt_contact_walk walk = pt_contacts_of(forces, i);
    pt_particle_state state = pt_load_state(forces->now.states, i);
    uint32_t neighbours = 0;
    if (pt_is_mobile(state.motion)) {
        const pt_wrench total = pt_observe_contacts(args, i, &walk, pt_tally_of(args, i), &neighbours);
        if (pt_is_member(state.rotation.tag))
            pt_leave_for_clump(&args->left[i], total, state.rotation.tag, 0.0F);
        else
            pt_kick(&state,
                    pt_add_fluid_force(forces, i, state, pt_add_wrench(total, pt_given_wrench(forces, i))),
                    forces->gravity, 0.5F * forces->elapsed, 0.0F);
    }
    const pt_vec3 spin = state.rotation.spin;
    pt_tally_particle(args, i, state, walk.centre, 0.2 * (double)pt_dot(spin, spin), neighbours);
}

#endif
