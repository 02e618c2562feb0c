/* The tables of the contact laws. Types, storage, scene keys, kernels and snapshot columns all follow from
 * them. */
#ifndef PT_PHYSICS_LAW_TABLES_H
#define PT_PHYSICS_LAW_TABLES_H

/* X(value, name). A model has kernels/physics/models/NAME.h and sim/scene/laws/NAME.c. The first is the
 * default. */
#define PT_CONTACT_MODELS(X)                                                                                 \
    X(PT_HERTZ, hertz)                                                                                       \
    X(PT_LINEAR, linear)

/* X(flag, name, coefficients). These add to a model's force, in scenes where one of the coefficients is
 * above 0. */
#define PT_ADDED_LAWS(X)                                                                                     \
    X(PT_ROLLING, rolling, PT_IN(PT_ROLLING_FRICTION) | PT_IN(PT_TWISTING_FRICTION))                         \
    X(PT_COHESION, cohesion, PT_IN(PT_SURFACE_ENERGY))

/* X(type, name, unit): what a contact remembers between steps, as a float or a pt_vec3. Each starts at zero.
 */
#define PT_HISTORY_VALUES(X)                                                                                 \
    X(pt_vec3, shear, "m")                                                                                   \
    X(pt_vec3, roll, "m")                                                                                    \
    X(float, twist, "rad")

/* X(first, floats, condition): a column holds up to four floats of those values, from `first` on, and four
 * move in one instruction. It has an array only in scenes whose `features` meet its condition. */
#define PT_HISTORY_COLUMNS(X)                                                                                \
    X(shear, 3, true)                                                                                        \
    X(roll, 4, pt_uses(features, PT_ROLLING))

/* INPUT(value, key, models, range, default, mixing) is a scene key of materials, which a law's host file
 * reads. DIRECT(..., needs) is also a member of pt_law, which is mixed and filled in wherever `needs` is
 * above 0. DERIVED(name) is a member that a law's host file computes. The names in a row are those of
 * sim/scene/laws.h. */
/* clang-format off */
#define PT_COEFFICIENT_TABLE(INPUT, DIRECT, DERIVED) \
    DERIVED(normal_stiffness)     /* Hertz: 4/3 E* in Pa. Linear: N/m */ \
    DERIVED(tangential_stiffness) /* Hertz: 8 G* in Pa. Linear: N/m */ \
    DERIVED(damping_ratio)        /* c_n over sqrt(m* k_n), from the restitution */ \
    DERIVED(damping_rate)         /* linear only: c_n over m*, in 1/s */ \
    DERIVED(tangential_damping)   /* Hertz: c_t over c_n. Linear: c_t over m*, in 1/s */ \
    DERIVED(least_normal_force)   /* 0 when clamped, otherwise minus infinity */ \
    DERIVED(twisting_friction)    /* as given, or as it follows from the other two frictions */ \
    DERIVED(adhesion)             /* pi gamma / E*, in m */ \
    INPUT(PT_DENSITY, density, PT_ANY_MODEL, PT_FROM(1e-6, 1e12), NAN, PT_UNMIXED) \
    INPUT(PT_YOUNG, young, PT_IN(PT_HERTZ), PT_FROM(1e-6, 1e18), NAN, PT_UNMIXED) \
    INPUT(PT_POISSON, poisson, PT_IN(PT_HERTZ), PT_ABOVE(-1, 0.5), NAN, PT_UNMIXED) \
    INPUT(PT_STIFFNESS, stiffness, PT_IN(PT_LINEAR), PT_FROM(1e-12, 1e18), NAN, PT_MEAN) \
    INPUT(PT_TANGENTIAL_STIFFNESS, tangential_stiffness, PT_IN(PT_LINEAR), PT_FROM(1e-13, 1e18), NAN, \
          PT_MEAN) \
    INPUT(PT_RESTITUTION, restitution, PT_ANY_MODEL, PT_ABOVE(0, 1), NAN, PT_MEAN) \
    INPUT(PT_DAMPING_RATE, damping_rate, PT_IN(PT_LINEAR), PT_FROM(0, 1e18), NAN, PT_MEAN_OF_GIVEN) \
    INPUT(PT_TANGENTIAL_DAMPING, tangential_damping, PT_IN(PT_HERTZ), PT_FROM(0, 100), 0, \
          PT_MEAN_OF_GIVEN) \
    INPUT(PT_TANGENTIAL_DAMPING_RATE, tangential_damping_rate, PT_IN(PT_LINEAR), PT_FROM(0, 1e18), 0, \
          PT_MEAN_OF_GIVEN) \
    DIRECT(PT_FRICTION, friction, PT_ANY_MODEL, PT_FROM(0, 1e6), NAN, PT_MEAN, PT_ALWAYS) \
    DIRECT(PT_ROLLING_FRICTION, rolling_friction, PT_ANY_MODEL, PT_FROM(0, 1e6), 0, PT_MEAN_OF_GIVEN, \
           PT_ROLLING_FRICTION) \
    DIRECT(PT_ROLLING_STIFFNESS, rolling_stiffness, PT_ANY_MODEL, PT_FROM(1e-13, 1e18), NAN, \
           PT_MEAN_OF_GIVEN, PT_ROLLING_FRICTION) \
    DIRECT(PT_ROLLING_DAMPING, rolling_damping, PT_ANY_MODEL, PT_FROM(0, 1e18), INFINITY, \
           PT_MEAN_OF_GIVEN, PT_ROLLING_FRICTION) \
    INPUT(PT_TWISTING_FRICTION, twisting_friction, PT_ANY_MODEL, PT_FROM(0, 1e6), NAN, PT_MEAN_OF_GIVEN) \
    INPUT(PT_SURFACE_ENERGY, surface_energy, PT_IN(PT_HERTZ), PT_FROM(0, 1e12), 0, PT_MEAN_WITH_WARNING) \
    INPUT(PT_WEAR, wear, PT_ANY_MODEL, PT_FROM(0, 1), NAN, PT_UNMIXED)
/* clang-format on */

/* X(name, model, flags): the step is compiled for each of these, with the features that it lacks left out. A
 * scene takes the first that serves it, or else a general step that tests its flags at run time. */
#define PT_STEP_VARIANTS(X)                                                                                  \
    X(linear_plain, PT_LINEAR, 0)                                                                            \
    X(linear_walls, PT_LINEAR, PT_EQUIPMENT)                                                                 \
    X(linear_mixed, PT_LINEAR, PT_EQUIPMENT | PT_MANY_LAWS)                                                  \
    X(linear_mixed_rolling, PT_LINEAR, PT_EQUIPMENT | PT_MANY_LAWS | PT_ROLLING)                             \
    X(hertz_plain, PT_HERTZ, 0)                                                                              \
    X(hertz_walls, PT_HERTZ, PT_EQUIPMENT)                                                                   \
    X(hertz_mixed, PT_HERTZ, PT_EQUIPMENT | PT_MANY_LAWS)                                                    \
    X(hertz_rolling, PT_HERTZ, PT_EQUIPMENT | PT_ROLLING)                                                    \
    X(hertz_mixed_rolling, PT_HERTZ, PT_EQUIPMENT | PT_MANY_LAWS | PT_ROLLING)                               \
    X(hertz_clumps, PT_HERTZ, PT_EQUIPMENT | PT_CLUMPS)                                                      \
    X(hertz_mixed_clumps, PT_HERTZ, PT_EQUIPMENT | PT_MANY_LAWS | PT_CLUMPS)                                 \
    X(hertz_rolling_clumps, PT_HERTZ, PT_EQUIPMENT | PT_MANY_LAWS | PT_CLUMPS | PT_ROLLING)                  \
    X(hertz_bonds, PT_HERTZ, PT_EQUIPMENT | PT_MANY_LAWS | PT_LOADS)                                         \
    X(cohesive, PT_HERTZ, PT_EQUIPMENT | PT_MANY_LAWS | PT_COHESION)                                         \
    X(cohesive_rolling, PT_HERTZ, PT_EQUIPMENT | PT_MANY_LAWS | PT_COHESION | PT_ROLLING)

#endif
