/* From the host's state, ordered by id, to the device's arrays. Where the host lacks memory the device fails,
 * and every later call on it does nothing. */
#include "kernels/engine/layout.h"

#include <stdlib.h>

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

static bool needs_array(const pt_engine *engine, const pt_layout *layout, int array) {
    const int field = array - PT_FIRST_FIELD;
    const bool of_clumps = field == PT_ORIENTATION || field == PT_REMAINDER || field == PT_MOMENTUM;
    const bool of_bonds = field == PT_ORIENTATION || field == PT_FRAGMENT || field == PT_FRAGMENT_MASS;
    const bool of_loads = field == PT_EXTERNAL_FORCE || field == PT_EXTERNAL_TORQUE;
    return pt_array_size(engine, array) > 0 || (of_loads && pt_has_external_fields(&layout->state->fields)) ||
           layout->state->fields.at[field] != NULL || (of_clumps && layout->clumps > 0) ||
           (of_bonds && engine->model->bond_law_count > 0) ||
           (field == PT_TEMPERATURE && pt_uses(engine->features, PT_HEAT));
}

/* Memory of its own for each array that the state does not hold as it is. */
static void make_host_arrays(pt_engine *engine, const pt_layout *layout, void *own[PT_ARRAYS]) {
    const uint32_t count = layout->spheres + layout->clumps;
    for (int array = 0; array < PT_PARTICLE_ARRAYS; array++) {
        if (!needs_array(engine, layout, array))
            continue;
        if (pt_array_size(engine, array) == 0) {
            engine->has_field[array - PT_FIRST_FIELD] = true;
            append(engine, array, 0, NULL, engine->count);
        }
        if (array < PT_FIRST_FIELD || layout->clumps > 0)
            own[array] = pt_host_memory(engine->device, count, pt_array_size(engine, array));
        if (array >= PT_FIRST_FIELD && own[array] != NULL)
            pt_fill_with_default((pt_particle_field)(array - PT_FIRST_FIELD), own[array], count);
    }
}

static void append_laid_out(pt_engine *engine, const pt_layout *layout) {
    const uint32_t count = layout->spheres + layout->clumps;
    void *own[PT_ARRAYS] = {0};
    if (!pt_device_failed(engine->device))
        make_host_arrays(engine, layout, own);
    const pt_arrays host = pt_typed_arrays(engine, own);
    if (!pt_device_failed(engine->device))
        pt_unpack_state(engine, layout, &host);
    for (int array = 0; array < PT_PARTICLE_ARRAYS; array++) {
        if (pt_array_size(engine, array) > 0 && !pt_device_failed(engine->device))
            append(engine, array, engine->count,
                   own[array] != NULL ? own[array] : layout->state->fields.at[array - PT_FIRST_FIELD], count);
        free(own[array]);
    }
    if (pt_uses(engine->features, PT_LOADS))
        pt_append_bonds(engine, layout);
    engine->features.flags |= layout->clumps > 0 ? PT_CLUMPS : 0;
    engine->count += count;
    engine->clumps += layout->clumps;
    engine->members += layout->members;
    engine->members_ever += layout->clumps > 0 ? layout->spheres : 0;
}

void pt_append_particles(pt_engine *engine, const pt_state *added) {
    const pt_layout layout = pt_plan_layout(engine, added);
    append_laid_out(engine, &layout);
    free(layout.starts);
}

/* Without the columns that the scene has stopped using. */
static pt_history used_part(pt_history history, uint32_t used) {
#define CLEAR_UNUSED(name, ...)                                                                              \
    if (!pt_has_column(used, PT_HISTORY_##name))                                                             \
        memset(PT_CELL_IN(history, name), 0, sizeof(pt_##name##_cell));
    PT_HISTORY_COLUMNS(CLEAR_UNUSED)
    return history;
}

static bool is_owned_by(const pt_layout *layout, size_t history, size_t particle, uint32_t sphere) {
    const pt_sphere_id owner = pt_history_side(layout->state, history, 0);
    return owner.id == layout->state->particles[particle].id &&
           pt_first_sphere(layout, particle) + owner.member - (owner.member > 0) == sphere;
}

static void unpack_histories(const pt_layout *layout, pt_arrays host) {
    const pt_state *state = layout->state;
    const pt_pair_list pairs = host.pairs;
    const pt_wall_list walls = host.walls;
    size_t next = 0;
    uint32_t entries = 0;
    uint32_t slots = 0;
    for (uint32_t i = 0, particle = 0; i < layout->spheres; i++) {
        particle += i == pt_first_sphere(layout, particle + 1);
        for (; next < state->history_count && is_owned_by(layout, next, particle, i); next++) {
            const pt_stored_history *stored = &state->histories[next];
            if (stored->partner & PT_WALL_PARTNER) {
                walls.slots[slots++] =
                    (pt_wall_slot){.history = used_part(stored->values, pairs.history.used),
                                   .face = (uint16_t)(stored->partner & ~PT_WALL_PARTNER),
                                   .geometry.normal = stored->normal};
            } else {
                pairs.entry[entries] = pt_make_entry(i, pt_index_of(layout, pt_history_side(state, next, 1)));
                pt_store_history(pairs.history, entries++, stored->values);
            }
        }
        const uint32_t first_entry = pairs.start[i - i % PT_SLICE];
        pairs.slices[i / PT_SLICE] = (pt_slice){first_entry, entries - first_entry, 0, entries - first_entry};
        pairs.start[i + 1] = entries;
        walls.start[i + 1] = slots;
    }
}

static void upload_lists(pt_engine *engine, const pt_layout *layout) {
    const pt_state *state = layout->state;
    pt_device *device = engine->device;
    uint32_t slots = 0;
    for (size_t k = 0; k < state->history_count; k++)
        slots += (state->histories[k].partner & PT_WALL_PARTNER) != 0;
    engine->report.pairs = (uint32_t)state->history_count - slots;
    engine->report.faces = slots;
    engine->spheres = layout->spheres;

    void *lists[PT_ARRAYS] = {0};
    for (int array = PT_PARTICLE_ARRAYS; array < PT_ARRAYS; array++)
        if (array < PT_FIRST_HISTORY || pt_uses_array(engine, array))
            lists[array] = pt_host_memory(device, pt_array_bytes(engine, array), 1);
    if (!pt_device_failed(device)) {
        memset(lists[PT_HISTORY_BITS], 0xFF, pt_array_bytes(engine, PT_HISTORY_BITS));
        unpack_histories(layout, pt_typed_arrays(engine, lists));
    }
    for (int array = PT_PARTICLE_ARRAYS; array < PT_ARRAYS; array++) {
        pt_buffer *buffer = &engine->arrays[pt_side_of(array, engine->side, engine->list_side)][array];
        const size_t bytes = pt_array_bytes(engine, array);
        if (pt_uses_array(engine, array))
            device->calls->upload(device, pt_reserve_defined(device, buffer, bytes), lists[array], bytes);
        free(lists[array]);
    }
}

static void upload_or_clear(pt_device *device, pt_buffer *buffer, const void *values, size_t bytes) {
    pt_reserve_filled(device, buffer, 0, bytes);
    if (values != NULL)
        device->calls->upload(device, buffer->data, values, bytes);
}

void pt_upload_state(pt_engine *engine, const pt_state *state) {
    pt_device *device = engine->device;
    engine->count = engine->clumps = engine->members = engine->members_ever = 0;
    engine->report = (pt_rebuild_report){0};
    engine->has_given_fragments = state->fields.at[PT_FRAGMENT] != NULL;
    const pt_layout layout = pt_plan_layout(engine, state);
    append_laid_out(engine, &layout);
    if (!pt_device_failed(device))
        upload_lists(engine, &layout);
    free(layout.starts);
    upload_or_clear(device, &engine->sunk_mass, state->sunk_mass,
                    engine->model->sink_count * sizeof(pt_exact_sum));
    upload_or_clear(device, &engine->broken, state->broken, engine->model->bond_law_count * sizeof(uint64_t));
}
