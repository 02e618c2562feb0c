/* Stepping in batches: the host queues many steps and waits once. */
#include "kernels/engine/internal.h"

#define OLDEST_LIST (1U << 30)
#define SHARED_BATCH 64U

static pt_step_args step_args(const pt_engine *engine, uint32_t ahead) {
    const double dt = engine->model->dt;
    const double *unit = engine->model->space.unit;
    const double units_per_speed[3] = {dt / unit[0], dt / unit[1], dt / unit[2]};
    const pt_arrays next = pt_engine_arrays(engine, engine->side ^ (int)(1 - ahead % 2), engine->list_side);
    return (pt_step_args){.forces = pt_engine_forces(engine, ahead),
                          .variant = engine->general_step_only
                                         ? PT_GENERAL_STEP
                                         : pt_variant_for(engine->features, engine->device->is_gpu),
                          .next = next.states,
                          .reference = engine->reference.data,
                          .limit = {engine->limit[PT_USUAL], engine->limit[PT_FAST]},
                          .units_per_speed = pt_narrow(units_per_speed),
                          .kick = (float)(ahead == 0 ? (engine->last_dt + dt) / 2 : dt),
                          .dt = (float)dt,
                          .wall_displacement = (float)fmax(pt_wall_displacement(engine, ahead),
                                                           engine->watch.driven_displacement),
                          .sink_count = engine->model->sink_count,
                          .sinks = engine->sinks.data,
                          .sunk_mass = engine->sunk_mass.data,
                          .next_poses = pt_device_poses(engine, ahead + 1),
                          .next_time = pt_event_time(engine->model, engine->step + ahead + 1),
                          .follows_walls = engine->report.walls.candidates > 0,
                          .is_even = engine->grids[PT_USUAL].count == 1 && engine->report.fast_count == 0,
                          .units_per_metre = pt_units_per_metre(&engine->model->space),
                          .skin = {engine->skin[PT_USUAL], engine->skin[PT_FAST]},
                          .members = engine->members,
                          .bond_ends = engine->report.bond_ends,
                          .added = engine->sphere_loads.data,
                          .heat = engine->heat.data,
                          .broken = engine->broken.data};
}

bool pt_read_control(pt_engine *engine, pt_control *control) {
    engine->device->calls->download(engine->device, control, engine->control.data, sizeof *control);
    if (pt_device_failed(engine->device))
        return false;
    const uint64_t step_after = engine->step - engine->age + control->stop_age;
    if (control->runaway != PT_NEVER) {
        engine->fault = (pt_fault){true, (pt_fault_kind)(control->runaway >> 32), step_after - 1,
                                   .partner = (uint32_t)control->runaway};
    } else if (control->fault != PT_NEVER) {
        const pt_fault_kind kind = (pt_fault_kind)(control->fault >> (2 * PT_ID_BITS));
        engine->fault = (pt_fault){.happened = true,
                                   .kind = kind,
                                   .step = kind == PT_FAULT_THROUGH_WALL ? step_after : step_after - 1,
                                   .id = (uint32_t)(control->fault >> PT_ID_BITS) & PT_MAX_ID,
                                   .partner = (uint32_t)control->fault & PT_MAX_ID};
    } else if (control->overflow != PT_NEVER) {
        engine->fault =
            (pt_fault){true, PT_FAULT_OVERFLOW, step_after - 1, .partner = (uint32_t)control->overflow};
    }
    return pt_is_well(engine);
}

/* Steps queued behind a stale list are wasted launches, so a batch aims to end where the last list did. On a
 * shared GPU a short one saves nothing, since it waits for the longest of its group. */
static uint32_t batch_length(const pt_engine *engine, uint64_t wanted) {
    const uint32_t to_stale =
        engine->age < engine->last_lifetime ? engine->last_lifetime - engine->age + 1 : engine->age / 4 + 2;
    const uint32_t guess = engine->device->is_shared ? SHARED_BATCH : to_stale;
    return pt_least(guess, wanted < PT_LONGEST_BATCH ? (uint32_t)wanted : PT_LONGEST_BATCH);
}

static void count_removed(pt_engine *engine, const pt_control *control) {
    if (engine->first_lost_step == 0 && control->first_lost != PT_NEVER) {
        engine->first_lost_step = engine->step - engine->age + (control->first_lost >> 32) + 1;
        engine->first_lost_id = (uint32_t)control->first_lost;
    }
    engine->lost += control->lost - engine->lost_in_arrays;
    engine->removed += control->sunk - engine->sunk_in_arrays;
    engine->lost_in_arrays = (uint32_t)control->lost;
    engine->sunk_in_arrays = (uint32_t)control->sunk;
    engine->clumps_gone = (uint32_t)control->clumps_gone;
    engine->members_gone = (uint32_t)control->members_gone;
}

static void run_heat_pass(const pt_engine *engine, const pt_step_args *step) {
    const pt_model *model = engine->model;
    const pt_heat_args args = {step->forces, step->heat,       engine->heat_capacities.data,
                               model->dt,    step->sums.loads, model->wall_count + model->driver_count};
    pt_run_pass(engine, PT_PASS_HEAT, engine->count, &args);
}

static void run_batch(pt_engine *engine, uint32_t length) {
    const pt_wall_sums sums = pt_reserve_wall_sums(engine);
    pt_exit_note *exits = pt_reserve_exit_notes(engine);
    const uint32_t sunk_before = engine->sunk_in_arrays;
    pt_command_batch(engine, length);
    pt_load_groups(engine, length);
    for (uint32_t ahead = 0; ahead < length; ahead++) {
        pt_step_args args = step_args(engine, ahead);
        args.sums = sums;
        args.exits = exits;
        pt_sample_fields(engine, ahead);
        if (pt_uses(engine->features, PT_LOADS))
            pt_run_pass(engine, PT_PASS_BONDS, engine->spheres, &args);
        pt_run_wall_pass(engine, &args);
        pt_run_pass(engine, PT_PASS_STEP, engine->spheres, &args);
        if (engine->clumps > 0)
            pt_run_pass(engine, PT_PASS_CLUMPS, engine->clumps, &args);
        if (pt_uses(engine->features, PT_HEAT))
            run_heat_pass(engine, &args);
        pt_run_impact_pass(engine, &args);
        pt_run_drive_pass(engine, &args, ahead);
    }
    pt_control control = {0};
    bool may_go_on = pt_read_control(engine, &control);
    const uint32_t launched =
        control.stop_age == PT_NEVER ? length : (uint32_t)control.stop_age - engine->age;
    if (may_go_on && control.close_calls > 0) {
        const pt_step_args args = step_args(engine, launched - 1);
        pt_run_pass(engine, PT_PASS_GUARD, engine->spheres, &args);
        may_go_on = pt_read_control(engine, &control);
    }
    if (pt_device_failed(engine->device))
        return;
    count_removed(engine, &control);
    const uint32_t taken = may_go_on ? launched : launched - 1;
    pt_download_drivers(engine, taken);
    engine->watch.overrun = pt_bits_float((uint32_t)control.driven_displacement);
    engine->step += taken;
    engine->age += taken;
    engine->side ^= (int)(taken % 2);
    engine->last_dt = engine->model->dt;
    engine->stale = control.stop_age != PT_NEVER || engine->age > OLDEST_LIST || pt_skin_is_wasteful(engine);
    engine->tuning.ended_by_fast += control.fast_overruns > 0 ? 1 : 0;
    engine->loads.totals.steps += taken;
    pt_count_measured_time(engine, taken);
    if (exits != NULL && engine->sunk_in_arrays > sunk_before)
        pt_collect_exits(engine, exits + sunk_before, engine->sunk_in_arrays - sunk_before);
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
    pt_locate_wall_contacts(engine, &forces);
    pt_load_groups(engine, 1);
    return pt_is_well(engine);
}

bool pt_advance_engine(pt_engine *engine, uint64_t steps) {
    const uint64_t last = engine->step + steps;
    while (engine->step < last && refresh_lists(engine)) {
        const uint32_t length = pt_prepare_loads(engine, batch_length(engine, last - engine->step));
        run_batch(engine, pt_pose_batch(engine, length));
    }
    return pt_is_well(engine);
}
