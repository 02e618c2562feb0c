/* Gathers the particles of every group, checks them, numbers them and tiles them. */
#include "kernels/device/device.h"
#include "sim/base/file.h"
#include "sim/base/numbers.h"
#include "sim/base/pages.h"
#include "sim/insert/insertion_grid.h"
#include "sim/scene/laws.h"
#include "sim/scene/time_tables.h"

#include <omp.h>
#include <stdlib.h>

#define SHORTEST_ROW 8 /* bytes of a particle file */

/* Sizes in classes are dealt out at even steps of their curve, so each class gets its mass to within one
 * particle. `count` need not be whole. */
static float radius_of(const pt_scene *scene, uint32_t g, uint64_t index, double count) {
    const pt_sizes *sizes = &scene->groups[g].sizes;
    if (sizes->smallest == sizes->largest)
        return (float)sizes->largest;
    return pt_has_classes(sizes) ? pt_radius_exceeded_by(sizes, ((double)index + 0.5) / count)
                                 : pt_draw_radius(sizes, pt_stream_key(scene, PT_STREAM_SIZE, g), index);
}

/* Of the candidates from `first` on, which were dealt the coarsest first. */
static void shuffle_classes(const pt_scene *scene, uint32_t g, pt_candidates *candidates, size_t first) {
    const uint64_t key = pt_stream_key(scene, PT_STREAM_SIZE, g);
    pt_candidate *at = candidates->at;
    for (size_t k = 1; pt_has_classes(&scene->groups[g].sizes) && first + k < candidates->count; k++) {
        const size_t other = pt_subkey(key, k) % (k + 1);
        const float radius = at[first + k].radius;
        at[first + k].radius = at[first + other].radius;
        at[first + other].radius = radius;
    }
}

static bool add_positions(pt_scene *scene, uint32_t g, pt_candidates *candidates, pt_error *error) {
    const pt_group *group = &scene->groups[g];
    const pt_node *list = pt_child(group->node, "positions");
    const double count = (double)group->position_count;
    if (!pt_check_amount(scene, group->material, &group->sizes, count, list, error))
        return false;
    size_t index = 0;
    for (const pt_node *item = list->first; item != NULL; item = item->next, index++) {
        pt_candidate candidate = pt_blank_candidate(scene, g, item->where.line);
        memcpy(candidate.position, group->positions[index], sizeof candidate.position);
        candidate.radius = radius_of(scene, g, index, count);
        if (!pt_add_candidate(scene, candidates, candidate, error))
            return false;
    }
    shuffle_classes(scene, g, candidates, candidates->count - index);
    return true;
}

double pt_expected_count(const pt_scene *scene, const pt_group *group) {
    return isnan(group->count) ? group->mass / pt_mean_mass(scene, group->material, &group->sizes)
                               : group->count;
}

/* What the box around a fill would weigh if it were solid. */
static double solid_mass(const pt_scene *scene, const pt_group *group) {
    const pt_extent extent = pt_extent_of(scene, &group->region);
    double mass = pt_density_of(scene, group->material);
    for (int axis = 0; axis < 3; axis++)
        mass *= fmax(0, extent.max[axis] - extent.min[axis]);
    return mass;
}

/* A mass is met to within half a particle, or one of each class. */
static bool add_fill(pt_scene *scene, uint32_t g, pt_candidates *candidates, pt_error *error) {
    pt_group *group = &scene->groups[g];
    const size_t first = candidates->count;
    const double expected = pt_expected_count(scene, group);
    const pt_node *count = pt_child(group->node, "count");
    if (!pt_check_amount(scene, group->material, &group->sizes, expected,
                         count != NULL ? count : pt_child(group->node, "mass"), error))
        return false;
    const double too_much = solid_mass(scene, group);
    const double drawn =
        (double)first + fmin(expected, too_much / pt_mean_mass(scene, group->material, &group->sizes));
    if (!pt_could_hold(drawn *
                       (sizeof(pt_candidate) +
                        fmax(PT_GRID_BYTES_PER_SPHERE, pt_tile_count(scene) * sizeof(pt_particle_record)))))
        return PT_NO_MEMORY(error);
    const bool is_counted = !isnan(group->count) || pt_has_classes(&group->sizes);
    double mass = 0;
    for (uint64_t index = 0; !is_counted || (double)index + 0.5 < expected; index++) {
        pt_candidate candidate = pt_blank_candidate(scene, g, group->node->where.line);
        candidate.radius = radius_of(scene, g, index, expected);
        const double own_mass = pt_sphere_mass(pt_density_of(scene, group->material), candidate.radius);
        if (!is_counted && mass + own_mass / 2 > group->mass)
            break;
        if (mass > too_much) { /* these cannot all be placed, so the refusal need not wait for the rest */
            group->count = fmax(rint(expected), (double)index + 1);
            break;
        }
        mass += own_mass;
        if (!pt_add_candidate(scene, candidates, candidate, error))
            return false;
    }
    shuffle_classes(scene, g, candidates, first);
    return true;
}

/* Before the fills are drawn, so that the refusal is quick. The candidates are those of the other groups. */
static bool check_total(const pt_scene *scene, const pt_candidates *candidates, pt_error *error) {
    double total = 0;
    for (size_t i = 0; i < scene->state.particle_count; i++)
        total += pt_slots_of(scene, pt_shape_at(&scene->state.fields, i));
    size_t next = 0;
    for (uint32_t g = 0; g < scene->group_count; g++) {
        const pt_group *group = &scene->groups[g];
        double in_tile = 0;
        if (group->source == PT_FROM_FILL)
            in_tile = pt_expected_count(scene, group) * pt_slots_of(scene, group->shape);
        for (; next < candidates->count && candidates->at[next].group == g; next++)
            in_tile += pt_slots_of(scene, candidates->at[next].shape);
        total += in_tile * pt_tile_count(scene);
        if (total > PT_MAX_PARTICLES)
            return PT_REFUSE(error, group->node, "brings the scene to %.0f %s; the limit is %u", total,
                             scene->shape_count > 1 ? "spheres and centres of clumps" : "particles",
                             PT_MAX_PARTICLES);
    }
    return true;
}

/* A full lattice loses up to a row along each axis when its particles change size. */
static void trim_to_lattice(pt_scene *scene, pt_group *group) {
    const double wanted = rint(pt_expected_count(scene, group));
    const double capacity = pt_lattice_capacity(scene, group, wanted);
    if (capacity == wanted || capacity == 0)
        return;
    pt_warn(scene, group->node, "at this size its lattice holds %.0f particles, not %.0f", capacity, wanted);
    group->count = capacity;
    group->mass = NAN;
}

static bool scale_sizes(pt_sizes *sizes, double scale, const char *name, pt_error *error) {
    pt_scale_sizes(sizes, scale);
    const double radius = scale < 1 ? sizes->smallest : sizes->largest;
    return pt_in_range(PT_RADII, radius) ||
           PT_REFUSE_AT(error, ((pt_where){"--count", 0}), "gives '%s' a radius of %g m; expected %s", name,
                        radius, pt_format_range(PT_RADII).text);
}

double pt_resizable_count(const pt_scene *scene) {
    double count = 0;
    for (uint32_t g = 0; g < scene->group_count; g++)
        count += scene->groups[g].source == PT_FROM_FILL ? pt_expected_count(scene, &scene->groups[g]) : 0;
    for (uint32_t k = 0; k < scene->emitter_count; k++) {
        const double total = pt_emitter_total(scene, &scene->emitters[k]);
        count += isfinite(total) ? total : 0;
    }
    return count;
}

static pt_short_text hint_for_fitted_shape(const pt_scene *scene) {
    for (const pt_particle_shape *shape = scene->shapes; shape < scene->shapes + scene->shape_count; shape++)
        if (shape->mesh.facets.count > 0)
            return pt_print("; for finer spheres, set shapes.%s.count", shape->name);
    return (pt_short_text){0};
}

/* Keeps the solid volume of each fill and emitter, and the time step's share of its limit. */
static bool resize_fills(pt_scene *scene, uint64_t wanted, size_t fixed, double *scale, pt_error *error) {
    const pt_where where = {"--count", 0};
    const double filled = pt_resizable_count(scene);
    if (filled == 0)
        return PT_REFUSE_AT(
            error, where, "resizes the grains of fills and of emitters that stop, and this scene has none%s",
            hint_for_fitted_shape(scene).text);
    const double factor = ((double)wanted / pt_tile_count(scene) - (double)fixed) / filled;
    if (factor <= 0)
        return PT_REFUSE_AT(error, where, "must be above %.0f, the particles that are not in fills",
                            (double)fixed * pt_tile_count(scene));
    *scale = 1 / pt_cube_root(factor);
    for (uint32_t g = 0; g < scene->group_count; g++) {
        pt_group *group = &scene->groups[g];
        if (group->source != PT_FROM_FILL)
            continue;
        group->count = rint(group->count * factor);
        if (!scale_sizes(&group->sizes, *scale, group->name, error))
            return false;
        if (group->lattice)
            trim_to_lattice(scene, group);
    }
    for (pt_emitter *emitter = scene->emitters; emitter < scene->emitters + scene->emitter_count; emitter++) {
        emitter->count = rint(emitter->count * factor);
        if (!emitter->by_mass && !pt_rescale_timed(&scene->arena, &emitter->rate, factor, 0))
            return PT_NO_MEMORY(error);
        if (!scale_sizes(&emitter->sizes, *scale, emitter->name, error))
            return false;
    }
    const pt_node *dt = pt_child(scene->root, "dt");
    if (scene->dt > 0 && *scale < 1 && dt->where.line > 0) {
        scene->dt *= pt_time_scale(scene, *scale);
        pt_warn(scene, dt, "shortened to %g s for the smaller grains", scene->dt);
    }
    return true;
}

static void shrink_to_fit(pt_candidates *candidates) {
    pt_candidate *fitted = realloc(candidates->at, (candidates->count + 1) * sizeof *fitted);
    if (fitted != NULL) {
        candidates->at = fitted;
        candidates->capacity = candidates->count + 1;
    }
}

/* Checks their sizes, and gives its group's orientation to each that has none. A group's are in one run. */
static bool prepare_shapes(const pt_scene *scene, pt_candidates *candidates, pt_error *error) {
    for (size_t i = 0, first = 0; scene->shape_count > 1 && i < candidates->count; i++) {
        const pt_candidate *candidate = &candidates->at[i];
        const pt_group *group = &scene->groups[candidate->group];
        first = candidate->group == candidates->at[first].group ? first : i;
        if (candidate->shape == PT_SPHERE)
            continue;
        const pt_where where = pt_candidate_where(scene, candidate);
        const uint64_t key =
            pt_subkey(pt_stream_key(scene, PT_STREAM_ORIENTATION, candidate->group), i - first);
        if (!pt_check_shape_size(scene, candidate->shape, fmax(candidate->radius, group->sizes.largest),
                                 where, error) ||
            !pt_check_shape_size(scene, candidate->shape, candidate->radius, where, error) ||
            (!pt_is_oriented(pt_candidate_orientation(candidates, i)) &&
             !pt_orient_candidate(candidates, i, pt_draw_orientation(&group->orientation, key), error)))
            return false;
    }
    return true;
}

static bool place(pt_scene *scene, pt_candidates *candidates, size_t fixed, pt_error *error) {
    double largest = 0;
    for (size_t i = 0; i < candidates->count; i++) {
        const double diameter = 2 * pt_largest_in(scene, candidates->at[i].shape, candidates->at[i].radius);
        largest = diameter > largest ? diameter : largest;
    }
    const size_t count = candidates->count;
    pt_insertion_grid grid;
    if (!prepare_shapes(scene, candidates, error) ||
        !pt_fit_units(scene, largest, scene->state.particle_count == 0, error) ||
        !pt_add_obstacles(scene, candidates, fixed, error) ||
        !pt_open_grid(&grid, scene, false, candidates, error))
        return false;
    for (size_t i = count; i < candidates->count; i++)
        pt_add_to_grid(&grid, (uint32_t)i);
    candidates->count = count;
    const bool done =
        pt_admit_placed(&grid, fixed, error) && pt_place_fills(scene, &grid, candidates, fixed, error);
    pt_close_grid(&grid);
    for (size_t i = fixed; done && i < count; i++)
        pt_wrap_position(scene, false, candidates->at[i].position);
    return done;
}

/* A pellet takes one for each of its spheres. */
static uint64_t last_id_of(const pt_scene *scene, const pt_candidate *candidate) {
    return (uint64_t)candidate->id + pt_particles_in(scene, candidate->shape) - 1;
}

/* Those without an id are numbered on from the highest, in the order of their groups. The candidates of
 * fills start at `fixed`. */
static void give_ids(pt_scene *scene, pt_candidates *candidates, size_t fixed) {
    uint64_t highest = scene->ledger.highest_id;
    for (size_t i = 0; i < fixed; i++)
        if (candidates->at[i].id != PT_NONE && last_id_of(scene, &candidates->at[i]) > highest)
            highest = last_id_of(scene, &candidates->at[i]);
    size_t next_fixed = 0;
    size_t next_filled = fixed;
    for (uint32_t g = 0; g < scene->group_count; g++) {
        size_t *i = scene->groups[g].source == PT_FROM_FILL ? &next_filled : &next_fixed;
        for (; *i < candidates->count && candidates->at[*i].group == g; ++*i) {
            if (candidates->at[*i].id != PT_NONE)
                continue;
            candidates->at[*i].id = (uint32_t)highest + 1;
            highest += pt_particles_in(scene, candidates->at[*i].shape);
        }
    }
    scene->ledger.highest_id = highest;
}

static pt_particle_record finish_candidate(const pt_scene *scene, const pt_candidate *candidate,
                                           const size_t tile[3]) {
    const pt_group *group = &scene->groups[candidate->group];
    const pt_space *space = &scene->model.space;
    pt_particle_record particle = {.radius = candidate->radius,
                                   .id = candidate->id,
                                   .material = candidate->material,
                                   .frozen = candidate->frozen};
    for (int axis = 0; axis < 3; axis++) {
        const double at = candidate->position[axis] - space->origin[axis] +
                          (double)tile[axis] * pt_tile_length(scene, axis);
        particle.position[axis] = llrint(at / space->unit[axis]);
        if (particle.position[axis] >= space->period[axis])
            particle.position[axis] -= space->period[axis];
    }
    pt_candidate lagging = *candidate; /* a stored state's velocities are those of half a step ago */
    if (scene->state.last_dt > 0)
        pt_scale_add3(scene->gravity, -scene->state.last_dt / 2, candidate->velocity, lagging.velocity);
    if (!candidate->frozen)
        pt_launch_particle(
            &group->launch, &lagging,
            pt_subkey(pt_stream_key(scene, PT_STREAM_VELOCITY, candidate->group), candidate->id), &particle);
    return particle;
}

/* Of the state's particles from `first` on, which are those of one candidate. */
static bool check_ids(const pt_scene *scene, const pt_candidate *candidate, const pt_state *state,
                      size_t first, pt_error *error) {
    for (size_t i = first; i < state->particle_count; i++) {
        const uint32_t id = state->particles[i].id;
        if (i > 0 && id <= state->particles[i - 1].id)
            return PT_REFUSE_AT(
                error, pt_candidate_where(scene, candidate),
                "id %u is already used: a bonded shape takes one for each of its spheres, here up to %u", id,
                state->particles[i - 1].id);
        if (pt_find_particle(&scene->state, id) != PT_NONE)
            return PT_REFUSE_AT(
                error, pt_candidate_where(scene, candidate),
                "id %u is already used in the snapshot; leave out the file's ids, or start them above %u", id,
                scene->state.particles[scene->state.particle_count - 1].id);
    }
    return true;
}

static pt_origin origin_of(const pt_scene *scene, const pt_candidates *candidates, size_t index) {
    const pt_candidate *candidate = &candidates->at[index];
    const double own = pt_candidate_temperature(candidates, index);
    return (pt_origin){candidate->group_number, pt_time_at(scene, scene->state.step) - candidate->age,
                       isnan(own) ? scene->groups[candidate->group].temperature : own};
}

static bool tile(pt_scene *scene, const pt_candidates *candidates, const uint64_t *order, pt_state *state,
                 pt_error *error) {
    const size_t tiles = candidates->count > 0 ? (size_t)pt_tile_count(scene) : 0;
    const size_t nx = (size_t)scene->replicate[0];
    const size_t ny = (size_t)scene->replicate[1];
    const uint64_t ids_per_tile = scene->ledger.highest_id - (order[0] >> 32) + 1;
    scene->ledger.highest_id += tiles > 0 ? (tiles - 1) * ids_per_tile : 0;
    if (scene->ledger.highest_id > PT_MAX_ID)
        return PT_REFUSE(error, pt_child(scene->root, "particles"),
                         "numbering on from the files' ids passes the limit of %u", PT_MAX_ID);
    size_t count = tiles * candidates->count;
    for (size_t k = 0; k < candidates->oriented; k++) /* the rest are plain spheres */
        count += tiles * (pt_particles_in(scene, candidates->at[k].shape) - 1);
    if (count > PT_MAX_PARTICLES - scene->state.particle_count)
        return pt_refuse_too_many(scene, pt_child(scene->root, "particles")->where, error);
    state->particles = calloc(count + 1, sizeof *state->particles);
    if (state->particles == NULL)
        return PT_NO_MEMORY(error);
    pt_advise_huge_pages(state->particles, count * sizeof *state->particles);
    for (size_t t = 0; t < tiles; t++) {
        const size_t offset[3] = {t % nx, t / nx % ny, t / nx / ny};
        for (size_t k = 0; k < candidates->count; k++) {
            const pt_candidate *candidate = &candidates->at[(uint32_t)order[k]];
            pt_particle_record particle = finish_candidate(scene, candidate, offset);
            particle.id += (uint32_t)(t * ids_per_tile);
            const size_t first = state->particle_count;
            if (!pt_append_particle(scene, state, count, particle, candidate->shape,
                                    pt_candidate_orientation(candidates, (uint32_t)order[k])) ||
                !pt_set_origin(state, first, count, origin_of(scene, candidates, (uint32_t)order[k])))
                return PT_NO_MEMORY(error);
            if (!check_ids(scene, candidate, state, first, error))
                return false;
        }
    }
    return true;
}

static bool populate(pt_scene *scene, uint64_t count, pt_error *error) {
    pt_candidates candidates = {0};
    bool done = true;
    for (uint32_t g = 0; done && g < scene->group_count; g++) {
        if (scene->groups[g].source == PT_FROM_POSITIONS)
            done = add_positions(scene, g, &candidates, error);
        else if (scene->groups[g].source == PT_FROM_FILE)
            done = pt_read_particle_file(scene, g, &candidates, error);
    }
    const size_t fixed = candidates.count;
    double scale = 1;
    done = done && (count == 0 || resize_fills(scene, count, fixed, &scale, error)) &&
           check_total(scene, &candidates, error);
    for (uint32_t g = 0; done && g < scene->group_count; g++)
        if (scene->groups[g].source == PT_FROM_FILL)
            done = add_fill(scene, g, &candidates, error);

    shrink_to_fit(&candidates);
    give_ids(scene, &candidates, fixed);
    uint64_t *order = NULL;
    pt_state added = {.last_dt = scene->state.last_dt};
    done = done && pt_order_by_id(scene, &candidates, 0, &order, error) &&
           place(scene, &candidates, fixed, error) && tile(scene, &candidates, order, &added, error) &&
           (pt_join_particles(&scene->state, &added) || PT_NO_MEMORY(error));
    if (!done && error->status == PT_BAD_INPUT && scale > 1)
        pt_append(error->message, sizeof error->message, " (--count made the grains %.3g times as large)",
                  scale);
    pt_free_state(&added);
    free(order);
    pt_free_candidates(&candidates);
    return done;
}

static double most_rows(const char *path) {
    const size_t size = pt_file_size(path);
    return size > 0 ? (double)size / SHORTEST_ROW : INFINITY; /* a pipe may give any number */
}

static double most_candidates(const pt_scene *scene, uint64_t count) {
    double most = (double)count;
    for (const pt_group *group = scene->groups; group < scene->groups + scene->group_count; group++)
        most += group->source == PT_FROM_FILL   ? pt_expected_count(scene, group)
                : group->source == PT_FROM_FILE ? most_rows(group->path)
                                                : (double)group->position_count;
    return most;
}

/* OpenMP ends the process if it cannot start a thread, so the team is tried and started before the
 * particles take their memory. */
bool pt_populate(pt_scene *scene, uint64_t count, pt_error *error) {
    const int usual = omp_get_max_threads();
    const bool is_large = most_candidates(scene, count) > (double)PT_MOST_FOR_ONE_THREAD;
    omp_set_num_threads(1 + (is_large ? (int)pt_startable_threads((uint32_t)usual - 1) : 0));
#pragma omp parallel
    {
#pragma omp barrier /* or the compiler would drop the empty region */
    }
    const bool done = populate(scene, count, error);
    omp_set_num_threads(usual);
    return done;
}
