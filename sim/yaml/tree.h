/* A YAML document as a tree that overrides can edit, and in which each value knows where it was written. */
#ifndef PT_TREE_H
#define PT_TREE_H

#include "sim/base/arena.h"
#include "sim/base/text.h"

#include <stdio.h>

typedef enum pt_node_kind { PT_NODE_EMPTY, PT_NODE_TEXT, PT_NODE_LIST, PT_NODE_MAP } pt_node_kind;

typedef struct pt_node {
    pt_node_kind kind;
    bool is_after_bare_comma; /* in a list, with no space between it and the item before */
    const char *key;          /* in the parent, if that is a map */
    const char *text;
    pt_where where;
    size_t count;
    struct pt_node *parent, *first, *last, *next;
} pt_node;

/* parse.c. `start.line` is 1 for a file, and 0 for text that has no lines. */
bool pt_parse_yaml(pt_arena *arena, const char *text, size_t size, pt_where start, pt_node **root,
                   pt_error *error);

/* parse.c: whether one line of YAML can hold the text as it is. */
bool pt_is_yaml_line(const char *text);

/* NULL when out of memory. */
pt_node *pt_add_node(pt_arena *arena, pt_node *parent, const char *key, pt_node_kind kind, pt_where where);
bool pt_add_text(pt_arena *arena, pt_node *parent, const char *key, const char *text); /* a copy of it */

/* Letter case matters only between keys that differ in nothing else. NULL if either is missing. */
pt_node *pt_child(const pt_node *map, const char *key);

/* False if an override gave any part of it. `source` is that of the pt_where that it was parsed with. */
bool pt_is_all_from(const pt_node *node, const char *source);

static inline pt_node *pt_first(const pt_node *parent) {
    return parent != NULL ? parent->first : NULL;
}

static inline size_t pt_length_of(const pt_node *list) {
    return list != NULL ? list->count : 0;
}

/* The `name` of a list's entry, or NULL. */
const char *pt_entry_name(const pt_node *entry);

/* For a message that points to another value: "on line 3", or "in --set a=b". */
pt_short_text pt_format_place(const pt_node *node);

/* Advice to add to a refusal, or "", for a pasted character that only looks like YAML's. Takes NULL. */
const char *pt_typo_in_text(const char *text);

/* Writes "file:line: path.to.key: " and then the message. */
void pt_set_node_error(pt_error *error, const pt_node *node, const char *format, ...) PT_PRINTF(3);
#define PT_REFUSE(error, node, ...) (pt_set_node_error(error, node, __VA_ARGS__), false)

/* Gives the unnamed entries of walls, particles, emitters, sinks and probes their kind and number. */
bool pt_name_entries(pt_arena *arena, pt_node *root, pt_error *error);

/* What such a path leads to; the root for "". */
bool pt_follow_path(pt_arena *arena, pt_node *root, const char *path, const pt_node **found, pt_error *error);

/* One spelling for all that name the same value: in lower case, and with a pair's materials in one order. It
 * serves only to compare paths. NULL when out of memory. */
const char *pt_canonical_path(pt_arena *arena, const char *path);

/* json.c. Text that reads as a number, or as true or false, is written as that. */
void pt_write_json(const pt_node *node, FILE *stream);

/* Applies "PATH=VALUE". */
bool pt_override(pt_arena *arena, pt_node *root, const char *assignment, pt_error *error);

#endif
