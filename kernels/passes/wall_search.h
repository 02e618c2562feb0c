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
    double radius;
    double arm[3];
    double travel[3]; /* see pt_recent_travel */
} pt_wall_approach;

PT_SHARED pt_wall_approach pt_approach_of(const pt_force_args *forces, uint32_t wall, pt_particle_state state,
                                          const double centre[3]) {
    pt_wall_approach approach;
    approach.wall = &forces->walls.at[wall];
    approach.pose = pt_pose_of(forces->walls.poses, approach.wall);
    approach.radius = (double)state.place.radius;
    pt_wall_arm(approach.wall, approach.pose, centre, approach.arm);
    pt_recent_travel(state.motion.velocity, approach.wall, approach.pose, approach.arm, forces->elapsed,
                     approach.travel);
    return approach;
}

/* Not for a sheet. */
PT_SHARED pt_contact_geometry pt_locate_face(const pt_wall_approach *approach, uint32_t face) {
    double offset[3];
    pt_to_wall_axes(approach->pose, approach->arm, offset);
    const pt_gap gap = pt_face_gap(approach->wall, face, offset);
    pt_sub3(offset, approach->travel, offset);
    return pt_geometry_of(gap, approach->radius, pt_face_gap(approach->wall, face, offset).normal);
}

/* Gives a located slot what other walls' slots need to know of it. */
PT_SHARED void pt_show_to_other_walls(const pt_wall_approach *approach, pt_wall_slot *slot) {
    slot->world_normal = pt_to_world_axes(approach->pose, slot->geometry.normal);
    slot->precedence = pt_precedence_of(approach->wall, slot->face / PT_FACES_PER_WALL);
}

/* A history passes to the contact with the nearest normal. `slots` has space for every contact. */
PT_SHARED void pt_pass_on_histories(const pt_sheet_contact *contacts, uint32_t count, pt_wall_slot *slots,
                                    uint32_t capacity) {
    pt_history inherited[PT_MOST_SHEET_CONTACTS];
    float likeness[PT_MOST_SHEET_CONTACTS];
    for (uint32_t k = 0; k < count; k++) {
        inherited[k] = pt_no_history();
        likeness[k] = PT_SAME_HISTORY_COSINE;
    }
    for (uint32_t old = 0; count > 0 && old < capacity && slots[old].spare == 0; old++) {
        const pt_vec3 normal = slots[old].geometry.normal;
        uint32_t heir = 0;
        for (uint32_t k = 1; k < count; k++)
            if (pt_dot(normal, contacts[k].geometry.normal) > pt_dot(normal, contacts[heir].geometry.normal))
                heir = k;
        const float cosine = pt_dot(normal, contacts[heir].geometry.normal);
        if (pt_has_history(slots[old].history) && cosine > likeness[heir]) {
            likeness[heir] = cosine;
            inherited[heir] = slots[old].history;
        }
    }
    for (uint32_t k = 0; k < count; k++) {
        slots[k].history = inherited[k];
        slots[k].spare = 0;
        slots[k].geometry = contacts[k].geometry;
    }
    if (count < capacity)
        slots[count].spare = (uint16_t)(capacity - count);
}

/* Returns how many bear a load, and moves those to the front. */
PT_SHARED uint32_t pt_keep_loaded(pt_sheet_contact *contacts, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t k = 0; k < count; k++)
        if (contacts[k].geometry.share > 0.0F)
            contacts[kept++] = contacts[k];
    return kept;
}

PT_SHARED void pt_locate_on_sheet(const pt_force_args *forces, const pt_wall_approach *approach, bool is_mesh,
                                  pt_wall_candidate candidate, const uint32_t *triangles, uint32_t lane) {
    const pt_wall *wall = approach->wall;
    pt_sheet_search search;
    pt_sheet_contact contacts[PT_MOST_SHEET_CONTACTS];
    search.contacts = contacts;
    search.repeat = wall->repeat;
    search.pose = approach->pose;
    memcpy(search.arm, approach->arm, sizeof search.arm);
    memcpy(search.travel, approach->travel, sizeof search.travel);
    search.listed = triangles;
    search.first = candidate.first_triangle + lane;
    search.end = candidate.end_triangle;
    search.in_reach = 0xFFFFFFFFU;
    search.radius = approach->radius;
    search.reach = search.radius + (double)forces->pull_off_distance;
    search.model = forces->features.model;
    search.adhesion = 0.0F;
    search.count = 0;
    if (pt_uses(forces->features, PT_COHESION))
        search.adhesion =
            pt_law_at_wall(forces, forces->now.states.rotation[candidate.particle].tag, wall).adhesion;
    search.seams = pt_seams_near(wall->repeat, search.arm, 2.0 * search.radius);
#define PT_FIND_CONTACTS(value, name)                                                                        \
    if (wall->shape == (value))                                                                              \
        pt_##name##_find_contacts(&wall->name, &search);
    if (is_mesh) {
        PT_MESHED_SHEETS(PT_FIND_CONTACTS)
    } else {
        PT_SMOOTH_SHEETS(PT_FIND_CONTACTS)
    }
    if (lane == 0)
        pt_pass_on_histories(contacts, pt_keep_loaded(contacts, search.count),
                             forces->now.walls.slots + candidate.first_slot,
                             candidate.end_slot - candidate.first_slot);
}

#endif
