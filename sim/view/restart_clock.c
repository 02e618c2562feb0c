#include "sim/view/restart_clock.h"

#include "kernels/engine/drivers.h"
#include "sim/scene/bodies.h"
#include "sim/scene/bonds.h"
#include "sim/scene/results.h"
#include "sim/scene/time_tables.h"

static void bring_forward(double *from, double *until, double seconds) {
    *from = fmax(0, *from - seconds);
    *until = fmax(0, *until - seconds);
}

static bool bring_move_forward(pt_scene *draft, pt_move *move, double now) {
    const pt_placement reached = pt_placement_at(move, now);
    const double origin_time = fmax(0, move->origin_time - now);
    pt_path_row *rows =
        move->row_count > 0 ? pt_copy_table(draft, move->rows, move->row_count, sizeof *rows) : NULL;
    for (size_t k = 0; rows != NULL && k < move->row_count; k++)
        rows[k].time -= now;
    move->rows = rows;
    if ((rows == NULL && move->row_count > 0) || !pt_rescale_timed(&draft->arena, &move->rate, 1, now))
        return false;
    bring_forward(&move->from, &move->until, now);
    pt_restart_move(move, reached, origin_time);
    return true;
}

static bool bring_body_forward(pt_scene *draft, const pt_scene *origin, pt_wall_def *wall, uint32_t index,
                               double now) {
    const pt_driver *driver = &origin->model.drivers[index];
    const pt_drive_state *state = &origin->drives[index];
    const pt_stance stance = pt_stance_of(&origin->model, driver, state, origin->state.step);
    pt_body_def *body = wall->body = pt_copy_table(draft, wall->body, 1, sizeof *body);
    if (body == NULL)
        return false;
    memcpy(body->start, stance.coordinates, sizeof body->start);
    if (pt_has_several_angles(body->free))
        pt_rotation_vector(state->body.turn, body->start + PT_FIRST_ANGLE);
    memcpy(body->spin, state->body.spin, sizeof body->spin);
    for (int k = 0; k < PT_COORDINATES; k++) {
        const bool is_free = pt_has_bit(body->free, k);
        body->start[k] = is_free ? fmin(fmax(body->start[k] / pt_coordinate_unit(k), body->limits[k].low),
                                        body->limits[k].high)
                                 : 0;
        if (k < PT_FIRST_ANGLE)
            body->velocity[k] = is_free ? stance.velocity[k] : 0;
        else if ((body->free & PT_ANGLE_BITS) == 0)
            body->spin[k - PT_FIRST_ANGLE] = 0;
    }
    return pt_rescale_timed(&draft->arena, &body->force, 1, now) &&
           pt_rescale_timed(&draft->arena, &body->torque, 1, now);
}

/* False if there is no memory. */
static bool bring_wall_forward(pt_scene *draft, const pt_scene *origin, uint32_t index, double now) {
    pt_wall_def *wall = &draft->walls[index];
    pt_moves *own = &wall->own_moves;
    bring_forward(&wall->own_from, &wall->own_until, now);
    bring_forward(&wall->map.from, &wall->map.until, now);
    own->at = pt_copy_table(draft, own->at, own->count, sizeof *own->at);
    bool done = own->at != NULL;
    double *stroked = index == pt_ball_of(origin) ? wall->point : NULL;
    for (uint32_t k = 0; done && k < own->count; k++) {
        done = bring_move_forward(draft, &own->at[k], now);
        stroked = own->at[k].kind == PT_SERVO ? own->at[k].origin.shift : stroked;
    }
    const uint32_t driver = origin->model.walls[index].driver;
    if (stroked != NULL)
        pt_scale_add3(origin->drives[driver].stroke.shift, 1, stroked, stroked);
    return done && (wall->body == NULL || bring_body_forward(draft, origin, wall, driver, now));
}

/* False if there is no memory. */
static bool bring_loads_forward(pt_scene *draft, double now) {
    pt_model *model = &draft->model;
    model->group_loads =
        pt_copy_table(draft, model->group_loads, model->group_load_count, sizeof(pt_group_load));
    bool done = model->group_loads != NULL;
    for (uint32_t k = 0; done && k < model->group_load_count; k++)
        done = pt_rescale_timed(&draft->arena, &model->group_loads[k].force, 1, now) &&
               pt_rescale_timed(&draft->arena, &model->group_loads[k].torque, 1, now);
    return done;
}

bool pt_restart_clock(pt_scene *draft, const pt_scene *origin, pt_error *error) {
    const double now = pt_time_at(draft, draft->state.step);
    draft->emitters = pt_copy_table(draft, draft->emitters, draft->emitter_count, sizeof(pt_emitter));
    draft->sinks = pt_copy_table(draft, draft->sinks, draft->sink_count, sizeof(pt_zone));
    draft->fields = pt_copy_table(draft, draft->fields, draft->field_count, sizeof(pt_zone));
    draft->results = pt_copy_table(draft, draft->results, draft->result_count, sizeof(pt_result_def));
    draft->bonds = pt_copy_table(draft, draft->bonds, draft->bond_count, sizeof(pt_bond_def));
    if (draft->emitters == NULL || draft->sinks == NULL || draft->fields == NULL || draft->results == NULL ||
        draft->bonds == NULL || !bring_loads_forward(draft, now))
        return PT_NO_MEMORY(error);
    for (uint32_t k = 0; k < draft->wall_count; k++)
        if (!bring_wall_forward(draft, origin, k, now))
            return PT_NO_MEMORY(error);
    for (uint32_t k = 0; k < draft->emitter_count; k++) {
        pt_emitter *emitter = &draft->emitters[k];
        const pt_emitted *given = &draft->ledger.feeds[k].given;
        bring_forward(&emitter->from, &emitter->until, now);
        if (!pt_rescale_timed(&draft->arena, &emitter->rate, 1, now) ||
            !pt_rescale_timed(&draft->arena, &emitter->velocity, 1, now))
            return PT_NO_MEMORY(error);
        emitter->count = fmax(0, emitter->count - (double)given->count);
        emitter->mass = fmax(0, emitter->mass - given->mass);
    }
    for (uint32_t k = 0; k < draft->sink_count; k++)
        bring_forward(&draft->sinks[k].from, &draft->sinks[k].until, now);
    for (uint32_t k = 0; k < draft->field_count; k++)
        bring_forward(&draft->fields[k].from, &draft->fields[k].until, now);
    for (uint32_t k = 0; k < draft->result_count; k++)
        draft->results[k].from = fmax(0, draft->results[k].from - now);
    for (uint32_t k = 0; k < draft->bond_count; k++)
        draft->bonds[k].at = fmax(0, draft->bonds[k].at - now);
    return true;
}
