/* Restarting from a snapshot whose scene may have been overridden. Its parts are matched by name. */
#include "sim/snapshot/restart.h"

#include "sim/scene/particle_shapes.h"

#include <stdlib.h>

static bool check_space(const pt_scene *scene, const pt_scene *stored, pt_error *error) {
    for (int axis = 0; axis < 3; axis++) {
        if (scene->replicate[axis] != stored->replicate[axis])
            return PT_REFUSE_AT(error, ((pt_where){scene->snapshot, 0}),
                                "replicate: " CONTRADICTS "which is tiled already");
        const bool same_ends = scene->domain_min[axis] == stored->domain_min[axis] &&
                               scene->domain_max[axis] == stored->domain_max[axis];
        if (scene->periodic[axis] != stored->periodic[axis] || (scene->periodic[axis] && !same_ends))
            return PT_REFUSE_AT(error, ((pt_where){scene->snapshot, 0}),
                                "domain: the period along %c " CONTRADICTS "whose positions depend on it",
                                "xyz"[axis]);
    }
    return true;
}

/* Particles hold their group's number. */
static bool check_groups(const pt_scene *scene, const pt_scene *stored, pt_error *error) {
    for (uint32_t k = 0; k < stored->group_name_count; k++)
        if (pt_find_group(scene, stored->group_names[k]) != k)
            return PT_REFUSE_AT(error, ((pt_where){scene->snapshot, 0}),
                                "group_names: " CONTRADICTS "whose particles keep their groups");
    return true;
}

static bool match_material(const pt_scene *scene, const pt_material *was, uint32_t *index, pt_error *error) {
    *index = pt_find_material(scene, was->name);
    if (*index == PT_NONE)
        return PT_REFUSE_AT(error, ((pt_where){scene->snapshot, 0}),
                            "materials.%s: cannot be removed, as particles are made of it", was->name);
    return pt_check_particle_material(scene, *index, error);
}

static bool check_position(const pt_scene *scene, const pt_particle_record *particle, pt_error *error) {
    const pt_space *space = &scene->model.space;
    for (int axis = 0; axis < 3; axis++)
        if (particle->position[axis] < space->lowest[axis] || particle->position[axis] > space->highest[axis])
            return PT_REFUSE_AT(error, ((pt_where){scene->snapshot, 0}),
                                "domain: particle %u would be outside it", particle->id);
    double centre[3];
    pt_to_metres(space, particle->position, centre);
    const uint32_t solid = particle->frozen ? PT_NONE : pt_solid_around(scene, centre, true);
    if (solid != PT_NONE)
        return PT_REFUSE(error, scene->walls[solid].node,
                         "the centre of particle %u would be inside this solid wall", particle->id);
    const uint32_t wall = particle->frozen ? PT_NONE : pt_wall_behind(scene, centre);
    return wall == PT_NONE ||
           PT_REFUSE(error, scene->walls[wall].node,
                     "the centre of particle %u would be on or behind this wall", particle->id);
}

static bool match_particles(pt_scene *scene, const pt_scene *stored, pt_error *error) {
    uint32_t material_now[PT_MAX_MATERIALS];
    memset(material_now, 0xFF, sizeof material_now);
    for (size_t i = 0; i < scene->state.particle_count; i++) {
        pt_particle_record *particle = &scene->state.particles[i];
        uint32_t *now = &material_now[particle->material];
        if (!check_position(scene, particle, error) ||
            (*now == PT_NONE && !match_material(scene, &stored->materials[particle->material], now, error)))
            return false;
        particle->material = *now;
    }
    return true;
}

/* Contacts with a wall that is gone, or has another shape, start afresh. */
void pt_match_wall_histories(const pt_scene *scene, const pt_scene *before, pt_state *state) {
    size_t kept = 0;
    for (size_t k = 0; k < state->history_count; k++) {
        pt_stored_history history = state->histories[k];
        if (history.partner & PT_WALL_PARTNER) {
            const uint32_t face = history.partner & ~PT_WALL_PARTNER;
            const uint32_t wall = pt_heir_of(scene, &before->walls[face / PT_FACES_PER_WALL]);
            if (wall == PT_NONE)
                continue;
            history.partner = PT_WALL_PARTNER | (wall * PT_FACES_PER_WALL + face % PT_FACES_PER_WALL);
        }
        if (state->history_members != NULL)
            memmove(state->history_members[kept], state->history_members[k], sizeof *state->history_members);
        state->histories[kept++] = history;
    }
    state->history_count = kept;
}

static bool is_same_emitter(const pt_emitter *a, const pt_emitter *b) {
    return a->by_mass == b->by_mass && pt_is_same_timed(&a->rate, &b->rate) && a->count == b->count &&
           a->mass == b->mass && a->region.shape == b->region.shape &&
           pt_equal3(a->region.from, b->region.from) && pt_equal3(a->region.to, b->region.to) &&
           a->region.radius[0] == b->region.radius[0] && a->region.radius[1] == b->region.radius[1] &&
           strcmp(a->inside != NULL ? a->inside : "", b->inside != NULL ? b->inside : "") == 0 &&
           pt_is_same_timed(&a->velocity, &b->velocity) && pt_equal3(a->launch.spin, b->launch.spin) &&
           a->orientation.is_random == b->orientation.is_random &&
           a->orientation.turn[0] == b->orientation.turn[0] &&
           pt_equal3(a->orientation.turn + 1, b->orientation.turn + 1) &&
           a->launch.random_velocity == b->launch.random_velocity &&
           pt_mean_cube(&a->sizes) == pt_mean_cube(&b->sizes);
}

/* An emitter that has changed drops its shortfall, and its rate counts from now. */
static pt_feed continue_feed(pt_scene *scene, const pt_emitter *emitter, const pt_scene *stored, double now) {
    const pt_feed *feeds = stored->ledger.feeds;
    for (uint32_t k = 0; k < stored->emitter_count; k++) {
        const pt_emitter *was = &stored->emitters[k];
        const pt_emitted given = {feeds[k].given.count, feeds[k].given.mass, 0};
        if (strcmp(was->name, emitter->name) != 0)
            continue;
        if (is_same_emitter(was, emitter) &&
            strcmp(stored->shapes[was->shape].name, scene->shapes[emitter->shape].name) == 0 &&
            strcmp(stored->materials[was->material].name, scene->materials[emitter->material].name) == 0 &&
            pt_density_of(stored, was->material) == pt_density_of(scene, emitter->material) &&
            pt_amount_due(scene, emitter, &feeds[k], now) == pt_amount_due(stored, was, &feeds[k], now))
            return feeds[k];
        return (pt_feed){given, now, emitter->by_mass ? given.mass : (double)given.count};
    }
    if (emitter->until <= now)
        pt_warn(
            scene, pt_child(emitter->node, "until"),
            "has passed, so it gives nothing; times count from the first run, and the snapshot is at %g s",
            now);
    return (pt_feed){.origin_time = now};
}

static bool match_sinks(pt_scene *scene, const pt_scene *stored, pt_error *error) {
    pt_exact_sum *masses = calloc(scene->sink_count + 1, sizeof *masses);
    if (masses == NULL)
        return PT_NO_MEMORY(error);
    for (uint32_t k = 0; k < scene->sink_count; k++)
        for (uint32_t was = 0; was < stored->sink_count; was++)
            if (strcmp(scene->sinks[k].name, stored->sinks[was].name) == 0)
                masses[k] = scene->state.sunk_mass[was];
    free(scene->state.sunk_mass);
    scene->state.sunk_mass = masses;
    return true;
}

/* Position units follow the largest particle, so they are chosen again for an emitter of larger ones, or for
 * the first emitter of an empty scene. */
static bool match_units(pt_scene *scene, const pt_scene *stored, pt_error *error) {
    const bool gets_its_first =
        scene->state.particle_count == 0 && stored->emitter_count == 0 && scene->emitter_count > 0;
    return pt_fit_units(scene, 0, gets_its_first, error);
}

static bool is_listed(const pt_node *groups, const char *name) {
    const pt_node *entry = groups->first;
    while (entry != NULL && (pt_entry_name(entry) == NULL || strcmp(pt_entry_name(entry), name) != 0))
        entry = entry->next;
    return entry != NULL;
}

/* A whole entry that was given no name, and got one that is stored, gets the first that is free. */
static bool name_new_group(pt_arena *arena, const pt_scene *stored, const pt_node *entry, size_t number,
                           pt_error *error) {
    const char *name = pt_entry_name(entry);
    if (name == NULL || pt_find_group(stored, name) == PT_NONE)
        return true;
    const bool is_whole = pt_child(entry, "fill") != NULL || pt_child(entry, "positions") != NULL ||
                          pt_child(entry, "file") != NULL;
    if (!is_whole || strcmp(name, pt_print("group%zu", number).text) != 0)
        return PT_REFUSE(error, entry,
                         CONTRADICTS "which holds its particles already; give a new group another name");
    while (name != NULL && (pt_find_group(stored, name) != PT_NONE || is_listed(entry->parent, name)))
        name = pt_arena_print(arena, "group%zu", ++number);
    if (name != NULL)
        pt_child(entry, "name")->text = name;
    return name != NULL || PT_NO_MEMORY(error);
}

bool pt_name_new_groups(pt_arena *arena, const pt_scene *stored, pt_node *root, pt_error *error) {
    const pt_node *groups = pt_child(root, "particles");
    pt_node *names = pt_child(root, "group_names");
    size_t number = 0;
    for (const pt_node *entry = pt_first(groups); entry != NULL; entry = entry->next)
        if (!name_new_group(arena, stored, entry, ++number, error))
            return false;
    /* Formats 1 and 2 do not list their emitters there, whose numbers new groups would take. */
    for (size_t k = pt_length_of(names); number > 0 && k > 0 && k < stored->group_name_count; k++)
        if (!pt_add_text(arena, names, NULL, stored->group_names[k]))
            return PT_NO_MEMORY(error);
    return true;
}

bool pt_restart_from_stored(pt_scene *scene, const pt_scene *stored, pt_error *error) {
    scene->model.dt = stored->dt;
    const double now = pt_time_at(scene, scene->state.step);
    for (pt_wall_def *wall = scene->walls; wall < scene->walls + scene->wall_count; wall++) {
        const uint32_t was = pt_heir_of(stored, wall);
        const pt_moves moves = was != PT_NONE ? stored->walls[was].own_moves : (pt_moves){0};
        /* A new wall starts as in a new scene, with any phase or first pose of a path. */
        for (uint32_t k = 0; was == PT_NONE && k < wall->own_moves.count; k++) {
            wall->own_moves.at[k].origin = PT_UNMOVED;
            wall->own_moves.at[k].origin_time = now;
        }
        if (was != PT_NONE)
            pt_match_moves(&wall->own_moves, moves.at, moves.count, now);
    }
    for (uint32_t k = 0; k < scene->emitter_count; k++)
        scene->ledger.feeds[k] = continue_feed(scene, &scene->emitters[k], stored, now);
    if (!check_space(scene, stored, error) || !check_groups(scene, stored, error) ||
        !pt_resolve_space(scene, error) || !pt_match_drives(scene, stored, error) ||
        !pt_resolve_sides(scene, error) || !match_particles(scene, stored, error) ||
        !pt_match_shapes(scene, stored, error) || !pt_match_bonds(scene, stored, error) ||
        !match_units(scene, stored, error) || !match_sinks(scene, stored, error))
        return false;
    scene->has_new_forces = pt_changes_elastic_forces(scene, stored);
    pt_match_wall_histories(scene, stored, &scene->state);
    return true;
}
