/* Editing a scene's tree by PATH=VALUE, where the entries of a list go by their names. */
#include "sim/yaml/tree.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const struct {
    const char *list, *entry;
} named_lists[] = {{"walls", "wall"},     {"particles", "group"}, {"emitters", "emitter"},
                   {"sinks", "sink"},     {"probes", "probe"},    {"fields", "field"},
                   {"results", "result"}, {"bonds", "bond"},      {"group_loads", "group"}};

bool pt_name_entries(pt_arena *arena, pt_node *root, pt_error *error) {
    for (size_t k = 0; k < PT_COUNT_OF(named_lists); k++) {
        size_t number = 1;
        for (pt_node *entry = pt_first(pt_child(root, named_lists[k].list)); entry != NULL;
             entry = entry->next) {
            if (entry->kind == PT_NODE_MAP && entry->key == NULL && pt_child(entry, "name") == NULL &&
                !pt_add_text(arena, entry, "name", pt_print("%s%zu", named_lists[k].entry, number).text))
                return PT_NO_MEMORY(error);
            number++;
        }
    }
    return true;
}

static bool is_named_list(const pt_node *node) {
    for (size_t k = 0; k < PT_COUNT_OF(named_lists); k++)
        if (node->parent != NULL && node->parent->parent == NULL &&
            strcasecmp(node->key, named_lists[k].list) == 0)
            return true;
    return false;
}

static pt_node *find(const pt_node *parent, const char *name) {
    if (parent->kind == PT_NODE_MAP)
        return pt_child(parent, name);
    pt_node *entry = parent->first;
    while (entry != NULL && (pt_entry_name(entry) == NULL || strcmp(pt_entry_name(entry), name) != 0))
        entry = entry->next;
    return entry;
}

/* Cuts the first name off the path. That ends at the first dot, unless the parent has a name with dots that
 * the path spells out, as in walls.sieve_0.5mm.material. */
static const char *take_name(const pt_node *parent, char **path) {
    char *name = *path;
    size_t length = strcspn(name, ".");
    for (const pt_node *child = parent->first; child != NULL; child = child->next) {
        const char *known = child->key != NULL ? child->key : pt_entry_name(child);
        const size_t size = known != NULL ? strlen(known) : 0;
        if (size > length && strncmp(name, known, size) == 0 && (name[size] == '.' || name[size] == '\0'))
            length = size;
    }
    *path = name[length] == '.' ? name + length + 1 : NULL;
    name[length] = '\0';
    return name;
}

static void unlink_node(pt_node *node) {
    pt_node *parent = node->parent;
    pt_node *before = NULL;
    for (pt_node *at = parent->first; at != node; at = at->next)
        before = at;
    *(before != NULL ? &before->next : &parent->first) = node->next;
    if (parent->last == node)
        parent->last = before;
    parent->count--;
}

/* In place, since the order of walls and materials is part of the scene. */
static void replace_content(pt_node *node, const pt_node *value) {
    const pt_node old = *node;
    *node = *value;
    node->key = old.key;
    node->parent = old.parent;
    node->next = old.next;
    for (pt_node *child = node->first; child != NULL; child = child->next)
        child->parent = node;
}

/* In a list without names, as a motion is, an entry goes by a key that no other has. */
static pt_node *only_entry_with(pt_node *list, const char *key) {
    pt_node *found = list;
    size_t count = 0;
    for (pt_node *entry = list->first; entry != NULL; entry = entry->next) {
        if (entry->kind == PT_NODE_MAP && pt_child(entry, key) != NULL) {
            found = entry;
            count++;
        }
    }
    return count == 1 ? found : list;
}

typedef struct pair_names {
    const char *a, *b;
} pair_names;

/* An entry of `pairs` goes by its two materials, as in pairs.sand.steel.friction. Cuts them off the path. */
static bool take_pair_names(const pt_node *root, const pt_node *list, char **path, pair_names *names) {
    const pt_node *materials = pt_child(root, "materials");
    if (materials == NULL || list != pt_child(root, "pairs") || strchr(*path, '.') == NULL ||
        (list->kind != PT_NODE_LIST && list->kind != PT_NODE_EMPTY))
        return false;
    names->a = take_name(materials, path);
    names->b = *path != NULL ? take_name(materials, path) : "";
    return true;
}

static bool is_text(const pt_node *node, const char *text) {
    return node != NULL && node->kind == PT_NODE_TEXT && strcmp(node->text, text) == 0;
}

static pt_node *find_pair(const pt_node *list, pair_names names) {
    for (pt_node *entry = list->first; entry != NULL; entry = entry->next) {
        const pt_node *one = pt_first(pt_child(entry, "between"));
        if (one != NULL && ((is_text(one, names.a) && is_text(one->next, names.b)) ||
                            (is_text(one, names.b) && is_text(one->next, names.a))))
            return entry;
    }
    return NULL;
}

static bool set_between(pt_arena *arena, pt_node *entry, pair_names names) {
    pt_node *between = pt_add_node(arena, entry, "between", PT_NODE_LIST, entry->where);
    return between != NULL && pt_add_text(arena, between, NULL, names.a) &&
           pt_add_text(arena, between, NULL, names.b);
}

/* As the next, for a pair. */
static bool descend_to_pair(pt_arena *arena, pt_node **node, pair_names names, const pt_node *value,
                            pt_error *error) {
    pt_node *list = *node;
    list->kind = PT_NODE_LIST;
    *node = find_pair(list, names);
    if (*node != NULL)
        return true;
    if (value->kind == PT_NODE_EMPTY)
        return PT_REFUSE_AT(error, value->where, "there is no pair of '%s' and '%s'", names.a, names.b);
    *node = pt_add_node(arena, list, NULL, PT_NODE_MAP, value->where);
    return (*node != NULL && set_between(arena, *node, names)) || PT_NO_MEMORY(error);
}

/* Moves `*node` down to its child of this name, adding one unless the override is a removal. */
static bool descend(pt_arena *arena, pt_node **node, const char *name, const pt_node *value,
                    pt_error *error) {
    pt_node *parent = *node;
    if (parent->kind == PT_NODE_EMPTY)
        parent->kind = is_named_list(parent) ? PT_NODE_LIST : PT_NODE_MAP;
    if (parent->kind == PT_NODE_LIST && !is_named_list(parent))
        parent = only_entry_with(parent, name);
    if (parent->kind == PT_NODE_TEXT || (parent->kind == PT_NODE_LIST && !is_named_list(parent)))
        return PT_REFUSE_AT(error, value->where, "'%s' has no part called '%s'; set it as a whole",
                            parent->key != NULL ? parent->key : "the scene", name);
    *node = find(parent, name);
    if (*node != NULL)
        return true;
    if (value->kind == PT_NODE_EMPTY)
        return PT_REFUSE_AT(error, value->where, "there is no '%s' to remove", name);
    const bool in_list = parent->kind == PT_NODE_LIST;
    *node = pt_add_node(arena, parent, in_list ? NULL : name, in_list ? PT_NODE_MAP : PT_NODE_EMPTY,
                        value->where);
    return (*node != NULL && (!in_list || pt_add_text(arena, *node, "name", name))) || PT_NO_MEMORY(error);
}

bool pt_follow_path(pt_arena *arena, pt_node *root, const char *path, const pt_node **found,
                    pt_error *error) {
    char *rest = pt_arena_print(arena, "%s", path);
    if (rest == NULL)
        return PT_NO_MEMORY(error);
    pt_node *node = root;
    while (rest != NULL && path[0] != '\0') {
        pair_names pair;
        const bool is_pair = take_pair_names(root, node, &rest, &pair);
        const char *name = is_pair ? pair.b : take_name(node, &rest);
        if (!is_pair && node->kind == PT_NODE_LIST && !is_named_list(node))
            node = only_entry_with(node, name);
        node = is_pair ? find_pair(node, pair) : find(node, name);
        if (node == NULL)
            return PT_FAIL(error, PT_BAD_INPUT, "%s: the scene gives no '%s' there", pt_excerpt(path).text,
                           pt_excerpt(name).text);
    }
    *found = node;
    return true;
}

/* A name may have dots, and with no scene any dot may be the one between the two. So the names are swapped at
 * each, and the spelling that sorts first is kept. */
static bool order_pair_names(pt_arena *arena, char *names, size_t length) {
    const char *twice = pt_arena_print(arena, "%.*s.%.*s", (int)length, names, (int)length, names);
    for (size_t k = 0; twice != NULL && k < length; k++)
        if (twice[k] == '.' && memcmp(twice + k + 1, names, length) < 0)
            memcpy(names, twice + k + 1, length);
    return twice != NULL;
}

const char *pt_canonical_path(pt_arena *arena, const char *path) {
    char *canonical = pt_arena_print(arena, "%s", path);
    if (canonical == NULL)
        return NULL;
    for (char *at = canonical; *at != '\0'; at++)
        *at = (char)tolower((unsigned char)*at);
    if (strncmp(canonical, "pairs.", strlen("pairs.")) != 0)
        return canonical;
    char *names = canonical + strlen("pairs.");
    const char *last_dot = strrchr(names, '.');
    const bool has_key = last_dot != strchr(names, '.');
    return order_pair_names(arena, names, has_key ? (size_t)(last_dot - names) : strlen(names)) ? canonical
                                                                                                : NULL;
}

/* Its entry means nothing without it. */
static bool is_kind_of_motion(const pt_node *node) {
    const pt_node *entry = node->parent;
    const pt_node *motion = entry->key == NULL && entry->parent != NULL ? entry->parent : entry;
    return node->kind == PT_NODE_MAP && node->key != NULL && strcasecmp(node->key, "origin") != 0 &&
           motion->key != NULL && strcasecmp(motion->key, "motion") == 0 && motion->parent->key == NULL &&
           motion->parent->parent != NULL;
}

bool pt_override(pt_arena *arena, pt_node *root, const char *assignment, pt_error *error) {
    const pt_where where = {pt_arena_print(arena, "--set %s", assignment), 0};
    const size_t path_length = strcspn(assignment, "=");
    char *path = pt_arena_print(arena, "%.*s", (int)path_length, assignment);
    if (where.source == NULL || path == NULL)
        return PT_NO_MEMORY(error);
    if (path_length == 0 || assignment[path_length] == '\0' || assignment[path_length + 1] == '\0')
        return PT_REFUSE_AT(error, where, "expected PATH=VALUE, as in materials.sand.friction=0.3");
    const char *text = assignment + path_length + 1;
    pt_node *value = NULL;
    if (!pt_parse_yaml(arena, text, strlen(text), where, &value, error))
        return false;

    pt_node *node = root;
    const char *name = NULL; /* NULL for a pair */
    pair_names pair = {0};
    do {
        name = take_pair_names(root, node, &path, &pair) ? NULL : take_name(node, &path);
        if (!(name != NULL ? descend(arena, &node, name, value, error)
                           : descend_to_pair(arena, &node, pair, value, error)))
            return false;
    } while (path != NULL);

    if (value->kind == PT_NODE_EMPTY) {
        unlink_node(is_kind_of_motion(node) ? node->parent : node);
        return true;
    }
    if (name == NULL && value->kind != PT_NODE_MAP)
        return PT_REFUSE_AT(error, where,
                            "expected the pair's two materials and a key, as in pairs.sand.steel.friction");
    replace_content(node, value);
    const bool lost_its_name = node->key == NULL && node->kind == PT_NODE_MAP &&
                               pt_child(node, name != NULL ? "name" : "between") == NULL;
    if (lost_its_name &&
        !(name != NULL ? pt_add_text(arena, node, "name", name) : set_between(arena, node, pair)))
        return PT_NO_MEMORY(error);
    return pt_name_entries(arena, root, error);
}
