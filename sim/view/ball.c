/* The ball: a spherical wall that is steered from outside. It yields to nothing, so it is kept from hitting
 * particles too hard. */
#include "sim/snapshot/snapshot.h"
#include "sim/view/free_space.h"

/* At an automatic time step, this presses a particle in by about a tenth of its radius. */
#define LONGEST_TRAVEL_IN_RADII 0.015
#define CLEARANCE_IN_DIAMETERS 2
#define SMALLEST_IN_DIAMETERS 0.75

static double clearance_of(const pt_scene *scene) {
    return CLEARANCE_IN_DIAMETERS * 2 * pt_mobile_sizes(scene).largest;
}

/* The commonest particle's, whose laws with all other particles are known already. */
static uint32_t ball_material(const pt_scene *scene) {
    uint32_t commonest = scene->emitter_count > 0 ? scene->emitters[0].material : 0;
    for (uint32_t k = 0; k < scene->material_count; k++)
        commonest = scene->materials[k].used.mobile > scene->materials[commonest].used.mobile ? k : commonest;
    return commonest;
}

/* Restarts the engine from the state if the walls were changed, and frees the state either way. */
static pt_status restart_with_walls(pt_sim *sim, bool changed, pt_state *state, pt_error *error) {
    const bool restarted = changed && pt_restart_engine(&sim->engine, state);
    if (restarted)
        pt_note_drives(sim);
    pt_free_state(state);
    return restarted ? PT_OK : changed ? pt_sim_failure(sim, error) : error->status;
}

static bool add_ball(pt_sim *sim, const double near[3], double radius, const pt_state *state,
                     pt_error *error) {
    const pt_scene *scene = sim->scene;
    const double least = SMALLEST_IN_DIAMETERS * 2 * pt_mobile_sizes(scene).largest;
    const pt_space_wanted wish = {near, fmax(radius, least), least, clearance_of(scene)};
    pt_wall_def ball = pt_new_ball(ball_material(scene));
    if (!pt_find_free_space(sim, state, wish, ball.point, &ball.radius))
        return PT_FAIL(error, PT_BAD_INPUT, "there is no free room for the ball");
    pt_scene draft;
    if (!pt_draft_scene(scene, &draft, error))
        return false;
    draft.walls[draft.wall_count++] = ball;
    return pt_adopt_draft(sim, &draft, error);
}

pt_status pt_sim_add_ball(pt_sim *sim, const double near[3], double radius, pt_error *error) {
    pt_state state;
    if (pt_find_wall(sim->scene, PT_BALL_NAME) != PT_NONE)
        return pt_status_of(PT_FAIL(error, PT_BAD_INPUT, "there is a wall named " PT_BALL_NAME " already"),
                            error);
    if (!pt_in_range(PT_LENGTHS, radius))
        return pt_status_of(PT_FAIL(error, PT_BAD_INPUT, "the ball's radius is %g; expected %s", radius,
                                    pt_format_range(PT_LENGTHS).text),
                            error);
    if (!pt_begin_placing(sim, near, &state, error))
        return error->status;
    return restart_with_walls(sim, add_ball(sim, near, radius, &state, error), &state, error);
}

static bool has_ball(const pt_sim *sim, pt_error *error) {
    return pt_ball_of(sim->scene) != PT_NONE || PT_FAIL(error, PT_BAD_INPUT, "there is no ball");
}

pt_status pt_sim_remove_ball(pt_sim *sim, pt_error *error) {
    pt_scene draft;
    pt_state state;
    if (!has_ball(sim, error) || !pt_draft_scene(sim->scene, &draft, error))
        return error->status;
    if (!pt_download_state(&sim->engine, &state)) {
        pt_arena_free(&draft.arena);
        return pt_sim_failure(sim, error);
    }
    const uint32_t ball = pt_ball_of(&draft);
    memmove(draft.walls + ball, draft.walls + ball + 1, (--draft.wall_count - ball) * sizeof *draft.walls);
    pt_match_wall_histories(&draft, sim->scene, &state);
    for (pt_drive_state *drive = state.drives; drive < state.drives + state.drive_count; drive++)
        drive->wall = drive->wall == ball ? PT_NONE : drive->wall - (drive->wall > ball);
    return restart_with_walls(sim, pt_adopt_draft(sim, &draft, error), &state, error);
}

bool pt_sim_ball(const pt_sim *sim, double centre[3], double *radius) {
    const uint32_t ball = pt_ball_of(sim->scene);
    if (ball == PT_NONE)
        return false;
    const pt_walls walls = pt_engine_walls(&sim->engine);
    memcpy(centre, walls.poses[walls.at[ball].pose].point, sizeof(double[3]));
    *radius = sim->scene->walls[ball].radius;
    return true;
}

/* The overlap would allow stiff particles a far faster ball, so it is also held near their own speeds. */
static double top_speed(const pt_scene *scene, double radius) {
    const double bearable = LONGEST_TRAVEL_IN_RADII * pt_mobile_sizes(scene).smallest / scene->model.dt;
    const double natural =
        fmax(scene->info.expected_speed, 4 * sqrt(radius * sqrt(pt_dot3(scene->gravity, scene->gravity))));
    return natural > 0 ? fmin(bearable, natural) : fmin(bearable, 1);
}

pt_status pt_sim_steer_ball(pt_sim *sim, const double to[3], double seconds, pt_error *error) {
    const pt_scene *scene = sim->scene;
    double way[3] = {0, 0, 0};
    double radius = 0;
    if (!pt_check_vector("the point", to, error) || !has_ball(sim, error))
        return error->status;
    pt_sim_ball(sim, way, &radius);
    pt_sub3(to, way, way);
    const double speed = sqrt(pt_dot3(way, way)) / fmax(seconds, scene->model.dt);
    sim->engine.driving.steering = (pt_steering){
        {to[0], to[1], to[2]}, fmin(speed, top_speed(scene, radius)) * scene->model.dt, clearance_of(scene)};
    return PT_OK;
}
