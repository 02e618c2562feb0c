/* The entries of `shapes`, read and written back. */
#include "sim/scene/bonds.h"
#include "sim/scene/particle_shapes.h"

#include <stdlib.h>

static pt_particle_shape plain_sphere(void) {
    static pt_shape_sphere unit = {.radius = 1};
    const double volume = pt_sphere_mass(1, 1);
    const double moment = 0.4 * volume;
    return (pt_particle_shape){.name = "sphere",
                               .count = 1,
                               .spheres = &unit,
                               .bonds = PT_NONE,
                               .mass = {volume, .inertia = {{moment, 0, 0}, {0, moment, 0}, {0, 0, moment}}},
                               .radius = 1,
                               .reach = 1,
                               .smallest = 1,
                               .largest = 1};
}

static bool read_typed(const pt_node *list, pt_given_spheres *given, pt_error *error) {
    if (list->kind != PT_NODE_LIST || list->count == 0)
        return PT_REFUSE(error, list, "expected one or more spheres, as in [[x, y, z, radius]]");
    if (list->count > PT_MAX_SHAPE_SPHERES)
        return PT_REFUSE(error, list, "has %zu spheres, and the limit is %u", list->count,
                         PT_MAX_SHAPE_SPHERES);
    for (const pt_node *item = list->first; item != NULL; item = item->next) {
        double values[4];
        if (item->kind != PT_NODE_LIST || item->count != 4)
            return PT_REFUSE(error, item, "expected a sphere, as [x, y, z, radius]");
        if (!pt_read_numbers(item, 4, PT_ANY_VALUE, values, error))
            return false;
        if (!pt_in_range(PT_RADII, values[3]))
            return PT_REFUSE(error, item, "its radius must be %s, but is %g", pt_format_range(PT_RADII).text,
                             values[3]);
        given->places[given->cluster.count] = item->where;
        memcpy(&given->cluster.spheres[given->cluster.count++], values, sizeof values);
    }
    return true;
}

static bool read_spheres(pt_scene *scene, pt_particle_shape *shape, pt_given_spheres *given,
                         pt_error *error) {
    enum { TYPED, IN_FILE, FITTED };
    static const char *const required[] = {"spheres", "file", "mesh count"};
    const pt_node *entry = shape->node;
    const pt_node *node = NULL;
    unsigned source = TYPED;
    if (!pt_check_keys(entry, "", "spheres file scale mesh count bonds", error) ||
        !pt_one_key_of(entry, "spheres file mesh", &source, &node, error) ||
        !pt_check_keys(entry, required[source], source == IN_FILE ? "scale bonds" : "bonds", error) ||
        !pt_read_bond_name(scene, pt_child(entry, "bonds"), &shape->bonds, error))
        return false;
    given->cluster.count = 0;
    if (source == FITTED)
        return pt_fit_shape(scene, shape, given, error);
    return (source == TYPED ? read_typed(node, given, error)
                            : pt_read_sphere_file(scene, shape, given, error)) &&
           pt_resolve_shape(scene, shape, given, error);
}

static bool read_shape(pt_scene *scene, const pt_node *entry, pt_given_spheres *given, pt_error *error) {
    const uint32_t twin = pt_find_shape(scene, entry->key);
    if (twin == PT_SPHERE)
        return PT_REFUSE(error, entry, "this name is taken by the plain sphere; choose another");
    if (twin != PT_NONE)
        return PT_REFUSE(error, entry, "given twice; the first is %s",
                         pt_format_place(scene->shapes[twin].node).text);
    pt_particle_shape *shape = &scene->shapes[scene->shape_count++];
    *shape =
        (pt_particle_shape){entry, entry->key, .bonds = PT_NONE, .volume_error = NAN, .inertia_error = NAN};
    return pt_check_name(entry, entry->key, error) && read_spheres(scene, shape, given, error);
}

static bool read_entries(pt_scene *scene, const pt_node *map, pt_given_spheres *given, pt_error *error) {
    uint32_t spheres = 0;
    for (const pt_node *entry = pt_first(map); entry != NULL; entry = entry->next) {
        if (!read_shape(scene, entry, given, error))
            return false;
        spheres += scene->shapes[scene->shape_count - 1].count;
        if (spheres > PT_MAX_SPHERES_OF_SHAPES)
            return PT_REFUSE(error, entry, "brings the spheres of all shapes to %u, and the limit is %u",
                             spheres, PT_MAX_SPHERES_OF_SHAPES);
    }
    return true;
}

static bool describe(pt_scene *scene, pt_error *error) {
    pt_shape_info *infos = pt_arena_take(&scene->arena, scene->shape_count, sizeof *infos);
    if (infos == NULL)
        return PT_NO_MEMORY(error);
    scene->info.shapes = infos;
    for (const pt_particle_shape *shape = scene->shapes + 1; shape < scene->shapes + scene->shape_count;
         shape++) {
        pt_shape_info *info = &infos[scene->info.shape_count++];
        *info = (pt_shape_info){.name = shape->name,
                                .bonds = shape->bonds != PT_NONE ? scene->bonds[shape->bonds].name : NULL,
                                .sphere_count = shape->count,
                                .spheres = (const double(*)[4])shape->spheres,
                                .volume = shape->mass.volume,
                                .radius = shape->radius,
                                .volume_error = shape->volume_error,
                                .inertia_error = shape->inertia_error};
        memcpy(info->center, shape->mass.center, sizeof info->center);
        memcpy(info->inertia, shape->mass.inertia, sizeof info->inertia);
    }
    return true;
}

bool pt_read_shapes(pt_scene *scene, pt_error *error) {
    const pt_node *map = pt_child(scene->root, "shapes");
    if (map != NULL && map->kind != PT_NODE_MAP && map->kind != PT_NODE_EMPTY)
        return PT_REFUSE(error, map,
                         "expected names with spheres, as in 'rice: {spheres: [[x, y, z, radius]]}'");
    if (pt_length_of(map) > PT_MAX_SHAPES)
        return PT_REFUSE(error, map, "has more than %u entries", PT_MAX_SHAPES);
    scene->shapes = pt_arena_take(&scene->arena, 1 + pt_length_of(map), sizeof *scene->shapes);
    pt_given_spheres *given = malloc(sizeof *given);
    bool done = (scene->shapes != NULL && given != NULL) || PT_NO_MEMORY(error);
    if (done)
        scene->shapes[scene->shape_count++] = plain_sphere();
    done = done && read_entries(scene, map, given, error) && describe(scene, error);
    free(given);
    return done;
}

void pt_write_shapes(const pt_scene *scene, FILE *stream) {
    fputs(scene->info.shape_count > 0 ? "shapes:\n" : "", stream);
    for (size_t k = 0; k < scene->info.shape_count; k++) {
        const pt_shape_info *shape = &scene->info.shapes[k];
        pt_put_text(stream, "  ", shape->name);
        fputc(':', stream);
        if (shape->bonds != NULL)
            pt_put_text(stream, "\n    bonds: ", shape->bonds);
        fputs("\n    spheres:", stream);
        for (size_t sphere = 0; sphere < shape->sphere_count; sphere++)
            pt_put_numbers(stream, "\n      - ", shape->spheres[sphere], 4);
        fputc('\n', stream);
    }
}
