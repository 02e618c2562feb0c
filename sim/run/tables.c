/* The tables of a simulation whose sizes its scene fixes. */
#include "sim/run/sim.h"

void *pt_copy_table(pt_scene *draft, const void *from, size_t count, size_t size) {
    void *to = pt_arena_take(&draft->arena, count + 1, size);
    return to != NULL ? memcpy(to, from, count * size) : NULL;
}

void pt_set_ledger(pt_sim *sim, const pt_ledger *ledger) {
    pt_feed *feeds = memcpy(sim->ledger.feeds, ledger->feeds, sim->scene->emitter_count * sizeof *feeds);
    sim->ledger = *ledger;
    sim->ledger.feeds = feeds;
}

static bool make_tables(pt_sim *sim, pt_error *error) {
    const pt_scene *scene = sim->scene;
    const size_t walls = scene->wall_count + 1; /* and the ball */
    sim->loads = pt_arena_take(&sim->arena, walls, sizeof *sim->loads);
    sim->wall_loads = pt_arena_take(&sim->arena, walls, sizeof(pt_wall_load));
    sim->mean_loads = pt_arena_take(&sim->arena, walls, sizeof(pt_mean_load));
    sim->wall_states = pt_arena_take(&sim->arena, walls, sizeof(pt_wall_state));
    sim->wall_heat = pt_arena_take(&sim->arena, walls, sizeof(double));
    sim->sink_masses = pt_arena_take(&sim->arena, scene->sink_count, sizeof(double));
    sim->probe_tallies = pt_arena_take(&sim->arena, scene->probe_count, sizeof(pt_probe_tally));
    sim->probes = pt_arena_take(&sim->arena, scene->probe_count, sizeof(pt_probe_reading));
    sim->emitted = pt_arena_take(&sim->arena, scene->emitter_count, sizeof(pt_emitted));
    sim->ledger.feeds = pt_arena_take(&sim->arena, scene->emitter_count, sizeof(pt_feed));
    sim->intact = pt_arena_take(&sim->arena, 2 * (size_t)scene->bond_count, sizeof(uint64_t));
    sim->bond_counts = pt_arena_take(&sim->arena, scene->bond_count, sizeof(pt_bond_counts));
    if (sim->intact == NULL || sim->bond_counts == NULL || sim->loads == NULL || sim->wall_loads == NULL ||
        sim->mean_loads == NULL || sim->wall_states == NULL || sim->wall_heat == NULL ||
        sim->sink_masses == NULL || sim->probe_tallies == NULL || sim->probes == NULL ||
        sim->emitted == NULL || sim->ledger.feeds == NULL)
        return PT_NO_MEMORY(error);
    sim->broken = sim->intact + scene->bond_count;
    pt_set_ledger(sim, &scene->ledger);
    return true;
}

/* Steps move the driven walls of this scene, and so it must be the simulation's own. */
static bool copy_scene(pt_sim *sim, pt_error *error) {
    const pt_scene *base = sim->scene;
    sim->edited = *base;
    sim->edited.arena = (pt_arena){0};
    sim->edited.drives =
        pt_copy_table(&sim->edited, base->drives, base->model.driver_count, sizeof(pt_drive_state));
    sim->scene = &sim->edited;
    return sim->edited.drives != NULL || PT_NO_MEMORY(error);
}

bool pt_take_scene(pt_sim *sim, pt_scene *reloaded, pt_error *error) {
    pt_sim before = *sim;
    sim->reloaded = reloaded;
    sim->scene = pt_base_scene(sim);
    sim->arena = sim->edited.arena = (pt_arena){0};
    const bool done =
        make_tables(sim, error) && (sim->scene->model.driver_count == 0 || copy_scene(sim, error));
    pt_sim *unwanted = done ? &before : sim;
    pt_arena_free(&unwanted->edited.arena);
    pt_arena_free(&unwanted->arena);
    pt_scene_free(unwanted->reloaded);
    if (!done)
        *sim = before;
    return done;
}
