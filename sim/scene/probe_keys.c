/* The keys of a probe, read and written back. */
#include "sim/scene/probes.h"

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
    const char *nearest = scene->materials[0].name;
    for (uint32_t k = 1; k < scene->material_count; k++)
        nearest = pt_nearer(node->text, nearest, scene->materials[k].name);
    for (uint32_t k = 0; k < scene->group_name_count; k++)
        nearest = pt_nearer(node->text, nearest, scene->group_names[k]);
    return PT_REFUSE(error, node, "there is no material, group or emitter '%.80s'; the nearest is '%s'",
                     node->text, nearest);
}

static bool read_kind(pt_scene *scene, const pt_node *node, pt_zone *probe, pt_error *error) {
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
    probe->mixed_material = material != PT_NONE ? material : PT_ANY_MATERIAL;
    probe->mixed_group = material != PT_NONE ? PT_ANY_GROUP : group;
    return true;
}

static bool read_mixing(pt_scene *scene, const pt_node *map, pt_zone *probe, pt_error *error) {
    return map == NULL ||
           (pt_check_keys(map, "of cell", "", error) && read_kind(scene, pt_child(map, "of"), probe, error) &&
            pt_read_cell_size(pt_child(map, "cell"), probe->cell, error));
}

static bool read_slope(const pt_node *node, pt_zone *probe, pt_error *error) {
    unsigned choice = 0;
    if (node == NULL)
        return true;
    if (!pt_read_choice(node, "heap plane", &choice, error))
        return false;
    probe->slope = choice == 0 ? PT_HEAP_SLOPE : PT_PLANE_SLOPE;
    return true;
}

bool pt_read_probe(pt_scene *scene, const pt_node *entry, pt_error *error) {
    pt_zone *probe = &scene->probes[scene->probe_count];
    return pt_check_keys(entry, "name", "region material group stress mixing slope", error) &&
           pt_read_zone(scene, entry, false, probe, error) &&
           pt_read_flag(pt_child(entry, "stress"), &probe->has_stress, error) &&
           read_mixing(scene, pt_child(entry, "mixing"), probe, error) &&
           read_slope(pt_child(entry, "slope"), probe, error);
}

void pt_put_probe(FILE *stream, const char *before, const pt_scene *scene, const pt_zone *probe) {
    if (probe->has_stress)
        fprintf(stream, "%sstress: true", before);
    if (pt_has_mixing(probe)) {
        fputs(before, stream);
        pt_put_text(stream, "mixing: {of: ",
                    probe->mixed_material != PT_ANY_MATERIAL ? scene->materials[probe->mixed_material].name
                                                             : scene->group_names[probe->mixed_group]);
        pt_put_numbers(stream, ", cell: ", probe->cell, 3);
        fputc('}', stream);
    }
    if (probe->slope != PT_NO_SLOPE)
        fprintf(stream, "%sslope: %s", before, probe->slope == PT_HEAP_SLOPE ? "heap" : "plane");
}
