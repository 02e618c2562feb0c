/* Setting the velocities, spins and external loads of particles, from rows in the order of their ids. */
#ifndef PT_PASSES_EDITS_H
#define PT_PASSES_EDITS_H

#include "kernels/passes/clumps.h"
#include "kernels/passes/columns.h"

#define PT_LARGEST_GIVEN 1e12F /* as in a scene */

typedef enum pt_flaw { PT_OUT_OF_RANGE, PT_MOVES_FROZEN, PT_OUTRUNS_STEP } pt_flaw;

typedef struct pt_vector_args {
    pt_arrays now;
    uint32_t source; /* as in pt_column_args */
    float dt;
    const uint32_t *ranks;
    const pt_vec3 *rows;
    uint64_t *flaw; /* the lowest id that has one, above the flaw; PT_NEVER if none */
} pt_vector_args;

PT_SHARED void pt_report_flaw(const pt_vector_args *args, uint32_t i, pt_flaw flaw) {
    pt_atomic_min(args->flaw, (uint64_t)args->now.identity[i].id << 32 | (uint32_t)flaw);
}

PT_SHARED void pt_check_given_vector(const pt_vector_args *args, uint32_t i) {
    if (args->ranks[i] == PT_NONE)
        return;
    const pt_vec3 given = args->rows[args->ranks[i]];
    const float length = sqrtf(pt_dot(given, given));
    if (!(length <= PT_LARGEST_GIVEN))
        pt_report_flaw(args, i, PT_OUT_OF_RANGE);
    else if (args->source < PT_MEMBER_COLUMNS && length > 0.0F && !pt_is_mobile(args->now.states.motion[i]))
        pt_report_flaw(args, i, PT_MOVES_FROZEN);
    else if (args->source == PT_VELOCITY_COLUMN && length * args->dt > args->now.states.place[i].radius)
        pt_report_flaw(args, i, PT_OUTRUNS_STEP);
}

/* The next rebuild takes the tag from those that no longer need it. */
PT_SHARED void pt_set_external_load(const pt_vector_args *args, uint32_t i) {
    if (args->ranks[i] == PT_NONE)
        return;
    pt_vec3 *values = (pt_vec3 *)args->now.fields.at[args->source - PT_FIELD_SOURCE(0)];
    values[i] = pt_unsigned_zeros(args->rows[args->ranks[i]]);
    if (pt_is_loaded_externally(&args->now, i))
        args->now.states.rotation[i].tag |= PT_TAG_LOADED;
}

typedef struct pt_temperature_args {
    pt_arrays now;
    const uint32_t *ranks;
    const double *rows;
    bool only_checks;
    uint64_t *flaw; /* the lowest id that is given one out of range; PT_NEVER if none */
} pt_temperature_args;

PT_SHARED void pt_set_temperature(const pt_temperature_args *args, uint32_t i) {
    if (args->ranks[i] == PT_NONE)
        return;
    const double given = args->rows[args->ranks[i]];
    const bool insulates = given == 0.0 && !pt_is_mobile(args->now.states.motion[i]);
    if (!args->only_checks)
        ((double *)args->now.fields.at[PT_TEMPERATURE])[i] = fabs(given);
    else if (!(given >= PT_COLDEST && given <= PT_HOTTEST) && !insulates)
        pt_atomic_min(args->flaw, args->now.identity[i].id);
}

/* The largest of each, in m/s at a particle's surface, as the bits of floats. */
typedef struct pt_motion_report {
    uint64_t miss, speed;
} pt_motion_report;

typedef struct pt_motion_args {
    pt_force_args forces;
    pt_particle_states seen;
    const uint32_t *ranks;
    const pt_vec3 *velocities, *spins;
    pt_motion_report *report;
} pt_motion_args;

/* What would be seen as `wanted`, if the half kick from `lagging` to `seen` stayed the same. */
PT_SHARED float pt_lagging_part(float lagging, float seen, float wanted) {
    return wanted == seen ? lagging : pt_unsigned_zero(wanted - (seen - lagging));
}

PT_SHARED pt_vec3 pt_lagging(pt_vec3 lagging, pt_vec3 seen, pt_vec3 wanted) {
    return pt_vec(pt_lagging_part(lagging.x, seen.x, wanted.x), pt_lagging_part(lagging.y, seen.y, wanted.y),
                  pt_lagging_part(lagging.z, seen.z, wanted.z));
}

PT_SHARED void pt_note_speed(uint64_t *most, pt_vec3 velocity, pt_vec3 spin, float radius) {
    const uint32_t bits = pt_float_bits(fmaxf(pt_length(velocity), pt_length(spin) * radius));
    if (bits > pt_atomic_load(most))
        pt_atomic_max(most, bits);
}

/* Follows an observation. A particle that is seen as it is wanted keeps its bits. */
PT_SHARED void pt_approach_motion(const pt_motion_args *args, uint32_t i) {
    const pt_arrays *now = &args->forces.now;
    const uint32_t row = args->ranks[i];
    if (row == PT_NONE || !pt_is_mobile(now->states.motion[i]))
        return;
    const pt_particle_state seen = pt_load_state(args->seen, i);
    const pt_vec3 more_spin = pt_sub(args->spins[row], seen.rotation.spin);
    pt_note_speed(&args->report->miss, pt_sub(args->velocities[row], seen.motion.velocity), more_spin,
                  seen.place.radius);
    pt_note_speed(&args->report->speed, args->velocities[row], args->spins[row], seen.place.radius);
    pt_vec3 *velocity = &now->states.motion[i].velocity;
    pt_vec3 *spin = &now->states.rotation[i].spin;
    *velocity = pt_lagging(*velocity, seen.motion.velocity, args->velocities[row]);
    *spin = pt_lagging(*spin, seen.rotation.spin, args->spins[row]);
    if (pt_is_centre(seen.rotation.tag) && pt_dot(more_spin, more_spin) > 0.0F) {
        pt_vec3 *momentum = (pt_vec3 *)now->fields.at[PT_MOMENTUM] + i;
        *momentum = pt_unsigned_zeros(
            pt_add(*momentum, pt_momentum_of(pt_shape_of_clump(&args->forces, i),
                                             pt_orientation_of(&now->fields, i), more_spin)));
    }
}

#endif
