/* From the engine's buffers to the typed arrays and arguments that passes take. */
#include "kernels/engine/internal.h"

size_t pt_array_size(const pt_engine *engine, int array) {
    static const size_t records[PT_FIRST_FIELD] = {sizeof(pt_place), sizeof(pt_motion), sizeof(pt_rotation),
                                                   sizeof(pt_identity)};
    if (array < PT_FIRST_FIELD)
        return records[array];
    const pt_particle_field field = (pt_particle_field)(array - PT_FIRST_FIELD);
    return engine->has_field[field] ? pt_field_size(field) : 0;
}

pt_arrays pt_typed_arrays(void *const arrays[PT_PARTICLE_ARRAYS], uint32_t count) {
    pt_arrays typed = {.count = count,
                       .states = {arrays[PT_PLACES], arrays[PT_MOTIONS], arrays[PT_ROTATIONS]},
                       .identity = arrays[PT_IDENTITIES]};
    memcpy(typed.fields.at, arrays + PT_FIRST_FIELD, sizeof typed.fields.at);
    return typed;
}

pt_arrays pt_engine_arrays(const pt_engine *engine, int side, int list_side) {
    void *data[PT_PARTICLE_ARRAYS];
    for (int array = 0; array < PT_PARTICLE_ARRAYS; array++)
        data[array] = engine->particles[pt_side_of(array, side, list_side)][array].data;
    pt_arrays arrays = pt_typed_arrays(data, engine->count);
    const pt_pair_buffers *pairs = &engine->pairs;
    arrays.pairs = (pt_pair_list){pairs->slices.data,
                                  pairs->start.data,
                                  pairs->entry.data,
                                  pairs->has_history.data,
                                  {.used = pt_history_used(engine->features)}};
    for (int column = 0; column < PT_HISTORY_COUNT; column++)
        arrays.pairs.history.column[column] = pairs->history[column].data;
    arrays.walls = (pt_wall_list){engine->wall_start[list_side].data, engine->wall_slots[list_side].data};
    return arrays;
}

const pt_pose *pt_device_poses(const pt_engine *engine, uint32_t ahead) {
    return (const pt_pose *)engine->poses.data + (size_t)ahead * engine->model->track_count;
}

pt_force_args pt_engine_forces(const pt_engine *engine, uint32_t ahead) {
    const pt_model *model = engine->model;
    const uint32_t material = engine->first_material != PT_NONE ? engine->first_material : 0;
    return (pt_force_args){.now =
                               pt_engine_arrays(engine, engine->side ^ (int)(ahead % 2), engine->list_side),
                           .features = engine->features,
                           .law = model->laws[pt_law_index(model->material_count, material, material)],
                           .laws = engine->laws.data,
                           .material_count = model->material_count,
                           .pull_off_distance = model->pull_off_distance,
                           .densities = engine->densities.data,
                           .walls = {engine->walls.data, pt_device_poses(engine, ahead), model->wall_count,
                                     pt_event_time(model, engine->step + ahead)},
                           .space = model->space,
                           .unit = pt_narrow(model->space.unit),
                           .gravity = pt_narrow(model->gravity),
                           .elapsed = (float)(ahead == 0 ? engine->last_dt : model->dt),
                           .dither = pt_dither(engine->step + ahead),
                           .age = engine->age + ahead,
                           .control = engine->control.data};
}
