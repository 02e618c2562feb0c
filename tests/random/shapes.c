/* The clumps, pellets, cement and group loads of a random scene. */
#include "kernels/physics/vec3.h"
#include "tests/random/draft.h"

#define CLUMP_SHAPES 2
#define MOST_SPHERES 4
#define WIDEST_PERIODIC_GAP 0.38 /* so that the shortest period is long enough for the bonds */

/* Each sphere overlaps an earlier one, at no less than `nearest` times the distance at which they touch. */
static void put_spheres(draft *scene, double nearest) {
    double centres[MOST_SPHERES][3] = {{0}};
    double radii[MOST_SPHERES];
    const int count = 2 + one_of(scene->luck, MOST_SPHERES - 1);
    fputs("spheres: [", scene->yaml);
    for (int k = 0; k < count; k++) {
        radii[k] = between(scene->luck, 0.7, 1);
        if (k > 0) {
            const int parent = one_of(scene->luck, k);
            const double distance = (radii[k] + radii[parent]) * between(scene->luck, nearest, 0.99);
            double way[3];
            for (int axis = 0; axis < 3; axis++)
                way[axis] = between(scene->luck, -1, 1);
            pt_scale_add3(way, distance / sqrt(pt_dot3(way, way)), centres[parent], centres[k]);
        }
        fprintf(scene->yaml, "[%.4f, %.4f, %.4f, %.4f], ", centres[k][0], centres[k][1], centres[k][2],
                radii[k]);
    }
    fputs("]}\n", scene->yaml);
}

void put_shapes(draft *scene) {
    fputs("shapes:\n", scene->yaml);
    for (int k = 0; k < CLUMP_SHAPES; k++) {
        fprintf(scene->yaml, "  clump%d: {", k);
        put_spheres(scene, 0.4);
    }
    if (scene->grains == BONDED) {
        fputs("  pellet: {bonds: binder, ", scene->yaml);
        put_spheres(scene, 0.8);
    }
}

bool put_any_shape(draft *scene) {
    if (happens(scene->luck, 0.25))
        return false;
    if (scene->grains == BONDED && happens(scene->luck, 0.4))
        fputs("shape: pellet, ", scene->yaml);
    else
        fprintf(scene->yaml, "shape: clump%d, ", one_of(scene->luck, CLUMP_SHAPES));
    return true;
}

/* About as stiff as a contact, and mostly weaker than an impact. */
static void begin_bond(draft *scene, const char *name) {
    const double young = scene->stiffness / scene->radius;
    const double stress =
        scene->force / (scene->radius * scene->radius) * spread_between(scene->luck, 0.003, 0.3);
    fprintf(scene->yaml, "  - {name: %s, ", name);
    put_number(scene, "young", 0.05 * young, 0.3 * young);
    put_number(scene, "poisson", 0, 0.5);
    put_number(scene, "radius", 0.5, 1);
    put_number(scene, "damping", 0, scene->is_damped ? 0.3 : 0);
    if (happens(scene->luck, 0.9))
        put_number(scene, "tensile_strength", 0.5 * stress, stress);
    if (happens(scene->luck, 0.7))
        put_number(scene, "shear_strength", 0.5 * stress, stress);
}

static void put_cement(draft *scene, const char *name, double latest) {
    const bool is_periodic = scene->periodic[0] || scene->periodic[1] || scene->periodic[2];
    begin_bond(scene, name);
    put_number(scene, "gap", 0, is_periodic ? WIDEST_PERIODIC_GAP : 1);
    put_number(scene, "at", 0, latest);
    if (happens(scene->luck, 0.4)) {
        const char *side = happens(scene->luck, 0.5) ? "group1" : "m0";
        fprintf(scene->yaml, "between: [%s, m%d]", side, one_of(scene->luck, scene->materials));
    }
    end_entry(scene);
}

void put_bonds(draft *scene) {
    fputs("bonds:\n", scene->yaml);
    if (happens(scene->luck, 0.5))
        put_cement(scene, "early", 0);
    begin_bond(scene, "binder");
    end_entry(scene);
    if (happens(scene->luck, 0.7))
        put_cement(scene, "late", 0.2 * while_of(scene));
}

void put_group_load(draft *scene) {
    const double force = 0.1 * grain_mass(scene) * scene->speed / while_of(scene);
    if (happens(scene->luck, 0.5))
        put_vector(scene, "force", -force, force);
    else
        fprintf(scene->yaml, "force: [[0, 0, 0, 0], [%.4g, %.4g, 0, %.4g]], ", while_of(scene), force,
                -force);
    put_vector(scene, "torque", -0.3 * force * scene->radius, 0.3 * force * scene->radius);
}
