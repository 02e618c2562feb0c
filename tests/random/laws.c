/* What makes a random scene wet, plastic or hot, or puts it in a fluid. */
#include "tests/random/draft.h"

static void put_liquid(draft *scene) {
    const double cube = scene->radius * scene->radius * scene->radius;
    put_number(scene, "surface_tension", 0, 0.004 * scene->force / scene->radius);
    put_number(scene, "contact_angle", 0, 80);
    if (scene->has_contents)
        put_number(scene, "liquid_content", 0.001, 0.15);
    else
        put_number(scene, "bridge_volume", 1e-4 * cube, 2e-3 * cube);
    if (happens(scene->luck, 0.5))
        put_number(scene, "viscosity", 0, 1e-5 * sqrt(scene->stiffness * grain_mass(scene)) / scene->radius);
}

static void put_plasticity(draft *scene) {
    const double overlap = scene->force / scene->stiffness;
    put_number(scene, "plasticity", 0, 0.8);
    put_number(scene, "adhesive_stiffness", 0,
               0.3 * scene->stiffness / (scene->hertz || scene->is_curved ? sqrt(overlap) : 1));
    put_number(scene, "pull_off", 0, 0.02 * scene->force);
    if (scene->is_curved)
        fputs("exponent: 1.5, ", scene->yaml);
}

void put_added_coefficients(draft *scene) {
    if (scene->added & WET)
        put_liquid(scene);
    if (scene->added & PLASTIC)
        put_plasticity(scene);
    if (scene->added & HOT) {
        const double conductivity = 1000 * grain_mass(scene) / scene->radius / while_of(scene);
        put_number(scene, "heat_capacity", 500, 2000);
        put_number(scene, "conductivity", 0.1 * conductivity, conductivity);
    }
}

void put_temperature(draft *scene) {
    if ((scene->added & HOT) != 0 && happens(scene->luck, 0.7))
        put_number(scene, "temperature", 200, 900);
}

/* It covers a part of the cube, and may not vary along an axis. */
static const char *write_flow(draft *scene) {
    const char *path = scratch_path("flow.csv");
    const char *rows = "x,y,z,vx,vy,vz\n";
    int points[3];
    for (int axis = 0; axis < 3; axis++)
        points[axis] = 1 + one_of(scene->luck, 4);
    for (int k = 0; k < points[0] * points[1] * points[2]; k++) {
        const int at[3] = {k % points[0], k / points[0] % points[1], k / points[0] / points[1]};
        for (int axis = 0; axis < 3; axis++)
            rows = text("%s%.6g,", rows, scene->side * (0.3 * at[axis] - 0.4));
        for (int axis = 0; axis < 3; axis++)
            rows =
                text("%s%.4g%c", rows, scene->speed * between(scene->luck, -0.5, 0.5), axis < 2 ? ',' : '\n');
    }
    write_text(path, rows);
    return path;
}

void put_fluid(draft *scene) {
    if ((scene->added & IN_A_FLUID) == 0)
        return;
    const double density = scene->density * spread_between(scene->luck, 1e-3, 0.3);
    const double reynolds = spread_between(scene->luck, 3, 5000);
    fprintf(scene->yaml, "fluid: {density: %.4g, viscosity: %.4g, ", density,
            fmax(density * scene->speed * scene->radius / reynolds, 1e-9));
    if (happens(scene->luck, 0.4))
        put_vector(scene, "velocity", -0.5 * scene->speed, 0.5 * scene->speed);
    else
        fprintf(scene->yaml, "file: \"%s\"", write_flow(scene));
    fputs("}\n", scene->yaml);
}
