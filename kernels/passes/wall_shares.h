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

PT_SHARED bool pt_are_of_one_wall(const pt_near_walls *near, uint32_t a, uint32_t b) {
    return near->list.slots[a].face / PT_FACES_PER_WALL == near->list.slots[b].face / PT_FACES_PER_WALL;
}

/* Moves `*other` on to the next contact with another wall than that of `slot`, or one just out of touch. */
PT_SHARED bool pt_reach_rival(const pt_near_walls *near, uint32_t slot, uint32_t *other) {
    const pt_wall_slot *slots = near->list.slots;
    for (; pt_reach_used_slot(near->list, other, near->end); ++*other)
        if (!pt_are_of_one_wall(near, slot, *other) &&
            slots[*other].geometry.overlap >
                -fmaxf(near->pull_off_distance, (float)PT_FLUSH_IN_RADII * near->radius))
            return true;
    return false;
}

/* Walls that curve apart are parallel only along a line, where a step would be a groove. */
PT_SHARED float pt_step_between(const pt_near_walls *near, uint32_t slot, uint32_t other) {
    const pt_wall_slot *slots = near->list.slots;
    const float bend = (slots[slot].geometry.curvature - slots[other].geometry.curvature) * near->radius;
    return pt_flush_step(near->radius,
                         fabsf(bend) > PT_PARALLEL_CHORD ? PT_MOST_HALVINGS : slots[slot].flush_halvings);
}

PT_SHARED float pt_share_among_parallel(const pt_near_walls *near, uint32_t slot) {
    const pt_seam_side own = pt_side_in(near, slot);
    float share = 1.0F;
    for (uint32_t k = near->first; pt_reach_rival(near, slot, &k); k++) {
        const pt_seam_side other = pt_side_in(near, k);
        if (pt_are_parallel(own, other) && pt_takes_precedence(&near->list.slots[k], &near->list.slots[slot]))
            share = fminf(share, pt_share_beside(near->model, own, other, pt_step_between(near, slot, k)));
    }
    return share;
}

PT_SHARED float pt_covered_by(const pt_near_walls *near, uint32_t slot, uint32_t other) {
    return pt_covered_part(near->model, pt_side_in(near, slot), pt_side_in(near, other), near->radius);
}

/* How much of a rival the other contacts with the wall of `slot` leave, as where it lies behind a crease. */
PT_SHARED float pt_left_of_rival(const pt_near_walls *near, uint32_t slot, uint32_t rival) {
    float covered = 0.0F;
    for (uint32_t k = near->first; pt_reach_used_slot(near->list, &k, near->end); k++)
        if (k != slot && pt_are_of_one_wall(near, slot, k))
            covered = fmaxf(covered, pt_covered_by(near, rival, k));
    return 1.0F - covered;
}

/* A contact gives way only to one that acts, or three walls could leave a particle with none. */
PT_SHARED float pt_wall_share(const pt_near_walls *near, uint32_t slot) {
    uint32_t k = near->first;
    if (pt_depth_in(near, slot) <= 0.0F || !pt_reach_rival(near, slot, &k))
        return 1.0F;
    float given = 0.0F;
    for (; pt_reach_rival(near, slot, &k); k++) {
        const pt_seam_side own = pt_side_in(near, slot);
        const pt_seam_side other = pt_side_in(near, k);
        const float covered = pt_are_parallel(own, other) ? 0.0F : pt_covered_by(near, slot, k);
        if (covered > given && pt_share_among_parallel(near, k) > 0.0F)
            given = fmaxf(given, pt_softer_part(own, other) * covered * pt_left_of_rival(near, slot, k));
    }
    return (1.0F - given) * pt_share_among_parallel(near, slot);
}

#endif
