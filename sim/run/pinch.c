/* Telling a particle that is crushed from one that is too soft.
 *
 * Its load may reach the walls through a chain of others. So any wall that presses on some particle about as
 * hard can be a jaw, and the nearer the likelier. Two jaws push against each other, and move differently. */
#include "sim/run/sim.h"

#include <stdlib.h>

#define CRUSHED_OVERLAP_IN_RADII 0.1F
#define SHARE_OF_LOAD 0.1F     /* that one contact of a jaw must bear */
#define OPPOSED_COSINE (-0.01) /* to allow for rounding at right angles */

typedef struct jaw {
    double push[3];
    pt_vec3 velocity; /* that its surface would have at the particle */
} jaw;

/* The largest normal force on the particle, or 0 unless it is pressed deep. */
static float load_on(uint32_t id, const pt_contact_force *contacts, uint32_t count) {
    float load = 0;
    for (const pt_contact_force *contact = contacts; contact < contacts + count; contact++) {
        double lever[3];
        pt_sub3(contact->point, contact->ends[contact->id == id ? 0 : 1], lever);
        if ((contact->id == id || contact->partner == (int32_t)id) &&
            contact->overlap > CRUSHED_OVERLAP_IN_RADII * pt_length(pt_narrow(lever)))
            load = fmaxf(load, contact->force);
    }
    return load;
}

/* PT_NONE for a contact with a mobile particle. Frozen ones are all in the scene's state. */
static uint32_t jaw_of(const pt_sim *sim, const pt_contact_force *contact) {
    if (contact->wall >= 0)
        return (uint32_t)contact->wall;
    const pt_state *first = &sim->scene->state;
    const uint32_t partner = pt_find_particle(first, (uint32_t)contact->partner);
    return partner != PT_NONE && first->particles[partner].frozen ? sim->scene->wall_count : PT_NONE;
}

static void sum_pushes(const pt_sim *sim, const double place[3], const pt_contact_force *contacts,
                       uint32_t count, jaw *jaws) {
    const float load = load_on(sim->engine.fault.id, contacts, count);
    for (const pt_contact_force *contact = contacts; load > 0 && contact < contacts + count; contact++) {
        const uint32_t index = contact->force >= SHARE_OF_LOAD * load ? jaw_of(sim, contact) : PT_NONE;
        double way[3];
        pt_sub3(contact->point, place, way);
        const double weight = 1 / (sqrt(pt_dot3(way, way)) + contact->overlap);
        for (int axis = 0; index != PT_NONE && axis < 3; axis++)
            jaws[index].push[axis] += weight * contact->normal_force[axis];
    }
}

/* Only for telling whether two walls move as one, so a belt's axis can stand for its motion. */
static pt_vec3 velocity_at(const pt_walls *walls, uint32_t index, const double place[3]) {
    const pt_wall *wall = &walls->at[index];
    const pt_pose *pose = pt_pose_of(walls->poses, wall);
    if (pose == NULL)
        return pt_zero();
    double arm[3];
    pt_wall_arm(wall, pose, place, arm);
    return pt_add(pt_add(pose->velocity, pt_add(pose->belt, pose->belt_axis)),
                  pt_cross(pose->spin, pt_narrow(arm)));
}

/* How hard two push against each other, or 0 if they move as one, as the parts of a drum do. */
static double grip_of(const jaw *a, const jaw *b) {
    const double product = pt_dot3(a->push, b->push);
    const bool is_opposed =
        product < OPPOSED_COSINE * sqrt(pt_dot3(a->push, a->push) * pt_dot3(b->push, b->push));
    const bool moves = pt_length(pt_sub(a->velocity, b->velocity)) > 1e-3F * pt_length(a->velocity);
    return is_opposed && moves ? -product : 0;
}

static bool choose_jaws(const jaw *jaws, uint32_t count, uint32_t chosen[2]) {
    double hardest = 0;
    for (uint32_t a = 0; a < count; a++) {
        for (uint32_t b = a + 1; b < count && pt_dot3(jaws[a].push, jaws[a].push) > 0; b++) {
            if (grip_of(&jaws[a], &jaws[b]) > hardest) {
                hardest = grip_of(&jaws[a], &jaws[b]);
                chosen[0] = a;
                chosen[1] = b;
            }
        }
    }
    return hardest > 0;
}

bool pt_find_pinch(pt_sim *sim, const double place[3], uint32_t jaws[2]) {
    if (sim->scene->model.track_count == 0)
        return false;
    const pt_walls walls = pt_engine_walls(&sim->engine);
    pt_contact_record *records = NULL;
    uint32_t count = 0;
    pt_contact_force *contacts =
        pt_download_pinch(&sim->engine, &records, &count) ? pt_order_contacts(records, count) : NULL;
    jaw *all = contacts != NULL ? calloc(walls.count + 1, sizeof *all) : NULL;
    if (all != NULL) {
        sum_pushes(sim, place, contacts, count, all);
        for (uint32_t k = 0; k < walls.count; k++)
            all[k].velocity = velocity_at(&walls, k, place);
    }
    const bool found = all != NULL && choose_jaws(all, walls.count + 1, jaws);
    free(all);
    free(contacts);
    free(records);
    return found;
}
