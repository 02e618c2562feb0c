/* Writing the edited scene, with a view. */
#include "sim/run/sim.h"
#include "sim/scene/results.h"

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

/* A scene starts at time 0, so its equipment takes up where the snapshot left it. */
static bool restart_clock(pt_scene *draft, pt_error *error) {
    const double now = pt_time_at(draft, draft->state.step);
    draft->emitters = pt_copy_table(draft, draft->emitters, draft->emitter_count, sizeof(pt_emitter));
    draft->sinks = pt_copy_table(draft, draft->sinks, draft->sink_count, sizeof(pt_zone));
    draft->fields = pt_copy_table(draft, draft->fields, draft->field_count, sizeof(pt_zone));
    draft->results = pt_copy_table(draft, draft->results, draft->result_count, sizeof(pt_result_def));
    if (draft->emitters == NULL || draft->sinks == NULL || draft->fields == NULL || draft->results == NULL)
        return PT_NO_MEMORY(error);
    for (pt_wall_def *wall = draft->walls; wall < draft->walls + draft->wall_count; wall++) {
        bring_forward(&wall->from, &wall->until, now);
        bring_forward(&wall->map.from, &wall->map.until, now);
        if (wall->move_count == 0)
            continue;
        wall->moves = pt_copy_table(draft, wall->moves, wall->move_count, sizeof(pt_move));
        if (wall->moves == NULL)
            return PT_NO_MEMORY(error);
        for (pt_move *move = wall->moves; move < wall->moves + wall->move_count; move++) {
            move->origin = pt_placement_at(move, now);
            move->origin_time = fmax(0, move->origin_time - now);
            bring_forward(&move->from, &move->until, now);
        }
    }
    for (uint32_t k = 0; k < draft->emitter_count; k++) {
        pt_emitter *emitter = &draft->emitters[k];
        const pt_emitted *given = &draft->ledger.feeds[k].given;
        bring_forward(&emitter->from, &emitter->until, now);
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
    const bool done =
        take_view(&draft, view, error) &&
        (draft.snapshot == NULL || (restart_clock(&draft, error) && list_particles(&draft, path, error))) &&
        pt_save_scene(&draft, "", path, error);
    pt_arena_free(&draft.arena);
    return pt_status_of(done, error);
}
