/* The entries of `walls`, as given. */
#include "sim/scene/bodies.h"
#include "sim/scene/measures.h"
#include "sim/scene/shapes.h"

#define TRAITS_OF(value, name) &pt_##name##_traits,
static const pt_shape_traits *const shapes[] = {PT_WALL_SHAPES(TRAITS_OF)};

static bool read_shape(pt_scene *scene, const char *names, pt_wall_def *wall, pt_error *error) {
    const pt_node *map = NULL;
    unsigned index = 0;
    if (!pt_one_key_of(wall->node, names, &index, &map, error))
        return false;
    for (size_t k = 0; k < PT_COUNT_OF(shapes); k++) {
        for (const pt_key *key = shapes[k]->keys; key->name != NULL; key++) {
            if (pt_child(wall->node, key->name) == map) {
                wall->shape = (pt_wall_shape)k;
                wall->traits = shapes[k];
                wall->key = key;
            }
        }
    }
    return pt_read_key(wall->node, wall->key, wall, error) &&
           (wall->traits->finish == NULL || wall->traits->finish(scene, map, wall, error));
}

static bool read_solid(pt_wall_def *wall, pt_error *error) {
    const pt_node *node = pt_child(wall->node, "solid");
    bool is_solid = false;
    const bool done = pt_read_flag(node, &is_solid, error);
    wall->solid = node == NULL ? PT_SOLID_UNSTATED : is_solid ? PT_SOLID : PT_NOT_SOLID;
    return done;
}

bool pt_read_wall(pt_scene *scene, const pt_node *entry, pt_error *error) {
    pt_wall_def *wall = &scene->walls[scene->wall_count];
    pt_short_text names = {""};
    char keys[2 * sizeof names.text];
    for (size_t k = 0; k < PT_COUNT_OF(shapes); k++)
        pt_append(names.text, sizeof names.text, "%s", pt_key_names(shapes[k]->keys, false).text);
    snprintf(keys, sizeof keys, "material %s motion body with from until torque_about solid map temperature",
             names.text);
    wall->node = entry;
    if (!pt_check_keys(entry, "name", keys, error) || !pt_read_entry_name(scene, entry, &wall->name, error) ||
        !pt_read_material_of(scene, entry, &wall->material, error))
        return false;
    scene->materials[wall->material].used.by_wall = true;
    wall->has_torque_about = pt_child(entry, "torque_about") != NULL;
    return pt_read_vector(entry, "torque_about", wall->torque_about, error) &&
           pt_read_times(entry, &wall->own_from, &wall->own_until, error) && read_solid(wall, error) &&
           pt_read_temperature(scene, entry, &wall->temperature, error) && pt_read_map(scene, wall, error) &&
           read_shape(scene, names.text, wall, error) && pt_read_motion(scene, wall, error) &&
           pt_read_body(scene, wall, error);
}
