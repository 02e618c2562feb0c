/* Walls coloured by their maps. The cells go into a layer with the nearest one for each sample, and that is
 * then blended over the particles. */
#ifndef PT_RENDER_MAPS_H
#define PT_RENDER_MAPS_H

#include "render/map_meshes.h"
#include "render/map_values.h"
#include "render/target.h"

typedef struct pt_map_painter {
    GLuint cells, blend; /* programs */
    pt_map_meshes meshes;
    GLuint value_buffer, values, palette;
    bool has_values;
    pt_map_quantity quantity; /* of the values */
    double highest;
    pt_target layer;
    GLuint nearness; /* the layer's depth buffer */
    pt_size size;    /* of the layer, in samples */
} pt_map_painter;

/* Does nothing the second time, so it can wait until a scene has maps. */
bool pt_start_maps(pt_map_painter *maps, pt_error *error);
void pt_stop_maps(pt_map_painter *maps);
void pt_drop_maps(pt_map_painter *maps); /* their cells and values */
bool pt_upload_map_values(pt_map_painter *maps, const pt_map_values *read, pt_error *error);

/* Fills in the range where that follows the values, and chooses no map if its values are not at hand. */
void pt_settle_map_view(const pt_map_painter *maps, pt_view *view);

/* Once for each picture with a map, given the settled view. It changes the framebuffer, the viewport and the
 * vertex array. */
bool pt_draw_map_layer(pt_map_painter *maps, const pt_scene *scene, const pt_view *view,
                       const pt_setting *setting, pt_error *error);
void pt_blend_map_layer(const pt_map_painter *maps, const pt_setting *setting);

#endif
