/* Creating, advancing and saving a simulation. */
#include "sim/run/sim.h"
#include "sim/insert/insert.h"
#include "sim/scene/bonds.h"
#include "sim/snapshot/snapshot.h"

#include <stdlib.h>

const char *pt_version(void) {
    return PT_VERSION;
}

pt_sim_def pt_default_sim_def(void) {
    return (pt_sim_def){.backend = PT_BACKEND_AUTO, .skin = -1};
}

bool pt_check_sim_def(const pt_sim_def *def, pt_error *error) {
    if (def->threads < 0 || def->threads > 4096)
        return PT_FAIL(error, PT_BAD_INPUT, "the thread count is %d; expected 1 to 4096", def->threads);
    if (def->block_size < 0 || def->block_size > 256 || def->block_size % (int)PT_SLICE != 0)
        return PT_FAIL(error, PT_BAD_INPUT, "the block size is %d; expected a multiple of 32 up to 256",
                       def->block_size);
    return def->skin <= 2 ||
           PT_FAIL(error, PT_BAD_INPUT, "the skin is %g; expected 0 to 2 diameters", def->skin);
}

static bool open_device(pt_sim *sim, const pt_sim_def *def, pt_shared_gpu *gpu, pt_device **device,
                        pt_error *error) {
    if (gpu != NULL)
        return (*device = pt_share_gpu(gpu)) != NULL || PT_NO_MEMORY(error);
    if (def->backend != PT_BACKEND_CPU)
        *device = pt_open_cuda(def->device, (uint32_t)def->block_size, &sim->no_gpu);
    if (*device == NULL && def->backend == PT_BACKEND_CUDA && sim->no_gpu.has_failed)
        return PT_FAIL(error, PT_FAILED,
                       "%s. The whole run needs about %.0f MB of GPU memory. Wait for the GPU, or use "
                       "another --device or --backend cpu",
                       sim->no_gpu.why, ceil(sim->scene->info.memory_bytes / 1e6));
    if (*device == NULL && def->backend == PT_BACKEND_CUDA)
        return PT_FAIL(error, PT_BAD_INPUT, "the CUDA back end needs a GPU, but %s", sim->no_gpu.why);
    if (*device == NULL)
        *device = pt_open_cpu((uint32_t)def->threads, (uint32_t)def->block_size);
    return *device != NULL || PT_NO_MEMORY(error);
}

pt_status pt_start_sim(const pt_scene *scene, const pt_sim_def *def, pt_shared_gpu *gpu, pt_sim **started,
                       pt_error *error) {
    pt_sim *sim = *started = calloc(1, sizeof *sim);
    if (sim == NULL)
        return pt_status_of(PT_NO_MEMORY(error), error);
    pt_device *device = NULL;
    sim->origin = sim->scene = scene;
    if (!pt_check_sim_def(def, error) || !pt_take_scene(sim, NULL, error) ||
        !open_device(sim, def, gpu, &device, error))
        return error->status;
    device->main_memory = pt_main_memory();
    sim->engine = (pt_engine){.device = device, .step = scene->state.step};
    return pt_might_fit(device, scene) &&
                   pt_start_engine(&sim->engine, device, &scene->model, &scene->state, def->skin)
               ? PT_OK
               : pt_sim_failure(sim, error);
}

pt_status pt_sim_create(const pt_scene *scene, const pt_sim_def *def, pt_sim **sim, pt_error *error) {
    const pt_status status = pt_start_sim(scene, def, NULL, sim, error);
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
    pt_arena_free(&sim->arena);
    pt_forget_observed(sim);
    pt_scene_free(sim->reloaded);
    free(sim->cells);
    free(sim->json);
    free(sim);
}

/* Runs to `last`, or to the first batch of an emitter or forming of bonds on the way. */
static bool advance_towards(pt_sim *sim, uint64_t last) {
    const pt_scene *scene = sim->scene;
    pt_engine *engine = &sim->engine;
    const uint64_t from = engine->step;
    for (uint32_t k = 0; k < scene->emitter_count; k++) {
        const uint64_t batch = pt_next_batch(scene, &scene->emitters[k], from);
        last = batch < last ? batch : last;
    }
    for (uint32_t k = 0; k < scene->bond_count; k++) {
        const uint64_t step = pt_cementing_step(scene, &scene->bonds[k]);
        last = step > from && step < last ? step : last;
    }
    bool done = pt_advance_engine(engine, last - from);
    pt_note_drives(sim);
    for (uint32_t k = 0; done && k < scene->emitter_count; k++) {
        if (pt_next_batch(scene, &scene->emitters[k], from) != engine->step)
            continue;
        done = pt_emit(scene, k, engine, &sim->ledger);
        if (sim->first_blocked_step == 0 && sim->ledger.feeds[k].given.shortfall > 0) {
            sim->first_blocked_step = engine->step;
            sim->first_blocked = k;
        }
    }
    for (uint32_t k = 0; done && k < scene->bond_count; k++)
        if (pt_cementing_step(scene, &scene->bonds[k]) == engine->step)
            done = pt_cement_engine(engine, pt_cement_of(scene, k));
    return done;
}

pt_status pt_sim_advance(pt_sim *sim, uint64_t steps, pt_error *error) {
    const uint64_t last = sim->engine.step + steps;
    if (steps > 0)
        pt_forget_observed(sim);
    bool done = pt_advance_engine(&sim->engine, 0);
    while (done && sim->engine.step < last)
        done = advance_towards(sim, last);
    return done ? PT_OK : pt_sim_failure(sim, error);
}

/* Observing first means that a state with a fault is never saved as if it were sound. */
pt_status pt_sim_save(pt_sim *sim, const char *path, pt_error *error) {
    pt_state state;
    if (!pt_observe_sim(sim) || !pt_download_state(&sim->engine, &state))
        return pt_sim_failure(sim, error);
    const bool done = pt_write_snapshot(sim->scene, &state, &sim->ledger, path, error);
    pt_free_state(&state);
    return pt_status_of(done, error);
}
