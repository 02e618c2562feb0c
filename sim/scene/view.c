/* A scene's `view`, read and written. */
#include "sim/scene/columns.h"

#include <strings.h>

#define AT(member) .offset = offsetof(pt_view, member)
static const pt_key plane[] = {
    {"point", PT_KEY_VECTOR, AT(clip_point)}, {"normal", PT_KEY_DIRECTION, AT(clip_normal)}, {0}};
static const pt_key clip = {"clip", PT_KEY_MAP, .keys = plane};

static bool read_field(const pt_node *node, pt_field *field, pt_error *error) {
    char choices[1024] = "";
    for (*field = 0; pt_field_name(*field) != NULL; ++*field) {
        if (node == NULL ||
            (node->kind == PT_NODE_TEXT && strcasecmp(node->text, pt_field_name(*field)) == 0))
            return true;
        pt_append(choices, sizeof choices, *field == 0 ? "%s" : ", %s", pt_field_name(*field));
    }
    return node->kind == PT_NODE_TEXT
               ? PT_REFUSE(error, node, "expected one of %s, but found '%.80s'", choices, node->text)
               : PT_REFUSE(error, node, "expected one of %s", choices);
}

/* NULL for an automatic one. The scene's range was meant for the scene's choice of what to show, not for one
 * that an override has put in its place. */
static const pt_node *given_range(const pt_node *range, const pt_node *choice, const char *scene_source) {
    const bool is_own =
        range != NULL && !pt_is_word(range, "auto") &&
        (choice == NULL || range->where.source != scene_source || choice->where.source == scene_source);
    return is_own ? range : NULL;
}

static bool read_range(const pt_node *given, double range[2], pt_error *error) {
    return given == NULL ||
           (pt_read_numbers(given, 2, (pt_range){.low = -1e30, .high = 1e30}, range, error) &&
            ((float)range[0] < (float)range[1] || PT_REFUSE(error, given, "must rise, as in [0, 1.5]")));
}

static bool read_colours(const pt_node *map, const char *scene_source, pt_view *view, pt_error *error) {
    for (size_t field = 0; field < PT_MAX_FIELDS; field++)
        view->range[field][0] = view->range[field][1] = NAN;
    const pt_node *color = pt_child(map, "color");
    const pt_node *range = given_range(pt_child(map, "range"), color, scene_source);
    if (!read_field(color, &view->color, error))
        return false;
    if (range != NULL && pt_field_describe(view->color).is_categorical)
        return PT_REFUSE(error, range, "'%s' has a colour for each value, and no range",
                         pt_field_name(view->color));
    return read_range(range, view->range[view->color], error);
}

static void note_lacking_fields(const pt_scene *scene, pt_view *view) {
    for (const pt_column_def *def = pt_columns; def < pt_columns + pt_column_count; def++)
        if (def->colour < PT_FIELD_COUNT)
            view->lacks[def->colour] = !pt_scene_has_column(scene, def);
}

static const char *map_word(pt_map_quantity quantity) {
    return quantity == PT_MAP_QUANTITIES ? "none" : pt_map_quantity_describe(quantity).name;
}

static pt_map_quantity usual_map(const pt_scene *scene) {
    pt_map_quantity usual = PT_MAP_QUANTITIES;
    for (const pt_wall_def *wall = scene->walls; wall < scene->walls + scene->wall_count; wall++) {
        if (wall->map.cell > 0 && scene->materials[wall->material].given.value[PT_WEAR] > 0)
            return PT_MAP_WEAR_DEPTH;
        usual = wall->map.cell > 0 ? PT_MAP_PRESSURE : usual;
    }
    return usual;
}

/* With no maps the keys are only checked, so that an override can take away the last of them. */
static bool read_wall_map(const pt_scene *scene, const pt_node *map, pt_view *view, pt_error *error) {
    const pt_node *choice = pt_child(map, "map");
    char words[256] = "";
    for (pt_map_quantity quantity = 0; quantity <= PT_MAP_QUANTITIES; quantity++)
        pt_append(words, sizeof words, quantity == 0 ? "%s" : " %s", map_word(quantity));
    view->map = usual_map(scene);
    view->has_maps = view->map != PT_MAP_QUANTITIES;
    return pt_read_choice(choice, words, &view->map, error) &&
           read_range(given_range(pt_child(map, "map_range"), choice, scene->root->where.source),
                      view->map_range, error);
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
    const pt_node *cut = pt_child(map, "clip");
    pt_view *view = &scene->view;
    *view = (pt_view){.target = {NAN, NAN, NAN},
                      .azimuth = -62,
                      .elevation = 20,
                      .fov = 30,
                      .clipped = cut != NULL && !pt_is_word(cut, "none"),
                      .walls = PT_WALLS_GLASS,
                      .occlusion = true,
                      .legend = true,
                      .map_range = {NAN, NAN}};
    scene->has_view = map != NULL && map->kind != PT_NODE_EMPTY;
    note_lacking_fields(scene, view);
    unsigned is_light = 0;
    const bool done =
        (!scene->has_view ||
         pt_check_keys(map, "",
                       "target azimuth elevation distance fov color range clip walls occlusion legend "
                       "background map map_range",
                       error)) &&
        read_camera(map, view, error) && read_colours(map, scene->root->where.source, view, error) &&
        read_wall_map(scene, map, view, error) && (!view->clipped || pt_read_key(map, &clip, view, error)) &&
        pt_read_choice(pt_child(map, "walls"), "glass outline hidden", &view->walls, error) &&
        pt_read_choice(pt_child(map, "background"), "dark light", &is_light, error) &&
        pt_read_flag(pt_child(map, "occlusion"), &view->occlusion, error) &&
        pt_read_flag(pt_child(map, "legend"), &view->legend, error);
    view->light = is_light == 1;
    return done;
}

void pt_write_view(const pt_view *view, FILE *stream) {
    static const char *const wall_styles[] = {"glass", "outline", "hidden"};
    fputs("view:", stream);
    if (!isnan(view->target[0]))
        pt_put_numbers(stream, "\n  target: ", view->target, 3);
    pt_put_number(stream, "\n  azimuth: ", view->azimuth);
    pt_put_number(stream, "\n  elevation: ", view->elevation);
    if (view->distance > 0)
        pt_put_number(stream, "\n  distance: ", view->distance);
    pt_put_number(stream, "\n  fov: ", view->fov);
    fprintf(stream, "\n  color: %s", pt_field_name(view->color));
    if (!pt_field_describe(view->color).is_categorical && !isnan(view->range[view->color][0]))
        pt_put_numbers(stream, "\n  range: ", view->range[view->color], 2);
    if (view->has_maps)
        fprintf(stream, "\n  map: %s", map_word(view->map));
    if (view->has_maps && !isnan(view->map_range[0]))
        pt_put_numbers(stream, "\n  map_range: ", view->map_range, 2);
    if (view->clipped)
        pt_put_key(stream, "\n  ", &clip, view);
    fprintf(stream, "\n  walls: %s\n  occlusion: %s\n  legend: %s\n  background: %s\n",
            wall_styles[view->walls], view->occlusion ? "true" : "false", view->legend ? "true" : "false",
            view->light ? "light" : "dark");
}
