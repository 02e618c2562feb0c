/* What the entries of `walls`, `particles`, `emitters`, `sinks` and `probes` share. */
#include "sim/scene/names.h"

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

bool pt_read_wall_name(const pt_scene *scene, const pt_node *node, uint32_t *wall, pt_error *error) {
    return pt_read_name_among(PT_NAMES_OF(pt_wall_def, scene->walls, scene->wall_count), "wall", node, wall,
                              error);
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

uint32_t pt_find_group(const pt_scene *scene, const char *name) {
    for (uint32_t k = 0; k < scene->group_name_count; k++)
        if (strcmp(scene->group_names[k], name) == 0)
            return k;
    return PT_NONE;
}

uint32_t pt_number_group(pt_scene *scene, const char *name) {
    if (pt_find_group(scene, name) == PT_NONE)
        scene->group_names[scene->group_name_count++] = name;
    return pt_find_group(scene, name);
}
