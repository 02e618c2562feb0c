/* The sums over steps of what contacts do to walls. The wall pass adds each contact as if no other wall were
 * near. Where one is, the step takes that back, which integers do exactly, and adds the contact's share. */
#ifndef PT_WALL_SUMS_H
#define PT_WALL_SUMS_H

#include "kernels/passes/wall_loads.h"
#include "kernels/passes/wall_maps.h"

#define PT_BINS_PER_WALL ((size_t)PT_LOAD_PARTS * PT_SUM_BINS)

/* The bins of an exact sum for each part of each wall's load, in several copies. A warp's lanes add to copies
 * that lie side by side, in one access; a CPU's threads to copies that lie apart, in their own caches. */
typedef struct pt_load_stripes {
    uint64_t *bins;
    uint32_t count;    /* a power of two */
    uint32_t run_bits; /* items in a row share one if they differ only in so many bits */
    uint32_t stripe_stride, bin_stride;
} pt_load_stripes;

typedef struct pt_wall_sums {
    pt_load_stripes loads;
    pt_maps maps;
    const pt_pose *next_poses;
} pt_wall_sums;

PT_SHARED size_t pt_striped_bin(const pt_load_stripes *stripes, uint32_t stripe, size_t bin) {
    return (size_t)stripe * stripes->stripe_stride + bin * stripes->bin_stride;
}

/* `item` only chooses the stripe. */
PT_SHARED void pt_sum_load(const pt_load_stripes *stripes, uint32_t item, const pt_wall_slot *slot,
                           pt_load load, float sign) {
    const uint32_t stripe = item >> stripes->run_bits & (stripes->count - 1);
    const size_t first = slot->face / PT_FACES_PER_WALL * PT_BINS_PER_WALL;
    PT_FOR_UNROLLED (k, PT_LOAD_PARTS) {
        const pt_exact_term term = pt_exact_term_of(sign * load.part[k]);
        if (term.amount != 0)
            pt_atomic_add(
                &stripes->bins[pt_striped_bin(stripes, stripe, first + (size_t)k * PT_SUM_BINS + term.bin)],
                term.amount);
    }
}

/* Adds a share of a contact or, with a `sign` of -1, takes it back. `map` may be NULL. */
PT_SHARED void pt_sum_contact(const pt_force_args *forces, const pt_wall_sums *sums, const pt_map *map,
                              uint32_t item, const pt_wall_contact *contact, float share, float sign) {
    const pt_wall_slot *slot = &contact->slot;
    pt_sum_load(&sums->loads, item, slot,
                pt_load_on_wall(forces, sums->next_poses, slot, contact->centre, contact->radius,
                                pt_scale_wrench(slot->wrench, share)),
                sign);
    if (map != NULL)
        pt_map_contact(forces, map, sums->maps.dt, contact, share, sign);
}

/* For the contact in one of particle i's slots, which gives only a share of its force. */
PT_SELDOM void pt_correct_wall_sums(const pt_force_args *forces, const pt_wall_sums *sums, uint32_t i,
                                    uint32_t k, float share) {
    const pt_particle_state state = pt_load_state(forces->now.states, i);
    pt_wall_contact contact = {forces->now.walls.slots[k], {0.0F, 0.0F}, {0.0}, {0.0}, state.place.radius,
                               state.motion.inverse_mass};
    const pt_wall *wall = &forces->walls.at[contact.slot.face / PT_FACES_PER_WALL];
    const pt_map *map = pt_map_of(&sums->maps, &forces->walls, wall);
    if (map != NULL)
        contact.rubbing = sums->maps.rubbing[k];
    pt_centre(&forces->space, state.place, forces->now.identity[i], contact.centre);
    pt_wall_arm(wall, pt_pose_of(forces->walls.poses, wall), contact.centre, contact.arm);
    for (int round = 0; round < (share != 0.0F ? 2 : 1); round++)
        pt_sum_contact(forces, sums, map, i, &contact, round == 0 ? 1.0F : share, round == 0 ? -1.0F : 1.0F);
}

#endif
