/* Adding a batch of particles, like the scene's own in shape, size and material so that its dt holds. */
#include "sim/base/numbers.h"
#include "sim/insert/insert.h"
#include "sim/scene/columns.h"
#include "sim/view/free_space.h"

#include <stdlib.h>

#define PITCH_IN_DIAMETERS 1.1
#define JITTER_IN_DIAMETERS 0.045 /* or they would land in columns */

enum { JITTER_DRAW = 1, KEEPING_DRAW = 4, NEXT_DRAW, ORIENTATION_DRAW };

typedef struct sample {
    uint32_t material, shape;
    float radius;
} sample;

/* The state has only a pellet's spheres, so its shape and size come from the group or emitter that gave it.
 * Those spheres stay within the sizes that set the time step and the units. */
static sample like_particle(const pt_scene *scene, size_t index, uint64_t key) {
    const pt_particle_record *particle = &scene->state.particles[index];
    const uint32_t number = pt_group_at(&scene->state.fields, index);
    const pt_sizes *sizes = NULL;
    uint32_t shape = PT_SPHERE;
    for (const pt_group *group = scene->groups; group < scene->groups + scene->group_count; group++) {
        sizes = group->number == number ? &group->sizes : sizes;
        shape = group->number == number ? group->shape : shape;
    }
    for (const pt_emitter *emitter = scene->emitters; emitter < scene->emitters + scene->emitter_count;
         emitter++) {
        sizes = emitter->group == number ? &emitter->sizes : sizes;
        shape = emitter->group == number ? emitter->shape : shape;
    }
    const pt_particle_shape *pellet = &scene->shapes[shape];
    if (sizes == NULL || pellet->bonds == PT_NONE)
        return (sample){particle->material, pt_shape_at(&scene->state.fields, index), particle->radius};
    const pt_usage *used = &scene->materials[particle->material].used;
    const double drawn =
        sizes->largest > 0 ? pt_draw_radius(sizes, key, key >> 32) : pellet->radius; /* a file has none */
    const double radius = fmax(drawn, used->smallest / pellet->smallest);
    return (sample){particle->material, shape, (float)fmin(radius, used->largest / pellet->largest)};
}

/* From the first state or, if nothing in it can move, from the first emitter. A pellet is met once for each
 * of its spheres, and so is taken that much less often. */
static sample draw_particle(const pt_scene *scene, uint64_t key) {
    const pt_state *first = &scene->state;
    if (scene->info.particles == scene->info.frozen)
        return (sample){scene->emitters[0].material, scene->emitters[0].shape,
                        pt_draw_radius(&scene->emitters[0].sizes, key, key >> 32)};
    for (;; key = pt_subkey(key, NEXT_DRAW)) {
        size_t index = (size_t)(pt_uniform(key, 0) * (double)first->particle_count);
        while (first->particles[index].frozen)
            index = (index + 1) % first->particle_count;
        const sample drawn = like_particle(scene, index, key);
        if (pt_uniform(key, KEEPING_DRAW) * pt_particles_in(scene, drawn.shape) < 1)
            return drawn;
    }
}

/* Of the batch's k-th, from 0. */
static uint64_t key_of(const pt_sim *sim, uint32_t k) {
    return pt_subkey(pt_subkey(1, (uint64_t)sim->scene->seed), sim->ledger.highest_id + 1 + k);
}

typedef struct batch {
    uint32_t count;
    size_t particles, slots; /* that those become, and take in the engine */
    double diameter;         /* that the longest needs to turn in */
} batch;

static batch plan_batch(const pt_sim *sim, uint32_t count) {
    batch plan = {.count = count};
    for (uint32_t k = 0; k < count; k++) {
        const sample drawn = draw_particle(sim->scene, key_of(sim, k));
        const pt_particle_shape *shape = &sim->scene->shapes[drawn.shape];
        plan.particles += pt_particles_in(sim->scene, drawn.shape);
        plan.slots += pt_slots_of(sim->scene, drawn.shape);
        plan.diameter = fmax(plan.diameter, 2.0 * drawn.radius * shape->reach);
    }
    return plan;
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

/* Fills a cubic lattice in the sphere from the bottom up, with ids that follow the highest so far. False if
 * there is no memory. */
static bool fill_sphere(const pt_sim *sim, const double centre[3], double radius, const batch *plan,
                        pt_state *state) {
    const double diameter = plan->diameter;
    const double pitch = PITCH_IN_DIAMETERS * diameter;
    const double reach = fmax(0, radius - 0.6 * diameter);
    const int64_t half = (int64_t)(reach / pitch);
    const int64_t along = 2 * half + 1;
    const pt_space *space = &sim->scene->model.space;
    uint32_t placed = 0;
    for (int64_t point = 0; point < along * along * along && placed < plan->count; point++) {
        const int64_t steps[3] = {point % along - half, point / along % along - half,
                                  point / along / along - half};
        const double offset[3] = {pitch * (double)steps[0], pitch * (double)steps[1],
                                  pitch * (double)steps[2]};
        if (pt_dot3(offset, offset) > reach * reach)
            continue;
        const uint64_t key = key_of(sim, placed++);
        const sample drawn = draw_particle(sim->scene, key);
        pt_particle_record particle = {.radius = drawn.radius,
                                       .id = (uint32_t)(sim->ledger.highest_id + state->particle_count + 1),
                                       .material = drawn.material};
        for (int axis = 0; axis < 3; axis++) {
            const double jitter =
                JITTER_IN_DIAMETERS * diameter * (2 * pt_uniform(key, JITTER_DRAW + (uint64_t)axis) - 1);
            particle.position[axis] =
                llrint((centre[axis] + offset[axis] + jitter - space->origin[axis]) / space->unit[axis]);
        }
        const pt_orientation orientation =
            pt_draw_orientation(&(pt_orientation_def){.is_random = true}, pt_subkey(key, ORIENTATION_DRAW));
        if (!pt_append_particle(sim->scene, state, plan->particles, particle, drawn.shape, orientation))
            return false;
    }
    return true;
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

static bool check_limits(const pt_sim *sim, const batch *plan, pt_error *error) {
    return (plan->slots <= PT_MAX_PARTICLES - sim->engine.count &&
            sim->ledger.highest_id + plan->particles <= PT_MAX_ID) ||
           PT_FAIL(error, PT_BAD_INPUT, "%u more particles would pass the limit on their number or ids",
                   plan->count);
}

static bool make_batch(pt_sim *sim, const double near[3], uint32_t count, const pt_state *state,
                       pt_state *added, pt_error *error) {
    const pt_scene *scene = sim->scene;
    if (!check_limits(sim, &(batch){count, count, count, 0}, error)) /* before so many are drawn */
        return false;
    const batch plan = plan_batch(sim, count);
    if (!check_limits(sim, &plan, error))
        return false;
    const double wanted = plan.diameter * (PITCH_IN_DIAMETERS * reach_for(count) + 0.6);
    const pt_space_wanted wish = {.near = near, .radius = wanted, .least_radius = 0.6 * plan.diameter};
    double centre[3];
    double radius = 0;
    if (!pt_find_free_space(sim, state, wish, centre, &radius))
        return PT_FAIL(error, PT_BAD_INPUT, "there is no free room for new particles");

    const double now = pt_time_at(scene, state->step);
    uint32_t group = 0;
    added->particles = calloc(plan.particles + 1, sizeof *added->particles);
    if (added->particles == NULL)
        return PT_NO_MEMORY(error);
    if (!number_added_group(sim, &group, error))
        return false;
    if (!fill_sphere(sim, centre, radius, &plan, added) ||
        !pt_set_origin(added, 0, added->particle_count,
                       (pt_origin){group, now, pt_starting_temperature(scene, 0)}))
        return PT_NO_MEMORY(error);
    sim->ledger.highest_id += added->particle_count;
    return true;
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
