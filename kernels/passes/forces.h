/* The forces at one step, and the guards on them. Stepping and observing both take them from here. */
#ifndef PT_FORCES_H
#define PT_FORCES_H

#include "kernels/passes/arrays.h"

/* Where one step has several faults, the first of these is reported, and then the lowest ids. */
typedef enum pt_fault_kind {
    PT_FAULT_OVERLAP,
    PT_FAULT_NOT_FINITE,
    PT_FAULT_TOO_FAST,
    PT_FAULT_THROUGH_WALL
} pt_fault_kind;

#define PT_ID_BITS 31
#define PT_MAX_ID ((1U << PT_ID_BITS) - 1)
#define PT_NEVER UINT64_MAX

/* All that the host reads back between batches of steps. An age counts steps since the last rebuild. */
typedef struct pt_control {
    uint64_t stop_age;   /* the first step that must not run */
    uint64_t fault;      /* kind, id and partner's id or wall; PT_NEVER if none */
    uint64_t first_lost; /* age and id; PT_NEVER if none */
    uint64_t lost;       /* since the last rebuild */
} pt_control;

/* What a scene uses. The step is compiled once for each value, so unused features cost nothing. */
typedef struct pt_features {
    pt_contact_model model;
    bool many_laws;
    bool walls;
} pt_features;

typedef struct pt_force_args {
    pt_arrays now;
    pt_features features;
    pt_law law;         /* without many_laws */
    const pt_law *laws; /* [material_count][material_count] */
    uint32_t material_count;
    const pt_wall *walls;
    pt_space space;
    pt_vec3 unit; /* of the space, rounded */
    pt_vec3 gravity;
    float elapsed; /* since the last forces; 0 at the start, which advances no history */
    float dither;
    uint32_t age;
    pt_control *control;
} pt_force_args;

PT_SHARED void pt_report_fault(const pt_force_args *args, pt_fault_kind kind, uint32_t i, uint32_t partner) {
    const uint64_t id = args->now.identity[i].id;
    pt_atomic_min(&args->control->fault, (uint64_t)kind << (2 * PT_ID_BITS) | id << PT_ID_BITS | partner);
    pt_atomic_min(&args->control->stop_age, args->age + 1);
}

PT_SHARED pt_law pt_law_between(const pt_force_args *args, pt_features features, uint32_t tag_a,
                                uint32_t tag_b) {
    if (!features.many_laws)
        return args->law;
    return args->laws[(tag_a & PT_TAG_MATERIAL) * args->material_count + (tag_b & PT_TAG_MATERIAL)];
}

PT_SHARED bool pt_is_too_deep(pt_touch touch, float other_radius) {
    return touch.overlap > (touch.own_radius < other_radius ? touch.own_radius : other_radius);
}

PT_SHARED void pt_report_overlap(const pt_force_args *args, uint32_t i, uint32_t j) {
    pt_report_fault(args, PT_FAULT_OVERLAP, i, args->now.identity[j].id);
}

/* On particle i from particle j, which it touches. */
PT_SHARED pt_wrench pt_pair_wrench(const pt_force_args *args, pt_features features, uint32_t i, uint32_t j,
                                   pt_vec3 *shear) {
    const pt_body own = pt_load_body(args->now.bodies, i);
    const pt_body other = pt_load_body(args->now.bodies, j);
    const pt_touch touch = pt_pair_touch(own, other, args->unit);
    if (pt_is_too_deep(touch, other.place.radius))
        pt_report_overlap(args, i, j);
    const pt_law law = pt_law_between(args, features, own.rotation.tag, other.rotation.tag);
    return pt_contact(features.model, law, touch, args->elapsed, shear);
}

PT_SHARED double pt_contact_distance(const pt_wall *walls, pt_wall_contact contact, const double centre[3],
                                     pt_vec3 *normal) {
    const pt_wall *wall = &walls[contact.face / PT_FACES_PER_WALL];
    double offset[3];
    pt_wall_offset(wall, centre, offset);
    return pt_face_distance(wall, contact.face % PT_FACES_PER_WALL, offset, normal);
}

/* Whether a particle touches a listed face, and if so the wrench on it. Brings the history up to date. */
PT_SHARED bool pt_wall_wrench(const pt_force_args *args, pt_features features, pt_body own,
                              const double centre[3], pt_wall_contact *contact, pt_vec3 *normal,
                              pt_wrench *wrench) {
    const double distance = pt_contact_distance(args->walls, *contact, centre, normal);
    if (distance >= (double)own.place.radius) {
        contact->shear = pt_zero();
        return false;
    }
    const pt_wall *wall = &args->walls[contact->face / PT_FACES_PER_WALL];
    const pt_law law = pt_law_between(args, features, own.rotation.tag, wall->material);
    const pt_touch touch = pt_wall_touch(own, wall, contact->face % PT_FACES_PER_WALL, *normal, distance);
    *wrench = pt_contact(features.model, law, touch, args->elapsed, &contact->shear);
    return true;
}

PT_SHARED bool pt_is_finite(pt_body body) {
    const pt_vec3 velocity = body.motion.velocity;
    const pt_vec3 spin = body.rotation.spin;
    return pt_dot(velocity, velocity) + pt_dot(spin, spin) < INFINITY;
}

#endif
