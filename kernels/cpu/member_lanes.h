/* The members of clumps in lanes: pt_load_sphere and pt_give_at for a vector of them. */
#ifndef PT_CPU_MEMBER_LANES_H
#define PT_CPU_MEMBER_LANES_H

#include "kernels/cpu/state_lanes.h"
#include "kernels/passes/forces.h"

#define PT_RECORDS_IN_A_MEMBER (sizeof(pt_member) / PT_RECORD_BYTES)

typedef struct pt_member_table {
    pt_table_column column[PT_RECORDS_IN_A_MEMBER];
} pt_member_table;

PT_SHARED void pt_open_members(pt_member_table *table, const pt_force_args *args) {
    for (size_t k = 0; k < PT_RECORDS_IN_A_MEMBER; k++)
        pt_open_column(&table->column[k], (const char *)args->clumps.members + k * PT_RECORD_BYTES,
                       sizeof(pt_member), args->member_count);
}

typedef struct pt_member_lanes {
    pt_lanes orientation, row[PT_RECORDS_IN_A_MEMBER];
} pt_member_lanes;

PT_SHARED pt_orientation pt_orientation_in(const pt_lanes *lanes, uint32_t k) {
    return (pt_orientation){pt_float_in(lanes, 0, k),
                            {pt_float_in(lanes, 1, k), pt_float_in(lanes, 2, k), pt_float_in(lanes, 3, k)}};
}

PT_SHARED pt_symmetric pt_symmetric_in(const pt_lanes lanes[2], uint32_t k) {
    return (pt_symmetric){pt_vector_in(&lanes[0], k), pt_float_in(&lanes[0], 3, k),
                          pt_float_in(&lanes[1], 0, k), pt_float_in(&lanes[1], 1, k)};
}

PT_SHARED pt_member pt_member_in(const pt_member_lanes *lanes, uint32_t k) {
    return (pt_member){.arm = pt_vector_in(&lanes->row[0], k), .give = pt_symmetric_in(&lanes->row[1], k)};
}

/* `state` is the spheres' places, motions and rotations. The last are given, as links or their own. */
PT_SHARED void pt_follow_links(const pt_force_args *args, const pt_member_table *table,
                               const pt_words *spheres, pt_lanes state[3], pt_member_lanes *members) {
    const pt_lanes links = state[2];
    pt_words wholes;
    pt_words rows;
    PT_EACH_LANE
    for (uint32_t k = 0; k < PT_LANES; k++) {
        wholes.at[k] = pt_follow_link(pt_rotation_in(&links, k), spheres->at[k]);
        rows.at[k] = links.word[3].at[k] >> PT_MEMBER_SHIFT;
    }
    pt_gather(&state[1], args->now.states.motion, sizeof(pt_motion), wholes.at, PT_NONE);
    pt_gather(&state[2], args->now.states.rotation, sizeof(pt_rotation), wholes.at, PT_NONE);
    pt_gather(&members->orientation, args->now.fields.at[PT_ORIENTATION], sizeof(pt_orientation), wholes.at,
              PT_NONE);
    PT_UNROLLED
    for (size_t k = 0; k < PT_RECORDS_IN_A_MEMBER; k++)
        pt_look_up(&members->row[k], &table->column[k], sizeof(pt_member), &rows);
    const float elapsed = args->elapsed;
    PT_EACH_LANE
    for (uint32_t k = 0; k < PT_LANES; k++) {
        const pt_member member = pt_member_in(members, k);
        const pt_vec3 arm = pt_arm_of(&member, pt_orientation_in(&members->orientation, k),
                                      pt_linked_radius(pt_rotation_in(&links, k)));
        pt_set_vector(&state[1], k,
                      pt_member_velocity(pt_state_in(&state[0], &state[1], &state[2], k), arm, elapsed),
                      state[1].word[3].at[k]);
    }
}

PT_SHARED float pt_give_in(const pt_member_lanes *lanes, uint32_t k, pt_motion motion, pt_vec3 normal) {
    return pt_give_along(pt_member_in(lanes, k).give, pt_orientation_in(&lanes->orientation, k), motion,
                         normal);
}

#endif
