/* Starting an engine, and stepping in batches. */
#include "kernels/engine/internal.h"

#include <stdlib.h>

#define OLDEST_LIST (1U << 30)

pt_arrays pt_engine_arrays(const pt_engine *engine, int side, int list_side) {
    const pt_step_buffers *state = &engine->sides[side];
    const pt_list_buffers *lists = &engine->lists[list_side];
    const pt_pair_buffers *pairs = &engine->pairs;
    return (pt_arrays){.count = engine->count,
                       .states = {state->place.data, state->motion.data, state->rotation.data},
                       .identity = lists->identity.data,
                       .pairs = {pairs->slices.data, pairs->start.data, pairs->entry.data,
                                 pairs->has_history.data, pairs->shear.data,
                                 engine->features.rolling ? pairs->roll.data : NULL},
                       .walls = {lists->wall_start.data, lists->wall_slots.data}};
}

void pt_update_laws(pt_engine *engine) {
    const size_t materials = engine->model->material_count;
    pt_upload_to(engine->device, &engine->laws, engine->model->laws, materials * materials * sizeof(pt_law));
}

void pt_note_materials(pt_engine *engine, const pt_particle_record *particles, size_t count) {
    if (engine->first_material == PT_NONE && count > 0)
        engine->first_material = particles[0].material;
    for (size_t i = 0; i < count && !engine->features.many_laws; i++)
        engine->features.many_laws = particles[i].material != engine->first_material;
}

bool pt_restart_engine(pt_engine *engine, const pt_state *state) {
    const pt_model *model = engine->model;
    pt_device *device = engine->device;
    engine->step = state->step;
    engine->lost = state->lost;
    engine->removed = state->removed;
    engine->last_dt = state->last_dt;
    engine->dead_lost = engine->dead_sunk = 0;
    engine->fault = (pt_fault){0};
    engine->first_cut = (pt_cut){0}; /* the walls may be others */
    engine->features =
        (pt_features){model->contact_model, model->cohesion, model->wall_count + model->sink_count > 0,
                      model->rolling, model->cohesion};
    engine->first_material = PT_NONE;
    pt_note_materials(engine, state->particles, state->particle_count);
    pt_upload_to(device, &engine->densities, model->densities, model->material_count * sizeof(double));
    pt_upload_to(device, &engine->sinks, model->sinks, model->sink_count * sizeof(pt_sink));
    pt_upload_to(device, &engine->probes, model->probes, model->probe_count * sizeof(pt_probe));
    pt_update_laws(engine);
    pt_upload_walls(engine);
    pt_plan_search(engine, (pt_radii){state->particles, state->particle_count, sizeof(pt_particle_record),
                                      offsetof(pt_particle_record, radius)});
    pt_upload_state(engine, state);
    pt_rebuild(engine);
    return pt_is_well(engine);
}

bool pt_start_engine(pt_engine *engine, pt_device *device, const pt_model *model, const pt_state *state,
                     double skin) {
    *engine = (pt_engine){.device = device, .model = model, .tuning = pt_start_skin(skin)};
    return pt_restart_engine(engine, state);
}

/* For a struct that holds nothing but buffers. */
static void release_group(pt_device *device, void *group, size_t bytes) {
    for (size_t k = 0; k < bytes / sizeof(pt_buffer); k++)
        pt_release(device, (pt_buffer *)group + k);
}

void pt_stop_engine(pt_engine *engine) {
    pt_device *device = engine->device;
    if (device == NULL)
        return;
    release_group(device, engine->sides, sizeof engine->sides);
    release_group(device, engine->lists, sizeof engine->lists);
    release_group(device, &engine->pairs, sizeof engine->pairs);
    release_group(device, &engine->scratch, sizeof engine->scratch);
    release_group(device, &engine->cast, sizeof engine->cast);
    pt_buffer *single[] = {&engine->reference,    &engine->laws,      &engine->densities,
                           &engine->walls,        &engine->control,   &engine->tallies,
                           &engine->wall_tallies, &engine->meshes,    &engine->poses,
                           &engine->sinks,        &engine->probes,    &engine->triangles,
                           &engine->candidates,   &engine->sunk_mass, &engine->probe_tallies,
                           &engine->counter,      &engine->records};
    for (size_t i = 0; i < sizeof single / sizeof(pt_buffer *); i++)
        pt_release(device, single[i]);
    free(engine->watch.poses);
    engine->device->calls->close(engine->device);
    engine->device = NULL;
}

static const pt_pose *device_poses(const pt_engine *engine, uint32_t ahead) {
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
                           .walls = {engine->walls.data, device_poses(engine, ahead), model->wall_count,
                                     pt_event_time(model, engine->step + ahead)},
                           .space = model->space,
                           .unit = pt_narrow(model->space.unit),
                           .gravity = pt_narrow(model->gravity),
                           .elapsed = (float)(ahead == 0 ? engine->last_dt : model->dt),
                           .dither = pt_dither(engine->step + ahead),
                           .age = engine->age + ahead,
                           .control = engine->control.data};
}

static pt_step_args step_args(const pt_engine *engine, uint32_t ahead) {
    const double dt = engine->model->dt;
    const double *unit = engine->model->space.unit;
    const double units_per_speed[3] = {dt / unit[0], dt / unit[1], dt / unit[2]};
    const pt_arrays next = pt_engine_arrays(engine, engine->side ^ (int)(1 - ahead % 2), engine->list_side);
    return (pt_step_args){.forces = pt_engine_forces(engine, ahead),
                          .next = next.states,
                          .reference = engine->reference.data,
                          .limit = {engine->limit[PT_USUAL], engine->limit[PT_FAST]},
                          .units_per_speed = pt_narrow(units_per_speed),
                          .kick = (float)(ahead == 0 ? (engine->last_dt + dt) / 2 : dt),
                          .dt = (float)dt,
                          .wall_displacement = (float)pt_wall_displacement(engine, ahead),
                          .sink_count = engine->model->sink_count,
                          .sinks = engine->sinks.data,
                          .sunk_mass = engine->sunk_mass.data,
                          .next_poses = device_poses(engine, ahead + 1),
                          .next_time = pt_event_time(engine->model, engine->step + ahead + 1),
                          .follows_walls = engine->report.walls.candidates > 0,
                          .is_even = engine->grids[PT_USUAL].count == 1 && engine->report.fast_count == 0};
}

static void wall_forces(const pt_engine *engine, const pt_force_args *forces, bool only_locates) {
    const uint32_t *triangles = engine->report.walls.triangles > 0 ? engine->triangles.data : NULL;
    if (engine->report.walls.candidates == 0)
        return;
    const pt_wall_args args = {*forces, engine->candidates.data, triangles,
                               (uint32_t)engine->report.walls.candidates, only_locates};
    engine->device->calls->wall_forces(engine->device, &args);
}

bool pt_read_control(pt_engine *engine, pt_control *control) {
    engine->device->calls->download(engine->device, control, engine->control.data, sizeof *control);
    if (!pt_device_failed(engine->device) && control->fault != PT_NEVER) {
        const pt_fault_kind kind = (pt_fault_kind)(control->fault >> (2 * PT_ID_BITS));
        const uint64_t step_after = engine->step - engine->age + control->stop_age;
        engine->fault = (pt_fault){.happened = true,
                                   .kind = kind,
                                   .step = kind == PT_FAULT_THROUGH_WALL ? step_after : step_after - 1,
                                   .id = (uint32_t)(control->fault >> PT_ID_BITS) & PT_MAX_ID,
                                   .partner = (uint32_t)control->fault & PT_MAX_ID};
    }
    return pt_is_well(engine);
}

/* Steps queued behind a stale list are wasted launches, so a batch aims to end where the last list did. */
static uint32_t batch_length(const pt_engine *engine, uint64_t wanted) {
    const uint32_t guess =
        engine->age < engine->last_life ? engine->last_life - engine->age + 1 : engine->age / 4 + 2;
    return pt_least(guess, wanted < PT_LONGEST_BATCH ? (uint32_t)wanted : PT_LONGEST_BATCH);
}

static void count_the_dead(pt_engine *engine, const pt_control *control) {
    if (engine->first_lost_step == 0 && control->first_lost != PT_NEVER) {
        engine->first_lost_step = engine->step - engine->age + (control->first_lost >> 32) + 1;
        engine->first_lost_id = (uint32_t)control->first_lost;
    }
    engine->lost += control->lost - engine->dead_lost;
    engine->removed += control->sunk - engine->dead_sunk;
    engine->dead_lost = (uint32_t)control->lost;
    engine->dead_sunk = (uint32_t)control->sunk;
}

static void run_batch(pt_engine *engine, uint32_t length) {
    pt_device *device = engine->device;
    for (uint32_t ahead = 0; ahead < length; ahead++) {
        const pt_step_args args = step_args(engine, ahead);
        wall_forces(engine, &args.forces, false);
        device->calls->step(device, &args);
    }
    pt_control control = {0};
    bool may_go_on = pt_read_control(engine, &control);
    const uint32_t launched =
        control.stop_age == PT_NEVER ? length : (uint32_t)control.stop_age - engine->age;
    if (may_go_on && control.close_calls > 0) {
        const pt_step_args args = step_args(engine, launched - 1);
        device->calls->guard(device, &args);
        may_go_on = pt_read_control(engine, &control);
    }
    if (pt_device_failed(device))
        return;
    count_the_dead(engine, &control);
    const uint32_t taken = may_go_on ? launched : launched - 1;
    engine->step += taken;
    engine->age += taken;
    engine->side ^= (int)(taken % 2);
    engine->last_dt = engine->model->dt;
    engine->stale = control.stop_age != PT_NEVER || engine->age > OLDEST_LIST || pt_skin_is_wasteful(engine);
    engine->tuning.outrun_lists += control.fast_overruns > 0 ? 1 : 0;
    pt_pose_walls(engine);
}

static bool refresh_lists(pt_engine *engine) {
    if (pt_is_well(engine) && engine->stale) {
        pt_tune_skin(engine);
        pt_rebuild(engine);
    }
    return pt_is_well(engine);
}

bool pt_refresh_contacts(pt_engine *engine) {
    if (!refresh_lists(engine))
        return false;
    const pt_force_args forces = pt_engine_forces(engine, 0);
    wall_forces(engine, &forces, true);
    return pt_is_well(engine);
}

bool pt_advance_engine(pt_engine *engine, uint64_t steps) {
    const uint64_t last = engine->step + steps;
    while (engine->step < last && refresh_lists(engine))
        run_batch(engine, pt_pose_batch(engine, batch_length(engine, last - engine->step)));
    return pt_is_well(engine);
}
