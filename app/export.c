#include "app/app.h"
#include "app/pictures.h"

#include <string.h>
#include <strings.h>

static pt_status export_picture(const options *given, pt_sim *sim, pt_error *error) {
    pictures opened;
    pt_status status = open_pictures(given, DEFAULT_PICTURE_SIZE, sim, &opened, error);
    if (status == PT_OK)
        status = pt_save_picture(opened.painter, given->operands[1], error);
    close_pictures(&opened);
    return status;
}

int export_command(const options *given) {
    const char *extension = strrchr(given->operands[1], '.');
    const bool is_picture = extension != NULL && strcasecmp(extension, ".png") == 0;
    if (!is_picture && refuse_options(given, OPTIONS_PICTURE, "applies only to a .png"))
        return EXIT_BAD_INPUT;
    /* One pass over the particles takes less time than starting a GPU. */
    pt_sim_def def = given->sim;
    def.backend = def.backend == PT_BACKEND_AUTO ? PT_BACKEND_CPU : def.backend;
    def.skin = 0;
    pt_error error;
    pt_scene *scene = NULL;
    pt_sim *sim = NULL;
    pt_status status = load_scene(given, &scene, &error);
    if (status == PT_OK && !given->output.replace && pt_scene_has_input(scene, given->operands[1])) {
        snprintf(error.message, sizeof error.message,
                 "%s is an input of this scene; export to another name, or add --force to replace it",
                 given->operands[1]);
        status = error.status = PT_BAD_INPUT;
    }
    if (status == PT_OK && given->shape != NULL) {
        pt_scene *whole = scene;
        status = pt_scene_of_shape(whole, given->shape, &scene, &error);
        pt_scene_free(whole);
    }
    if (status == PT_OK)
        status = pt_sim_create(scene, &def, &sim, &error);
    if (status == PT_OK)
        status =
            is_picture ? export_picture(given, sim, &error) : pt_sim_export(sim, given->operands[1], &error);
    pt_sim_free(sim);
    pt_scene_free(scene);
    return exit_status(status, &error);
}
