/* Cylinders, cones, disks and meshes. Each goes to OpenGL once, and a matrix then puts it in its place. */
#ifndef PT_SHEETS_H
#define PT_SHEETS_H

#include "render/program.h"

typedef struct pt_sheet_painter {
    GLuint floor_occlusion, floor, face, edge; /* programs */
    size_t shape_count;
    struct pt_sheet_shape *shapes; /* for each wall */
    const pt_scene *scene;         /* of the picture under way, as are the rest */
    pt_wall_style style;
    double lowest_lid;
} pt_sheet_painter;

bool pt_start_sheets(pt_sheet_painter *sheets, pt_error *error);
void pt_stop_sheets(pt_sheet_painter *sheets);

/* Once for each picture, before the others. All four change which vertex array is bound. */
bool pt_gather_sheets(pt_sheet_painter *sheets, const pt_scene *scene, const pt_view *view,
                      const pt_setting *setting, pt_error *error);
void pt_draw_sheet_occlusion(const pt_sheet_painter *sheets, const pt_setting *setting);
void pt_draw_sheet_faces(const pt_sheet_painter *sheets, const pt_view *view, const pt_setting *setting);
void pt_draw_sheet_edges(const pt_sheet_painter *sheets, const pt_view *view, const pt_setting *setting);

#endif
