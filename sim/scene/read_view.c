/* The `view` of a scene, as given. */
#include "sim/scene/scene.h"

static const char *const field_names[PT_FIELD_COUNT] = {"speed",    "layer", "radius",
                                                        "material", "spin",  "load"};

const char *pt_field_name(pt_field field) {
    return (unsigned)field < PT_FIELD_COUNT ? field_names[field] : NULL;
}

static bool read_colours(const pt_node *map, const char *scene_source, pt_view *view, pt_error *error) {
    char choices[128] = "";
    for (pt_field field = 0; field < PT_FIELD_COUNT; field++) {
        pt_append(choices, sizeof choices, " %s", field_names[field]);
        view->range[field][0] = view->range[field][1] = NAN;
    }
    size_t chosen = PT_FIELD_SPEED;
    const pt_node *given = pt_child(map, "range");
    if (!pt_read_choice(pt_child(map, "color"), choices, &chosen, error))
        return false;
    view->color = (pt_field)chosen;
    /* The scene's range was meant for the scene's field, not for one that an override has put in its place.
     */
    const pt_node *color = pt_child(map, "color");
    if (given == NULL || pt_is_word(given, "auto") ||
        (color != NULL && given->where.source == scene_source && color->where.source != scene_source))
        return true;
    if (view->color == PT_FIELD_MATERIAL)
        return PT_REFUSE(error, given, "materials have a colour each, and no range");
    double *range = view->range[chosen];
    return pt_read_numbers(given, 2, (pt_range){.low = -1e30, .high = 1e30}, range, error) &&
           ((float)range[0] < (float)range[1] || PT_REFUSE(error, given, "must rise, as in [0, 1.5]"));
}

static bool read_camera(const pt_node *map, pt_view *view, pt_error *error) {
    return pt_read_vector(map, "target", view->target, error) &&
           pt_read_number(pt_child(map, "azimuth"), (pt_range){.low = -360, .high = 360}, &view->azimuth,
                          error) &&
           pt_read_number(pt_child(map, "elevation"), (pt_range){.low = -90, .high = 90}, &view->elevation,
                          error) &&
           pt_read_number_or(pt_child(map, "distance"), "auto", PT_LENGTHS, &view->distance, error) &&
           pt_read_number(pt_child(map, "fov"), (pt_range){.low = 1, .high = 120}, &view->fov, error);
}

bool pt_read_view(pt_scene *scene, pt_error *error) {
    const pt_node *map = pt_child(scene->root, "view");
    const pt_node *clip = pt_is_word(pt_child(map, "clip"), "none") ? NULL : pt_child(map, "clip");
    pt_view *view = &scene->view;
    *view = (pt_view){.target = {NAN, NAN, NAN},
                      .azimuth = -62,
                      .elevation = 20,
                      .fov = 30,
                      .clipped = clip != NULL,
                      .occlusion = true,
                      .legend = true};
    scene->has_view = map != NULL && map->kind != PT_NODE_EMPTY;
    size_t walls = PT_WALLS_GLASS;
    size_t is_light = 0;
    const bool done =
        (!scene->has_view ||
         pt_check_keys(map, "",
                       "target azimuth elevation distance fov color range clip walls occlusion legend "
                       "background",
                       error)) &&
        read_camera(map, view, error) && read_colours(map, scene->root->where.source, view, error) &&
        (clip == NULL || pt_read_plane(clip, view->clip_point, view->clip_normal, error)) &&
        pt_read_choice(pt_child(map, "walls"), "glass outline hidden", &walls, error) &&
        pt_read_choice(pt_child(map, "background"), "dark light", &is_light, error) &&
        pt_read_flag(pt_child(map, "occlusion"), &view->occlusion, error) &&
        pt_read_flag(pt_child(map, "legend"), &view->legend, error);
    view->walls = (pt_wall_style)walls;
    view->light = is_light == 1;
    return done;
}
