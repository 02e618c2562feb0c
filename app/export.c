#include "app/app.h"

int export_command(const options *given) {
    /* One pass over the particles takes less time than starting a GPU. */
    pt_sim_def def = given->sim;
    def.backend = def.backend == PT_BACKEND_AUTO ? PT_BACKEND_CPU : def.backend;
    def.skin = 0;
    pt_error error;
    pt_scene *scene = NULL;
    pt_sim *sim = NULL;
    pt_status status = load_scene(given, &scene, &error);
    if (status == PT_OK)
        status = pt_sim_create(scene, &def, &sim, &error);
    if (status == PT_OK)
        status = pt_sim_export(sim, given->operands[1], &error);
    pt_sim_free(sim);
    pt_scene_free(scene);
    return exit_status(status, &error);
}
