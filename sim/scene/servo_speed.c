/* The speed at which a servo closes a gap, where the scene gives none. */
#include "sim/scene/bodies.h"
#include "sim/scene/laws.h"

#define FASTEST 0.1          /* m/s */
#define SLOWEST 1e-3         /* that a small force can ask for */
#define TRAVEL_IN_RADII 0.02 /* at most, in a step at the limit */

/* Of the largest particle, head on. */
static double impact_force(const pt_scene *scene, uint32_t wall_material, double speed) {
    double hardest = 0;
    for (uint32_t mobile = 0; mobile < scene->material_count; mobile++) {
        if (!pt_can_meet(scene, mobile, wall_material))
            continue;
        const pt_law law = scene->model.laws[mobile * scene->material_count + wall_material];
        const double radius = scene->materials[mobile].used.largest;
        const double energy = pt_sphere_mass(pt_density_of(scene, mobile), radius) * speed * speed / 2;
        const double overlap = pt_model_of(scene)->impact_overlap(law, radius, energy);
        hardest =
            fmax(hardest, overlap * law.normal_stiffness *
                              pt_stiffening(scene->model.features.model, (float)radius, (float)overlap));
    }
    return hardest;
}

/* Halving keeps the C library's rounding out of the result. */
static double default_speed(const pt_scene *scene, const pt_wall_def *wall, double force) {
    const double smallest = pt_mobile_sizes(scene).smallest;
    double speed = isinf(smallest) ? FASTEST : fmin(FASTEST, TRAVEL_IN_RADII * smallest / pt_dt_limit(scene));
    while (speed > 2 * SLOWEST && impact_force(scene, wall->material, speed) > force)
        speed /= 2;
    return speed;
}

void pt_choose_servo_speeds(pt_scene *scene) {
    for (pt_wall_def *wall = scene->walls; wall < scene->walls + scene->wall_count; wall++) {
        for (uint32_t k = 0; k < wall->own_moves.count; k++) {
            pt_move *move = &wall->own_moves.at[k];
            if (move->kind == PT_SERVO && move->max_speed == 0)
                wall->moves[k].max_speed = move->max_speed = default_speed(scene, wall, move->rate.value[0]);
        }
    }
}
