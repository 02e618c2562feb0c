#include "render/painter.h"

#include "render/legend.h"
#include "render/maps.h"
#include "render/png.h"
#include "render/samples.h"
#include "render/walls.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define SMALLEST_MARKED_PIXELS 12.0F

struct pt_painter {
    pt_samples samples;
    pt_wall_painter walls;
    pt_map_painter maps;
    pt_ink *ink;
    GLuint particle_nearness, particle_occlusion, particles; /* programs */
    GLuint palette;
    pt_target nearness, occlusion, picture;
    pt_size size; /* of the targets */
    pt_shot shot; /* the one begun */
};

const char *pt_renderer_name(void) {
    return (const char *)glGetString(GL_RENDERER);
}

static bool start(pt_painter *painter, pt_error *error) {
    glGenTextures(1, &painter->palette);
    painter->ink = pt_ink_create();
    return (painter->ink != NULL || PT_FAIL(error, PT_FAILED, "Dear ImGui cannot load OpenGL")) &&
           pt_build_program("screen.vert", "nearness.frag", &painter->particle_nearness, error) &&
           pt_build_program("screen.vert", "particle_occlusion.frag", &painter->particle_occlusion, error) &&
           pt_build_program("screen.vert", "particles.frag", &painter->particles, error) &&
           pt_start_walls(&painter->walls, error);
}

pt_status pt_painter_create(bool host_copy, pt_painter **painter, pt_error *error) {
    *painter = NULL;
    glewExperimental = GL_TRUE;
    const GLenum loaded = glewInit();
    /* Without X11, GLEW reports that it lacks GLX after it has loaded all that we need. */
    const char *cause = loaded != GLEW_OK && loaded != GLEW_ERROR_NO_GLX_DISPLAY
                            ? (const char *)glewGetErrorString(loaded)
                        : !GLEW_VERSION_3_3 ? "the driver's is older"
                                            : NULL;
    if (cause != NULL)
        return pt_status_of(PT_FAIL(error, PT_FAILED, "cannot load OpenGL 3.3: %s", cause), error);
    glGetError(); /* GLEW asks for something that a core context lacks */
    *painter = calloc(1, sizeof **painter);
    if (*painter == NULL)
        return pt_status_of(PT_NO_MEMORY(error), error);
    if (host_copy)
        snprintf((*painter)->samples.why_host_copy, sizeof(*painter)->samples.why_host_copy,
                 "that was asked for");
    if (start(*painter, error))
        return PT_OK;
    pt_painter_free(*painter);
    *painter = NULL;
    return error->status;
}

void pt_painter_free(pt_painter *painter) {
    if (painter == NULL)
        return;
    pt_free_samples(&painter->samples);
    pt_stop_walls(&painter->walls);
    pt_stop_maps(&painter->maps);
    pt_ink_free(painter->ink);
    glDeleteProgram(painter->particle_nearness);
    glDeleteProgram(painter->particle_occlusion);
    glDeleteProgram(painter->particles);
    glDeleteTextures(1, &painter->palette);
    pt_free_target(&painter->nearness);
    pt_free_target(&painter->occlusion);
    pt_free_target(&painter->picture);
    free(painter);
}

static int detail_of(const pt_shot *shot) {
    return shot->rough ? 1 : 2;
}

static bool check_size(const pt_shot *shot, pt_error *error) {
    GLint most_along = 0;
    GLint most_samples = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most_along);
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &most_samples);
    most_along /= shot->view.map != PT_MAP_QUANTITIES ? detail_of(shot) : 1;
    most_along = (GLint)fmin(most_along, (double)PT_MAX_CAMERA_SIZE / detail_of(shot));
    const pt_size size = shot->size;
    const double most_pixels = (double)most_samples / (detail_of(shot) * detail_of(shot));
    return (size.width > 0 && size.height > 0 && size.width <= most_along && size.height <= most_along &&
            (double)size.width * size.height <= most_pixels) ||
           PT_FAIL(error, PT_BAD_INPUT,
                   "a picture of %dx%d is beyond %s, which allows %d pixels a side and %.0f in all",
                   size.width, size.height, pt_renderer_name(), most_along, most_pixels);
}

pt_status pt_begin_picture(pt_painter *painter, const pt_sim_info *info, const pt_shot *shot,
                           pt_cast_def *def, pt_error *error) {
    if (!check_size(shot, error))
        return error->status;
    const int detail = detail_of(shot);
    painter->shot = *shot;
    *def = pt_default_cast_def();
    def->camera = pt_camera_of(&shot->view, (pt_size){detail * shot->size.width, detail * shot->size.height});
    def->view = shot->view;
    def->chosen_id = shot->chosen_id;
    def->smallest_marked = (float)detail * SMALLEST_MARKED_PIXELS * fmaxf(1, (float)shot->size.height / 720);
    return pt_status_of(pt_lend_samples(&painter->samples, info, def, error), error);
}

static void prepare_textures(pt_painter *painter) {
    const pt_size size = painter->shot.size;
    glActiveTexture(GL_TEXTURE0 + PT_UNIT_PALETTE);
    if (size.width != painter->size.width || size.height != painter->size.height) {
        pt_remake_target(&painter->nearness, GL_R32F, size);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
        glGenerateMipmap(GL_TEXTURE_2D);
        pt_remake_target(&painter->occlusion, GL_RGBA32F, size);
        pt_remake_target(&painter->picture, GL_RGBA8, size);
        painter->size = size;
    }
    pt_colour colours[PT_SHADES];
    for (int shade = 0; shade < PT_SHADES; shade++)
        colours[shade] = pt_colour_of_shade(painter->shot.view.color, shade);
    pt_define_texture(painter->palette, GL_RGBA32F, (pt_size){PT_SHADES, 1}, colours);
}

static void shade_covered(GLuint program, const pt_setting *setting, const uint32_t covered[4]) {
    const uint32_t detail = (uint32_t)setting->detail;
    pt_use_program(program, setting);
    pt_fill_rectangle(covered[0] / detail, covered[1] / detail, (covered[2] + detail - 1) / detail,
                      (covered[3] + detail - 1) / detail);
}

/* Leaves its map bound. No texture is bound while it is drawn to. */
static void measure_occlusion(const pt_painter *painter, const pt_setting *setting,
                              const uint32_t covered[4]) {
    pt_bind_texture(PT_UNIT_OCCLUSION, 0);
    pt_bind_texture(PT_UNIT_NEARNESS, 0);
    pt_begin_target(painter->nearness, (pt_colour){0, 0, 0});
    shade_covered(painter->particle_nearness, setting, covered);
    pt_begin_target(painter->occlusion, (pt_colour){1, 1, 0});
    pt_bind_texture(PT_UNIT_NEARNESS, painter->nearness.texture);
    glGenerateMipmap(GL_TEXTURE_2D);
    pt_draw_floor_occlusion(&painter->walls, setting);
    shade_covered(painter->particle_occlusion, setting, covered);
    pt_bind_texture(PT_UNIT_OCCLUSION, painter->occlusion.texture);
}

static bool draw(pt_painter *painter, const pt_sim *sim, const pt_cast *cast, pt_error *error) {
    pt_settle_map_view(&painter->maps, &painter->shot.view);
    const pt_view *view = &painter->shot.view;
    const bool has_map = view->map != PT_MAP_QUANTITIES;
    const pt_size size = painter->shot.size;
    const pt_scene *scene = pt_sim_scene(sim);
    const pt_scene_info *info = pt_scene_describe(scene);
    const pt_sim_info now = pt_sim_describe(sim);
    const pt_setting setting = {.camera = pt_camera_of(view, size),
                                .detail = detail_of(&painter->shot),
                                .particle_radius = (float)sqrt(info->min_radius * info->max_radius),
                                .nearest = (float)(1e-3 * pt_view_distance(view, size)),
                                .occluding = view->occlusion && now.particles > 0,
                                .step = now.step};
    glDisable(GL_DITHER);
    glDisable(GL_BLEND);
    if ((has_map && !pt_draw_map_layer(&painter->maps, scene, view, &setting, error)) ||
        !pt_gather_walls(&painter->walls, scene, view, &setting, error))
        return false;
    prepare_textures(painter);
    glViewport(0, 0, size.width, size.height);
    if (setting.occluding)
        measure_occlusion(painter, &setting, cast->covered);
    pt_begin_target(painter->picture, pt_theme_of(view).background);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    shade_covered(painter->particles, &setting, cast->covered);
    pt_draw_wall_faces(&painter->walls, view, &setting);
    if (has_map)
        pt_blend_map_layer(&painter->maps, &setting);
    pt_draw_wall_outlines(&painter->walls, scene, view, &setting);
    glActiveTexture(GL_TEXTURE0);
    if (view->legend)
        pt_draw_legend(painter->ink, scene, now.time, view, size);
    return pt_check_graphics("drawing", error);
}

pt_status pt_finish_picture(pt_painter *painter, const pt_sim *sim, const pt_cast *cast, pt_error *error) {
    glActiveTexture(GL_TEXTURE0 + PT_UNIT_SAMPLES);
    return pt_status_of(pt_return_samples(&painter->samples, error) &&
                            (cast == NULL || draw(painter, sim, cast, error)),
                        error);
}

pt_status pt_set_map_values(pt_painter *painter, const pt_map_values *values, pt_error *error) {
    return pt_status_of(
        pt_start_maps(&painter->maps, error) && pt_upload_map_values(&painter->maps, values, error), error);
}

void pt_forget_maps(pt_painter *painter) {
    pt_drop_maps(&painter->maps);
}

void pt_shown_map_range(const pt_painter *painter, const pt_view *view, double range[2]) {
    pt_view settled = *view;
    pt_settle_map_view(&painter->maps, &settled);
    range[0] = settled.map_range[0];
    range[1] = settled.map_range[1];
}

static bool renew_map_values(pt_painter *painter, pt_sim *sim, pt_map_quantity quantity, pt_error *error) {
    pt_map_values values = {0};
    const bool done =
        quantity == PT_MAP_QUANTITIES || (pt_read_map_values(sim, quantity, &values, error) == PT_OK &&
                                          pt_set_map_values(painter, &values, error) == PT_OK);
    pt_free_map_values(&values);
    return done;
}

pt_status pt_paint(pt_painter *painter, pt_sim *sim, const pt_shot *shot, pt_error *error) {
    const pt_sim_info info = pt_sim_describe(sim);
    pt_cast_def def;
    pt_cast cast;
    pt_error later;
    if (!renew_map_values(painter, sim, shot->view.map, error) ||
        pt_begin_picture(painter, &info, shot, &def, error) != PT_OK)
        return error->status;
    if (pt_sim_cast(sim, &def, &cast, error) == PT_OK)
        return pt_finish_picture(painter, sim, &cast, error);
    pt_finish_picture(painter, sim, NULL, &later);
    return error->status;
}

const char *pt_why_host_copy(const pt_painter *painter) {
    return painter->samples.why_host_copy[0] != '\0' ? painter->samples.why_host_copy : NULL;
}

void pt_show_picture(const pt_painter *painter, pt_size window) {
    const pt_size size = painter->size;
    pt_begin_target((pt_target){0}, pt_theme_of(&painter->shot.view).background);
    if (painter->picture.framebuffer == 0)
        return;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, painter->picture.framebuffer);
    glBlitFramebuffer(0, 0, size.width, size.height, window.width - size.width, 0, window.width, size.height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

void pt_wait_for_drawing(void) {
    glFinish();
}

pt_status pt_save_picture(const pt_painter *painter, const char *path, pt_error *error) {
    const pt_size size = painter->size;
    const size_t bytes = (size_t)3 * (size_t)size.width * (size_t)size.height;
    unsigned char *pixels = malloc(bytes);
    if (pixels == NULL)
        return pt_status_of(pt_no_memory_for_picture(bytes, error), error);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, painter->picture.framebuffer);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, size.width, size.height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    const bool done =
        pt_check_graphics("reading a picture", error) && pt_write_png(pixels, size, path, error);
    free(pixels);
    return pt_status_of(done, error);
}
