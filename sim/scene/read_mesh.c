/* A wall's `mesh`: its triangles from a file, a snapshot or the program itself, placed and indexed. */
#include "sim/scene/builtins.h"
#include "sim/scene/paths.h"

#include <stdlib.h>

/* In the domain's longest side. */
#define WARNED_SIZE 10
#define REFUSED_SIZE 100

static const char *after_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static bool read_builtin(pt_scene *scene, const pt_node *file, const char *name, pt_facets *facets,
                         pt_error *error) {
    for (const pt_builtin_mesh *mesh = pt_builtin_meshes; mesh->name != NULL; mesh++)
        if (strcmp(mesh->name, name) == 0)
            return pt_read_facets(&scene->arena, file->text, (pt_bytes){(char *)mesh->bytes, mesh->size},
                                  facets, error);
    return PT_REFUSE(error, file, "there is no built-in mesh '%.80s'", name);
}

static size_t mesh_limit(pt_bytes start) {
    (void)start;
    return PT_MAX_MESH_BYTES;
}

static bool read_facets(pt_scene *scene, const pt_node *file, pt_facets *facets, pt_error *error) {
    if (file->kind != PT_NODE_TEXT)
        return PT_REFUSE(error, file, "expected the path of an STL, OBJ or PLY file");
    const char *builtin = after_prefix(file->text, PT_BUILTIN_MESH);
    const char *stored = after_prefix(file->text, PT_STORED_MESH);
    if (builtin != NULL)
        return read_builtin(scene, file, builtin, facets, error);
    const unsigned long index = stored != NULL ? strtoul(stored, NULL, 10) : ULONG_MAX;
    if (index < scene->stored_mesh_count) {
        *facets = scene->stored_meshes[index];
        return true;
    }
    const char *path = pt_path_of(scene, file);
    pt_bytes bytes;
    if (path == NULL)
        return PT_NO_MEMORY(error);
    if (!pt_read_named_file(file, path, mesh_limit, &bytes, error))
        return false;
    const bool done = pt_read_facets(&scene->arena, path, bytes, facets, error);
    free(bytes.data);
    return done;
}

static void place_corners(pt_wall_def *wall, pt_triangle *triangles) {
    const pt_mesh_def *mesh = &wall->mesh;
    const double origin[3] = {0, 0, 0};
    pt_placement placement = pt_turn_about(origin, mesh->axis, mesh->degrees / 360);
    for (int axis = 0; axis < 3; axis++) {
        placement.shift[axis] = mesh->translate[axis];
        wall->min[axis] = INFINITY;
        wall->max[axis] = -INFINITY;
    }
    for (uint32_t t = 0; t < mesh->facets.count; t++) {
        for (int k = 0; k < 3; k++) {
            double *corner = triangles[t].corner[k];
            for (int axis = 0; axis < 3; axis++)
                corner[axis] = mesh->scale * mesh->facets.corners[t][k][axis];
            pt_place_point(&placement, corner, corner);
            for (int axis = 0; axis < 3; axis++) {
                wall->min[axis] = fmin(wall->min[axis], corner[axis]);
                wall->max[axis] = fmax(wall->max[axis], corner[axis]);
            }
        }
    }
}

/* Moves it to the mesh's own frame, and gives it its normal. False for one too thin to have any. */
static bool finish_triangle(const pt_wall_def *wall, pt_triangle *triangle) {
    double sides[2][3];
    for (int k = 0; k < 3; k++)
        for (int axis = 0; axis < 3; axis++)
            triangle->corner[k][axis] -= (wall->min[axis] + wall->max[axis]) / 2;
    pt_sub3(triangle->corner[1], triangle->corner[0], sides[0]);
    pt_sub3(triangle->corner[2], triangle->corner[0], sides[1]);
    pt_cross3(sides[0], sides[1], triangle->normal);
    const double length = sqrt(pt_dot3(triangle->normal, triangle->normal));
    if (!(length > 1e-10 * (pt_dot3(sides[0], sides[0]) + pt_dot3(sides[1], sides[1]))))
        return false;
    for (int axis = 0; axis < 3; axis++)
        triangle->normal[axis] /= length;
    return true;
}

static bool check_size(pt_scene *scene, const pt_node *map, const pt_wall_def *wall, pt_error *error) {
    double size = 0;
    double domain = 0;
    for (int axis = 0; axis < 3; axis++) {
        size = fmax(size, wall->max[axis] - wall->min[axis]);
        domain = fmax(domain, pt_domain_length(scene, axis));
    }
    if (size > PT_LENGTHS.high)
        return PT_REFUSE(error, map, "is %g m across; check its 'scale'", size);
    if (size < WARNED_SIZE * domain)
        return true;
    const bool refused = size >= REFUSED_SIZE * domain && pt_child(map, "scale") == NULL;
    pt_set_node_error(
        error, map,
        "is %g m across, %.0f times the domain. Lengths are in metres: give 'scale: 0.001' for a "
        "file in millimetres%s",
        size, size / domain, refused ? ", or 'scale: 1' if this size is meant" : "");
    pt_keep_warning(scene, error);
    return !refused;
}

static bool build(pt_scene *scene, const pt_node *map, pt_wall_def *wall, pt_error *error) {
    pt_mesh *indexed = &wall->mesh.indexed;
    pt_triangle *triangles = pt_arena_take(&scene->arena, wall->mesh.facets.count, sizeof *triangles);
    if (triangles == NULL)
        return PT_NO_MEMORY(error);
    place_corners(wall, triangles);
    indexed->triangles = triangles;
    for (uint32_t t = 0; t < wall->mesh.facets.count; t++)
        if (finish_triangle(wall, &triangles[t]))
            triangles[indexed->triangle_count++] = triangles[t];
    if (indexed->triangle_count == 0)
        return PT_REFUSE(error, map, "has no triangle with an area; check the file and its 'scale'");
    return check_size(scene, map, wall, error) && pt_index_mesh(&scene->arena, indexed, error);
}

bool pt_read_mesh(pt_scene *scene, const pt_node *map, pt_wall_def *wall, pt_error *error) {
    pt_mesh_def *mesh = &wall->mesh;
    *mesh = (pt_mesh_def){.scale = 1, .axis = {0, 0, 1}};
    if (!pt_check_keys(map, "file", "scale rotate translate", error) ||
        !pt_read_number(pt_child(map, "scale"), PT_LENGTHS, &mesh->scale, error) ||
        !pt_read_vector(map, "translate", mesh->translate, error))
        return false;
    const pt_node *rotate = pt_child(map, "rotate");
    if (rotate != NULL && (!pt_check_keys(rotate, "axis degrees", "", error) ||
                           !pt_read_direction(rotate, "axis", mesh->axis, error) ||
                           !pt_read_number(pt_child(rotate, "degrees"), PT_ANY_VALUE, &mesh->degrees, error)))
        return false;
    if (scene->first != NULL && scene->wall_count < scene->first->wall_count) {
        const pt_wall_def *same = &scene->first->walls[scene->wall_count];
        *mesh = same->mesh;
        memcpy(wall->min, same->min, sizeof wall->min);
        memcpy(wall->max, same->max, sizeof wall->max);
        return true;
    }
    return scene->skips_meshes || (read_facets(scene, pt_child(map, "file"), &mesh->facets, error) &&
                                   build(scene, map, wall, error));
}
