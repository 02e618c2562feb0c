/* The step on the CPU. It takes a slice in the same three phases as the GPU's warp, a vector at a time.
 * Results of spare lanes are dropped, and particles near walls or faults are deferred to scalar code. */
#ifndef PT_CPU_STEP_H
#define PT_CPU_STEP_H

#include "kernels/cpu/fluid_lanes.h"
#include "kernels/cpu/member_lanes.h"
#include "kernels/passes/step.h"

#define PT_QUEUE_CAPACITY 256U
#define PT_PARTNER_MASK (PT_MAX_PARTICLES - 1)

/* A vector with a fourth word, which adds in one instruction. */
typedef float pt_record __attribute__((vector_size(PT_RECORD_BYTES)));

/* The working memory for one slice. */
typedef struct pt_slice_work {
    pt_slice_records place, motion, rotation;
    pt_record force[PT_SLICE], torque[PT_SLICE]; /* the fourth word of a force is the heat */
    uint32_t first;
    pt_slice old, cursor;
    /* The pairs that touch, waiting for their forces. */
    uint32_t entry[PT_QUEUE_CAPACITY + PT_LANES];
    uint32_t history[PT_QUEUE_CAPACITY + PT_LANES]; /* which of the old ones, or PT_NONE */
    pt_member_table members;
} pt_slice_work;

PT_SHARED pt_wrench pt_sum_in(const pt_slice_work *work, uint32_t lane) {
    const pt_record force = work->force[lane];
    const pt_record torque = work->torque[lane];
    return (pt_wrench){{force[0], force[1], force[2]}, {torque[0], torque[1], torque[2]}};
}

PT_SHARED void pt_load_slice(pt_slice_records *slice, const void *records) {
    slice->records = records;
    for (size_t k = 0; k < PT_SLICE / PT_LANES; k++)
        pt_load_lanes(&slice->lanes[k], (const char *)records + k * PT_LANES * PT_RECORD_BYTES);
}

/* A bit for each of PT_LANES entries, as `histories` has. */
PT_SHARED uint32_t pt_find_touching(const pt_force_args *args, pt_features features,
                                    const pt_slice_work *work, const uint32_t *entries, uint32_t histories) {
    const pt_vec3 unit = args->unit;
    const pt_reach reach = args->reach;
    pt_lanes own;
    pt_lanes other;
    pt_pick_owners(&own, &work->place, entries);
    pt_gather(&other, args->now.states.place, sizeof(pt_place), entries, PT_PARTNER_MASK);
    pt_words touches;
    PT_EACH_LANE
    for (uint32_t k = 0; k < PT_LANES; k++)
        touches.at[k] = 0U - pt_may_touch(features, pt_place_in(&own, k), pt_place_in(&other, k), unit, reach,
                                          (histories >> k & 1U) != 0);
    return pt_lane_bits(&touches);
}

typedef struct pt_contact_lanes {
    pt_lanes history[PT_HISTORY_COUNT], force, torque;
    pt_words too_deep;
} pt_contact_lanes;

PT_SHARED void pt_gather_laws(pt_lanes laws[PT_RECORDS_IN_A_LAW], const pt_force_args *args,
                              const pt_words *own_tags, const pt_words *other_tags) {
    const uint32_t materials = args->material_count;
    pt_words index;
    PT_EACH_LANE
    for (uint32_t k = 0; k < PT_LANES; k++)
        index.at[k] = pt_law_index(materials, own_tags->at[k], other_tags->at[k]);
    /* Unrolled, so that the records which a variant does not read are dropped. */
    PT_FOR_UNROLLED (k, (int)PT_RECORDS_IN_A_LAW)
        pt_gather(&laws[k], (const char *)args->laws + (size_t)k * PT_RECORD_BYTES, sizeof(pt_law), index.at,
                  PT_NONE);
}

/* For PT_LANES queued pairs from `at` on. Each history is read with the word after it, which buffers allow.
 */
PT_SHARED void pt_evaluate_lanes(const pt_force_args *args, pt_features features, const pt_slice_work *work,
                                 uint32_t at, pt_contact_lanes *contacts) {
    const uint32_t *entries = work->entry + at;
    const uint32_t *histories = work->history + at;
    pt_lanes own[3];
    pt_lanes other[3];
    pt_pick_owners(&own[0], &work->place, entries);
    pt_pick_owners(&own[2], &work->rotation, entries);
    pt_gather(&other[0], args->now.states.place, sizeof(pt_place), entries, PT_PARTNER_MASK);
    pt_gather(&other[2], args->now.states.rotation, sizeof(pt_rotation), entries, PT_PARTNER_MASK);
    if (!pt_uses(features, PT_CLUMPS)) {
        pt_pick_owners(&own[1], &work->motion, entries);
        pt_gather(&other[1], args->now.states.motion, sizeof(pt_motion), entries, PT_PARTNER_MASK);
    }

    const pt_slice old = work->old;
    pt_words kept;
    pt_words from;
    PT_EACH_LANE
    for (uint32_t k = 0; k < PT_LANES; k++) {
        kept.at[k] = 0U - (histories[k] != PT_NONE);
        from.at[k] = pt_history_at(old, histories[k] & kept.at[k]);
    }
    const uint32_t used = pt_history_used(features);
    pt_lanes stored[PT_HISTORY_COUNT];
    pt_lanes laws[PT_RECORDS_IN_A_LAW];
    PT_FOR_USED_COLUMNS (c, used)
        pt_gather(&stored[c], args->now.pairs.history.column[c], pt_history_size(c), from.at, PT_NONE);
    if (pt_uses(features, PT_MANY_LAWS))
        pt_gather_laws(laws, args, &own[2].word[3], &other[2].word[3]);

    pt_member_lanes members[2];
    if (pt_uses(features, PT_CLUMPS)) {
        pt_words spheres[2];
        PT_EACH_LANE
        for (uint32_t k = 0; k < PT_LANES; k++) {
            spheres[0].at[k] = work->first + pt_entry_lane(entries[k]);
            spheres[1].at[k] = pt_entry_partner(entries[k]);
        }
        pt_follow_links(args, &work->members, &spheres[0], own, &members[0]);
        pt_follow_links(args, &work->members, &spheres[1], other, &members[1]);
    }

    float temperatures[2][PT_LANES];
    for (uint32_t k = 0; pt_uses(features, PT_HEAT) && k < PT_LANES; k++) {
        temperatures[0][k] = pt_temperature_for(args, features, work->first + pt_entry_lane(entries[k]));
        temperatures[1][k] = pt_temperature_for(args, features, pt_entry_partner(entries[k]));
    }

    const pt_law only_law = args->law;
    const pt_vec3 unit = args->unit;
    const float elapsed = args->elapsed;
    PT_EACH_LANE
    for (uint32_t k = 0; k < PT_LANES; k++) {
        const pt_particle_state partner = pt_state_in(&other[0], &other[1], &other[2], k);
        const pt_particle_state owner = pt_state_in(&own[0], &own[1], &own[2], k);
        pt_kinematics kinematics = pt_pair_kinematics(owner, partner, unit, elapsed);
        if (pt_uses(features, PT_CLUMPS))
            kinematics.inverse_mass += pt_give_in(&members[0], k, owner.motion, kinematics.normal) +
                                       pt_give_in(&members[1], k, partner.motion, kinematics.normal);
        pt_history history = pt_history_in(stored, used, k, kept.at[k]);
        const pt_response response =
            pt_contact_response(features, pt_uses(features, PT_MANY_LAWS) ? pt_law_in(laws, k) : only_law,
                                kinematics, elapsed, &history);
        const float heat = pt_uses(features, PT_HEAT)
                               ? pt_heat_flow(response.conductance, temperatures[0][k], temperatures[1][k])
                               : 0.0F;
        contacts->too_deep.at[k] = 0U - pt_is_too_deep(kinematics);
        pt_set_history(contacts->history, used, k, history);
        pt_set_vector(&contacts->force, k, response.wrench.force, pt_float_bits(heat));
        pt_set_vector(&contacts->torque, k, response.wrench.torque, 0);
    }
}

/* The contacts of a queue, as they wait to be added up. */
typedef struct pt_queued_contacts {
    pt_record history[PT_HISTORY_COUNT][PT_QUEUE_CAPACITY], force[PT_QUEUE_CAPACITY],
        torque[PT_QUEUE_CAPACITY];
} pt_queued_contacts;

PT_SHARED void pt_add_queued(const pt_force_args *args, pt_features features, pt_slice_work *work,
                             uint32_t queued) {
    pt_queued_contacts found;
    for (uint32_t k = 0; k < PT_LANES; k++) { /* spare lanes take a pair that is known to give no slow NaN */
        work->entry[queued + k] = work->entry[0];
        work->history[queued + k] = PT_NONE;
    }
    for (uint32_t at = 0; at < queued; at += PT_LANES) {
        pt_contact_lanes contacts;
        pt_evaluate_lanes(args, features, work, at, &contacts);
        PT_FOR_USED_COLUMNS (c, pt_history_used(features))
            pt_store_lanes(&contacts.history[c], found.history[c] + at);
        pt_store_lanes(&contacts.force, found.force + at);
        pt_store_lanes(&contacts.torque, found.torque + at);
        for (uint32_t deep = pt_lane_bits(&contacts.too_deep); deep != 0; deep &= deep - 1) {
            const uint32_t entry = work->entry[at + pt_lowest_bit(deep)];
            pt_report_overlap(args, features, work->first + pt_entry_lane(entry), pt_entry_partner(entry));
        }
    }

    const pt_pair_list list = args->now.pairs;
    const pt_slice cursor = work->cursor;
    for (uint32_t k = 0; k < queued; k++) {
        const uint32_t owner = pt_entry_lane(work->entry[k]);
        const uint32_t to = pt_history_at(cursor, cursor.histories + k);
        work->force[owner] += found.force[k];
        work->torque[owner] += found.torque[k];
        PT_FOR_USED_COLUMNS (c, pt_history_used(features))
            memcpy(pt_history_cell(list.history, c, to), &found.history[c][k], pt_history_size(c));
    }
    work->cursor.histories += queued;
}

PT_SHARED void pt_sum_slice(const pt_force_args *args, pt_features features, pt_slice_work *work) {
    const pt_pair_list list = args->now.pairs;
    const uint32_t index = work->first / PT_SLICE;
    const uint32_t all_entries = list.start[args->now.spheres];
    work->old = list.slices[index];
    work->cursor = pt_write_cursor(work->old);
    const uint32_t end = work->old.first_entry + work->old.entries;
    uint32_t *bits = pt_history_bits(list, index, work->old);
    uint32_t old_history = 0;
    for (uint32_t next = work->old.first_entry; next < end;) {
        uint32_t queued = 0;
        for (; next < end && queued + 32 <= PT_QUEUE_CAPACITY; next += 32, bits++) {
            /* Spare lanes test the next slice's entries, which only the last lacks. */
            uint32_t padded[32];
            const uint32_t *entries = list.entry + next;
            if (all_entries - next < 32)
                entries =
                    memcpy(memset(padded, 0, sizeof padded), entries, (all_entries - next) * sizeof *entries);
            const uint32_t count = pt_least(end - next, 32);
            uint32_t touches = 0;
            for (uint32_t k = 0; k < count; k += PT_LANES)
                touches |= pt_find_touching(args, features, work, entries + k, *bits >> k) << k;
            touches &= 0xFFFFFFFFU >> (32 - count);
            pt_pack_chosen(entries, touches, *bits, old_history, work->entry + queued,
                           work->history + queued);
            queued += pt_count_bits(touches);
            old_history += pt_count_bits(*bits);
            *bits = touches;
        }
        if (queued > 0)
            pt_add_queued(args, features, work, queued);
    }
    list.slices[index] = work->cursor;
}

/* Moves the slice's `part`-th PT_LANES particles. Returns a bit for each that needs pt_finish_step instead.
 */
PT_SHARED uint32_t pt_move_lanes(const pt_step_args *args, const pt_slice_work *work, uint32_t part) {
    const uint32_t first = work->first + part * PT_LANES;
    const uint32_t *references = args->reference + first;
    pt_lanes force;
    pt_lanes torque;
    pt_load_lanes(&force, work->force + (size_t)part * PT_LANES);
    pt_load_lanes(&torque, work->torque + (size_t)part * PT_LANES);
    pt_add_fluid_forces(&args->forces, first, &work->place.lanes[part], &work->motion.lanes[part], &force);
    pt_lanes moved[3];
    pt_words deferred;
    PT_EACH_LANE
    for (uint32_t k = 0; k < PT_LANES; k++) {
        pt_particle_state state =
            pt_state_in(&work->place.lanes[part], &work->motion.lanes[part], &work->rotation.lanes[part], k);
        const pt_wrench total = {pt_vector_in(&force, k), pt_vector_in(&torque, k)};
        deferred.at[k] = 0U - !pt_step_interior(args, &state, references[k], total);
        pt_set_state(&moved[0], &moved[1], &moved[2], k, state);
    }
    pt_store_lanes(&moved[0], args->next.place + first);
    pt_store_lanes(&moved[1], args->next.motion + first);
    pt_store_lanes(&moved[2], args->next.rotation + first);
    return pt_lane_bits(&deferred);
}

/* Vector code would write over their links. */
PT_SHARED bool pt_has_members(const pt_slice_work *work) {
    uint32_t tags = 0;
    for (uint32_t part = 0; part < PT_SLICE / PT_LANES; part++)
        for (uint32_t k = 0; k < PT_LANES; k++)
            tags |= work->rotation.lanes[part].word[3].at[k];
    return pt_is_member(tags);
}

/* Returns a bit for each member that needs no more. */
PT_SHARED uint32_t pt_leave_for_clumps(const pt_step_args *args, const pt_slice_work *work) {
    uint32_t done = 0;
    for (uint32_t part = 0; part < PT_SLICE / PT_LANES; part++) {
        pt_words is_interior;
        PT_EACH_LANE
        for (uint32_t k = 0; k < PT_LANES; k++)
            is_interior.at[k] = 0U - pt_is_interior_member(args, work->rotation.lanes[part].word[3].at[k]);
        done |= pt_lane_bits(&is_interior) << part * PT_LANES;
    }
    pt_added_load *added = args->added + work->first;
    const pt_rotation *links = work->rotation.records;
    for (uint32_t left = done; left != 0; left &= left - 1) {
        const uint32_t k = pt_lowest_bit(left);
        pt_leave_for_clump(&added[k], pt_sum_in(work, k), links[k].tag, 0.0F);
    }
    return done;
}

/* For a slice of `count` particles. Returns a bit for each that still needs pt_finish_step, with its sum in
 * `work`. */
PT_SHARED uint32_t pt_step_slice(const pt_step_args *args, pt_features features, uint32_t count,
                                 pt_slice_work *work) {
    const pt_particle_states states = args->forces.now.states;
    pt_load_slice(&work->place, states.place + work->first);
    if (!pt_uses(features, PT_CLUMPS)) /* or else contacts take it from the clump */
        pt_load_slice(&work->motion, states.motion + work->first);
    pt_load_slice(&work->rotation, states.rotation + work->first);
    for (uint32_t k = 0; k < PT_SLICE; k++)
        work->force[k] = work->torque[k] = (pt_record){0};
    pt_sum_slice(&args->forces, features, work);
    for (uint32_t k = 0; pt_uses(features, PT_HEAT) && k < count; k++)
        args->heat[work->first + k] = work->force[k][3];
    if (count < PT_SLICE)
        return 0xFFFFFFFFU >> (PT_SLICE - count);
    if (pt_uses(features, PT_CLUMPS)) {
        if (pt_has_members(work))
            return ~pt_leave_for_clumps(args, work);
        pt_load_slice(&work->motion, states.motion + work->first);
    }
    uint32_t deferred = 0;
    for (uint32_t part = 0; part < PT_SLICE / PT_LANES; part++)
        deferred |= pt_move_lanes(args, work, part) << part * PT_LANES;
    return deferred;
}

#endif
