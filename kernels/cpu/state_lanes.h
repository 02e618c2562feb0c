/* The physics' own types, to and from one of the lanes. */
#ifndef PT_CPU_STATE_LANES_H
#define PT_CPU_STATE_LANES_H

#include "kernels/cpu/lanes.h"

PT_SHARED float pt_float_in(const pt_lanes *lanes, uint32_t word, uint32_t k) {
    return pt_bits_float(lanes->word[word].at[k]);
}

PT_SHARED pt_vec3 pt_vector_in(const pt_lanes *lanes, uint32_t k) {
    return pt_vec(pt_float_in(lanes, 0, k), pt_float_in(lanes, 1, k), pt_float_in(lanes, 2, k));
}

PT_SHARED void pt_set_vector(pt_lanes *lanes, uint32_t k, pt_vec3 value, uint32_t fourth) {
    lanes->word[0].at[k] = pt_float_bits(value.x);
    lanes->word[1].at[k] = pt_float_bits(value.y);
    lanes->word[2].at[k] = pt_float_bits(value.z);
    lanes->word[3].at[k] = fourth;
}

PT_SHARED pt_place pt_place_in(const pt_lanes *lanes, uint32_t k) {
    return (pt_place){{lanes->word[0].at[k], lanes->word[1].at[k], lanes->word[2].at[k]},
                      pt_float_in(lanes, 3, k)};
}

PT_SHARED pt_rotation pt_rotation_in(const pt_lanes *lanes, uint32_t k) {
    return (pt_rotation){pt_vector_in(lanes, k), lanes->word[3].at[k]};
}

PT_SHARED pt_particle_state pt_state_in(const pt_lanes *place, const pt_lanes *motion,
                                        const pt_lanes *rotation, uint32_t k) {
    return (pt_particle_state){pt_place_in(place, k),
                               {pt_vector_in(motion, k), pt_float_in(motion, 3, k)},
                               pt_rotation_in(rotation, k)};
}

PT_SHARED void pt_set_state(pt_lanes *place, pt_lanes *motion, pt_lanes *rotation, uint32_t k,
                            pt_particle_state state) {
    for (int axis = 0; axis < 3; axis++)
        place->word[axis].at[k] = state.place.low[axis];
    place->word[3].at[k] = pt_float_bits(state.place.radius);
    pt_set_vector(motion, k, state.motion.velocity, pt_float_bits(state.motion.inverse_mass));
    pt_set_vector(rotation, k, state.rotation.spin, state.rotation.tag);
}

#define PT_RECORDS_IN_A_LAW (sizeof(pt_law) / PT_RECORD_BYTES)

PT_SHARED pt_law pt_law_in(const pt_lanes lanes[PT_RECORDS_IN_A_LAW], uint32_t k) {
#define PT_DERIVED_IN(name)                                                                                  \
    .name = pt_float_in(&lanes[offsetof(pt_law, name) / PT_RECORD_BYTES], offsetof(pt_law, name) / 4 % 4, k),
#define PT_DIRECT_IN(value, key, ...) PT_DERIVED_IN(key)
    return (pt_law){PT_COEFFICIENT_TABLE(PT_NOTHING, PT_DIRECT_IN, PT_DERIVED_IN)};
}

/* Zeros unless all bits of `kept` are set. */
PT_SHARED void pt_read_cell(const pt_lanes *lanes, uint32_t k, uint32_t kept, float *cell, size_t floats) {
    PT_UNROLLED
    for (size_t word = 0; word < floats; word++)
        cell[word] = pt_bits_float(lanes->word[word].at[k] & kept);
}

PT_SHARED void pt_write_cell(pt_lanes *lanes, uint32_t k, const float *cell, size_t floats) {
    PT_UNROLLED
    for (size_t word = 0; word < 4; word++)
        lanes->word[word].at[k] = word < floats ? pt_float_bits(cell[word]) : 0;
}

/* Each column has lanes of its own. */
PT_SHARED pt_history pt_history_in(const pt_lanes lanes[PT_HISTORY_COUNT], uint32_t used, uint32_t k,
                                   uint32_t kept) {
    pt_history history = pt_no_history();
#define PT_COLUMN_IN(name, floats, ...)                                                                      \
    if (pt_has_column(used, PT_HISTORY_##name))                                                              \
        pt_read_cell(&lanes[PT_HISTORY_##name], k, kept, PT_CELL_IN(history, name), floats);
    PT_HISTORY_COLUMNS(PT_COLUMN_IN)
    return history;
}

PT_SHARED void pt_set_history(pt_lanes lanes[PT_HISTORY_COUNT], uint32_t used, uint32_t k,
                              pt_history history) {
#define PT_SET_COLUMN(name, floats, ...)                                                                     \
    if (pt_has_column(used, PT_HISTORY_##name))                                                              \
        pt_write_cell(&lanes[PT_HISTORY_##name], k, PT_CELL_IN(history, name), floats);
    PT_HISTORY_COLUMNS(PT_SET_COLUMN)
}

#endif
