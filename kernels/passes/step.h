/* One step. A back end sums each particle's pair contacts in list order, then calls pt_add_walls and
 * pt_finish_step. */
#ifndef PT_STEP_H
#define PT_STEP_H

#include "kernels/passes/displacement.h"
#include "kernels/passes/exits.h"
#include "kernels/passes/wall_sums.h"
#include "kernels/physics/region.h"

#define PT_VARIANT_NUMBER(name, ...) PT_STEP_##name,
typedef enum pt_step_variant { PT_STEP_VARIANTS(PT_VARIANT_NUMBER) PT_GENERAL_STEP } pt_step_variant;

/* The CPU's vector code leaves walls and bonds to scalar code anyway, and has a loop of its own for a fluid.
 * GCC vectorises rolling only with a table of laws. So it compiles only these, and they serve the other
 * scenes too. */
#define PT_IS_CPU_VARIANT(flags)                                                                             \
    (((flags) & (PT_EQUIPMENT | PT_LOADS | PT_FLUID)) == PT_EQUIPMENT &&                                     \
     ((flags) & (PT_ROLLING | PT_MANY_LAWS)) != PT_ROLLING)

/* Support for equipment or several materials changes no result where there are none. An added law would need
 * its history. */
static inline pt_step_variant pt_variant_for(pt_features used, bool on_gpu) {
#define PT_VARIANT_FEATURES(name, model, flags) {model, flags, PT_HERTZ_LOADING},
    static const pt_features variants[] = {PT_STEP_VARIANTS(PT_VARIANT_FEATURES)};
    used.flags &= on_gpu ? ~0U : ~(uint32_t)(PT_LOADS | PT_FLUID);
    for (int k = 0; k < PT_GENERAL_STEP; k++) {
        const uint32_t flags = variants[k].flags;
        if (variants[k].model == used.model &&
            (used.flags | (flags & (PT_EQUIPMENT | PT_MANY_LAWS))) == flags &&
            (on_gpu || PT_IS_CPU_VARIANT(flags)))
            return (pt_step_variant)k;
    }
    return PT_GENERAL_STEP;
}

/* What a pass leaves for the next: the bond pass for a sphere with PT_TAG_LOADED, and the step for a member.
 */
typedef struct pt_added_load {
    alignas(16) pt_wrench wrench;
    union {
        uint32_t is_held; /* by an intact bond, and so its orientation matters */
        uint32_t tag;     /* a member's */
    };
    float deepest; /* a member's overlap with a wall */
} pt_added_load;

typedef struct pt_step_args {
    pt_force_args forces;
    pt_step_variant variant;
    pt_particle_states next; /* histories are updated in place */
    const uint32_t *reference;
    pt_displacement_limit limit[PT_SPEED_CLASSES];
    pt_vec3 units_per_speed;
    float kick; /* s: from the middle of the last step to the middle of this one */
    float dt;
    float wall_displacement; /* no wall moves further in this step */
    uint32_t sink_count;
    const pt_sink *sinks;
    pt_exact_sum *sunk_mass; /* [sink_count] */
    pt_exit_note *exits;     /* for all that sinks take until the next rebuild; NULL if none keeps a log */
    pt_wall_sums sums;
    const pt_pose *next_poses;
    double next_time;
    bool follows_walls; /* the wall pass was launched just before */
    bool is_even;       /* list lengths are even; otherwise the first slices have the longest */
    pt_vec3 units_per_metre;
    float skin[PT_SPEED_CLASSES];
    uint32_t members, bond_ends; /* how many */
    pt_added_load *added;
    float *heat;      /* what each sphere gets from the others, for the heat pass */
    uint64_t *broken; /* for each law of bonds */
} pt_step_args;

PT_SHARED bool pt_is_any_contested(pt_near_walls near) {
    for (uint32_t slot = near.first; pt_reach_used_slot(near.list, &slot, near.end); slot++)
        if (pt_is_contested(&near, slot))
            return true;
    return false;
}

/* `deepest` is particle i's largest overlap with a wall, or 0. */
PT_SHARED pt_wrench pt_add_walls(const pt_step_args *args, uint32_t i, pt_near_walls near,
                                 bool may_be_contested, pt_wrench total, float *deepest) {
    for (uint32_t slot = near.first; pt_reach_used_slot(near.list, &slot, near.end); slot++) {
        const pt_wall_slot *contact = &near.list.slots[slot];
        const float share = may_be_contested ? pt_wall_share(&near, slot) : 1.0F;
        if (share != 1.0F && !pt_is_idle(contact->wrench))
            pt_correct_wall_sums(&args->forces, &args->sums, i, slot, share);
        total = pt_add_wrench(total, pt_scale_wrench(contact->wrench, share));
        *deepest = contact->geometry.overlap > *deepest ? contact->geometry.overlap : *deepest;
    }
    return total;
}

/* The first sink that holds a centre at the end of this step, or PT_NONE. */
PT_SHARED uint32_t pt_sink_at(const pt_step_args *args, const int64_t whole[3]) {
    double centre[3];
    pt_to_metres(&args->forces.space, whole, centre);
    for (uint32_t k = 0; k < args->sink_count; k++)
        if (pt_is_during(args->next_time, args->sinks[k].from, args->sinks[k].until) &&
            pt_region_holds(&args->sinks[k].region, centre, 0.0))
            return k;
    return PT_NONE;
}

PT_SHARED void pt_mark_removed(pt_particle_states states, uint32_t i) {
    states.place[i].radius = NAN;
    states.motion[i].inverse_mass = 0.0F;
}

/* A particle in a sink or outside the domain is inert at once, and the next rebuild drops it. */
PT_SHARED bool pt_remove_if_gone(const pt_step_args *args, pt_features features, uint32_t i) {
    const pt_force_args *forces = &args->forces;
    const pt_identity identity = forces->now.identity[i];
    int64_t whole[3];
    pt_whole_position(&forces->space, args->next.place[i], identity, whole);
    const uint32_t sink = pt_uses(features, PT_EQUIPMENT) ? pt_sink_at(args, whole) : PT_NONE;
    if (sink != PT_NONE) {
        pt_accumulate(&args->sunk_mass[sink],
                      (float)pt_mass_of(forces->densities, pt_load_state(args->next, i)));
        const uint64_t earlier = pt_atomic_add(&forces->control->sunk, 1);
        const pt_exit_note note = {i, sink, forces->age, args->next.place[i].radius};
        if (args->exits != NULL)
            args->exits[earlier] = note;
    } else if (pt_near_edge(&forces->space, whole, 0.0)) {
        pt_atomic_add(&forces->control->lost, 1);
        pt_atomic_min(&forces->control->first_lost, (uint64_t)forces->age << 32 | identity.id);
    } else {
        return false;
    }
    pt_mark_removed(args->next, i);
    return true;
}

PT_SHARED float pt_displacement_squared(const pt_step_args *args, pt_particle_state state) {
    return pt_dot(state.motion.velocity, state.motion.velocity) * (args->dt * args->dt);
}

PT_SHARED bool pt_is_sound(pt_particle_state state, float moved_squared) {
    return pt_is_finite(state) & (moved_squared <= state.place.radius * state.place.radius);
}

PT_SHARED void pt_report_unsound(const pt_force_args *forces, uint32_t id, pt_particle_state state) {
    pt_report_fault(forces, pt_is_finite(state) ? PT_FAULT_TOO_FAST : PT_FAULT_NOT_FINITE, id, 0);
}

PT_SHARED void pt_leave_for_clump(pt_added_load *to, pt_wrench total, uint32_t tag, float deepest) {
    const pt_added_load left = {total, {tag}, deepest};
    *to = left;
}

/* Whether a step need only leave the sum over a member's pairs. Both copies of its other records must be
 * alike, which they are not just after a rebuild or its removal. */
PT_SHARED bool pt_is_interior_member(const pt_step_args *args, uint32_t tag) {
    return pt_is_member(tag) & ((tag & (PT_TAG_NEAR_WALL | PT_TAG_LOADED | PT_TAG_NEAR_EXIT)) == 0) &
           (args->forces.age > 0);
}

/* The common case of pt_finish_step: a mobile particle that is far from walls and exits, has no fault and
 * stays within its displacement limit. False for any other, whose `state` must then be discarded. It has no
 * side effect, so it can be vectorised. */
PT_SHARED bool pt_step_interior(const pt_step_args *args, pt_particle_state *state, uint32_t reference,
                                pt_wrench total) {
    pt_kick(state, total, args->forces.gravity, args->kick, args->forces.dither);
    const float moved_squared = pt_displacement_squared(args, *state);
    const bool sound = pt_is_sound(*state, moved_squared);
    if (!sound) /* its displacement might not fit an integer */
        state->motion.velocity = pt_zero();
    pt_drift(state, args->units_per_speed, args->forces.dither);
    const bool is_past_limit =
        pt_exceeds_limit(&args->limit[PT_USUAL], state->place, reference, moved_squared);
    return sound & !is_past_limit & pt_is_mobile(state->motion) &
           ((state->rotation.tag & ~PT_TAG_MATERIAL) == 0);
}

PT_SHARED bool pt_is_close_call(const pt_step_args *args, float radius, float deepest, float moved_squared) {
    const float clearance = 0.99F * radius - deepest - args->wall_displacement;
    return (clearance <= 0.0F) | (moved_squared >= clearance * clearance);
}

/* Ends the batch if a sphere that has just moved might have crossed a wall, or has passed its displacement
 * limit. Returns the second. */
PT_SHARED bool pt_watch_sphere(const pt_step_args *args, pt_features features, pt_particle_state state,
                               uint32_t reference, float deepest, float moved_squared) {
    const pt_force_args *forces = &args->forces;
    const bool near_wall = pt_uses(features, PT_EQUIPMENT) && (state.rotation.tag & PT_TAG_NEAR_WALL) != 0;
    const bool close_call = near_wall && pt_is_close_call(args, state.place.radius, deepest, moved_squared);
    if (close_call)
        pt_atomic_add(&forces->control->close_calls, 1);
    const uint32_t speed_class = pt_speed_class_of(state.rotation);
    const bool is_past_limit =
        pt_exceeds_limit(&args->limit[speed_class], state.place, reference, moved_squared);
    if (is_past_limit && speed_class == PT_FAST)
        pt_atomic_add(&forces->control->fast_overruns, 1);
    if (is_past_limit || close_call)
        pt_atomic_min(&forces->control->stop_age, forces->age + 1);
    return is_past_limit;
}

PT_SHARED void pt_finish_step(const pt_step_args *args, pt_features features, uint32_t i,
                              pt_particle_state state, uint32_t reference, pt_wrench total, float deepest) {
    const pt_force_args *forces = &args->forces;
    if (!pt_is_mobile(state.motion)) {
        pt_store_state(args->next, i, state);
        return;
    }
    const bool is_loaded = pt_uses(features, PT_LOADS) && (state.rotation.tag & PT_TAG_LOADED) != 0;
    if (is_loaded)
        total = pt_add_wrench(total, args->added[i].wrench);
    if (pt_uses(features, PT_CLUMPS) && pt_is_member(state.rotation.tag)) {
        pt_store_state(args->next, i, state);
        pt_leave_for_clump(&args->added[i], total, state.rotation.tag, deepest);
        return;
    }
    if (pt_uses(features, PT_FLUID))
        total = pt_add_fluid_force(forces, i, state, total);
    pt_kick(&state, total, forces->gravity, args->kick, forces->dither);

    const float moved_squared = pt_displacement_squared(args, state);
    if (!pt_is_sound(state, moved_squared)) {
        pt_report_unsound(forces, forces->now.identity[i].id, state);
        return;
    }

    pt_drift(&state, args->units_per_speed, forces->dither);
    pt_store_state(args->next, i, state);
    if (is_loaded && args->added[i].is_held)
        pt_set_orientation(&forces->now, i,
                           pt_spun(pt_orientation_of(&forces->now.fields, i), state.rotation.spin, args->dt,
                                   forces->dither));
    if (pt_watch_sphere(args, features, state, reference, deepest, moved_squared) ||
        (state.rotation.tag & PT_TAG_NEAR_EXIT) != 0)
        pt_remove_if_gone(args, features, i);
}

/* All that follows the sum over a particle's pairs, for any particle and any kind of step. */
PT_SHARED void pt_finish_any_step(const pt_step_args *args, pt_features features, uint32_t i,
                                  pt_wrench total) {
    const pt_particle_state state = pt_load_state(args->forces.now.states, i);
    float deepest = 0.0F;
    const pt_near_walls near = pt_walls_near(&args->forces, i, state);
    total = pt_add_walls(args, i, near, true, total, &deepest);
    if (features.model == PT_PLASTIC && pt_is_any_contested(near))
        pt_pass_on_dents(near);
    pt_finish_step(args, features, i, state, args->reference[i], total, deepest);
}

#endif
