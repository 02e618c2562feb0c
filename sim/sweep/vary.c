/* A path and a list of its values, which become overrides. */
#include "sim/base/text_stream.h"
#include "sim/scene/scene.h"
#include "sim/sweep/sweep.h"

#include <stdlib.h>

static bool reads_as_itself(const char *text, bool is_nested) {
    pt_arena scratch = {0};
    const char *yaml = is_nested ? pt_arena_print(&scratch, "[%s]", text) : text;
    pt_node *node = NULL;
    pt_error unused;
    const bool is_read =
        yaml != NULL && pt_parse_yaml(&scratch, yaml, strlen(yaml), (pt_where){"", 0}, &node, &unused);
    node = is_read && is_nested ? node->first : node;
    const bool is_same =
        is_read && node != NULL && node->kind == PT_NODE_TEXT && strcmp(node->text, text) == 0;
    pt_arena_free(&scratch);
    return is_same;
}

static bool write_text(const char *text, bool is_nested, FILE *stream) {
    if (reads_as_itself(text, is_nested)) {
        fputs(text, stream);
        return true;
    }
    fputc('\'', stream);
    for (const char *at = text; *at != '\0'; at++)
        fprintf(stream, *at == '\'' ? "%c'" : "%c", *at);
    fputc('\'', stream);
    return pt_is_yaml_line(text);
}

/* False if one line cannot hold it. */
static bool write_value(const pt_node *node, bool is_nested, FILE *stream) {
    if (node->kind == PT_NODE_TEXT)
        return write_text(node->text, is_nested, stream);
    if (node->kind == PT_NODE_EMPTY) {
        fputs("null", stream);
        return true;
    }
    bool fits = true;
    fputc(node->kind == PT_NODE_LIST ? '[' : '{', stream);
    for (const pt_node *child = node->first; child != NULL; child = child->next) {
        fputs(child == node->first ? "" : child->is_after_bare_comma ? "," : ", ", stream);
        if (child->key != NULL) {
            fits &= write_text(child->key, true, stream);
            fputs(": ", stream);
        }
        fits &= write_value(child, true, stream);
    }
    fputc(node->kind == PT_NODE_LIST ? ']' : '}', stream);
    return fits;
}

static bool make_level(const char *path, const pt_node *value, pt_arena *arena, pt_level *level,
                       pt_error *error) {
    pt_text_stream text;
    if (!pt_open_text_stream(&text, error))
        return false;
    const bool fits = write_value(value, false, text.stream);
    const char **override = pt_arena_take(arena, 1, sizeof *override);
    if (pt_close_text_stream(&text, error) && override != NULL)
        *override = pt_arena_print(arena, "%s=%s", path, text.text.data);
    free(text.text.data);
    if (override == NULL || *override == NULL)
        return PT_NO_MEMORY(error);
    level->def.scene = (pt_scene_def){.overrides = override, .override_count = 1};
    return fits || PT_REFUSE_AT(error, value->where, "a value cannot hold a control character");
}

static bool read_list(const char *text, pt_arena *scratch, char **path, pt_node **list, pt_error *error) {
    const pt_where where = {pt_arena_print(scratch, "--vary %s", pt_excerpt(text).text), 0};
    const size_t length = strcspn(text, "=");
    const char *values = text + length + (text[length] == '=');
    *path = pt_arena_print(scratch, "%.*s", (int)length, text);
    if (where.source == NULL || *path == NULL)
        return PT_NO_MEMORY(error);
    if (!pt_parse_yaml(scratch, values, strlen(values), where, list, error))
        return false;
    if (pt_trim(*path)[0] == '\0' || (*list)->kind != PT_NODE_LIST || (*list)->count == 0)
        return PT_REFUSE_AT(error, where,
                            "expected a path and a list of its values, in quotes as in "
                            "'materials.sand.friction=[0.3, 0.5]'");
    const pt_node *cut = pt_find_decimal_comma(*list);
    return cut == NULL ||
           PT_REFUSE_AT(
               error, where,
               "'%.40s,%.40s' would be two values; write a decimal point, or a space after each comma",
               cut->text, cut->next->text);
}

static bool make_levels(const char *path, const pt_node *list, pt_arena *arena, pt_factor *factor,
                        pt_error *error) {
    if (list->count > PT_MOST_CASES)
        return PT_REFUSE_AT(error, list->where, "there are %zu values; the limit is %d cases", list->count,
                            PT_MOST_CASES);
    factor->levels = pt_arena_take(arena, list->count, sizeof *factor->levels);
    bool done = factor->levels != NULL || PT_NO_MEMORY(error);
    for (const pt_node *value = list->first; done && value != NULL; value = value->next)
        done = make_level(path, value, arena, &factor->levels[factor->count++], error);
    return done;
}

bool pt_read_vary(const char *text, pt_arena *arena, pt_factor *factor, pt_error *error) {
    pt_arena scratch = {0};
    char *path = NULL;
    pt_node *list = NULL;
    const bool done =
        read_list(text, &scratch, &path, &list, error) && make_levels(path, list, arena, factor, error);
    pt_arena_free(&scratch);
    return done;
}
