/* The forces at one step, and the guards on them. Stepping and observing both take them from here. */
#ifndef PT_FORCES_H
#define PT_FORCES_H

#include "kernels/passes/wall_shares.h"
#include "kernels/physics/drag.h"

/* Where one step has several faults, the first of these is reported, and then the lowest ids. */
typedef enum pt_fault_kind {
    PT_FAULT_OVERLAP,
    PT_FAULT_NOT_FINITE,
    PT_FAULT_TOO_FAST,
    PT_FAULT_THROUGH_WALL,
    PT_FAULT_BURIED,        /* found by a rebuild, and so not ranked with the others */
    PT_FAULT_OVERFLOW,      /* of a sum, in a step that has no other */
    PT_FAULT_WALL_TOO_FAST, /* these two are of a driven wall, and come before all others */
    PT_FAULT_BODY_LEFT
} pt_fault_kind;

#define PT_ID_BITS 31
#define PT_MAX_ID ((1U << PT_ID_BITS) - 1)
#define PT_WALL_PARTNER (1U << PT_ID_BITS) /* marks a wall where a particle's id might be */
#define PT_NEVER UINT64_MAX

/* All that the host reads back between batches of steps. An age counts steps since the last rebuild. */
typedef struct pt_control {
    uint64_t stop_age; /* the first step that must not run */
    uint64_t fault;    /* kind, id and partner's id or wall; PT_NEVER if none */
    uint64_t buried;   /* id and wall, for a centre behind a wall that has just appeared; PT_NEVER if none */
    uint64_t cut;      /* likewise, for a particle that such a wall cuts deep into */
    uint64_t overflow; /* the map or field that has a full sum; PT_NEVER if none */
    uint64_t runaway;  /* kind and wall, for a fault of a driven wall; PT_NEVER if none */
    uint64_t driven_displacement; /* as a float, in the last step, of a driven wall that was too fast for the
                                     lists */
    uint64_t first_lost;          /* age and id; PT_NEVER if none */
    uint64_t lost, sunk;          /* since the last rebuild */
    uint64_t clumps_gone, members_gone; /* among those */
    uint64_t fast_overruns;             /* fast particles that have outrun their lists */
    uint64_t close_calls;               /* displacements that might have crossed a wall; any ends the batch */
} pt_control;

/* What acts on each particle of some groups, at one step. */
typedef struct pt_group_loads {
    uint32_t count;
    const uint32_t *groups;
    const pt_wrench *wrenches;
} pt_group_loads;

PT_SHARED const pt_wrench *pt_find_group_load(pt_group_loads loads, const pt_arrays *now, uint32_t i) {
    for (uint32_t k = 0; k < loads.count; k++)
        if (loads.groups[k] == pt_group_at(&now->fields, i))
            return &loads.wrenches[k];
    return NULL;
}

typedef struct pt_force_args {
    pt_arrays now;
    pt_features features;
    pt_law law;         /* between particles, without PT_MANY_LAWS */
    const pt_law *laws; /* [material_count][material_count] */
    uint32_t material_count;
    float pull_off_distance; /* m: no cohesive contact holds across a wider gap */
    pt_reach reach;
    const double *densities;
    pt_walls walls;
    pt_space space;
    pt_vec3 unit; /* of the space, rounded */
    pt_vec3 gravity;
    float elapsed; /* since the last forces; 0 at the start, which advances no history */
    float dither;
    uint32_t age;
    uint32_t member_count; /* of all shapes */
    pt_control *control;
    pt_clump_tables clumps;
    const pt_bond_law *bond_laws;
    pt_group_loads group_loads;
    const pt_fluid *fluid; /* or NULL */
} pt_force_args;

/* The arrays of the two fields come together. */
PT_SHARED bool pt_has_external_loads(const pt_arrays *now) {
    return now->fields.at[PT_EXTERNAL_FORCE] != NULL;
}

PT_SHARED pt_wrench pt_external_wrench(const pt_arrays *now, uint32_t i) {
    const pt_wrench wrench = {((const pt_vec3 *)now->fields.at[PT_EXTERNAL_FORCE])[i],
                              ((const pt_vec3 *)now->fields.at[PT_EXTERNAL_TORQUE])[i]};
    return wrench;
}

PT_SHARED bool pt_is_loaded_externally(const pt_arrays *now, uint32_t i) {
    return pt_has_external_loads(now) && !pt_is_member(now->states.rotation[i].tag) &&
           !pt_is_idle(pt_external_wrench(now, i));
}

PT_SHARED bool pt_has_given_loads(const pt_force_args *args) {
    return args->group_loads.count > 0 || pt_has_external_loads(&args->now);
}

/* That of the particle's group, and its own. */
PT_SHARED pt_wrench pt_given_wrench(const pt_force_args *args, uint32_t i) {
    const pt_wrench *of_group = pt_find_group_load(args->group_loads, &args->now, i);
    const pt_wrench wrench = of_group != NULL ? *of_group : pt_no_wrench();
    return pt_has_external_loads(&args->now) ? pt_add_wrench(wrench, pt_external_wrench(&args->now, i))
                                             : wrench;
}

/* Adds drag and buoyancy, for a plain sphere or a clump. */
PT_SHARED pt_wrench pt_add_fluid_force(const pt_force_args *args, uint32_t i, pt_particle_state state,
                                       pt_wrench total) {
    const pt_fluid *fluid = args->fluid;
    if (fluid == NULL)
        return total;
    pt_vec3 flow = fluid->velocity;
    if (fluid->flow.at != NULL)
        flow = pt_flow_at(&fluid->flow,
                          pt_find_flow_cell(&fluid->flow, &args->space, state.place, args->now.identity[i]));
    total.force = pt_add(
        total.force, pt_fluid_force(fluid, flow, state.motion.velocity, state.place.radius, args->gravity));
    return total;
}

/* A member has its clump's. 0 in a scene with no heat. */
PT_SHARED float pt_temperature_for(const pt_force_args *args, pt_features features, uint32_t i) {
    const double *all = (const double *)args->now.fields.at[PT_TEMPERATURE];
    return pt_uses(features, PT_HEAT)
               ? (float)all[pt_uses(features, PT_CLUMPS) ? pt_whole_of(&args->now, i) : i]
               : 0.0F;
}

/* In a scene with clumps or bonds. A member has its clump's. */
PT_SHARED pt_orientation pt_orientation_for(const pt_force_args *args, pt_features features, uint32_t i) {
    const pt_orientation *all = (const pt_orientation *)args->now.fields.at[PT_ORIENTATION];
    return all[pt_uses(features, PT_CLUMPS) ? pt_whole_of(&args->now, i) : i];
}

/* From its clump's centre of mass to a member's centre; zero for a plain sphere. */
PT_SHARED pt_vec3 pt_arm_at(const pt_force_args *args, pt_features features, uint32_t i) {
    if (!pt_uses(features, PT_CLUMPS))
        return pt_zero();
    const pt_rotation link = args->now.states.rotation[i];
    return pt_arm_of(pt_member_for(args->clumps, link.tag), pt_orientation_for(args, features, i),
                     pt_linked_radius(link));
}

/* Any sphere's state, as its contacts need it. */
PT_SHARED pt_particle_state pt_load_sphere(const pt_force_args *args, pt_features features, uint32_t i) {
    const pt_particle_states states = args->now.states;
    if (!pt_uses(features, PT_CLUMPS))
        return pt_load_state(states, i);
    const pt_rotation link = states.rotation[i];
    const uint32_t whole = pt_follow_link(link, i);
    pt_particle_state state = {states.place[i], states.motion[whole], states.rotation[whole]};
    state.motion.velocity = pt_member_velocity(state, pt_arm_at(args, features, i), args->elapsed);
    state.rotation.tag = link.tag;
    return state;
}

PT_SHARED pt_bonded_sphere pt_load_bonded(const pt_force_args *args, pt_features features, uint32_t i) {
    const pt_bonded_sphere sphere = {pt_load_sphere(args, features, i),
                                     pt_orientation_for(args, features, i)};
    return sphere;
}

/* Of a sphere's volume, the share that its particle has from it. */
PT_SHARED double pt_solid_share(const pt_force_args *args, uint32_t tag) {
    return pt_is_member(tag) ? (double)pt_member_for(args->clumps, tag)->solid_share : 1.0;
}

PT_SHARED float pt_give_at(const pt_force_args *args, pt_features features, uint32_t i,
                           pt_particle_state state, pt_vec3 normal) {
    return pt_give_along(pt_member_for(args->clumps, state.rotation.tag)->give,
                         pt_orientation_for(args, features, i), state.motion, normal);
}

PT_SHARED pt_kinematics pt_kinematics_of(const pt_force_args *args, pt_features features, uint32_t i,
                                         pt_particle_state own, uint32_t j, pt_particle_state other) {
    pt_kinematics at = pt_pair_kinematics(own, other, args->unit, args->elapsed);
    if (pt_uses(features, PT_CLUMPS))
        at.inverse_mass +=
            pt_give_at(args, features, i, own, at.normal) + pt_give_at(args, features, j, other, at.normal);
    return at;
}

PT_SHARED uint32_t pt_id_in(const pt_force_args *args, pt_features features, uint32_t i) {
    return pt_uses(features, PT_CLUMPS) ? pt_id_of(&args->now, i) : args->now.identity[i].id;
}

PT_SHARED void pt_report_fault(const pt_force_args *args, pt_fault_kind kind, uint64_t id, uint32_t partner) {
    pt_atomic_min(&args->control->fault, (uint64_t)kind << (2 * PT_ID_BITS) | id << PT_ID_BITS | partner);
    pt_atomic_min(&args->control->stop_age, args->age + 1);
}

PT_SHARED uint32_t pt_law_index(uint32_t material_count, uint32_t tag_a, uint32_t tag_b) {
    return (tag_a & PT_TAG_MATERIAL) * material_count + (tag_b & PT_TAG_MATERIAL);
}

PT_SHARED pt_law pt_law_between(const pt_force_args *args, pt_features features, uint32_t tag_a,
                                uint32_t tag_b) {
    if (!pt_uses(features, PT_MANY_LAWS))
        return args->law;
    return args->laws[pt_law_index(args->material_count, tag_a, tag_b)];
}

PT_SHARED pt_law pt_law_at_wall(const pt_force_args *args, uint32_t tag, const pt_wall *wall) {
    return args->laws[pt_law_index(args->material_count, tag, wall->material)];
}

PT_SHARED bool pt_is_too_deep(pt_kinematics kinematics) {
    return kinematics.overlap > kinematics.smaller_radius;
}

PT_SHARED void pt_report_overlap(const pt_force_args *args, pt_features features, uint32_t i, uint32_t j) {
    pt_report_fault(args, PT_FAULT_OVERLAP, pt_id_in(args, features, i), pt_id_in(args, features, j));
}

/* True for every pair that may be in contact, and for just those unless a law acts across gaps. None does so
 * before the two have touched, and so have a history. */
PT_SHARED bool pt_may_touch(pt_features features, pt_place own, pt_place other, pt_vec3 unit, pt_reach reach,
                            bool has_history) {
    const float gap = pt_uses(features, PT_WET)
                          ? pt_reach_for(reach, own.radius < other.radius ? own.radius : other.radius)
                          : reach.fixed;
    if (pt_acts_across_gaps(features))
        own.radius += has_history ? gap : 0.0F;
    return pt_touching(own, other, unit);
}

/* What a sphere gets from others. */
typedef struct pt_exchange {
    pt_wrench wrench;
    float heat; /* W */
} pt_exchange;

/* To particle i from particle j, for a pair that pt_may_touch. */
PT_SHARED pt_exchange pt_pair_exchange(const pt_force_args *args, pt_features features, uint32_t i,
                                       uint32_t j, pt_history *history) {
    const pt_particle_state own = pt_load_sphere(args, features, i);
    const pt_particle_state other = pt_load_sphere(args, features, j);
    const float temperatures[2] = {pt_temperature_for(args, features, i),
                                   pt_temperature_for(args, features, j)};
    const pt_kinematics kinematics = pt_kinematics_of(args, features, i, own, j, other);
    if (pt_is_too_deep(kinematics))
        pt_report_overlap(args, features, i, j);
    const pt_law law = pt_law_between(args, features, own.rotation.tag, other.rotation.tag);
    const pt_response response = pt_contact_response(features, law, kinematics, args->elapsed, history);
    const pt_exchange exchange = {response.wrench,
                                  pt_heat_flow(response.conductance, temperatures[0], temperatures[1])};
    return exchange;
}

PT_SHARED bool pt_is_finite(pt_particle_state state) {
    const pt_vec3 velocity = state.motion.velocity;
    const pt_vec3 spin = state.rotation.spin;
    return pt_dot(velocity, velocity) + pt_dot(spin, spin) < INFINITY;
}

#endif
