/* A scene in motion: the public face of the engine. */
#include "sim/sim.h"

#include "sim/live/edit.h"
#include "sim/snapshot.h"

#include <stdlib.h>

#define DEFAULT_SKIN 0.15

const char *pt_version(void) {
    return PT_VERSION;
}

pt_sim_def pt_default_sim_def(void) {
    return (pt_sim_def){.backend = PT_BACKEND_AUTO, .skin = -1};
}

static void explain_fault(const pt_scene *scene, pt_fault fault, pt_error *error) {
    char what[512];
    if (fault.kind == PT_FAULT_OVERLAP)
        snprintf(what, sizeof what, "overlaps particle %u by more than the smaller radius", fault.partner);
    else if (fault.kind == PT_FAULT_THROUGH_WALL)
        snprintf(what, sizeof what, "has passed through wall '%s'", scene->walls[fault.partner].name);
    else if (fault.kind == PT_FAULT_TOO_FAST)
        snprintf(what, sizeof what, "would move further than its radius in one step");
    else
        snprintf(what, sizeof what, "has a velocity or spin that is not finite");

    const double share = scene->model.dt / scene->info.dt_limit;
    const bool gave_way = fault.kind == PT_FAULT_OVERLAP || fault.kind == PT_FAULT_THROUGH_WALL;
    const char *cause = !gave_way || share > 0.3
                            ? "dt is too long for this speed, stiffness or damping; shorten it"
                        : scene->contact_model == PT_HERTZ
                            ? "the material is too soft for this speed or load; raise 'young'"
                            : "the material is too soft for this speed or load; raise 'stiffness'";
    pt_set_error(
        error, PT_UNSTABLE,
        "unstable at step %llu (%g s): particle %u %s. Likely cause: %s (dt is %.2g %% of its limit)",
        (unsigned long long)fault.step, pt_time_at(scene, fault.step), fault.id, what, cause, 100 * share);
}

pt_status pt_sim_failure(const pt_sim *sim, pt_error *error) {
    if (pt_device_failed(sim->engine.device))
        pt_set_error(error, PT_FAILED, "%s", sim->engine.device->failure);
    else
        explain_fault(sim->scene, sim->engine.fault, error);
    return error->status;
}

static bool check_def(const pt_sim_def *def, pt_error *error) {
    if (def->threads < 0 || def->threads > 4096)
        return PT_FAIL(error, PT_BAD_INPUT, "the thread count is %d; expected 1 to 4096", def->threads);
    if (def->block_size < 0 || def->block_size > 256 || def->block_size % (int)PT_SLICE != 0)
        return PT_FAIL(error, PT_BAD_INPUT, "the block size is %d; expected a multiple of 32 up to 256",
                       def->block_size);
    return def->skin <= 2 ||
           PT_FAIL(error, PT_BAD_INPUT, "the skin is %g; expected 0 to 2 diameters", def->skin);
}

static bool open_device(pt_sim *sim, const pt_sim_def *def, pt_device **device, pt_error *error) {
    if (def->backend != PT_BACKEND_CPU)
        *device = pt_open_cuda(def->device, (uint32_t)def->block_size, sim->why_no_gpu);
    if (*device == NULL && def->backend == PT_BACKEND_CUDA)
        return PT_FAIL(error, PT_BAD_INPUT, "the CUDA back end needs a GPU, but %s", sim->why_no_gpu);
    if (*device == NULL)
        *device = pt_open_cpu((uint32_t)def->threads, (uint32_t)def->block_size);
    return *device != NULL || PT_NO_MEMORY(error);
}

static pt_status start(pt_sim *sim, const pt_scene *scene, const pt_sim_def *def, pt_error *error) {
    pt_device *device = NULL;
    sim->origin = sim->scene = scene;
    sim->wall_loads = calloc(scene->wall_count + 1, sizeof *sim->wall_loads); /* one more for the ball */
    if (!check_def(def, error) || (sim->wall_loads == NULL && !PT_NO_MEMORY(error)) ||
        !open_device(sim, def, &device, error))
        return error->status;
    const double skin = def->skin < 0 ? DEFAULT_SKIN : def->skin;
    return pt_start_engine(&sim->engine, device, &scene->model, &scene->state, skin)
               ? PT_OK
               : pt_sim_failure(sim, error);
}

pt_status pt_sim_create(const pt_scene *scene, const pt_sim_def *def, pt_sim **sim, pt_error *error) {
    *sim = calloc(1, sizeof **sim);
    const pt_status status =
        *sim != NULL ? start(*sim, scene, def, error) : pt_status_of(PT_NO_MEMORY(error), error);
    if (status != PT_OK) {
        pt_sim_free(*sim);
        *sim = NULL;
    }
    return status;
}

void pt_sim_free(pt_sim *sim) {
    if (sim == NULL)
        return;
    pt_stop_engine(&sim->engine);
    pt_arena_free(&sim->edited.arena);
    free(sim->wall_loads);
    free(sim->particles);
    free(sim);
}

void pt_forget_observed(pt_sim *sim) {
    sim->observed = false;
    free(sim->particles);
    sim->particles = NULL;
}

pt_status pt_sim_advance(pt_sim *sim, uint64_t steps, pt_error *error) {
    if (steps > 0)
        pt_forget_observed(sim);
    for (; steps > 0 && sim->ball.moving; steps--)
        if (!pt_step_with_ball(sim))
            return pt_sim_failure(sim, error);
    return pt_advance_engine(&sim->engine, steps) ? PT_OK : pt_sim_failure(sim, error);
}

pt_sim_info pt_sim_describe(const pt_sim *sim) {
    const pt_engine *engine = &sim->engine;
    return (pt_sim_info){.backend = engine->device->is_gpu ? PT_BACKEND_CUDA : PT_BACKEND_CPU,
                         .device = engine->device->name,
                         .why_no_gpu = sim->why_no_gpu[0] != '\0' ? sim->why_no_gpu : NULL,
                         .step = engine->step,
                         .particles = engine->count - engine->removed,
                         .rebuilds = engine->rebuilds,
                         .peak_bytes = engine->device->peak_bytes,
                         .time = pt_time_at(sim->scene, engine->step),
                         .first_lost_step = engine->first_lost_step,
                         .first_lost_id = engine->first_lost_id,
                         .gpu = engine->device->gpu,
                         .threads = (int)engine->device->threads};
}

bool pt_observe_sim(pt_sim *sim) {
    sim->observed = sim->observed || pt_observe_engine(&sim->engine, &sim->totals, (double *)sim->wall_loads);
    return sim->observed;
}

pt_status pt_sim_stats(pt_sim *sim, pt_stats *stats, pt_error *error) {
    if (!pt_observe_sim(sim))
        return pt_sim_failure(sim, error);
    const pt_sim_info info = pt_sim_describe(sim);
    *stats = (pt_stats){.step = info.step,
                        .count = info.particles,
                        .contacts = sim->totals.contacts,
                        .lost = sim->engine.lost,
                        .time = info.time,
                        .mass = sim->totals.mass,
                        .kinetic_energy = sim->totals.kinetic_energy,
                        .rotational_energy = sim->totals.rotational_energy,
                        .max_overlap = sim->totals.max_overlap,
                        .max_speed = sim->totals.max_speed,
                        .wall_loads = sim->wall_loads};
    return PT_OK;
}

pt_particle pt_particle_of(const pt_space *space, const pt_grain *grain) {
    pt_particle particle = {.velocity = {grain->velocity.x, grain->velocity.y, grain->velocity.z},
                            .spin = {grain->spin.x, grain->spin.y, grain->spin.z},
                            .radius = grain->radius,
                            .id = grain->id,
                            .material = grain->material,
                            .frozen = grain->frozen != 0};
    pt_to_metres(space, grain->position, particle.position);
    return particle;
}

pt_status pt_sim_frame(pt_sim *sim, pt_frame *frame, pt_error *error) {
    if (sim->particles == NULL) {
        pt_state seen;
        if (!pt_observe_sim(sim) || !pt_download_observed(&sim->engine, &seen))
            return pt_sim_failure(sim, error);
        sim->particles = calloc(seen.grain_count + 1, sizeof *sim->particles);
        for (size_t i = 0; sim->particles != NULL && i < seen.grain_count; i++)
            sim->particles[i] = pt_particle_of(&sim->scene->model.space, &seen.grains[i]);
        pt_free_state(&seen);
    }
    const pt_sim_info info = pt_sim_describe(sim);
    *frame = (pt_frame){info.step, info.time, info.particles, sim->particles};
    return pt_status_of(sim->particles != NULL || PT_NO_MEMORY(error), error);
}

/* Observing first means that a state with a fault is never saved as if it were sound. */
pt_status pt_sim_save(pt_sim *sim, const char *path, pt_error *error) {
    pt_state state;
    if (!pt_observe_sim(sim) || !pt_download_state(&sim->engine, &state))
        return pt_sim_failure(sim, error);
    const bool done = pt_write_snapshot(sim->scene, &state, path, error);
    pt_free_state(&state);
    return pt_status_of(done, error);
}
