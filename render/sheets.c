#include "render/sheets.h"

#include <cglm/cglm.h>
#include <stdlib.h>

typedef enum part { FLOORS, FACES, EDGES } part;

enum { POINTS, TRIANGLES, LINES, BUFFERS };

typedef struct pt_sheet_shape {
    uint64_t key;
    GLuint layout, buffers[BUFFERS]; /* 0 until it is first shown */
    GLsizei triangle_count, edge_count;
    vec3 normal; /* as in pt_tracing */
} shape;

static void free_shape(shape *old) {
    glDeleteBuffers(BUFFERS, old->buffers);
    glDeleteVertexArrays(1, &old->layout);
    *old = (shape){0};
}

static void free_shapes(pt_sheet_painter *sheets) {
    for (size_t k = 0; k < sheets->shape_count; k++)
        free_shape(&sheets->shapes[k]);
    free(sheets->shapes);
}

static void upload(pt_tracing *tracing, shape *made) {
    made->triangle_count = (GLsizei)tracing->triangle_count;
    made->edge_count = (GLsizei)tracing->edge_count;
    glm_vec3_copy(tracing->normal, made->normal);
    glGenVertexArrays(1, &made->layout);
    glGenBuffers(BUFFERS, made->buffers);
    glBindVertexArray(made->layout);
    pt_fill_buffer(GL_ARRAY_BUFFER, made->buffers[POINTS], tracing->point_count * sizeof *tracing->points,
                   tracing->points);
    pt_fill_buffer(GL_ELEMENT_ARRAY_BUFFER, made->buffers[TRIANGLES],
                   tracing->triangle_count * sizeof *tracing->triangles, tracing->triangles);
    pt_fill_buffer(GL_ELEMENT_ARRAY_BUFFER, made->buffers[LINES],
                   tracing->edge_count * sizeof *tracing->edges, tracing->edges);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
}

typedef struct gathering {
    pt_sheet_painter *sheets;
    bool had_memory;
} gathering;

static void keep_shape(const pt_sheet *sheet, void *context) {
    gathering *work = context;
    shape *kept = &work->sheets->shapes[sheet->wall];
    if (!work->had_memory || (kept->layout != 0 && kept->key == sheet->key))
        return;
    free_shape(kept);
    kept->key = sheet->key;
    pt_tracing tracing;
    work->had_memory = pt_trace_sheet(work->sheets->scene, sheet, &tracing);
    if (work->had_memory)
        upload(&tracing, kept);
    pt_free_tracing(&tracing);
}

bool pt_gather_sheets(pt_sheet_painter *sheets, const pt_scene *scene, const pt_view *view,
                      const pt_setting *setting, pt_error *error) {
    const size_t count = pt_scene_describe(scene)->wall_count;
    if (count > sheets->shape_count) {
        shape *shapes = calloc(count + 1, sizeof *shapes); /* and the ball */
        if (shapes == NULL)
            return PT_NO_MEMORY(error);
        free_shapes(sheets);
        sheets->shapes = shapes;
        sheets->shape_count = count + 1;
    }
    sheets->scene = scene;
    sheets->style = view->walls;
    sheets->lowest_lid = pt_lowest_lid(view);
    gathering work = {sheets, true};
    if (view->walls != PT_WALLS_HIDDEN)
        pt_scene_walls(scene, setting->step, &(pt_wall_visitor){.sheet = keep_shape, .context = &work});
    return work.had_memory || PT_NO_MEMORY(error);
}

typedef struct drawing {
    const pt_sheet_painter *sheets;
    const pt_camera *camera;
    GLuint program;
    part wanted;
} drawing;

static void draw_copy(const pt_sheet *sheet, void *context) {
    const drawing *work = context;
    const pt_camera *camera = work->camera;
    shape *kept = &work->sheets->shapes[sheet->wall];
    mat3 axes;
    vec3 origin;
    vec3 normal;
    for (int k = 0; k < 3; k++)
        pt_turn_to_eye(camera, sheet->axes[k], axes[k]);
    pt_place_from_eye(camera, sheet->origin, origin);
    glm_mat3_mulv(axes, kept->normal, normal);
    if (glm_vec3_dot(normal, origin) > 0)
        glm_vec3_negate(normal);
    const bool is_floor = pt_is_floor(camera, origin, normal) && sheet->origin[2] < work->sheets->lowest_lid;
    if (work->wanted == (is_floor ? FACES : FLOORS))
        return;

    glUniformMatrix3fv(glGetUniformLocation(work->program, "axes"), 1, GL_FALSE, axes[0]);
    glUniform3fv(glGetUniformLocation(work->program, "origin"), 1, origin);
    glUniform3fv(glGetUniformLocation(work->program, "floor_normal"), 1, normal);
    glBindVertexArray(kept->layout);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, kept->buffers[work->wanted == EDGES ? LINES : TRIANGLES]);
    if (work->wanted == EDGES)
        glDrawElements(GL_LINES_ADJACENCY, 4 * kept->edge_count, GL_UNSIGNED_INT, NULL);
    else
        glDrawElements(GL_TRIANGLES, 3 * kept->triangle_count, GL_UNSIGNED_INT, NULL);
}

/* With the program in use. */
static void draw_part(const pt_sheet_painter *sheets, const pt_setting *setting, GLuint program,
                      part wanted) {
    drawing work = {sheets, &setting->camera, program, wanted};
    if (sheets->style == PT_WALLS_GLASS || (sheets->style == PT_WALLS_OUTLINE && wanted == EDGES))
        pt_scene_walls(sheets->scene, setting->step,
                       &(pt_wall_visitor){.sheet = draw_copy, .context = &work});
}

void pt_draw_sheet_occlusion(const pt_sheet_painter *sheets, const pt_setting *setting) {
    pt_use_program(sheets->floor_occlusion, setting);
    draw_part(sheets, setting, sheets->floor_occlusion, FLOORS);
}

void pt_draw_sheet_faces(const pt_sheet_painter *sheets, const pt_view *view, const pt_setting *setting) {
    pt_use_wall_program(sheets->floor, view, setting);
    draw_part(sheets, setting, sheets->floor, FLOORS);
    pt_use_wall_program(sheets->face, view, setting);
    draw_part(sheets, setting, sheets->face, FACES);
}

void pt_draw_sheet_edges(const pt_sheet_painter *sheets, const pt_view *view, const pt_setting *setting) {
    pt_use_wall_program(sheets->edge, view, setting);
    draw_part(sheets, setting, sheets->edge, EDGES);
}

bool pt_start_sheets(pt_sheet_painter *sheets, pt_error *error) {
    return pt_build_program("sheet.vert", "floor_occlusion.frag", &sheets->floor_occlusion, error) &&
           pt_build_program("sheet.vert", "floor.frag", &sheets->floor, error) &&
           pt_build_program("sheet.vert", "sheet.frag", &sheets->face, error) &&
           pt_build_program_with("crease.vert", "crease.geom", "edge.frag", &sheets->edge, error);
}

void pt_stop_sheets(pt_sheet_painter *sheets) {
    const GLuint programs[] = {sheets->floor_occlusion, sheets->floor, sheets->face, sheets->edge};
    for (size_t k = 0; k < sizeof programs / sizeof *programs; k++)
        glDeleteProgram(programs[k]);
    free_shapes(sheets);
}
