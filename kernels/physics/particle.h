/* One particle: what it carries, its contact kinematics, and how it moves. */
#ifndef PT_PARTICLE_H
#define PT_PARTICLE_H

#include "kernels/physics/contact.h"
#include "kernels/physics/space.h"
#include "kernels/physics/wall.h"

#define PT_MAX_MATERIALS 256
#define PT_GOLDEN_WORD 0x9E3779B9U   /* 2^32 over the golden ratio, whose multiples spread evenly */
#define PT_OVERLAP_ROUNDING 0x1p-23F /* of the distance between two centres */
#define PT_RIM_INERTIA 1.4F          /* of a sphere about a point of its surface, over m R^2 */

/* A tag is a material's index and these flags, which each rebuild sets. */
#define PT_TAG_MATERIAL 0xFFU
#define PT_TAG_NEAR_WALL 0x100U
#define PT_TAG_NEAR_EXIT 0x200U /* the edge of the domain, or a sink */
#define PT_TAG_FAST 0x400U      /* far faster than most, and so listed with a thicker skin */
#define PT_TAG_LOADED 0x800U    /* by bonds, or by a given force */
/* A rebuild keeps these. The bits above the first are a member's row in the table of all shapes. */
#define PT_TAG_CLUMP 0x1000U /* the centre of one, which touches nothing */
#define PT_MEMBER_SHIFT 13
#define PT_MOST_MEMBER_ROWS (1U << (32 - PT_MEMBER_SHIFT))
#define PT_TAG_KEPT (PT_TAG_MATERIAL | ~(PT_TAG_CLUMP - 1))

typedef struct pt_motion {
    alignas(16) pt_vec3 velocity; /* m/s, half a step behind the position */
    float inverse_mass;           /* 0 for a frozen or removed particle */
} pt_motion;

typedef struct pt_rotation {
    alignas(16) pt_vec3 spin; /* rad/s, half a step behind the position */
    uint32_t tag;
} pt_rotation;

typedef struct pt_particle_state {
    pt_place place;
    pt_motion motion;
    pt_rotation rotation;
} pt_particle_state;

PT_SHARED double pt_sphere_mass(double density, double radius) {
    return density * (4.0 / 3.0 * PT_PI) * radius * radius * radius;
}

PT_SHARED double pt_mass_of(const double *densities, pt_particle_state state) {
    return pt_sphere_mass(densities[state.rotation.tag & PT_TAG_MATERIAL], (double)state.place.radius);
}

PT_SHARED bool pt_is_member(uint32_t tag) {
    return tag >> PT_MEMBER_SHIFT != 0;
}

PT_SHARED bool pt_is_centre(uint32_t tag) {
    return (tag & PT_TAG_CLUMP) != 0;
}

PT_SHARED bool pt_is_mobile(pt_motion motion) {
    return motion.inverse_mass != 0.0F;
}

/* Velocities are half a step behind positions, so they are split by `midway`, the normal of that time. With
 * today's normal, a particle that rolls round another would seem to slip, and friction would drive it. */
PT_SHARED void pt_split_velocity(pt_kinematics *at, pt_vec3 velocity, pt_vec3 rim_spin, pt_vec3 midway) {
    at->midway = midway;
    at->normal_speed = pt_dot(velocity, midway);
    at->slip = pt_sub(pt_in_plane(velocity, midway), pt_cross(rim_spin, midway));
}

/* Every term is symmetric or antisymmetric in the two particles, rounding included. */
PT_SHARED pt_kinematics pt_pair_kinematics(pt_particle_state own, pt_particle_state other, pt_vec3 unit,
                                           float elapsed) {
    const pt_vec3 apart = pt_separation(own.place, other.place, unit);
    const float distance = sqrtf(pt_dot(apart, apart));
    const float per_metre = 1.0F / distance;
    const float reach = own.place.radius + other.place.radius;
    const pt_vec3 velocity = pt_sub(own.motion.velocity, other.motion.velocity);
    const pt_vec3 rim_spin = pt_add(pt_scale(own.rotation.spin, own.place.radius),
                                    pt_scale(other.rotation.spin, other.place.radius));
    pt_kinematics at;
    at.normal = pt_scale(apart, per_metre);
    pt_split_velocity(&at, velocity, rim_spin,
                      pt_scale_add(pt_in_plane(velocity, at.normal), -0.5F * elapsed * per_metre, at.normal));
    at.spin = pt_sub(own.rotation.spin, other.rotation.spin);
    at.wall_turn = 0.0F;
    at.overlap = reach - distance;
    at.rounding = PT_OVERLAP_ROUNDING * reach;
    at.own_radius = own.place.radius;
    at.smaller_radius = own.place.radius < other.place.radius ? own.place.radius : other.place.radius;
    const float per_reach = 1.0F / reach;
    const float own_part = own.place.radius * per_reach;
    const float other_part = other.place.radius * per_reach;
    at.radius = own.place.radius * other.place.radius * per_reach;
    at.inverse_mass = own.motion.inverse_mass + other.motion.inverse_mass;
    at.inverse_rolling_mass = (1.0F / PT_RIM_INERTIA) * (own.motion.inverse_mass * (other_part * other_part) +
                                                         other.motion.inverse_mass * (own_part * own_part));
    at.is_wall = false;
    return at;
}

/* `arm` leads from the copy of the wall that is touched. The surface's velocity is taken at the particle's
 * full radius and half a step ago, as the particle's own is, so that one which turns with the wall does not
 * slip. */
PT_SHARED pt_kinematics pt_wall_kinematics(pt_particle_state own, const pt_wall *wall, const pt_pose *pose,
                                           bool drives, const double arm[3], pt_contact_geometry geometry,
                                           float elapsed) {
    const float radius = own.place.radius;
    pt_kinematics at;
    at.normal = pt_to_world_axes(pose, geometry.normal);
    at.spin = own.rotation.spin;
    at.wall_turn = 0.0F;
    pt_vec3 midway =
        pt_to_world_axes(pose, pt_sub(geometry.normal, pt_in_plane(geometry.turn, geometry.normal)));
    pt_vec3 surface = pt_zero();
    if (pose != NULL) {
        midway = pt_scale_add(pt_cross(pose->spin, at.normal), -0.5F * elapsed, midway);
        const pt_vec3 centre =
            pt_scale_add(pt_sub(own.motion.velocity, pose->velocity), -0.5F * elapsed, pt_narrow(arm));
        surface = pt_add(pt_add(pose->velocity, pt_cross(pose->spin, pt_scale_add(midway, -radius, centre))),
                         pt_belt_velocity(pose, drives, midway));
        at.spin = pt_sub(at.spin, pose->spin);
        at.wall_turn = pt_dot(pose->spin, at.normal) * elapsed;
    }
    pt_split_velocity(&at, pt_sub(own.motion.velocity, surface), pt_scale(own.rotation.spin, radius), midway);
    at.overlap = geometry.overlap;
    at.rounding = 2.0F * PT_OVERLAP_ROUNDING * radius; /* its neighbours shake it as much */
    at.own_radius = at.smaller_radius = radius;
    at.radius = pt_radius_against(wall, geometry.curvature, radius);
    at.inverse_mass = own.motion.inverse_mass;
    at.inverse_rolling_mass = at.inverse_mass * (at.radius * at.radius) / (PT_RIM_INERTIA * radius * radius);
    if (drives && pose != NULL && pose->is_body) {
        const pt_inverse_inertia body =
            pt_inverse_inertia_at(pose, pt_scale_add(at.normal, -radius, pt_narrow(arm)), at.normal);
        at.inverse_mass += body.pushed;
        at.inverse_rolling_mass = fmaf(at.radius * at.radius, body.rolled, at.inverse_rolling_mass);
    }
    at.is_wall = true;
    return at;
}

/* A step's change can be a few units in the last place of a velocity, or less than one unit of position, and
 * plain rounding would then bend gravity or freeze slow motion. Rounding with this offset, an evenly spread
 * sequence in (-1/2, 1/2), keeps the error of a long sum to a few units. */
PT_SHARED float pt_dither(uint64_t step) {
    const uint32_t weyl = (uint32_t)step * PT_GOLDEN_WORD;
    return ((float)(weyl >> 9) + 0.5F) * 0x1p-23F - 0.5F;
}

/* The dither follows the value's sign, so mirror images stay mirror images. */
PT_SHARED float pt_dithered_add(float value, float change, float dither) {
    const float signed_power_of_two = pt_bits_float(pt_float_bits(value) & 0xFF800000U);
    return change == 0.0F ? value : value + fmaf(signed_power_of_two, dither * 0x1p-23F, change);
}

PT_SHARED pt_vec3 pt_dithered_sum(pt_vec3 value, pt_vec3 change, float dither) {
    return pt_vec(pt_dithered_add(value.x, change.x, dither), pt_dithered_add(value.y, change.y, dither),
                  pt_dithered_add(value.z, change.z, dither));
}

PT_SHARED void pt_kick(pt_particle_state *state, pt_wrench wrench, pt_vec3 gravity, float seconds,
                       float dither) {
    const float inverse_mass = state->motion.inverse_mass;
    const float turning = 2.5F * seconds * inverse_mass / (state->place.radius * state->place.radius);
    const pt_vec3 acceleration = pt_scale_add(wrench.force, inverse_mass, gravity);
    state->motion.velocity = pt_dithered_sum(state->motion.velocity, pt_scale(acceleration, seconds), dither);
    state->rotation.spin = pt_dithered_sum(state->rotation.spin, pt_scale(wrench.torque, turning), dither);
}

PT_SHARED uint32_t pt_units_moved(float speed, float units_per_speed, float dither) {
    const float signed_dither = pt_bits_float(pt_float_bits(dither) ^ (pt_float_bits(speed) & 0x80000000U));
    return (uint32_t)pt_round(fmaf(speed, units_per_speed, signed_dither));
}

/* `units_per_speed` is the time step over each axis's unit. */
PT_SHARED void pt_drift(pt_particle_state *state, pt_vec3 units_per_speed, float dither) {
    state->place.low[0] += pt_units_moved(state->motion.velocity.x, units_per_speed.x, dither);
    state->place.low[1] += pt_units_moved(state->motion.velocity.y, units_per_speed.y, dither);
    state->place.low[2] += pt_units_moved(state->motion.velocity.z, units_per_speed.z, dither);
}

#endif
