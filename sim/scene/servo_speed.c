/* The speeds at which a servo closes a gap and follows a bed, where the scene gives none. */
#include "sim/scene/bodies.h"
#include "sim/scene/laws.h"

#define FASTEST 0.1              /* m/s */
#define SLOWEST 1e-3             /* that a small force can ask for */
#define TRAVEL_IN_RADII 0.02     /* at most, in a step at the limit */
#define MOST_TRAVEL_IN_RADII 0.2 /* likewise, as it follows */

/* Of the largest particle, head on. */
static double impact_force(const pt_scene *scene, uint32_t wall_material, double speed) {
    double hardest = 0;
    for (uint32_t mobile = 0; mobile < scene->material_count; mobile++) {
        if (!pt_can_meet(scene, mobile, wall_material))
            continue;
        const pt_law law = scene->model.laws[mobile * scene->material_count + wall_material];
        const double radius = scene->materials[mobile].used.largest;
        const double energy = pt_sphere_mass(pt_density_of(scene, mobile), radius) * speed * speed / 2;
        const double overlap = pt_impact_overlap(scene, law, radius, energy);
        hardest =
            fmax(hardest, overlap * law.normal_stiffness *
                              pt_stiffening(scene->model.features.loading, (float)radius, (float)overlap));
    }
    return hardest;
}

/* Halving keeps the C library's rounding out of the result. `stirring` is the speed of the other motions. */
static void choose_speeds(const pt_scene *scene, uint32_t material, double stirring, pt_move *servo) {
    const double smallest = pt_mobile_sizes(scene).smallest;
    const double bearable = isinf(smallest) ? FASTEST : TRAVEL_IN_RADII * smallest / pt_dt_limit(scene);
    double speed = fmin(FASTEST, bearable);
    while (speed > 2 * SLOWEST && impact_force(scene, material, speed) > servo->rate.value[0])
        speed /= 2;
    servo->approach_speed = speed;
    servo->follow_speed =
        fmax(speed, fmin(speed + 2 * stirring, MOST_TRAVEL_IN_RADII / TRAVEL_IN_RADII * bearable));
}

static bool has_stored_motions(const pt_scene *scene) {
    bool has = true;
    for (uint32_t k = 0; k < scene->wall_count; k++) {
        const pt_node *motion = pt_child(scene->walls[k].node, "motion");
        has &= motion == NULL || pt_is_all_from(motion, scene->snapshot);
    }
    return has;
}

void pt_choose_servo_speeds(pt_scene *scene) {
    if (scene->model.driver_count == 0)
        return;
    const bool keeps_speeds = has_stored_motions(scene);
    const double stirring = pt_given_wall_speed(scene);
    for (pt_wall_def *wall = scene->walls; wall < scene->walls + scene->wall_count; wall++) {
        for (uint32_t k = 0; k < wall->move_count; k++) {
            pt_move *move = &wall->moves[k];
            if (keeps_speeds && move->approach_speed > 0)
                continue;
            move->approach_speed = move->follow_speed = 0;
            if (move->kind == PT_SERVO && move->max_speed == 0)
                choose_speeds(scene, scene->walls[wall->leader].material, stirring, move);
            if (k < wall->own_moves.count) {
                wall->own_moves.at[k].approach_speed = move->approach_speed;
                wall->own_moves.at[k].follow_speed = move->follow_speed;
            }
        }
    }
}
