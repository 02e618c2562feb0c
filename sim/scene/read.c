/* The top of a scene, and its domain. */
#include "sim/scene/laws.h"

#define MOST_ENTRIES 4096U

static bool read_domain(pt_scene *scene, pt_error *error) {
    const pt_node *domain = pt_child(scene->root, "domain");
    const pt_node *periodic = pt_child(domain, "periodic");
    if (!pt_check_keys(domain, "min max", "periodic", error) ||
        !pt_read_corners(domain, scene->domain_min, scene->domain_max, error) ||
        !pt_check_list(periodic, error))
        return false;
    for (const pt_node *item = pt_first(periodic); item != NULL; item = item->next) {
        size_t axis = 0;
        if (!pt_read_choice(item, "x y z", &axis, error))
            return false;
        scene->periodic[axis] = true;
    }

    const pt_node *replicate = pt_child(scene->root, "replicate");
    if (!pt_read_numbers(replicate, 3, (pt_range){1, 1e6, .is_whole = true}, scene->replicate, error))
        return false;
    for (int axis = 0; axis < 3; axis++)
        if (scene->replicate[axis] > 1 && !scene->periodic[axis])
            return PT_REFUSE(error, replicate, "only a periodic axis can be tiled, and %c is not one",
                             "xyz"[axis]);
    return true;
}

static bool read_contact(pt_scene *scene, pt_error *error) {
    const pt_node *contact = pt_child(scene->root, "contact");
#define MODEL_WORD(value, name) " " #name
    size_t model = 0;
    const bool done = contact == NULL || (pt_check_keys(contact, "", "model clamp", error) &&
                                          pt_read_choice(pt_child(contact, "model"),
                                                         PT_CONTACT_MODELS(MODEL_WORD), &model, error) &&
                                          pt_read_flag(pt_child(contact, "clamp"), &scene->clamp, error));
    scene->model.features.model = (pt_contact_model)model;
    return done;
}

bool pt_read_entry_name(const pt_scene *scene, const pt_node *entry, const char **name, pt_error *error) {
    const pt_node *node = pt_child(entry, "name");
    if (!pt_check_name(node, node->text, error))
        return false;
    const pt_node *twin = NULL;
    for (uint32_t k = 0; k < scene->wall_count; k++)
        twin = strcmp(scene->walls[k].name, node->text) == 0 ? scene->walls[k].node : twin;
    for (uint32_t k = 0; k < scene->group_count; k++)
        twin = strcmp(scene->groups[k].name, node->text) == 0 ? scene->groups[k].node : twin;
    for (uint32_t k = 0; k < scene->emitter_count; k++)
        twin = strcmp(scene->emitters[k].name, node->text) == 0 ? scene->emitters[k].node : twin;
    for (uint32_t k = 0; k < scene->sink_count; k++)
        twin = strcmp(scene->sinks[k].name, node->text) == 0 ? scene->sinks[k].node : twin;
    for (uint32_t k = 0; k < scene->probe_count; k++)
        twin = strcmp(scene->probes[k].name, node->text) == 0 ? scene->probes[k].node : twin;
    *name = node->text;
    return twin == NULL ||
           PT_REFUSE(error, node, "'%s' already names the entry %s", *name, pt_format_place(twin).text);
}

static bool check_lists(const pt_scene *scene, pt_error *error) {
    static const char *const keys[] = {"pairs", "walls", "particles", "emitters", "sinks", "probes"};
    for (size_t k = 0; k < PT_COUNT_OF(keys); k++) {
        const pt_node *list = pt_child(scene->root, keys[k]);
        if (!pt_check_list(list, error))
            return false;
        if (pt_length_of(list) > MOST_ENTRIES)
            return PT_REFUSE(error, list, "has more than %u entries", MOST_ENTRIES);
    }
    return true;
}

bool pt_read_scene(pt_scene *scene, const pt_node *root, pt_error *error) {
    scene->root = root;
    scene->gravity[2] = -9.81;
    scene->seed = 1;
    scene->replicate[0] = scene->replicate[1] = scene->replicate[2] = 1;
    pt_warn_of_decimal_commas(scene, root);
    const pt_node *dt = pt_child(root, "dt");
    return pt_check_keys(root, "domain",
                         "gravity dt seed contact materials pairs walls particles emitters sinks probes "
                         "replicate view group_names",
                         error) &&
           check_lists(scene, error) && read_domain(scene, error) &&
           pt_read_vector(root, "gravity", scene->gravity, error) &&
           pt_read_number_or(dt, "auto", (pt_range){.low = 1e-20, .high = 1e6}, &scene->dt, error) &&
           pt_read_number(pt_child(root, "seed"), (pt_range){0, 0x1p53 - 1, .is_whole = true}, &scene->seed,
                          error) &&
           read_contact(scene, error) && pt_read_materials(scene, error) && pt_read_walls(scene, error) &&
           pt_read_groups(scene, error) && pt_read_flow(scene, error) && pt_read_view(scene, error);
}
