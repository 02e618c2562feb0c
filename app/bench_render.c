/* Times whole pictures with no window, from every side: the cast, the shading, the walls and the legend. */
#include "app/app.h"
#include "app/pictures.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define FRAMES_FOR_EACH_SIDE 9

typedef struct side {
    const char *name;
    double azimuth, elevation;
    double nearness; /* the share of the distance at which the particles just fit */
} side;

static const side sides[] = {
    {"+x", 0, 0, 1},          {"-x", 180, 0, 1},       {"+y", 90, 0, 1},         {"-y", -90, 0, 1},
    {"+z", -90, 90, 1},       {"-z", -90, -90, 1},     {"+x+y+z", 45, 35, 1},    {"-x+y+z", 135, 35, 1},
    {"-x-y+z", -135, 35, 1},  {"+x-y+z", -45, 35, 1},  {"+x+y-z", 45, -35, 1},   {"-x+y-z", 135, -35, 1},
    {"-x-y-z", -135, -35, 1}, {"+x-y-z", -45, -35, 1}, {"close", -62, 35, 0.25}, {"inside", -62, 10, 1e-3}};
#define SIDE_COUNT (sizeof sides / sizeof *sides)

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median, after one picture that is not timed. */
static pt_status time_shot(pt_painter *painter, pt_sim *sim, const pt_shot *shot, double *milliseconds,
                           pt_error *error) {
    double seconds[1 + FRAMES_FOR_EACH_SIDE];
    for (int k = 0; k <= FRAMES_FOR_EACH_SIDE; k++) {
        const double started = wall_seconds();
        if (pt_paint(painter, sim, shot, error) != PT_OK)
            return error->status;
        pt_wait_for_drawing();
        seconds[k] = wall_seconds() - started;
    }
    qsort(seconds + 1, FRAMES_FOR_EACH_SIDE, sizeof *seconds, ascending);
    *milliseconds = 1e3 * seconds[1 + FRAMES_FOR_EACH_SIDE / 2];
    return PT_OK;
}

/* The stage may be far larger than the particles, which would then cover little of the picture. */
static pt_status fit_particles(pt_sim *sim, pt_view *view, pt_error *error) {
    uint64_t sample = 0;
    pt_cast_def def = pt_default_cast_def();
    pt_cast cast;
    def.camera = pt_camera_of(view, (pt_size){1, 1});
    def.view = *view;
    def.samples = &sample;
    const pt_status status = pt_sim_cast(sim, &def, &cast, error);
    if (status == PT_OK)
        pt_fit_view(view, &cast.bounds);
    return status;
}

static void report(const pictures *opened, const pt_sim_info *info, const double milliseconds[SIDE_COUNT],
                   bool json) {
    const pt_size size = opened->shot.size;
    const bool interop = pt_why_host_copy(opened->painter) == NULL;
    size_t worst = 0;
    for (size_t k = 0; k < SIDE_COUNT; k++)
        worst = milliseconds[k] > milliseconds[worst] ? k : worst;
    if (!json) {
        printf("%.3g ms a frame at worst, from %s, on %s\n%" PRIu64
               " particles at %dx%d, by %s; OpenGL on %s\n",
               milliseconds[worst], sides[worst].name, info->device, info->particles, size.width, size.height,
               interop ? "CUDA-GL interop" : "host copy", pt_renderer_name());
        for (size_t k = 0; k < SIDE_COUNT; k++)
            printf("  %-7s %7.2f ms%s", sides[k].name, milliseconds[k], k % 4 == 3 ? "\n" : "");
        return;
    }
    printf("{\"particles\": %" PRIu64 ", \"width\": %d, \"height\": %d, \"occlusion\": %s, \"interop\": %s, "
           "\"frame_ms\": %.4g, \"backend\": \"%s\", \"device\": ",
           info->particles, size.width, size.height, opened->shot.view.occlusion ? "true" : "false",
           interop ? "true" : "false", milliseconds[worst], backend_name(info->backend));
    print_json_text(info->device);
    fputs(", \"renderer\": ", stdout);
    print_json_text(pt_renderer_name());
    for (size_t k = 0; k < SIDE_COUNT; k++)
        printf("%s\"%s\": %.4g", k == 0 ? ", \"sides\": {" : ", ", sides[k].name, milliseconds[k]);
    puts("}}");
}

pt_status bench_pictures(const options *given, pt_sim *sim, pt_error *error) {
    pictures opened;
    double milliseconds[SIDE_COUNT];
    pt_status status = open_pictures(given, (pt_size){1920, 1080}, sim, &opened, error);
    if (status == PT_OK)
        status = fit_particles(sim, &opened.shot.view, error);
    for (size_t k = 0; status == PT_OK && k < SIDE_COUNT; k++) {
        pt_shot shot = opened.shot;
        shot.view.azimuth = sides[k].azimuth;
        shot.view.elevation = sides[k].elevation;
        shot.view.distance = sides[k].nearness * pt_view_distance(&shot.view, shot.size);
        status = time_shot(opened.painter, sim, &shot, &milliseconds[k], error);
    }
    const pt_sim_info info = pt_sim_describe(sim);
    if (status == PT_OK)
        report(&opened, &info, milliseconds, given->json);
    close_pictures(&opened);
    return status;
}
