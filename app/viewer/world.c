/* Opening and replacing what the viewer shows. */
#include "app/viewer/world.h"

#include "app/app.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* Of the default scene. With so many for each core, it collapses in a few seconds while being drawn. */
#define FLOWING_PARTICLES_A_CORE 1000U
#define MICROSECONDS_BETWEEN_LOOKS 100000

static void name_after(world *shown, const char *path) {
    size_t end = strlen(path);
    while (end > 1 && path[end - 1] == '/')
        end--;
    size_t start = end;
    while (start > 0 && path[start - 1] != '/')
        start--;
    size_t stem = end - start;
    for (size_t k = start; shown->replay == NULL && k < end; k++)
        stem = path[k] == '.' ? k - start : stem;
    stem = path[start] == '.' ? 0 : stem;
    snprintf(shown->name, sizeof shown->name, "%.*s", stem > 0 ? (int)stem : INT_MAX,
             stem > 0 ? path + start : "particles");
}

/* Takes the scene. The old simulation stays until the new one works, so that a refusal loses nothing. */
static pt_status replace_scene(world *shown, pt_scene *scene, pt_error *error) {
    pt_sim *sim = NULL;
    pt_sim_def def = shown->given->sim;
    if (shown->sim != NULL)
        def.backend = pt_sim_describe(shown->sim).backend;
    if (shown->replay != NULL) /* it takes no step */
        def.skin = 0;
    const pt_status status = shown->sim != NULL ? pt_sim_create(scene, &def, &sim, error)
                                                : start_sim(shown->given, scene, &sim, error);
    pt_sim_free(status == PT_OK ? shown->sim : NULL);
    pt_scene_free(status == PT_OK ? shown->scene : scene);
    if (status == PT_OK) {
        shown->scene = scene;
        shown->sim = sim;
        shown->steps_a_second = 0;
        pt_free_map_values(&shown->maps);
    }
    return status;
}

/* 0 where the scene's own count will do. */
static uint64_t flowing_count(const world *shown) {
    const pt_sim_info info = pt_sim_describe(shown->sim);
    const uint64_t count = FLOWING_PARTICLES_A_CORE * (uint64_t)info.threads;
    return info.backend == PT_BACKEND_CPU && count < info.particles ? count : 0;
}

pt_status load_built_in(world *shown, const char *name, uint64_t count, pt_error *error) {
    options chosen = *shown->given;
    const char *first = chosen.operand_count > 0 ? chosen.operands[0] : pt_builtin_at(0)->name;
    if (pt_builtin_named(first) != pt_builtin_named(name)) /* the overrides were meant for that one */
        chosen.scene.override_count = 0;
    chosen.operands = &name;
    chosen.operand_count = 1;
    chosen.scene.count = count;
    chosen.scene.count_is_optional = true; /* it is kept from one scene to the next */
    pt_scene *scene = NULL;
    if (load_scene(&chosen, &scene, error) != PT_OK || replace_scene(shown, scene, error) != PT_OK)
        return error->status;
    name_after(shown, name);
    const bool only_seeded = chosen.scene.override_count == (chosen.seed_override[0] != '\0' ? 1 : 0);
    const bool is_as_made = count == 0 && (chosen.scene.override_count == 0 || only_seeded);
    if (is_as_made && pt_builtin_named(name) == pt_builtin_at(0) && flowing_count(shown) > 0)
        load_built_in(shown, name, flowing_count(shown), error); /* if that fails, the full one stays */
    return PT_OK;
}

pt_status open_live_world(world *shown, const options *given, pt_error *error) {
    *shown = (world){.given = given};
    pt_scene *scene = NULL;
    if (given->operand_count > 0) {
        name_after(shown, given->operands[0]);
        return load_scene(given, &scene, error) == PT_OK ? replace_scene(shown, scene, error) : error->status;
    }
    const char *name = pt_builtin_at(0)->name;
    const pt_status status = load_built_in(shown, name, given->scene.count, error);
    if (status == PT_OK && !given->quiet)
        complain("showing %s with %" PRIu64 " particles; --count chooses another number", name,
                 pt_sim_describe(shown->sim).particles);
    return status;
}

pt_status load_frame(world *shown, size_t frame, pt_error *error) {
    pt_scene *scene = NULL;
    return pt_replay_load(shown->replay, frame, &scene, error) == PT_OK ? replace_scene(shown, scene, error)
                                                                        : error->status;
}

pt_status open_replay_world(world *shown, const options *given, pt_error *error) {
    *shown = (world){.given = given};
    pt_status status = pt_replay_open(given->operands[0], &shown->replay, error);
    name_after(shown, given->operands[0]);
    if (status == PT_OK && pt_replay_describe(shown->replay).frame_count == 0)
        complain("waiting for the first frame in %s", given->operands[0]);
    while (status == PT_OK && pt_replay_describe(shown->replay).frame_count == 0) {
        usleep(MICROSECONDS_BETWEEN_LOOKS);
        status = pt_replay_refresh(shown->replay, error);
    }
    return status == PT_OK ? load_frame(shown, 0, error) : status;
}

void close_world(world *shown) {
    pt_sim_free(shown->sim);
    pt_scene_free(shown->scene);
    pt_free_map_values(&shown->maps);
    pt_replay_close(shown->replay);
}

path_text fresh_path(const world *shown, const char *extension) {
    const uint64_t step = pt_sim_describe(shown->sim).step;
    path_text path;
    snprintf(path.text, sizeof path.text, "%s-%" PRIu64 "%s", shown->name, step, extension);
    for (unsigned copy = 2; access(path.text, F_OK) == 0; copy++)
        snprintf(path.text, sizeof path.text, "%s-%" PRIu64 "-%u%s", shown->name, step, copy, extension);
    return path;
}
