/* One particle: what it carries, its contact kinematics, and how it moves. */
#ifndef PT_PARTICLE_H
#define PT_PARTICLE_H

#include "kernels/physics/contact.h"
#include "kernels/physics/space.h"
#include "kernels/physics/wall.h"

#define PT_MAX_MATERIALS 256

/* A tag is a material's index and these flags, which each rebuild sets. */
#define PT_TAG_MATERIAL 0xFFU
#define PT_TAG_NEAR_WALL 0x100U
#define PT_TAG_NEAR_EXIT 0x200U /* the edge of the domain, or a sink */
#define PT_TAG_FAST 0x400U      /* far faster than most, and so listed with a thicker skin */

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

PT_SHARED bool pt_is_mobile(pt_motion motion) {
    return motion.inverse_mass != 0.0F;
}

/* Every term is symmetric or antisymmetric in the two particles, rounding included. */
PT_SHARED pt_kinematics pt_pair_kinematics(pt_particle_state own, pt_particle_state other, pt_vec3 unit) {
    const pt_vec3 apart = pt_separation(own.place, other.place, unit);
    const float distance = sqrtf(pt_dot(apart, apart));
    const float reach = own.place.radius + other.place.radius;
    pt_kinematics kinematics;
    kinematics.normal = pt_scale(apart, 1.0F / distance);
    kinematics.velocity = pt_sub(own.motion.velocity, other.motion.velocity);
    kinematics.rim_spin = pt_add(pt_scale(own.rotation.spin, own.place.radius),
                                 pt_scale(other.rotation.spin, other.place.radius));
    kinematics.spin = pt_sub(own.rotation.spin, other.rotation.spin);
    kinematics.overlap = reach - distance;
    kinematics.own_radius = own.place.radius;
    kinematics.radius = own.place.radius * other.place.radius / reach;
    kinematics.mass = 1.0F / (own.motion.inverse_mass + other.motion.inverse_mass);
    kinematics.is_wall = false;
    return kinematics;
}

/* `arm` leads from the copy of the wall that is touched. The surface's velocity is taken at the particle's
 * full radius, as the particle's own is, so that one which turns with the wall does not slip. */
PT_SHARED pt_kinematics pt_wall_kinematics(pt_particle_state own, const pt_wall *wall, const pt_pose *pose,
                                           const double arm[3], pt_gap gap) {
    pt_kinematics kinematics;
    kinematics.normal = pt_to_world_axes(pose, gap.normal);
    pt_vec3 surface = wall->velocity;
    kinematics.spin = own.rotation.spin;
    if (pose != NULL) {
        const pt_vec3 lever = pt_scale_add(kinematics.normal, -own.place.radius, pt_narrow(arm));
        surface = pt_add(pt_add(pose->velocity, pt_cross(pose->spin, lever)),
                         pt_in_plane(pose->belt, kinematics.normal));
        kinematics.spin = pt_sub(kinematics.spin, pose->spin);
    }
    kinematics.velocity = pt_sub(own.motion.velocity, surface);
    kinematics.rim_spin = pt_scale(own.rotation.spin, own.place.radius);
    kinematics.overlap = (float)((double)own.place.radius - gap.distance);
    kinematics.own_radius = own.place.radius;
    kinematics.radius = pt_radius_against(wall, gap.curvature, own.place.radius);
    kinematics.mass = 1.0F / own.motion.inverse_mass;
    kinematics.is_wall = true;
    return kinematics;
}

/* A step's change can be a few units in the last place of a velocity, or less than one unit of position, and
 * plain rounding would then bend gravity or freeze slow motion. Rounding with this offset, an evenly spread
 * sequence in (-1/2, 1/2), keeps the error of a long sum to a few units. */
PT_SHARED float pt_dither(uint64_t step) {
    const uint32_t weyl = (uint32_t)step * 0x9E3779B9U;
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
