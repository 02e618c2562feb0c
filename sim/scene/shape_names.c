/* Finding an entry of `shapes` by its name. */
#include "sim/scene/particle_shapes.h"

#include <strings.h>

uint32_t pt_find_shape(const pt_scene *scene, const char *name) {
    for (uint32_t k = 0; k < scene->shape_count; k++)
        if (strcasecmp(scene->shapes[k].name, name) == 0)
            return k;
    return PT_NONE;
}

bool pt_read_shape_name(const pt_scene *scene, const pt_node *node, uint32_t *shape, pt_error *error) {
    if (node == NULL)
        return true;
    if (node->kind != PT_NODE_TEXT)
        return PT_REFUSE(error, node, "expected the name of one of the scene's 'shapes'");
    *shape = pt_find_shape(scene, node->text);
    if (*shape != PT_NONE)
        return true;
    if (scene->shape_count == 1)
        return PT_REFUSE(error, node, "there is no shape '%.80s'; the scene has no 'shapes'", node->text);
    const char *nearest = scene->shapes[0].name;
    for (uint32_t k = 1; k < scene->shape_count; k++)
        nearest = pt_nearer(node->text, nearest, scene->shapes[k].name);
    return PT_REFUSE(error, node, "there is no shape '%.80s'; the nearest is '%s'", node->text, nearest);
}
