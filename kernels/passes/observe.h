/* Brings velocities to the instant of the positions and totals the statistics. It writes only to spare
 * arrays, so looking at a run never changes it. */
#ifndef PT_OBSERVE_H
#define PT_OBSERVE_H

#include "kernels/passes/exact_sum.h"
#include "kernels/passes/forces.h"

/* Totals are kept in several copies, so that threads seldom wait for one another. */
#define PT_STRIPES 64U

typedef struct pt_tally {
    pt_exact_sum mass, kinetic_energy, rotational_energy;
    uint64_t contacts;
    uint64_t max_overlap, max_speed_squared; /* bits of floats, which order as the floats do */
} pt_tally;

typedef struct pt_wall_tally {
    pt_exact_sum load[6]; /* force, then torque */
} pt_wall_tally;

typedef struct pt_observe_args {
    pt_force_args forces;
    pt_bodies seen;
    const double *densities;
    pt_tally *tallies;           /* [PT_STRIPES] */
    pt_wall_tally *wall_tallies; /* [walls] */
} pt_observe_args;

PT_SHARED pt_wrench pt_observe_pairs(const pt_force_args *forces, uint32_t i, pt_tally *tally) {
    const pt_arrays *now = &forces->now;
    const pt_body own = pt_load_body(now->bodies, i);
    pt_wrench total = pt_no_wrench();
    uint32_t contacts = 0;
    float deepest = 0.0F;
    uint32_t j;
    pt_vec3 shear;
    for (pt_pair_cursor cursor = pt_pairs_of(now->pairs, i); pt_next_pair(now->pairs, &cursor, &j, &shear);) {
        if (!pt_touching(own.place, now->bodies.place[j], forces->unit))
            continue;
        total = pt_add_wrench(total, pt_pair_wrench(forces, forces->features, i, j, &shear));
        const pt_body other = pt_load_body(now->bodies, j);
        contacts += i < j || !pt_is_mobile(other.motion) ? 1 : 0;
        const float smaller = own.place.radius < other.place.radius ? own.place.radius : other.place.radius;
        const float depth = pt_pair_touch(own, other, forces->unit).overlap / (2.0F * smaller);
        deepest = depth > deepest ? depth : deepest;
    }
    if (contacts > 0) {
        pt_atomic_add(&tally->contacts, contacts);
        pt_atomic_max(&tally->max_overlap, pt_float_bits(deepest));
    }
    return total;
}

PT_SHARED pt_wrench pt_observe_walls(const pt_observe_args *args, uint32_t i, pt_body own, pt_wrench total) {
    const pt_force_args *forces = &args->forces;
    const pt_wall_list list = forces->now.walls;
    double centre[3];
    pt_centre(&forces->space, own.place, forces->now.identity[i], centre);
    for (uint32_t slot = list.start[i]; slot < list.start[i + 1]; slot++) {
        pt_wall_contact contact = list.contact[slot];
        pt_vec3 normal;
        pt_wrench wrench;
        if (!pt_wall_wrench(forces, forces->features, own, centre, &contact, &normal, &wrench))
            continue;
        total = pt_add_wrench(total, wrench);

        /* The wall takes the opposite of the particle's wrench, moved from the centre to its own pivot. */
        const uint32_t wall = contact.face / PT_FACES_PER_WALL;
        const double *pivot = forces->walls[wall].torque_about;
        const double arm[3] = {centre[0] - pivot[0], centre[1] - pivot[1], centre[2] - pivot[2]};
        const pt_vec3 torque = pt_add(pt_cross(pt_narrow(arm), wrench.force), wrench.torque);
        const float load[6] = {wrench.force.x, wrench.force.y, wrench.force.z, torque.x, torque.y, torque.z};
        for (int k = 0; k < 6; k++)
            pt_accumulate(&args->wall_tallies[wall].load[k], -load[k]);
    }
    return total;
}

PT_SHARED void pt_observe_particle(const pt_observe_args *args, uint32_t i) {
    const pt_force_args *forces = &args->forces;
    pt_tally *tally = &args->tallies[i / PT_SLICE % PT_STRIPES];
    pt_body body = pt_load_body(forces->now.bodies, i);
    if (pt_is_mobile(body.motion)) {
        pt_wrench total = pt_observe_pairs(forces, i, tally);
        if ((body.rotation.tag & PT_TAG_NEAR_WALL) != 0)
            total = pt_observe_walls(args, i, body, total);
        pt_kick(&body, total, forces->gravity, 0.5F * forces->elapsed, 0.0F);
        if (!pt_is_finite(body))
            pt_report_fault(forces, PT_FAULT_NOT_FINITE, i, 0);
    }
    pt_store_body(args->seen, i, body);
    if (pt_is_removed(body.place))
        return;

    const double radius = (double)body.place.radius;
    const double mass = pt_sphere_mass(args->densities[body.rotation.tag & PT_TAG_MATERIAL], radius);
    const float speed_squared = pt_dot(body.motion.velocity, body.motion.velocity);
    const double rim_speed_squared = radius * radius * (double)pt_dot(body.rotation.spin, body.rotation.spin);
    pt_accumulate(&tally->mass, (float)mass);
    pt_accumulate(&tally->kinetic_energy, (float)(0.5 * mass * (double)speed_squared));
    pt_accumulate(&tally->rotational_energy, (float)(0.2 * mass * rim_speed_squared));
    pt_atomic_max(&tally->max_speed_squared, pt_float_bits(speed_squared));
}

#endif
