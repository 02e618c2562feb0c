/* The contacts of one sphere, with spheres, walls and across bonds, each described for its law. */
#ifndef PT_CONTACT_WALK_H
#define PT_CONTACT_WALK_H

#include "kernels/passes/forces.h"

/* A listed partner or face, as a contact law takes it; or an intact bond. */
typedef struct pt_contact {
    pt_kinematics kinematics;
    pt_law law;
    pt_history history;
    float share;   /* of the law's force; 0 where another wall takes the contact */
    uint32_t bond; /* its law, or PT_NONE */
    pt_wrench bond_load;
} pt_contact;

/* Its share of the law's wrench and conductance. Advances the contact's history. */
PT_SHARED pt_response pt_response_of(const pt_force_args *args, pt_features features, pt_contact *contact) {
    pt_response response =
        pt_contact_response(features, contact->law, contact->kinematics, args->elapsed, &contact->history);
    response.wrench = pt_scale_wrench(response.wrench, contact->share);
    response.conductance *= contact->share;
    return response;
}

PT_SHARED pt_wrench pt_wrench_of(const pt_force_args *args, pt_contact *contact) {
    return contact->bond != PT_NONE ? contact->bond_load
                                    : pt_response_of(args, args->features, contact).wrench;
}

PT_SHARED void pt_describe_pair(const pt_force_args *args, uint32_t i, pt_particle_state own, uint32_t j,
                                pt_particle_state other, pt_history history, pt_contact *contact) {
    contact->kinematics = pt_kinematics_of(args, args->features, i, own, j, other);
    contact->share = 1.0F;
    contact->law = pt_law_between(args, args->features, own.rotation.tag, other.rotation.tag);
    contact->history = history;
    contact->bond = PT_NONE;
    contact->bond_load = pt_no_wrench();
}

/* False if they are not in contact. For the passes other than the step. */
PT_SHARED bool pt_find_pair_contact(const pt_force_args *args, uint32_t i, pt_particle_state own, uint32_t j,
                                    pt_history history, pt_contact *contact) {
    if (!pt_may_touch(args->features, own.place, args->now.states.place[j], args->unit, args->reach, true))
        return false;
    pt_describe_pair(args, i, own, j, pt_load_sphere(args, args->features, j), history, contact);
    return !pt_acts_across_gaps(args->features) ||
           pt_is_in_contact(args->features, contact->law, contact->kinematics, history);
}

/* Likewise for a bond that has broken. It brings the crack's size up to date. */
PT_SHARED bool pt_find_crack_contact(const pt_force_args *args, uint32_t i, uint32_t j, pt_crack *crack,
                                     pt_contact *contact) {
    pt_particle_state own = pt_load_sphere(args, args->features, i);
    pt_particle_state other = pt_load_sphere(args, args->features, j);
    const float size = pt_size_to_touch(own.place, other.place, args->unit);
    const bool is_opening = crack->size < 1.0F && size >= crack->size;
    crack->size = fmaxf(crack->size, size);
    own.place.radius *= crack->size;
    other.place.radius *= crack->size;
    pt_describe_pair(args, i, own, j, other, pt_history_of(crack->springs), contact);
    return !is_opening &&
           pt_is_in_contact(args->features, contact->law, contact->kinematics, contact->history);
}

PT_SHARED pt_bond_response pt_response_at(const pt_force_args *args, pt_bond_end end, pt_bonded_sphere first,
                                          pt_bonded_sphere second) {
    return pt_bond_response_of(args->bond_laws[end.law], end.beam, first, second, end.is_first,
                               args->space.unit, args->elapsed);
}

/* Likewise for either kind of end, which it leaves as it is. */
PT_SELDOM bool pt_find_bond_contact(const pt_force_args *args, uint32_t i, pt_bond_end end,
                                    pt_contact *contact) {
    if (!pt_is_in_force(&args->now, i, &end))
        return false;
    if (end.state == PT_CRACKED)
        return pt_find_crack_contact(args, i, end.partner, &end.crack, contact);
    const pt_bonded_sphere own = pt_load_bonded(args, args->features, i);
    const pt_bonded_sphere other = pt_load_bonded(args, args->features, end.partner);
    pt_describe_pair(args, i, own.state, end.partner, other.state, pt_no_history(), contact);
    contact->bond = end.law;
    contact->bond_load =
        pt_response_at(args, end, end.is_first ? own : other, end.is_first ? other : own).wrench;
    return true;
}

/* Likewise for a slot that is in use, and has been located. Its share does not yet allow for other walls. */
PT_SHARED bool pt_find_wall_contact(const pt_force_args *args, pt_features features, bool drives, uint32_t i,
                                    pt_particle_state own, const double centre[3], const pt_wall_slot *slot,
                                    pt_contact *contact) {
    const pt_contact_geometry geometry = slot->geometry;
    if (geometry.overlap <= -pt_reach_for(args->reach, own.place.radius))
        return false;
    const pt_wall *wall = &args->walls.at[slot->face / PT_FACES_PER_WALL];
    const pt_pose *pose = pt_pose_of(args->walls.poses, wall);
    double arm[3];
    pt_wall_arm(wall, pose, centre, arm);
    pt_image_offset(wall->repeat, NULL, arm, geometry.image, arm);
    contact->kinematics = pt_wall_kinematics(own, wall, pose, drives, arm, geometry, args->elapsed);
    if (drives && pt_uses(features, PT_CLUMPS))
        contact->kinematics.inverse_mass += pt_give_at(args, features, i, own, contact->kinematics.normal);
    contact->bond = PT_NONE;
    contact->bond_load = pt_no_wrench();
    contact->law = pt_law_at_wall(args, own.rotation.tag, wall);
    contact->history = slot->history;
    contact->share = geometry.share;
    return !slot->is_unloaded && pt_is_in_contact(features, contact->law, contact->kinematics, slot->history);
}

PT_SHARED pt_near_walls pt_walls_near(const pt_force_args *args, uint32_t i, pt_particle_state own) {
    const pt_wall_list list = args->now.walls;
    const bool has_any =
        list.start != NULL && (own.rotation.tag & PT_TAG_NEAR_WALL) != 0 && pt_is_mobile(own.motion);
    const pt_near_walls near = {list,
                                has_any ? list.start[i] : 0,
                                has_any ? list.start[i + 1] : 0,
                                own.place.radius,
                                args->pull_off_distance,
                                args->features.loading,
                                PT_NONE};
    return near;
}

/* Walks a sphere's contacts in the order of its sum: with spheres, with walls, and then its bonds. */
typedef struct pt_contact_walk {
    uint32_t index;
    pt_particle_state own;
    double centre[3];
    pt_pair_cursor pairs;
    pt_near_walls walls;
    uint32_t slot, bond, end_bond;
    uint32_t partner; /* of the contact last given: a particle's index, or a slot */
} pt_contact_walk;

PT_SHARED pt_contact_walk pt_contacts_of(const pt_force_args *args, uint32_t i) {
    pt_contact_walk walk;
    walk.own = pt_load_sphere(args, args->features, i);
    pt_centre(&args->space, walk.own.place, args->now.identity[i], walk.centre);
    walk.pairs = pt_pairs_of(args->now.pairs, i);
    walk.walls = pt_walls_near(args, i, walk.own);
    walk.slot = walk.walls.first;
    walk.partner = PT_NONE;
    walk.index = i;
    walk.bond = args->now.bonds.start != NULL ? args->now.bonds.start[i] : 0;
    walk.end_bond = args->now.bonds.start != NULL ? args->now.bonds.start[i + 1] : 0;
    return walk;
}

PT_SHARED bool pt_next_contact(const pt_force_args *args, pt_contact_walk *walk, pt_contact *contact) {
    pt_history history;
    while (pt_next_pair(args->now.pairs, &walk->pairs, &walk->partner, &history))
        if (pt_find_pair_contact(args, walk->index, walk->own, walk->partner, history, contact))
            return true;
    while (pt_reach_used_slot(args->now.walls, &walk->slot, walk->walls.end)) {
        walk->partner = walk->slot++;
        if (pt_find_wall_contact(args, args->features, true, walk->index, walk->own, walk->centre,
                                 &args->now.walls.slots[walk->partner], contact)) {
            contact->share *= pt_wall_share(&walk->walls, walk->partner);
            return true;
        }
    }
    while (walk->bond < walk->end_bond) {
        const pt_bond_end end = args->now.bonds.ends[walk->bond++];
        pt_contact found; /* in memory for the call, where the caller's stays in registers */
        walk->partner = end.partner;
        if (pt_find_bond_contact(args, walk->index, end, &found)) {
            *contact = found;
            return true;
        }
    }
    return false;
}

#endif
