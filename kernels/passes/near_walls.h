/* A particle's contacts with walls, as each sees those with other walls. */
#ifndef PT_NEAR_WALLS_H
#define PT_NEAR_WALLS_H

#include "kernels/passes/arrays.h"
#include "kernels/physics/seams.h"

/* The slots of one particle, with their contacts located. */
typedef struct pt_near_walls {
    pt_wall_list list;
    uint32_t first, end;
    float radius, pull_off_distance;
    pt_loading loading;
    uint32_t liner; /* see pt_find_liner */
} pt_near_walls;

PT_SHARED float pt_depth_in(const pt_near_walls *near, uint32_t slot) {
    return near->list.slots[slot].geometry.overlap + near->pull_off_distance;
}

PT_SHARED float pt_chord_squared_between(const pt_near_walls *near, uint32_t a, uint32_t b) {
    return pt_chord_squared(near->list.slots[a].world_normal, near->list.slots[b].world_normal);
}

PT_SHARED bool pt_are_parallel(const pt_near_walls *near, uint32_t a, uint32_t b) {
    return pt_chord_squared_between(near, a, b) <= PT_PARALLEL_CHORD * PT_PARALLEL_CHORD;
}

PT_SHARED bool pt_are_of_one_wall(const pt_near_walls *near, uint32_t a, uint32_t b) {
    return near->list.slots[a].face / PT_FACES_PER_WALL == near->list.slots[b].face / PT_FACES_PER_WALL;
}

/* In touch, or just out of it. Which others have slots depends on the skin. */
PT_SHARED bool pt_is_in_play(const pt_near_walls *near, uint32_t slot) {
    return near->list.slots[slot].geometry.overlap >
           -fmaxf(near->pull_off_distance, (float)PT_FLUSH_IN_RADII * near->radius);
}

/* Moves `*slot` on to the next that is in play. False if there is none. */
PT_SHARED bool pt_reach_in_play(const pt_near_walls *near, uint32_t *slot) {
    while (pt_reach_used_slot(near->list, slot, near->end) && !pt_is_in_play(near, *slot))
        ++*slot;
    return *slot < near->end;
}

/* Likewise, of another wall than that of `slot`. */
PT_SHARED bool pt_reach_rival(const pt_near_walls *near, uint32_t slot, uint32_t *other) {
    while (pt_reach_in_play(near, other) && pt_are_of_one_wall(near, slot, *other))
        ++*other;
    return *other < near->end;
}

PT_SHARED float pt_flush_step_of(const pt_near_walls *near, uint32_t slot) {
    return pt_flush_step(near->radius, near->list.slots[slot].flush_halvings);
}

/* Facets and the tube that they stand for are seldom parallel. This is 1 where they are, if just `liner` has
 * a motion, and falls to 0 or below as they part. */
PT_SHARED float pt_lining(const pt_near_walls *near, uint32_t liner, uint32_t still) {
    const pt_wall_slot *slots = near->list.slots;
    const uint32_t tube = slots[liner].is_on_mesh ? still : liner;
    const bool lines = slots[liner].moves && !slots[still].moves &&
                       slots[liner].is_on_mesh != slots[still].is_on_mesh &&
                       slots[tube].geometry.curvature < 0.0F;
    return lines ? 1.0F - pt_chord_squared_between(near, liner, still) *
                              (1.0F / (PT_FACET_CHORD * PT_FACET_CHORD))
                 : 0.0F;
}

/* The deepest contact that lines another, or PT_NONE. */
PT_SHARED uint32_t pt_find_liner(const pt_near_walls *near) {
    uint32_t liner = PT_NONE;
    for (uint32_t still = near->first; pt_reach_in_play(near, &still); still++)
        for (uint32_t k = near->first; pt_reach_rival(near, still, &k); k++)
            if (pt_lining(near, k, still) > 0.0F &&
                (liner == PT_NONE || pt_depth_in(near, k) > pt_depth_in(near, liner)))
                liner = k;
    return liner;
}

/* So that the liner takes the contact, the still wall recedes by up to a flush step, as the particle nears
 * the liner. */
PT_SHARED float pt_recess(const pt_near_walls *near, uint32_t slot) {
    if (near->liner == PT_NONE)
        return 0.0F;
    const float step = pt_flush_step_of(near, slot);
    const float approach = step + near->list.slots[near->liner].geometry.overlap;
    return fmaxf(pt_lining(near, near->liner, slot), 0.0F) * fminf(fmaxf(approach, 0.0F), step);
}

PT_SHARED pt_seam_side pt_side_in(const pt_near_walls *near, uint32_t slot) {
    const pt_wall_slot *contact = &near->list.slots[slot];
    const float overlap = contact->geometry.overlap - pt_recess(near, slot);
    const pt_seam_side side = {contact->world_normal, overlap, overlap + near->pull_off_distance,
                               contact->stiffness};
    return side;
}

#endif
