#include "app/pictures.h"

#include "app/app.h"

const bool built_with_graphics = true;

pt_view chosen_view(const options *given, const pt_scene *scene) {
    pt_view view = pt_scene_view(scene);
    view.color = given->color >= 0 ? (pt_field)given->color : view.color;
    return view;
}

bool note_host_copy(const options *given, const pt_painter *painter) {
    if (pt_why_host_copy(painter) != NULL && !given->quiet)
        complain("pictures are copied through the host, because %s", pt_why_host_copy(painter));
    return pt_why_host_copy(painter) != NULL;
}

pt_status open_pictures(const options *given, pt_size default_size, pt_sim *sim, pictures *opened,
                        pt_error *error) {
    const pt_sim_info info = pt_sim_describe(sim);
    *opened = (pictures){.shot = {.view = chosen_view(given, pt_sim_scene(sim)),
                                  .size = given->size.width > 0 ? given->size : default_size,
                                  .chosen_id = PT_NO_PARTICLE}};
    if (pt_open_offscreen(&info, &opened->offscreen, error) != PT_OK ||
        pt_painter_create(given->host_copy, &opened->painter, error) != PT_OK ||
        pt_paint(opened->painter, sim, &opened->shot, error) != PT_OK)
        return error->status;
    note_host_copy(given, opened->painter);
    return PT_OK;
}

void close_pictures(pictures *opened) {
    pt_painter_free(opened->painter);
    pt_close_offscreen(&opened->offscreen);
}

pt_status write_picture(void *context, pt_sim *sim, const char *path, pt_error *error) {
    const pictures *opened = context;
    const pt_status status = pt_paint(opened->painter, sim, &opened->shot, error);
    return status == PT_OK ? pt_save_picture(opened->painter, path, error) : status;
}
