/* A kind of particle, which a scene names by a material, a group or an emitter. */
#include "sim/scene/names.h"

/* Whether the group of that name is other than all the particles of the material. */
static bool differs_from_group(const pt_scene *scene, uint32_t material, uint32_t number) {
    bool differs = false;
    for (const pt_group *group = scene->groups; group < scene->groups + scene->group_count; group++)
        differs |= group->material != PT_NONE && (group->material == material) != (group->number == number);
    for (const pt_emitter *feed = scene->emitters; feed < scene->emitters + scene->emitter_count; feed++)
        differs |= (feed->material == material) != (feed->group == number);
    return differs;
}

static bool refuse_kind(const pt_scene *scene, const pt_node *node, pt_error *error) {
    const char *nearest =
        pt_nearest_name(PT_NAMES_OF(pt_material, scene->materials, scene->material_count), node->text);
    if (scene->group_name_count > 0)
        nearest = pt_nearer(node->text, nearest, pt_nearest_name(pt_names_of_groups(scene), node->text));
    return PT_REFUSE(error, node, "there is no material, group or emitter '%.80s'; the nearest is '%s'",
                     node->text, nearest);
}

bool pt_read_kind(pt_scene *scene, const pt_node *node, pt_kind *kind, pt_error *error) {
    if (node->kind != PT_NODE_TEXT || scene->material_count == 0)
        return PT_REFUSE(error, node,
                         "expected the name of one of the scene's materials, groups or emitters");
    const uint32_t material = pt_find_material(scene, node->text);
    const uint32_t group = pt_find_group(scene, node->text);
    if (material == PT_NONE && group == PT_NONE)
        return refuse_kind(scene, node, error);
    if (material != PT_NONE && group != PT_NONE && differs_from_group(scene, material, group))
        pt_warn(scene, node,
                "names a material and a group, and stands for the material. To mean the group, rename it");
    kind->material = material != PT_NONE ? material : PT_ANY_MATERIAL;
    kind->group = material != PT_NONE ? PT_ANY_GROUP : group;
    return true;
}

const char *pt_kind_name(const pt_scene *scene, pt_kind kind) {
    return kind.material != PT_ANY_MATERIAL ? scene->materials[kind.material].name
                                            : scene->group_names[kind.group];
}
