/* Walls as glass or outlines. They are blended over the particles, and each fragment looks up what hides it.
 */
#ifndef PT_RENDER_WALLS_H
#define PT_RENDER_WALLS_H

#include "render/sheets.h"

typedef struct pt_wall_painter {
    GLuint floor_occlusion, floor, face, edge, globe; /* programs */
    GLuint buffer, layout;
    GLint floor_end, face_end, edge_end; /* in the buffer */
    pt_sheet_painter sheets;
} pt_wall_painter;

bool pt_start_walls(pt_wall_painter *walls, pt_error *error);
void pt_stop_walls(pt_wall_painter *walls);

/* Once for each picture, before the others. */
bool pt_gather_walls(pt_wall_painter *walls, const pt_scene *scene, const pt_view *view,
                     const pt_setting *setting, pt_error *error);
void pt_draw_floor_occlusion(const pt_wall_painter *walls, const pt_setting *setting);
void pt_draw_wall_faces(const pt_wall_painter *walls, const pt_view *view, const pt_setting *setting);

/* Edges, and spheres. */
void pt_draw_wall_outlines(const pt_wall_painter *walls, const pt_scene *scene, const pt_view *view,
                           const pt_setting *setting);

#endif
