/* A rebuild's passes for what ties spheres together: the lists of each clump's members and each sphere's
 * bonds. They follow the sort. */
#ifndef PT_TIES_H
#define PT_TIES_H

#include "kernels/passes/rebuild_args.h"

PT_SHARED void pt_count_members(const pt_rebuild_args *args, uint32_t index) {
    const pt_arrays *fresh = &args->fresh;
    fresh->clumps.start[index] =
        args->clumps.shapes[pt_shape_at(&fresh->fields, fresh->spheres + index)].count;
}

PT_SHARED void pt_list_member(const pt_rebuild_args *args, uint32_t i) {
    const pt_arrays *fresh = &args->fresh;
    const uint32_t tag = fresh->states.rotation[i].tag;
    if (!pt_is_member(tag))
        return;
    uint32_t *clump = (uint32_t *)fresh->fields.at[PT_CLUMP] + i;
    *clump = args->new_index[*clump];
    pt_members_of(fresh, *clump)[pt_member_for(args->clumps, tag)->number - 1] = i;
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
    if (count > 0 || pt_find_group_load(args->group_loads, &args->fresh, i) != NULL)
        args->fresh.states.rotation[i].tag |= PT_TAG_LOADED;
}

PT_SHARED void pt_list_bond_ends(const pt_rebuild_args *args, uint32_t i) {
    pt_carry_ends(args, i, args->fresh.bonds.ends + args->fresh.bonds.start[i]);
}

#endif
