#include "sim/yaml/tree.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define CURLY_QUOTES "; it has curly quotes, so type straight ones, or none"
#define LONG_DASH "; it has a typographic dash, so type a plain '-'"
#define ODD_SPACE "; it has a no-break or other special space, so type a plain one"
#define UNSEEN "; it has an invisible character, so type it again"
#define FULL_WIDTH "; it has full-width characters, so type plain ones"

pt_node *pt_add_node(pt_arena *arena, pt_node *parent, const char *key, pt_node_kind kind, pt_where where) {
    pt_node *node = pt_arena_take(arena, 1, sizeof *node);
    if (node == NULL)
        return NULL;
    *node = (pt_node){.kind = kind, .key = key, .where = where, .parent = parent};
    if (parent != NULL) {
        *(parent->last != NULL ? &parent->last->next : &parent->first) = node;
        parent->last = node;
        parent->count++;
    }
    return node;
}

bool pt_add_text(pt_arena *arena, pt_node *parent, const char *key, const char *text) {
    pt_node *node = pt_add_node(arena, parent, key, PT_NODE_TEXT, parent->where);
    if (node != NULL)
        node->text = pt_arena_print(arena, "%s", text);
    return node != NULL && node->text != NULL;
}

pt_node *pt_child(const pt_node *map, const char *key) {
    pt_node *other_case = NULL;
    for (pt_node *child = pt_first(map); child != NULL && child->key != NULL; child = child->next) {
        if (strcmp(child->key, key) == 0)
            return child;
        if (strcasecmp(child->key, key) == 0)
            other_case = child;
    }
    return other_case;
}

const char *pt_entry_name(const pt_node *entry) {
    const pt_node *name = pt_child(entry, "name");
    return name != NULL ? name->text : NULL;
}

static void append_path(const pt_node *node, char *path, size_t size) {
    if (node->parent == NULL)
        return;
    append_path(node->parent, path, size);
    const char *name = node->key != NULL ? node->key : pt_entry_name(node);
    size_t number = 1;
    for (const pt_node *before = node->parent->first; before != node; before = before->next)
        number++;
    if (name != NULL)
        pt_append(path, size, "%s%s", path[0] != '\0' ? "." : "", name);
    else
        pt_append(path, size, ", item %zu", number);
}

pt_short_text pt_format_place(const pt_node *node) {
    return node->where.line > 0 ? pt_print("on line %zu", node->where.line)
                                : pt_print("in %s", node->where.source);
}

const char *pt_typo_in_text(const char *text) {
    static const char *const typos[][2] = {
        {"\u2018", CURLY_QUOTES}, {"\u2019", CURLY_QUOTES}, {"\u201C", CURLY_QUOTES},
        {"\u201D", CURLY_QUOTES}, {"\u2212", LONG_DASH},    {"\u2013", LONG_DASH},
        {"\u2014", LONG_DASH},    {"\u00A0", ODD_SPACE},    {"\u202F", ODD_SPACE},
        {"\u2009", ODD_SPACE},    {"\u3000", ODD_SPACE},    {"\u200B", UNSEEN},
        {"\uFEFF", UNSEEN},       {"\xEF\xBC", FULL_WIDTH}, {"\xEF\xBD", FULL_WIDTH}};
    for (size_t k = 0; text != NULL && k < PT_COUNT_OF(typos); k++)
        if (strstr(text, typos[k][0]) != NULL)
            return typos[k][1];
    return "";
}

void pt_set_node_error(pt_error *error, const pt_node *node, const char *format, ...) {
    char path[512] = "";
    char cause[sizeof error->message];
    append_path(node, path, sizeof path);
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    const char *typo = pt_typo_in_text(node->key);
    pt_set_error_at(error, node->where, "%s%s%s%s", path, path[0] != '\0' ? ": " : "", cause,
                    *typo != '\0' ? typo : pt_typo_in_text(node->text));
}

bool pt_is_all_from(const pt_node *node, const char *source) {
    bool is_all = node != NULL && node->where.source == source;
    for (const pt_node *child = pt_first(node); is_all && child != NULL; child = child->next)
        is_all = pt_is_all_from(child, source);
    return is_all;
}
