/* Finds a particle's contacts with a sheet, before the forces of each step. A history passes to the contact
 * with the nearest normal. Running this twice at one step changes nothing. */
#ifndef PT_SHEET_SEARCH_H
#define PT_SHEET_SEARCH_H

#include "kernels/passes/forces.h"

#define PT_SAME_HISTORY_COSINE 0.8F

/* `slots` has space for every contact. */
PT_SHARED void pt_pass_on_histories(const pt_sheet_search *search, pt_wall_slot *slots, uint32_t capacity) {
    pt_history inherited[PT_MOST_SHEET_CONTACTS];
    float likeness[PT_MOST_SHEET_CONTACTS];
    for (uint32_t k = 0; k < search->count; k++) {
        inherited[k] = pt_no_history();
        likeness[k] = PT_SAME_HISTORY_COSINE;
    }
    for (uint32_t old = 0; search->count > 0 && old < capacity && slots[old].spare == 0; old++) {
        const pt_vec3 normal = slots[old].normal;
        uint32_t heir = 0;
        for (uint32_t k = 1; k < search->count; k++)
            heir =
                pt_dot(normal, search->gaps[k].normal) > pt_dot(normal, search->gaps[heir].normal) ? k : heir;
        if (pt_has_history(slots[old].history) &&
            pt_dot(normal, search->gaps[heir].normal) > likeness[heir]) {
            likeness[heir] = pt_dot(normal, search->gaps[heir].normal);
            inherited[heir] = slots[old].history;
        }
    }
    for (uint32_t k = 0; k < search->count; k++) {
        slots[k].history = inherited[k];
        slots[k].spare = 0;
        slots[k].normal = search->gaps[k].normal;
        slots[k].overlap = (float)(search->radius - search->gaps[k].distance);
        slots[k].curvature = search->gaps[k].curvature;
        slots[k].image = search->gaps[k].image;
    }
    if (search->count < capacity)
        slots[search->count].spare = capacity - search->count;
}

PT_SHARED void pt_locate_contacts(const pt_force_args *forces, bool is_mesh, pt_wall_candidate candidate,
                                  const uint32_t *triangles, uint32_t lane) {
    const pt_place place = forces->now.states.place[candidate.particle];
    const pt_wall *wall = &forces->walls.at[candidate.wall];
    pt_sheet_search search;
    pt_gap gaps[PT_MOST_SHEET_CONTACTS];
    double centre[3];
    search.gaps = gaps;
    search.repeat = wall->repeat;
    search.pose = pt_pose_of(forces->walls.poses, wall);
    search.listed = triangles;
    search.first = candidate.first_triangle + lane;
    search.end = candidate.end_triangle;
    search.in_reach = 0xFFFFFFFFU;
    search.radius = (double)place.radius;
    search.reach = search.radius + (double)forces->pull_off_distance;
    search.adhesion = 0.0F;
    search.count = 0;
    if (pt_uses(forces->features, PT_COHESION))
        search.adhesion =
            pt_law_at_wall(forces, forces->now.states.rotation[candidate.particle].tag, wall).adhesion;
    pt_centre(&forces->space, place, forces->now.identity[candidate.particle], centre);
    pt_wall_arm(wall, search.pose, centre, search.arm);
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
        pt_pass_on_histories(&search, forces->now.walls.slots + candidate.first_slot,
                             candidate.end_slot - candidate.first_slot);
}

#endif
