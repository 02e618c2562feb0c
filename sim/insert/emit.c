/* One batch of an emitter. The host finds the places, among the few particles that are near the region. */
#include "sim/base/numbers.h"
#include "sim/insert/places.h"

#include <stdlib.h>
#include <xxhash.h>

#define TRIES_PER_PARTICLE 4096U

typedef struct batch {
    const pt_scene *scene;
    const pt_emitter *emitter;
    pt_engine *engine;
    pt_feed *feed;
    uint64_t stream; /* by its name, so that adding another emitter changes nothing in this one */
    double due;
    double most_count, most_mass; /* at which it stops, in all tiles */
    pt_extent extent;             /* in the first tile */
    uint32_t count, placed;
    pt_candidates candidates; /* the new particles, and then those that are there already */
} batch;

static uint64_t key_of(const batch *work, pt_stream stream) {
    return pt_stream_key(work->scene, stream, work->stream);
}

/* Classes come in a regular order and so do tiles, so each tile gets the whole sequence. */
static float radius_of(const batch *work, uint32_t k) {
    const pt_sizes *sizes = &work->emitter->sizes;
    const uint64_t tiles = pt_has_classes(sizes) ? (uint64_t)pt_tile_count(work->scene) : 1;
    return pt_draw_radius(sizes, key_of(work, PT_STREAM_SIZE), (work->feed->given.count + k) / tiles);
}

/* With sizes in classes a mass stands for a count, or fine particles would make up for part of a coarse one.
 * That count is not known once a restart has changed the emitter. */
static void set_limits(batch *work) {
    const pt_emitter *emitter = work->emitter;
    const bool is_counted = pt_has_classes(&emitter->sizes) && work->feed->origin_amount == 0;
    const double count =
        is_counted ? rint(emitter->mass / pt_mean_mass(work->scene, emitter->material, &emitter->sizes))
                   : INFINITY;
    work->most_count = fmin(emitter->count, count) * pt_tile_count(work->scene);
    work->most_mass = is_counted ? INFINITY : emitter->mass * pt_tile_count(work->scene);
}

static double mass_of(const batch *work, float radius) {
    return pt_sphere_mass(pt_density_of(work->scene, work->emitter->material), radius);
}

/* A particle is due once half of it is. After a blockage, no more are tried than the region could hold. */
static uint32_t count_due(const batch *work) {
    const pt_emitter *emitter = work->emitter;
    const double tiles = pt_tile_count(work->scene);
    const double most_mass = fmin(work->most_mass, emitter->by_mass ? work->due : INFINITY);
    const double most_count = fmin(work->most_count, emitter->by_mass ? INFINITY : work->due);
    const double volume = tiles * pt_region_volume(work->scene, &emitter->region);
    const double full =
        work->feed->given.mass + PT_DENSEST_POUR * volume * pt_density_of(work->scene, emitter->material);
    /* This ends the count only where a particle is too light to change the sum of the masses. */
    const double most_tried = fmin(1 + volume / pt_sphere_mass(1, emitter->sizes.smallest), PT_MAX_PARTICLES);
    double mass = work->feed->given.mass;
    uint32_t count = 0;
    for (;
         mass <= full && count < most_tried && (double)(work->feed->given.count + count) + 0.5 <= most_count;
         count++) {
        const double own = mass_of(work, radius_of(work, count));
        if (mass + own / 2 > most_mass)
            break;
        mass += own;
    }
    return count;
}

static bool gather_candidates(batch *work) {
    const pt_region region = pt_repeated(work->scene, work->emitter->region);
    pt_nearby *nearby = NULL;
    uint32_t count = 0;
    if (pt_download_nearby(work->engine, &region, &nearby, &count)) {
        work->candidates.count = (size_t)work->count + count;
        work->candidates.at = calloc(work->candidates.count, sizeof(pt_candidate));
    }
    const uint16_t shape = (uint16_t)work->emitter->shape;
    pt_error unused;
    bool done = work->candidates.at != NULL;
    for (uint32_t k = 0; done && k < work->count; k++) {
        work->candidates.at[k] = (pt_candidate){.radius = radius_of(work, k), .shape = shape};
        done = shape == PT_SPHERE || pt_orient_candidate(&work->candidates, k, pt_unturned(), &unused);
    }
    for (uint32_t k = 0; done && k < count; k++) {
        pt_candidate *candidate = &work->candidates.at[work->count + k];
        memcpy(candidate->position, nearby[k].centre, sizeof candidate->position);
        candidate->radius = nearby[k].radius;
    }
    free(nearby);
    return done;
}

/* Particles go to the tiles in turn. */
static bool find_place(const batch *work, const pt_insertion_grid *grid, uint32_t k) {
    const pt_scene *scene = work->scene;
    const uint64_t number = work->feed->given.count + k;
    pt_region region = work->emitter->region;
    pt_placing placing = {work->extent, &work->emitter->orientation};
    placing.extent.region = &region;
    uint64_t tile = number;
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t along = (uint64_t)scene->replicate[axis];
        const double shift = (double)(tile % along) * pt_tile_length(scene, axis);
        region.from[axis] += shift;
        region.to[axis] += shift;
        placing.extent.min[axis] += shift;
        placing.extent.max[axis] += shift;
        tile /= along;
    }
    const uint64_t key = pt_subkey(pt_subkey(key_of(work, PT_STREAM_PLACE), number), work->engine->step);
    return pt_find_free_try(grid, &(pt_place_search){&placing, k, .key = key}, TRIES_PER_PARTICLE);
}

/* In the order of `keys`, or else of the sequence, until one finds no place. */
static bool place_in_order(batch *work, const uint64_t *keys) {
    pt_insertion_grid grid;
    pt_error error;
    if (!pt_open_grid(&grid, work->scene, true, &work->candidates, &error))
        return false;
    grid.walls = pt_engine_walls(work->engine);
    for (uint32_t k = work->count; k < work->candidates.count; k++)
        pt_add_to_grid(&grid, k);
    for (work->placed = 0; work->placed < work->count; work->placed++) {
        const uint32_t k = keys != NULL ? (uint32_t)keys[work->placed] : work->placed;
        if (!find_place(work, &grid, k))
            break;
        pt_add_to_grid(&grid, k);
    }
    pt_close_grid(&grid);
    return true;
}

/* The largest go first. If not all fit, the first in the sequence go instead, so that no size is favoured. */
static bool place(batch *work) {
    uint64_t *keys = calloc(work->count, sizeof *keys);
    for (uint32_t k = 0; keys != NULL && k < work->count; k++)
        keys[k] = (uint64_t)~pt_float_bits(work->candidates.at[k].radius) << 32 | k;
    const bool done = keys != NULL && pt_sort_by_high_word(keys, work->count) && place_in_order(work, keys) &&
                      (work->placed == work->count || place_in_order(work, NULL));
    free(keys);
    return done;
}

static bool deliver(const batch *work, pt_ledger *ledger) {
    pt_engine *engine = work->engine;
    const uint32_t shape = work->emitter->shape;
    const size_t count = (size_t)work->placed * pt_particles_in(work->scene, shape);
    const size_t slots = (size_t)work->placed * pt_slots_of(work->scene, shape);
    if (ledger->highest_id + count > PT_MAX_ID || slots > PT_MAX_PARTICLES - engine->count) {
        pt_device_fail(engine->device,
                       "emitter '%.100s' would pass the limit of %u particles at once, or of %u ids",
                       work->emitter->name, PT_MAX_PARTICLES, PT_MAX_ID);
        return false;
    }
    pt_state added = {.last_dt = engine->last_dt, .particles = calloc(count, sizeof *added.particles)};
    bool done = added.particles != NULL;
    pt_emitted *given = &work->feed->given;
    pt_launch launch = work->emitter->launch;
    pt_timed_at(&work->emitter->velocity, pt_event_time(engine->model, engine->step), launch.velocity);
    for (uint32_t k = 0; done && k < work->placed; k++) {
        pt_candidate candidate = work->candidates.at[k];
        /* The state's velocities are those of half a step ago. */
        pt_scale_add3(work->scene->gravity, -engine->last_dt / 2, candidate.velocity, candidate.velocity);
        pt_particle_record particle = {.radius = candidate.radius,
                                       .id = (uint32_t)(ledger->highest_id + added.particle_count + 1),
                                       .material = work->emitter->material};
        pt_wrap_position(work->scene, true, candidate.position);
        pt_place_particle(&work->scene->model.space, candidate.position, &particle);
        pt_launch_particle(&launch, &candidate, pt_subkey(key_of(work, PT_STREAM_VELOCITY), given->count++),
                           &particle);
        given->mass += mass_of(work, candidate.radius);
        done = pt_append_particle(work->scene, &added, count, particle, shape,
                                  pt_candidate_orientation(&work->candidates, k));
    }
    ledger->highest_id += count;
    ledger->emitted += count;
    const pt_origin origin = {work->emitter->group, pt_time_at(work->scene, engine->step),
                              pt_starting_temperature(work->scene, work->emitter->temperature)};
    done = done && pt_set_origin(&added, 0, added.particle_count, origin) && pt_add_particles(engine, &added);
    pt_free_state(&added);
    return done;
}

static double shortfall_of(const batch *work) {
    const pt_emitter *emitter = work->emitter;
    const pt_emitted *given = &work->feed->given;
    const double mean_mass = pt_mean_mass(work->scene, emitter->material, &emitter->sizes);
    const double count_left = work->most_count - (double)given->count;
    const double mass_left = work->most_mass - given->mass;
    return emitter->by_mass
               ? fmin(work->due - given->mass, fmin(mass_left, count_left * mean_mass))
               : ceil(fmin(work->due - (double)given->count, fmin(count_left, mass_left / mean_mass)) - 0.49);
}

bool pt_emit(const pt_scene *scene, uint32_t index, pt_engine *engine, pt_ledger *ledger) {
    const pt_emitter *emitter = &scene->emitters[index];
    const bool is_last = pt_next_batch(scene, emitter, engine->step) == PT_NEVER;
    batch work = {scene, emitter, engine, &ledger->feeds[index],
                  .stream = XXH3_64bits(emitter->name, strlen(emitter->name))};
    work.due =
        pt_amount_due(scene, emitter, work.feed, is_last ? emitter->until : pt_time_at(scene, engine->step));
    work.extent = pt_extent_to_fill(scene, &emitter->region, emitter->group, emitter->inside,
                                    pt_time_at(scene, engine->step));
    set_limits(&work);
    work.count = count_due(&work);
    const bool done = work.count == 0 || (gather_candidates(&work) && place(&work) &&
                                          (work.placed == 0 || deliver(&work, ledger)));
    pt_free_candidates(&work.candidates);
    if (!done && !engine->fault.happened)
        pt_device_lacks(engine->device, false, 0);
    work.feed->given.shortfall = count_due(&work) > 0 ? shortfall_of(&work) : 0;
    return done;
}
