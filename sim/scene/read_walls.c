/* The entries of `walls`, as given. */
#include "sim/scene/scene.h"

#define SHAPES "plane box sphere cylinder disk mesh"
enum { PLANE, BOX, SPHERE, CYLINDER, DISK, MESH };

static bool read_plane(const pt_scene *scene, const pt_node *plane, pt_wall_def *wall, pt_error *error) {
    if (!pt_read_plane(plane, wall->point, wall->normal, error))
        return false;
    for (int axis = 0; axis < 3; axis++)
        if (scene->periodic[axis] && wall->normal[axis] != 0)
            return PT_REFUSE(
                error, pt_child(plane, "normal"),
                "%c is periodic, so a plane must run along it; make the normal's %c zero, or tilt "
                "gravity for a slope",
                "xyz"[axis], "xyz"[axis]);
    return true;
}

static bool read_disk(const pt_node *disk, pt_wall_def *wall, pt_error *error) {
    wall->is_disk = true;
    return pt_check_keys(disk, "center normal radius", "hole", error) &&
           pt_read_vector(disk, "center", wall->point, error) &&
           pt_read_direction(disk, "normal", wall->normal, error) &&
           pt_read_number(pt_child(disk, "radius"), PT_LENGTHS, &wall->radius, error) &&
           pt_read_number(pt_child(disk, "hole"), PT_NOT_NEGATIVE, &wall->hole, error) &&
           (wall->hole < wall->radius ||
            PT_REFUSE(error, pt_child(disk, "hole"), "is a radius, and must be below the disk's, %g m",
                      wall->radius));
}

static bool read_shape(pt_scene *scene, pt_wall_def *wall, pt_error *error) {
    static const pt_wall_shape shapes[] = {PT_PLANE, PT_BOX, PT_SPHERE, PT_CONE, PT_CONE, PT_MESH};
    const pt_node *shape = NULL;
    size_t kind = 0;
    if (!pt_one_key_of(wall->node, SHAPES, &kind, &shape, error))
        return false;
    wall->shape = shapes[kind];
    switch (kind) {
    case PLANE:
        return read_plane(scene, shape, wall, error);
    case BOX:
        return pt_check_keys(shape, "min max", "", error) &&
               pt_read_corners(shape, wall->min, wall->max, error);
    case SPHERE:
        return pt_read_sphere(shape, wall->point, &wall->radius, error);
    case CYLINDER:
        return pt_read_cylinder(shape, &wall->cylinder, error);
    case DISK:
        return read_disk(shape, wall, error);
    default:
        return pt_read_mesh(scene, shape, wall, error);
    }
}

static bool read_torque_about(const pt_scene *scene, pt_wall_def *wall, pt_error *error) {
    const pt_node *node = pt_child(wall->node, "torque_about");
    if (!pt_read_numbers(node, 3, PT_ANY_VALUE, wall->torque_about, error))
        return false;
    /* Format 1 spells out the default, which must give way to the point of a rotation that is added. */
    wall->has_torque_about =
        node != NULL && !(scene->snapshot_format == 1 && node->where.source == scene->snapshot &&
                          pt_dot3(wall->torque_about, wall->torque_about) == 0);
    return true;
}

static bool read_wall(pt_scene *scene, const pt_node *entry, pt_wall_def *wall, pt_error *error) {
    wall->node = entry;
    return pt_check_keys(entry, "name", "material " SHAPES " motion from until torque_about", error) &&
           pt_read_entry_name(scene, entry, &wall->name, error) &&
           pt_read_material_of(scene, entry, &wall->material, error) &&
           read_torque_about(scene, wall, error) && pt_read_times(entry, &wall->from, &wall->until, error) &&
           pt_read_motion(scene, wall, error) && read_shape(scene, wall, error);
}

bool pt_read_walls(pt_scene *scene, pt_error *error) {
    const pt_node *list = pt_child(scene->root, "walls");
    scene->walls = pt_arena_take(&scene->arena, pt_length_of(list), sizeof *scene->walls);
    if (scene->walls == NULL)
        return PT_NO_MEMORY(error);
    for (const pt_node *entry = pt_first(list); entry != NULL; entry = entry->next) {
        if (!read_wall(scene, entry, &scene->walls[scene->wall_count], error))
            return false;
        scene->materials[scene->walls[scene->wall_count++].material].used.by_wall = true;
    }
    return true;
}
