/* A wall's `mesh`: its triangles from a file, a snapshot or the program itself, placed and indexed. */
#include "sim/mesh/polygon.h"
#include "sim/mesh/weigh.h"
#include "sim/scene/builtins.h"
#include "sim/scene/particle_shapes.h"
#include "sim/scene/paths.h"
#include "sim/scene/shapes.h"

#include <stdlib.h>
#include <xxhash.h>

/* In the domain's longest side. */
#define WARNED_SIZE 10
#define REFUSED_SIZE 100

#define COARSEST_IN_RADII 0.05 /* the step between a file's coordinates */

#define TRIANGLES_IN_A_KEY 16

static const pt_key rotate[] = {
    {"axis", PT_KEY_DIRECTION, PT_GIVEN(mesh.axis)}, {"degrees", PT_KEY_NUMBER, PT_GIVEN(mesh.degrees)}, {0}};
static const pt_key mesh_keys[] = {
    {"file", PT_KEY_PATH, PT_GIVEN(mesh.file)},
    {"scale", PT_KEY_LENGTH, PT_GIVEN(mesh.scale), .is_optional = true},
    {"rotate", PT_KEY_MAP, .keys = rotate, .is_optional = true},
    {"translate", PT_KEY_VECTOR, PT_GIVEN(mesh.translate), .is_optional = true},
    {0}};
static const pt_key keys[] = {{"mesh", PT_KEY_MAP, .keys = mesh_keys}, {0}};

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
    if (stored != NULL)
        return PT_REFUSE(
            error, file,
            "'%.80s' stands for a mesh inside another snapshot or simulation; give the mesh's own "
            "file, or start from that snapshot",
            file->text);
    const char *path = pt_path_of(scene, file);
    pt_bytes bytes;
    if (path == NULL)
        return PT_NO_MEMORY(error);
    if (!pt_read_named_file(file, path, pt_mesh_size_limit, &bytes, error))
        return false;
    const bool done = pt_read_facets(&scene->arena, path, bytes, facets, error);
    free(bytes.data);
    return done;
}

static void place_corners(pt_wall_def *wall, pt_triangle *triangles) {
    const pt_mesh_def *mesh = &wall->mesh;
    const double origin[3] = {0, 0, 0};
    pt_placement placement = pt_turn_about(origin, mesh->axis, mesh->degrees / 360);
    memcpy(placement.shift, mesh->translate, sizeof placement.shift);
    pt_bounds bounds = PT_NO_BOUNDS;
    for (uint32_t t = 0; t < mesh->facets.count; t++) {
        for (int k = 0; k < 3; k++) {
            double *corner = triangles[t].corner[k];
            for (int axis = 0; axis < 3; axis++)
                corner[axis] = mesh->scale * mesh->facets.corners[t][k][axis];
            pt_place_point(&placement, corner, corner);
            pt_include(&bounds, corner, 0);
        }
    }
    memcpy(wall->min, bounds.min, sizeof wall->min);
    memcpy(wall->max, bounds.max, sizeof wall->max);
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
    const double size = pt_longest_side(wall->min, wall->max);
    const double domain =
        fmax(pt_domain_length(scene, 0), fmax(pt_domain_length(scene, 1), pt_domain_length(scene, 2)));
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
    const double size = pt_longest_side(wall->min, wall->max);
    if (size > PT_LENGTHS.high)
        return PT_REFUSE(error, map, "is %g m across; check its 'scale'", size);
    return pt_index_mesh(&scene->arena, indexed, error);
}

const pt_wall_def *pt_wall_with_facets(const pt_scene *scene, pt_facets facets) {
    for (uint32_t k = 0; scene != NULL && k < scene->wall_count; k++)
        if (scene->walls[k].mesh.facets.corners == facets.corners)
            return &scene->walls[k];
    return NULL;
}

static void copy_mesh(const pt_wall_def *from, pt_wall_def *wall) {
    wall->mesh = from->mesh;
    memcpy(wall->min, from->min, sizeof wall->min);
    memcpy(wall->max, from->max, sizeof wall->max);
}

/* False unless the lender has the same triangles in the same place. */
static bool borrow(const pt_scene *scene, pt_wall_def *wall) {
    const pt_mesh_def *mesh = &wall->mesh;
    const pt_wall_def *lent = pt_wall_with_facets(scene->lender, mesh->facets);
    if (lent == NULL || lent->mesh.scale != mesh->scale || lent->mesh.degrees != mesh->degrees ||
        !pt_equal3(lent->mesh.axis, mesh->axis) || !pt_equal3(lent->mesh.translate, mesh->translate))
        return false;
    copy_mesh(lent, wall);
    wall->mesh.facets.rounding = 0; /* as in a snapshot, so that it is warned of only once */
    wall->mesh.lent_parts = lent->closed_parts;
    return true;
}

bool pt_read_mesh(pt_scene *scene, const pt_node *map, pt_wall_def *wall, pt_error *error) {
    pt_mesh_def *mesh = &wall->mesh;
    if (pt_child(map, "scale") == NULL)
        mesh->scale = 1;
    if (pt_child(map, "rotate") == NULL)
        mesh->axis[2] = 1;
    return read_facets(scene, pt_child(map, "file"), &mesh->facets, error) &&
           (borrow(scene, wall) || build(scene, map, wall, error));
}

static bool finish(pt_scene *scene, const pt_node *map, pt_wall_def *wall, pt_error *error) {
    if (scene->first != NULL && scene->wall_count < scene->first->wall_count) {
        copy_mesh(&scene->first->walls[scene->wall_count], wall);
        return true;
    }
    return scene->skips_meshes ||
           (pt_read_mesh(scene, map, wall, error) && check_size(scene, map, wall, error));
}

static void resolve(const pt_wall_def *given, pt_wall *wall) {
    pt_resolve_bounds(given, wall);
    wall->mesh = given->mesh.indexed;
}

static bool is_outside_domain(const pt_scene *scene, uint32_t index, double time, double margin) {
    const pt_pose pose = pt_wall_pose(scene, index, time, time);
    const pt_bounds bounds = pt_wall_bounds(scene, index, &pose);
    bool is_outside = false;
    for (int axis = 0; axis < 3; axis++)
        is_outside |= !scene->periodic[axis] && (bounds.min[axis] > scene->domain_max[axis] + margin ||
                                                 bounds.max[axis] < scene->domain_min[axis] - margin);
    return is_outside;
}

/* Looks at one whole turn or swing. A wall that travels, or has several moves, may come in at any time. */
static bool stays_outside_domain(const pt_scene *scene, uint32_t index, double margin) {
    const pt_wall_def *wall = &scene->walls[index];
    const pt_move *move = wall->moves;
    if (pt_is_still(wall))
        return is_outside_domain(scene, index, 0, margin);
    bool stays = wall->leader == PT_NONE && wall->move_count == 1 && move->kind != PT_TRANSLATE &&
                 move->kind != PT_PATH;
    for (int degrees = 0; stays && degrees < 360; degrees++)
        stays = is_outside_domain(
            scene, index, fmax(move->from, move->origin_time) + pt_cycle_of(move) * degrees / 360, margin);
    return stays;
}

/* From the wall's middle along an axis, while it turns too. */
static double greatest_reach(const pt_wall_def *given, const pt_wall *wall, int axis) {
    double reach = wall->half_size[axis];
    for (const pt_move *move = given->moves; move < given->moves + given->move_count; move++) {
        const double length = sqrt(pt_dot3(move->vector, move->vector));
        for (uint32_t k = 0; move->kind == PT_ROTATE && k < 3 * wall->mesh.triangle_count; k++) {
            const double *corner = wall->mesh.triangles[k / 3].corner[k % 3];
            const double cosine = move->vector[axis] / length;
            const double along = pt_dot3(corner, move->vector) / length;
            const double swept_squared = (pt_dot3(corner, corner) - along * along) * (1 - cosine * cosine);
            reach = fmax(reach, fabs(along * cosine) + sqrt(fmax(0, swept_squared)));
        }
    }
    return reach;
}

/* How far from its file's origin particles can meet the mesh, along any one axis. */
static double farthest_in_use(const pt_scene *scene, const pt_wall_def *wall) {
    double farthest = 0;
    for (int axis = 0; axis < 3; axis++) {
        const bool is_clipped = pt_is_still(wall) && !scene->periodic[axis];
        const double low = is_clipped ? fmax(wall->min[axis], scene->domain_min[axis]) : wall->min[axis];
        const double high = is_clipped ? fmin(wall->max[axis], scene->domain_max[axis]) : wall->max[axis];
        const double origin = wall->mesh.translate[axis];
        farthest = fmax(farthest, fmax(origin - low, high - origin));
    }
    return farthest;
}

static bool check(pt_scene *scene, uint32_t index, pt_error *error) {
    const pt_wall_def *wall = &scene->walls[index];
    for (int axis = 0; axis < 3; axis++)
        if (scene->periodic[axis])
            pt_warn_of_overhang(scene, index, axis, greatest_reach(wall, &scene->model.walls[index], axis));
    const double radius = pt_mobile_sizes(scene).smallest;
    const double size = pt_longest_side(wall->min, wall->max);
    const pt_node *mesh = pt_child(wall->node, "mesh");
    const double distance = farthest_in_use(scene, wall);
    const double step = wall->mesh.facets.rounding * distance;
    if (step > COARSEST_IN_RADII * radius)
        return PT_REFUSE(
            error, mesh,
            "is too coarse for particles of radius %g m: its file has single precision or as few digits, "
            "which %.3g m from its origin rounds corners to steps of %.2g m; " PT_ROUNDING_ADVICE,
            radius, distance, step);
    if (isfinite(radius) && size < radius)
        pt_warn(scene, mesh, "is only %g m across, smaller than any particle; check its 'scale'", size);
    else if (stays_outside_domain(scene, index, radius))
        pt_warn(
            scene, mesh,
            "lies outside the domain, from (%g, %g, %g) to (%g, %g, %g); check its 'scale' and 'translate'",
            wall->min[0], wall->min[1], wall->min[2], wall->max[0], wall->max[1], wall->max[2]);
    return true;
}

/* The scenes of a replay or an edit share their triangles, so the key starts from their address. Another mesh
 * may later lie at that address, and a sample of its triangles tells it apart. */
static pt_sheet sheet_of(const pt_wall_def *given, const pt_wall *wall) {
    (void)given;
    const pt_mesh *mesh = &wall->mesh;
    uint64_t key = (uintptr_t)mesh->triangles + mesh->triangle_count;
    for (uint32_t k = 0; k < mesh->triangle_count; k += mesh->triangle_count / TRIANGLES_IN_A_KEY + 1)
        key = XXH3_64bits_withSeed(&mesh->triangles[k], sizeof(pt_triangle), key);
    return (pt_sheet){.triangle_count = mesh->triangle_count, .key = key};
}

static void triangle(const pt_wall *wall, size_t index, double corners[3][3]) {
    memcpy(corners, wall->mesh.triangles[index].corner, 3 * sizeof *corners);
}

/* Whether all that overhangs the period runs along the axis, so that the next copy covers it. */
static bool runs_through_seam(const pt_wall *wall, int axis) {
    for (uint32_t k = 0; k < 3 * wall->mesh.triangle_count; k++) {
        const pt_triangle *at = &wall->mesh.triangles[k / 3];
        if (fabs(at->corner[k % 3][axis]) > wall->repeat[axis] / 2 && fabs(at->normal[axis]) > 1e-3)
            return false;
    }
    return true;
}

static void divide(const pt_scene *scene, uint32_t index, pt_division *division) {
    const pt_wall *wall = &scene->model.walls[index];
    for (int axis = 0; axis < 3; axis++)
        if (pt_overhangs_period(scene, index, axis) && runs_through_seam(wall, axis))
            pt_keep_one_period(division, axis, wall->repeat[axis]);
    pt_divide_mesh(division, &wall->mesh, pt_longest_side(scene->walls[index].min, scene->walls[index].max));
}

static double area(const pt_scene *scene, const pt_wall *wall) {
    (void)scene;
    double sum = 0;
    for (uint32_t k = 0; k < wall->mesh.triangle_count; k++) {
        const double(*corner)[3] = wall->mesh.triangles[k].corner;
        double twice[3];
        pt_area_vector(corner[0], corner[1], corner[2], twice);
        sum += sqrt(pt_dot3(twice, twice)) / 2;
    }
    return sum;
}

/* Parts that are found here are not kept, since the wall would then have sides in a scene that asks for none.
 */
static bool weigh(pt_weighing *work, pt_lump *lump) {
    pt_wall_def copy = *lump->given;
    lump->facings = pt_arena_take(&work->scratch, lump->wall->mesh.triangle_count, sizeof *lump->facings);
    if (lump->facings == NULL || !pt_find_solid_of(&work->scratch, &copy))
        return false;
    lump->solid = copy.closed_parts;
    lump->is_unsure =
        lump->solid != NULL && !pt_weigh_solid(lump->solid, &lump->wall->mesh, lump->facings, &lump->moments);
    return true;
}

static void pierce(const pt_lump *lump, const pt_line *line, pt_crossings *found) {
    pt_pierce_solid(lump->solid, lump->facings, line, found);
}

const pt_shape_traits pt_mesh_traits = {keys,   finish, resolve, check, NULL,   sheet_of, triangle,
                                        divide, NULL,   area,    weigh, pierce, false};
