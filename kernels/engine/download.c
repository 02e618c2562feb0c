/* From the device's arrays to copies on the host, and to a state ordered by id. */
#include "kernels/engine/internal.h"

#include <omp.h>
#include <stdlib.h>

#define PARTICLES_WORTH_A_THREAD 50000U

void *pt_copy_to_host(pt_device *device, const void *from, size_t count, size_t size) {
    void *to = pt_host_memory(device, count, size);
    device->calls->download(device, to, from, count * size);
    return to;
}

size_t pt_observed_bytes(const pt_engine *engine) {
    size_t bytes = 0;
    for (int array = 0; array < PT_PARTICLE_ARRAYS; array++)
        bytes += pt_array_size(engine, array);
    return bytes;
}

void pt_free_observed(pt_observed *seen) {
    if (seen->memory != NULL)
        seen->release(seen->memory);
    *seen = (pt_observed){.is_reused = seen->is_reused};
}

static bool reserve(const pt_engine *engine, pt_observed *seen, size_t count) {
    pt_device *device = engine->device;
    const size_t each = pt_observed_bytes(engine);
    if (count < seen->capacity && seen->capacity * each <= seen->bytes)
        return true;
    /* A count that has grown once is likely to grow again. A multiple of 16 keeps every array aligned. */
    const size_t capacity = (count + (seen->memory != NULL ? count / 4 : 0)) / 16 * 16 + 16;
    pt_free_observed(seen);
    seen->memory = seen->is_reused ? device->calls->allocate_host(device, capacity * each) : NULL;
    seen->release = seen->memory != NULL ? device->calls->release_host : free;
    if (seen->memory == NULL) /* a system may limit locked pages, and others are only slower */
        seen->memory = pt_host_memory(device, capacity, each);
    seen->capacity = seen->memory != NULL ? capacity : 0;
    seen->bytes = seen->capacity * each;
    return seen->memory != NULL;
}

static bool download_particles(const pt_engine *engine, int side, uint32_t first, uint32_t count,
                               pt_observed *seen) {
    if (pt_device_failed(engine->device) || !reserve(engine, seen, count))
        return false;
    void *arrays[PT_PARTICLE_ARRAYS];
    char *next = seen->memory;
    for (int array = 0; array < PT_PARTICLE_ARRAYS; array++) {
        const size_t size = pt_array_size(engine, array);
        const char *from = engine->particles[pt_side_of(array, side, engine->list_side)][array].data;
        arrays[array] = size > 0 ? next : NULL;
        if (size > 0)
            engine->device->calls->download(engine->device, next, from + first * size, count * size);
        next += seen->capacity * size;
    }
    seen->space = engine->model->space;
    seen->arrays = pt_typed_arrays(arrays, count);
    return !pt_device_failed(engine->device);
}

bool pt_download_observed(pt_engine *engine, pt_observed *seen) {
    return pt_is_well(engine) && download_particles(engine, !engine->side, 0, engine->count, seen);
}

pt_particle_record pt_download_particle(pt_engine *engine, bool observed, uint32_t index) {
    pt_observed one = {0};
    const pt_particle_record record = download_particles(engine, engine->side ^ observed, index, 1, &one)
                                          ? pt_pack_particle(&one.space, &one.arrays, 0)
                                          : (pt_particle_record){0};
    pt_free_observed(&one);
    return record;
}

static void download_lists(const pt_engine *engine, pt_arrays *host) {
    pt_device *device = engine->device;
    const pt_arrays from = pt_engine_arrays(engine, engine->side, engine->list_side);
    const uint32_t entries = engine->report.pairs;
    host->pairs = (pt_pair_list){
        pt_copy_to_host(device, from.pairs.slices, pt_slice_count(from.count), sizeof(pt_slice)),
        pt_copy_to_host(device, from.pairs.start, from.count + 1, sizeof(uint32_t)),
        pt_copy_to_host(device, from.pairs.entry, entries, sizeof(uint32_t)),
        pt_copy_to_host(device, from.pairs.has_history, pt_history_bits_bytes(from.count, entries), 1),
        {.used = from.pairs.history.used}};
    PT_FOR_USED_COLUMNS (c, from.pairs.history.used)
        host->pairs.history.column[c] =
            pt_copy_to_host(device, from.pairs.history.column[c], entries, pt_history_size(c));
    if (engine->model->wall_count > 0)
        host->walls = (pt_wall_list){
            pt_copy_to_host(device, from.walls.start, from.count + 1, sizeof(uint32_t)),
            pt_copy_to_host(device, from.walls.slots, engine->report.faces, sizeof(pt_wall_slot))};
}

static void free_lists(const pt_arrays *host) {
    void *parts[] = {host->pairs.slices,      host->pairs.start, host->pairs.entry,
                     host->pairs.has_history, host->walls.start, host->walls.slots};
    for (size_t k = 0; k < sizeof parts / sizeof *parts; k++)
        free(parts[k]);
    for (int column = 0; column < PT_HISTORY_COUNT; column++)
        free(host->pairs.history.column[column]);
}

/* Counts particle i's histories, and writes them out unless `out` is NULL. */
static size_t pack_histories(const pt_force_args *host, uint32_t i, pt_stored_history *out) {
    const pt_arrays *now = &host->now;
    size_t count = 0;
    pt_contact_walk walk = pt_contacts_of(host, i);
    for (pt_contact contact; pt_next_contact(host, &walk, &contact);) {
        if (!pt_has_history(contact.history))
            continue;
        const pt_wall_slot *slot = contact.kinematics.is_wall ? &now->walls.slots[walk.partner] : NULL;
        if (out != NULL)
            out[count] = (pt_stored_history){now->identity[i].id,
                                             slot != NULL ? PT_WALL_PARTNER | slot->face
                                                          : now->identity[walk.partner].id,
                                             contact.history, slot != NULL ? slot->normal : pt_zero()};
        count++;
    }
    return count;
}

pt_particle_record pt_pack_particle(const pt_space *space, const pt_arrays *host, uint32_t i) {
    const pt_particle_state particle = pt_load_state(host->states, i);
    pt_particle_record record = {.velocity = particle.motion.velocity,
                                 .spin = particle.rotation.spin,
                                 .radius = particle.place.radius,
                                 .id = host->identity[i].id,
                                 .material = particle.rotation.tag & PT_TAG_MATERIAL,
                                 .frozen = !pt_is_mobile(particle.motion)};
    pt_whole_position(space, particle.place, host->identity[i], record.position);
    return record;
}

static int threads_to_pack(const pt_device *device, uint32_t count) {
    const uint32_t most = device->is_gpu ? (uint32_t)omp_get_max_threads() : device->threads;
    return 1 + (int)pt_startable_threads(pt_least(most - 1, count / PARTICLES_WORTH_A_THREAD));
}

/* On several threads, since a run that is told to stop has only seconds for it. `ranks` and `starts` have an
 * item for every particle; `starts` is by rank. */
static void pack_state(const pt_engine *engine, const pt_arrays *host, uint32_t *ranks, size_t *starts,
                       pt_state *state) {
    pt_device *device = engine->device;
    pt_force_args forces = pt_engine_forces(engine, 0);
    forces.now = *host;
    forces.laws = engine->model->laws;
    forces.walls = pt_engine_walls(engine);
    state->particle_count = pt_living(engine);
    if (!pt_rank_by_id(host, ranks)) {
        pt_device_lacks(device, false, state->particle_count * sizeof(uint64_t));
        return;
    }
    /* NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores): the pragmas read it */
    const int threads = threads_to_pack(device, host->count);
#pragma omp parallel for num_threads(threads)
    for (uint32_t i = 0; i < host->count; i++)
        if (ranks[i] != PT_NONE)
            starts[ranks[i]] = pack_histories(&forces, i, NULL);
    for (size_t k = 0; k < state->particle_count; k++) {
        const size_t count = starts[k];
        starts[k] = state->history_count;
        state->history_count += count;
    }
    state->particles = pt_host_memory(device, state->particle_count, sizeof(pt_particle_record));
    state->histories = pt_host_memory(device, state->history_count, sizeof(pt_stored_history));
    for (pt_particle_field field = 0; field < PT_PARTICLE_FIELD_COUNT; field++)
        if (engine->has_field[field])
            state->fields.at[field] = pt_host_memory(device, state->particle_count, pt_field_size(field));
    if (pt_device_failed(device))
        return;
#pragma omp parallel for num_threads(threads)
    for (uint32_t i = 0; i < host->count; i++) {
        const uint32_t k = ranks[i];
        if (k == PT_NONE)
            continue;
        state->particles[k] = pt_pack_particle(&engine->model->space, host, i);
        pt_copy_fields(&host->fields, i, &state->fields, k);
        pack_histories(&forces, i, state->histories + starts[k]);
    }
}

bool pt_download_state(pt_engine *engine, pt_state *state) {
    pt_device *device = engine->device;
    *state = (pt_state){
        .step = engine->step, .lost = engine->lost, .removed = engine->removed, .last_dt = engine->last_dt};
    if (!pt_refresh_contacts(engine))
        return false;
    pt_observed copy = {0};
    download_particles(engine, engine->side, 0, engine->count, &copy);
    download_lists(engine, &copy.arrays);
    state->sunk_mass =
        pt_copy_to_host(device, engine->sunk_mass.data, engine->model->sink_count, sizeof(pt_exact_sum));
    uint32_t *ranks = pt_host_memory(device, engine->count, sizeof *ranks);
    size_t *starts = pt_host_memory(device, engine->count, sizeof *starts);
    if (!pt_device_failed(device))
        pack_state(engine, &copy.arrays, ranks, starts, state);
    free(starts);
    free(ranks);
    free_lists(&copy.arrays);
    pt_free_observed(&copy);
    if (pt_device_failed(device))
        pt_free_state(state);
    return !pt_device_failed(device);
}
