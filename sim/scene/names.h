/* Finding the entry of a list that a scene names. */
#ifndef PT_SCENE_NAMES_H
#define PT_SCENE_NAMES_H

#include "sim/scene/scene.h"

/* A view of the names in an array of entries. */
typedef struct pt_names {
    const void *entries;
    uint32_t count;
    size_t stride, offset;
} pt_names;

#define PT_NAMES_OF(type, entries, count) ((pt_names){entries, count, sizeof(type), offsetof(type, name)})

static inline pt_names pt_names_of_groups(const pt_scene *scene) {
    return (pt_names){(const void *)scene->group_names, scene->group_name_count, sizeof(const char *), 0};
}

/* The entry that has this very name, or else has it in another letter case; or PT_NONE. */
uint32_t pt_find_name(pt_names names, const char *typed);

/* For a hint. The list must not be empty. */
const char *pt_nearest_name(pt_names names, const char *typed);

/* As pt_find_name. With no node, `index` stays as it is. Messages call an entry a `noun`. */
bool pt_read_name_among(pt_names names, const char *noun, const pt_node *node, uint32_t *index,
                        pt_error *error);

#endif
