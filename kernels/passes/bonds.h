/* The pass before each step, in a scene with bonds or with given forces. It leaves their sum for each
 * sphere, which the step adds to its contacts. */
#ifndef PT_PASSES_BONDS_H
#define PT_PASSES_BONDS_H

#include "kernels/passes/step.h"

#define PT_PARTED_IN_RADII 2.0F /* the gap at which a crack ends, in radii of the smaller sphere */

/* The pair is in no neighbour list, and from here on it must be in one before it can touch. */
PT_SHARED void pt_end_if_parted(const pt_step_args *args, uint32_t i, pt_bond_end *end) {
    const pt_force_args *forces = &args->forces;
    const pt_particle_state own = pt_load_state(forces->now.states, i);
    const pt_particle_state other = pt_load_state(forces->now.states, end->partner);
    const float gap = PT_PARTED_IN_RADII * fminf(own.place.radius, other.place.radius);
    const float reach = own.place.radius + other.place.radius + gap;
    if (pt_length(pt_separation(own.place, other.place, forces->unit)) <= reach)
        return;
    end->state = PT_PARTED;
    if (gap <= args->skin[pt_speed_class_of(own.rotation)] + args->skin[pt_speed_class_of(other.rotation)])
        pt_atomic_min(&forces->control->stop_age, forces->age + 1);
}

PT_SELDOM pt_wrench pt_advance_crack(const pt_step_args *args, uint32_t i, pt_bond_end *end) {
    const pt_force_args *forces = &args->forces;
    pt_contact contact;
    if (!pt_find_crack_contact(forces, i, end->partner, &end->crack, &contact)) {
        end->crack.springs = pt_springs_of(pt_no_history());
        pt_end_if_parted(args, i, end);
        return pt_no_wrench();
    }
    if (pt_is_too_deep(contact.kinematics))
        pt_report_overlap(forces, forces->features, i, end->partner);
    const pt_wrench wrench = pt_wrench_of(forces, &contact);
    end->crack.springs = pt_springs_of(pt_canonical_history(contact.law, contact.history));
    return wrench;
}

PT_SELDOM void pt_break_bond(const pt_step_args *args, uint32_t i, pt_bond_end *end) {
    const pt_arrays *now = &args->forces.now;
    if (pt_stands_for_bond(now, end))
        pt_atomic_add(&args->broken[end->law], 1);
    end->state = PT_CRACKED;
    end->crack.size =
        pt_size_to_touch(now->states.place[i], now->states.place[end->partner], args->forces.unit);
    end->crack.springs = pt_springs_of(pt_no_history());
}

/* What the kth end of the list, which is sphere i's, puts on it. */
PT_SHARED pt_added_load pt_advance_end(const pt_step_args *args, pt_features features, uint32_t i,
                                       uint32_t k) {
    const pt_arrays *now = &args->forces.now;
    pt_bond_end *end = &now->bonds.ends[k];
    const pt_bond_end given = *end;
    const pt_bonded_sphere first =
        pt_load_bonded(&args->forces, features, given.is_first ? i : given.partner);
    const pt_bonded_sphere second =
        pt_load_bonded(&args->forces, features, given.is_first ? given.partner : i);
    pt_added_load load = {pt_no_wrench(), {false}, 0.0F};
    if (given.state == PT_PARTED || pt_is_removed(first.state.place) || pt_is_removed(second.state.place))
        return load;
    if (given.state == PT_CRACKED) {
        load.wrench = pt_advance_crack(args, i, end);
        return load;
    }
    const pt_bond_response response = pt_response_at(&args->forces, given, first, second);
    if (response.breaks)
        pt_break_bond(args, i, end);
    load.wrench = response.wrench;
    load.is_held = !response.breaks;
    return load;
}

/* A member has none, since that acts on its clump. */
PT_SHARED pt_wrench pt_own_given_wrench(const pt_force_args *forces, uint32_t i) {
    return !pt_has_given_loads(forces) || pt_is_member(forces->now.states.rotation[i].tag)
               ? pt_no_wrench()
               : pt_given_wrench(forces, i);
}

#endif
