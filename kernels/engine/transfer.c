/* Between the host's state, ordered by id, and the device's arrays. */
#include "kernels/engine/internal.h"

#include <omp.h>
#include <stdlib.h>

#define PARTICLES_WORTH_A_THREAD 50000U

/* One copy of the state, either way. Its host arrays may be used only while it has them all. */
typedef struct transfer {
    pt_device *device;
    bool has_memory;
} transfer;

void *pt_host_memory(pt_device *device, size_t count, size_t size) {
    void *data = pt_can_fill(device, count * size) ? calloc(count + 1, size) : NULL;
    if (data == NULL)
        pt_device_lacks(device, false, (count + 1) * size);
    return data;
}

static void *allocate(transfer *copy, size_t count, size_t size) {
    void *data = pt_host_memory(copy->device, count, size);
    copy->has_memory &= data != NULL;
    return data;
}

static pt_arrays allocate_states(transfer *copy, size_t count) {
    return (pt_arrays){.count = (uint32_t)count,
                       .states = {allocate(copy, count, sizeof(pt_place)),
                                  allocate(copy, count, sizeof(pt_motion)),
                                  allocate(copy, count, sizeof(pt_rotation))},
                       .identity = allocate(copy, count, sizeof(pt_identity))};
}

static void free_arrays(pt_arrays *host) {
    void *parts[] = {host->states.place, host->states.motion, host->states.rotation,   host->identity,
                     host->pairs.start,  host->pairs.entry,   host->pairs.has_history, host->pairs.shear,
                     host->pairs.roll,   host->walls.start,   host->walls.slots,       host->pairs.slices};
    for (size_t k = 0; k < sizeof parts / sizeof *parts; k++)
        free(parts[k]);
}

static void unpack_particle(const pt_model *model, const pt_particle_record *record, pt_arrays *host,
                            uint32_t i) {
    const double mass = pt_sphere_mass(model->densities[record->material], record->radius);
    pt_particle_state particle = {.place.radius = record->radius,
                                  .motion = {record->velocity, record->frozen ? 0.0F : (float)(1.0 / mass)},
                                  .rotation = {record->spin, record->material}};
    host->identity[i].id = record->id;
    for (int axis = 0; axis < 3; axis++) {
        particle.place.low[axis] = (uint32_t)record->position[axis];
        host->identity[i].coarse[axis] = (int32_t)(record->position[axis] >> PT_COARSE_SHIFT);
    }
    pt_store_state(host->states, i, particle);
}

static void unpack_state(const pt_model *model, const pt_state *state, pt_arrays *host) {
    size_t next = 0;
    uint32_t pairs = 0;
    uint32_t faces = 0;
    for (uint32_t i = 0; i < host->count; i++) {
        unpack_particle(model, &state->particles[i], host, i);
        for (; next < state->history_count && state->histories[next].owner == state->particles[i].id;
             next++) {
            const pt_stored_history *history = &state->histories[next];
            if (history->partner & PT_WALL_PARTNER) {
                host->walls.slots[faces++] =
                    (pt_wall_slot){.shear = history->shear,
                                   .face = history->partner & ~PT_WALL_PARTNER,
                                   .roll = model->rolling ? history->roll : pt_zero(),
                                   .normal = history->normal};
            } else {
                host->pairs.entry[pairs] = pt_make_entry(i, pt_find_particle(state, history->partner));
                if (model->rolling)
                    host->pairs.roll[pairs] = history->roll;
                host->pairs.shear[pairs++] = history->shear;
            }
        }
        const uint32_t first_entry = host->pairs.start[i - i % PT_SLICE];
        host->pairs.slices[i / PT_SLICE] =
            (pt_slice){first_entry, pairs - first_entry, 0, pairs - first_entry};
        host->pairs.start[i + 1] = pairs;
        host->walls.start[i + 1] = faces;
    }
}

static void append(pt_device *device, pt_buffer *buffer, size_t kept, const void *from, size_t count,
                   size_t size) {
    if (kept == 0)
        pt_reserve(device, buffer, count * size);
    pt_grow(device, buffer, kept * size, (kept + count) * size);
    if (!pt_device_failed(device))
        device->calls->upload(device, (char *)buffer->data + kept * size, from, count * size);
}

static void append_states(pt_engine *engine, const pt_arrays *host) {
    pt_device *device = engine->device;
    pt_step_buffers *side = &engine->sides[engine->side];
    append(device, &side->place, engine->count, host->states.place, host->count, sizeof(pt_place));
    append(device, &side->motion, engine->count, host->states.motion, host->count, sizeof(pt_motion));
    append(device, &side->rotation, engine->count, host->states.rotation, host->count, sizeof(pt_rotation));
    append(device, &engine->lists[engine->list_side].identity, engine->count, host->identity, host->count,
           sizeof(pt_identity));
    engine->count += host->count;
}

static void upload_lists(pt_engine *engine, const pt_arrays *host) {
    pt_device *device = engine->device;
    pt_pair_buffers *pairs = &engine->pairs;
    pt_list_buffers *lists = &engine->lists[engine->list_side];
    const size_t start_bytes = ((size_t)host->count + 1) * sizeof(uint32_t);
    const uint32_t entries = host->pairs.start[host->count];
    engine->listed_count = host->count;
    engine->report = (pt_rebuild_report){.pairs = entries};
    pt_upload_to(device, &pairs->slices, host->pairs.slices, pt_slice_count(host->count) * sizeof(pt_slice));
    pt_reserve_defined(device, &pairs->start, start_bytes);
    pt_upload_to(device, &pairs->start, host->pairs.start, start_bytes);
    pt_upload_to(device, &pairs->entry, host->pairs.entry, entries * sizeof(uint32_t));
    pt_reserve_histories(engine, entries * sizeof(pt_vec3));
    device->calls->upload(device, pairs->shear.data, host->pairs.shear, entries * sizeof(pt_vec3));
    if (engine->features.rolling)
        device->calls->upload(device, pairs->roll.data, host->pairs.roll, entries * sizeof(pt_vec3));
    pt_reserve_filled(device, &pairs->has_history, 0xFF, pt_history_bits_bytes(host->count, entries));
    if (engine->model->wall_count > 0) {
        pt_reserve_defined(device, &lists->wall_start, start_bytes);
        pt_upload_to(device, &lists->wall_start, host->walls.start, start_bytes);
        pt_upload_to(device, &lists->wall_slots, host->walls.slots,
                     host->walls.start[host->count] * sizeof(pt_wall_slot));
    }
}

void pt_upload_state(pt_engine *engine, const pt_state *state) {
    pt_device *device = engine->device;
    transfer copy = {device, true};
    size_t faces = 0;
    for (size_t k = 0; k < state->history_count; k++)
        faces += (state->histories[k].partner & PT_WALL_PARTNER) != 0;
    const size_t pairs = state->history_count - faces;
    pt_arrays host = allocate_states(&copy, state->particle_count);
    host.pairs = (pt_pair_list){.slices = allocate(&copy, pt_slice_count(host.count), sizeof(pt_slice)),
                                .start = allocate(&copy, host.count, sizeof(uint32_t)),
                                .entry = allocate(&copy, pairs, sizeof(uint32_t)),
                                .shear = allocate(&copy, pairs, sizeof(pt_vec3)),
                                .roll = allocate(&copy, engine->model->rolling ? pairs : 0, sizeof(pt_vec3))};
    host.walls = (pt_wall_list){allocate(&copy, host.count, sizeof(uint32_t)),
                                allocate(&copy, faces, sizeof(pt_wall_slot))};
    if (copy.has_memory) {
        unpack_state(engine->model, state, &host);
        engine->count = 0;
        append_states(engine, &host);
        upload_lists(engine, &host);
    }
    free_arrays(&host);
    const size_t sink_bytes = engine->model->sink_count * sizeof(pt_exact_sum);
    pt_reserve_filled(device, &engine->sunk_mass, 0, sink_bytes);
    if (state->sunk_mass != NULL)
        device->calls->upload(device, engine->sunk_mass.data, state->sunk_mass, sink_bytes);
}

static void *copy_to_host(transfer *copy, const void *from, size_t count, size_t size) {
    void *to = allocate(copy, count, size);
    copy->device->calls->download(copy->device, to, from, count * size);
    return to;
}

static void plan_search_anew(transfer *copy, pt_engine *engine) {
    pt_place *places =
        copy_to_host(copy, engine->sides[engine->side].place.data, engine->count, sizeof *places);
    if (copy->has_memory && !pt_device_failed(engine->device))
        pt_plan_search(engine, (pt_radii){places, engine->count, sizeof *places, offsetof(pt_place, radius)});
    free(places);
}

bool pt_add_particles(pt_engine *engine, const pt_particle_record *particles, uint32_t count) {
    transfer copy = {engine->device, true};
    pt_arrays host = allocate_states(&copy, count);
    if (copy.has_memory && pt_is_well(engine)) {
        bool outgrown = pt_living(engine) + count > engine->planned_count + engine->planned_count / 4;
        for (uint32_t i = 0; i < count; i++) {
            unpack_particle(engine->model, &particles[i], &host, i);
            outgrown |= particles[i].radius > engine->grids[PT_USUAL].grid[0].largest_radius;
        }
        append_states(engine, &host);
        pt_note_materials(engine, particles, count);
        if (outgrown)
            plan_search_anew(&copy, engine);
        pt_rebuild(engine);
    }
    free_arrays(&host);
    return pt_is_well(engine);
}

static pt_arrays download_states(transfer *copy, const pt_engine *engine) {
    const pt_arrays from = pt_engine_arrays(engine, engine->side, engine->list_side);
    return (pt_arrays){.count = from.count,
                       .states = {copy_to_host(copy, from.states.place, from.count, sizeof(pt_place)),
                                  copy_to_host(copy, from.states.motion, from.count, sizeof(pt_motion)),
                                  copy_to_host(copy, from.states.rotation, from.count, sizeof(pt_rotation))},
                       .identity = copy_to_host(copy, from.identity, from.count, sizeof(pt_identity))};
}

static void download_lists(transfer *copy, const pt_engine *engine, pt_arrays *host) {
    const pt_arrays from = pt_engine_arrays(engine, engine->side, engine->list_side);
    const size_t bit_bytes = pt_history_bits_bytes(from.count, engine->report.pairs);
    host->pairs =
        (pt_pair_list){copy_to_host(copy, from.pairs.slices, pt_slice_count(from.count), sizeof(pt_slice)),
                       copy_to_host(copy, from.pairs.start, from.count + 1, sizeof(uint32_t)),
                       copy_to_host(copy, from.pairs.entry, engine->report.pairs, sizeof(uint32_t)),
                       copy_to_host(copy, from.pairs.has_history, bit_bytes, 1),
                       copy_to_host(copy, from.pairs.shear, engine->report.pairs, sizeof(pt_vec3)),
                       NULL};
    if (engine->features.rolling)
        host->pairs.roll = copy_to_host(copy, from.pairs.roll, engine->report.pairs, sizeof(pt_vec3));
    if (engine->model->wall_count > 0)
        host->walls =
            (pt_wall_list){copy_to_host(copy, from.walls.start, from.count + 1, sizeof(uint32_t)),
                           copy_to_host(copy, from.walls.slots, engine->report.faces, sizeof(pt_wall_slot))};
}

/* Counts particle i's histories, and writes them out unless `out` is NULL. */
static size_t pack_histories(const pt_force_args *host, uint32_t i, pt_stored_history *out) {
    const pt_arrays *now = &host->now;
    size_t count = 0;
    pt_contact_walk walk = pt_contacts_of(host, i);
    for (pt_contact met; pt_next_contact(host, &walk, &met);) {
        if (!pt_has_history(met.history))
            continue;
        const pt_wall_slot *slot = met.kinematics.is_wall ? &now->walls.slots[walk.partner] : NULL;
        if (out != NULL)
            out[count] = (pt_stored_history){
                now->identity[i].id,
                slot != NULL ? PT_WALL_PARTNER | slot->face : now->identity[walk.partner].id,
                met.history.shear, met.history.roll, slot != NULL ? slot->normal : pt_zero()};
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

/* On several threads, since a run that is told to stop has only seconds for it. `order` and `starts` have
 * room for every particle. */
static void pack_state(transfer *copy, const pt_engine *engine, const pt_arrays *host, uint64_t *order,
                       size_t *starts, pt_state *state) {
    pt_force_args forces = pt_engine_forces(engine, 0);
    forces.now = *host;
    forces.laws = engine->model->laws;
    forces.walls = pt_engine_walls(engine);
    for (uint32_t i = 0; i < host->count; i++)
        if (!pt_is_removed(host->states.place[i]))
            order[state->particle_count++] = (uint64_t)host->identity[i].id << 32 | i;
    if (!pt_sort_by_high_word(order, state->particle_count)) {
        pt_device_lacks(engine->device, false, state->particle_count * sizeof *order);
        return;
    }
    /* NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores): the pragmas read it */
    const int threads = threads_to_pack(engine->device, host->count);
#pragma omp parallel for num_threads(threads)
    for (uint32_t i = 0; i < host->count; i++)
        starts[i] = pt_is_removed(host->states.place[i]) ? 0 : pack_histories(&forces, i, NULL);
    for (size_t k = 0; k < state->particle_count; k++) {
        const size_t count = starts[(uint32_t)order[k]];
        starts[(uint32_t)order[k]] = state->history_count;
        state->history_count += count;
    }
    state->particles = allocate(copy, state->particle_count, sizeof(pt_particle_record));
    state->histories = allocate(copy, state->history_count, sizeof(pt_stored_history));
    if (!copy->has_memory)
        return;
#pragma omp parallel for num_threads(threads)
    for (size_t k = 0; k < state->particle_count; k++) {
        const uint32_t i = (uint32_t)order[k];
        state->particles[k] = pt_pack_particle(&engine->model->space, host, i);
        pack_histories(&forces, i, state->histories + starts[i]);
    }
}

bool pt_download_state(pt_engine *engine, pt_state *state) {
    *state = (pt_state){
        .step = engine->step, .lost = engine->lost, .removed = engine->removed, .last_dt = engine->last_dt};
    if (!pt_refresh_contacts(engine))
        return false;
    transfer copy = {engine->device, true};
    pt_arrays host = download_states(&copy, engine);
    download_lists(&copy, engine, &host);
    state->sunk_mass =
        copy_to_host(&copy, engine->sunk_mass.data, engine->model->sink_count, sizeof(pt_exact_sum));
    uint64_t *order = allocate(&copy, host.count, sizeof *order);
    size_t *starts = allocate(&copy, host.count, sizeof *starts);
    if (copy.has_memory && !pt_device_failed(engine->device))
        pack_state(&copy, engine, &host, order, starts, state);
    free(starts);
    free(order);
    free_arrays(&host);
    if (pt_device_failed(engine->device))
        pt_free_state(state);
    return !pt_device_failed(engine->device);
}

pt_particle_record pt_download_particle(pt_engine *engine, bool observed, uint32_t index) {
    pt_device *device = engine->device;
    const pt_arrays from =
        pt_engine_arrays(engine, observed ? !engine->side : engine->side, engine->list_side);
    pt_particle_state particle = {0};
    pt_identity identity = {0};
    device->calls->download(device, &particle.place, from.states.place + index, sizeof particle.place);
    device->calls->download(device, &particle.motion, from.states.motion + index, sizeof particle.motion);
    device->calls->download(device, &particle.rotation, from.states.rotation + index,
                            sizeof particle.rotation);
    device->calls->download(device, &identity, from.identity + index, sizeof identity);
    const pt_arrays one = {.states = {&particle.place, &particle.motion, &particle.rotation},
                           .identity = &identity};
    return pt_pack_particle(&engine->model->space, &one, 0);
}
