/* A rebuild's passes for walls: the faces and triangles near each particle, with their histories. */
#ifndef PT_WALL_LISTS_H
#define PT_WALL_LISTS_H

#include "kernels/passes/rebuild_args.h"

#define PT_DEEP_CUT_IN_RADII 0.2
#define PT_FIRST_BLOCK 16U /* triangles; a particle that needs more moves to a block twice as long */

/* One particle, before a rebuild and after it. */
typedef struct pt_listed_particle {
    uint32_t index;
    double centre[3], radius;
    double reach; /* walls that are nearer to its centre are listed */
    pt_wall_list old;
    uint32_t old_first, old_end;
} pt_listed_particle;

PT_SHARED pt_listed_particle pt_particle_to_list(const pt_rebuild_args *args, uint32_t i) {
    const pt_place place = args->fresh.states.place[i];
    const pt_identity identity = args->fresh.identity[i];
    const uint32_t was = args->old_index[i];
    const uint32_t speed_class = pt_speed_class_of(args->fresh.states.rotation[i]);
    const pt_vec3 lead = pt_lead_of(args, args->fresh.states.motion[i], speed_class);
    const float gap = args->skin[speed_class] + pt_reach_for(args->reach, place.radius);
    const double margin = (double)(gap + sqrtf(pt_dot(lead, lead))) + args->wall_displacement;
    pt_listed_particle particle = {i,
                                   {0.0, 0.0, 0.0},
                                   (double)place.radius,
                                   (1.0 + PT_FLUSH_IN_RADII) * (double)place.radius + margin,
                                   args->old.walls,
                                   0,
                                   0};
    pt_centre(&args->space, place, identity, particle.centre);
    if (was < args->listed_before) {
        particle.old_first = args->old.walls.start[was];
        particle.old_end = args->old.walls.start[was + 1];
    }
    return particle;
}

/* As pt_seams_near, and three more bits for the opposite seams, which a wide skin reaches in a short period.
 */
PT_SHARED uint32_t pt_listed_seams(const pt_wall *wall, const double arm[3], double reach) {
    uint32_t seams = pt_seams_near(wall->repeat, arm, reach);
    for (int axis = 0; axis < 3; axis++)
        seams |=
            wall->repeat[axis] > 0.0 && reach > 0.5 * wall->repeat[axis] + fabs(arm[axis]) ? 8U << axis : 0U;
    return seams;
}

PT_SHARED void pt_listed_offset(const pt_wall *wall, const pt_pose *pose, const double arm[3], uint32_t image,
                                double offset[3]) {
    double shifted[3];
    for (int axis = 0; axis < 3; axis++)
        shifted[axis] = (image & 8U << axis) == 0 ? arm[axis]
                        : arm[axis] > 0.0         ? arm[axis] + wall->repeat[axis]
                                                  : arm[axis] - wall->repeat[axis];
    pt_image_offset(wall->repeat, pose, shifted, image, offset);
}

/* The most contacts that a particle can have while it moves less than `reach` minus its radius. */
PT_SHARED uint32_t pt_count_contacts_near(const pt_wall *wall, const pt_pose *pose, const double centre[3],
                                          double reach) {
    double arm[3];
    pt_wall_arm(wall, pose, centre, arm);
    const uint32_t seams = pt_listed_seams(wall, arm, reach);
    uint32_t count = 0;
    for (uint32_t image = 0; image != PT_NO_IMAGE; image = pt_next_image(image, seams)) {
        double offset[3];
        pt_listed_offset(wall, pose, arm, image, offset);
        count += pt_most_contacts(wall, offset, reach);
    }
    return count;
}

/* Moves a candidate's triangles to a new block. False if the buffer is full. */
PT_SHARED bool pt_take_block(const pt_rebuild_args *args, pt_wall_candidate *candidate, uint32_t length) {
    const uint64_t first = pt_atomic_add(&args->report->walls.triangles, length);
    if (first + length > args->capacity.triangles)
        return false;
    const uint32_t count = candidate->end_triangle - candidate->first_triangle;
    for (uint32_t k = 0; k < count; k++)
        args->triangles[first + k] = args->triangles[candidate->first_triangle + k];
    candidate->first_triangle = (uint32_t)first;
    candidate->end_triangle = (uint32_t)first + count;
    return true;
}

/* Returns how many there are. One near two images comes twice. */
PT_SHARED uint32_t pt_list_triangles(const pt_rebuild_args *args, const pt_wall *wall,
                                     const pt_listed_particle *particle, pt_wall_candidate *candidate) {
    const pt_pose *pose = pt_pose_of(args->walls.poses, wall);
    double arm[3];
    pt_wall_arm(wall, pose, particle->centre, arm);
    const uint32_t seams = pt_listed_seams(wall, arm, particle->radius + particle->reach);
    uint32_t count = 0;
    uint32_t block = 0;
    bool fits = false;
    for (uint32_t image = 0; image != PT_NO_IMAGE; image = pt_next_image(image, seams)) {
        double offset[3];
        pt_mesh_walk walk = {0, 0, 0};
        uint32_t triangle;
        pt_listed_offset(wall, pose, arm, image, offset);
        for (; pt_next_triangle(&wall->mesh, &walk, offset, particle->reach, &triangle); count++) {
            if (count == block) {
                block = count > 0 ? 2 * count : PT_FIRST_BLOCK;
                fits = pt_take_block(args, candidate, block);
            }
            if (fits)
                args->triangles[candidate->end_triangle++] = triangle;
        }
    }
    return count;
}

/* Counts the old contacts with a face that have a history, and copies them unless `to` is NULL. */
PT_SHARED uint32_t pt_carry_face(const pt_listed_particle *particle, uint32_t face, pt_wall_slot *to) {
    uint32_t count = 0;
    for (uint32_t slot = particle->old_first; pt_reach_used_slot(particle->old, &slot, particle->old_end);
         slot++) {
        const pt_wall_slot *contact = &particle->old.slots[slot];
        if (contact->face != face || !pt_has_history(contact->history))
            continue;
        if (to != NULL)
            to[count] = *contact;
        count++;
    }
    return count;
}

/* `parts` counts the triangles or sides in reach, each of which gives at most one contact. Old histories all
 * stay until they have been passed on. */
PT_SHARED uint32_t pt_sheet_slots(const pt_listed_particle *particle, uint32_t wall, uint32_t parts) {
    const uint32_t old = parts > 0 ? pt_carry_face(particle, wall * PT_FACES_PER_WALL, NULL) : 0;
    const uint32_t wanted = pt_least(parts, PT_MOST_SHEET_CONTACTS);
    return old > wanted ? old : wanted;
}

PT_SHARED uint32_t pt_slots_needed(const pt_rebuild_args *args, const pt_listed_particle *particle,
                                   pt_wall_candidate *candidate) {
    const pt_walls *walls = &args->walls;
    const pt_wall *wall = &walls->at[candidate->wall];
    if (!pt_is_sheet(wall->shape))
        return pt_count_bits(pt_present_faces(walls, candidate->wall, particle->centre, particle->reach));
    if (!pt_is_during(walls->time, wall->from, wall->until))
        return 0;
    const uint32_t parts =
        pt_has_triangles(wall->shape)
            ? pt_list_triangles(args, wall, particle, candidate)
            : pt_count_contacts_near(wall, pt_pose_of(walls->poses, wall), particle->centre, particle->reach);
    return pt_sheet_slots(particle, candidate->wall, parts);
}

/* Reports a particle that a new wall cuts deep into, or buries. */
PT_SHARED void pt_check_new_wall(const pt_rebuild_args *args, const pt_listed_particle *particle,
                                 uint32_t wall) {
    const bool has_appeared = args->walls.at[wall].from > args->appeared_after;
    const double reach = (1.0 - PT_DEEP_CUT_IN_RADII) * particle->radius;
    if (!(has_appeared || (args->is_first && !args->walls.at[wall].is_stored)) ||
        pt_present_faces(&args->walls, wall, particle->centre, reach) == 0)
        return;
    const uint64_t pair = (uint64_t)pt_id_of(&args->fresh, particle->index) << 32 | wall;
    pt_atomic_min(&args->control->cut, pair);
    if (has_appeared && !pt_is_sheet(args->walls.at[wall].shape) &&
        pt_present_faces(&args->walls, wall, particle->centre, 0.0) != 0)
        pt_atomic_min(&args->control->buried, pair);
}

/* Counts the slots that a particle needs. Its candidates number theirs from 0, until pt_list_walls. */
PT_SHARED void pt_find_walls(const pt_rebuild_args *args, uint32_t i) {
    const pt_listed_particle particle = pt_particle_to_list(args, i);
    const uint32_t wall_count = pt_is_mobile(args->fresh.states.motion[i]) ? args->walls.count : 0;
    uint32_t slots = 0;
    for (uint32_t k = 0; k < wall_count; k++) {
        pt_wall_candidate candidate = {i, k, 0, 0, slots, slots};
        slots += pt_slots_needed(args, &particle, &candidate);
        candidate.end_slot = slots;
        if (slots == candidate.first_slot)
            continue;
        const uint64_t at = pt_atomic_add(&args->report->walls.candidates, 1);
        if (at < args->capacity.candidates)
            args->candidates[at] = candidate;
        pt_check_new_wall(args, &particle, k);
    }
    args->fresh.walls.start[i] = slots;
    if (slots > 0)
        args->fresh.states.rotation[i].tag |= PT_TAG_NEAR_WALL;
}

PT_SHARED void pt_open_slots(const pt_listed_particle *particle, uint32_t face, pt_wall_slot *slots,
                             uint32_t count, bool of_sheet) {
    for (uint32_t k = pt_carry_face(particle, face, slots); k < count; k++) {
        pt_wall_slot blank;
        memset(&blank, 0, sizeof blank);
        blank.face = (uint16_t)face;
        blank.spare = (uint8_t)(of_sheet ? count - k : 0);
        slots[k] = blank;
    }
}

PT_SHARED void pt_list_walls(const pt_rebuild_args *args, uint32_t index) {
    pt_wall_candidate *candidate = &args->candidates[index];
    const pt_listed_particle particle = pt_particle_to_list(args, candidate->particle);
    const uint32_t first_face = candidate->wall * PT_FACES_PER_WALL;
    candidate->first_slot += args->fresh.walls.start[candidate->particle];
    candidate->end_slot += args->fresh.walls.start[candidate->particle];
    pt_wall_slot *slots = args->fresh.walls.slots + candidate->first_slot;
    if (pt_is_sheet(args->walls.at[candidate->wall].shape)) {
        pt_open_slots(&particle, first_face, slots, candidate->end_slot - candidate->first_slot, true);
        return;
    }
    for (uint32_t faces = pt_present_faces(&args->walls, candidate->wall, particle.centre, particle.reach);
         faces != 0; faces &= faces - 1)
        pt_open_slots(&particle, first_face + pt_lowest_bit(faces), slots++, 1, false);
}

#endif
