/* Writing the edited scene, with a view. */
#include "sim/view/restart_clock.h"

#include "sim/scene/bonds.h"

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
    if (state->bond_count > 0)
        return PT_FAIL(error, PT_BAD_INPUT,
                       "a scene cannot list the intact bonds of a snapshot, such as those of '%s'; save a "
                       "snapshot, or save the view from the scene that it came from",
                       draft->bonds[state->bonds[0].law].name);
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

pt_status pt_sim_save_scene(const pt_sim *sim, const pt_view *view, const char *path, pt_error *error) {
    pt_scene draft;
    if (!pt_draft_start(sim, &draft, error))
        return error->status;
    const bool done = take_view(&draft, view, error) &&
                      (draft.snapshot == NULL || (pt_restart_clock(&draft, pt_base_scene(sim), error) &&
                                                  list_particles(&draft, path, error))) &&
                      pt_save_scene(&draft, "", path, error);
    pt_arena_free(&draft.arena);
    return pt_status_of(done, error);
}
