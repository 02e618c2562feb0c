/* The sums over steps of what contacts do to walls. The wall pass adds each contact as if no other wall were
 * near. Where one is, the step takes that back, which integers do exactly, and adds the contact's share. */
#ifndef PT_WALL_SUMS_H
#define PT_WALL_SUMS_H

#include "kernels/passes/contact_walk.h"
#include "kernels/passes/steering.h"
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
    bool is_private; /* to one thread of a CPU, which so needs no atomic operations */
} pt_load_stripes;

typedef struct pt_wall_sums {
    pt_load_stripes loads;
    const pt_map *maps; /* NULL if there are none */
    /* For each slot of a particle that is near several walls: what was added. */
    pt_load *added_loads;
    pt_map_entry *added_entries;
    bool corrects_impacts; /* and so needs the entry of every slot */
} pt_wall_sums;

PT_SHARED size_t pt_striped_bin(const pt_load_stripes *stripes, uint32_t stripe, size_t bin) {
    return (size_t)stripe * stripes->stripe_stride + bin * stripes->bin_stride;
}

PT_SHARED void pt_add_to_bin(const pt_load_stripes *stripes, uint64_t *bin, uint64_t amount) {
#ifndef __CUDA_ARCH__
    if (stripes->is_private) {
        *bin += amount;
        return;
    }
#endif
    pt_atomic_add(bin, amount);
}

/* `item` only chooses the stripe. */
PT_SHARED uint64_t *pt_row_in_stripe(const pt_load_stripes *stripes, uint32_t item, uint32_t row) {
    const uint32_t stripe = item >> stripes->run_bits & (stripes->count - 1);
    return stripes->bins + pt_striped_bin(stripes, stripe, row * PT_BINS_PER_WALL);
}

PT_SHARED void pt_sum_part(const pt_load_stripes *stripes, uint64_t *row, size_t part, float value) {
    const pt_exact_term term = pt_exact_term_of(value);
    if (term.amount != 0)
        pt_add_to_bin(stripes, &row[pt_striped_bin(stripes, 0, part * PT_SUM_BINS + term.bin)], term.amount);
}

/* Adds `factor` times a load. */
PT_SHARED void pt_sum_load(const pt_load_stripes *stripes, uint32_t item, uint32_t wall, pt_load load,
                           float factor) {
    uint64_t *row = pt_row_in_stripe(stripes, item, wall);
    PT_FOR_UNROLLED (k, PT_LOAD_PARTS)
        pt_sum_part(stripes, row, (size_t)k, factor * load.part[k]);
}

/* A driver's gauge is summed like a wall's load, in a row after those. */
enum { PT_GAUGED_STIFFNESS, PT_GAUGED_DAMPING, PT_GAUGED_JAMS, PT_GAUGE_PARTS };

PT_SHARED uint32_t pt_gauge_row(const pt_walls *walls, uint32_t driver) {
    return walls->count + driver;
}

/* In a scene with heat, further rows hold that of the walls, with a part for each. */
PT_SHARED uint32_t pt_heat_rows(pt_features features, uint32_t walls) {
    return pt_uses(features, PT_HEAT) ? (walls + PT_LOAD_PARTS - 1) / PT_LOAD_PARTS : 0;
}

PT_SHARED pt_load pt_gauge_of(pt_loading loading, const pt_contact *contact, pt_model_force force) {
    const pt_resistance resistance = pt_resistance_of(loading, contact->law, contact->kinematics, force);
    const bool is_jammed = contact->kinematics.overlap > PT_JAMMED_OVERLAP * contact->kinematics.own_radius;
    const pt_load gauge = {{resistance.stiffness, resistance.damping, is_jammed ? 1.0F : 0.0F}};
    return gauge;
}

/* Apart from the loads, so that a scene with no maps runs none of this code. */
PT_SELDOM void pt_correct_map(const pt_force_args *forces, const pt_wall_sums *sums, uint32_t slot,
                              float share) {
    const uint32_t wall = forces->now.walls.slots[slot].face / PT_FACES_PER_WALL;
    const pt_map *map = pt_map_of(sums->maps, &forces->walls, &forces->walls.at[wall]);
    for (int round = 0; map != NULL && round < (share != 0.0F ? 2 : 1); round++)
        pt_sum_map_entry(forces, map, sums->added_entries[slot], round == 0 ? 1.0F : share,
                         round == 0 ? -1.0F : 1.0F);
}

/* For the contact in one of particle i's slots, which gives only a share of its force. Inlined, it makes
 * the step's common path spill registers. */
PT_SELDOM void pt_correct_wall_sums(const pt_force_args *forces, const pt_wall_sums *sums, uint32_t i,
                                    uint32_t slot, float share) {
    const uint32_t wall = forces->now.walls.slots[slot].face / PT_FACES_PER_WALL;
    const pt_load load = sums->added_loads[slot];
    pt_sum_load(&sums->loads, i, wall, load, -1.0F);
    if (share != 0.0F)
        pt_sum_load(&sums->loads, i, wall, load, share);
    if (sums->maps != NULL)
        pt_correct_map(forces, sums, slot, share);
}

#endif
