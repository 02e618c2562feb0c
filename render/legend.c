#include "render/legend.h"

#include "render/errors.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define MOST_TICKS 7

typedef struct sheet {
    const pt_ink *ink;
    float width, height, em;
    pt_colour text;
    float bar_length;
} sheet;

typedef struct unit {
    const char *name;
    double size;
} unit;

static unit length_unit(double metres) {
    return metres < 0.9995e-3 ? (unit){"µm", 1e-6} : metres < 0.9995 ? (unit){"mm", 1e-3} : (unit){"m", 1};
}

/* The SI prefix that leaves a value between 1 and 1000. */
static unit prefix_of(double value) {
    static const unit prefixes[] = {{"G", 1e9},  {"M", 1e6},  {"k", 1e3},   {"", 1},     {"m", 1e-3},
                                    {"µ", 1e-6}, {"n", 1e-9}, {"p", 1e-12}, {"f", 1e-15}};
    size_t k = 0;
    while (k + 1 < PT_COUNT_OF(prefixes) && value < 0.9995 * prefixes[k].size)
        k++;
    return prefixes[k];
}

/* The largest of 1, 2 and 5 times a power of ten that is not above the limit. */
static double round_down(double limit) {
    const double decade = pow(10, floor(log10(limit) + 1e-9));
    return decade * (limit >= 4.9999 * decade ? 5 : limit >= 1.9999 * decade ? 2 : 1);
}

static void draw_axes(const sheet *page, const pt_camera *camera) {
    static const pt_colour colours[] = {{0.93F, 0.36F, 0.33F}, {0.33F, 0.72F, 0.36F}, {0.33F, 0.58F, 0.98F}};
    const pt_point origin = {3.8F * page->em, page->height - 3.8F * page->em};
    for (int axis = 0; axis < 3; axis++) {
        const pt_point way = {page->em * camera->right[axis], -page->em * camera->up[axis]};
        pt_ink_line(origin, (pt_point){origin.x + 2.2F * way.x, origin.y + 2.2F * way.y}, page->em / 7,
                    colours[axis]);
        if (fabsf(camera->forward[axis]) < 0.98F)
            pt_ink_text(page->ink, (pt_point){origin.x + 2.9F * way.x, origin.y + 2.9F * way.y},
                        (pt_point){0.5F, 0.55F}, colours[axis], (const char[]){"xyz"[axis], '\0'});
    }
}

/* True at the depth of the view's target. */
static void draw_scale(const sheet *page, double metres_per_pixel) {
    const double length = round_down(9 * page->em * metres_per_pixel);
    const pt_point right = {roundf(page->width - 1.5F * page->em), roundf(page->height - 1.5F * page->em)};
    const float left = right.x - (float)(length / metres_per_pixel);
    const unit in = length_unit(length);
    char label[64];
    snprintf(label, sizeof label, "%g %s", length / in.size, in.name);
    pt_ink_box((pt_point){left, right.y - page->em / 5}, right, page->text);
    pt_ink_text(page->ink, (pt_point){(left + right.x) / 2, right.y - page->em / 2}, (pt_point){0.5F, 1},
                page->text, label);
}

/* A material may be only that of walls, and a bonded shape becomes plain spheres. */
static bool is_in_key(const pt_scene *scene, pt_field field, size_t value) {
    const pt_scene_info *info = pt_scene_describe(scene);
    if (field == PT_FIELD_SHAPE)
        return value == 0 ? info->has_spheres : info->shapes[value - 1].bonds == NULL;
    return field != PT_FIELD_MATERIAL || pt_scene_has_grains_of(scene, value);
}

static void draw_key(const sheet *page, const pt_scene *scene, pt_field field, float bottom) {
    const float right = page->width - 1.5F * page->em;
    float top = 1.2F * page->em;
    for (size_t k = 0; pt_category_name(scene, field, k) != NULL && top < bottom; k++) {
        if (!is_in_key(scene, field, k))
            continue;
        pt_ink_box((pt_point){right - page->em, top}, (pt_point){right, top + page->em},
                   pt_to_display(pt_colour_of_shade(field, (int)(k % PT_SHADES))));
        pt_ink_text(page->ink, (pt_point){right - 1.5F * page->em, top}, (pt_point){1, 0}, page->text,
                    pt_category_name(scene, field, k));
        top += 1.4F * page->em;
    }
}

/* In place of a key that would be too long, or say nothing. */
static void draw_caption(const sheet *page, const pt_view *view) {
    const char *text = !view->lacks[view->color]             ? "a colour for each fragment"
                       : view->color == PT_FIELD_SHAPE       ? "this scene has no clumps"
                       : view->color == PT_FIELD_TEMPERATURE ? "this scene has no heat"
                                                             : "this scene has no bonds";
    pt_ink_text(page->ink, (pt_point){page->width - 1.5F * page->em, 1.2F * page->em}, (pt_point){1, 0},
                page->text, text);
}

/* The unit of a length follows its range. */
static unit unit_of(const pt_view *view) {
    const double *range = view->range[view->color];
    const char *name = pt_field_describe(view->color).unit;
    return strcmp(name, "m") != 0 ? (unit){name, 1} : length_unit(fmax(fabs(range[0]), fabs(range[1])));
}

typedef struct bar {
    float top; /* of its title */
    char title[64];
    double low, high; /* in the title's unit */
    bool is_logarithmic;
    pt_colour shades[PT_SHADES];
} bar;

/* They are at whole decades if there are two; on a shorter logarithmic bar, at round values as on any other.
 */
static void draw_ticks(const sheet *page, const bar *shown, pt_point foot) {
    const double low = shown->low;
    const double high = shown->high;
    const bool by_decades = shown->is_logarithmic && high >= 100 * low;
    const double from = by_decades ? log10(low) : low;
    const double to = by_decades ? log10(high) : high;
    const double pitch = fmax(round_down((to - from) / 2.5), by_decades ? 1 : 0);
    for (int k = 0; k < MOST_TICKS; k++) {
        const double tick = (ceil(from / pitch - 1e-4) + k) * pitch + 0.0;
        const double value = by_decades ? pow(10, tick) : tick;
        const double share =
            shown->is_logarithmic ? log(value / low) / log(high / low) : (value - low) / (high - low);
        if (share > 1.0001)
            break;
        const float y = foot.y - page->bar_length * (float)share;
        char label[64];
        snprintf(label, sizeof label, "%.7g", value);
        pt_ink_box((pt_point){foot.x - page->em / 4, y - 0.5F}, (pt_point){foot.x, y + 0.5F}, page->text);
        pt_ink_text(page->ink, (pt_point){foot.x - page->em / 2, y}, (pt_point){1, 0.5F}, page->text, label);
    }
}

static void draw_bar(const sheet *page, const bar *shown) {
    const float right = page->width - 1.5F * page->em;
    const float length = page->bar_length;
    const pt_point foot = {right - page->em, shown->top + 2 * page->em + length};
    pt_ink_text(page->ink, (pt_point){right, shown->top}, (pt_point){1, 0}, page->text, shown->title);
    for (int shade = 0; shade < PT_SHADES; shade++)
        pt_ink_box((pt_point){foot.x, foot.y - length * (float)(shade + 1) / PT_SHADES},
                   (pt_point){right, foot.y - length * (float)shade / PT_SHADES},
                   pt_to_display(shown->shades[shade]));
    draw_ticks(page, shown, foot);
}

static void draw_particle_bar(const sheet *page, const pt_view *view) {
    const unit in = unit_of(view);
    const double *range = view->range[view->color];
    bar shown = {.top = 1.2F * page->em,
                 .low = range[0] / in.size,
                 .high = range[1] / in.size,
                 .is_logarithmic = pt_is_logarithmic(view)};
    snprintf(shown.title, sizeof shown.title, in.name[0] != '\0' ? "%s (%s)" : "%s",
             pt_field_describe(view->color).title, in.name);
    for (int shade = 0; shade < PT_SHADES; shade++)
        shown.shades[shade] = pt_colour_of_shade(view->color, shade);
    draw_bar(page, &shown);
}

static void draw_map_bar(const sheet *page, const pt_view *view, float top) {
    const pt_field_info quantity = pt_map_quantity_describe(view->map);
    const double *range = view->map_range;
    const unit prefix = prefix_of(fmax(fabs(range[0]), fabs(range[1])));
    bar shown = {.top = top, .low = range[0] / prefix.size, .high = range[1] / prefix.size};
    snprintf(shown.title, sizeof shown.title, "wall %s (%s%s)", quantity.title, prefix.name, quantity.unit);
    for (int shade = 0; shade < PT_SHADES; shade++)
        shown.shades[shade] = pt_colour_of_map_shade(view, shade);
    draw_bar(page, &shown);
}

/* A map's bar is under the particles', and both end above the scale bar. */
static void draw_colours(sheet *page, const pt_scene *scene, const pt_view *view) {
    const bool has_map = view->map != PT_MAP_QUANTITIES;
    const float free_height = has_map ? fmaxf(page->height - 10.5F * page->em, page->em) : page->height;
    page->bar_length = fminf(13 * page->em, free_height / 2);
    const float map_top = 4.7F * page->em + page->bar_length;
    if (view->lacks[view->color] || view->color == PT_FIELD_FRAGMENT)
        draw_caption(page, view);
    else if (pt_field_describe(view->color).is_categorical)
        draw_key(page, scene, view->color, has_map ? map_top - 1.5F * page->em : page->height - 5 * page->em);
    else
        draw_particle_bar(page, view);
    if (has_map)
        draw_map_bar(page, view, map_top);
}

void pt_draw_legend(pt_ink *ink, const pt_scene *scene, double time, const pt_view *view, pt_size size) {
    const pt_theme theme = pt_theme_of(view);
    const pt_camera camera = pt_camera_of(view, size);
    const pt_scene_info *info = pt_scene_describe(scene);
    sheet page = {.ink = ink,
                  .width = (float)size.width,
                  .height = (float)size.height,
                  .em = roundf(fmaxf(11, fminf((float)size.width / 56, (float)size.height / 42))),
                  .text = theme.text};
    char clock[64];
    /* A fixed number of decimals, so that it stands still in a film. */
    snprintf(clock, sizeof clock, "t = %.*f s", (int)fmax(1, ceil(-log10(50 * info->dt))), time);
    pt_begin_ink(ink, size, page.em, theme.background);
    pt_ink_text(ink, (pt_point){1.5F * page.em, 1.2F * page.em}, (pt_point){0, 0}, page.text, clock);
    draw_colours(&page, scene, view);
    draw_axes(&page, &camera);
    draw_scale(&page, pt_view_distance(view, size) / camera.focal);
    pt_finish_ink(ink);
}
