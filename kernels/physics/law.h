/* What a contact law is given, and what it gives back. */
#ifndef PT_PHYSICS_LAW_H
#define PT_PHYSICS_LAW_H

#include "kernels/physics/law_tables.h"
#include "kernels/physics/vec3.h"

typedef enum pt_contact_model { PT_CONTACT_MODELS(PT_ENUMERATOR) PT_MODEL_COUNT } pt_contact_model;

#define PT_LAW_NUMBER(flag, ...) flag##_NUMBER,
#define PT_LAW_FLAG(flag, ...) flag = 32U << flag##_NUMBER,
enum { PT_ADDED_LAWS(PT_LAW_NUMBER) };
enum {
    PT_MANY_LAWS = 1U, /* the particles are of several materials */
    PT_EQUIPMENT = 2U, /* there are walls or sinks */
    PT_CLUMPS = 4U,
    PT_LOADS = 8U, /* there are bonds, or given forces */
    PT_FLUID = 16U,
    PT_ADDED_LAWS(PT_LAW_FLAG)
};

/* How the elastic force grows as a contact is first pressed, in units of the law's `normal_stiffness`. */
typedef enum pt_loading {
    PT_HERTZ_LOADING,  /* as sqrt(R*) overlap^1.5 */
    PT_LINEAR_LOADING, /* as the overlap */
    PT_POWER_LOADING   /* as overlap^1.5 */
} pt_loading;

/* That force over the overlap. */
PT_SHARED float pt_stiffening(pt_loading loading, float radius, float overlap) {
    return loading == PT_LINEAR_LOADING ? 1.0F
                                        : sqrtf((loading == PT_HERTZ_LOADING ? radius : 1.0F) * overlap);
}

/* What a scene uses. Where the first two are constants, the compiler drops the code for the rest. */
typedef struct pt_features {
    pt_contact_model model;
    uint32_t flags;
    pt_loading loading;
} pt_features;

PT_SHARED bool pt_uses(pt_features features, uint32_t flag) {
    return (features.flags & flag) != 0;
}

PT_SHARED bool pt_acts_across_gaps(pt_features features) {
    return pt_uses(features, PT_COHESION | PT_WET);
}

/* No law acts across a wider gap than a length, and so many radii of the smaller sphere. */
typedef struct pt_reach {
    float fixed, in_radii;
} pt_reach;

PT_SHARED float pt_reach_for(pt_reach reach, float smaller_radius) {
    return fmaf(reach.in_radii, smaller_radius, reach.fixed);
}

/* Grains that are neither wet, plastic nor hot. */
PT_SHARED bool pt_are_plain(pt_features features) {
    return (features.model == PT_HERTZ || features.model == PT_LINEAR) &&
           !pt_uses(features, PT_WET | PT_HEAT);
}

/* The same features, where they are so, in a form that lets the compiler drop those laws. */
PT_SHARED pt_features pt_as_plain(pt_features features) {
    const bool is_linear = features.model == PT_LINEAR;
    const pt_features plain = {is_linear ? PT_LINEAR : PT_HERTZ,
                               features.flags & ~(uint32_t)(PT_WET | PT_HEAT),
                               is_linear ? PT_LINEAR_LOADING : PT_HERTZ_LOADING};
    return plain;
}

/* The coefficients of one pair of materials. */
#define PT_DIRECT_MEMBER(value, key, ...) float key;
#define PT_DERIVED_MEMBER(name) float name;
typedef struct __attribute__((aligned(16))) pt_law {
    PT_COEFFICIENT_TABLE(PT_NOTHING, PT_DIRECT_MEMBER, PT_DERIVED_MEMBER)
} pt_law;

/* As a dry contact is first pressed. */
PT_SHARED float pt_elastic_force(pt_loading loading, pt_law law, float radius, float overlap) {
    return overlap > 0.0F ? law.normal_stiffness * pt_stiffening(loading, radius, overlap) * overlap : 0.0F;
}

/* The kinematics of a contact, seen from one of its two bodies. Its rates are those of the last step. */
typedef struct pt_kinematics {
    pt_vec3 normal;     /* unit, towards this body */
    pt_vec3 midway;     /* the normal of half a step ago, stretched to a length of 1 along today's */
    float normal_speed; /* at which the bodies move apart */
    pt_vec3 slip;       /* the velocity of this surface over the other */
    pt_vec3 spin;       /* relative to the other body */
    float wall_turn;    /* the angle by which a wall has turned about the normal */
    float overlap;
    float rounding;                   /* a bound on that of the overlap */
    float own_radius, smaller_radius; /* alike at a wall */
    float radius;                     /* R* */
    float inverse_mass;               /* of m* */
    float inverse_rolling_mass;       /* R* squared over the pair's inertia about the contact */
    bool is_wall;
} pt_kinematics;

/* A model's result. The force on this body is `normal` along the contact's normal, plus `tangential`. */
typedef struct pt_model_force {
    float normal;
    pt_vec3 tangential;
    pt_vec3 slid; /* what the friction limit has cut off the tangential spring in this step */
    float lever;  /* from the centre to where the tangential force acts */
    float load;   /* that friction coefficients multiply */
    float contact_radius, tangential_stiffness, tangential_damping;
    /* Of the contact's area and its tangential stiffness, what they were a step ago if they have grown. */
    float area_ratio, stiffness_ratio;
} pt_model_force;

typedef struct pt_wrench {
    pt_vec3 force, torque;
} pt_wrench;

PT_SHARED pt_wrench pt_no_wrench(void) {
    pt_wrench none = {pt_zero(), pt_zero()};
    return none;
}

PT_SHARED bool pt_is_idle(pt_wrench wrench) {
    return pt_is_blank(pt_unsigned_zeros(wrench.force)) && pt_is_blank(pt_unsigned_zeros(wrench.torque));
}

PT_SHARED pt_wrench pt_add_wrench(pt_wrench a, pt_wrench b) {
    pt_wrench sum = {pt_add(a.force, b.force), pt_add(a.torque, b.torque)};
    return sum;
}

PT_SHARED pt_wrench pt_scale_wrench(pt_wrench wrench, float factor) {
    pt_wrench scaled = {pt_scale(wrench.force, factor), pt_scale(wrench.torque, factor)};
    return scaled;
}

#endif
