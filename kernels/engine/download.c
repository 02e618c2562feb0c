/* From the device's arrays to copies on the host, and to a state ordered by id. */
#include "kernels/engine/drivers.h"
#include "kernels/engine/internal.h"

#include <omp.h>
#include <stdlib.h>

#define PARTICLES_WORTH_A_THREAD 50000U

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

bool pt_download_particles(const pt_engine *engine, int side, uint32_t first, uint32_t count,
                           pt_observed *seen) {
    if (pt_device_failed(engine->device) || !reserve(engine, seen, count))
        return false;
    void *arrays[PT_ARRAYS] = {0};
    char *next = seen->memory;
    for (int array = 0; array < PT_PARTICLE_ARRAYS; array++) {
        const size_t size = pt_array_size(engine, array);
        const char *from = engine->arrays[pt_side_of(array, side, engine->list_side)][array].data;
        arrays[array] = size > 0 ? next : NULL;
        if (size > 0)
            engine->device->calls->download(engine->device, next, from + first * size, count * size);
        next += seen->capacity * size;
    }
    seen->space = engine->model->space;
    seen->arrays = pt_typed_arrays(engine, arrays);
    seen->arrays.count = count;
    return !pt_device_failed(engine->device);
}

bool pt_download_observed(pt_engine *engine, pt_observed *seen) {
    return pt_is_well(engine) && pt_download_particles(engine, !engine->side, 0, engine->count, seen);
}

/* Writes sphere i's histories from `at` on, if the state has an array for them. Returns where they end. */
static size_t pack_sphere(const pt_force_args *host, uint32_t i, pt_state *state, size_t at) {
    pt_contact_walk walk = pt_contacts_of(host, i);
    for (pt_contact contact; pt_next_contact(host, &walk, &contact);) {
        const pt_history history = pt_canonical_history(contact.law, contact.history);
        if (!pt_has_history(history))
            continue;
        const pt_wall_slot *slot = contact.kinematics.is_wall ? &host->now.walls.slots[walk.partner] : NULL;
        const bool on_sheet =
            slot != NULL && pt_is_sheet(host->walls.at[slot->face / PT_FACES_PER_WALL].shape);
        if (state->histories != NULL)
            state->histories[at] = (pt_stored_history){
                pt_id_of(&host->now, i),
                slot != NULL ? PT_WALL_PARTNER | slot->face : pt_id_of(&host->now, walk.partner), history,
                on_sheet ? pt_unsigned_zeros(slot->geometry.normal) : pt_zero()};
        if (state->history_members != NULL) {
            state->history_members[at][0] = pt_sphere_id_of(host, i).member;
            state->history_members[at][1] = slot != NULL ? 0 : pt_sphere_id_of(host, walk.partner).member;
        }
        at++;
    }
    return at;
}

static size_t pack_histories(const pt_force_args *host, uint32_t i, pt_state *state, size_t at) {
    for (uint32_t k = 0; k < pt_count_spheres(&host->now, i); k++)
        at = pack_sphere(host, pt_sphere_of(&host->now, i, k), state, at);
    return at;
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
    forces.clumps = engine->model->clumps;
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
            starts[ranks[i]] = pack_histories(&forces, i, state, 0);
    for (size_t k = 0; k < state->particle_count; k++) {
        const size_t count = starts[k];
        starts[k] = state->history_count;
        state->history_count += count;
    }
    state->particles = pt_host_memory(device, state->particle_count, sizeof(pt_particle_record));
    state->histories = pt_host_memory(device, state->history_count, sizeof(pt_stored_history));
    if (engine->clumps > 0)
        state->history_members = pt_host_memory(device, state->history_count, sizeof *state->history_members);
    pt_fields saved = {0};
    for (pt_particle_field field = 0; field < PT_SAVED_FIELD_COUNT; field++)
        if ((saved.at[field] = host->fields.at[field]) != NULL)
            state->fields.at[field] = pt_host_memory(device, state->particle_count, pt_field_size(field));
    if (pt_device_failed(device))
        return;
#pragma omp parallel for num_threads(threads)
    for (uint32_t i = 0; i < host->count; i++) {
        const uint32_t k = ranks[i];
        if (k == PT_NONE)
            continue;
        state->particles[k] = pt_pack_particle(&engine->model->space, host, i);
        pt_copy_fields(&saved, i, &state->fields, k);
        pack_histories(&forces, i, state, starts[k]);
    }
    if (engine->model->bond_law_count > 0)
        pt_download_bonds(engine, &forces, ranks, state);
}

bool pt_download_state(pt_engine *engine, pt_state *state) {
    pt_device *device = engine->device;
    *state = (pt_state){
        .step = engine->step, .lost = engine->lost, .removed = engine->removed, .last_dt = engine->last_dt};
    if (!pt_refresh_contacts(engine))
        return false;
    void *copies[PT_ARRAYS] = {0};
    for (int array = 0; array < PT_ARRAYS; array++) {
        const void *from = engine->arrays[pt_side_of(array, engine->side, engine->list_side)][array].data;
        if (pt_uses_array(engine, array))
            copies[array] = pt_copy_to_host(device, from, pt_array_bytes(engine, array), 1);
    }
    pt_arrays host = pt_typed_arrays(engine, copies);
    if (engine->clumps > 0)
        host.clumps = (pt_member_list){
            pt_copy_to_host(device, engine->member_starts.data, (size_t)engine->clumps + 1, sizeof(uint32_t)),
            pt_copy_to_host(device, engine->member_lists.data, engine->members, sizeof(uint32_t))};
    state->sunk_mass =
        pt_copy_to_host(device, engine->sunk_mass.data, engine->model->sink_count, sizeof(pt_exact_sum));
    pt_download_measures(engine, &state->measured);
    state->drives = pt_host_memory(device, engine->model->driver_count, sizeof *state->drives);
    for (; !pt_device_failed(device) && state->drive_count < engine->model->driver_count;
         state->drive_count++)
        state->drives[state->drive_count] =
            pt_without_signed_zeros(engine->driving.states[state->drive_count]);
    uint32_t *ranks = pt_host_memory(device, engine->count, sizeof *ranks);
    size_t *starts = pt_host_memory(device, engine->count, sizeof *starts);
    if (!pt_device_failed(device))
        pack_state(engine, &host, ranks, starts, state);
    free(starts);
    free(ranks);
    free(host.clumps.start);
    free(host.clumps.members);
    for (int array = 0; array < PT_ARRAYS; array++)
        free(copies[array]);
    if (pt_device_failed(device))
        pt_free_state(state);
    return !pt_device_failed(device);
}
