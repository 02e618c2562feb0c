/* Adding a batch of particles, with the sizes and materials of the scene's own so that its dt holds. */
#include "sim/base/numbers.h"
#include "sim/scene/columns.h"
#include "sim/view/free_space.h"

#include <stdlib.h>

#define PITCH_IN_DIAMETERS 1.1
#define JITTER_IN_DIAMETERS 0.045 /* or they would land in columns */

/* A radius and a material, from the first state or, if nothing in it can move, from the first emitter. */
static pt_particle_record draw_particle(const pt_scene *scene, uint64_t key) {
    const pt_state *first = &scene->state;
    if (scene->info.particles == scene->info.frozen)
        return (pt_particle_record){.radius = pt_draw_radius(&scene->emitters[0].sizes, key, key >> 32),
                                    .material = scene->emitters[0].material};
    size_t index = (size_t)(pt_uniform(key, 0) * (double)first->particle_count);
    while (first->particles[index].frozen)
        index = (index + 1) % first->particle_count;
    return (pt_particle_record){.radius = first->particles[index].radius,
                                .material = first->particles[index].material};
}

static uint64_t key_of(const pt_scene *scene, uint64_t id) {
    return pt_subkey(pt_subkey(1, (uint64_t)scene->seed), id);
}

/* The points of a cubic lattice that lie within `reach` pitches of one of them. */
static uint64_t points_within(double reach) {
    const int64_t half = (int64_t)reach;
    uint64_t points = 0;
    for (int64_t x = -half; x <= half; x++) {
        for (int64_t y = -half; y <= half; y++) {
            const double left = reach * reach - (double)(x * x + y * y);
            points += left >= 0 ? 2 * (uint64_t)sqrt(left) + 1 : 0;
        }
    }
    return points;
}

/* In pitches. A sphere with the volume of `count` cells may hold fewer points than that. */
static double reach_for(uint32_t count) {
    double reach = pt_cube_root(count / (4 * PT_PI / 3));
    while (points_within(reach) < count)
        reach += 0.05;
    return reach;
}

/* Fills a cubic lattice in the sphere from the bottom up, with ids that follow the highest so far. */
static void fill_sphere(pt_sim *sim, const double centre[3], double radius, double diameter, uint32_t count,
                        pt_state *state) {
    const double pitch = PITCH_IN_DIAMETERS * diameter;
    const double reach = fmax(0, radius - 0.6 * diameter);
    const int64_t half = (int64_t)(reach / pitch);
    const int64_t along = 2 * half + 1;
    const pt_space *space = &sim->scene->model.space;
    for (int64_t point = 0; point < along * along * along && count > 0; point++) {
        const int64_t steps[3] = {point % along - half, point / along % along - half,
                                  point / along / along - half};
        const double offset[3] = {pitch * (double)steps[0], pitch * (double)steps[1],
                                  pitch * (double)steps[2]};
        if (pt_dot3(offset, offset) > reach * reach)
            continue;
        const uint64_t key = key_of(sim->scene, ++sim->ledger.highest_id);
        pt_particle_record *particle = &state->particles[state->particle_count++];
        *particle = draw_particle(sim->scene, key);
        particle->id = (uint32_t)sim->ledger.highest_id;
        for (int axis = 0; axis < 3; axis++) {
            const double jitter =
                JITTER_IN_DIAMETERS * diameter * (2 * pt_uniform(key, 1 + (uint64_t)axis) - 1);
            particle->position[axis] =
                llrint((centre[axis] + offset[axis] + jitter - space->origin[axis]) / space->unit[axis]);
        }
        count--;
    }
}

/* The longer list of names outlives every later draft, so it is in the simulation's arena. */
static bool number_added_group(pt_sim *sim, uint32_t *group, pt_error *error) {
    pt_scene named = *sim->scene;
    pt_scene draft;
    *group = pt_add_group_name(&named, &sim->arena, PT_ADDED_GROUP);
    if (*group == PT_NONE)
        return PT_NO_MEMORY(error);
    return *group < sim->scene->group_name_count ||
           (pt_draft_scene(&named, &draft, error) && pt_adopt_draft(sim, &draft, error));
}

static bool make_batch(pt_sim *sim, const double near[3], uint32_t count, const pt_state *state,
                       pt_state *added, pt_error *error) {
    const pt_scene *scene = sim->scene;
    if (count > PT_MAX_PARTICLES - sim->engine.count || sim->ledger.highest_id + count > PT_MAX_ID)
        return PT_FAIL(error, PT_BAD_INPUT, "%u more particles would pass the limit on their number or ids",
                       count);
    double diameter = 0;
    for (uint32_t k = 1; k <= count; k++)
        diameter =
            fmax(diameter, 2.0 * draw_particle(scene, key_of(scene, sim->ledger.highest_id + k)).radius);
    const double wanted = diameter * (PITCH_IN_DIAMETERS * reach_for(count) + 0.6);
    const pt_space_wanted wish = {.near = near, .radius = wanted, .least_radius = 0.6 * diameter};
    double centre[3];
    double radius = 0;
    if (!pt_find_free_space(sim, state, wish, centre, &radius))
        return PT_FAIL(error, PT_BAD_INPUT, "there is no free room for new particles");

    const double now = pt_time_at(scene, state->step);
    uint32_t group = 0;
    added->particles = calloc(count, sizeof *added->particles);
    if (added->particles == NULL)
        return PT_NO_MEMORY(error);
    if (!number_added_group(sim, &group, error))
        return false;
    fill_sphere(sim, centre, radius, diameter, count, added);
    return pt_set_origin(added, group, now) || PT_NO_MEMORY(error);
}

pt_status pt_sim_add_clump(pt_sim *sim, const double near[3], uint32_t count, pt_error *error) {
    pt_state state;
    if (count == 0)
        return PT_OK;
    if (!pt_begin_placing(sim, near, &state, error))
        return error->status;
    pt_state added = {0};
    pt_status status = pt_status_of(make_batch(sim, near, count, &state, &added, error), error);
    pt_free_state(&state);
    if (status == PT_OK) {
        pt_forget_observed(sim);
        status = pt_add_particles(&sim->engine, &added) ? PT_OK : pt_sim_failure(sim, error);
    }
    pt_free_state(&added);
    return status;
}
