#include "sim/scene/scene.h"

#include <ctype.h>

void pt_keep_warning(pt_scene *scene, const pt_error *warning) {
    const char *text = pt_arena_print(&scene->arena, "%s", warning->message);
    if (text != NULL && scene->warning_count < PT_MAX_WARNINGS)
        scene->warnings[scene->warning_count++] = text;
}

void pt_warn(pt_scene *scene, const pt_node *node, const char *format, ...) {
    if (scene->warning_count == PT_MAX_WARNINGS) /* naming an item takes a walk along its list */
        return;
    pt_error warning;
    char text[sizeof warning.message];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    pt_set_node_error(&warning, node, "%s", text);
    pt_keep_warning(scene, &warning);
}

const char *pt_scene_warning(const pt_scene *scene, size_t index) {
    return index < scene->warning_count ? scene->warnings[index] : NULL;
}

/* The signs are a leading zero, as in [0,05,1], or a comma with no space among others that have one, as in
 * [0,5, 1]. A list with a decimal point, or of only 0 and 1, is just unevenly typed. */
const pt_node *pt_find_decimal_comma(const pt_node *list) {
    const pt_node *found = NULL;
    bool has_spaces = false;
    bool is_direction = true;
    for (const pt_node *item = list->first; item != NULL; item = item->next) {
        if (item->text == NULL || strchr(item->text, '.') != NULL)
            return NULL;
        has_spaces |= item != list->first && !item->is_after_bare_comma;
        is_direction &= pt_is_word(item, "0") || pt_is_word(item, "1") || pt_is_word(item, "-1");
        const char *fraction =
            item->next != NULL && item->next->is_after_bare_comma ? item->next->text : NULL;
        if (fraction == NULL || !isdigit((unsigned char)fraction[0]) || strcmp(fraction, "0") == 0 ||
            strpbrk(item->text, "eE") != NULL)
            continue;
        if (fraction[0] == '0' && isdigit((unsigned char)fraction[1]))
            return item;
        found = found != NULL ? found : item;
    }
    return has_spaces && !is_direction ? found : NULL;
}

/* Only a warning: if the comma was meant as a decimal mark, the list is usually refused as too long. */
void pt_warn_of_decimal_commas(pt_scene *scene, const pt_node *node) {
    const pt_node *cut = node->kind == PT_NODE_LIST ? pt_find_decimal_comma(node) : NULL;
    if (cut != NULL)
        pt_warn(scene, node,
                "'%.40s,%.40s' is read as two numbers; write a decimal point, or a space after each comma",
                cut->text, cut->next->text);
    for (const pt_node *child = node->first; child != NULL; child = child->next)
        pt_warn_of_decimal_commas(scene, child);
}
