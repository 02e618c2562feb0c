/* How much memory a run needs and may have, and what to say when it runs out. */
#include "sim/run/shortage.h"
#include "sim/run/sim.h"

#include <sys/resource.h>

/* With no neighbours, so that no run is refused on a guess. */
bool pt_might_fit(pt_device *device, const pt_scene *scene) {
    const size_t least = (size_t)pt_estimate_bytes(&scene->model, (double)scene->state.particle_count, 0);
    if (!device->is_gpu && !pt_can_fill(device, least))
        pt_device_lacks(device, false, least);
    return !pt_device_failed(device);
}

static bool has_endless_emitter(const pt_scene *scene) {
    for (uint32_t k = 0; k < scene->emitter_count; k++)
        if (!isfinite(pt_emitter_total(scene, &scene->emitters[k])))
            return true;
    return false;
}

static double whole_need(const pt_sim *sim, pt_shortage shortage) {
    const pt_state *first = &sim->scene->state;
    const bool is_gpu = sim->engine.device->is_gpu;
    const double engine = fmax(sim->scene->info.memory_bytes,
                               (double)(shortage.held + (shortage.on_gpu == is_gpu ? shortage.wanted : 0)));
    const size_t scene =
        first->particle_count * sizeof(pt_particle_record) + first->history_count * sizeof(pt_stored_history);
    return shortage.on_gpu ? engine : (double)scene + pt_main_memory_of_run(engine, is_gpu);
}

static void describe_supply(const pt_device *device, pt_shortage shortage, char *text, size_t size) {
    struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &space);
    if (shortage.on_gpu && shortage.gpu_total > 0)
        snprintf(text, size, "GPU %d has %s free of %s", device->gpu,
                 pt_format_memory((double)shortage.free).text,
                 pt_format_memory((double)shortage.gpu_total).text);
    else if (shortage.on_gpu)
        snprintf(text, size, "GPU %d has less free", device->gpu);
    else if (space.rlim_cur < device->main_memory)
        snprintf(text, size, "ulimit -v allows %s, from which libraries and threads take their share",
                 pt_format_memory((double)space.rlim_cur).text);
    else
        snprintf(text, size, "the machine or the job has %s",
                 pt_format_memory((double)device->main_memory).text);
}

void pt_explain_shortage(const pt_sim *sim, pt_shortage shortage, pt_error *error) {
    const pt_device *device = sim->engine.device;
    char supply[PT_DEVICE_TEXT];
    describe_supply(device, shortage, supply, sizeof supply);
    pt_set_error(error, PT_FAILED,
                 "out of %s memory at step %llu: %s more could not be had, with %s in use by the %s back "
                 "end. The whole run needs %s %s, and %s. Use fewer particles, a thinner --skin, or %s",
                 shortage.on_gpu ? "GPU" : "main", (unsigned long long)sim->engine.step,
                 shortage.wanted > 0 ? pt_format_memory((double)shortage.wanted).text : "some",
                 pt_format_memory((double)shortage.held).text, device->is_gpu ? "CUDA" : "CPU",
                 has_endless_emitter(sim->scene) ? "at least" : "about",
                 pt_format_memory(whole_need(sim, shortage)).text, supply,
                 shortage.on_gpu ? "--backend cpu" : "more memory");
}

pt_status pt_sim_lacks(const pt_sim *sim, size_t bytes, pt_error *error) {
    pt_explain_shortage(sim, (pt_shortage){.wanted = bytes, .held = sim->engine.device->bytes}, error);
    return error->status;
}
