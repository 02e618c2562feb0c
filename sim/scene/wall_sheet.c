/* Rings and meshes as triangles in the wall's own frame. */
#include "sim/scene/scene.h"

#include <xxhash.h>

/* The chords stray from the circle by a 2,000th of its radius. */
#define SECTORS ((size_t)96)
#define TRIANGLES_IN_A_KEY 16

bool pt_is_endless_tube(const pt_wall *wall, int axis) {
    const pt_cone *cone = &wall->cone;
    return wall->shape == PT_CONE && wall->repeat[axis] > 0 && fabs(cone->axis[axis]) == 1 &&
           cone->radius[0] == cone->radius[1] && 2 * cone->half_length >= wall->repeat[axis];
}

static pt_cone shown_cone(const pt_wall *wall) {
    pt_cone cone = wall->cone;
    for (int axis = 0; axis < 3; axis++)
        cone.half_length = pt_is_endless_tube(wall, axis) ? wall->repeat[axis] / 2 : cone.half_length;
    return cone;
}

static void rim_point(const pt_cone *cone, size_t end, size_t sector, double point[3]) {
    double sine = 0;
    double cosine = 0;
    double aside[3];
    pt_sine_and_cosine((double)(sector % SECTORS) / SECTORS, &sine, &cosine);
    pt_cross3(cone->axis, cone->across, aside);
    for (int axis = 0; axis < 3; axis++)
        point[axis] = (end == 0 ? -1 : 1) * cone->half_length * cone->axis[axis] +
                      cone->radius[end] * (cosine * cone->across[axis] + sine * aside[axis]);
}

/* Each has a side on one rim, and so a rim that is a point has none. */
void pt_sheet_triangle(const pt_scene *scene, const pt_sheet *sheet, size_t index, double corners[3][3]) {
    const pt_wall *wall = &scene->model.walls[sheet->wall];
    if (wall->shape == PT_MESH) {
        memcpy(corners, wall->mesh.triangles[index].corner, 3 * sizeof *corners);
        return;
    }
    const pt_cone cone = shown_cone(wall);
    const size_t end = cone.radius[0] > 0 ? index / SECTORS : 1;
    const size_t sector = index % SECTORS;
    rim_point(&cone, end, sector + end, corners[0]);
    rim_point(&cone, end, sector + 1 - end, corners[1]);
    rim_point(&cone, 1 - end, sector + 1 - end, corners[2]);
}

/* The scenes of a replay or an edit borrow their triangles, so the address says much. But another mesh may
 * come to lie there later, and some of its triangles tell it apart. */
static uint64_t mesh_key(const pt_mesh *mesh) {
    uint64_t key = (uintptr_t)mesh->triangles + mesh->triangle_count;
    for (uint32_t k = 0; k < mesh->triangle_count; k += mesh->triangle_count / TRIANGLES_IN_A_KEY + 1)
        key = XXH3_64bits_withSeed(&mesh->triangles[k], sizeof(pt_triangle), key);
    return key;
}

static bool turns(const pt_wall_def *given) {
    for (uint32_t k = 0; k < given->move_count; k++)
        if (given->moves[k].kind == PT_ROTATE)
            return true;
    return false;
}

pt_sheet pt_sheet_of(const pt_scene *scene, uint32_t index) {
    const pt_wall *wall = &scene->model.walls[index];
    if (wall->shape == PT_MESH)
        return (pt_sheet){
            .wall = index, .triangle_count = wall->mesh.triangle_count, .key = mesh_key(&wall->mesh)};
    const pt_cone cone = shown_cone(wall);
    pt_sheet sheet = {.wall = index,
                      .triangle_count = cone.radius[0] > 0 && cone.radius[1] > 0 ? 2 * SECTORS : SECTORS};
    sheet.mark_count = turns(&scene->walls[index]) ? PT_COUNT_OF(sheet.marks) : 0;
    for (size_t k = 0; k < 2 * sheet.mark_count; k++)
        rim_point(&cone, k % 2, k / 2 * SECTORS / sheet.mark_count, sheet.marks[k / 2][k % 2]);
    sheet.key = XXH3_64bits_withSeed(&cone, sizeof cone, sheet.mark_count);
    return sheet;
}
