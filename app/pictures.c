#include "app/pictures.h"

#include "app/app.h"

#include <math.h>

const bool built_with_graphics = true;

bool check_map_option(const options *given, const pt_scene *scene, pt_error *error) {
    if (given->map < 0 || given->map == PT_MAP_QUANTITIES || pt_scene_describe(scene)->map_count > 0)
        return true;
    error->status = PT_BAD_INPUT;
    snprintf(error->message, sizeof error->message,
             "--map %s needs a wall with a map, and this scene has none; give one 'map: {cell: SIZE}'",
             map_word(given->map));
    return false;
}

void choose_map(pt_view *view, pt_map_quantity quantity, const pt_view *first) {
    if (!view->has_maps)
        return;
    view->map = quantity;
    for (int end = 0; end < 2; end++)
        view->map_range[end] = quantity == first->map ? first->map_range[end] : NAN;
}

pt_view chosen_view(const options *given, const pt_scene *scene) {
    const pt_view own = pt_scene_view(scene);
    pt_view view = own;
    view.color = given->color >= 0 ? (pt_field)given->color : view.color;
    if (given->map >= 0)
        choose_map(&view, (pt_map_quantity)given->map, &own);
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
    if (!check_map_option(given, pt_sim_scene(sim), error) ||
        pt_open_offscreen(&info, &opened->offscreen, error) != PT_OK ||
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
