/* Walls that the engine could not take, or that are probably not as meant. */
#include "sim/scene/shapes.h"

/* The largest diameter among the mobile particles, emitted ones too, on one side of a closed wall. */
double pt_largest_on_side(const pt_scene *scene, uint32_t index, bool outside) {
    const pt_wall *wall = &scene->model.walls[index];
    const pt_pose *pose = pt_pose_of(scene->first_walls.poses, wall);
    double diameter = 0;
    double centre[3];
    for (size_t i = 0; i < scene->state.particle_count; i++) {
        const pt_particle_record *particle = &scene->state.particles[i];
        pt_to_metres(&scene->model.space, particle->position, centre);
        if (!particle->frozen && pt_is_outside(wall, pose, centre) == outside)
            diameter = fmax(diameter, 2.0 * particle->radius);
    }
    for (const pt_emitter *emitter = scene->emitters;
         outside && emitter < scene->emitters + scene->emitter_count; emitter++) {
        for (int axis = 0; axis < 3; axis++)
            centre[axis] = (emitter->region.from[axis] + emitter->region.to[axis]) / 2;
        if (pt_is_outside(wall, pose, centre))
            diameter = fmax(diameter, 2 * emitter->sizes.largest);
    }
    return diameter;
}

/* A particle meets only the nearest periodic image of a closed wall, so none may be able to touch two. */
bool pt_check_slot(const pt_scene *scene, uint32_t index, int axis, const char *advice, pt_error *error) {
    const pt_wall *wall = &scene->model.walls[index];
    const double gap = wall->repeat[axis] - 2 * wall->half_size[axis];
    return wall->repeat[axis] == 0 || gap >= wall->repeat[axis] / 2 ||
           gap >= pt_largest_on_side(scene, index, true) * (1 - 1e-6) ||
           PT_REFUSE(error, scene->walls[index].node,
                     "leaves a slot of %g m to its next copy along %c, narrower than a particle; %s", gap,
                     "xyz"[axis], advice);
}

/* A wall that reaches its periodic image must stay joined to it. */
bool pt_check_turns(const pt_scene *scene, uint32_t index, double reach, pt_error *error) {
    const pt_wall_def *given = &scene->walls[index];
    const pt_node *cause = pt_child(given->node, "motion");
    const char *advice = given->free != 0 ? "; leave the others out of the body's 'free'" : "";
    const pt_wall *wall = &scene->model.walls[index];
    for (int axis = 0; axis < 3; axis++) {
        if (!scene->periodic[axis] || pt_turns_only_about(given, axis, wall->axis))
            continue;
        const double half = pt_tile_length(scene, axis) / 2;
        if (fmin(reach, wall->half_size[axis] + reach * pt_widest_tilt(scene, given, axis)) <= half)
            continue;
        const bool reaches_now = isinf(reach) || wall->half_size[axis] >= half * (1 - PT_ROUNDING);
        return PT_REFUSE(error, cause != NULL ? cause : given->node,
                         "this wall %s across the period along %c, so it can turn only about that axis%s",
                         reaches_now ? "reaches" : "may turn until it reaches", "xyz"[axis],
                         reaches_now ? advice : "; limit its turn, or give it as a mesh");
    }
    return true;
}

/* A particle meets only the nearest periodic image of a sheet. */
void pt_warn_of_overhang(pt_scene *scene, uint32_t index, int axis, double reach) {
    const double period = scene->model.walls[index].repeat[axis];
    if (period > 0 && 2 * reach > 1.001 * period)
        pt_warn(scene, scene->walls[index].node,
                "spans %g m along %c, but the period is %g m, so particles will miss its ends", 2 * reach,
                "xyz"[axis], period);
}

bool pt_check_walls(pt_scene *scene, pt_error *error) {
    for (uint32_t k = 0; k < scene->wall_count; k++)
        if (scene->walls[k].until > scene->first_walls.time &&
            !scene->walls[k].traits->check(scene, k, error))
            return false;
    return true;
}
