/* A clump: a rigid union of spheres, its members. Its radius is that of a sphere of its volume, and the
 * tables here take that radius and its mass as their units, so that they serve clumps of any size. */
#ifndef PT_CLUMP_H
#define PT_CLUMP_H

#include "kernels/physics/orientation.h"

typedef struct pt_symmetric {
    pt_vec3 diagonal;
    float xy, xz, yz;
} pt_symmetric;

PT_SHARED pt_vec3 pt_times(pt_symmetric m, pt_vec3 v) {
    return pt_vec(pt_dot(pt_vec(m.diagonal.x, m.xy, m.xz), v), pt_dot(pt_vec(m.xy, m.diagonal.y, m.yz), v),
                  pt_dot(pt_vec(m.xz, m.yz, m.diagonal.z), v));
}

/* One sphere of a shape, in the shape's own axes. */
typedef struct pt_member {
    alignas(16) pt_vec3 arm; /* from the centre of mass */
    float radius;
    pt_symmetric give; /* a push along n meets the inverse mass 1 + n . give n, as the clump also turns */
    float solid_share; /* of its volume, so that those of all members add up to the union's */
    uint32_t number;   /* in its shape, from 1 */
} pt_member;

typedef struct pt_clump_shape {
    alignas(16) pt_symmetric inverse_inertia;
    uint32_t first, count; /* its members */
    pt_symmetric inertia;
    float largest; /* of its members' radii */
} pt_clump_shape;

/* The first row of each stands for a plain sphere. */
typedef struct pt_clump_tables {
    const pt_clump_shape *shapes;
    const pt_member *members;
} pt_clump_tables;

#define PT_SPHERE 0U /* as a particle's shape */

PT_SHARED const pt_member *pt_member_for(pt_clump_tables tables, uint32_t tag) {
    return &tables.members[tag >> PT_MEMBER_SHIFT];
}

/* The angular momentum is in the world's axes, over the mass and the radius squared. */
PT_SHARED pt_vec3 pt_momentum_of(const pt_clump_shape *shape, pt_orientation orientation, pt_vec3 spin) {
    return pt_rotate(orientation, pt_times(shape->inertia, pt_rotate_back(orientation, spin)));
}

PT_SHARED pt_vec3 pt_spin_of(const pt_clump_shape *shape, pt_orientation orientation, pt_vec3 momentum) {
    return pt_rotate(orientation, pt_times(shape->inverse_inertia, pt_rotate_back(orientation, momentum)));
}

/* What a member's contact has of inverse mass, beyond that of its clump. */
PT_SHARED float pt_give_along(pt_symmetric give, pt_orientation orientation, pt_motion motion,
                              pt_vec3 normal) {
    const pt_vec3 own = pt_rotate_back(orientation, normal);
    return motion.inverse_mass * pt_dot(own, pt_times(give, own));
}

typedef struct pt_clump {
    pt_particle_state centre;
    pt_orientation orientation;
    /* What rounding has kept from the orientation, in 16 bits a part. A tumbling clump magnifies any that is
     * lost. */
    uint32_t remainder[2];
    pt_vec3 momentum; /* half a step behind, as the velocity is */
} pt_clump;

/* Leaves the spin as it was. The wrench is about the centre of mass. */
PT_SHARED void pt_kick_clump(pt_clump *clump, pt_wrench wrench, pt_vec3 gravity, float seconds,
                             float dither) {
    pt_motion *motion = &clump->centre.motion;
    const float radius = clump->centre.place.radius;
    const pt_vec3 acceleration = pt_scale_add(wrench.force, motion->inverse_mass, gravity);
    motion->velocity = pt_dithered_sum(motion->velocity, pt_scale(acceleration, seconds), dither);
    clump->momentum = pt_dithered_sum(
        clump->momentum, pt_scale(wrench.torque, seconds * motion->inverse_mass / (radius * radius)), dither);
}

#define PT_REMAINDER_QUANTUM 0x1p-39F

/* Kahan's sum. Returns the new remainder, in its low half. */
PT_SHARED uint32_t pt_add_finely(float *value, float change, uint32_t remainder) {
    const float wanted = fmaf((float)(int32_t)(remainder << 16), 0x1p-16F * PT_REMAINDER_QUANTUM, change);
    const float sum = *value + wanted;
    const float left = pt_within((wanted - (sum - *value)) * (1.0F / PT_REMAINDER_QUANTUM), INT16_MAX);
    *value = sum;
    return (uint32_t)pt_round(left) & 0xFFFFU;
}

/* The implicit midpoint rule, which keeps a free clump's energy. In its own axes the momentum turns against
 * the spin, and a few rounds find where it is halfway through the step. */
PT_SHARED void pt_turn_clump(pt_clump *clump, const pt_clump_shape *shape, float dt) {
    const pt_vec3 start = pt_rotate_back(clump->orientation, clump->momentum);
    pt_vec3 midway = start;
    PT_FOR_UNROLLED (round, 3)
        midway = pt_scale_add(pt_cross(midway, pt_times(shape->inverse_inertia, midway)), 0.5F * dt, start);
    clump->centre.rotation.spin =
        pt_unsigned_zeros(pt_rotate(clump->orientation, pt_times(shape->inverse_inertia, midway)));
    pt_orientation *q = &clump->orientation;
    const pt_orientation change = pt_change_by_spin(*q, clump->centre.rotation.spin, dt);
    uint32_t *left = clump->remainder;
    left[0] = pt_add_finely(&q->w, change.w, left[0]) | pt_add_finely(&q->v.x, change.v.x, left[0] >> 16)
                                                            << 16;
    left[1] = pt_add_finely(&q->v.y, change.v.y, left[1]) | pt_add_finely(&q->v.z, change.v.z, left[1] >> 16)
                                                                << 16;
}

PT_SHARED pt_vec3 pt_arm_of(const pt_member *member, pt_orientation orientation, float clump_radius) {
    return pt_rotate(orientation, pt_scale(member->arm, clump_radius));
}

/* A long clump may reach over several spans. */
PT_SHARED int64_t pt_whole_units(float metres, float units_per_metre) {
    return (int64_t)rintf(metres * units_per_metre);
}

/* The low 32 bits of that. Vector code has no 64-bit conversion, and takes it in two exact halves. */
PT_SHARED uint32_t pt_low_units(float metres, float units_per_metre) {
#ifdef __CUDA_ARCH__
    return (uint32_t)pt_whole_units(metres, units_per_metre);
#else
    const float units = metres * units_per_metre;
    const float high = rintf(units * 0x1p-16F);
    return ((uint32_t)(int32_t)high << 16) + (uint32_t)pt_round(fmaf(high, -0x1p16F, units));
#endif
}

/* That of a member's centre over the last step, which took `elapsed` seconds. */
PT_SHARED pt_vec3 pt_member_velocity(pt_particle_state centre, pt_vec3 arm, float elapsed) {
    const pt_vec3 spin = centre.rotation.spin;
    return pt_cross_add(spin, pt_scale_add(pt_cross(spin, arm), -0.5F * elapsed, arm),
                        centre.motion.velocity);
}

/* A member as an ordinary sphere, with the clump's mass. The tag is left to the caller. */
PT_SHARED pt_particle_state pt_member_state(pt_particle_state centre, pt_vec3 arm, float radius_share,
                                            pt_vec3 units_per_metre, float elapsed) {
    pt_particle_state member = centre;
    member.place.low[0] += pt_low_units(arm.x, units_per_metre.x);
    member.place.low[1] += pt_low_units(arm.y, units_per_metre.y);
    member.place.low[2] += pt_low_units(arm.z, units_per_metre.z);
    member.place.radius *= radius_share;
    member.motion.velocity = pt_member_velocity(centre, arm, elapsed);
    return member;
}

#endif
