#include "sim/io/lammps_types.h"

#include "sim/io/formats.h"

#include <stdlib.h>

#define SAME_DENSITY 1e-4

bool pt_open_types(pt_atom_types *types, pt_scene *scene, const pt_group *group, pt_error *error) {
    const size_t count = group->frozen_type_count;
    *types = (pt_atom_types){.scene = scene,
                             .group = group,
                             .last_mobile = NAN,
                             .density_tolerance = SAME_DENSITY,
                             .has_list = pt_child(group->node, "frozen_types") != NULL,
                             .listed = pt_arena_take(&scene->arena, count + 1, sizeof(uint64_t)),
                             .is_listed_seen = pt_arena_take(&scene->arena, count, sizeof(bool)),
                             .first_mobile = -1};
    if (types->listed == NULL || types->is_listed_seen == NULL)
        return PT_NO_MEMORY(error);
    for (size_t k = 0; k < count; k++)
        types->listed[k] = (uint64_t)group->frozen_types[k] << 32;
    return pt_sort_by_high_word(types->listed, count) || PT_NO_MEMORY(error);
}

/* The %u of a note that was printed with `format`, or NaN. `rest` is where its next field would start. */
static double number_in_note(const char *comment, const char *format, char **rest) {
    const size_t before = strcspn(format, "%");
    if (strncmp(comment, format, before) != 0)
        return NAN;
    const unsigned long number = strtoul(comment + before, rest, 10);
    const char *after = format + before + strlen("%u");
    const size_t length = strcspn(after, "%");
    if (strncmp(*rest, after, length) != 0)
        return NAN;
    *rest += length;
    return (double)number;
}

void pt_read_frozen_note(pt_atom_types *types, const char *title) {
    char *rest = NULL;
    types->last_mobile = number_in_note(title + strcspn(title, ";"), PT_FROZEN_TYPES_NOTE, &rest);
}

void pt_read_type_note(pt_atom_types *types, char *comment) {
    char *name = comment;
    const double type = number_in_note(comment, PT_TYPE_NOTE, &name);
    char *end = type <= PT_MOST_NAMED_TYPES ? strrchr(name, '"') : NULL;
    if (end == NULL)
        return;
    *end = '\0';
    types->names[(size_t)type] = name;
}

static const pt_node *file_key(const pt_atom_types *types) {
    return pt_child(types->group->node, "file");
}

/* ---- Materials ---- */

static bool has_density(const pt_scene *scene, uint32_t material, double density, double tolerance) {
    return fabs(density / pt_density_of(scene, material) - 1) <= tolerance;
}

/* Returns how many have it. */
static uint32_t match_density(const pt_scene *scene, double density, double tolerance, uint32_t *material) {
    uint32_t matches = 0;
    for (uint32_t k = 0; k < scene->material_count; k++) {
        if (!isinf(scene->materials[k].given.value[PT_YOUNG]) && has_density(scene, k, density, tolerance)) {
            *material = k;
            matches++;
        }
    }
    return matches;
}

/* Among materials of one density, only the type of our own dump can choose. */
static bool choose_by_place(pt_atom_types *types, pt_atom_kind kind, uint32_t *material) {
    *material = ((uint32_t)kind.type - 1) % types->scene->material_count;
    if (!types->warned_of_material)
        pt_warn(types->scene, file_key(types),
                "several materials have the density %g, so its types count this scene's, in order",
                kind.density);
    types->warned_of_material = true;
    return has_density(types->scene, *material, kind.density, SAME_DENSITY);
}

/* For a group that names no material. */
static bool choose_material(pt_atom_types *types, pt_atom_kind kind, pt_where where, uint32_t *material,
                            pt_error *error) {
    pt_scene *scene = types->scene;
    if (kind.name != NULL) {
        *material = pt_find_material(scene, kind.name);
        return *material != PT_NONE ||
               PT_REFUSE_AT(error, where, "type %.0f is '%s', but the scene has no such material", kind.type,
                            pt_excerpt(kind.name).text);
    }
    uint32_t matches = match_density(scene, kind.density, SAME_DENSITY, material);
    matches = matches > 0 ? matches : match_density(scene, kind.density, types->density_tolerance, material);
    if (matches > 1 && types->is_own_dump && choose_by_place(types, kind, material))
        return true;
    return matches == 1 ||
           PT_REFUSE_AT(error, where,
                        "the group's 'material' is missing, and %s; give it one, or add a line such as "
                        "'# " PT_TYPE_NOTE "' to this file's header",
                        isnan(kind.density)
                            ? "the file has no densities or masses"
                            : pt_print("%u of the scene's have the density %g", matches, kind.density).text,
                        (unsigned)kind.type, "sand");
}

/* For a group that gives its material to all. */
static void warn_of_material(pt_atom_types *types, pt_atom_kind kind, const pt_candidate *candidate) {
    pt_scene *scene = types->scene;
    const char *used = scene->materials[candidate->material].name;
    const bool has_choice = scene->material_count > 1;
    const char *remedy = has_choice ? "; without the group's 'material', each type keeps its own" : "";
    types->first_mobile = types->first_mobile < 0 && !candidate->frozen ? kind.type : types->first_mobile;
    if (kind.name != NULL && strcmp(kind.name, used) != 0)
        pt_warn(scene, file_key(types), "type %.0f is '%s', but %s is used%s", kind.type,
                pt_excerpt(kind.name).text, used, remedy);
    else if (kind.name == NULL && has_choice && !candidate->frozen && kind.type != types->first_mobile)
        pt_warn(scene, file_key(types), "types %.0f and %.0f both become %s%s", types->first_mobile,
                kind.type, used, remedy);
    else
        return;
    types->warned_of_material = true;
}

/* ---- Frozen particles ---- */

/* NULL unless the group lists the type as frozen. */
static bool *is_listed_seen(const pt_atom_types *types, double type) {
    const uint64_t *key = pt_find_key(types->listed, types->group->frozen_type_count, (uint64_t)type);
    return key != NULL ? &types->is_listed_seen[key - types->listed] : NULL;
}

static void freeze(pt_atom_types *types, pt_atom_kind kind, pt_candidate *candidate) {
    const bool was_frozen = kind.is_frozen || kind.type > types->last_mobile;
    bool *seen = is_listed_seen(types, kind.type);
    if (seen != NULL)
        candidate->frozen = *seen = true;
    candidate->frozen |= was_frozen && !types->has_list;
    if (was_frozen && !candidate->frozen && !types->warned_of_thaw) {
        pt_warn(types->scene, file_key(types),
                "type %.0f was frozen when it was exported, and will move since 'frozen_types' omits it",
                kind.type);
        types->warned_of_thaw = true;
    }
}

bool pt_apply_type(pt_atom_types *types, pt_atom_kind kind, pt_where where, pt_candidate *candidate,
                   pt_error *error) {
    pt_scene *scene = types->scene;
    if (kind.type <= PT_MOST_NAMED_TYPES && types->names[(size_t)kind.type] != NULL)
        kind.name = types->names[(size_t)kind.type];
    freeze(types, kind, candidate);
    if (candidate->material == PT_NONE) {
        if (!choose_material(types, kind, where, &candidate->material, error) ||
            !pt_check_particle_material(scene, candidate->material, error))
            return false;
    } else if (!types->warned_of_material) {
        warn_of_material(types, kind, candidate);
    }
    if (!types->warned_of_density && !isnan(kind.density) &&
        !has_density(scene, candidate->material, kind.density, types->density_tolerance)) {
        pt_warn(scene, file_key(types), "line %u has density %g, but that of %s, %g, is used",
                candidate->line, kind.density, scene->materials[candidate->material].name,
                pt_density_of(scene, candidate->material));
        types->warned_of_density = true;
    }
    return true;
}

void pt_warn_of_unseen_types(const pt_atom_types *types) {
    const pt_group *group = types->group;
    for (size_t k = 0; k < group->frozen_type_count; k++)
        if (!*is_listed_seen(types, group->frozen_types[k]))
            pt_warn(types->scene, pt_child(group->node, "frozen_types"), "no atom has type %.0f",
                    group->frozen_types[k]);
}
