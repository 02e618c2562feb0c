/* The observing pass for clumps, which follows that for spheres as the clump pass follows the step. */
#ifndef PT_OBSERVE_CLUMPS_H
#define PT_OBSERVE_CLUMPS_H

#include "kernels/passes/clumps.h"
#include "kernels/passes/observe.h"

#define PT_PARTNERS_AT_ONCE 32U

/* The lowest of some keys, each once and in order. */
typedef struct pt_lowest_keys {
    uint32_t count;
    uint32_t at[PT_PARTNERS_AT_ONCE + 1];
} pt_lowest_keys;

PT_SHARED void pt_keep_if_low(pt_lowest_keys *keys, uint32_t key) {
    uint32_t place = keys->count;
    while (place > 0 && keys->at[place - 1] > key)
        place--;
    if (place > 0 && keys->at[place - 1] == key)
        return;
    for (uint32_t k = keys->count; k > place; k--)
        keys->at[k] = keys->at[k - 1];
    keys->at[place] = key;
    keys->count = pt_least(keys->count + 1, PT_PARTNERS_AT_ONCE);
}

/* A particle's key is twice its id, plus 1 if the clump stands for the pair. */
PT_SHARED void pt_note_partners(const pt_force_args *forces, uint32_t member, uint64_t lowest,
                                pt_lowest_keys *keys) {
    pt_contact_walk walk = pt_contacts_of(forces, member);
    for (pt_contact contact; pt_next_contact(forces, &walk, &contact);) {
        if (contact.kinematics.is_wall || contact.bond != PT_NONE)
            continue;
        const uint32_t key =
            2 * pt_id_of(&forces->now, walk.partner) + pt_owns_pair(&forces->now, member, walk.partner);
        if (key >= lowest)
            pt_keep_if_low(keys, key);
    }
}

/* The particles that a clump touches, at one point or at several. */
PT_SHARED uint32_t pt_count_partners(const pt_force_args *forces, uint32_t i, uint32_t members,
                                     pt_tally *tally) {
    uint32_t partners = 0;
    uint32_t owned = 0;
    pt_lowest_keys keys = {0, {0}};
    for (uint64_t lowest = 0;; lowest = (uint64_t)keys.at[PT_PARTNERS_AT_ONCE - 1] + 1) {
        keys.count = 0;
        for (uint32_t k = 0; k < members; k++)
            pt_note_partners(forces, pt_members_of(&forces->now, i)[k], lowest, &keys);
        for (uint32_t k = 0; k < keys.count; k++, partners++)
            owned += keys.at[k] % 2;
        if (keys.count < PT_PARTNERS_AT_ONCE)
            break;
    }
    pt_atomic_add(&tally->contacts, owned);
    return partners;
}

PT_SHARED void pt_observe_clump(const pt_observe_args *args, uint32_t index) {
    const pt_force_args *forces = &args->forces;
    const uint32_t i = forces->now.spheres + index;
    const pt_clump_shape *shape = pt_shape_of_clump(forces, i);
    pt_clump clump = pt_load_clump(&forces->now, i);
    pt_vec3 *spin = &clump.centre.rotation.spin;
    uint32_t partners = 0;
    if (pt_is_mobile(clump.centre.motion)) {
        pt_kick_clump(
            &clump,
            pt_add_fluid_force(forces, i, clump.centre, pt_sum_members(forces, args->left, i, &clump)),
            forces->gravity, 0.5F * forces->elapsed, 0.0F);
        *spin = pt_unsigned_zeros(pt_spin_of(shape, clump.orientation, clump.momentum));
        partners = pt_count_partners(forces, i, shape->count, pt_tally_of(args, i));
    }
    double centre[3];
    pt_centre(&forces->space, clump.centre.place, forces->now.identity[i], centre);
    pt_tally_particle(args, i, clump.centre, centre, 0.5 * (double)pt_dot(*spin, clump.momentum), partners);
}

#endif
