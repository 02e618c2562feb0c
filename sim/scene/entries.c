/* What the entries of `walls`, `particles`, `emitters`, `sinks` and `probes` share. */
#include "sim/scene/particle_shapes.h"

#define OPTIONAL(member) .offset = offsetof(pt_launch, member), .is_optional = true
const pt_key pt_launch_keys[] = {{"velocity", PT_KEY_VECTOR, OPTIONAL(velocity)},
                                 {"spin", PT_KEY_VECTOR, OPTIONAL(spin)},
                                 {"random_velocity", PT_KEY_NOT_NEGATIVE, OPTIONAL(random_velocity)},
                                 {0}};

bool pt_read_entry_name(pt_scene *scene, const pt_node *entry, const char **name, pt_error *error) {
    const pt_node *node = pt_child(entry, "name");
    if (!pt_check_name(node, node->text, error))
        return false;
    *name = node->text;
    for (uint32_t k = 0; k < scene->name_count; k++)
        if (strcmp(scene->names[k]->text, *name) == 0)
            return PT_REFUSE(error, node, "'%s' already names the entry %s", *name,
                             pt_format_place(scene->names[k]->parent).text);
    scene->names[scene->name_count++] = node;
    return true;
}

static bool read_orientation(const pt_node *node, pt_orientation_def *orientation, pt_error *error) {
    double *turn = orientation->turn;
    orientation->is_random = pt_is_word(node, "random");
    if (orientation->is_random)
        return true;
    if (node->kind != PT_NODE_LIST)
        return PT_REFUSE(error, node, "expected 'random', or a quaternion as in [w, x, y, z]");
    return pt_read_numbers(node, 4, PT_ANY_VALUE, turn, error) &&
           (turn[0] * turn[0] + pt_dot3(turn + 1, turn + 1) > 1e-24 ||
            PT_REFUSE(error, node,
                      "a quaternion of length 0 is no turn; [1, 0, 0, 0] leaves the shape as typed"));
}

/* The rows of a file may name their shapes themselves. */
bool pt_read_shape_of(const pt_scene *scene, const pt_node *entry, uint32_t *shape,
                      pt_orientation_def *orientation, pt_error *error) {
    const pt_node *node = pt_child(entry, "orientation");
    const bool is_file = pt_child(entry, "file") != NULL;
    *shape = PT_SPHERE;
    *orientation = (pt_orientation_def){!is_file && pt_child(entry, "positions") == NULL, {1, 0, 0, 0}};
    if (!pt_read_shape_name(scene, pt_child(entry, "shape"), shape, error))
        return false;
    if (node != NULL && *shape == PT_SPHERE && !(is_file && scene->shape_count > 1))
        return PT_REFUSE(error, node, "is only for particles with a 'shape'");
    return node == NULL || read_orientation(node, orientation, error);
}

bool pt_read_sizes_of(pt_scene *scene, const pt_node *entry, uint32_t shape, pt_sizes *sizes,
                      pt_error *error) {
    if (shape == PT_SPHERE || pt_child(entry, "radius") != NULL || pt_child(entry, "diameter") != NULL)
        return pt_read_sizes(&scene->arena, entry, sizes, error);
    *sizes = (pt_sizes){.smallest = scene->shapes[shape].radius, .largest = scene->shapes[shape].radius};
    return true;
}

bool pt_read_wall_name(const pt_scene *scene, const pt_node *node, uint32_t *wall, pt_error *error) {
    if (node == NULL)
        return true;
    if (node->kind != PT_NODE_TEXT || scene->wall_count == 0)
        return PT_REFUSE(error, node, "expected the name of one of the scene's walls");
    *wall = pt_find_wall(scene, node->text);
    if (*wall != PT_NONE)
        return true;
    const char *nearest = scene->walls[0].name;
    for (uint32_t k = 1; k < scene->wall_count; k++)
        nearest = pt_nearer(node->text, nearest, scene->walls[k].name);
    return PT_REFUSE(error, node, "there is no wall '%.80s'; the nearest is '%s'", node->text, nearest);
}

bool pt_read_inside(const pt_scene *scene, const pt_node *entry, const char **inside, pt_error *error) {
    uint32_t wall = PT_NONE;
    const bool done = pt_read_wall_name(scene, pt_child(entry, "inside"), &wall, error);
    *inside = wall != PT_NONE ? scene->walls[wall].name : NULL;
    return done;
}

uint32_t pt_find_wall(const pt_scene *scene, const char *name) {
    for (uint32_t k = 0; k < scene->wall_count; k++)
        if (strcmp(scene->walls[k].name, name) == 0)
            return k;
    return PT_NONE;
}
