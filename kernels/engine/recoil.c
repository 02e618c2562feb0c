/* The speed that the energy stored in overlaps can give particles.
 *
 * Energy that weight or walls hold in balance gives none. A particle gets its own share as far as its forces
 * do not cancel. A whole bed can also spring apart while each particle is nearly in balance, as when it is
 * made stiffer. The virial of the net forces tells what part of the stress drives that. */
#include "kernels/engine/internal.h"

#define ROUNDING_IN_RADII 2e-5F /* of positions in a file, and so no overlap */
#define MOST_HELD_ENERGY 0.04   /* over the stress: a mean overlap of a tenth of a diameter */

/* Over the particles that are pressed. The last two are of their net forces, along each axis. */
enum { COUNT, CONTACTS, MASS, KINETIC, ENERGY, STRESS, FORCE, VIRIAL = FORCE + 3, SUMS = VIRIAL + 3 };

typedef struct pressed_particle {
    double energy, stress; /* its share; the second is the sum of force times radius */
    double load, grip; /* the sum of the sizes of its forces, and the net force that friction can take up */
    double force[3];
    float deepest;
    uint32_t contacts;
} pressed_particle;

/* With the two bodies at rest, so that no dashpot acts. */
static pt_vec3 elastic_force(const pt_force_args *forces, pt_contact contact, float share_of_overlap) {
    contact.kinematics.slip = contact.kinematics.spin = pt_zero();
    contact.kinematics.normal_speed = contact.kinematics.wall_turn = 0;
    contact.kinematics.overlap *= share_of_overlap;
    return pt_scale(
        pt_contact_response(forces->features, contact.law, contact.kinematics, 0, &contact.history)
            .wrench.force,
        contact.share);
}

static pressed_particle press(const pt_force_args *forces, pt_contact_walk *walk) {
    pressed_particle own = {0};
    const float radius = walk->own.place.radius;
    for (pt_contact contact; pt_next_contact(forces, walk, &contact);) {
        const pt_kinematics at = contact.kinematics;
        const float smaller = at.smaller_radius;
        if (contact.bond != PT_NONE || at.overlap < ROUNDING_IN_RADII * smaller)
            continue;
        const pt_vec3 force = elastic_force(forces, contact, 1);
        const double normal = pt_dot(force, at.normal);
        /* Simpson's rule is within 1 % for any model. The lighter body takes the greater share. */
        const float elastic = 1 / fmaxf(contact.law.unloading_ratio, 1); /* of the overlap */
        const double work =
            elastic * at.overlap *
            (4 * pt_dot(elastic_force(forces, contact, 1 - elastic / 2), at.normal) + normal) / 6;
        own.energy += fmax(0, work) * walk->own.motion.inverse_mass / at.inverse_mass;
        own.stress += fabs(normal) * radius;
        own.load += pt_length(force);
        own.grip += normal * contact.law.friction / sqrt(1.0 + contact.law.friction * contact.law.friction);
        pt_scale_add3((double[]){force.x, force.y, force.z}, 1, own.force, own.force);
        own.contacts++;
        own.deepest = fmaxf(own.deepest, at.overlap / (2 * smaller));
    }
    return own;
}

/* Whether most of the stress drives the particles apart along some axis, away from either end of them. */
static bool springs_apart(const pt_space *space, const double sums[SUMS], const double low[3],
                          const double high[3]) {
    double drive = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double force = sums[FORCE + axis];
        if (space->period[axis] == 0)
            drive = fmax(drive, sums[VIRIAL + axis] - force * (force > 0 ? low : high)[axis]);
    }
    return drive > 0.5 * sums[STRESS] / 3;
}

/* Pairs leave at the rms speed. With four contacts each, the fastest were measured at about 1.5 times that.
 */
static double speed_in_a_bed(const double sums[SUMS]) {
    return (1 + fmin(sums[CONTACTS] / sums[COUNT] - 1, 3) / 6) * sqrt(2 * sums[ENERGY] / sums[MASS]);
}

bool pt_measure_recoil(pt_engine *engine, bool is_placed, pt_recoil *recoil) {
    *recoil = (pt_recoil){0};
    if (!pt_refresh_contacts(engine) || engine->count == 0)
        return !pt_device_failed(engine->device);
    const pt_force_args forces = pt_engine_forces(engine, 0);
    const pt_space *space = &forces.space;
    double corner[3];
    pt_to_metres(space, space->lowest, corner);
    pt_exact_sum exact[SUMS] = {0};
    uint64_t *bins = exact[0].bin;
    double fastest_squared = 0;
    uint64_t deepest = 0; /* with its id */
    double low[3] = {INFINITY, INFINITY, INFINITY};
    double high[3] = {0};
#pragma omp parallel for num_threads(engine->device->threads) reduction(+ : bins[ : SUMS * PT_SUM_BINS]) reduction(min : low) reduction(max : high, fastest_squared, deepest)
    for (uint32_t i = 0; i < engine->spheres; i++) {
        pt_contact_walk walk = pt_contacts_of(&forces, i);
        pressed_particle own = press(&forces, &walk);
        if (own.energy == 0)
            continue;
        pt_exact_sum *sums = (pt_exact_sum *)bins;
        /* A member is taken to push an even share of its clump. */
        const uint32_t whole = pt_whole_of(&forces.now, i);
        const double mass = pt_mass_of(forces.densities, pt_load_state(forces.now.states, whole)) /
                            pt_count_spheres(&forces.now, whole);
        pt_scale_add3(engine->model->gravity, mass, own.force, own.force);
        const double net = sqrt(pt_dot3(own.force, own.force));
        const double unbalanced = net > own.grip ? fmin(1, net / own.load) : 0;
        fastest_squared = fmax(fastest_squared, unbalanced * unbalanced * 2 * own.energy / mass);
        const uint64_t depth = (uint64_t)pt_float_bits(own.deepest) << 32 | ~forces.now.identity[whole].id;
        deepest = depth > deepest ? depth : deepest;
        pt_accumulate(&sums[COUNT], 1);
        pt_accumulate(&sums[CONTACTS], (float)own.contacts);
        pt_accumulate(&sums[MASS], (float)mass);
        pt_accumulate(&sums[KINETIC],
                      0.5F * (float)mass * pt_dot(walk.own.motion.velocity, walk.own.motion.velocity));
        pt_accumulate(&sums[ENERGY], (float)own.energy);
        pt_accumulate(&sums[STRESS], (float)own.stress);
        for (int axis = 0; axis < 3; axis++) {
            const double at = walk.centre[axis] - corner[axis];
            low[axis] = fmin(low[axis], at - walk.own.place.radius);
            high[axis] = fmax(high[axis], at + walk.own.place.radius);
            pt_accumulate(&sums[FORCE + axis], (float)own.force[axis]);
            pt_accumulate(&sums[VIRIAL + axis], (float)(own.force[axis] * at));
        }
    }
    double sums[SUMS];
    for (int k = 0; k < SUMS; k++)
        sums[k] = pt_sum_value(&exact[k]);
    const bool buckles = is_placed && sums[ENERGY] > MOST_HELD_ENERGY * sums[STRESS];
    const double together = buckles || springs_apart(space, sums, low, high) ? speed_in_a_bed(sums) : 0;
    const bool is_slow_bed = sums[CONTACTS] > 2 * sums[COUNT] && sums[ENERGY] > 4 * sums[KINETIC];
    *recoil = (pt_recoil){.speed = fmax(sqrt(fastest_squared), together),
                          .bed_speed = is_slow_bed ? together : 0,
                          .deepest = pt_bits_float((uint32_t)(deepest >> 32)),
                          .deepest_id = ~(uint32_t)deepest};
    return true;
}
