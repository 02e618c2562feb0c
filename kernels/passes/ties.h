/* A rebuild's passes for what ties spheres together: the lists of each clump's members and each sphere's
 * bonds. */
#ifndef PT_TIES_H
#define PT_TIES_H

#include "kernels/passes/rebuild_args.h"

/* Before the sort, which leads each sphere by its velocity. */
PT_SHARED void pt_update_member(const pt_force_args *forces, uint32_t i) {
    if (pt_is_member(forces->now.states.rotation[i].tag))
        forces->now.states.motion[i] = pt_load_sphere(forces, forces->features, i).motion;
}

PT_SHARED void pt_count_members(const pt_rebuild_args *args, uint32_t index) {
    const pt_arrays *fresh = &args->fresh;
    fresh->clumps.start[index] =
        args->clumps.shapes[pt_shape_at(&fresh->fields, fresh->spheres + index)].count;
}

PT_SHARED void pt_list_member(const pt_rebuild_args *args, uint32_t i) {
    const pt_arrays *fresh = &args->fresh;
    const pt_rotation link = fresh->states.rotation[i];
    if (!pt_is_member(link.tag))
        return;
    const uint32_t centre = args->new_index[pt_follow_link(link, i)];
    fresh->states.rotation[i] = pt_link_to(centre, pt_linked_radius(link), link.tag);
    pt_members_of(fresh, centre)[pt_member_for(args->clumps, link.tag)->number - 1] = i;
}

/* Counts the ends that go on, and copies them unless `to` is NULL. */
PT_SHARED uint32_t pt_carry_ends(const pt_rebuild_args *args, uint32_t i, pt_bond_end *to) {
    const pt_bond_list old = args->old.bonds;
    const uint32_t was = args->old_index[i];
    uint32_t count = 0;
    for (uint32_t k = old.start[was]; k < old.start[was + 1]; k++) {
        pt_bond_end end = old.ends[k];
        end.partner = args->new_index[end.partner];
        if (end.state == PT_PARTED || end.partner == PT_NONE)
            continue;
        if (to != NULL)
            to[count] = end;
        count++;
    }
    return count;
}

PT_SHARED void pt_count_bond_ends(const pt_rebuild_args *args, uint32_t i) {
    const uint32_t count = args->fresh.bonds.start[i] = pt_carry_ends(args, i, NULL);
    if (count > 0 || pt_find_group_load(args->group_loads, &args->fresh, i) != NULL ||
        pt_is_loaded_externally(&args->fresh, i))
        args->fresh.states.rotation[i].tag |= PT_TAG_LOADED;
}

PT_SHARED void pt_list_bond_ends(const pt_rebuild_args *args, uint32_t i) {
    pt_carry_ends(args, i, args->fresh.bonds.ends + args->fresh.bonds.start[i]);
}

#endif
