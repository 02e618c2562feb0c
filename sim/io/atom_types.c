#include "sim/io/atom_types.h"

#include <stdlib.h>

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The number between two texts at the start of a comment, or NaN. `rest` is what follows them. */
static double number_between(const char *comment, const char *before, const char *after, char **rest) {
    if (strncmp(comment, before, strlen(before)) != 0)
        return NAN;
    const unsigned long number = strtoul(comment + strlen(before), rest, 10);
    if (strncmp(*rest, after, strlen(after)) != 0)
        return NAN;
    *rest += strlen(after);
    return (double)number;
}

bool pt_open_atom_types(pt_scene *scene, const pt_group *group, const char *text, pt_atom_types *types,
                        pt_error *error) {
    const size_t count = group->frozen_type_count;
    char *rest = NULL;
    *types = (pt_atom_types){
        .scene = scene,
        .group = group,
        .last_mobile = number_between(text + strcspn(text, ";\r\n"), "; types above ", " are frozen", &rest),
        .first_mobile = -1,
        .frozen = pt_arena_take(&scene->arena, count, sizeof(double)),
        .frozen_seen = pt_arena_take(&scene->arena, count, sizeof(bool))};
    if (types->frozen == NULL || types->frozen_seen == NULL)
        return PT_NO_MEMORY(error);
    memcpy(types->frozen, group->frozen_types, count * sizeof(double));
    qsort(types->frozen, count, sizeof(double), ascending);
    return true;
}

static bool can_be_named(const pt_atom_types *types, double type) {
    const size_t capacity = PT_COUNT_OF(types->names);
    return type < (double)capacity;
}

void pt_note_atom_type(pt_atom_types *types, char *comment) {
    char *name = comment;
    const double type = number_between(comment, "type ", " is \"", &name);
    char *end = can_be_named(types, type) ? strrchr(name, '"') : NULL;
    if (end == NULL)
        return;
    *end = '\0';
    types->names[(size_t)type] = name;
}

static const char *name_of(const pt_atom_types *types, double type) {
    return can_be_named(types, type) ? types->names[(size_t)type] : NULL;
}

static bool has_density(const pt_scene *scene, uint32_t material, double density) {
    return fabs(density / pt_density_of(scene, material) - 1) <= 1e-4;
}

/* For a group that names no material. */
static bool choose_material(const pt_atom_types *types, double type, double density, pt_candidate *candidate,
                            pt_error *error) {
    const pt_scene *scene = types->scene;
    const pt_where where = {types->group->path, candidate->line};
    const char *name = name_of(types, type);
    if (name != NULL) {
        candidate->material = pt_find_material(scene, name);
        return candidate->material != PT_NONE ||
               PT_REFUSE_AT(error, where, "type %.0f is '%s', but the scene has no such material", type,
                            pt_excerpt(name).text);
    }
    uint32_t matches = 0;
    for (uint32_t k = 0; k < scene->material_count; k++) {
        if (!isinf(scene->materials[k].given.value[PT_YOUNG]) && has_density(scene, k, density)) {
            candidate->material = k;
            matches++;
        }
    }
    return matches == 1 ||
           PT_REFUSE_AT(
               error, where,
               "the group's 'material' is missing, and %u of the scene's have the density %g; give it "
               "one, or add a line such as '# " PT_TYPE_NOTE "' to this file's header",
               matches, density, (unsigned)type, "sand");
}

/* For a group that gives its material to all. */
static void warn_of_material(pt_atom_types *types, double type, const pt_candidate *candidate) {
    pt_scene *scene = types->scene;
    const pt_node *file = pt_child(types->group->node, "file");
    const char *name = name_of(types, type);
    const char *used = scene->materials[candidate->material].name;
    const bool has_choice = scene->material_count > 1;
    const char *remedy = has_choice ? "; without the group's 'material', each type keeps its own" : "";
    types->first_mobile = types->first_mobile < 0 && !candidate->frozen ? type : types->first_mobile;
    if (name != NULL && strcmp(name, used) != 0)
        pt_warn(scene, file, "type %.0f is '%s', but %s is used%s", type, pt_excerpt(name).text, used,
                remedy);
    else if (name == NULL && has_choice && !candidate->frozen && type != types->first_mobile)
        pt_warn(scene, file, "types %.0f and %.0f both become %s%s", types->first_mobile, type, used, remedy);
    else
        return;
    types->warned_of_material = true;
}

static const double *find_frozen(const pt_atom_types *types, double type) {
    return bsearch(&type, types->frozen, types->group->frozen_type_count, sizeof type, ascending);
}

static void freeze(pt_atom_types *types, double type, pt_candidate *candidate) {
    const double *listed = find_frozen(types, type);
    if (listed != NULL)
        candidate->frozen = types->frozen_seen[listed - types->frozen] = true;
    if (candidate->frozen || !(type > types->last_mobile) || types->warned_of_thaw)
        return;
    pt_warn(types->scene, pt_child(types->group->node, "file"),
            "type %.0f was frozen when it was exported, and will move unless 'frozen_types' lists it", type);
    types->warned_of_thaw = true;
}

bool pt_apply_atom_type(pt_atom_types *types, double type, double density, pt_candidate *candidate,
                        pt_error *error) {
    pt_scene *scene = types->scene;
    freeze(types, type, candidate);
    if (candidate->material == PT_NONE) {
        if (!choose_material(types, type, density, candidate, error) ||
            !pt_check_particle_material(scene, candidate->material, error))
            return false;
    } else if (!types->warned_of_material) {
        warn_of_material(types, type, candidate);
    }
    if (!types->warned_of_density && !has_density(scene, candidate->material, density)) {
        pt_warn(scene, pt_child(types->group->node, "file"),
                "line %u has density %g, but that of %s, %g, is used", candidate->line, density,
                scene->materials[candidate->material].name, pt_density_of(scene, candidate->material));
        types->warned_of_density = true;
    }
    return true;
}

void pt_warn_of_absent_types(const pt_atom_types *types) {
    const pt_group *group = types->group;
    for (size_t k = 0; k < group->frozen_type_count; k++)
        if (!types->frozen_seen[find_frozen(types, group->frozen_types[k]) - types->frozen])
            pt_warn(types->scene, pt_child(group->node, "frozen_types"), "no atom has type %.0f",
                    group->frozen_types[k]);
}
