/* Writing the edited scene, with a view. */
#include "kernels/engine/drivers.h"
#include "sim/run/sim.h"
#include "sim/scene/bodies.h"
#include "sim/scene/results.h"
#include "sim/scene/time_tables.h"

#include <stdlib.h>

/* Through the reader of a scene's own, so that what is saved can be read. */
static bool take_view(pt_scene *draft, const pt_view *view, pt_error *error) {
    if (pt_field_name(view->color) == NULL || (unsigned)view->walls > PT_WALLS_HIDDEN ||
        (unsigned)view->map > PT_MAP_QUANTITIES)
        return PT_FAIL(error, PT_BAD_INPUT, "the view has no valid field, map or wall style");
    pt_bytes yaml = {0};
    FILE *stream = open_memstream(&yaml.data, &yaml.size);
    if (stream == NULL)
        return PT_NO_MEMORY(error);
    locale_t before = pt_enter_c_locale();
    pt_write_view(view, stream);
    pt_node *root = NULL;
    bool done =
        (fclose(stream) == 0 || PT_NO_MEMORY(error)) &&
        pt_parse_yaml(&draft->arena, yaml.data, yaml.size, (pt_where){"the scene to save", 0}, &root, error);
    draft->root = root;
    done = done && pt_read_view(draft, error);
    pt_leave_c_locale(before);
    free(yaml.data);
    return done;
}

/* A scene cannot name a snapshot, so the particles that it started with become a group from a file. With
 * `group_names` in the scene, they keep their groups and ages. */
static bool list_particles(pt_scene *draft, const char *scene_path, pt_error *error) {
    if (pt_tile_count(draft) > 1)
        return PT_FAIL(error, PT_BAD_INPUT,
                       "a scene cannot list the particles of a replicated snapshot; save the view from the "
                       "scene that it came from");
    const pt_state *state = &draft->state;
    pt_particle *particles = pt_arena_take(&draft->arena, state->particle_count, sizeof *particles);
    pt_group *group = pt_arena_take(&draft->arena, 1, sizeof *group);
    const char *path = pt_arena_print(&draft->arena, "%s.csv", scene_path);
    if (particles == NULL || group == NULL || path == NULL)
        return PT_NO_MEMORY(error);
    for (size_t i = 0; i < state->particle_count; i++)
        particles[i] = pt_particle_of(&draft->model.space, &state->particles[i]);
    *group = (pt_group){.name = "from_snapshot", .source = PT_FROM_FILE, .material = PT_NONE, .path = path};
    draft->groups = group;
    draft->group_count = 1;
    draft->snapshot = NULL;
    draft->given_group_names = draft->group_name_count;
    const pt_particle_table table = {.time = pt_time_at(draft, state->step),
                                     .count = state->particle_count,
                                     .particles = particles,
                                     .fields = state->fields};
    return pt_write_particles(&(pt_format){.write = pt_write_csv}, draft, &table, path, error);
}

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
    const pt_drive_command command = pt_command_at(&origin->model, driver, origin->state.step, true);
    const pt_carriage carriage = pt_stroked(&command, &state->stroke);
    const pt_attitude attitude = pt_attitude_of(&driver->body, &state->body, &carriage);
    pt_body_def *body = wall->body = pt_copy_table(draft, wall->body, 1, sizeof *body);
    if (body == NULL)
        return false;
    pt_body_coordinates(&state->body, &attitude, &carriage, body->start);
    if (pt_count_bits(body->free & PT_ANGLE_BITS) > 1)
        pt_rotation_vector(state->body.turn, body->start + PT_FIRST_ANGLE);
    pt_cross3(attitude.arm, state->body.spin, body->velocity);
    for (int k = 0; k < PT_COORDINATES; k++) {
        const bool is_free = pt_has_bit(body->free, k);
        body->start[k] = is_free ? fmin(fmax(body->start[k] / pt_coordinate_unit(k), body->limits[k].low),
                                        body->limits[k].high)
                                 : 0;
        if (k < PT_FIRST_ANGLE)
            body->velocity[k] = is_free ? body->velocity[k] + state->body.velocity[k] : 0;
        else
            body->spin[k - PT_FIRST_ANGLE] = is_free ? state->body.spin[k - PT_FIRST_ANGLE] : 0;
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

/* A scene starts at time 0, so its equipment takes up where the snapshot left it. */
static bool restart_clock(pt_scene *draft, const pt_scene *origin, pt_error *error) {
    const double now = pt_time_at(draft, draft->state.step);
    draft->emitters = pt_copy_table(draft, draft->emitters, draft->emitter_count, sizeof(pt_emitter));
    draft->sinks = pt_copy_table(draft, draft->sinks, draft->sink_count, sizeof(pt_zone));
    draft->fields = pt_copy_table(draft, draft->fields, draft->field_count, sizeof(pt_zone));
    draft->results = pt_copy_table(draft, draft->results, draft->result_count, sizeof(pt_result_def));
    if (draft->emitters == NULL || draft->sinks == NULL || draft->fields == NULL || draft->results == NULL)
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
    return true;
}

pt_status pt_sim_save_scene(const pt_sim *sim, const pt_view *view, const char *path, pt_error *error) {
    pt_scene draft;
    if (!pt_draft_start(sim, &draft, error))
        return error->status;
    const bool done = take_view(&draft, view, error) &&
                      (draft.snapshot == NULL ||
                       (restart_clock(&draft, sim->origin, error) && list_particles(&draft, path, error))) &&
                      pt_save_scene(&draft, "", path, error);
    pt_arena_free(&draft.arena);
    return pt_status_of(done, error);
}
