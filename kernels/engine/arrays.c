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

bool pt_uses_array(const pt_engine *engine, int array) {
    if (array < PT_PARTICLE_ARRAYS)
        return pt_array_size(engine, array) > 0;
    if (array < PT_SLICES)
        return engine->model->wall_count > 0;
    return array < PT_FIRST_HISTORY ||
           pt_has_column(pt_history_used(engine->features), array - PT_FIRST_HISTORY);
}

size_t pt_array_bytes(const pt_engine *engine, int array) {
    const uint32_t slices = pt_slice_count(engine->spheres);
    const uint32_t pairs = engine->report.pairs;
    if (array < PT_PARTICLE_ARRAYS)
        return engine->count * pt_array_size(engine, array);
    if (array >= PT_FIRST_HISTORY)
        return pairs * pt_history_size(array - PT_FIRST_HISTORY);
    const size_t starts = ((size_t)engine->spheres + 1) * sizeof(uint32_t);
    const size_t lists[] = {starts, /* of the walls */
                            engine->report.faces * sizeof(pt_wall_slot),
                            slices * sizeof(pt_slice),
                            starts, /* of the pairs */
                            pairs * sizeof(uint32_t),
                            (pt_first_history_word(slices, pairs) + 1) * sizeof(uint32_t)};
    _Static_assert(sizeof lists / sizeof *lists == PT_FIRST_HISTORY - PT_WALL_STARTS, "a size for each");
    return lists[array - PT_WALL_STARTS];
}

pt_arrays pt_typed_arrays(const pt_engine *engine, void *const arrays[PT_ARRAYS]) {
    pt_arrays typed = {.count = engine->count,
                       .spheres = engine->spheres,
                       .states = {arrays[PT_PLACES], arrays[PT_MOTIONS], arrays[PT_ROTATIONS]},
                       .identity = arrays[PT_IDENTITIES],
                       .pairs = {arrays[PT_SLICES], arrays[PT_PAIR_STARTS], arrays[PT_ENTRIES],
                                 arrays[PT_HISTORY_BITS], .history.used = pt_history_used(engine->features)},
                       .walls = {arrays[PT_WALL_STARTS], arrays[PT_WALL_SLOTS]}};
    memcpy(typed.fields.at, arrays + PT_FIRST_FIELD, sizeof typed.fields.at);
    memcpy(typed.pairs.history.column, arrays + PT_FIRST_HISTORY, sizeof typed.pairs.history.column);
    return typed;
}

pt_arrays pt_engine_arrays(const pt_engine *engine, int side, int list_side) {
    void *data[PT_ARRAYS];
    for (int array = 0; array < PT_ARRAYS; array++)
        data[array] = engine->arrays[pt_side_of(array, side, list_side)][array].data;
    pt_arrays arrays = pt_typed_arrays(engine, data);
    arrays.clumps = (pt_member_list){engine->member_starts.data, engine->member_lists.data};
    if (pt_uses(engine->features, PT_LOADS))
        arrays.bonds = (pt_bond_list){engine->bond_starts[list_side].data, engine->bond_ends[list_side].data};
    return arrays;
}

pt_pose *pt_device_poses(const pt_engine *engine, uint32_t ahead) {
    return (pt_pose *)engine->poses.data + (size_t)ahead * engine->model->track_count;
}

pt_force_args pt_engine_forces(const pt_engine *engine, uint32_t ahead) {
    const pt_model *model = engine->model;
    const uint32_t material = engine->first_material != PT_NONE ? engine->first_material : 0;
    const uint32_t loads = model->group_load_count;
    return (pt_force_args){
        .now = pt_engine_arrays(engine, engine->side ^ (int)(ahead % 2), engine->list_side),
        .features = engine->features,
        .law = model->laws[pt_law_index(model->material_count, material, material)],
        .laws = engine->laws.data,
        .material_count = model->material_count,
        .pull_off_distance = model->pull_off_distance,
        .reach = model->reach,
        .fluid = pt_uses(model->features, PT_FLUID) ? engine->fluid.data : NULL,
        .densities = engine->densities.data,
        .walls = {engine->walls.data, pt_device_poses(engine, ahead), model->wall_count,
                  pt_event_time(model, engine->step + ahead)},
        .space = model->space,
        .unit = pt_narrow(model->space.unit),
        .gravity = pt_narrow(model->gravity),
        .elapsed = (float)(ahead == 0 ? engine->last_dt : model->dt),
        .dither = pt_dither(engine->step + ahead),
        .age = engine->age + ahead,
        .member_count = model->member_count,
        .control = engine->control.data,
        .clumps = {engine->shapes.data, engine->shape_members.data},
        .bond_laws = engine->bond_laws.data,
        .group_loads = {loads, engine->loaded_groups.data,
                        loads > 0 ? (pt_wrench *)engine->group_wrenches.data + (size_t)ahead * loads : NULL}};
}
