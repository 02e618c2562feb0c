#include "render/program.h"

#include "render/assets.h"

#include <math.h>

/* OpenGL may hold several errors, and gives them one at a time. A lost context can repeat its own for ever.
 */
bool pt_check_graphics(const char *doing, pt_error *error) {
    const char *cause = NULL;
    for (GLenum code; (code = glGetError()) != GL_NO_ERROR;) {
        if (code == GL_CONTEXT_LOST)
            return PT_FAIL(error, PT_FAILED, "OpenGL failed while %s: the graphics card was reset", doing);
        if (cause == NULL || code == GL_OUT_OF_MEMORY)
            cause = code == GL_OUT_OF_MEMORY ? "out of graphics memory; use a smaller --size"
                                             : "a call was refused";
    }
    return cause == NULL || PT_FAIL(error, PT_FAILED, "OpenGL failed while %s: %s", doing, cause);
}

static bool attach(GLuint program, GLenum kind, const char *name, pt_error *error) {
    const char *parts[] = {kind == GL_FRAGMENT_SHADER ? pt_asset_named("common.glsl").bytes : "",
                           pt_asset_named(name).bytes};
    const GLuint shader = glCreateShader(kind);
    GLint compiled = 0;
    char log[1024] = "";
    glShaderSource(shader, 2, parts, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled || PT_FAIL(error, PT_FAILED, "OpenGL refused the shader %s: %s", name, log);
}

bool pt_build_program(const char *vertex, const char *fragment, GLuint *program, pt_error *error) {
    return pt_build_program_with(vertex, NULL, fragment, program, error);
}

bool pt_build_program_with(const char *vertex, const char *geometry, const char *fragment, GLuint *program,
                           pt_error *error) {
    *program = glCreateProgram();
    if (!attach(*program, GL_VERTEX_SHADER, vertex, error) ||
        (geometry != NULL && !attach(*program, GL_GEOMETRY_SHADER, geometry, error)) ||
        !attach(*program, GL_FRAGMENT_SHADER, fragment, error))
        return false;
    GLint linked = 0;
    char log[1024] = "";
    glLinkProgram(*program);
    glGetProgramiv(*program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(*program, sizeof log, NULL, log);
    return linked || PT_FAIL(error, PT_FAILED, "OpenGL refused to link the shader %s: %s", fragment, log);
}

void pt_use_program(GLuint program, const pt_setting *setting) {
    const pt_camera *camera = &setting->camera;
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "samples"), PT_UNIT_SAMPLES);
    glUniform1i(glGetUniformLocation(program, "nearness_map"), PT_UNIT_NEARNESS);
    glUniform1i(glGetUniformLocation(program, "occlusion_map"), PT_UNIT_OCCLUSION);
    glUniform1i(glGetUniformLocation(program, "palette"), PT_UNIT_PALETTE);
    glUniform2i(glGetUniformLocation(program, "size"), (GLint)camera->width, (GLint)camera->height);
    glUniform1i(glGetUniformLocation(program, "detail"), setting->detail);
    glUniform1f(glGetUniformLocation(program, "focal"), camera->focal);
    glUniform3f(glGetUniformLocation(program, "zenith"), camera->right[2], camera->up[2], camera->forward[2]);
    glUniform1f(glGetUniformLocation(program, "particle_radius"), setting->particle_radius);
    glUniform1f(glGetUniformLocation(program, "nearest"), setting->nearest);
    glUniform1i(glGetUniformLocation(program, "occluding"), setting->occluding);
}

float pt_half_line_width(const pt_camera *camera) {
    return fmaxf(0.5F, (float)camera->height / 1500);
}

void pt_use_wall_program(GLuint program, const pt_view *view, const pt_setting *setting) {
    const pt_theme theme = pt_theme_of(view);
    pt_use_program(program, setting);
    glUniform3f(glGetUniformLocation(program, "tint"), theme.glass.r, theme.glass.g, theme.glass.b);
    glUniform3f(glGetUniformLocation(program, "floor_tint"), theme.floor.r, theme.floor.g, theme.floor.b);
    glUniform1f(glGetUniformLocation(program, "half_width"), pt_half_line_width(&setting->camera));
    glUniform1f(glGetUniformLocation(program, "glass"), view->walls == PT_WALLS_GLASS ? 1 : 0);
}

void pt_fill_buffer(GLenum target, GLuint buffer, size_t size, const void *data) {
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
}

void pt_fill_rectangle(uint32_t left, uint32_t bottom, uint32_t right, uint32_t top) {
    if (left >= right || bottom >= top)
        return;
    glEnable(GL_SCISSOR_TEST);
    glScissor((GLint)left, (GLint)bottom, (GLsizei)(right - left), (GLsizei)(top - bottom));
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisable(GL_SCISSOR_TEST);
}
