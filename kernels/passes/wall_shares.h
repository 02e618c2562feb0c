/* How much of its force each of a particle's wall contacts gives, beside those with other walls. Parallel
 * contacts form a stack. They share one force, and meet all others as the foremost of them would alone. */
#ifndef PT_WALL_SHARES_H
#define PT_WALL_SHARES_H

#include "kernels/passes/near_walls.h"

/* Of coincident walls, one with a motion takes the contact, and otherwise the later. */
PT_SHARED bool pt_takes_precedence(const pt_wall_slot *slot, const pt_wall_slot *other) {
    return slot->moves != other->moves ? slot->moves : slot->face > other->face;
}

/* Of flush walls, one that is met at several points is in front, since it alone knows how they share a load.
 */
PT_SHARED float pt_prominence(const pt_near_walls *near, uint32_t slot) {
    return pt_side_in(near, slot).overlap +
           (near->list.slots[slot].is_one_of_several ? pt_flush_step_of(near, slot) : 0.0F);
}

PT_SHARED bool pt_is_in_front(const pt_near_walls *near, uint32_t slot, uint32_t other) {
    const float lead = pt_prominence(near, slot) - pt_prominence(near, other);
    return lead != 0.0F ? lead > 0.0F : slot > other;
}

/* It goes from each to the next in front, or a contact that is parallel to only some would be in two stacks.
 */
PT_SHARED uint32_t pt_foremost(const pt_near_walls *near, uint32_t slot) {
    for (uint32_t k = near->first; pt_reach_in_play(near, &k);)
        if (k != slot && pt_are_parallel(near, slot, k) && pt_is_in_front(near, k, slot)) {
            slot = k;
            k = near->first;
        } else {
            k++;
        }
    return slot;
}

PT_SHARED bool pt_is_in_stack(const pt_near_walls *near, uint32_t slot, uint32_t foremost) {
    return pt_chord_squared_between(near, slot, foremost) < PT_FACET_CHORD * PT_FACET_CHORD &&
           pt_foremost(near, slot) == foremost;
}

/* Walls that curve apart are parallel only along a line, where a step would be a groove. */
PT_SHARED float pt_proud_part(const pt_near_walls *near, uint32_t slot, uint32_t other) {
    const pt_wall_slot *slots = near->list.slots;
    const float bend = (slots[slot].geometry.curvature - slots[other].geometry.curvature) * near->radius;
    return pt_share_beside(near->loading, pt_side_in(near, slot), pt_side_in(near, other),
                           fabsf(bend) > PT_PARALLEL_CHORD ? 0.0F : pt_flush_step_of(near, slot));
}

PT_SHARED float pt_share_in_stack(const pt_near_walls *near, uint32_t slot, uint32_t foremost) {
    const pt_wall_slot *slots = near->list.slots;
    float share = 1.0F;
    for (uint32_t k = near->first; pt_reach_rival(near, slot, &k); k++)
        if (pt_takes_precedence(&slots[k], &slots[slot]) && slots[k].geometry.share > 0.0F &&
            pt_is_in_stack(near, k, foremost))
            share = fminf(share, pt_proud_part(near, slot, k));
    return share;
}

/* The share of its own load that the wall of `slot` puts on a stack. */
PT_SHARED float pt_load_on_stack(const pt_near_walls *near, uint32_t slot, uint32_t foremost) {
    float sum = 0.0F;
    for (uint32_t k = near->first; pt_reach_in_play(near, &k); k++)
        if (pt_are_of_one_wall(near, slot, k) && (k == slot || pt_is_in_stack(near, k, foremost)))
            sum += near->list.slots[k].geometry.share;
    return sum;
}

PT_SHARED float pt_covered_by(const pt_near_walls *near, uint32_t slot, uint32_t other) {
    return pt_are_parallel(near, slot, other) ? 1.0F - pt_proud_part(near, slot, other)
                                              : pt_covered_part(near->loading, pt_side_in(near, slot),
                                                                pt_side_in(near, other), near->radius);
}

/* How much of a rival the other contacts with the wall of `slot` leave, as where it lies behind a crease. */
PT_SHARED float pt_left_of_rival(const pt_near_walls *near, uint32_t slot, uint32_t rival) {
    float covered = 0.0F;
    for (uint32_t k = near->first; pt_reach_in_play(near, &k); k++)
        if (k != slot && pt_are_of_one_wall(near, slot, k))
            covered = fmaxf(covered, pt_covered_by(near, rival, k));
    return 1.0F - covered;
}

/* A liner stands in for the still wall, even if it is softer. */
PT_SHARED float pt_yielding(const pt_near_walls *near, uint32_t slot, uint32_t other) {
    return pt_lining(near, other, slot) > 0.0F
               ? 1.0F
               : pt_softer_part(pt_side_in(near, slot), pt_side_in(near, other));
}

PT_SHARED float pt_share_of_stack(const pt_near_walls *near, uint32_t foremost) {
    float given = 0.0F;
    for (uint32_t k = near->first; pt_reach_rival(near, foremost, &k); k++) {
        const float covered = pt_covered_by(near, foremost, k);
        if (covered > given && pt_foremost(near, k) == k)
            given =
                fmaxf(given, pt_yielding(near, foremost, k) * covered * pt_left_of_rival(near, foremost, k));
    }
    return 1.0F - given;
}

/* One bridge serves walls whose normals are close, and none reaches behind the plane of a nearer one. */
PT_SHARED bool pt_takes_bridge(const pt_near_walls *near, uint32_t rival, uint32_t slot) {
    const pt_wall_slot *own = &near->list.slots[slot];
    const pt_wall_slot *other = &near->list.slots[rival];
    if (!(other->spans_gap || other->geometry.overlap > 0.0F))
        return false;
    const bool comes_first = pt_takes_precedence(&near->list.slots[rival], own);
    const float lead = other->geometry.overlap - own->geometry.overlap;
    const float flush = fmaxf(pt_flush_step_of(near, slot), pt_flush_step_of(near, rival));
    if (pt_are_parallel(near, slot, rival) && fabsf(lead) <= flush)
        return comes_first;
    const float rise =
        0.5F * pt_chord_squared_between(near, slot, rival) * (near->radius - own->geometry.overlap);
    return (lead != 0.0F ? lead > 0.0F : comes_first) &&
           (rise <= lead + flush || pt_chord_squared_between(near, slot, rival) < PT_LEAST_REACH_SQUARED);
}

PT_SHARED float pt_share_of_bridge(const pt_near_walls *near, uint32_t slot) {
    for (uint32_t k = near->first; pt_reach_used_slot(near->list, &k, near->end); k++)
        if (!pt_are_of_one_wall(near, slot, k) && pt_takes_bridge(near, k, slot))
            return 0.0F;
    return 1.0F;
}

PT_SELDOM float pt_share_among_rivals(pt_near_walls near, uint32_t slot) {
    if (near.list.slots[slot].spans_gap)
        return pt_share_of_bridge(&near, slot);
    near.liner = pt_find_liner(&near);
    const float depth = pt_side_in(&near, slot).depth;
    if (depth <= 0.0F)
        return 0.0F;
    const uint32_t foremost = pt_foremost(&near, slot);
    const float share = pt_force_at_part(near.loading, depth / pt_depth_in(&near, slot)) *
                        pt_share_in_stack(&near, slot, foremost) * pt_share_of_stack(&near, foremost);
    return foremost == slot ? share
                            : share * (pt_load_on_stack(&near, foremost, foremost) /
                                       pt_load_on_stack(&near, slot, foremost));
}

/* Whether the caps that two walls cut from the particle may overlap. Those in a corner do not. */
PT_SHARED bool pt_may_meet(const pt_near_walls *near, uint32_t a, uint32_t b) {
    return (pt_chord_squared_between(near, a, b) - PT_FACET_CHORD * PT_FACET_CHORD) * near->radius <=
           8.0F * fmaxf(pt_depth_in(near, a), pt_depth_in(near, b));
}

PT_SHARED bool pt_is_contested(const pt_near_walls *near, uint32_t slot) {
    if (near->list.slots[slot].spans_gap)
        return true;
    if (pt_depth_in(near, slot) <= 0.0F || near->list.slots[slot].geometry.share == 0.0F)
        return false;
    for (uint32_t k = near->first; pt_reach_rival(near, slot, &k); k++)
        if (pt_may_meet(near, slot, k))
            return true;
    return false;
}

/* A factor on the force that the contact would give with no other wall near. */
PT_SHARED float pt_wall_share(const pt_near_walls *near, uint32_t slot) {
    return pt_is_contested(near, slot) ? pt_share_among_rivals(*near, slot) : 1.0F;
}

/* A plastic contact that gives way takes the dent of the one that bears its load. Or a grain that slides onto
 * a flush wall would be pressed anew, and thrown. */
PT_SELDOM void pt_pass_on_dents(pt_near_walls near) {
    pt_wall_slot *slots = near.list.slots;
    for (uint32_t slot = near.first; pt_reach_in_play(&near, &slot); slot++) {
        if (slots[slot].geometry.overlap <= 0.0F || slots[slot].is_unloaded ||
            pt_wall_share(&near, slot) >= 0.5F)
            continue;
        for (uint32_t k = near.first; pt_reach_rival(&near, slot, &k); k++)
            if (slots[k].history.plastic > slots[slot].history.plastic && pt_may_meet(&near, slot, k) &&
                pt_wall_share(&near, k) >= 0.5F)
                slots[slot].history.plastic = slots[k].history.plastic;
    }
}

#endif
