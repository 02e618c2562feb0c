/* Finding an entry of `shapes` by its name. */
#include "sim/scene/names.h"
#include "sim/scene/particle_shapes.h"

static pt_names names_of_shapes(const pt_scene *scene) {
    return PT_NAMES_OF(pt_particle_shape, scene->shapes, scene->shape_count);
}

uint32_t pt_find_shape(const pt_scene *scene, const char *name) {
    return pt_find_name(names_of_shapes(scene), name);
}

const char *pt_nearest_shape(const pt_scene *scene, const char *typed) {
    return pt_nearest_name(names_of_shapes(scene), typed);
}

bool pt_read_shape_name(const pt_scene *scene, const pt_node *node, uint32_t *shape, pt_error *error) {
    /* The plain sphere would be a poor hint. */
    if (scene->shape_count == 1 && node != NULL && node->kind == PT_NODE_TEXT &&
        pt_find_shape(scene, node->text) == PT_NONE)
        return PT_REFUSE(error, node, "there is no shape '%.80s'; the scene has no 'shapes'", node->text);
    return pt_read_name_among(names_of_shapes(scene), "shape", node, shape, error);
}
