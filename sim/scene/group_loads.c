/* The force and torque on each particle of a group. A snapshot lists no groups, so it has them under
 * `group_loads`. */
#include "sim/scene/scene.h"
#include "sim/scene/time_tables.h"

static bool read_load(pt_scene *scene, const pt_node *entry, uint32_t group, pt_error *error) {
    pt_model *model = &scene->model;
    const pt_node *force = pt_child(entry, "force");
    const pt_node *torque = pt_child(entry, "torque");
    if (force == NULL && torque == NULL)
        return true;
    pt_group_load *load = model->group_loads;
    while (load < model->group_loads + model->group_load_count && load->group != group)
        load++;
    model->group_load_count += load == model->group_loads + model->group_load_count;
    load->group = group;
    return pt_read_timed(&scene->arena, force, 3, PT_ANY_VALUE, &load->force, error) &&
           pt_read_timed(&scene->arena, torque, 3, PT_ANY_VALUE, &load->torque, error);
}

static bool read_listed(pt_scene *scene, const pt_node *entry, pt_error *error) {
    if (!pt_check_keys(entry, "name", "force torque", error))
        return false;
    const char *name = pt_entry_name(entry);
    const uint32_t group = name != NULL ? pt_find_group(scene, name) : PT_NONE;
    return group != PT_NONE ? read_load(scene, entry, group, error)
                            : PT_REFUSE(error, pt_child(entry, "name"),
                                        "expected the name of one of the scene's groups or emitters");
}

bool pt_read_group_loads(pt_scene *scene, pt_error *error) {
    const pt_node *listed = pt_child(scene->root, "group_loads");
    scene->model.group_loads =
        pt_arena_take(&scene->arena, pt_length_of(listed) + scene->group_count, sizeof(pt_group_load));
    bool done = scene->model.group_loads != NULL || PT_NO_MEMORY(error);
    for (const pt_node *entry = pt_first(listed); done && entry != NULL; entry = entry->next)
        done = read_listed(scene, entry, error);
    for (const pt_group *group = scene->groups; done && group < scene->groups + scene->group_count; group++)
        done = read_load(scene, group->node, group->number, error);
    return done;
}

void pt_write_group_loads(const pt_scene *scene, FILE *stream) {
    const pt_model *model = &scene->model;
    fputs(model->group_load_count > 0 ? "group_loads:\n" : "", stream);
    for (const pt_group_load *load = model->group_loads; load < model->group_loads + model->group_load_count;
         load++) {
        pt_put_text(stream, "  - {name: ", scene->group_names[load->group]);
        pt_put_timed(stream, ", force: ", &load->force, 3);
        pt_put_timed(stream, ", torque: ", &load->torque, 3);
        fputs("}\n", stream);
    }
}
