/* A particle as states, frames and columns have it. */
#ifndef PT_PASSES_RECORDS_H
#define PT_PASSES_RECORDS_H

#include "kernels/passes/arrays.h"

/* What every particle has, as the step's records hold it. Anything more is a row in passes/fields.h. */
typedef struct pt_particle_record {
    int64_t position[3];
    pt_vec3 velocity, spin;
    float radius;
    uint32_t id, material, frozen;
} pt_particle_record;

/* The columns that a record gives. Those of the fields follow. */
enum {
    PT_ID_COLUMN,
    PT_POSITION_COLUMN,
    PT_RADIUS_COLUMN,
    PT_VELOCITY_COLUMN,
    PT_SPIN_COLUMN,
    PT_MATERIAL_COLUMN,
    PT_FROZEN_COLUMN,
    PT_MEMBER_COLUMNS
};

PT_SHARED pt_particle_record pt_pack_particle(const pt_space *space, const pt_arrays *now, uint32_t i) {
    const pt_particle_state particle = pt_load_state(now->states, i);
    pt_particle_record record = {{0, 0, 0},
                                 particle.motion.velocity,
                                 particle.rotation.spin,
                                 particle.place.radius,
                                 now->identity[i].id,
                                 particle.rotation.tag & PT_TAG_MATERIAL,
                                 !pt_is_mobile(particle.motion)};
    pt_whole_position(space, particle.place, now->identity[i], record.position);
    return record;
}

/* PT_NONE for one that is removed, or is a member, and so has no row. */
PT_SHARED uint32_t pt_listed_id(const pt_arrays *now, uint32_t i) {
    const uint32_t id = now->identity[i].id;
    return pt_is_removed(now->states.place[i]) || id >= PT_MEMBER_ID ? PT_NONE : id;
}

PT_SHARED double pt_age_at(const pt_fields *fields, size_t i, double time) {
    return time - pt_birth_time_at(fields, i);
}

#endif
