/* Capillary bridges. */
#include "sim/base/numbers.h"
#include "sim/scene/laws.h"

/* A grain shares its liquid among six bridges, and each has two grains. */
#define VOLUME_PER_CONTENT (4 * PT_PI / 9) /* in cubes of the smaller radius */

/* This fills nearly a quarter of the pores of a poured bed. Wetter than that, bridges merge. */
#define MOST_LIQUID_CONTENT 0.15

static bool check_content(const pt_mixing *mix, double content) {
    return content <= MOST_LIQUID_CONTENT ||
           PT_REFUSE(mix->error, pt_node_giving(mix, PT_LIQUID_CONTENT),
                     "%g is beyond the pendular range, where bridges are separate; use %g or less. It is the "
                     "liquid's volume over the solid's, as a fraction and not in per cent",
                     content, MOST_LIQUID_CONTENT);
}

static double most_volume(double radius) {
    return MOST_LIQUID_CONTENT * VOLUME_PER_CONTENT * radius * radius * radius;
}

/* A few fines in a wet bed may drown, but not all of it. */
static bool check_volume(const pt_mixing *mix, double volume) {
    const double radius = mix->scene->largest_ever;
    return volume <= most_volume(radius) ||
           PT_REFUSE(mix->error, pt_node_giving(mix, PT_BRIDGE_VOLUME),
                     "%g m3 is beyond the pendular range, where bridges are separate, for grains of radius "
                     "%g m; use %.2g or less, or give 'liquid_content'",
                     volume, radius, 0.95 * most_volume(radius));
}

/* Or a stretched bridge would jump to the partner's other image. */
static bool check_periods(const pt_mixing *mix, pt_coefficient amount, const pt_law *law) {
    const double a = mix->side[0]->used.largest;
    const double b = mix->side[1]->used.largest;
    const double least = 2 * (a + b + pt_rupture_gap(*law, (float)fmin(a, b)));
    for (int axis = 0; axis < 3; axis++)
        if (a * b > 0 && mix->scene->periodic[axis] && pt_domain_length(mix->scene, axis) < least)
            return PT_REFUSE(mix->error, pt_node_giving(mix, amount),
                             "these bridges need a period of at least %.3g m, and that along %c is %g m",
                             least, "xyz"[axis], pt_domain_length(mix->scene, axis));
    return true;
}

static bool states_dry(const pt_coefficients *given) {
    return fmax(given->value[PT_BRIDGE_VOLUME], given->value[PT_LIQUID_CONTENT]) == 0;
}

/* The one of the two amounts that the pair has, or PT_COEFFICIENTS. */
static bool choose_amount(const pt_mixing *mix, pt_coefficient *amount) {
    const bool by_pair = pt_has(&mix->pair, PT_BRIDGE_VOLUME) || pt_has(&mix->pair, PT_LIQUID_CONTENT);
    const bool by_volume =
        by_pair ? pt_has(&mix->pair, PT_BRIDGE_VOLUME) : pt_node_giving(mix, PT_BRIDGE_VOLUME) != NULL;
    const bool by_content =
        by_pair ? pt_has(&mix->pair, PT_LIQUID_CONTENT) : pt_node_giving(mix, PT_LIQUID_CONTENT) != NULL;
    *amount = by_volume ? PT_BRIDGE_VOLUME : by_content ? PT_LIQUID_CONTENT : PT_COEFFICIENTS;
    if (!by_pair && (states_dry(&mix->side[0]->given) || states_dry(&mix->side[1]->given))) {
        *amount = PT_COEFFICIENTS;
        return true;
    }
    if (by_volume && by_content)
        return PT_REFUSE(
            mix->error, pt_node_giving(mix, PT_BRIDGE_VOLUME),
            "%s on %s has both this and 'liquid_content'; give one of them, here or under 'pairs'",
            mix->side[0]->name, mix->side[1]->name);
    const pt_node *liquid = pt_node_giving(mix, PT_SURFACE_TENSION);
    liquid = liquid != NULL ? liquid : pt_node_giving(mix, PT_VISCOSITY);
    return *amount != PT_COEFFICIENTS || liquid == NULL || !pt_has_mobile(&mix->side[0]->used) ||
           !pt_has_mobile(&mix->side[1]->used) ||
           PT_REFUSE(mix->error, liquid, "bridges of %s on %s also need 'liquid_content' or 'bridge_volume'",
                     mix->side[0]->name, mix->side[1]->name);
}

static bool derive_liquid(const pt_mixing *mix, pt_coefficient amount, pt_law *law) {
    double tension = NAN;
    double degrees = 0;
    double viscosity = 0;
    double sine = 0;
    double cosine = 1;
    if (!pt_mix(mix, PT_SURFACE_TENSION, &tension) || !pt_mix(mix, PT_CONTACT_ANGLE, &degrees) ||
        !pt_mix(mix, PT_VISCOSITY, &viscosity))
        return false;
    if (isnan(tension))
        return PT_REFUSE(mix->error, pt_node_giving(mix, amount),
                         "bridges of %s on %s also need 'surface_tension'; that of water is 0.072 N/m",
                         mix->side[0]->name, mix->side[1]->name);
    pt_sine_and_cosine(degrees / 360, &sine, &cosine);
    law->capillary = (float)(4 * PT_PI * tension * cosine);
    law->rupture_in_sizes = (float)(1 + degrees * PT_PI / 360);
    law->viscous = (float)(6 * PT_PI * viscosity);
    law->viscous_gap = 1; /* any will do without viscosity */
    return (viscosity == 0 || pt_mix_float(mix, PT_VISCOUS_GAP, &law->viscous_gap)) &&
           pt_check_pull(mix, law, PT_SURFACE_TENSION, 0, law->capillary);
}

static bool derive(const pt_mixing *mix, pt_law *law) {
    pt_coefficient amount = PT_COEFFICIENTS;
    double value = 0;
    if (!choose_amount(mix, &amount) || (amount != PT_COEFFICIENTS && !pt_mix(mix, amount, &value)))
        return false;
    if (value == 0)
        return true;
    if (law->adhesion > 0)
        return PT_REFUSE(mix->error, pt_node_giving(mix, amount),
                         "%s on %s cannot have both capillary bridges and 'surface_energy'; give one of them "
                         "0 under 'pairs'",
                         mix->side[0]->name, mix->side[1]->name);
    if (amount == PT_BRIDGE_VOLUME)
        law->bridge_size = (float)pt_cube_root(value);
    else
        law->bridge_size_in_radii = (float)pt_cube_root(VOLUME_PER_CONTENT * value);
    if (!(amount == PT_BRIDGE_VOLUME ? check_volume : check_content)(mix, value) ||
        !derive_liquid(mix, amount, law))
        return false;
    pt_reach_across(mix, 1.001 * law->rupture_in_sizes * law->bridge_size,
                    1.001 * law->rupture_in_sizes * law->bridge_size_in_radii);
    return check_periods(mix, amount, law);
}

static bool holds_a_particle(const pt_scene *scene, const pt_wall *wall) {
    for (size_t i = 0; i < scene->state.particle_count; i++) {
        double centre[3];
        pt_to_metres(&scene->model.space, scene->state.particles[i].position, centre);
        if (!pt_is_outside(wall, pt_pose_of(scene->first_walls.poses, wall), centre))
            return true;
    }
    return false;
}

/* Of R*. A ball of about the grains' size is no hollow, unless one starts in it. */
static double largest_in_hollows(const pt_scene *scene, double radius) {
    double most = 2 * radius;
    for (uint32_t k = 0; k < scene->wall_count; k++) {
        const double own = pt_largest_contact_radius(&scene->walls[k], radius);
        if (own > most && holds_a_particle(scene, &scene->model.walls[k]))
            most = own;
    }
    return most;
}

/* A bridge to a flat wall damps as much as the six of a grain in a bed, which move against it. One in a
 * hollow damps more. */
static double viscous_rate(const pt_scene *scene, const pt_material *mobile, pt_law law, double radius) {
    const double effective = largest_in_hollows(scene, radius) / 2;
    return law.viscous * effective * effective / (law.viscous_gap * radius) /
           pt_sphere_mass(mobile->given.value[PT_DENSITY], radius);
}

static void limit_step(const pt_scene *scene, const pt_material *mobile, const pt_material *partner,
                       pt_law law, pt_step_limits *limits) {
    (void)partner;
    if (law.viscous > 0)
        pt_limit_relaxation(limits,
                            fmax(viscous_rate(scene, mobile, law, mobile->used.smallest),
                                 viscous_rate(scene, mobile, law, mobile->used.largest)),
                            "set by the viscosity of the bridges");
}

const pt_law_traits pt_capillary_traits = {derive, limit_step};
