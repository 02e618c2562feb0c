#include "render/map_meshes.h"

#include <limits.h>
#include <stdlib.h>

typedef struct corner {
    float place[3];
    uint32_t cell;
} corner;

/* Polygons share no corners, since each has its own cell's colour. */
static void cut_into_fans(const pt_map_info *map, uint32_t first_cell, corner *corners, uint32_t *indices) {
    uint32_t hub = 0;
    for (const pt_map_polygon *one = map->polygons; one < map->polygons + map->polygon_count; one++) {
        for (uint32_t k = 0; k < one->corner_count; k++) {
            const double *at = map->corners[one->first_corner + k];
            corners[hub + k] = (corner){{(float)at[0], (float)at[1], (float)at[2]}, first_cell + one->cell};
        }
        for (uint32_t k = 2; k < one->corner_count; k++) {
            *indices++ = hub;
            *indices++ = hub + k - 1;
            *indices++ = hub + k;
        }
        hub += one->corner_count;
    }
}

static void upload(const corner *corners, size_t corner_count, const uint32_t *indices, pt_map_mesh *mesh) {
    glGenVertexArrays(1, &mesh->layout);
    glGenBuffers(1, &mesh->corners);
    glGenBuffers(1, &mesh->triangles);
    glBindVertexArray(mesh->layout);
    pt_fill_buffer(GL_ARRAY_BUFFER, mesh->corners, corner_count * sizeof *corners, corners);
    pt_fill_buffer(GL_ELEMENT_ARRAY_BUFFER, mesh->triangles, (size_t)mesh->index_count * sizeof *indices,
                   indices);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(corner), NULL);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer */
    glVertexAttribIPointer(1, 1, GL_INT, sizeof(corner), (const void *)offsetof(corner, cell));
}

static bool make_mesh(const pt_map_info *map, uint32_t first_cell, pt_map_mesh *mesh, pt_error *error) {
    size_t corner_count = 0;
    for (size_t k = 0; k < map->polygon_count; k++)
        corner_count += map->polygons[k].corner_count;
    const size_t index_count = 3 * (corner_count - 2 * map->polygon_count);
    if (index_count > INT_MAX)
        return PT_FAIL(error, PT_BAD_INPUT, "the map of '%s' is too fine to draw; " PT_FINE_MAP_ADVICE,
                       map->name);
    corner *corners = calloc(corner_count + 1, sizeof *corners);
    uint32_t *indices = calloc(index_count + 1, sizeof *indices);
    const bool had_memory = corners != NULL && indices != NULL;
    if (had_memory) {
        mesh->index_count = (GLsizei)index_count;
        cut_into_fans(map, first_cell, corners, indices);
        upload(corners, corner_count, indices, mesh);
    }
    free(corners);
    free(indices);
    return had_memory || PT_NO_MEMORY(error);
}

bool pt_upload_map_meshes(const pt_scene_info *info, pt_map_meshes *meshes, pt_error *error) {
    *meshes = (pt_map_meshes){.at = calloc(info->map_count, sizeof(pt_map_mesh))};
    bool done = meshes->at != NULL || PT_NO_MEMORY(error);
    for (size_t first_cell = 0; done && meshes->count < info->map_count; meshes->count++) {
        const pt_map_info *map = &info->maps[meshes->count];
        done = make_mesh(map, (uint32_t)first_cell, &meshes->at[meshes->count], error);
        first_cell += map->cell_count;
    }
    if (!done)
        pt_free_map_meshes(meshes);
    return done;
}

void pt_free_map_meshes(pt_map_meshes *meshes) {
    for (size_t k = 0; k < meshes->count; k++) {
        glDeleteBuffers(1, &meshes->at[k].corners);
        glDeleteBuffers(1, &meshes->at[k].triangles);
        glDeleteVertexArrays(1, &meshes->at[k].layout);
    }
    free(meshes->at);
    *meshes = (pt_map_meshes){0};
}
