/* A picture with no graphics library: a cast's samples are lit, glazed and averaged on the host. The light is
 * that of the viewer's shaders. */
#include "kernels/device/device.h"
#include "kernels/raycast/cast.h"
#include "sim/view/glazing.h"

#include <omp.h>
#include <stdlib.h>

#define DETAIL 2 /* samples along each side of a pixel */

/* Each sample of a pixel has a spiral of its own, so the pixel averages the taps of all. */
#define TAPS 16
#define SPIRALS (DETAIL * DETAIL)
#define GOLDEN_ANGLE 2.39996323
#define SKY_SHADE 1.6
#define LAMP_SHADE 2.7

typedef struct shading {
    pt_layers layers;
    pt_theme theme;
    pt_colour palette[PT_SHADES];
    double zenith[3];
    double particle_radius;        /* 0 for no occlusion */
    double taps[SPIRALS][TAPS][2]; /* unit vectors in the picture */
} shading;

/* How much of each a point sees, from 0 to 1. */
typedef struct openness {
    double sky, lamp;
} openness;

/* The taps spiral out from the crevices between particles to the shape of the heap. */
static openness openness_at(const shading *work, uint32_t x, uint32_t y, double depth,
                            const double normal[3]) {
    const pt_camera *camera = &work->layers.camera;
    if (work->particle_radius == 0)
        return (openness){1, 1};
    const uint32_t spiral = y % DETAIL * DETAIL + x % DETAIL;
    const double pitch = depth / camera->focal;
    const double particle = work->particle_radius / pitch;
    const double inner = fmax(0.5 * particle, DETAIL);
    const double outer =
        fmax(fmin(12 * particle, 0.3 * camera->height), fmax(4 * inner, 0.05 * camera->height));
    const double growth = pow(outer / inner, 1.0 / TAPS);
    double reach = inner * (1 + (growth - 1) * spiral / SPIRALS);
    double ray[3];
    double facing[3];
    pt_camera_ray(camera, x, y, ray);
    pt_scale_add3(ray, -0.6, normal, facing);
    pt_normalise(facing, facing);
    openness hidden = {0, 0};
    for (int k = 0; k < TAPS; k++) {
        const double *way = work->taps[spiral][k];
        const double at[2] = {x + 0.5 + reach * way[0], y + 0.5 + reach * way[1]};
        const double span = pitch * (5 * reach + 10 * particle); /* what is much further casts no shade */
        reach *= growth;
        if (!(at[0] >= 0 && at[0] < camera->width && at[1] >= 0 && at[1] < camera->height))
            continue;
        const double found =
            pt_sample_depth(work->layers.samples[(uint32_t)at[1] * camera->width + (uint32_t)at[0]]);
        if (isinf(found))
            continue;
        double apart[3];
        pt_camera_ray(camera, (uint32_t)at[0], (uint32_t)at[1], apart);
        for (int axis = 0; axis < 3; axis++)
            apart[axis] = apart[axis] * found - ray[axis] * depth;
        const double length = sqrt(pt_dot3(apart, apart));
        const double far = length / span;
        const double lamp = pt_clamp_to_unit(pt_dot3(apart, PT_TO_LAMP) / length);
        hidden.sky += pt_clamp_to_unit(pt_dot3(apart, facing) / length - 0.1) / (1 + far * far);
        hidden.lamp += lamp * lamp / (1 + far * far);
    }
    const double sky = pt_clamp_to_unit(1 - hidden.sky * SKY_SHADE / TAPS);
    const double lamp = pt_clamp_to_unit(1 - hidden.lamp * LAMP_SHADE / TAPS);
    return (openness){sky * sky, lamp * lamp};
}

/* The ray's nearest point lies at right angles to the ray, which gives the third part of the miss. */
static void normal_of(uint64_t sample, const double ray[3], double normal[3]) {
    double miss[3] = {(double)(sample & 1023) / 511.5 - 1, (double)(sample >> 10 & 1023) / 511.5 - 1, 0};
    miss[2] = -pt_dot3(miss, ray);
    pt_scale_add3(ray, -sqrt(pt_clamp_to_unit(1 - pt_dot3(miss, miss)) / pt_dot3(ray, ray)), miss, normal);
}

static pt_colour mix(pt_colour from, pt_colour to, double share) {
    const float t = (float)share;
    return (pt_colour){from.r + t * (to.r - from.r), from.g + t * (to.g - from.g),
                       from.b + t * (to.b - from.b)};
}

static float lit(float colour, double light, double gloss) {
    return (float)pt_clamp_to_unit(colour * light + gloss);
}

static pt_colour particle_colour(const shading *work, uint32_t x, uint32_t y, uint64_t sample) {
    double ray[3];
    double normal[3];
    double halfway[3];
    pt_camera_ray(&work->layers.camera, x + 0.5, y + 0.5, ray);
    normal_of(sample, ray, normal);
    pt_scale_add3(ray, -1 / sqrt(pt_dot3(ray, ray)), PT_TO_LAMP, halfway);
    const openness open = openness_at(work, x, y, pt_sample_depth(sample), normal);
    const double sky = (0.5 + 0.15 * pt_dot3(normal, work->zenith)) * (0.05 + 0.95 * open.sky);
    const double lamp = pt_clamp_to_unit(pt_dot3(normal, PT_TO_LAMP)) * (0.04 + 0.96 * open.lamp);
    const double sheen =
        pow(pt_clamp_to_unit(pt_dot3(normal, halfway) / sqrt(pt_dot3(halfway, halfway))), 16);
    const double light = sky + 0.85 * lamp;
    const double gloss = lamp * sheen * (0.04 + 0.45 * sheen * sheen * sheen);
    const pt_colour own = work->palette[(sample >> PT_SAMPLE_SHADE_SHIFT) % PT_SHADES];
    return pt_to_display(
        (pt_colour){lit(own.r, light, gloss), lit(own.g, light, gloss), lit(own.b, light, gloss)});
}

/* A floor is solid only where nothing is behind it, since a shelf must not hide the particles under it. */
static pt_colour sample_colour(const shading *work, uint32_t x, uint32_t y) {
    const size_t index = (size_t)y * work->layers.camera.width + x;
    const uint64_t sample = work->layers.samples[index];
    const pt_glaze glaze = work->layers.glazes[index];
    pt_colour colour = sample == UINT64_MAX ? work->theme.background : particle_colour(work, x, y, sample);
    if (glaze.floor_depth > 0) {
        const openness open = openness_at(work, x, y, glaze.floor_depth, work->zenith);
        const pt_colour shaded =
            mix((pt_colour){0}, work->theme.floor, 0.3 + 0.7 * sqrt(0.5 * (open.sky + open.lamp)));
        colour = mix(colour, shaded, sample == UINT64_MAX ? 0.9 : 0.3);
    }
    return mix(colour, work->theme.glass, glaze.opacity);
}

static void shade_pixel(const shading *work, uint32_t x, uint32_t y, uint8_t pixel[3]) {
    pt_colour mean = {0};
    for (uint32_t k = 0; k < DETAIL * DETAIL; k++)
        mean =
            mix(mean, sample_colour(work, DETAIL * x + k % DETAIL, DETAIL * y + k / DETAIL), 1.0 / (k + 1));
    pixel[0] = (uint8_t)(255 * mean.r + 0.5F);
    pixel[1] = (uint8_t)(255 * mean.g + 0.5F);
    pixel[2] = (uint8_t)(255 * mean.b + 0.5F);
}

static int threads_to_shade(const pt_sim_info *info) {
    const int most = info->backend == PT_BACKEND_CPU ? info->threads : omp_get_max_threads();
    return 1 + (int)pt_startable_threads((uint32_t)most - 1);
}

static void shade(const pt_sim *sim, const pt_view *view, const pt_layers *layers, uint8_t *pixels) {
    const pt_camera *camera = &layers->camera;
    const pt_scene_info *info = pt_scene_describe(pt_sim_scene(sim));
    const pt_sim_info now = pt_sim_describe(sim);
    const bool occluding = view->occlusion && now.particles > 0;
    shading work = {.layers = *layers,
                    .theme = pt_theme_of(view),
                    .zenith = {camera->right[2], camera->up[2], camera->forward[2]},
                    .particle_radius = occluding ? sqrt(info->min_radius * info->max_radius) : 0};
    for (int k = 0; k < PT_SHADES; k++)
        work.palette[k] = pt_colour_of_shade(view->color, k);
    for (int spiral = 0; spiral < SPIRALS; spiral++)
        for (int k = 0; k < TAPS; k++) {
            work.taps[spiral][k][0] = cos(k * GOLDEN_ANGLE + 2 * M_PI * spiral / SPIRALS);
            work.taps[spiral][k][1] = sin(k * GOLDEN_ANGLE + 2 * M_PI * spiral / SPIRALS);
        }
    const uint32_t width = camera->width / DETAIL;
    const uint32_t height = camera->height / DETAIL;
#pragma omp parallel for schedule(dynamic) num_threads(threads_to_shade(&now))
    for (uint32_t row = 0; row < height; row++)
        for (uint32_t x = 0; x < width; x++)
            shade_pixel(&work, x, height - 1 - row, pixels + (size_t)3 * (row * width + x));
}

static bool check_picture(const pt_view *view, pt_size size, pt_error *error) {
    if (size.width < 1 || size.height < 1 || size.width > PT_MAX_PICTURE_SIZE ||
        size.height > PT_MAX_PICTURE_SIZE)
        return PT_FAIL(error, PT_BAD_INPUT, "a picture has 1 to %d pixels each way, and not %dx%d",
                       PT_MAX_PICTURE_SIZE, size.width, size.height);
    if (!(view->fov > 0 && view->fov < 180))
        return PT_FAIL(error, PT_BAD_INPUT, "a view's fov must be between 0 and 180 degrees, and not %g",
                       view->fov);
    const pt_camera camera = pt_camera_of(view, size);
    return (view->distance >= 0 && isfinite(pt_dot3(camera.eye, camera.eye))) ||
           PT_FAIL(error, PT_BAD_INPUT,
                   "a view needs a finite target, azimuth and elevation, and a finite distance of 0 or more");
}

static bool draw(pt_sim *sim, const pt_cast_def *def, pt_glaze *glazes, uint8_t *pixels, pt_error *error) {
    const pt_layers layers = {def->camera, def->samples, glazes};
    pt_cast cast;
    if (pt_sim_cast(sim, def, &cast, error) != PT_OK ||
        !pt_glaze_walls(pt_sim_scene(sim), pt_sim_describe(sim).step, &def->view, &layers, error))
        return false;
    shade(sim, &def->view, &layers, pixels);
    return true;
}

pt_status pt_sim_draw(pt_sim *sim, const pt_view *view, pt_size size, uint8_t *pixels, pt_error *error) {
    if (!check_picture(view, size, error))
        return error->status;
    pt_cast_def def = pt_default_cast_def();
    def.view = *view;
    def.camera = pt_camera_of(view, (pt_size){DETAIL * size.width, DETAIL * size.height});
    const size_t count = (size_t)def.camera.width * def.camera.height;
    def.samples = malloc(count * sizeof *def.samples);
    pt_glaze *glazes = calloc(count, sizeof *glazes);
    const bool done =
        def.samples != NULL && glazes != NULL ? draw(sim, &def, glazes, pixels, error) : PT_NO_MEMORY(error);
    free(def.samples);
    free(glazes);
    return pt_status_of(done, error);
}
