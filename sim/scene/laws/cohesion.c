/* JKR cohesion. */
#include "sim/base/numbers.h"
#include "sim/scene/laws.h"

/* Past this, the contact of an unloaded particle on a wall is over half as wide as the particle. */
#define MOST_ADHESION_IN_RADII (1.0 / 72)

static bool derive(const pt_mixing *mix, pt_law *law) {
    double energy = 0;
    if (!pt_mix(mix, PT_SURFACE_ENERGY, &energy))
        return false;
    law->adhesion = (float)(PT_PI * energy / (0.75 * law->normal_stiffness));
    for (int side = 0; side < 2; side++) {
        const pt_material *material = mix->side[side];
        const double most = MOST_ADHESION_IN_RADII * material->used.smallest;
        const pt_node *holder = pt_has(&mix->pair, PT_SURFACE_ENERGY) ? mix->pair.node : material->given.node;
        if (pt_has_mobile(&material->used) && law->adhesion > most)
            return PT_REFUSE(mix->error, pt_child(holder, "surface_energy"),
                             "%g J/m2 against %s would flatten grains of %s at radius %g m; use %.2g or "
                             "less, or raise 'young'",
                             energy, mix->side[!side]->name, material->name, material->used.smallest,
                             0.95 * energy * most / law->adhesion);
    }
    pt_model *model = &mix->scene->model;
    const double gap =
        law->adhesion > 0 ? 1.001 * pt_cube_root(0.1875 * law->adhesion * law->adhesion * mix->largest_radius)
                          : 0;
    model->pull_off_distance = fmaxf(model->pull_off_distance, (float)gap);
    pt_reach_across(mix, gap, 0);
    return true;
}

static void limit_step(const pt_scene *scene, const pt_material *mobile, const pt_material *partner,
                       pt_law law, pt_step_limits *limits) {
    (void)scene, (void)partner;
    const double radius = mobile->used.smallest;
    const double unloaded_radius = law.adhesion > 0 ? pt_cube_root(9 * law.adhesion * radius * radius) : 0;
    const double spring = sqrt(3 * law.normal_stiffness * unloaded_radius / pt_lightest_mass(mobile));
    pt_limit_step(limits, spring > 0 ? 2 / spring : INFINITY, "set by the surface energy");
    limits->spring = fmax(limits->spring, spring);
}

const pt_law_traits pt_cohesion_traits = {derive, limit_step};
