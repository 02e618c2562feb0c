/* Locates a particle's contacts with a wall, before the forces of each step. Running this twice at one step
 * changes nothing. */
#ifndef PT_WALL_SEARCH_H
#define PT_WALL_SEARCH_H

#include "kernels/passes/forces.h"

#define PT_SAME_HISTORY_COSINE 0.8F

/* A particle beside the nearest copy of a wall. */
typedef struct pt_wall_approach {
    const pt_wall *wall;
    const pt_pose *pose;
    const pt_law *law;
    pt_features features;
    float radius, inverse_mass;
    double arm[3];
    double velocity[3]; /* of the centre, seen from the wall in its own axes */
    double half_step;
} pt_wall_approach;

PT_SHARED pt_wall_approach pt_approach_of(const pt_force_args *forces, pt_features features, uint32_t index,
                                          pt_particle_state state, const double centre[3]) {
    const pt_wall *wall = &forces->walls.at[index];
    const pt_pose *pose = pt_pose_of(forces->walls.poses, wall);
    pt_wall_approach approach;
    approach.features = features;
    approach.wall = wall;
    approach.pose = pose;
    approach.law = &forces->laws[pt_law_index(forces->material_count, state.rotation.tag, wall->material)];
    approach.radius = state.place.radius;
    approach.inverse_mass = state.motion.inverse_mass;
    approach.half_step = 0.5 * (double)forces->elapsed;
    pt_wall_arm(wall, pose, centre, approach.arm);
    const pt_vec3 carried =
        pose != NULL ? pt_add(pose->velocity, pt_cross(pose->spin, pt_narrow(approach.arm))) : pt_zero();
    const pt_vec3 relative = pt_sub(state.motion.velocity, carried);
    const double world[3] = {relative.x, relative.y, relative.z};
    pt_to_wall_axes(pose, world, approach.velocity);
    return approach;
}

/* Not for a sheet. */
PT_SHARED pt_contact_geometry pt_locate_face(const pt_wall_approach *approach, uint32_t face) {
    double offset[3];
    pt_to_wall_axes(approach->pose, approach->arm, offset);
    const pt_gap gap = pt_face_gap(approach->wall, face, offset);
    pt_scale_add3(approach->velocity, -approach->half_step, offset, offset);
    return pt_geometry_of(gap, (double)approach->radius, pt_face_gap(approach->wall, face, offset).normal);
}

/* Gives a located slot what other walls' slots need to know of it. */
PT_SHARED void pt_show_to_other_walls(const pt_wall_approach *approach, pt_wall_slot *slot) {
    const pt_loading loading = approach->features.loading;
    slot->world_normal = pt_to_world_axes(approach->pose, slot->geometry.normal);
    slot->moves = approach->pose != NULL;
    slot->is_on_mesh = pt_has_triangles(approach->wall->shape);
    slot->stiffness =
        approach->law->normal_stiffness *
        pt_stiffening(loading, pt_radius_against(approach->wall, slot->geometry.curvature, approach->radius),
                      1.0F);
    slot->flush_halvings =
        pt_flush_halvings(loading, slot->stiffness, approach->radius, approach->inverse_mass) &
        PT_MOST_HALVINGS;
    slot->spans_gap = pt_uses(approach->features, PT_WET) && slot->geometry.overlap <= 0.0F &&
                      pt_has_bridge(*approach->law, approach->radius, slot->geometry.overlap, slot->history);
}

/* A history passes to the contact with the nearest normal. Those from `loaded` on take none. `slots` has
 * space for all. */
PT_SHARED void pt_pass_on_histories(const pt_sheet_contact *contacts, uint32_t loaded, uint32_t count,
                                    pt_wall_slot *slots, uint32_t capacity) {
    pt_history inherited[PT_MOST_SHEET_CONTACTS];
    float likeness[PT_MOST_SHEET_CONTACTS];
    for (uint32_t k = 0; k < loaded; k++) {
        inherited[k] = pt_no_history();
        likeness[k] = PT_SAME_HISTORY_COSINE;
    }
    for (uint32_t old = 0; loaded > 0 && old < capacity && slots[old].spare == 0; old++) {
        const pt_vec3 normal = slots[old].geometry.normal;
        uint32_t heir = 0;
        for (uint32_t k = 1; k < loaded; k++)
            if (pt_dot(normal, contacts[k].geometry.normal) > pt_dot(normal, contacts[heir].geometry.normal))
                heir = k;
        const float cosine = pt_dot(normal, contacts[heir].geometry.normal);
        if (pt_has_history(slots[old].history) && cosine > likeness[heir]) {
            likeness[heir] = cosine;
            inherited[heir] = slots[old].history;
        }
    }
    for (uint32_t k = 0; k < count; k++) {
        slots[k].history = k < loaded ? inherited[k] : pt_no_history();
        slots[k].spare = 0;
        slots[k].is_one_of_several = count > 1;
        slots[k].is_unloaded = k >= loaded;
        slots[k].geometry = contacts[k].geometry;
    }
    if (count < capacity)
        slots[count].spare = (uint8_t)(capacity - count);
}

/* How far the centre moves in the time c_n / k_n, by which a contact's force leads its overlap. */
PT_SHARED pt_vec3 pt_viscous_lead(const pt_wall_approach *approach, const pt_sharing *found) {
    const pt_law *law = approach->law;
    float depth = 0.0F;
    for (uint32_t k = 0; k < found->count; k++)
        depth = fmaxf(depth, found->contacts[k].geometry.overlap + found->pull_off_distance);
    const float seconds =
        pt_inverse_root(law->normal_stiffness * pt_stiffening(found->loading, approach->radius, depth) *
                        approach->inverse_mass);
    return pt_scale(pt_narrow(approach->velocity),
                    fmaf(law->damping_rate, seconds, law->damping_ratio) * seconds);
}

PT_SHARED void pt_locate_on_sheet(const pt_force_args *forces, const pt_wall_approach *approach, bool is_mesh,
                                  bool is_only_wall, pt_wall_candidate candidate, const uint32_t *triangles,
                                  uint32_t lane) {
    const pt_wall *wall = approach->wall;
    pt_sheet_contact contacts[PT_MOST_SHEET_CONTACTS];
    const pt_sharing none = {contacts,
                             0,
                             approach->features.loading,
                             approach->radius,
                             forces->pull_off_distance,
                             PT_LEAST_REACH_SQUARED};
    pt_sheet_search search;
    search.found = none;
    search.repeat = wall->repeat;
    search.pose = approach->pose;
    for (int axis = 0; axis < 3; axis++) {
        search.arm[axis] = approach->arm[axis];
        search.travel[axis] = approach->velocity[axis] * approach->half_step;
    }
    search.listed = triangles;
    search.first = candidate.first_triangle + lane;
    search.end = candidate.end_triangle;
    search.in_reach = 0xFFFFFFFFU;
    search.radius = (double)approach->radius;
    search.reach = search.radius + fmax(PT_FLUSH_IN_RADII * search.radius,
                                        (double)pt_reach_for(forces->reach, approach->radius));
    search.rupture_gap =
        pt_uses(approach->features, PT_WET) ? pt_rupture_gap(*approach->law, approach->radius) : 0.0F;
    search.adhesion = approach->law->adhesion;
    search.seams = pt_seams_near(wall->repeat, search.arm, 2.0 * search.radius);
#define PT_FIND_CONTACTS(value, name)                                                                        \
    if (wall->shape == (value))                                                                              \
        pt_##name##_find_contacts(&wall->name, &search);
    const bool wants_unloaded = is_mesh && !is_only_wall;
    const bool is_wet = search.rupture_gap > 0.0F;
    for (search.seeks_bridges = false;; search.seeks_bridges = true) {
        if (is_mesh) {
            PT_MESHED_SHEETS(PT_FIND_CONTACTS)
        } else {
            PT_SMOOTH_SHEETS(PT_FIND_CONTACTS)
        }
        if (lane != 0 && !wants_unloaded && !is_wet)
            return;
        if (search.found.count > 1 && !search.seeks_bridges) {
            search.found.count = pt_settle_shares(search.found, pt_viscous_lead(approach, &search.found));
            search.in_reach = 0xFFFFFFFFU; /* a contact that was dropped no longer hides its triangles */
        }
        if (search.seeks_bridges || !is_wet || search.found.count == 0)
            break;
    }
    const uint32_t loaded = search.found.count;
#define PT_FIND_UNLOADED(value, name)                                                                        \
    if (wall->shape == (value))                                                                              \
        pt_##name##_find_unloaded(&wall->name, &search);
    if (wants_unloaded) {
        PT_MESHED_SHEETS(PT_FIND_UNLOADED)
    }
    if (lane == 0)
        pt_pass_on_histories(contacts, loaded, search.found.count,
                             forces->now.walls.slots + candidate.first_slot,
                             candidate.end_slot - candidate.first_slot);
}

#endif
