/* The cells of a scene's maps as triangles in OpenGL's memory, each in its wall's frame. */
#ifndef PT_MAP_MESHES_H
#define PT_MAP_MESHES_H

#include "render/program.h"

#define PT_FINE_MAP_ADVICE "give it a larger 'cell', or add --map none"

typedef struct pt_map_mesh {
    GLuint layout, corners, triangles; /* a corner has its place, and its cell among those of all maps */
    GLsizei index_count;
} pt_map_mesh;

typedef struct pt_map_meshes {
    size_t count;
    pt_map_mesh *at; /* for each map */
} pt_map_meshes;

/* Changes which vertex array is bound. A failure leaves none. */
bool pt_upload_map_meshes(const pt_scene_info *info, pt_map_meshes *meshes, pt_error *error);
void pt_free_map_meshes(pt_map_meshes *meshes);

#endif
