/* From the host's state, ordered by id, to the device's arrays. Where the host lacks memory the device fails,
 * and every later call on it does nothing. */
#include "kernels/engine/internal.h"

#include <stdlib.h>

static void unpack_particle(const pt_model *model, const pt_particle_record *record, const pt_arrays *host,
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

/* Puts `count` items after the first `kept` of an array. With no values, they are a field's default. */
static void append(pt_engine *engine, int array, size_t kept, const void *values, size_t count) {
    pt_device *device = engine->device;
    pt_buffer *buffer = &engine->arrays[pt_side_of(array, engine->side, engine->list_side)][array];
    const size_t size = pt_array_size(engine, array);
    void *defaults = values == NULL ? pt_host_memory(device, count, size) : NULL;
    if (defaults != NULL)
        pt_fill_with_default((pt_particle_field)(array - PT_FIRST_FIELD), defaults, count);
    if (kept == 0)
        pt_reserve(device, buffer, count * size);
    pt_grow(device, buffer, kept * size, (kept + count) * size);
    if (!pt_device_failed(device))
        device->calls->upload(device, (char *)buffer->data + kept * size, values != NULL ? values : defaults,
                              count * size);
    free(defaults);
}

void pt_append_particles(pt_engine *engine, const pt_state *added) {
    const uint32_t count = (uint32_t)added->particle_count;
    void *arrays[PT_ARRAYS] = {0};
    memcpy(arrays + PT_FIRST_FIELD, added->fields.at, sizeof added->fields.at);
    for (int array = 0; array < PT_FIRST_FIELD; array++)
        arrays[array] = pt_host_memory(engine->device, count, pt_array_size(engine, array));
    const pt_arrays host = pt_typed_arrays(engine, arrays);
    for (uint32_t i = 0; i < count && !pt_device_failed(engine->device); i++)
        unpack_particle(engine->model, &added->particles[i], &host, i);
    for (int array = 0; array < PT_PARTICLE_ARRAYS && !pt_device_failed(engine->device); array++) {
        if (arrays[array] != NULL && pt_array_size(engine, array) == 0) {
            engine->has_field[array - PT_FIRST_FIELD] = true;
            append(engine, array, 0, NULL, engine->count);
        }
        if (pt_array_size(engine, array) > 0)
            append(engine, array, engine->count, arrays[array], count);
    }
    for (int array = 0; array < PT_FIRST_FIELD; array++)
        free(arrays[array]);
    engine->count += count;
}

/* Without the columns that the scene has stopped using. */
static pt_history used_part(pt_history history, uint32_t used) {
#define CLEAR_UNUSED(name, ...)                                                                              \
    if (!pt_has_column(used, PT_HISTORY_##name))                                                             \
        memset(PT_CELL_IN(history, name), 0, sizeof(pt_##name##_cell));
    PT_HISTORY_COLUMNS(CLEAR_UNUSED)
    return history;
}

static void unpack_histories(const pt_state *state, pt_arrays host) {
    const pt_pair_list pairs = host.pairs;
    const pt_wall_list walls = host.walls;
    size_t next = 0;
    uint32_t entries = 0;
    uint32_t slots = 0;
    for (uint32_t i = 0; i < state->particle_count; i++) {
        for (; next < state->history_count && state->histories[next].owner == state->particles[i].id;
             next++) {
            const pt_stored_history *stored = &state->histories[next];
            if (stored->partner & PT_WALL_PARTNER) {
                walls.slots[slots++] =
                    (pt_wall_slot){.history = used_part(stored->values, pairs.history.used),
                                   .face = (uint16_t)(stored->partner & ~PT_WALL_PARTNER),
                                   .geometry.normal = stored->normal};
            } else {
                pairs.entry[entries] = pt_make_entry(i, pt_find_particle(state, stored->partner));
                pt_store_history(pairs.history, entries++, stored->values);
            }
        }
        const uint32_t first_entry = pairs.start[i - i % PT_SLICE];
        pairs.slices[i / PT_SLICE] = (pt_slice){first_entry, entries - first_entry, 0, entries - first_entry};
        pairs.start[i + 1] = entries;
        walls.start[i + 1] = slots;
    }
}

static void upload_lists(pt_engine *engine, const pt_state *state) {
    pt_device *device = engine->device;
    uint32_t slots = 0;
    for (size_t k = 0; k < state->history_count; k++)
        slots += (state->histories[k].partner & PT_WALL_PARTNER) != 0;
    engine->report = (pt_rebuild_report){.pairs = (uint32_t)state->history_count - slots, .faces = slots};
    engine->listed_count = engine->count;

    void *lists[PT_ARRAYS] = {0};
    for (int array = PT_PARTICLE_ARRAYS; array < PT_ARRAYS; array++)
        if (array < PT_FIRST_HISTORY || pt_uses_array(engine, array))
            lists[array] = pt_host_memory(device, pt_array_bytes(engine, array), 1);
    if (!pt_device_failed(device)) {
        memset(lists[PT_HISTORY_BITS], 0xFF, pt_array_bytes(engine, PT_HISTORY_BITS));
        unpack_histories(state, pt_typed_arrays(engine, lists));
    }
    for (int array = PT_PARTICLE_ARRAYS; array < PT_ARRAYS; array++) {
        pt_buffer *buffer = &engine->arrays[pt_side_of(array, engine->side, engine->list_side)][array];
        const size_t bytes = pt_array_bytes(engine, array);
        if (pt_uses_array(engine, array))
            device->calls->upload(device, pt_reserve_defined(device, buffer, bytes), lists[array], bytes);
        free(lists[array]);
    }
}

void pt_upload_state(pt_engine *engine, const pt_state *state) {
    pt_device *device = engine->device;
    engine->count = 0;
    pt_append_particles(engine, state);
    upload_lists(engine, state);
    const size_t sink_bytes = engine->model->sink_count * sizeof(pt_exact_sum);
    pt_reserve_filled(device, &engine->sunk_mass, 0, sink_bytes);
    if (state->sunk_mass != NULL)
        device->calls->upload(device, engine->sunk_mass.data, state->sunk_mass, sink_bytes);
}
