/* From YAML text to a tree. It takes libyaml's events, because that library's own loader has no limits, and
 * its time is quadratic in depth and in anchors. */
#include "sim/yaml/tree.h"

#include <search.h>
#include <string.h>
#include <strings.h>
#include <yaml.h>

#define DEEPEST 32
#define LONGEST_TEXT 4096U
#define MOST_VALUES 8000000U
#define MOST_ALIASED_VALUES 1000000U
#define MOST_MERGED_KEYS 256U

/* Known by its address, since the same text in quotes is an ordinary key. */
static const char merge_key[] = "<<";

typedef struct anchor {
    const char *name;
    const pt_node *node;
} anchor;

typedef struct parsing {
    pt_arena *arena;
    const char *text;
    size_t size;
    pt_where start;
    pt_error *error;
    yaml_parser_t parser;
    yaml_event_t event;
    size_t last_end; /* of the event before, in characters */
    void *anchors;   /* for tsearch */
    size_t values, aliased_values;
} parsing;

static pt_where where_of(const parsing *work, yaml_mark_t mark) {
    return (pt_where){work->start.source, work->start.line > 0 ? work->start.line + mark.line : 0};
}

static pt_where here(const parsing *work) {
    return where_of(work, work->event.start_mark);
}

static const char *typo_in_line(const char *line) {
    const char *quote = strchr(line, '"');
    if (memchr(line, '\t', strspn(line, " \t-")) != NULL)
        return "; indent with spaces, not tabs";
    if (strncmp(line, "```", 3) == 0)
        return "; remove the lines of ```, which belong to Markdown";
    if (quote != NULL && strchr(quote, '\\') != NULL)
        return "; a backslash in double quotes starts an escape, so write a path with '/'";
    return pt_typo_in_text(line);
}

/* Advice on a syntax error that spans these lines, counted from 0. */
static const char *typo_in_lines(const char *text, size_t size, size_t first, size_t last) {
    const char *typo = "";
    for (size_t at = 0, number = 0; at < size && number <= last && *typo == '\0'; number++) {
        const char *end = memchr(text + at, '\n', size - at);
        const size_t length = end != NULL ? (size_t)(end - text) - at : size - at;
        /* The lines between the two may be a whole block, and sound. */
        if (number == first || number + 1 >= last) {
            char line[512] = "";
            memcpy(line, text + at, length < sizeof line ? length : sizeof line - 1);
            line[strcspn(line, "#")] = '\0';
            typo = typo_in_line(line);
        }
        at += length + 1;
    }
    return typo;
}

static bool refuse_syntax(const parsing *work) {
    const yaml_parser_t *parser = &work->parser;
    pt_error *error = work->error;
    if (parser->error == YAML_MEMORY_ERROR || parser->problem == NULL)
        return PT_NO_MEMORY(error);
    if (parser->error == YAML_READER_ERROR) { /* which has an offset, and no mark */
        yaml_mark_t mark = {0};
        for (size_t at = 0; at < parser->problem_offset && at < work->size; at++)
            mark.line += work->text[at] == '\n';
        return PT_REFUSE_AT(error, where_of(work, mark), "not UTF-8 text: %s; save it with that encoding",
                            parser->problem);
    }
    pt_set_error_at(error, where_of(work, parser->problem_mark), "not valid YAML: %s", parser->problem);
    const yaml_mark_t from = parser->context != NULL ? parser->context_mark : parser->problem_mark;
    if (parser->context != NULL && work->start.line > 0)
        pt_append(error->message, sizeof error->message, ", %s from line %zu", parser->context,
                  where_of(work, from).line);
    pt_append(error->message, sizeof error->message, "%s",
              typo_in_lines(work->text, work->size, from.line, parser->problem_mark.line));
    return false;
}

static bool advance(parsing *work) {
    work->last_end = work->event.end_mark.index;
    yaml_event_delete(&work->event);
    return yaml_parser_parse(&work->parser, &work->event) || refuse_syntax(work);
}

static bool check_depth(const parsing *work, const pt_node *node, int depth) {
    return depth <= DEEPEST ||
           PT_REFUSE_AT(work->error, node->where, "values are nested more than %d deep", DEEPEST);
}

/* ---- Anchors, aliases and merges ---- */

static int compare_anchors(const void *a, const void *b) {
    return strcmp(((const anchor *)a)->name, ((const anchor *)b)->name);
}

static bool keep_anchor(parsing *work, const yaml_char_t *name, const pt_node *node) {
    if (name == NULL)
        return true;
    anchor *added = pt_arena_take(work->arena, 1, sizeof *added);
    if (added == NULL || (added->name = pt_arena_print(work->arena, "%s", name)) == NULL)
        return PT_NO_MEMORY(work->error);
    anchor **kept = tsearch(added, &work->anchors, compare_anchors);
    if (kept == NULL)
        return PT_NO_MEMORY(work->error);
    (*kept)->node = node; /* a name that is used again means its latest value */
    return true;
}

static bool copy_child(parsing *work, const pt_node *child, pt_node *parent, int depth);

/* A copy, so that an override changes only the value that it names. */
static bool copy_value(parsing *work, const pt_node *from, pt_node *to, int depth) {
    if (++work->aliased_values > MOST_ALIASED_VALUES)
        return PT_REFUSE_AT(work->error, here(work), "aliases repeat more than %u values",
                            MOST_ALIASED_VALUES);
    to->kind = from->kind;
    to->text = from->text;
    bool done = check_depth(work, to, depth);
    for (const pt_node *child = from->first; done && child != NULL; child = child->next)
        done = copy_child(work, child, to, depth);
    return done;
}

static bool copy_child(parsing *work, const pt_node *child, pt_node *parent, int depth) {
    pt_node *copy = pt_add_node(work->arena, parent, child->key, PT_NODE_EMPTY, child->where);
    if (copy == NULL)
        return PT_NO_MEMORY(work->error);
    copy->is_after_bare_comma = child->is_after_bare_comma;
    return copy_value(work, child, copy, depth + 1);
}

static bool read_alias(parsing *work, pt_node *node, int depth) {
    const anchor sought = {.name = (const char *)work->event.data.alias.anchor};
    anchor **found = tfind(&sought, &work->anchors, compare_anchors);
    return found != NULL ? copy_value(work, (*found)->node, node, depth)
                         : PT_REFUSE_AT(work->error, here(work), "*%.80s needs an earlier &%.80s",
                                        sought.name, sought.name);
}

/* Copies the entries whose keys `map` lacks. Two that are alike both come, to be refused later. */
static bool merge(parsing *work, pt_node *map, const pt_node *from, int depth) {
    if (from->kind != PT_NODE_MAP)
        return PT_REFUSE_AT(work->error, from->where, "'<<' takes keys and values, as in '<<: *sand'");
    if (map->count + from->count > MOST_MERGED_KEYS)
        return PT_REFUSE_AT(work->error, from->where, "'<<' merges more than %u keys", MOST_MERGED_KEYS);
    const pt_node *lacking[MOST_MERGED_KEYS];
    size_t count = 0;
    for (const pt_node *child = from->first; child != NULL; child = child->next)
        if (pt_child(map, child->key) == NULL)
            lacking[count++] = child;
    bool done = true;
    for (size_t k = 0; done && k < count; k++)
        done = copy_child(work, lacking[k], map, depth);
    return done;
}

/* `sources` is a map, or a list of them in which the earlier wins. */
static bool merge_all(parsing *work, pt_node *map, const pt_node *sources, int depth) {
    if (sources->kind != PT_NODE_LIST)
        return merge(work, map, sources, depth);
    bool done = true;
    for (const pt_node *from = sources->first; done && from != NULL; from = from->next)
        done = merge(work, map, from, depth);
    return done;
}

/* ---- Values ---- */

static bool is_plain(const yaml_event_t *event, const char *word) {
    return event->type == YAML_SCALAR_EVENT && event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           strcasecmp((const char *)event->data.scalar.value, word) == 0;
}

static bool is_empty(const yaml_event_t *event) {
    return is_plain(event, "") || is_plain(event, "~") || is_plain(event, "null");
}

static bool read_text(parsing *work, pt_node *node) {
    const char *text = (const char *)work->event.data.scalar.value;
    if (strlen(text) != work->event.data.scalar.length)
        return PT_REFUSE_AT(work->error, here(work), "text cannot hold a NUL character");
    if (strlen(text) > LONGEST_TEXT)
        return PT_REFUSE_AT(work->error, here(work),
                            "expected keys and values, but found a text of more than %u bytes", LONGEST_TEXT);
    node->kind = PT_NODE_TEXT;
    node->text = pt_arena_print(work->arena, "%s", text);
    return node->text != NULL || PT_NO_MEMORY(work->error);
}

static bool read_value(parsing *work, pt_node *node, int depth);

static bool read_key(parsing *work, const char **key) {
    const yaml_event_t *event = &work->event;
    if (is_plain(event, merge_key)) {
        *key = merge_key;
        return true;
    }
    pt_node word = {0};
    if ((event->type == YAML_SCALAR_EVENT && !read_text(work, &word)) ||
        (event->type == YAML_ALIAS_EVENT && !read_alias(work, &word, 0)))
        return false;
    *key = word.text;
    if (*key == NULL)
        return PT_REFUSE_AT(work->error, here(work), "a key must be a word");
    if (event->type == YAML_ALIAS_EVENT || event->data.scalar.anchor == NULL)
        return true;
    pt_node *named = pt_add_node(work->arena, NULL, NULL, PT_NODE_TEXT, here(work));
    if (named == NULL)
        return PT_NO_MEMORY(work->error);
    named->text = *key;
    return keep_anchor(work, event->data.scalar.anchor, named);
}

static bool read_map(parsing *work, pt_node *map, int depth) {
    map->kind = PT_NODE_MAP;
    pt_node *merged = NULL;
    while (advance(work)) {
        if (work->event.type == YAML_MAPPING_END_EVENT)
            return merged == NULL || merge_all(work, map, merged, depth);
        const char *key = NULL;
        if (!read_key(work, &key))
            return false;
        if (key == merge_key && merged != NULL)
            return PT_REFUSE_AT(work->error, here(work), "'<<' is given twice; write '<<: [*one, *other]'");
        pt_node *child =
            pt_add_node(work->arena, key == merge_key ? NULL : map, key, PT_NODE_EMPTY, here(work));
        if (child == NULL)
            return PT_NO_MEMORY(work->error);
        merged = key == merge_key ? child : merged;
        if (!advance(work) || !read_value(work, child, depth + 1))
            return false;
    }
    return false;
}

static bool read_list(parsing *work, pt_node *list, int depth) {
    list->kind = PT_NODE_LIST;
    while (advance(work)) {
        if (work->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        pt_node *item = pt_add_node(work->arena, list, NULL, PT_NODE_EMPTY, here(work));
        if (item == NULL)
            return PT_NO_MEMORY(work->error);
        item->is_after_bare_comma = item != list->first && work->event.start_mark.index == work->last_end + 1;
        if (!read_value(work, item, depth + 1))
            return false;
    }
    return false;
}

/* From the present event to the last of the value that it starts. */
static bool read_value(parsing *work, pt_node *node, int depth) {
    const yaml_event_t *event = &work->event;
    if (++work->values > MOST_VALUES)
        return PT_REFUSE_AT(work->error, node->where,
                            "the scene has more than %u values; put its positions in a particle file",
                            MOST_VALUES);
    if (!check_depth(work, node, depth))
        return false;
    switch (event->type) {
    case YAML_ALIAS_EVENT:
        return read_alias(work, node, depth);
    case YAML_SEQUENCE_START_EVENT:
        return keep_anchor(work, event->data.sequence_start.anchor, node) && read_list(work, node, depth);
    case YAML_MAPPING_START_EVENT:
        return keep_anchor(work, event->data.mapping_start.anchor, node) && read_map(work, node, depth);
    default:
        return keep_anchor(work, event->data.scalar.anchor, node) &&
               (is_empty(event) || read_text(work, node));
    }
}

/* Empty documents do no harm, but a second with content would be dropped in silence. */
static bool read_documents(parsing *work, pt_node *root) {
    while (advance(work)) {
        if (work->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (work->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        const pt_where where = here(work);
        if (!advance(work))
            return false;
        if (is_empty(&work->event))
            continue;
        if (root->kind != PT_NODE_EMPTY)
            return PT_REFUSE_AT(work->error, where,
                                "a second YAML document starts here; a scene is one document");
        if (!read_value(work, root, 0))
            return false;
    }
    return false;
}

bool pt_parse_yaml(pt_arena *arena, const char *text, size_t size, pt_where start, pt_node **root,
                   pt_error *error) {
    parsing work = {arena, text, size, start, .error = error};
    *root = pt_add_node(arena, NULL, NULL, PT_NODE_EMPTY, start);
    if (*root == NULL || !yaml_parser_initialize(&work.parser))
        return PT_NO_MEMORY(error);
    yaml_parser_set_input_string(&work.parser, (const unsigned char *)text, size);
    const bool done = read_documents(&work, *root);
    while (work.anchors != NULL)
        tdelete(*(anchor **)work.anchors, &work.anchors, compare_anchors);
    yaml_event_delete(&work.event);
    yaml_parser_delete(&work.parser);
    return done;
}

/* Besides ASCII's, the characters that YAML takes for line breaks. */
static bool starts_with_control(const unsigned char *at) {
    return at[0] < ' ' || (at[0] == 0xC2 && at[1] == 0x85) ||       /* U+0085 */
           (at[0] == 0xE2 && at[1] == 0x80 && (at[2] | 1) == 0xA9); /* U+2028, U+2029 */
}

bool pt_is_yaml_line(const char *text) {
    bool is_ascii = true;
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++) {
        if (starts_with_control(at))
            return false;
        is_ascii = is_ascii && *at <= '~';
    }
    if (is_ascii)
        return true;
    /* libyaml judges the rest, as a comment. */
    pt_arena scratch = {0};
    const char *comment = pt_arena_print(&scratch, "#%s", text);
    pt_node *root = NULL;
    pt_error error;
    const bool is_refused =
        comment != NULL &&
        !pt_parse_yaml(&scratch, comment, strlen(comment), (pt_where){"", 0}, &root, &error) &&
        error.status == PT_BAD_INPUT;
    pt_arena_free(&scratch);
    return !is_refused;
}
