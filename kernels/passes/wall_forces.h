/* The pass before each step: the force of each wall on each particle near it. Few particles are, so the step
 * would do this work with most of its lanes idle. It only adds up what is left here in the slots. */
#ifndef PT_WALL_FORCES_H
#define PT_WALL_FORCES_H

#include "kernels/passes/wall_search.h"
#include "kernels/passes/wall_sums.h"
#include "kernels/physics/wear.h"

typedef struct pt_wall_args {
    pt_force_args forces;
    const pt_wall_candidate *candidates;
    const uint32_t *triangles; /* NULL without meshes */
    bool only_locates;         /* for an observation, which must advance no history and no sum */
    bool has_drives;           /* some wall has a driver or a belt's axis, or there are clumps */
    pt_wall_sums sums;
    const pt_pose *next_poses;
    float dt;
} pt_wall_args;

/* A particle beside a wall, as the pass goes through its slots. */
typedef struct pt_wall_visit {
    uint32_t candidate, particle, wall;
    bool is_only_wall, drives;
    pt_particle_state state;
    double centre[3];
    pt_wall_approach approach;
    const pt_map *map; /* or NULL */
} pt_wall_visit;

PT_SHARED void pt_sum_contact(const pt_wall_args *args, const pt_wall_visit *visit, uint32_t k,
                              const pt_wall_slot *slot, const pt_contact *contact, pt_response response) {
    const pt_wall_sums *sums = &args->sums;
    const pt_load load = pt_load_on_wall(&args->forces, visit->drives, args->next_poses, slot, visit->centre,
                                         visit->approach.radius, response.wrench);
    pt_sum_load(&sums->loads, visit->candidate, visit->wall, load, 1.0F);
    if (!visit->is_only_wall)
        sums->added_loads[k] = load;
    if (visit->drives && visit->approach.wall->is_gauged)
        pt_sum_load(&sums->loads, visit->candidate,
                    pt_gauge_row(&args->forces.walls, visit->approach.wall->driver),
                    pt_gauge_of(visit->approach.features.loading, contact, response.model), contact->share);
    if (visit->map == NULL)
        return;
    const float work = pt_sliding_work(visit->approach.features.loading, contact->law, contact->kinematics,
                                       response.model, args->forces.elapsed);
    const pt_map_entry entry = {pt_cell_of_contact(visit->map, &visit->approach, slot),
                                pt_impulse_on_wall(visit->approach.pose, response.wrench.force, args->dt),
                                slot->geometry.normal,
                                contact->share * work,
                                -contact->kinematics.normal_speed,
                                contact->kinematics.inverse_mass};
    pt_sum_map_entry(&args->forces, visit->map, entry, 1.0F, 1.0F);
    if (!visit->is_only_wall || sums->corrects_impacts)
        sums->added_entries[k] = entry;
}

PT_SHARED void pt_evaluate_slot(const pt_wall_args *args, const pt_wall_visit *visit, uint32_t k) {
    const pt_force_args *forces = &args->forces;
    const pt_features features = visit->approach.features;
    pt_wall_slot *slot = &forces->now.walls.slots[k];
    const pt_wall_slot located = *slot; /* which the stores below would make a GPU load again */
    pt_contact contact;
    if (!pt_find_wall_contact(forces, features, visit->drives, visit->particle, visit->state, visit->centre,
                              &located, &contact)) {
        slot->wrench = pt_no_wrench();
        if (pt_uses(features, PT_HEAT))
            slot->conductance = 0.0F;
        slot->history = pt_no_history();
        return;
    }
    const pt_response response = pt_response_of(forces, features, &contact);
    slot->wrench = response.wrench;
    if (pt_uses(features, PT_HEAT))
        slot->conductance = response.conductance;
    slot->history = pt_canonical_history(contact.law, contact.history);
    if (!pt_is_idle(response.wrench))
        pt_sum_contact(args, visit, k, &located, &contact, response);
}

/* With meshes, each lane of a candidate's team calls this. */
PT_SHARED void pt_wall_forces(const pt_wall_args *args, pt_features features, bool meshes, bool maps,
                              bool drives, uint32_t index, uint32_t lane) {
    const pt_force_args *forces = &args->forces;
    const pt_wall_candidate candidate = args->candidates[index];
    pt_wall_visit visit;
    visit.state = drives ? pt_load_sphere(forces, features, candidate.particle)
                         : pt_load_state(forces->now.states, candidate.particle);
    if (forces->age >= forces->control->stop_age || pt_is_removed(visit.state.place))
        return;
    const pt_wall_list list = forces->now.walls;
    visit.drives = drives;
    visit.candidate = index;
    visit.particle = candidate.particle;
    visit.wall = candidate.wall;
    visit.is_only_wall = candidate.first_slot == list.start[candidate.particle] &&
                         candidate.end_slot == list.start[candidate.particle + 1];
    pt_centre(&forces->space, visit.state.place, forces->now.identity[candidate.particle], visit.centre);
    visit.approach = pt_approach_of(forces, features, candidate.wall, visit.state, visit.centre);
    const pt_wall_approach *approach = &visit.approach;
    visit.map = maps ? pt_map_of(args->sums.maps, &forces->walls, approach->wall) : NULL;
    const pt_wall_shape shape = approach->wall->shape;
    if (meshes && candidate.first_triangle < candidate.end_triangle)
        pt_locate_on_sheet(forces, approach, true, visit.is_only_wall, candidate, args->triangles, lane);
    else if (lane == 0 && pt_is_sheet(shape) && !pt_has_triangles(shape))
        pt_locate_on_sheet(forces, approach, false, visit.is_only_wall, candidate, NULL, 0);
    for (uint32_t k = candidate.first_slot; lane == 0 && pt_reach_used_slot(list, &k, candidate.end_slot);
         k++) {
        pt_wall_slot *slot = &list.slots[k];
        if (!pt_is_sheet(shape))
            slot->geometry = pt_locate_face(approach, slot->face % PT_FACES_PER_WALL);
        if (!visit.is_only_wall)
            pt_show_to_other_walls(approach, slot);
        if (!args->only_locates)
            pt_evaluate_slot(args, &visit, k);
    }
}

#endif
