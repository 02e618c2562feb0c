/* A rebuild's counting sort by cell. The order within a cell is arbitrary, since no result depends on it. */
#ifndef PT_SORTING_H
#define PT_SORTING_H

#include "kernels/passes/search.h"

/* If too many are fast, which of them get that class is arbitrary too. */
PT_SHARED uint32_t pt_choose_speed_class(const pt_rebuild_args *args, uint32_t i) {
    const pt_motion motion = args->old.states.motion[i];
    const float speed_squared = pt_is_mobile(motion) ? pt_dot(motion.velocity, motion.velocity) : 0.0F;
    if (i % args->sampled_every == 0)
        pt_atomic_increment(&args->report->speeds[(pt_float_bits(speed_squared) >> 23) % PT_SPEED_BINS]);
    if (!(speed_squared > args->fast_speed_squared) ||
        pt_atomic_increment(&args->report->fast_count) >= args->fast_capacity)
        return PT_USUAL;
    pt_atomic_max(&args->report->fastest, pt_float_bits(speed_squared));
    return PT_FAST;
}

PT_SHARED pt_place pt_place_ahead(const pt_rebuild_args *args, pt_place place, pt_motion motion,
                                  uint32_t speed_class) {
    const pt_vec3 lead = pt_lead_of(args, motion, speed_class);
    place.low[0] += (uint32_t)(int64_t)(lead.x / args->unit.x);
    place.low[1] += (uint32_t)(int64_t)(lead.y / args->unit.y);
    place.low[2] += (uint32_t)(int64_t)(lead.z / args->unit.z);
    return place;
}

/* Updates the high bits to those of `place`, which must be near the position that they were set for. */
PT_SHARED pt_identity pt_identity_at(const pt_space *space, pt_place place, pt_identity identity) {
    int64_t whole[3];
    pt_whole_position(space, place, identity, whole);
    for (int axis = 0; axis < 3; axis++)
        identity.coarse[axis] = (int32_t)(whole[axis] >> PT_COARSE_SHIFT);
    return identity;
}

/* Centres follow all spheres, in about the order of their members. A run of cells shares a key. */
PT_SHARED uint32_t pt_key_of_centre(const pt_rebuild_args *args, uint32_t i, const double position[3]) {
    const pt_grids *grids = &args->grids[PT_USUAL];
    const pt_member *first =
        &args->clumps.members[args->clumps.shapes[pt_shape_at(&args->old.fields, i)].first];
    const pt_grid *grid = pt_grid_for(grids, first->radius * args->old.states.place[i].radius);
    return grids->key_count + pt_key_at(grid, position) / PT_BLOCK_X;
}

PT_SHARED void pt_hash_particle(const pt_rebuild_args *args, uint32_t i) {
    const pt_place place = args->old.states.place[i];
    if (pt_is_removed(place)) {
        args->new_index[i] = PT_NONE;
        return;
    }
    const pt_space *space = &args->space;
    const bool is_centre = args->has_ties && pt_is_centre(args->old.states.rotation[i].tag);
    const uint32_t speed_class = is_centre ? (uint32_t)PT_USUAL : pt_choose_speed_class(args, i);
    double position[3];
    pt_grid_position(space, pt_place_ahead(args, place, args->old.states.motion[i], speed_class),
                     pt_identity_at(space, place, args->old.identity[i]), position);
    const uint32_t key = is_centre
                             ? pt_key_of_centre(args, i, position)
                             : pt_key_at(pt_grid_for(&args->grids[speed_class], place.radius), position);
    args->key[i] = key;
    args->new_index[i] = pt_atomic_increment(&args->cell_start[key]);
}

PT_SHARED bool pt_is_near_exit(const pt_rebuild_args *args, const int64_t whole[3], double margin) {
    bool near = pt_near_edge(&args->space, whole, margin);
    for (uint32_t k = 0; k < args->sink_count && !near; k++) {
        double centre[3];
        pt_to_metres(&args->space, whole, centre);
        near = pt_region_holds(&args->sinks[k].region, centre, margin);
    }
    return near;
}

PT_SHARED uint32_t pt_count_histories(pt_pair_list list, uint32_t i) {
    const pt_slice slice = list.slices[i / PT_SLICE];
    return pt_bits_between(pt_history_bits(list, i / PT_SLICE, slice), list.start[i] - slice.first_entry,
                           list.start[i + 1] - slice.first_entry);
}

PT_SHARED void pt_move_particle(const pt_rebuild_args *args, uint32_t i) {
    if (args->new_index[i] == PT_NONE)
        return;
    const uint32_t key = args->key[i];
    const uint32_t to = args->cell_start[key] + args->new_index[i];
    const uint32_t histories = i < args->listed_before ? pt_count_histories(args->old.pairs, i) : 0;
    pt_particle_state state = pt_load_state(args->old.states, i);
    const pt_space *space = &args->space;
    const pt_identity identity = pt_identity_at(space, state.place, args->old.identity[i]);
    int64_t whole[3];
    pt_whole_position(space, state.place, identity, whole);

    const uint32_t speed_class = key < args->grids[PT_USUAL].grid[0].first_key ? PT_FAST : PT_USUAL;
    /* A centre goes no further than its fastest member. */
    const float skin = pt_is_centre(state.rotation.tag) ? fmaxf(args->skin[PT_USUAL], args->skin[PT_FAST])
                                                        : args->skin[speed_class];
    state.rotation.tag &= PT_TAG_KEPT;
    state.rotation.tag |= speed_class == PT_FAST ? PT_TAG_FAST : 0;
    state.rotation.tag |= !pt_is_member(state.rotation.tag) && pt_is_near_exit(args, whole, (double)skin)
                              ? PT_TAG_NEAR_EXIT
                              : 0;

    pt_store_state(args->fresh.states, to, state);
    args->fresh.identity[to] =
        pt_identity_at(space, pt_place_ahead(args, state.place, state.motion, speed_class), identity);
    pt_copy_fields(&args->old.fields, i, &args->fresh.fields, to);
    args->saved_start[to] = histories;
    args->new_index[i] = to;
    args->old_index[to] = i;
}

PT_SHARED void pt_set_reference(const pt_rebuild_args *args, uint32_t i) {
    const uint32_t speed_class =
        i < args->cell_start[args->grids[PT_USUAL].grid[0].first_key] ? PT_FAST : PT_USUAL;
    const pt_place ahead =
        pt_place_ahead(args, args->fresh.states.place[i], args->fresh.states.motion[i], speed_class);
    args->ahead[i] = ahead;
    args->reference[i] = pt_pack_reference(&args->limit[speed_class], ahead);
}

#endif
