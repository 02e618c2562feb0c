/* Starting an engine, adding particles to it, and stopping it. */
#include "kernels/engine/internal.h"

#include <stdlib.h>

void pt_update_laws(pt_engine *engine) {
    const size_t materials = engine->model->material_count;
    pt_upload_to(engine->device, &engine->laws, engine->model->laws, materials * materials * sizeof(pt_law));
}

/* While all particles are of one material, the step needs only one law. */
static void note_materials(pt_engine *engine, const pt_state *state) {
    if (engine->first_material == PT_NONE && state->particle_count > 0)
        engine->first_material = state->particles[0].material;
    for (size_t i = 0; i < state->particle_count && !pt_uses(engine->features, PT_MANY_LAWS); i++)
        engine->features.flags |= state->particles[i].material != engine->first_material ? PT_MANY_LAWS : 0;
}

static void upload_fluid(pt_engine *engine) {
    pt_fluid fluid = engine->model->fluid;
    pt_upload_to(engine->device, &engine->flow, fluid.flow.at,
                 engine->model->flow_points * sizeof *fluid.flow.at);
    fluid.flow.at = fluid.flow.at != NULL ? engine->flow.data : NULL;
    pt_upload_to(engine->device, &engine->fluid, &fluid, sizeof fluid);
}

static void upload_tables(pt_engine *engine) {
    const pt_model *model = engine->model;
    pt_device *device = engine->device;
    pt_upload_to(device, &engine->densities, model->densities, model->material_count * sizeof(double));
    pt_upload_to(device, &engine->sinks, model->sinks, model->sink_count * sizeof(pt_sink));
    pt_upload_to(device, &engine->probes, model->probes, model->probe_count * sizeof(pt_probe));
    pt_upload_to(device, &engine->shapes, model->clumps.shapes, model->shape_count * sizeof(pt_clump_shape));
    pt_upload_to(device, &engine->shape_members, model->clumps.members,
                 model->member_count * sizeof(pt_member));
    pt_upload_to(device, &engine->bond_laws, model->bond_laws, model->bond_law_count * sizeof(pt_bond_law));
    if (pt_uses(model->features, PT_HEAT))
        pt_upload_to(device, &engine->heat_capacities, model->heat_capacities,
                     model->material_count * sizeof(double));
    if (pt_uses(model->features, PT_FLUID))
        upload_fluid(engine);
    pt_upload_loaded_groups(engine);
    pt_update_laws(engine);
}

/* For the spheres that are on the device. */
static void plan_search_anew(pt_engine *engine) {
    pt_device *device = engine->device;
    const pt_particle_states states = pt_engine_arrays(engine, engine->side, engine->list_side).states;
    pt_place *places = pt_copy_to_host(device, states.place, engine->count, sizeof *places);
    pt_rotation *rotations = engine->clumps > 0
                                 ? pt_copy_to_host(device, states.rotation, engine->count, sizeof *rotations)
                                 : NULL;
    for (uint32_t i = 0; rotations != NULL && i < engine->count && !pt_device_failed(device); i++)
        places[i].radius = pt_is_centre(rotations[i].tag) ? NAN : places[i].radius;
    if (!pt_device_failed(device))
        pt_plan_search(engine, (pt_radii){places, engine->count, sizeof *places, offsetof(pt_place, radius)});
    free(rotations);
    free(places);
}

bool pt_restart_engine(pt_engine *engine, const pt_state *state) {
    const pt_model *model = engine->model;
    engine->step = state->step;
    engine->lost = state->lost;
    engine->removed = state->removed;
    engine->last_dt = state->last_dt;
    engine->lost_in_arrays = engine->sunk_in_arrays = engine->members_gone = engine->clumps_gone = 0;
    engine->fault = (pt_fault){0};
    engine->first_cut = (pt_cut){0}; /* the walls may be others */
    engine->features = model->features;
    engine->features.flags |= model->wall_count + model->sink_count > 0 ? PT_EQUIPMENT : 0;
    const bool is_loaded = model->bond_law_count + model->group_load_count > 0 ||
                           engine->has_field[PT_EXTERNAL_FORCE] || pt_has_external_fields(&state->fields);
    engine->features.flags |= is_loaded ? PT_LOADS : 0;
    engine->first_material = PT_NONE;
    note_materials(engine, state);
    upload_tables(engine);
    pt_upload_drivers(engine, state);
    pt_upload_walls(engine);
    pt_upload_state(engine, state);
    if (engine->clumps > 0)
        plan_search_anew(engine);
    else
        pt_plan_search(engine, (pt_radii){state->particles, state->particle_count, sizeof(pt_particle_record),
                                          offsetof(pt_particle_record, radius)});
    pt_upload_loads(engine, &state->loads);
    pt_upload_measures(engine, &state->measured);
    pt_rebuild(engine);
    return pt_is_well(engine);
}

bool pt_replace_model(pt_engine *engine, const pt_model *model, const pt_state *state) {
    const bool is_closed = engine->loads.is_closed;
    engine->model = model;
    engine->has_new_model = true;
    const bool done = pt_restart_engine(engine, state);
    engine->loads.is_closed = is_closed;
    return done;
}

bool pt_start_engine(pt_engine *engine, pt_device *device, const pt_model *model, const pt_state *state,
                     double skin) {
    *engine = (pt_engine){.device = device, .tuning = pt_start_skin(skin)};
    return pt_replace_model(engine, model, state);
}

bool pt_add_particles(pt_engine *engine, const pt_state *added) {
    if (!pt_is_well(engine))
        return false;
    pt_append_particles(engine, added);
    const uint32_t spheres =
        pt_living(engine) + engine->members - engine->members_gone - (engine->clumps - engine->clumps_gone);
    bool outgrown = spheres > engine->planned_count + engine->planned_count / 4;
    for (size_t i = 0; i < added->particle_count; i++)
        outgrown |= added->particles[i].radius *
                        engine->model->clumps.shapes[pt_shape_at(&added->fields, i)].largest >
                    engine->grids[PT_USUAL].grid[0].largest_radius;
    note_materials(engine, added);
    if (outgrown)
        plan_search_anew(engine);
    pt_rebuild(engine);
    return pt_is_well(engine);
}

void pt_stop_engine(pt_engine *engine) {
    pt_device *device = engine->device;
    if (device == NULL)
        return;
    for (size_t at = offsetof(pt_engine, arrays); at < sizeof *engine; at += sizeof(pt_buffer))
        pt_release(device, (pt_buffer *)((char *)engine + at));
    free(engine->watch.poses);
    pt_free_driving(&engine->driving);
    free(engine->loads.totals.sums);
    free(engine->measured);
    free(engine->exits.at);
    engine->device->calls->close(engine->device);
    engine->device = NULL;
}
