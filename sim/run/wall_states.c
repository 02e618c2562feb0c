/* Where the walls are, and how fast they go. */
#include "kernels/engine/drivers.h"
#include "sim/run/sim.h"

/* As for particles, half a kick brings a body's velocities to the instant of its position. */
static void kick_to_instant(const pt_sim *sim, const pt_driver *driver, const pt_drive_command *command,
                            pt_drive_state *state) {
    const pt_engine *engine = &sim->engine;
    const pt_model *model = engine->model;
    const pt_walls walls = pt_engine_walls(engine);
    const pt_wall *own = &walls.at[driver->wall];
    if (!driver->has_body || engine->last_dt == 0 || !pt_is_during(walls.time, own->from, own->until))
        return;
    pt_body_load load = command->applied;
    for (uint32_t k = 0; k < driver->part_count; k++) {
        const uint32_t part = model->driven_walls[driver->first_part + k];
        pt_add_part_load(state, &walls.poses[walls.at[part].pose], sim->loads[part], 1 / model->tile_count,
                         &load);
    }
    const pt_carriage carriage = pt_stroked(command, &state->stroke);
    pt_kick_body(&driver->body, &state->body, &carriage, &carriage, load,
                 (pt_kick_times){engine->last_dt / 2, 0, model->dt});
}

static pt_carriage carriage_of(const pt_sim *sim, uint32_t index, const double point[3]) {
    const pt_wall_def *wall = &sim->scene->walls[index];
    const pt_model *model = sim->engine.model;
    const uint64_t step = sim->engine.step;
    return pt_carriage_at(wall->moves, wall->move_count, point, pt_model_time(model, step),
                          pt_event_time(model, step));
}

static void report(pt_sim *sim, uint32_t index, const double point[3], const pt_carriage *at) {
    pt_wall_state *state = &sim->wall_states[index];
    pt_sub3(at->point, point, state->shift);
    memcpy(state->turn, at->turn, sizeof state->turn);
    memcpy(state->velocity, at->velocity, sizeof state->velocity);
    memcpy(state->spin, at->spin, sizeof state->spin);
}

static void read_driven(pt_sim *sim, uint32_t index) {
    const pt_model *model = sim->engine.model;
    const pt_driver *driver = &model->drivers[index];
    const pt_drive_command command = pt_command_at(model, driver, sim->engine.step, false);
    pt_drive_state state = sim->engine.driving.states[index];
    kick_to_instant(sim, driver, &command, &state);
    for (uint32_t k = 0; k < driver->part_count; k++) {
        const uint32_t part = model->driven_walls[driver->first_part + k];
        const double *point = pt_pivot_of(sim->scene, part);
        pt_carriage at = carriage_of(sim, part, point);
        pt_depart(driver, &state, &command, &at);
        pt_join_turns(state.departure.turn, at.turn, at.turn);
        report(sim, part, point, &at);
    }
}

void pt_read_wall_states(pt_sim *sim) {
    const pt_model *model = sim->engine.model;
    for (uint32_t k = 0; k < model->wall_count; k++) {
        const double *point = pt_pivot_of(sim->scene, k);
        const pt_carriage at = carriage_of(sim, k, point);
        report(sim, k, point, &at);
    }
    for (uint32_t index = 0; index < model->driver_count; index++)
        read_driven(sim, index);
}
