/* The tables of the contact laws. Types, storage, scene keys, kernels and snapshot columns all follow from
 * them. */
#ifndef PT_PHYSICS_LAW_TABLES_H
#define PT_PHYSICS_LAW_TABLES_H

/* X(value, name). A model has kernels/physics/models/NAME.h and sim/scene/laws/NAME.c. The first is the
 * default. */
#define PT_CONTACT_MODELS(X)                                                                                 \
    X(PT_HERTZ, hertz)                                                                                       \
    X(PT_LINEAR, linear)                                                                                     \
    X(PT_PLASTIC, plastic)

/* X(flag, name, coefficients). These add to a model's force, in scenes where one of the coefficients is
 * above 0. */
#define PT_ADDED_LAWS(X)                                                                                     \
    X(PT_ROLLING, rolling, PT_IN(PT_ROLLING_FRICTION) | PT_IN(PT_TWISTING_FRICTION))                         \
    X(PT_COHESION, cohesion, PT_IN(PT_SURFACE_ENERGY))                                                       \
    X(PT_WET, capillary,                                                                                     \
      PT_IN(PT_SURFACE_TENSION) | PT_IN(PT_BRIDGE_VOLUME) | PT_IN(PT_LIQUID_CONTENT) | PT_IN(PT_VISCOSITY))  \
    X(PT_HEAT, conduction, PT_IN(PT_CONDUCTIVITY) | PT_IN(PT_HEAT_CAPACITY))

/* X(type, name, unit): what a contact remembers between steps, as a float or a pt_vec3. Each starts at zero.
 * A broken bond has room only for the springs. */
#define PT_SPRING_VALUES(X)                                                                                  \
    X(pt_vec3, shear, "m")                                                                                   \
    X(pt_vec3, roll, "m")                                                                                    \
    X(float, twist, "rad")
#define PT_HISTORY_VALUES(X) PT_SPRING_VALUES(X) X(float, plastic, "m^n")

/* X(first, floats, condition): a column holds up to four floats of those values, from `first` on, and four
 * move in one instruction. It has an array only in scenes whose `features` meet its condition. */
#define PT_HISTORY_COLUMNS(X)                                                                                \
    X(shear, 3, true)                                                                                        \
    X(roll, 4, pt_uses(features, PT_ROLLING))                                                                \
    X(plastic, 1, features.model == PT_PLASTIC)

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
    INPUT(PT_YOUNG, young, PT_NOT_IN(PT_LINEAR), PT_FROM(1e-6, 1e18), NAN, PT_UNMIXED) \
    INPUT(PT_POISSON, poisson, PT_NOT_IN(PT_LINEAR), PT_ABOVE(-1, 0.5), NAN, PT_UNMIXED) \
    INPUT(PT_STIFFNESS, stiffness, PT_NOT_IN(PT_HERTZ), PT_FROM(1e-12, 1e18), NAN, PT_MEAN) \
    INPUT(PT_TANGENTIAL_STIFFNESS, tangential_stiffness, PT_NOT_IN(PT_HERTZ), PT_FROM(1e-13, 1e18), NAN, \
          PT_MEAN) \
    INPUT(PT_RESTITUTION, restitution, PT_ANY_MODEL, PT_ABOVE(0, 1), NAN, PT_MEAN) \
    INPUT(PT_DAMPING_RATE, damping_rate, PT_IN(PT_LINEAR), PT_FROM(0, 1e18), NAN, PT_MEAN_OF_GIVEN) \
    INPUT(PT_TANGENTIAL_DAMPING, tangential_damping, PT_NOT_IN(PT_LINEAR), PT_FROM(0, 100), 0, \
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
    INPUT(PT_WEAR, wear, PT_ANY_MODEL, PT_FROM(0, 1), NAN, PT_UNMIXED) \
    /* Capillary bridges */ \
    DERIVED(capillary)            /* 4 pi gamma cos(theta), in N/m */ \
    DERIVED(bridge_size)          /* the cube root of a given bridge_volume, in m */ \
    DERIVED(bridge_size_in_radii) /* the same from a liquid_content, over the smaller radius */ \
    DERIVED(rupture_in_sizes)     /* 1 + theta / 2 */ \
    DERIVED(viscous)              /* 6 pi eta, in Pa s */ \
    DERIVED(viscous_gap)          /* the least that viscosity sees, over the smaller radius */ \
    INPUT(PT_SURFACE_TENSION, surface_tension, PT_ANY_MODEL, PT_FROM(0, 1e6), NAN, PT_MEAN_OF_GIVEN) \
    INPUT(PT_CONTACT_ANGLE, contact_angle, PT_ANY_MODEL, PT_FROM(0, 90), 0, PT_AVERAGE_OF_GIVEN) \
    INPUT(PT_BRIDGE_VOLUME, bridge_volume, PT_ANY_MODEL, PT_FROM(0, 1e12), NAN, PT_MEAN_OF_GIVEN) \
    INPUT(PT_LIQUID_CONTENT, liquid_content, PT_ANY_MODEL, PT_FROM(0, 1e12), NAN, PT_MEAN_OF_GIVEN) \
    INPUT(PT_VISCOSITY, viscosity, PT_ANY_MODEL, PT_FROM(0, 1e6), 0, PT_MEAN_OF_GIVEN) \
    INPUT(PT_VISCOUS_GAP, viscous_gap, PT_ANY_MODEL, PT_FROM(1e-6, 1), 0.01, PT_MEAN_OF_GIVEN) \
    /* Conduction */ \
    DERIVED(conductivity)         /* a contact's conductance over its radius, in W/(m K) */ \
    INPUT(PT_CONDUCTIVITY, conductivity, PT_ANY_MODEL, PT_FROM(0, 1e9), NAN, PT_UNMIXED) \
    INPUT(PT_HEAT_CAPACITY, heat_capacity, PT_ANY_MODEL, PT_FROM(1e-6, 1e12), NAN, PT_UNMIXED) \
    INPUT(PT_REAL_YOUNG, real_young, PT_ANY_MODEL, PT_FROM(1e-6, 1e18), NAN, PT_UNMIXED) \
    /* The plastic model */ \
    DERIVED(unloading_ratio)      /* k2 / k1 */ \
    DERIVED(adhesive_stiffness)   /* kc, in N/m^n */ \
    DERIVED(pull_off)             /* f0, in N */ \
    INPUT(PT_EXPONENT, exponent, PT_IN(PT_PLASTIC), PT_FROM(0, 1e6), NAN, PT_MEAN_OF_GIVEN) \
    INPUT(PT_PLASTICITY, plasticity, PT_IN(PT_PLASTIC), PT_FROM(0, 0.999), 0, PT_MEAN_OF_GIVEN) \
    INPUT(PT_ADHESIVE_STIFFNESS, adhesive_stiffness, PT_IN(PT_PLASTIC), PT_FROM(0, 1e18), 0, \
          PT_MEAN_WITH_WARNING) \
    INPUT(PT_PULL_OFF, pull_off, PT_IN(PT_PLASTIC), PT_FROM(0, 1e12), 0, PT_MEAN_WITH_WARNING)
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
    X(cohesive_rolling, PT_HERTZ, PT_EQUIPMENT | PT_MANY_LAWS | PT_COHESION | PT_ROLLING)                    \
    X(wet, PT_HERTZ, PT_EQUIPMENT | PT_MANY_LAWS | PT_WET)                                                   \
    X(wet_rolling, PT_HERTZ, PT_EQUIPMENT | PT_MANY_LAWS | PT_WET | PT_ROLLING)                              \
    X(wet_clumps, PT_HERTZ, PT_EQUIPMENT | PT_MANY_LAWS | PT_WET | PT_CLUMPS)                                \
    X(hot, PT_HERTZ, PT_EQUIPMENT | PT_MANY_LAWS | PT_HEAT)                                                  \
    X(hot_rolling, PT_HERTZ, PT_EQUIPMENT | PT_MANY_LAWS | PT_HEAT | PT_ROLLING)                             \
    X(hot_clumps, PT_HERTZ, PT_EQUIPMENT | PT_MANY_LAWS | PT_HEAT | PT_CLUMPS)                               \
    X(plastic, PT_PLASTIC, PT_EQUIPMENT | PT_MANY_LAWS)                                                      \
    X(plastic_rolling, PT_PLASTIC, PT_EQUIPMENT | PT_MANY_LAWS | PT_ROLLING)                                 \
    X(plastic_clumps, PT_PLASTIC, PT_EQUIPMENT | PT_MANY_LAWS | PT_CLUMPS)                                   \
    X(linear_wet, PT_LINEAR, PT_EQUIPMENT | PT_MANY_LAWS | PT_WET)                                           \
    X(linear_hot, PT_LINEAR, PT_EQUIPMENT | PT_MANY_LAWS | PT_HEAT)                                          \
    X(linear_fluid, PT_LINEAR, PT_EQUIPMENT | PT_MANY_LAWS | PT_FLUID)                                       \
    X(fluid, PT_HERTZ, PT_EQUIPMENT | PT_MANY_LAWS | PT_FLUID)                                               \
    X(fluid_rolling, PT_HERTZ, PT_EQUIPMENT | PT_MANY_LAWS | PT_FLUID | PT_ROLLING)                          \
    X(fluid_clumps, PT_HERTZ, PT_EQUIPMENT | PT_MANY_LAWS | PT_FLUID | PT_CLUMPS)

#endif
