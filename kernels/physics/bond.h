/* A bond: a Timoshenko beam between two spheres. Its loads follow from their present places and orientations
 * alone, so they cannot drift. docs/physics.md has the formulas. */
#ifndef PT_BOND_H
#define PT_BOND_H

#include "kernels/physics/orientation.h"

#define PT_SHEAR_COEFFICIENT 0.9F /* of a round section */
#define PT_BEAM_QUANTUM 0x1p-29   /* of the sum of the two radii */

/* One entry of a scene's `bonds`. */
typedef struct pt_bond_law {
    alignas(16) float young;
    float shear_modulus;
    float radius;                           /* in radii of the smaller sphere */
    float damping;                          /* of critical */
    float tensile_strength, shear_strength; /* infinite for a bond that never breaks */
} pt_bond_law;

/* How the second sphere lay when the bond formed, in the own axes of the first. Strains of a millionth
 * matter, so the separation has more bits than a float. */
typedef struct pt_beam {
    int32_t rest[3]; /* in PT_BEAM_QUANTUM */
    float turn[4];   /* takes the second's orientation to the first's, while the bond is at rest */
} pt_beam;

/* What is left of a broken bond: a contact in which both spheres count as `size` times as large. That starts
 * at what makes them just touch, so their overlap stores no energy, and grows back to 1 as they part. */
typedef struct pt_crack {
    float size;
    pt_springs springs;
} pt_crack;

PT_SHARED float pt_size_to_touch(pt_place a, pt_place b, pt_vec3 unit) {
    return fminf(pt_length(pt_separation(a, b, unit)) / (a.radius + b.radius), 1.0F);
}

typedef struct pt_bonded_sphere {
    pt_particle_state state;
    pt_orientation orientation;
} pt_bonded_sphere;

typedef struct pt_beam_section {
    float length, radius, area, second_moment;
    float stretch, shear, twist, bend; /* the stiffnesses */
} pt_beam_section;

PT_SHARED pt_beam_section pt_section_of(pt_bond_law law, float smaller_radius, float length) {
    pt_beam_section section;
    const float per_length = 1.0F / length;
    section.length = length;
    section.radius = law.radius * smaller_radius;
    const float squared = section.radius * section.radius;
    section.area = (float)PT_PI * squared;
    section.second_moment = 0.25F * section.area * squared;
    section.stretch = law.young * section.area * per_length;
    section.bend = 0.25F * squared * section.stretch;
    section.twist = 2.0F * law.shear_modulus * section.second_moment * per_length;
    const float sheared = PT_SHEAR_COEFFICIENT * law.shear_modulus;
    const float bent = 3.0F * law.young * squared;
    section.shear = section.area * per_length * sheared * (bent / fmaf(sheared, length * length, bent));
    return section;
}

/* A member of a clump counts as a sphere with the clump's mass. */
PT_SHARED float pt_inverse_moment(pt_particle_state state) {
    return 2.5F * state.motion.inverse_mass / (state.place.radius * state.place.radius);
}

/* From the first sphere to the second, in the axes of `frame`, whose length need only be 1 to a float's
 * precision. */
PT_SHARED void pt_span_in(pt_orientation frame, pt_place first, pt_place second, const double unit[3],
                          double span[3]) {
    const double v[3] = {frame.v.x, frame.v.y, frame.v.z};
    const double w = frame.w;
    const double twice = fma(fma(w, w, fma(v[0], v[0], fma(v[1], v[1], v[2] * v[2]))), -2.0,
                             4.0); /* over that length, squared */
    double once[3];
    PT_FOR_UNROLLED (axis, 3)
        span[axis] = (double)(int32_t)(second.low[axis] - first.low[axis]) * unit[axis];
    PT_FOR_UNROLLED (k, 3)
        once[k] = fma(span[(k + 1) % 3], v[(k + 2) % 3], -span[(k + 2) % 3] * v[(k + 1) % 3]);
    PT_FOR_UNROLLED (k, 3)
        span[k] =
            fma(fma(once[(k + 1) % 3], v[(k + 2) % 3], fma(-once[(k + 2) % 3], v[(k + 1) % 3], w * once[k])),
                twice, span[k]);
}

PT_SHARED double pt_quantum_of(pt_place first, pt_place second) {
    return PT_BEAM_QUANTUM * (double)(first.radius + second.radius);
}

PT_SHARED pt_beam pt_beam_between(pt_bonded_sphere first, pt_bonded_sphere second, const double unit[3]) {
    const pt_orientation turn = pt_product(pt_conjugate(second.orientation), first.orientation);
    const pt_vec3 v = pt_unsigned_zeros(turn.v);
    pt_beam beam = {{0, 0, 0}, {pt_unsigned_zero(turn.w), v.x, v.y, v.z}};
    double span[3];
    pt_span_in(first.orientation, first.state.place, second.state.place, unit, span);
    for (int axis = 0; axis < 3; axis++)
        beam.rest[axis] = (int32_t)rint(span[axis] / pt_quantum_of(first.state.place, second.state.place));
    return beam;
}

/* In the frame that is halfway between the two spheres' own. */
typedef struct pt_beam_strain {
    pt_orientation frame;
    pt_orientation turn; /* of the second, seen from the first */
    pt_vec3 span, rest, shift;
} pt_beam_strain;

PT_SHARED pt_beam_strain pt_strain_of(pt_beam beam, pt_bonded_sphere first, pt_bonded_sphere second,
                                      const double unit[3]) {
    const pt_orientation at_rest = {beam.turn[0], {beam.turn[1], beam.turn[2], beam.turn[3]}};
    const pt_orientation own = first.orientation;
    const pt_orientation other = pt_product(second.orientation, at_rest);
    const pt_orientation sum = {own.w + other.w, pt_add(own.v, other.v)};
    const float per_length = 1.0F / sqrtf(fmaf(sum.w, sum.w, pt_dot(sum.v, sum.v)));
    pt_beam_strain strain;
    strain.frame.w = sum.w * per_length;
    strain.frame.v = pt_scale(sum.v, per_length);
    strain.turn = pt_product(pt_conjugate(own), other);
    double span[3];
    double rest[3];
    pt_span_in(strain.frame, first.state.place, second.state.place, unit, span);
    PT_FOR_UNROLLED (axis, 3) {
        rest[axis] = (double)beam.rest[axis] * pt_quantum_of(first.state.place, second.state.place);
        span[axis] -= rest[axis];
    }
    strain.rest = pt_narrow(rest);
    strain.shift = pt_narrow(span);
    strain.span = pt_add(strain.rest, strain.shift);
    return strain;
}

/* One factor for the part along a unit axis, and another for the rest. */
PT_SHARED pt_vec3 pt_scale_about(pt_vec3 v, pt_vec3 axis, float along, float across) {
    return pt_scale_add(axis, along * pt_dot(v, axis), pt_scale(pt_in_plane(v, axis), across));
}

/* Potyondy and Cundall's stresses, at the middle of the beam. */
PT_SHARED bool pt_is_overloaded(pt_bond_law law, pt_beam_section section, pt_vec3 axis, pt_wrench load) {
    const float bent =
        0.25F * section.radius * fmaf(law.tensile_strength, section.area, -pt_dot(load.force, axis));
    const float sheared =
        fmaf(law.shear_strength, section.area, -2.0F * fabsf(pt_dot(load.torque, axis)) / section.radius);
    const pt_vec3 bending = pt_in_plane(load.torque, axis);
    const pt_vec3 shear = pt_in_plane(load.force, axis);
    return (pt_dot(bending, bending) >= bent * fabsf(bent)) |
           (pt_dot(shear, shear) >= sheared * fabsf(sheared));
}

/* Each way of straining has its own dashpot. The rates leave out the pair's common spin, and take the span of
 * half a step ago as the velocities do, so a body that only spins is not slowed. */
PT_SHARED pt_wrench pt_beam_damping(pt_beam_section section, pt_beam_strain strain, pt_vec3 axis,
                                    pt_particle_state first, pt_particle_state second, float elapsed) {
    const pt_vec3 velocity =
        pt_rotate_back(strain.frame, pt_sub(second.motion.velocity, first.motion.velocity));
    const pt_vec3 common = pt_rotate_back(strain.frame, pt_add(first.rotation.spin, second.rotation.spin));
    const pt_vec3 spin = pt_rotate_back(strain.frame, pt_sub(second.rotation.spin, first.rotation.spin));
    const pt_vec3 midway = pt_scale_add(velocity, -0.5F * elapsed, strain.span);
    const pt_vec3 rate = pt_scale_add(pt_cross(common, midway), -0.5F, velocity);
    const float pushed = first.motion.inverse_mass + second.motion.inverse_mass;
    const float turned = pt_inverse_moment(first) + pt_inverse_moment(second);
    const float sheared = fmaf(0.25F * section.length * section.length, turned, pushed);
    const pt_wrench damping = {
        pt_scale_about(rate, axis, pt_impedance(section.stretch, pushed),
                       pt_impedance(section.shear, sheared)),
        pt_scale_about(spin, axis, pt_impedance(section.twist, turned), pt_impedance(section.bend, turned))};
    return damping;
}

typedef struct pt_bond_response {
    pt_wrench wrench; /* none if it breaks */
    bool breaks;
} pt_bond_response;

/* Both ends give the spheres in one order, and so get the same loads and break at the same step. */
PT_SHARED pt_bond_response pt_bond_response_of(pt_bond_law law, pt_beam beam, pt_bonded_sphere first,
                                               pt_bonded_sphere second, bool on_first, const double unit[3],
                                               float elapsed) {
    const pt_beam_strain strain = pt_strain_of(beam, first, second, unit);
    const float radii[2] = {first.state.place.radius, second.state.place.radius};
    const pt_beam_section section =
        pt_section_of(law, radii[0] < radii[1] ? radii[0] : radii[1], pt_length(strain.rest));
    const pt_vec3 axis = pt_scale(strain.rest, 1.0F / section.length);
    const pt_vec3 v = strain.turn.v;
    const pt_wrench elastic = {pt_scale_about(strain.shift, axis, section.stretch, section.shear),
                               pt_scale_about(v, axis, 2.0F * section.twist, 2.0F * section.bend)};
    const pt_wrench damping = pt_beam_damping(section, strain, axis, first.state, second.state, elapsed);
    const pt_vec3 force = pt_scale_add(damping.force, 2.0F * law.damping, elastic.force);
    const pt_vec3 shared = pt_scale(pt_cross(strain.span, force), 0.5F);
    const pt_vec3 correction = pt_scale_add(v, pt_dot(v, elastic.torque), pt_cross(v, shared));
    const pt_vec3 opposed = pt_scale_add(correction, -1.0F / (1.0F + strain.turn.w),
                                         pt_scale_add(damping.torque, 2.0F * law.damping, elastic.torque));
    const float side = on_first ? 1.0F : -1.0F;
    const bool breaks = pt_is_overloaded(law, section, axis, elastic);
    const pt_wrench wrench = {pt_scale(pt_rotate(strain.frame, force), side),
                              pt_rotate(strain.frame, pt_scale_add(opposed, side, shared))};
    const pt_bond_response response = {breaks ? pt_no_wrench() : wrench, breaks};
    return response;
}

#endif
