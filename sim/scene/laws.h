/* The host's side of the contact laws. The tables are in kernels/physics/law_tables.h. */
#ifndef PT_SCENE_LAWS_H
#define PT_SCENE_LAWS_H

#include <assert.h>

#include "sim/scene/scene.h"

/* How a pair of materials gets a coefficient that `pairs` does not give it. */
typedef enum pt_mixing_rule {
    PT_UNMIXED,           /* it belongs to a material, and no pair may give it */
    PT_MEAN,              /* the geometric mean; both must give it */
    PT_MEAN_WITH_WARNING, /* the same, with a warning where a default of 0 cancels the other's value */
    PT_MEAN_OF_GIVEN,     /* of those that give it, and the default if neither does */
    PT_AVERAGE_OF_GIVEN   /* likewise, but the arithmetic mean */
} pt_mixing_rule;

typedef struct pt_coefficient_row {
    const char *key;
    unsigned models; /* a bit for each that uses it */
    pt_mixing_rule mixing;
    pt_range range;
    double fallback; /* NaN for none */
} pt_coefficient_row;

static_assert(PT_COEFFICIENTS <= 32, "a set of coefficients is one word");
#define PT_IN(member) (1U << (member))
#define PT_NOT_IN(member) (~PT_IN(member))
#define PT_ANY_MODEL (~0U)
#define PT_FROM(low, high)                                                                                   \
    { low, high, false, false }
#define PT_ABOVE(low, high)                                                                                  \
    { low, high, true, false }
#define PT_ALWAYS PT_COEFFICIENTS

extern const pt_coefficient_row pt_coefficient_table[PT_COEFFICIENTS];
pt_coefficient pt_coefficient_named(const char *key); /* PT_COEFFICIENTS if there is none */

static inline bool pt_is_optional(const pt_coefficient_row *row) {
    return row->mixing == PT_MEAN_OF_GIVEN || row->mixing == PT_AVERAGE_OF_GIVEN;
}

/* How a scene writes an infinite value of a coefficient. NULL if it cannot have one. */
static inline const char *pt_word_for_infinite(pt_coefficient coefficient) {
    return coefficient == PT_YOUNG ? "rigid" : coefficient == PT_ROLLING_DAMPING ? "auto" : NULL;
}

static inline double pt_default_tangential_stiffness(double stiffness) {
    return stiffness * 2 / 7;
}

static inline double pt_lightest_mass(const pt_material *material) {
    return pt_sphere_mass(material->given.value[PT_DENSITY], material->used.smallest);
}

/* Of the materials, and then of the pairs. */
static inline const pt_coefficients *pt_coefficients_at(const pt_scene *scene, uint32_t k) {
    return k < scene->material_count ? &scene->materials[k].given
                                     : &scene->pairs[k - scene->material_count].given;
}

/* Of the lightest grain against its lightest partner. */
static inline double pt_greatest_inverse_mass(const pt_material *mobile, const pt_material *partner) {
    return 1 / pt_lightest_mass(mobile) + (pt_has_mobile(&partner->used) ? 1 / pt_lightest_mass(partner) : 0);
}

/* Two materials, whose law is being made. */
typedef struct pt_mixing {
    pt_scene *scene;
    const pt_material *side[2];
    pt_coefficients pair;  /* all NaN if the scene gives none */
    double largest_radius; /* of R* */
    pt_pair_info *info;
    pt_error *error;
} pt_mixing;

/* mixing.c. What is mixed or reported appears in `particles info`. A value stays as it is if its coefficient
 * may be left out and has no default. */
bool pt_mix(const pt_mixing *mix, pt_coefficient coefficient, double *value);
bool pt_mix_float(const pt_mixing *mix, pt_coefficient coefficient, float *value);
bool pt_side_has(const pt_mixing *mix, int side, pt_coefficient coefficient); /* or else refuses */
double pt_report_mixed(const pt_mixing *mix, const char *key, double value);

/* Where the pair or else one of its materials gives a coefficient, or NULL. */
const pt_node *pt_node_giving(const pt_mixing *mix, pt_coefficient coefficient);

/* 1 / E* and 1 / G*. A material's modulus is its `young`, unless it gives the coefficient `modulus`. */
bool pt_mix_compliances(const pt_mixing *mix, pt_coefficient modulus, double *normal, double *shear);

/* Refuses a pull that would press the smallest grains deep into each other. It is `force`, and so much more
 * for each metre of their radius. */
bool pt_check_pull(const pt_mixing *mix, const pt_law *law, pt_coefficient cause, double force,
                   double force_per_radius);

/* Makes the neighbour lists reach across a gap. */
static inline void pt_reach_across(const pt_mixing *mix, double gap, double gap_in_radii) {
    pt_reach *reach = &mix->scene->model.reach;
    *reach = (pt_reach){fmaxf(reach->fixed, (float)gap), fmaxf(reach->in_radii, (float)gap_in_radii)};
}

/* `scale` is what makes the model's rebound ratio equal the restitution. */
bool pt_damp_by_restitution(const pt_mixing *mix, double scale, pt_law *law);

/* What the laws of one pair of materials ask of the time step. */
typedef struct pt_step_limits {
    double spring, dashpot; /* the fastest rates of one contact, in 1/s */
    double relaxation;      /* likewise of a whole grain's heat or velocity, with all its contacts */
    double dt;              /* above which a run is refused */
    const char *reason;
} pt_step_limits;

static inline void pt_limit_step(pt_step_limits *limits, double dt, const char *reason) {
    if (dt < limits->dt) {
        limits->dt = dt;
        limits->reason = reason;
    }
}

static inline void pt_limit_relaxation(pt_step_limits *limits, double rate, const char *reason) {
    pt_limit_step(limits, rate > 0 ? 1 / rate : INFINITY, reason);
    limits->relaxation = fmax(limits->relaxation, rate);
}

/* These have no defaults. Fill them in order and not by name, so that the compiler finds a missing one. */
#pragma GCC diagnostic error "-Wmissing-field-initializers"
typedef struct pt_law_traits {
    bool (*mix)(const pt_mixing *mix, pt_law *law); /* sets its derived coefficients; NULL if it has none */
    void (*limit_step)(const pt_scene *scene, const pt_material *mobile, const pt_material *partner,
                       pt_law law, pt_step_limits *limits);
} pt_law_traits;

typedef struct pt_model_traits {
    pt_law_traits law;
    pt_loading loading;
    bool (*choose_loading)(pt_scene *scene, pt_error *error); /* NULL if materials cannot change it */
    double automatic_fraction;                                /* `dt: auto` times the fastest rate */
} pt_model_traits;

#define PT_DECLARE_MODEL(value, name) extern const pt_model_traits pt_##name##_traits;
#define PT_DECLARE_ADDED_LAW(flag, name, coefficients) extern const pt_law_traits pt_##name##_traits;
PT_CONTACT_MODELS(PT_DECLARE_MODEL)
PT_ADDED_LAWS(PT_DECLARE_ADDED_LAW)

/* laws.c */
const char *pt_model_name(pt_contact_model model);
const pt_model_traits *pt_model_of(const pt_scene *scene);
uint32_t pt_added_laws_in(const pt_scene *scene); /* their flags */

/* Its model, then the laws that add to it, and then NULL. */
const pt_law_traits *pt_law_of(const pt_scene *scene, size_t index);

/* loading.c. The first is a bound on R* for a particle on a wall, and the second is against a rigid wall. */
double pt_largest_contact_radius(const pt_wall_def *wall, double radius);
double pt_impact_overlap(const pt_scene *scene, pt_law law, double radius, double energy);
double pt_time_scale(const pt_scene *scene, double size_scale); /* how contacts shorten as particles shrink */
const char *pt_stiffness_key(const pt_scene *scene);            /* to raise for a material that is too soft */

/* Of two materials that can meet, once the laws are resolved. */
pt_step_limits pt_limits_of_pair(const pt_scene *scene, uint32_t mobile, uint32_t other);

#endif
