/* Overlaps in the first state that will throw particles: those of particles that were placed too close, and
 * those of a snapshot whose materials or walls have changed. */
#include "kernels/engine/engine.h"
#include "sim/base/pages.h"
#include "sim/scene/scene.h"

#include <stdlib.h>

/* Friction, damping and conduction store no energy, and are what restarts most often vary. */
static bool push_alike(const pt_coefficients *a, const pt_coefficients *b) {
    static const pt_coefficient dissipative[] = {
        PT_RESTITUTION, PT_DAMPING_RATE,     PT_TANGENTIAL_DAMPING, PT_TANGENTIAL_DAMPING_RATE,
        PT_FRICTION,    PT_ROLLING_FRICTION, PT_ROLLING_DAMPING,    PT_TWISTING_FRICTION,
        PT_VISCOSITY,   PT_VISCOUS_GAP,      PT_CONDUCTIVITY,       PT_HEAT_CAPACITY,
        PT_REAL_YOUNG};
    pt_coefficients rest = *a;
    for (size_t k = 0; k < PT_COUNT_OF(dissipative); k++)
        rest.value[dissipative[k]] = b->value[dissipative[k]];
    bool is_alike = true;
    for (pt_coefficient k = 0; k < PT_COEFFICIENTS; k++)
        is_alike &= rest.value[k] == b->value[k] || (!pt_has(&rest, k) && !pt_has(b, k));
    return is_alike;
}

bool pt_changes_elastic_forces(const pt_scene *scene, const pt_scene *stored) {
    bool is_same = scene->model.features.model == stored->model.features.model &&
                   scene->material_count == stored->material_count &&
                   scene->pair_count == stored->pair_count && scene->wall_count == stored->wall_count;
    for (uint32_t k = 0; is_same && k < scene->material_count; k++)
        is_same = strcmp(scene->materials[k].name, stored->materials[k].name) == 0 &&
                  push_alike(&scene->materials[k].given, &stored->materials[k].given);
    for (uint32_t k = 0; is_same && k < scene->pair_count; k++)
        is_same =
            memcmp(scene->pairs[k].between, stored->pairs[k].between, sizeof scene->pairs[k].between) == 0 &&
            push_alike(&scene->pairs[k].given, &stored->pairs[k].given);
    for (uint32_t k = 0; is_same && k < scene->wall_count; k++)
        is_same = scene->model.walls[k].is_stored;
    return !is_same;
}

/* Fills leave no overlaps, and a snapshot with the same forces only goes on as its run would have. One that
 * has taken no step may yet need its time step chosen. */
bool pt_may_recoil(const pt_scene *scene) {
    bool may = scene->has_new_forces || (scene->snapshot != NULL && scene->state.last_dt == 0 &&
                                         pt_is_word(pt_child(scene->root, "dt"), "auto"));
    for (const pt_group *group = scene->groups; group < scene->groups + scene->group_count; group++)
        may |= group->source != PT_FROM_FILL && (!group->frozen || scene->snapshot != NULL);
    return may;
}

/* The engine finds the contacts, with a skin of nothing. */
static bool measure(const pt_scene *scene, pt_recoil *recoil, pt_error *error) {
    pt_device *device = pt_open_cpu_for(scene->state.particle_count, pt_main_memory());
    if (device == NULL)
        return PT_NO_MEMORY(error);
    pt_state state = scene->state;
    state.fields.at[PT_GROUP] = state.fields.at[PT_BIRTH_TIME] = NULL;
    pt_engine engine;
    pt_start_engine(&engine, device, &scene->model, &state, 0);
    const bool done = pt_measure_recoil(&engine, state.last_dt == 0, recoil);
    pt_stop_engine(&engine);
    return done || PT_NO_MEMORY(error);
}

/* The tiles of a new scene are all alike, and the first has the lowest ids. Bonds may join them. */
static bool measure_one_tile(const pt_scene *scene, pt_recoil *recoil, pt_error *error) {
    pt_scene tile = *scene;
    tile.replicate[0] = tile.replicate[1] = tile.replicate[2] = 1;
    tile.state.particle_count /= (size_t)pt_tile_count(scene);
    if (!pt_choose_units(&tile, 2 * scene->info.max_radius, error) || !pt_resolve_space(&tile, error))
        return false;
    tile.state.particles = calloc(tile.state.particle_count, sizeof *tile.state.particles);
    if (tile.state.particles == NULL)
        return PT_NO_MEMORY(error);
    for (size_t i = 0; i < tile.state.particle_count; i++) {
        double centre[3];
        tile.state.particles[i] = scene->state.particles[i];
        pt_to_metres(&scene->model.space, scene->state.particles[i].position, centre);
        pt_place_particle(&tile.model.space, centre, &tile.state.particles[i]);
    }
    const bool done = measure(&tile, recoil, error);
    free(tile.state.particles);
    return done;
}

/* Any flow is caught with some impacts under way, and any bed settles a little. Those give less than twice
 * the highest speed there is, or too little to lift a particle by its diameter. */
static bool is_ordinary(const pt_scene *scene, pt_recoil recoil) {
    const double gravity = sqrt(pt_dot3(scene->gravity, scene->gravity));
    const double slight = fmax(2 * scene->wall_speed, sqrt(4 * gravity * pt_mobile_sizes(scene).largest));
    double fastest_squared = 0;
    for (size_t i = 0; recoil.speed > slight && i < scene->state.particle_count; i++) {
        const pt_vec3 velocity = scene->state.particles[i].velocity;
        fastest_squared = fmax(fastest_squared, pt_dot(velocity, velocity));
    }
    return recoil.bed_speed <= slight && recoil.speed <= fmax(slight, 2 * sqrt(fastest_squared));
}

bool pt_check_overlaps(pt_scene *scene, double *speed, double *overlap, pt_error *error) {
    pt_recoil recoil = {0};
    const bool is_tiled = scene->snapshot == NULL && pt_tile_count(scene) > 1 && scene->state.bond_count == 0;
    if (scene->state.particle_count > 0 && pt_may_recoil(scene) &&
        !(is_tiled ? measure_one_tile : measure)(scene, &recoil, error))
        return false;
    if (is_ordinary(scene, recoil))
        return true;
    *speed = recoil.speed;
    *overlap = recoil.deepest;
    pt_warn(scene, scene->snapshot != NULL ? scene->root : pt_child(scene->root, "particles"),
            "the energy stored in overlaps will throw grains at up to about %.3g m/s. The deepest is %.2g %% "
            "of a diameter, at particle %u. Start the grains apart, or let them settle with these materials "
            "and walls",
            recoil.speed, 100 * recoil.deepest, recoil.deepest_id);
    return true;
}
