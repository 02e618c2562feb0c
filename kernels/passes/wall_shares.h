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

PT_SHARED bool pt_curve_apart(const pt_near_walls *near, uint32_t a, uint32_t b) {
    const pt_wall_slot *slots = near->list.slots;
    return fabsf(slots[a].geometry.curvature - slots[b].geometry.curvature) * near->radius >
           PT_PARALLEL_CHORD;
}

/* At most 1 for contacts that count as parallel. A wall with a motion must also take over from the facets of
 * its own curve. */
PT_SHARED float pt_slant(const pt_near_walls *near, uint32_t a, uint32_t b) {
    const pt_wall_slot *slots = near->list.slots;
    const bool may_be_faceted = slots[a].moves != slots[b].moves && pt_curve_apart(near, a, b);
    return pt_chord_squared(slots[a].world_normal, slots[b].world_normal) *
           (may_be_faceted ? 1.0F / (PT_FACET_CHORD * PT_FACET_CHORD)
                           : 1.0F / (PT_PARALLEL_CHORD * PT_PARALLEL_CHORD));
}

PT_SHARED bool pt_are_parallel(const pt_near_walls *near, uint32_t a, uint32_t b) {
    return pt_slant(near, a, b) <= 1.0F;
}

/* Between walls that curve apart a step is a groove. It is cut only for a motion's sake, and has no edge. */
PT_SHARED float pt_step_between(const pt_near_walls *near, uint32_t slot, uint32_t other) {
    const pt_wall_slot *slots = near->list.slots;
    const float step = pt_flush_step(near->radius, slots[slot].flush_halvings);
    if (!pt_curve_apart(near, slot, other))
        return step;
    return slots[slot].moves != slots[other].moves ? step * (1.0F - pt_slant(near, slot, other)) : 0.0F;
}

PT_SHARED float pt_proud_part(const pt_near_walls *near, uint32_t slot, uint32_t other) {
    return pt_share_beside(near->model, pt_side_in(near, slot), pt_side_in(near, other),
                           pt_step_between(near, slot, other));
}

/* Of flush walls, one that shares its load among several points is in front, since it spans their crease. */
PT_SHARED float pt_prominence(const pt_near_walls *near, uint32_t slot) {
    const pt_wall_slot *contact = &near->list.slots[slot];
    return contact->geometry.overlap +
           (contact->geometry.share < 1.0F ? pt_flush_step(near->radius, contact->flush_halvings) : 0.0F);
}

/* Parallel contacts are one, which meets all others as the foremost of them would alone. */
PT_SHARED uint32_t pt_foremost(const pt_near_walls *near, uint32_t slot) {
    uint32_t foremost = slot;
    for (uint32_t k = near->first; pt_reach_rival(near, slot, &k); k++)
        if (pt_are_parallel(near, slot, k) && pt_prominence(near, k) > pt_prominence(near, foremost))
            foremost = k;
    return foremost;
}

PT_SHARED float pt_share_among_parallel(const pt_near_walls *near, uint32_t slot) {
    const pt_wall_slot *slots = near->list.slots;
    float share = 1.0F;
    for (uint32_t k = near->first; pt_reach_rival(near, slot, &k); k++)
        if (pt_are_parallel(near, slot, k) && pt_takes_precedence(&slots[k], &slots[slot]) &&
            slots[k].geometry.share > 0.0F)
            share = fminf(share, pt_proud_part(near, slot, k));
    return share;
}

/* The shares of the contacts with the wall of `slot` that are parallel to `other`. */
PT_SHARED float pt_shares_along(const pt_near_walls *near, uint32_t slot, uint32_t other) {
    float sum = 0.0F;
    for (uint32_t k = near->first; pt_reach_used_slot(near->list, &k, near->end); k++)
        if (pt_are_of_one_wall(near, slot, k) && pt_are_parallel(near, k, other))
            sum += near->list.slots[k].geometry.share;
    return sum;
}

PT_SHARED float pt_covered_by(const pt_near_walls *near, uint32_t slot, uint32_t other) {
    return pt_covered_part(near->model, pt_side_in(near, slot), pt_side_in(near, other), near->radius);
}

/* How much of a rival the other contacts with the wall of `slot` leave, as where it lies behind a crease. */
PT_SHARED float pt_left_of_rival(const pt_near_walls *near, uint32_t slot, uint32_t rival) {
    float covered = 0.0F;
    for (uint32_t k = near->first; pt_reach_used_slot(near->list, &k, near->end); k++)
        if (k != slot && pt_are_of_one_wall(near, slot, k))
            covered = fmaxf(covered, pt_are_parallel(near, rival, k) ? 1.0F - pt_proud_part(near, rival, k)
                                                                     : pt_covered_by(near, rival, k));
    return 1.0F - covered;
}

PT_SHARED float pt_share_among_slanted(const pt_near_walls *near, uint32_t slot) {
    float given = 0.0F;
    for (uint32_t k = near->first; pt_reach_rival(near, slot, &k); k++) {
        const float covered = pt_are_parallel(near, slot, k) ? 0.0F : pt_covered_by(near, slot, k);
        if (covered > given && pt_foremost(near, k) == k)
            given = fmaxf(given, pt_softer_part(pt_side_in(near, slot), pt_side_in(near, k)) * covered *
                                     pt_left_of_rival(near, slot, k));
    }
    return 1.0F - given;
}

PT_SELDOM float pt_share_among_rivals(pt_near_walls near, uint32_t slot) {
    const uint32_t foremost = pt_foremost(&near, slot);
    const float share = pt_share_among_slanted(&near, foremost) * pt_share_among_parallel(&near, slot);
    return foremost == slot
               ? share
               : share * pt_shares_along(&near, foremost, slot) / pt_shares_along(&near, slot, foremost);
}

/* Whether the caps that two walls cut from the particle may overlap. Those in a corner do not. */
PT_SHARED bool pt_may_meet(const pt_near_walls *near, uint32_t a, uint32_t b) {
    const pt_wall_slot *slots = near->list.slots;
    const float chord_squared = pt_chord_squared(slots[a].world_normal, slots[b].world_normal);
    return (chord_squared - PT_FACET_CHORD * PT_FACET_CHORD) * near->radius <=
           8.0F * fmaxf(pt_depth_in(near, a), pt_depth_in(near, b));
}

/* A factor on the force that the contact would give with no other wall near. */
PT_SHARED float pt_wall_share(const pt_near_walls *near, uint32_t slot) {
    if (pt_depth_in(near, slot) <= 0.0F || near->list.slots[slot].geometry.share == 0.0F)
        return 1.0F;
    for (uint32_t k = near->first; pt_reach_rival(near, slot, &k); k++)
        if (pt_may_meet(near, slot, k))
            return pt_share_among_rivals(*near, slot);
    return 1.0F;
}

#endif
