/* One step. A back end sums each particle's pair contacts in list order, then calls pt_finish_step. */
#ifndef PT_STEP_H
#define PT_STEP_H

#include "kernels/passes/anchor.h"
#include "kernels/passes/forces.h"

typedef struct pt_step_args {
    pt_force_args forces;
    pt_bodies next;
    pt_vec3 *next_shear; /* the bits that index it are updated in place */
    pt_wall_contact *next_wall_contact;
    const uint32_t *anchor;
    pt_leash leash;
    pt_vec3 units_per_speed;
    float kick; /* s: from the middle of the last step to the middle of this one */
    float dt;
} pt_step_args;

PT_SHARED pt_wrench pt_add_walls(const pt_step_args *args, pt_features features, uint32_t i, pt_body body,
                                 pt_wrench total) {
    const pt_force_args *forces = &args->forces;
    const pt_wall_list list = forces->now.walls;
    double centre[3];
    pt_centre(&forces->space, body.place, forces->now.identity[i], centre);
    for (uint32_t slot = list.start[i]; slot < list.start[i + 1]; slot++) {
        pt_wall_contact contact = list.contact[slot];
        pt_vec3 normal;
        pt_wrench wrench;
        if (pt_wall_wrench(forces, features, body, centre, &contact, &normal, &wrench))
            total = pt_add_wrench(total, wrench);
        args->next_wall_contact[slot] = contact;
    }
    return total;
}

/* No stride is longer than a radius, so a wall that a centre crosses was touching it, and is listed. */
PT_SHARED void pt_guard_walls(const pt_step_args *args, uint32_t i, pt_place from, pt_place to) {
    const pt_force_args *forces = &args->forces;
    const pt_wall_list list = forces->now.walls;
    double centre[3];
    pt_centre(&forces->space, from, forces->now.identity[i], centre);
    for (uint32_t slot = list.start[i]; slot < list.start[i + 1]; slot++) {
        const uint32_t face = list.contact[slot].face;
        const pt_wall *wall = &forces->walls[face / PT_FACES_PER_WALL];
        double offset[3];
        pt_vec3 normal;
        pt_wall_offset(wall, centre, offset);
        if (pt_face_distance(wall, face % PT_FACES_PER_WALL, offset, &normal) >= (double)from.radius)
            continue;
        const pt_vec3 retreat = pt_scale(wall->velocity, -args->dt);
        double stride[3] = {retreat.x, retreat.y, retreat.z};
        for (int axis = 0; axis < 3; axis++)
            stride[axis] += (double)(int32_t)(to.low[axis] - from.low[axis]) * forces->space.unit[axis];
        if (pt_crosses_face(wall, face % PT_FACES_PER_WALL, offset, stride))
            pt_report_fault(forces, PT_FAULT_THROUGH_WALL, i, face / PT_FACES_PER_WALL);
    }
}

/* It is inert at once, and the next rebuild drops it. */
PT_SHARED void pt_remove_if_outside(const pt_force_args *forces, uint32_t i, pt_body *body) {
    const pt_identity identity = forces->now.identity[i];
    int64_t whole[3];
    pt_whole_position(&forces->space, body->place, identity, whole);
    if (!pt_near_edge(&forces->space, whole, 0.0))
        return;
    body->place.radius = NAN;
    body->motion.inverse_mass = 0.0F;
    pt_atomic_add(&forces->control->lost, 1);
    pt_atomic_min(&forces->control->first_lost, (uint64_t)forces->age << 32 | identity.id);
}

PT_SHARED float pt_stride_squared(const pt_step_args *args, pt_body body) {
    return pt_dot(body.motion.velocity, body.motion.velocity) * (args->dt * args->dt);
}

PT_SHARED bool pt_is_sound(pt_body body, float stride_squared) {
    return pt_is_finite(body) & (stride_squared <= body.place.radius * body.place.radius);
}

/* What pt_finish_step comes to for a mobile particle that is near no wall or edge, has no fault and keeps its
 * list. False for any other, whose `body` is then not to be used. It has no side effect, so it suits vectors.
 */
PT_SHARED bool pt_step_plainly(const pt_step_args *args, pt_body *body, uint32_t anchor, pt_wrench total) {
    pt_kick(body, total, args->forces.gravity, args->kick, args->forces.dither);
    const float stride_squared = pt_stride_squared(args, *body);
    const bool sound = pt_is_sound(*body, stride_squared);
    if (!sound) /* its stride might not fit an integer */
        body->motion.velocity = pt_zero();
    pt_drift(body, args->units_per_speed, args->forces.dither);
    const bool strayed = pt_has_strayed(&args->leash, body->place, anchor, stride_squared);
    return sound & !strayed & pt_is_mobile(body->motion) & ((body->rotation.tag & ~PT_TAG_MATERIAL) == 0);
}

PT_SHARED void pt_finish_step(const pt_step_args *args, pt_features features, uint32_t i, pt_body body,
                              uint32_t anchor, pt_wrench total) {
    const pt_force_args *forces = &args->forces;
    if (pt_is_mobile(body.motion)) {
        const bool near_wall = features.walls && (body.rotation.tag & PT_TAG_NEAR_WALL) != 0;
        if (near_wall)
            total = pt_add_walls(args, features, i, body, total);
        pt_kick(&body, total, forces->gravity, args->kick, forces->dither);

        const float stride_squared = pt_stride_squared(args, body);
        if (!pt_is_sound(body, stride_squared)) {
            pt_report_fault(forces, pt_is_finite(body) ? PT_FAULT_TOO_FAST : PT_FAULT_NOT_FINITE, i, 0);
            return;
        }

        const pt_place from = body.place;
        pt_drift(&body, args->units_per_speed, forces->dither);
        if (near_wall)
            pt_guard_walls(args, i, from, body.place);
        const bool strayed = pt_has_strayed(&args->leash, body.place, anchor, stride_squared);
        if (strayed)
            pt_atomic_min(&forces->control->stop_age, forces->age + 1);
        if (strayed || (body.rotation.tag & PT_TAG_NEAR_EDGE) != 0)
            pt_remove_if_outside(forces, i, &body);
    }
    pt_store_body(args->next, i, body);
}

#endif
