#include "sim/scene/names.h"

#include <strings.h>

static const char *name_at(pt_names names, uint32_t index) {
    const void *name = (const char *)names.entries + index * names.stride + names.offset;
    return *(const char *const *)name;
}

uint32_t pt_find_name(pt_names names, const char *typed) {
    uint32_t other_case = PT_NONE;
    for (uint32_t k = 0; k < names.count; k++) {
        if (strcmp(name_at(names, k), typed) == 0)
            return k;
        if (other_case == PT_NONE && strcasecmp(name_at(names, k), typed) == 0)
            other_case = k;
    }
    return other_case;
}

const char *pt_nearest_name(pt_names names, const char *typed) {
    const char *nearest = name_at(names, 0);
    for (uint32_t k = 1; k < names.count; k++)
        nearest = pt_nearer(typed, nearest, name_at(names, k));
    return nearest;
}

bool pt_read_name_among(pt_names names, const char *noun, const pt_node *node, uint32_t *index,
                        pt_error *error) {
    if (node == NULL)
        return true;
    if (node->kind != PT_NODE_TEXT)
        return PT_REFUSE(error, node, "expected the name of a %s", noun);
    if (names.count == 0)
        return PT_REFUSE(error, node, "there is no %s '%.80s'; the scene has none", noun, node->text);
    *index = pt_find_name(names, node->text);
    return *index != PT_NONE || PT_REFUSE(error, node, "there is no %s '%.80s'; the nearest is '%s'", noun,
                                          node->text, pt_nearest_name(names, node->text));
}
