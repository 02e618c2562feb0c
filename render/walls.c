#include "render/walls.h"

#include <cglm/cglm.h>
#include <stdlib.h>

typedef struct vertex {
    vec3 corner;
    vec3 extra; /* a face's normal, or in x how far aside of its line an edge's corner is */
} vertex;

typedef enum part { FLOORS, FACES, EDGES } part;

typedef struct gathering {
    const pt_setting *setting;
    part wanted;
    vertex *vertices; /* NULL while they are only counted */
    size_t count;
} gathering;

static void add(gathering *work, vec3 corner, vec3 extra) {
    if (work->vertices != NULL) {
        glm_vec3_copy(corner, work->vertices[work->count].corner);
        glm_vec3_copy(extra, work->vertices[work->count].extra);
    }
    work->count++;
}

/* As a strip of even width on the screen, since wide or smooth lines are not in core OpenGL. */
static void add_edge(gathering *work, vec3 from, vec3 to) {
    const pt_camera *camera = &work->setting->camera;
    const float nearest = 2 * work->setting->nearest;
    if (from[2] < nearest && to[2] < nearest)
        return;
    vec3 ends[2];
    glm_vec3_lerp(from, to, from[2] < nearest ? (nearest - from[2]) / (to[2] - from[2]) : 0, ends[0]);
    glm_vec3_lerp(to, from, to[2] < nearest ? (nearest - to[2]) / (from[2] - to[2]) : 0, ends[1]);
    vec3 across = {ends[0][1] / ends[0][2] - ends[1][1] / ends[1][2],
                   ends[1][0] / ends[1][2] - ends[0][0] / ends[0][2], 0};
    glm_vec3_normalize(across);
    static const int strip[6][2] = {{0, -1}, {0, 1}, {1, 1}, {0, -1}, {1, 1}, {1, -1}};
    for (int k = 0; k < 6; k++) {
        const float aside = (float)strip[k][1] * (pt_half_line_width(camera) + 1);
        vec3 corner;
        glm_vec3_copy(ends[strip[k][0]], corner);
        glm_vec3_muladds(across, aside * corner[2] / camera->focal, corner);
        add(work, corner, (vec3){aside, 0, 0});
    }
}

static void add_polygon(const pt_patch *patch, void *context) {
    gathering *work = context;
    const pt_camera *camera = &work->setting->camera;
    vec3 corners[PT_COUNT_OF(patch->corners)];
    if (patch->corner_count < 3)
        return;
    for (size_t k = 0; k < patch->corner_count; k++)
        pt_place_from_eye(camera, patch->corners[k], corners[k]);
    for (size_t k = 0; work->wanted == EDGES && k < patch->corner_count; k++)
        add_edge(work, corners[k], corners[(k + 1) % patch->corner_count]);

    vec3 sides[2];
    vec3 normal;
    for (int k = 0; k < 2; k++) {
        glm_vec3_sub(corners[k + 1], corners[k], sides[k]);
        glm_vec3_normalize(sides[k]);
    }
    glm_vec3_crossn(sides[0], sides[1], normal);
    if (glm_vec3_dot(normal, corners[0]) > 0)
        glm_vec3_negate(normal);
    const part kind = pt_is_floor(camera, corners[0], normal) && !patch->is_lid ? FLOORS : FACES;
    for (size_t k = 2; work->wanted == kind && k < patch->corner_count; k++) {
        add(work, corners[0], normal);
        add(work, corners[k - 1], normal);
        add(work, corners[k], normal);
    }
}

static void pass_over(const pt_sheet *sheet, void *context) {
    (void)sheet;
    (void)context;
}

static void gather(pt_wall_painter *walls, const pt_scene *scene, pt_wall_style style, gathering *work) {
    GLint *ends[] = {&walls->floor_end, &walls->face_end, &walls->edge_end};
    work->count = 0;
    for (work->wanted = FLOORS; work->wanted <= EDGES; work->wanted++) {
        if (style == PT_WALLS_GLASS || (style == PT_WALLS_OUTLINE && work->wanted == EDGES))
            pt_scene_walls(scene, work->setting->step, &(pt_wall_visitor){add_polygon, pass_over, work});
        *ends[work->wanted] = (GLint)work->count;
    }
}

bool pt_gather_walls(pt_wall_painter *walls, const pt_scene *scene, const pt_view *view,
                     const pt_setting *setting, pt_error *error) {
    if (!pt_gather_sheets(&walls->sheets, scene, view, setting, error))
        return false;
    gathering work = {.setting = setting};
    gather(walls, scene, view->walls, &work);
    work.vertices = calloc(work.count + 1, sizeof(vertex));
    if (work.vertices == NULL)
        return PT_NO_MEMORY(error);
    gather(walls, scene, view->walls, &work);
    glBindVertexArray(walls->layout);
    glBindBuffer(GL_ARRAY_BUFFER, walls->buffer);
    /* The passes over the whole picture draw three vertices with this layout bound. */
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)((work.count + 3) * sizeof(vertex)), NULL, GL_STREAM_DRAW);
    glBufferSubData(GL_ARRAY_BUFFER, 0, (GLsizeiptr)(work.count * sizeof(vertex)), work.vertices);
    free(work.vertices);
    return true;
}

void pt_draw_floor_occlusion(const pt_wall_painter *walls, const pt_setting *setting) {
    pt_draw_sheet_occlusion(&walls->sheets, setting);
    glBindVertexArray(walls->layout);
    pt_use_program(walls->floor_occlusion, setting);
    glDrawArrays(GL_TRIANGLES, 0, walls->floor_end);
}

typedef struct globes {
    GLuint program;
    const pt_camera *camera;
    bool ball_only;
} globes;

/* The pixels along one axis that the cube around a sphere covers. All of them if it reaches behind the eye.
 */
static void span_of(float across, float depth, float radius, float focal, uint32_t pixels, uint32_t span[2]) {
    for (int end = 0; end < 2; end++) {
        const float side = end == 0 ? -1.0F : 1.0F;
        const float edge = side * across + radius;
        const float reach = depth > radius ? focal * edge / (depth - copysignf(radius, edge)) + 1 : INFINITY;
        span[end] = (uint32_t)glm_clamp((float)pixels / 2 + side * reach, 0, (float)pixels);
    }
}

static void draw_globe(const pt_patch *patch, void *context) {
    const globes *work = context;
    const pt_camera *camera = work->camera;
    if (patch->radius == 0 || (work->ball_only && !patch->is_ball))
        return;
    vec3 centre;
    pt_place_from_eye(camera, patch->centre, centre);
    glUniform4f(glGetUniformLocation(work->program, "globe"), centre[0], centre[1], centre[2],
                (float)patch->radius);
    glUniform1i(glGetUniformLocation(work->program, "is_ball"), patch->is_ball);
    const float radius = (float)patch->radius + fabsf(centre[2]) / camera->focal; /* with its soft edge */
    uint32_t x[2];
    uint32_t y[2];
    span_of(centre[0], centre[2], radius, camera->focal, camera->width, x);
    span_of(centre[1], centre[2], radius, camera->focal, camera->height, y);
    if (centre[2] + radius > 0)
        pt_fill_rectangle(x[0], y[0], x[1], y[1]);
}

void pt_draw_wall_faces(const pt_wall_painter *walls, const pt_view *view, const pt_setting *setting) {
    pt_use_wall_program(walls->floor, view, setting);
    glDrawArrays(GL_TRIANGLES, 0, walls->floor_end);
    pt_draw_sheet_faces(&walls->sheets, view, setting);
    glBindVertexArray(walls->layout);
    pt_use_wall_program(walls->face, view, setting);
    glDrawArrays(GL_TRIANGLES, walls->floor_end, walls->face_end - walls->floor_end);
}

void pt_draw_wall_outlines(const pt_wall_painter *walls, const pt_scene *scene, const pt_view *view,
                           const pt_setting *setting) {
    pt_draw_sheet_edges(&walls->sheets, view, setting);
    glBindVertexArray(walls->layout);
    pt_use_wall_program(walls->edge, view, setting);
    glDrawArrays(GL_TRIANGLES, walls->face_end, walls->edge_end - walls->face_end);
    pt_use_wall_program(walls->globe, view, setting);
    globes work = {walls->globe, &setting->camera, view->walls == PT_WALLS_HIDDEN};
    pt_scene_walls(scene, setting->step, &(pt_wall_visitor){draw_globe, pass_over, &work});
}

bool pt_start_walls(pt_wall_painter *walls, pt_error *error) {
    glGenVertexArrays(1, &walls->layout);
    glGenBuffers(1, &walls->buffer);
    glBindVertexArray(walls->layout);
    glBindBuffer(GL_ARRAY_BUFFER, walls->buffer);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(vertex), NULL);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer */
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, sizeof(vertex), (const void *)offsetof(vertex, extra));
    return pt_build_program("wall.vert", "floor_occlusion.frag", &walls->floor_occlusion, error) &&
           pt_build_program("wall.vert", "floor.frag", &walls->floor, error) &&
           pt_build_program("wall.vert", "face.frag", &walls->face, error) &&
           pt_build_program("wall.vert", "edge.frag", &walls->edge, error) &&
           pt_build_program("screen.vert", "globe.frag", &walls->globe, error) &&
           pt_start_sheets(&walls->sheets, error);
}

void pt_stop_walls(pt_wall_painter *walls) {
    const GLuint programs[] = {walls->floor_occlusion, walls->floor, walls->face, walls->edge, walls->globe};
    for (size_t k = 0; k < PT_COUNT_OF(programs); k++)
        glDeleteProgram(programs[k]);
    pt_stop_sheets(&walls->sheets);
    glDeleteBuffers(1, &walls->buffer);
    glDeleteVertexArrays(1, &walls->layout);
}
