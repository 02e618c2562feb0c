/* Stepping in batches, and observing. */
#include "kernels/engine/internal.h"

#define LONGEST_BATCH 256U
#define OLDEST_LIST (1U << 30)

pt_arrays pt_engine_arrays(const pt_engine *engine, int side, int list_side) {
    const pt_step_buffers *state = &engine->sides[side];
    const pt_list_buffers *lists = &engine->lists[list_side];
    return (pt_arrays){.count = engine->count,
                       .bodies = {state->place.data, state->motion.data, state->rotation.data},
                       .identity = lists->identity.data,
                       .pairs = {lists->pair_start.data, lists->pair_entry.data, engine->has_history.data,
                                 state->shear.data},
                       .walls = {lists->wall_start.data, state->wall_contact.data}};
}

static bool is_well(const pt_engine *engine) {
    return !engine->fault.happened && !pt_device_failed(engine->device);
}

void pt_update_laws(pt_engine *engine) {
    const size_t materials = engine->model->material_count;
    pt_upload_to(engine->device, &engine->laws, engine->model->laws, materials * materials * sizeof(pt_law));
}

/* Particles keep within half the skin, and leave the other half to the walls. */
void pt_update_walls(pt_engine *engine, double moved) {
    const pt_model *model = engine->model;
    pt_upload_to(engine->device, &engine->walls, model->walls, model->wall_count * sizeof(pt_wall));
    engine->wall_travel += moved;
    engine->stale |= engine->wall_travel * engine->wall_travel > engine->leash.length_squared;
}

bool pt_restart_engine(pt_engine *engine, const pt_state *state) {
    const pt_model *model = engine->model;
    engine->step = state->step;
    engine->lost = state->lost;
    engine->last_dt = state->last_dt;
    engine->removed = 0;
    engine->fault = (pt_fault){0};
    engine->features = (pt_features){model->contact_model, model->material_count > 1, model->wall_count > 0};
    pt_upload_to(engine->device, &engine->densities, model->densities,
                 model->material_count * sizeof(double));
    pt_update_laws(engine);
    pt_update_walls(engine, 0);
    pt_plan_search(engine, state);
    pt_upload_state(engine, state);
    pt_rebuild(engine);
    return is_well(engine);
}

bool pt_start_engine(pt_engine *engine, pt_device *device, const pt_model *model, const pt_state *state,
                     double skin) {
    *engine = (pt_engine){.device = device, .model = model, .skin_diameters = skin};
    return pt_restart_engine(engine, state);
}

void pt_stop_engine(pt_engine *engine) {
    if (engine->device == NULL)
        return;
    for (int k = 0; k < 2; k++) {
        pt_step_buffers *side = &engine->sides[k];
        pt_list_buffers *lists = &engine->lists[k];
        pt_buffer *copied[] = {&side->place,       &side->motion,       &side->rotation,
                               &side->shear,       &side->wall_contact, &lists->identity,
                               &lists->pair_start, &lists->pair_entry,  &lists->wall_start};
        for (size_t i = 0; i < sizeof copied / sizeof(pt_buffer *); i++)
            pt_release(engine->device, copied[i]);
    }
    pt_cast_buffers *cast = &engine->cast;
    pt_buffer *single[] = {
        &engine->has_history, &engine->anchor,       &engine->cell_start, &engine->key,   &engine->new_index,
        &engine->old_index,   &engine->laws,         &engine->densities,  &engine->walls, &engine->control,
        &engine->tallies,     &engine->wall_tallies, &cast->spheres,      &cast->paints,  &cast->surveys,
        &cast->tiles,         &cast->queue,          &cast->samples,      &cast->starts};
    for (size_t i = 0; i < sizeof single / sizeof(pt_buffer *); i++)
        pt_release(engine->device, single[i]);
    engine->device->calls->close(engine->device);
    engine->device = NULL;
}

pt_force_args pt_engine_forces(const pt_engine *engine, uint32_t ahead) {
    const pt_model *model = engine->model;
    return (pt_force_args){.now =
                               pt_engine_arrays(engine, engine->side ^ (int)(ahead % 2), engine->list_side),
                           .features = engine->features,
                           .law = model->laws[0],
                           .laws = engine->laws.data,
                           .material_count = model->material_count,
                           .walls = engine->walls.data,
                           .space = model->space,
                           .unit = pt_narrow(model->space.unit),
                           .gravity = pt_narrow(model->gravity),
                           .elapsed = (float)(ahead == 0 ? engine->last_dt : model->dt),
                           .dither = pt_dither(engine->step + ahead),
                           .age = engine->age + ahead,
                           .control = engine->control.data};
}

static void queue_step(const pt_engine *engine, uint32_t ahead) {
    const double dt = engine->model->dt;
    const double *unit = engine->model->space.unit;
    const double units_per_speed[3] = {dt / unit[0], dt / unit[1], dt / unit[2]};
    const pt_arrays next = pt_engine_arrays(engine, engine->side ^ (int)(1 - ahead % 2), engine->list_side);
    const pt_step_args args = {.forces = pt_engine_forces(engine, ahead),
                               .next = next.bodies,
                               .next_shear = next.pairs.shear,
                               .next_wall_contact = next.walls.contact,
                               .anchor = engine->anchor.data,
                               .leash = engine->leash,
                               .units_per_speed = pt_narrow(units_per_speed),
                               .kick = (float)(ahead == 0 ? (engine->last_dt + dt) / 2 : dt),
                               .dt = (float)dt};
    engine->device->calls->step(engine->device, &args);
}

/* False, with the fault noted, if the run cannot go on. */
static bool read_control(pt_engine *engine, pt_control *control) {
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
    return is_well(engine);
}

/* Steps queued behind a stale list are wasted launches, so a batch aims to end where the last list did. */
static uint32_t batch_length(const pt_engine *engine, uint64_t wanted) {
    const uint32_t guess =
        engine->age < engine->last_life ? engine->last_life - engine->age + 1 : engine->age / 4 + 2;
    return pt_least(guess, wanted < LONGEST_BATCH ? (uint32_t)wanted : LONGEST_BATCH);
}

static void run_batch(pt_engine *engine, uint32_t length) {
    for (uint32_t ahead = 0; ahead < length; ahead++)
        queue_step(engine, ahead);
    pt_control control = {.first_lost = PT_NEVER};
    const bool may_go_on = read_control(engine, &control);
    if (engine->first_lost_step == 0 && control.first_lost != PT_NEVER) {
        engine->first_lost_step = engine->step - engine->age + (control.first_lost >> 32) + 1;
        engine->first_lost_id = (uint32_t)control.first_lost;
    }
    if (pt_device_failed(engine->device))
        return;
    engine->lost += control.lost - engine->removed;
    engine->removed = (uint32_t)control.lost;

    const uint32_t launched =
        control.stop_age == PT_NEVER ? length : (uint32_t)control.stop_age - engine->age;
    const uint32_t taken = may_go_on ? launched : launched - 1;
    engine->step += taken;
    engine->age += taken;
    engine->side ^= (int)(taken % 2);
    engine->last_dt = engine->model->dt;
    engine->stale = control.stop_age != PT_NEVER || engine->age > OLDEST_LIST;
}

bool pt_refresh_lists(pt_engine *engine) {
    if (is_well(engine) && engine->stale)
        pt_rebuild(engine);
    return is_well(engine);
}

bool pt_advance_engine(pt_engine *engine, uint64_t steps) {
    const uint64_t last = engine->step + steps;
    while (engine->step < last && pt_refresh_lists(engine))
        run_batch(engine, batch_length(engine, last - engine->step));
    return is_well(engine);
}

static void add_sum(pt_exact_sum *total, const pt_exact_sum *part) {
    for (int bin = 0; bin < PT_SUM_BINS; bin++)
        total->bin[bin] += part->bin[bin];
}

static pt_totals merge_tallies(const pt_tally tallies[PT_STRIPES]) {
    pt_tally all = {0};
    pt_totals totals = {0};
    for (uint32_t k = 0; k < PT_STRIPES; k++) {
        add_sum(&all.mass, &tallies[k].mass);
        add_sum(&all.kinetic_energy, &tallies[k].kinetic_energy);
        add_sum(&all.rotational_energy, &tallies[k].rotational_energy);
        totals.contacts += tallies[k].contacts;
        totals.max_overlap = fmax(totals.max_overlap, pt_bits_float((uint32_t)tallies[k].max_overlap));
        totals.max_speed =
            fmax(totals.max_speed, sqrt((double)pt_bits_float((uint32_t)tallies[k].max_speed_squared)));
    }
    totals.mass = pt_sum_value(&all.mass);
    totals.kinetic_energy = pt_sum_value(&all.kinetic_energy);
    totals.rotational_energy = pt_sum_value(&all.rotational_energy);
    return totals;
}

bool pt_observe_engine(pt_engine *engine, pt_totals *totals, double *wall_loads) {
    pt_device *device = engine->device;
    const uint32_t walls = engine->model->wall_count;
    pt_tally tallies[PT_STRIPES];
    if (!pt_refresh_lists(engine))
        return false;
    pt_reserve_filled(device, &engine->tallies, 0, sizeof tallies);
    pt_reserve_filled(device, &engine->wall_tallies, 0, walls * sizeof(pt_wall_tally));
    const pt_observe_args args = {.forces = pt_engine_forces(engine, 0),
                                  .seen = pt_engine_arrays(engine, !engine->side, engine->list_side).bodies,
                                  .densities = engine->densities.data,
                                  .tallies = engine->tallies.data,
                                  .wall_tallies = engine->wall_tallies.data};
    device->calls->observe(device, &args);
    device->calls->download(device, tallies, args.tallies, sizeof tallies);
    pt_control control = {0};
    if (!read_control(engine, &control))
        return false;

    *totals = merge_tallies(tallies);
    for (uint32_t wall = 0; wall < walls; wall++) {
        pt_wall_tally tally = {0};
        device->calls->download(device, &tally, &args.wall_tallies[wall], sizeof tally);
        for (uint32_t k = 0; k < 6; k++)
            wall_loads[6 * wall + k] = pt_sum_value(&tally.load[k]);
    }
    return is_well(engine);
}
