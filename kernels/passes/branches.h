/* The stress of contacts, for probes and fields. A force passes along a branch, from a particle's centre to
 * the point of contact, and a volume has the share of Love and Weber's moment that it has of that line. */
#ifndef PT_BRANCHES_H
#define PT_BRANCHES_H

#include "kernels/passes/contact_walk.h"
#include "kernels/physics/probe.h"

#define PT_STRESS_PARTS 6

typedef struct pt_tensor {
    float part[PT_STRESS_PARTS]; /* xx, yy, zz, xy, xz, yz */
} pt_tensor;

PT_SHARED pt_tensor pt_symmetric_product(pt_vec3 a, pt_vec3 b) {
    const pt_tensor product = {{a.x * b.x, a.y * b.y, a.z * b.z, 0.5F * (a.x * b.y + a.y * b.x),
                                0.5F * (a.x * b.z + a.z * b.x), 0.5F * (a.y * b.z + a.z * b.y)}};
    return product;
}

PT_SHARED bool pt_is_counted(const pt_arrays *now, uint32_t i, uint32_t material, uint32_t group) {
    return (material == PT_ANY_MATERIAL || material == (now->states.rotation[i].tag & PT_TAG_MATERIAL)) &&
           (group == PT_ANY_GROUP || group == pt_group_at(&now->fields, i));
}

/* From the walk's centre to the point of a contact. */
PT_SHARED pt_vec3 pt_to_contact_point(pt_kinematics at) {
    return pt_scale(at.normal, (at.is_wall ? 1.0F : 0.5F) * at.overlap - at.own_radius);
}

/* From the walk's centre to the centre of mass of its last partner. */
PT_SHARED pt_vec3 pt_to_partner(const pt_force_args *forces, const pt_contact_walk *walk) {
    return pt_sub(pt_separation(forces->now.states.place[walk->partner], walk->own.place, forces->unit),
                  pt_arm_at(forces, forces->features, walk->partner));
}

/* Its ends count from the walk's centre. Its moment is the force on that particle times `from` less `to`. */
typedef struct pt_branch {
    pt_vec3 from, to;
} pt_branch;

/* The branches of the walk's last contact that lie in counted particles: its own, and that of a frozen
 * partner, which has no contacts to walk. They are given as one straight line. False if there is none. */
PT_SHARED bool pt_find_branch(const pt_force_args *forces, const pt_contact_walk *walk, pt_kinematics at,
                              bool is_counted, uint32_t material, uint32_t group, pt_branch *branch) {
    const pt_arrays *now = &forces->now;
    const bool has_partners = !at.is_wall && !pt_is_mobile(now->states.motion[walk->partner]) &&
                              pt_is_counted(now, walk->partner, material, group);
    const pt_vec3 point = pt_to_contact_point(at);
    branch->from = is_counted ? pt_sub(pt_zero(), pt_arm_at(forces, forces->features, walk->index)) : point;
    branch->to = has_partners ? pt_to_partner(forces, walk) : point;
    return is_counted || has_partners;
}

#endif
