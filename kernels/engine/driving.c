/* Drivers on the device. The host holds their states between batches. */
#include "kernels/engine/drivers.h"
#include "kernels/engine/internal.h"

#include <stdlib.h>

void pt_upload_drivers(pt_engine *engine, const pt_state *state) {
    const pt_model *model = engine->model;
    const size_t count = model->driver_count;
    pt_device *device = engine->device;
    pt_free_driving(&engine->driving);
    if (count == 0)
        return;
    engine->driving.states = pt_host_memory(device, count, sizeof(pt_drive_state));
    engine->driving.commands =
        pt_host_memory(device, (PT_LONGEST_BATCH + 1) * count, sizeof(pt_drive_command));
    if (pt_device_failed(device))
        return;
    const pt_driver *last = &model->drivers[count - 1];
    pt_take_drive_states(model, state, engine->driving.states);
    pt_upload_to(device, &engine->drivers, model->drivers, count * sizeof(pt_driver));
    pt_upload_to(device, &engine->driven_walls, model->driven_walls,
                 (last->first_part + last->part_count) * sizeof(uint32_t));
    pt_reserve(device, &engine->commands, (PT_LONGEST_BATCH + 1) * count * sizeof(pt_drive_command));
    pt_reserve_filled(device, &engine->drive_states, 0, 2 * count * sizeof(pt_drive_state));
}

void pt_free_driving(pt_driving *driving) {
    free(driving->states);
    free(driving->commands);
    *driving = (pt_driving){0};
}

/* Steps read one copy and write the other. */
static pt_drive_state *states_ahead(const pt_engine *engine, uint32_t ahead) {
    return (pt_drive_state *)engine->drive_states.data + (size_t)(ahead % 2) * engine->model->driver_count;
}

void pt_command_batch(pt_engine *engine, uint32_t length) {
    const pt_model *model = engine->model;
    const size_t count = model->driver_count;
    pt_device *device = engine->device;
    if (count == 0)
        return;
    for (size_t k = 0; k < (length + 1) * count; k++)
        engine->driving.commands[k] =
            pt_command_at(model, &model->drivers[k % count], engine->step + k / count, true);
    device->calls->upload(device, engine->commands.data, engine->driving.commands,
                          (length + 1) * count * sizeof(pt_drive_command));
    device->calls->upload(device, states_ahead(engine, 0), engine->driving.states,
                          count * sizeof(pt_drive_state));
}

void pt_run_drive_pass(const pt_engine *engine, const pt_step_args *step, uint32_t ahead) {
    const pt_model *model = engine->model;
    if (model->driver_count == 0)
        return;
    const pt_drive_command *commands =
        (const pt_drive_command *)engine->commands.data + (size_t)ahead * model->driver_count;
    const bool has_lists = engine->count > 0;
    const pt_drive_args args = {
        .forces = step->forces,
        .drivers = engine->drivers.data,
        .parts = engine->driven_walls.data,
        .commands = commands,
        .next_commands = commands + model->driver_count,
        .states = states_ahead(engine, ahead),
        .next_states = states_ahead(engine, ahead + 1),
        .next_poses = pt_device_poses(engine, ahead + 1),
        .listed_poses = engine->listed_poses.data,
        .stripes = step->sums.loads,
        .loads = engine->step_loads.data,
        .steering = engine->driving.steering,
        .kick = ahead == 0 ? (engine->last_dt + model->dt) / 2 : model->dt,
        .dt = model->dt,
        .per_tile = 1 / model->tile_count,
        .listed_travel = has_lists ? sqrt((double)engine->limit[PT_USUAL].length_squared) : INFINITY,
        .listed_displacement = has_lists ? engine->watch.driven_displacement : INFINITY,
        .longest_displacement = model->longest_wall_displacement};
    pt_run_pass(engine, PT_PASS_DRIVE, model->driver_count, &args);
}

void pt_download_drivers(pt_engine *engine, uint32_t steps) {
    engine->device->calls->download(engine->device, engine->driving.states, states_ahead(engine, steps),
                                    engine->model->driver_count * sizeof(pt_drive_state));
}
