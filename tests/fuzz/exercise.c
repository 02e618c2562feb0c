/* What loads must also be fit to use. */
#include "tests/fuzz/exercise.h"

#include "sim/insert/insert.h"

#include <stdlib.h>

#define STEPS 3
#define SAMPLES_ALONG 16

void report_broken(const char *promise, const char *detail) {
    fprintf(stderr, "%s, but: %s\n", promise, detail);
    abort();
}

bool is_taken(pt_status status, const pt_error *error) {
    if (status != PT_OK && (status != PT_BAD_INPUT || error->message[0] == '\0'))
        report_broken("Input is taken, or refused with a reason", error->message);
    return status == PT_OK;
}

static bool is_stable(pt_status status, const pt_error *error) {
    if (status != PT_OK && status != PT_UNSTABLE && strstr(error->message, "the limit") == NULL)
        report_broken("A small run goes on until it is unstable or meets a limit", error->message);
    return status == PT_OK;
}

/* An emitter tries no more grains than it owes, nor than its region holds. */
static bool may_pour_many(const pt_scene *scene) {
    const double end = pt_time_at(scene, scene->state.step + STEPS);
    for (uint32_t k = 0; k < scene->emitter_count; k++) {
        const pt_emitter *emitter = &scene->emitters[k];
        const pt_feed *feed = &scene->ledger.feeds[k];
        const double due = pt_amount_due(scene, emitter, feed, end);
        const double owed = emitter->by_mass ? (due - feed->given.mass) /
                                                   pt_mean_mass(scene, emitter->material, &emitter->sizes)
                                             : due - (double)feed->given.count;
        const double held = pt_tile_count(scene) * pt_region_volume(scene, &emitter->region) /
                            pt_sphere_mass(pt_mean_cube(&emitter->sizes), 1);
        if (owed > MOST_GRAINS && held > MOST_GRAINS)
            return true;
    }
    return false;
}

static void look_at(pt_sim *sim, const pt_view *view) {
    uint64_t samples[SAMPLES_ALONG * SAMPLES_ALONG];
    const double distance = 2 * (view->stage.max[2] - view->stage.min[2]);
    pt_cast_def def = pt_default_cast_def();
    def.view = *view;
    def.samples = samples;
    def.smallest_marked = 0;
    def.camera = (pt_camera){.eye = {view->target[0], view->target[1] - distance, view->target[2]},
                             .right = {1, 0, 0},
                             .up = {0, 0, 1},
                             .forward = {0, 1, 0},
                             .focal = SAMPLES_ALONG,
                             .width = SAMPLES_ALONG,
                             .height = SAMPLES_ALONG};
    pt_cast cast;
    pt_error error;
    is_stable(pt_sim_cast(sim, &def, &cast, &error), &error);
}

static bool reads_out(pt_sim *sim) {
    pt_stats stats;
    pt_frame frame;
    pt_contact_forces forces;
    pt_error error;
    if (!is_stable(pt_sim_stats(sim, &stats, &error), &error))
        return false;
    if (!isfinite(stats.time + stats.mass + stats.kinetic_energy + stats.rotational_energy))
        report_broken("The totals of a stable run are finite", "its time, mass or energy is not");
    return is_stable(pt_sim_frame(sim, &frame, &error), &error) &&
           is_stable(pt_sim_contacts(sim, &forces, &error), &error);
}

static void save_and_load(pt_sim *sim, const char *path) {
    pt_scene_def def = pt_default_scene_def();
    def.source = path;
    pt_scene *again = NULL;
    pt_error error;
    if (pt_sim_save(sim, path, &error) != PT_OK || pt_scene_load(&def, &again, &error) != PT_OK)
        report_broken("A stable run goes on from its snapshot", error.message);
    pt_scene_free(again);
}

void exercise(pt_scene *scene, const char *snapshot) {
    const pt_view view = pt_scene_view(scene);
    pt_sim_def def = pt_default_sim_def();
    def.backend = PT_BACKEND_CPU;
    def.threads = 1;
    pt_sim *sim = NULL;
    pt_error error;
    if (pt_scene_describe(scene)->particles <= MOST_GRAINS &&
        is_stable(pt_sim_create(scene, &def, &sim, &error), &error)) {
        look_at(sim, &view);
        if (is_stable(pt_sim_advance(sim, may_pour_many(scene) ? 0 : STEPS, &error), &error) &&
            reads_out(sim) && snapshot != NULL)
            save_and_load(sim, snapshot);
    }
    pt_sim_free(sim);
    pt_scene_free(scene);
}
