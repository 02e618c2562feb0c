/* How much of its force each of a particle's wall contacts gives, beside those with other walls. */
#ifndef PT_WALL_SHARES_H
#define PT_WALL_SHARES_H

#include "kernels/passes/arrays.h"
#include "kernels/physics/seams.h"

/* The slots of one particle, with their contacts located. */
typedef struct pt_near_walls {
    pt_wall_list list;
    uint32_t first, end;
    float radius, pull_off_distance;
    pt_contact_model model;
} pt_near_walls;

/* Of coincident walls, one with a motion takes the contact, and otherwise the later. */
PT_SHARED bool pt_takes_precedence(const pt_wall_slot *slot, const pt_wall_slot *other) {
    return slot->moves != other->moves ? slot->moves : slot->face > other->face;
}

PT_SHARED float pt_depth_in(const pt_near_walls *near, uint32_t slot) {
    return near->list.slots[slot].geometry.overlap + near->pull_off_distance;
}

PT_SHARED pt_seam_side pt_side_in(const pt_near_walls *near, uint32_t slot) {
    const pt_wall_slot *contact = &near->list.slots[slot];
    const pt_seam_side side = {contact->world_normal, contact->geometry.overlap, pt_depth_in(near, slot),
                               contact->stiffness};
    return side;
}

/* Moves `*other` on to the next contact with another wall than that of `slot`, or one just out of touch. */
PT_SHARED bool pt_reach_rival(const pt_near_walls *near, uint32_t slot, uint32_t *other) {
    const pt_wall_slot *slots = near->list.slots;
    for (; pt_reach_used_slot(near->list, other, near->end); ++*other)
        if (slots[*other].face / PT_FACES_PER_WALL != slots[slot].face / PT_FACES_PER_WALL &&
            slots[*other].geometry.overlap >
                -fmaxf(near->pull_off_distance, (float)PT_FLUSH_IN_RADII * near->radius))
            return true;
    return false;
}

PT_SHARED float pt_share_among_parallel(const pt_near_walls *near, uint32_t slot) {
    const pt_seam_side own = pt_side_in(near, slot);
    float share = 1.0F;
    for (uint32_t k = near->first; pt_reach_rival(near, slot, &k); k++) {
        const pt_seam_side other = pt_side_in(near, k);
        if (pt_are_parallel(own, other) && pt_takes_precedence(&near->list.slots[k], &near->list.slots[slot]))
            share = fminf(
                share, pt_share_beside(own, other,
                                       pt_flush_step(near->radius, near->list.slots[slot].flush_halvings)));
    }
    return share;
}

/* A contact gives way only to one that acts, or three walls could leave a particle with none. */
PT_SHARED float pt_wall_share(const pt_near_walls *near, uint32_t slot) {
    uint32_t k = near->first;
    if (pt_depth_in(near, slot) <= 0.0F || !pt_reach_rival(near, slot, &k))
        return 1.0F;
    const pt_seam_side own = pt_side_in(near, slot);
    float share = 1.0F;
    bool has_parallel = false;
    for (; pt_reach_rival(near, slot, &k); k++) {
        const pt_seam_side other = pt_side_in(near, k);
        const bool is_parallel = pt_are_parallel(own, other);
        const float across = is_parallel ? 1.0F : pt_share_across(near->model, own, other, near->radius);
        has_parallel |= is_parallel;
        if (across < share && pt_share_among_parallel(near, k) > 0.0F)
            share = across;
    }
    return has_parallel ? share * pt_share_among_parallel(near, slot) : share;
}

#endif
