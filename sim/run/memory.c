/* How much memory a run needs and may have, and what to say when it runs out. */
#include "sim/run/sim.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

/* The copies from which frames and a snapshot are written, over the engine's own memory. */
#define OUTPUT_OVER_ENGINE 1.5

/* Infinite if there is no such file, or it says "max". */
static double number_in(const char *path) {
    char text[32];
    FILE *file = fopen(path, "re");
    if (file == NULL)
        return INFINITY;
    const double number = fgets(text, sizeof text, file) != NULL ? (double)strtoull(text, NULL, 10) : 0;
    fclose(file);
    return number > 0 ? number : INFINITY;
}

/* Slurm limits a job, whose processes are in groups below it. This cuts `group` short. */
static double least_up_from(char *group, const char *mount, const char *limit) {
    double least = INFINITY;
    for (char *end = group + strcspn(group, "\n"); end != NULL; end = strrchr(group, '/')) {
        char path[PATH_MAX];
        *end = '\0';
        if (snprintf(path, sizeof path, "%s%s/%s", mount, group, limit) < PATH_MAX)
            least = fmin(least, number_in(path));
    }
    return least;
}

static double control_group_limit(void) {
    static const char version_1[] = ":memory:";
    static const char version_2[] = "0::";
    char line[PATH_MAX];
    double least = INFINITY;
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (groups == NULL)
        return least;
    while (fgets(line, sizeof line, groups) != NULL) {
        char *old = strstr(line, version_1);
        if (old != NULL)
            least = fmin(least, least_up_from(old + strlen(version_1), "/sys/fs/cgroup/memory",
                                              "memory.limit_in_bytes"));
        else if (strncmp(line, version_2, strlen(version_2)) == 0)
            least = fmin(least, least_up_from(line + strlen(version_2), "/sys/fs/cgroup", "memory.max"));
    }
    fclose(groups);
    return least;
}

size_t pt_main_memory(void) {
    struct sysinfo machine;
    if (sysinfo(&machine) != 0)
        return 0;
    return (size_t)fmin((double)machine.totalram * machine.mem_unit, control_group_limit()) +
           machine.totalswap * machine.mem_unit;
}

/* With no neighbours, so that no run is refused on a guess. */
bool pt_might_fit(pt_device *device, const pt_scene *scene) {
    const size_t least = (size_t)pt_estimate_bytes(&scene->model, (double)scene->state.particle_count, 0);
    if (!device->is_gpu && !pt_can_fill(device, least))
        pt_device_lacks(device, false, least);
    return !pt_device_failed(device);
}

static pt_short_text amount(double bytes) {
    pt_short_text words;
    const bool is_large = bytes >= 1e10;
    snprintf(words.text, sizeof words.text, "%.0f %s", ceil(bytes / (is_large ? 1e9 : 1e6)),
             is_large ? "GB" : "MB");
    return words;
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
    return shortage.on_gpu ? engine : (double)scene + engine * (OUTPUT_OVER_ENGINE + (is_gpu ? 0 : 1));
}

static void describe_supply(const pt_device *device, pt_shortage shortage, char *text, size_t size) {
    struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &space);
    if (shortage.on_gpu && shortage.gpu_total > 0)
        snprintf(text, size, "GPU %d has %s free of %s", device->gpu, amount((double)shortage.free).text,
                 amount((double)shortage.gpu_total).text);
    else if (shortage.on_gpu)
        snprintf(text, size, "GPU %d has less free", device->gpu);
    else if (space.rlim_cur < device->main_memory)
        snprintf(text, size, "ulimit -v allows %s, from which libraries and threads take their share",
                 amount((double)space.rlim_cur).text);
    else
        snprintf(text, size, "the machine or the job has %s", amount((double)device->main_memory).text);
}

void pt_explain_shortage(const pt_sim *sim, pt_shortage shortage, pt_error *error) {
    const pt_device *device = sim->engine.device;
    char supply[PT_DEVICE_TEXT];
    describe_supply(device, shortage, supply, sizeof supply);
    pt_set_error(error, PT_FAILED,
                 "out of %s memory at step %llu: %s more could not be had, with %s in use by the %s back "
                 "end. The whole "
                 "run needs %s %s, and %s. Use fewer particles, a thinner --skin, or %s",
                 shortage.on_gpu ? "GPU" : "main", (unsigned long long)sim->engine.step,
                 shortage.wanted > 0 ? amount((double)shortage.wanted).text : "some",
                 amount((double)shortage.held).text, device->is_gpu ? "CUDA" : "CPU",
                 has_endless_emitter(sim->scene) ? "at least" : "about",
                 amount(whole_need(sim, shortage)).text, supply,
                 shortage.on_gpu ? "--backend cpu" : "more memory");
}

pt_status pt_sim_lacks(const pt_sim *sim, size_t bytes, pt_error *error) {
    pt_explain_shortage(sim, (pt_shortage){.wanted = bytes, .held = sim->engine.device->bytes}, error);
    return error->status;
}
