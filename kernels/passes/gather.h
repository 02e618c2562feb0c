/* Passes that collect records for the host, in an arbitrary order. They change no state. */
#ifndef PT_GATHER_H
#define PT_GATHER_H

#include "kernels/passes/branches.h"
#include "kernels/passes/observe.h"

typedef struct pt_nearby {
    double centre[3];
    float radius;
} pt_nearby;

/* One contact, with the forces on its owner. */
typedef struct pt_contact_record {
    uint32_t owner;   /* an id */
    uint32_t partner; /* an id, or PT_WALL_PARTNER plus a wall's index */
    uint32_t rank;    /* among the contacts of the owner's sphere */
    uint16_t member;  /* that sphere's number in a clump */
    int16_t bond;     /* its law, or -1 */
    float overlap;
    uint32_t pulls;   /* a word, so that no padding is copied */
    double centre[3]; /* of mass, which the next two lead from */
    pt_vec3 to_point, to_partner;
    pt_vec3 normal_force, tangential_force;
} pt_contact_record;

typedef struct pt_gather_args {
    pt_force_args forces;
    pt_region region; /* for those nearby: all that reach into it */
    uint32_t
        pinched; /* for contacts, unless PT_NONE: only those of this id, and all with what cannot give way */
    uint32_t *count; /* may exceed `capacity`; the host then grows the buffer and runs the pass again */
    uint32_t capacity;
    void *records;
} pt_gather_args;

PT_SHARED void pt_gather_nearby(const pt_gather_args *args, uint32_t i) {
    const pt_place place = args->forces.now.states.place[i];
    const pt_identity identity = args->forces.now.identity[i];
    pt_nearby found = {{0.0, 0.0, 0.0}, place.radius};
    pt_centre(&args->forces.space, place, identity, found.centre);
    if (pt_is_removed(place) || !pt_region_holds(&args->region, found.centre, 1.01 * (double)place.radius))
        return;
    const uint32_t at = pt_atomic_increment(args->count);
    if (at < args->capacity)
        ((pt_nearby *)args->records)[at] = found;
}

PT_SHARED void pt_gather_contacts(const pt_gather_args *args, uint32_t i) {
    const pt_force_args *forces = &args->forces;
    const pt_arrays *now = &forces->now;
    pt_contact_walk walk = pt_contacts_of(forces, i);
    pt_contact_record record;
    const pt_vec3 arm = pt_arm_at(forces, forces->features, i);
    record.owner = pt_id_of(now, i);
    record.member = (uint16_t)pt_member_for(forces->clumps, walk.own.rotation.tag)->number;
    record.rank = 0;
    pt_centre(&forces->space, now->states.place[pt_whole_of(now, i)], now->identity[pt_whole_of(now, i)],
              record.centre);
    for (pt_contact contact; pt_next_contact(forces, &walk, &contact); record.rank++) {
        const pt_kinematics kinematics = contact.kinematics;
        const uint32_t j = walk.partner;
        if (kinematics.is_wall ? contact.share == 0.0F : !pt_owns_pair(now, i, j))
            continue;
        if (args->pinched != PT_NONE && !kinematics.is_wall && pt_is_mobile(now->states.motion[j]) &&
            record.owner != args->pinched && pt_id_of(now, j) != args->pinched)
            continue;
        const pt_vec3 force = pt_wrench_of(forces, &contact).force;
        record.partner = kinematics.is_wall ? PT_WALL_PARTNER | now->walls.slots[j].face / PT_FACES_PER_WALL
                                            : pt_id_of(now, j);
        record.overlap = kinematics.overlap;
        record.bond = (int16_t)(contact.bond != PT_NONE ? (int)contact.bond : -1);
        record.pulls = pt_dot(force, kinematics.normal) < 0.0F;
        record.to_point = pt_add(arm, pt_to_contact_point(kinematics));
        record.to_partner = kinematics.is_wall ? record.to_point : pt_add(arm, pt_to_partner(forces, &walk));
        record.normal_force = pt_scale(kinematics.normal, pt_dot(force, kinematics.normal));
        record.tangential_force = pt_sub(force, record.normal_force);
        const uint32_t at = pt_atomic_increment(args->count);
        if (at < args->capacity)
            ((pt_contact_record *)args->records)[at] = record;
    }
}

#endif
