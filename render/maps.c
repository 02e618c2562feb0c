#include "render/maps.h"

#include <math.h>

bool pt_upload_map_values(pt_map_painter *maps, const pt_map_values *read, pt_error *error) {
    GLint most = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &most);
    if (read->count > (size_t)most)
        return PT_FAIL(
            error, PT_BAD_INPUT,
            "a map is too fine to draw, since OpenGL here allows %d cells in all; " PT_FINE_MAP_ADVICE, most);
    pt_fill_buffer(GL_TEXTURE_BUFFER, maps->value_buffer, read->count * sizeof *read->values, read->values);
    maps->has_values = true;
    maps->quantity = read->quantity;
    maps->highest = read->highest;
    return true;
}

void pt_settle_map_view(const pt_map_painter *maps, pt_view *view) {
    if (!maps->has_values || maps->quantity != view->map)
        view->map = PT_MAP_QUANTITIES;
    if (isnan(view->map_range[0])) {
        view->map_range[0] = 0;
        view->map_range[1] = pt_round_for_bar(maps->highest);
    }
}

static void prepare_textures(pt_map_painter *maps, const pt_view *view, pt_size size) {
    glActiveTexture(GL_TEXTURE0 + PT_UNIT_MAP_PALETTE);
    if (size.width != maps->size.width || size.height != maps->size.height) {
        pt_remake_target(&maps->layer, GL_RG8, size);
        pt_define_texture(maps->nearness, GL_DEPTH_COMPONENT32F, size, NULL);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, maps->nearness, 0);
        maps->size = size;
    }
    pt_colour colours[PT_SHADES];
    for (int shade = 0; shade < PT_SHADES; shade++)
        colours[shade] = pt_colour_of_map_shade(view, shade);
    pt_define_texture(maps->palette, GL_RGBA32F, (pt_size){PT_SHADES, 1}, colours);
    glActiveTexture(GL_TEXTURE0 + PT_UNIT_MAP_VALUES);
    glBindTexture(GL_TEXTURE_BUFFER, maps->values);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_R32F, maps->value_buffer);
}

typedef struct drawing {
    const pt_map_painter *maps;
    const pt_camera *camera;
} drawing;

/* In the world's axes and from the copy's origin, which keeps a float's precision. */
static void set_point(GLuint program, const char *name, const double point[3], const pt_placed_map *copy) {
    float arm[3];
    for (int axis = 0; axis < 3; axis++)
        arm[axis] = (float)fmin(fmax(point[axis] - copy->origin[axis], -1e30), 1e30);
    glUniform3fv(glGetUniformLocation(program, name), 1, arm);
}

static void draw_copy(const pt_placed_map *copy, void *context) {
    const drawing *work = context;
    const GLuint program = work->maps->cells;
    float in_world[3][3];
    float axes[3][3];
    float origin[3];
    for (int own = 0; own < 3; own++) {
        pt_turn_to_eye(work->camera, copy->axes[own], axes[own]);
        for (int axis = 0; axis < 3; axis++)
            in_world[own][axis] = (float)copy->axes[own][axis];
    }
    pt_place_from_eye(work->camera, copy->origin, origin);
    glUniformMatrix3fv(glGetUniformLocation(program, "world_axes"), 1, GL_FALSE, in_world[0]);
    glUniformMatrix3fv(glGetUniformLocation(program, "axes"), 1, GL_FALSE, axes[0]);
    glUniform3fv(glGetUniformLocation(program, "origin"), 1, origin);
    set_point(program, "shown_min", copy->shown.min, copy);
    set_point(program, "shown_max", copy->shown.max, copy);
    const pt_map_mesh *mesh = &work->maps->meshes.at[copy->map];
    glBindVertexArray(mesh->layout);
    glDrawElements(GL_TRIANGLES, mesh->index_count, GL_UNSIGNED_INT, NULL);
}

static void use_cell_program(GLuint program, const pt_view *view, const pt_setting *setting) {
    pt_use_program(program, setting);
    glUniform1i(glGetUniformLocation(program, "values"), PT_UNIT_MAP_VALUES);
    glUniform2f(glGetUniformLocation(program, "range"), (float)view->map_range[0], (float)view->map_range[1]);
}

bool pt_draw_map_layer(pt_map_painter *maps, const pt_scene *scene, const pt_view *view,
                       const pt_setting *setting, pt_error *error) {
    if (maps->meshes.count == 0 && !pt_upload_map_meshes(pt_scene_describe(scene), &maps->meshes, error))
        return false;
    const pt_size size = {setting->detail * (int)setting->camera.width,
                          setting->detail * (int)setting->camera.height};
    prepare_textures(maps, view, size);
    pt_bind_texture(PT_UNIT_MAP_LAYER, 0);
    pt_bind_texture(PT_UNIT_MAP_NEARNESS, 0);
    pt_begin_target(maps->layer, (pt_colour){0, 0, 0});
    glViewport(0, 0, size.width, size.height);
    glClearDepth(0);
    glClear(GL_DEPTH_BUFFER_BIT);
    glDepthFunc(GL_GREATER);
    glEnable(GL_DEPTH_TEST);
    use_cell_program(maps->cells, view, setting);
    pt_scene_maps(scene, setting->step, draw_copy, &(drawing){maps, &setting->camera});
    glDisable(GL_DEPTH_TEST);
    return true;
}

void pt_blend_map_layer(const pt_map_painter *maps, const pt_setting *setting) {
    pt_bind_texture(PT_UNIT_MAP_LAYER, maps->layer.texture);
    pt_bind_texture(PT_UNIT_MAP_NEARNESS, maps->nearness);
    pt_use_program(maps->blend, setting);
    glUniform1i(glGetUniformLocation(maps->blend, "layer"), PT_UNIT_MAP_LAYER);
    glUniform1i(glGetUniformLocation(maps->blend, "layer_nearness"), PT_UNIT_MAP_NEARNESS);
    glUniform1i(glGetUniformLocation(maps->blend, "palette"), PT_UNIT_MAP_PALETTE);
    pt_fill_rectangle(0, 0, setting->camera.width, setting->camera.height);
}

bool pt_start_maps(pt_map_painter *maps, pt_error *error) {
    if (maps->blend != 0)
        return true;
    glGenBuffers(1, &maps->value_buffer);
    glGenTextures(1, &maps->values);
    glGenTextures(1, &maps->palette);
    glGenTextures(1, &maps->nearness);
    return pt_build_program("map_cell.vert", "map_cell.frag", &maps->cells, error) &&
           pt_build_program("screen.vert", "map_blend.frag", &maps->blend, error);
}

void pt_drop_maps(pt_map_painter *maps) {
    pt_free_map_meshes(&maps->meshes);
    maps->has_values = false;
}

void pt_stop_maps(pt_map_painter *maps) {
    const GLuint textures[] = {maps->values, maps->palette, maps->nearness};
    pt_drop_maps(maps);
    pt_free_target(&maps->layer);
    glDeleteTextures(PT_COUNT_OF(textures), textures);
    glDeleteBuffers(1, &maps->value_buffer);
    glDeleteProgram(maps->cells);
    glDeleteProgram(maps->blend);
}
