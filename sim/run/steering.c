/* The steps in which the viewer's ball moves. */
#include "sim/run/sim.h"

#define STEPS_BETWEEN_JAM_TESTS 16
#define JAMMED_OVERLAP 0.2 /* of a diameter; a run is unstable at 0.5 */

bool pt_is_clear_of_walls(const pt_sim *sim, const double centre[3], double radius, double clearance) {
    const pt_scene *scene = sim->scene;
    const pt_walls walls = pt_engine_walls(&sim->engine);
    for (int axis = 0; axis < 3; axis++)
        if (!(centre[axis] - radius >= scene->domain_min[axis] &&
              centre[axis] + radius <= pt_domain_end(scene, axis)))
            return false;
    const uint32_t ball = pt_ball_of(scene);
    for (uint32_t k = 0; k < scene->wall_count; k++)
        if (k != ball && pt_present_faces(&walls, k, centre, radius + clearance) != 0)
            return false;
    return true;
}

/* Axis by axis, so that it slides along a wall that is in its way. */
static void plan_step(const pt_sim *sim, const pt_wall_def *ball, double next[3]) {
    const pt_steering *steering = &sim->ball;
    double way[3];
    for (int axis = 0; axis < 3; axis++) {
        next[axis] = ball->point[axis];
        way[axis] = steering->to[axis] - ball->point[axis];
    }
    const double length = sqrt(pt_dot3(way, way));
    const bool was_clear = pt_is_clear_of_walls(sim, next, ball->radius, steering->clearance);
    for (int axis = 0; axis < 3; axis++) {
        next[axis] = length > steering->displacement
                         ? next[axis] + way[axis] * (steering->displacement / length)
                         : steering->to[axis];
        if (was_clear && !pt_is_clear_of_walls(sim, next, ball->radius, steering->clearance))
            next[axis] = ball->point[axis];
    }
}

/* Whether particles are pressed deep into each other, and push back against this displacement. */
static bool is_jammed(pt_sim *sim, uint32_t ball, const double displacement[3]) {
    const bool jammed = pt_observe_sim(sim) && sim->totals.max_overlap > JAMMED_OVERLAP &&
                        pt_dot3(sim->loads[ball], displacement) < 0;
    pt_forget_observed(sim);
    return jammed;
}

bool pt_step_with_ball(pt_sim *sim) {
    pt_scene *scene = &sim->edited;
    const uint32_t index = pt_ball_of(scene);
    pt_wall_def *ball = &scene->walls[index];
    pt_wall *wall = &scene->model.walls[index];
    double next[3];
    double displacement[3];
    plan_step(sim, ball, next);
    for (int axis = 0; axis < 3; axis++)
        displacement[axis] = next[axis] - ball->point[axis];
    const double length = sqrt(pt_dot3(displacement, displacement));
    sim->ball.moving = length > 1e-3 * sim->ball.displacement;
    if (sim->ball.moving && sim->engine.step % STEPS_BETWEEN_JAM_TESTS == 0)
        sim->ball.held = is_jammed(sim, index, displacement);
    if (!sim->ball.moving || sim->ball.held)
        return pt_advance_engine(&sim->engine, 1);

    wall->velocity = pt_scale(pt_narrow(displacement), (float)(1 / scene->model.dt));
    pt_update_walls(&sim->engine, 0);
    const bool done = pt_advance_engine(&sim->engine, 1);
    if (done) {
        memcpy(ball->point, next, sizeof next);
        memcpy(wall->point, next, sizeof next);
    }
    wall->velocity = pt_zero();
    pt_update_walls(&sim->engine, length);
    return done;
}
