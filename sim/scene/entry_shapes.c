/* The shape, orientation and sizes of a group or an emitter, as given. */
#include "sim/scene/particle_shapes.h"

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
